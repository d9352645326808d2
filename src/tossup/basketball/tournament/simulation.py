"""Playing a tournament many times."""

import numpy as np

from tossup.basketball.tournament.tree import MAX_FIELD, Tree
from tossup.common.arrays import Array, chunks
from tossup.common.kernels import kernel

_BLOCK = 2_048  # tournaments whose draws and winners stay in the processor's cache


def simulate(tree: Tree, win: Array, count: int, rng: np.random.Generator) -> Array:
    """The winner by game and tournament, as a place in the tree."""
    feeders = np.array([game.feeders for game in tree.games])
    bar = np.zeros((tree.size, MAX_FIELD), np.int64)
    bar[:, : tree.size] = np.rint(win * 2.0**32)
    nodes = np.empty((tree.size + len(feeders), _BLOCK), np.uint8)
    nodes[: tree.size] = np.arange(tree.size)[:, None]
    winners = np.empty((len(feeders), count), np.uint8)
    for some in chunks(count, _BLOCK):
        draws = rng.bit_generator.random_raw((len(feeders), _BLOCK // 2)).view(np.uint32)
        _play(feeders, bar.ravel(), draws, nodes)
        winners[:, some] = nodes[tree.size :, : some.stop - some.start]
    return winners


@kernel()
def _play(feeders: Array, bar: Array, draws: Array, nodes: Array) -> None:
    """The winner is chosen by arithmetic, since a branch on a coin toss cannot be predicted."""
    for game in range(len(feeders)):
        upper, lower = nodes[feeders[game, 0]], nodes[feeders[game, 1]]
        winner, draw = nodes[len(nodes) - len(feeders) + game], draws[game]
        for run in range(len(winner)):
            a, b = np.int64(upper[run]), np.int64(lower[run])
            winner[run] = b + ((a - b) & ((draw[run] - bar[np.uint64(a * MAX_FIELD + b)]) >> 63))


def frequencies(tree: Tree, winners: Array) -> Array:
    """By game and team: the share of the tournaments in which it won that game."""
    return np.asarray(_tally(winners, tree.size) / winners.shape[1])


@kernel()
def _tally(winners: Array, teams: int) -> Array:
    counts = np.zeros((len(winners), teams), np.int64)
    for game in range(len(winners)):
        tally = counts[game]
        for team in winners[game]:
            tally[team] += 1
    return counts
