"""Who wins each game of a tree, exactly and by simulation.

`win[i, j]` is the chance that team i beats team j, in the one game where they can meet.
"""

from collections.abc import Mapping

import numpy as np

from tossup.basketball.tournament.tree import Tree
from tossup.common.arrays import Array


def survival(tree: Tree, win: Array) -> Array:
    """By node and team: the chance of coming out of that node. The games' rows follow the teams'."""
    out = np.vstack([np.eye(tree.size), np.zeros((len(tree.games), tree.size))])
    for node, game in enumerate(tree.games, tree.size):
        upper, lower = out[game.feeders[0], game.upper], out[game.feeders[1], game.lower]
        out[node, game.upper] = upper * (win[game.upper, game.lower] @ lower)
        out[node, game.lower] = lower * (win[game.lower, game.upper] @ upper)
    return out


def by_stage(tree: Tree, by_game: Array) -> dict[str, Array]:
    """Each team's chance of each stage, from its chance of winning each game. A bye is a certain win."""
    reach = {stage: np.ones(tree.size) for stage in tree.stages}
    for game, chances in zip(tree.games, by_game, strict=True):
        if tree.prize(game) in reach:
            reach[tree.prize(game)][game.teams] = chances[game.teams]
    return reach


def settled(tree: Tree, win: Array, winners: Mapping[int, int]) -> Array:
    """The chances once some games, by number, have their winners."""
    win = win.copy()
    for number, team in winners.items():
        beaten = tree.meeting[team] == number
        win[team, beaten], win[beaten, team] = 1, 0
    return win


def best_picks(tree: Tree, value: Array, champion: int | None = None) -> Array:
    """The consistent winner of each game with the most `value`, which is by game and team."""
    best = np.vstack([np.where(np.eye(tree.size), 0, -np.inf), np.full(value.shape, -np.inf)])
    for node, game in enumerate(tree.games, tree.size):
        upper, lower = best[list(game.feeders)]
        best[node] = np.maximum(upper + lower.max(), lower + upper.max()) + value[node - tree.size]
    picks = best.argmax(axis=1)
    picks[-1] = picks[-1] if champion is None else champion
    for node, game in reversed(list(enumerate(tree.games, tree.size))):
        picks[game.feeders[int(picks[node] >= game.lower.start)]] = picks[node]
    return np.asarray(picks[tree.size :], np.uint8)
