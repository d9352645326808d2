"""The shape of a knockout, read from its slots."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import polars as pl

from tossup.basketball.data.league import CANCELLED, League
from tossup.basketball.strength.background import SEED_NUMBER
from tossup.common.arrays import Array
from tossup.common.errors import InputError

MAX_FIELD = 256
_HOSTING_SINCE, _BUBBLE, _HOST_SEEDS = 2015, 2021, 4
_SECOND_ROUND = 4  # its depth


class Game(NamedTuple):
    """The teams in `upper` play down to one, who meets the survivor of `lower`."""

    slot: str
    depth: int  # 0 is the final
    upper: slice
    lower: slice
    feeders: tuple[int, int]  # nodes: the teams come first, and then the games

    @property
    def teams(self) -> slice:
        return slice(self.upper.start, self.lower.stop)


@dataclass(frozen=True, eq=False)
class Tree:
    """Teams are in the order of the printed bracket. A game comes after the games that feed it."""

    ids: Array
    labels: list[str]  # such as W01 and X16a
    seeds: Array
    games: list[Game]

    @classmethod
    def of(cls, league: League, season: int) -> Tree:
        league.eve(season)
        found = {}
        for kind in ("seeds", "slots"):
            if (table := league.extra(kind)) is None or (table := table.filter(season=season)).is_empty():
                if season == CANCELLED:
                    raise InputError(
                        f"The {season} tournaments were cancelled before the draw. Choose another season, "
                        "or add seeds and slots of your own."
                    )
                raise InputError(
                    f"The {league.name}'s files have no {kind} for {season}. Add them to "
                    f"{league.name[0].upper()}NCAATourney{kind.title()}.csv, or choose another season."
                )
            found[kind] = table
        seeds, slots = found["seeds"], found["slots"]
        for column in (seeds["seed"], seeds["team"], slots["slot"]):
            if len(twice := column.filter(column.is_duplicated())):
                raise InputError(f"The {column.name} {twice[0]} is in the {season} bracket twice. Keep one.")
        feeders = {
            slot: (strong, weak) for slot, strong, weak in slots.select("slot", "strong", "weak").rows()
        }
        return cls.from_slots(dict(seeds.select("seed", "team").rows()), feeders)

    @classmethod
    def from_slots(cls, teams: Mapping[str, int], slots: Mapping[str, tuple[str, str]]) -> Tree:
        """`teams` has the id of each seed, and `slots` the two seeds or slots that feed each game."""
        if max(len(teams), len(slots)) > MAX_FIELD:
            raise InputError(
                f"The field has {len(teams):,} teams and {len(slots):,} slots, and the limit is "
                f"{MAX_FIELD}. Trim the seeds and the slots."
            )
        fed = [name for pair in slots.values() for name in pair]
        finals = [name for name in slots if name not in fed]
        faults = {
            "has no team to play in its play-in game": [
                name
                for pair in slots.values()
                for name, other in (pair, pair[::-1])
                if name in teams and name[:-1] == other[:-1] in slots and other not in teams
            ],
            "is neither a seed nor a slot": [name for name in fed if name not in slots and name not in teams],
            "is both a seed and a slot": [name for name in slots if name in teams],
            "feeds two games": [name for name in fed if fed.count(name) > 1],
            "has no game": [name for name in teams if name not in fed],
            "leads nowhere": finals[:-1] if finals else list(slots),
        }
        for fault, names in faults.items():
            if names:
                raise InputError(f'In the bracket, "{names[0]}" {fault}. Make the seeds and the slots agree.')
        labels: list[str] = []
        games: list[Game] = []

        def visit(name: str, depth: int) -> tuple[int, slice]:
            if name in teams:
                labels.append(name)
                return len(labels) - 1, slice(len(labels) - 1, len(labels))
            (first, upper), (second, lower) = (visit(each, depth + 1) for each in slots[name])
            games.append(Game(name, depth, upper, lower, (first, second)))
            return len(teams) + len(games) - 1, games[-1].teams

        visit(finals[0], 0)
        if len(labels) < len(teams):
            raise InputError("Some slots feed one another in a circle. Make each lead to the final.")
        seeds = pl.DataFrame({"seed": labels}).select(SEED_NUMBER.fill_null(0)).to_series().to_numpy()
        return cls(np.array([teams[label] for label in labels]), labels, seeds, games)

    @property
    def size(self) -> int:
        return len(self.ids)

    @property
    def rounds(self) -> int:
        """The number of full rounds. Deeper games are play-ins."""
        return self.size.bit_length() - 1

    @cached_property
    def stages(self) -> list[str]:
        """What a team can reach, in order."""
        return [*(f"round_of_{2**left}" for left in range(self.rounds, 0, -1)), "champion"]

    def prize(self, game: Game) -> str:
        """What the winner of a game reaches."""
        return f"round_of_{2**game.depth}" if game.depth else "champion"

    @cached_property
    def meeting(self) -> Array:
        """The one game in which each two teams can meet."""
        found = np.full((self.size, self.size), -1)
        for number, game in enumerate(self.games):
            found[game.upper, game.lower] = found[game.lower, game.upper] = number
        return found

    @cached_property
    def depths(self) -> Array:
        return np.array([game.depth for game in self.games])

    def path(self, team: int) -> list[int]:
        """The games that a team must win, in order."""
        return [int(number) for number in np.unique(self.meeting[team])[1:]]


def has_bracket(league: League, season: int) -> bool:
    return all(
        table is not None and season in table["season"] for table in map(league.extra, ("seeds", "slots"))
    )


def hosts(league: League, season: int, tree: Tree) -> Array:
    """1 where the row's team would be at home to the column's, and -1 where away.

    Since 2015 the women's top four seeds have hosted the first two rounds, but for 2021.
    """
    if league.name != "women" or season < _HOSTING_SINCE or season == _BUBBLE:
        return np.zeros((tree.size, tree.size), np.int64)
    host = (tree.seeds <= _HOST_SEEDS).astype(np.int64)
    return np.asarray((host[:, None] - host) * (tree.depths[tree.meeting] >= _SECOND_ROUND))


def placed(league: League, season: int, pairs: pl.DataFrame) -> pl.DataFrame:
    """The pairs with `home` and `play_in` as the bracket has them. Outside it, courts are neutral."""
    home, play_in = np.zeros(len(pairs), np.int64), np.zeros(len(pairs), bool)
    if has_bracket(league, season):
        tree = Tree.of(league, season)
        place = {team: number for number, team in enumerate(tree.ids.tolist())}
        a, b = (pairs[f"team_{side}"].replace_strict(place, default=-1).to_numpy() for side in "ab")
        inside = (a >= 0) & (b >= 0)
        home = hosts(league, season, tree)[a, b] * inside
        play_in = (tree.depths[tree.meeting[a, b]] >= tree.rounds) & inside
    return pairs.with_columns(home=home, play_in=play_in)
