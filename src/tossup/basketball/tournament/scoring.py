"""A pool's rules, and what a pick is worth under them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tossup.basketball.tournament.tree import Tree
from tossup.common.arrays import Array
from tossup.common.errors import InputError

MAX_POINTS = 100_000
ByRound = Sequence[int] | str | int


@dataclass(frozen=True)
class Scoring:
    """A right pick earns points + seed_bonus * its seed + upset_bonus * the gap in seeds of an upset.

    Each is one whole number, or one a round. By default points double from 1. Play-ins earn nothing.
    """

    points: ByRound | None = None
    seed_bonus: ByRound = 0
    upset_bonus: ByRound = 0

    def worth(self, tree: Tree) -> Array:
        """By winner and loser."""
        doubling = [2**number for number in range(tree.rounds)]
        rules = {
            "points": doubling if self.points is None else self.points,
            "seed bonus": self.seed_bonus,
            "upset bonus": self.upset_bonus,
        }
        number = tree.rounds - 1 - tree.depths[tree.meeting]
        points, seed, upset = (
            _by_round(name, rule, tree.rounds)[number.clip(0)] for name, rule in rules.items()
        )
        seeds = tree.seeds[:, None]
        worth = (points + seed * seeds + upset * (seeds - tree.seeds).clip(0)) * (number >= 0)
        if not worth.any():
            raise InputError("Under these rules no pick scores. Give some points.")
        return np.asarray(worth, np.int32)


def _by_round(name: str, rule: ByRound, rounds: int) -> Array:
    parts = (
        rule.replace(",", " ").replace("-", " -").split()
        if isinstance(rule, str)
        else np.ravel(rule).tolist()
    )
    if len(parts) not in (1, rounds) or not all(
        str(each).isdecimal() and len(str(each)) < 7 and int(each) <= MAX_POINTS for each in parts
    ):
        raise InputError(
            f'Cannot use "{str(rule)[:60]}" as the {name}. Give one whole number from 0 to {MAX_POINTS:,}, '
            f"or {rounds} with commas between, one a round."
        )
    return np.resize([int(each) for each in parts], rounds)


def expected_points(tree: Tree, win: Array, survival: Array, worth: Array) -> Array:
    """By game and team: what picking it there earns on average."""
    value = np.zeros((len(tree.games), tree.size))
    for number, game in enumerate(tree.games):
        upper, lower = survival[list(game.feeders)]
        value[number] = upper * ((win * worth) @ lower) + lower * ((win * worth) @ upper)
    return value


def earned(tree: Tree, winners: Array, worth: Array) -> Array:
    """By game and simulated tournament: what the right pick earned."""
    teams = np.broadcast_to(np.arange(tree.size, dtype=np.uint8)[:, None], (tree.size, winners.shape[1]))
    nodes = np.vstack([teams, winners])
    upper, lower = (nodes[[game.feeders[side] for game in tree.games]] for side in (0, 1))
    return np.asarray(worth[winners, np.where(winners == upper, lower, upper)])
