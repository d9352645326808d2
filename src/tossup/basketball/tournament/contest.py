"""A pool played many times: the tournaments, and the rivals' scores in each."""

from dataclasses import dataclass

import numpy as np
from scipy.special import gammaln

from tossup.basketball.tournament.scoring import earned
from tossup.basketball.tournament.simulation import simulate
from tossup.basketball.tournament.tree import Tree
from tossup.common.arrays import Array, chunks
from tossup.common.kernels import kernel
from tossup.common.progress import counter

_MIN_BANK, _BANK_PER_RIVAL = 200, 2
_DEPTH = 12  # below the top 12 / rivals of the bank, the chance of beating every rival is under e ** -12
_BANKS = 400  # at most; each serves a block of tournaments
_MIN_BLOCK = 100


@dataclass(frozen=True)
class Contest:
    """Each tournament has a bank of simulated entries. An entry's share is averaged exactly over every way
    to draw the rivals from the bank, which is far less noisy than drawing them once."""

    winners: Array  # by game and tournament
    points: Array  # likewise
    leaders: Array  # by tournament: the bank's best scores, ascending
    running: Array  # running sums of the chance that all rivals lie among the lowest so many of the bank

    @classmethod
    def of(
        cls,
        tree: Tree,
        win: Array,
        public: Array,
        worth: Array,
        rivals: int,
        count: int,
        rng: np.random.Generator,
    ) -> Contest:
        winners = simulate(tree, win, count, rng)
        points = earned(tree, winners, worth)
        bank = max(_MIN_BANK, _BANK_PER_RIVAL * rivals)
        kept = min(bank, -(-_DEPTH * bank // rivals))
        leaders, done = np.empty((count, kept), np.int32), counter("Simulating the pool", count)
        for some in chunks(count, max(_MIN_BLOCK, count // _BANKS)):
            scores = _bank_scores(simulate(tree, public, bank, rng), winners[:, some], points[:, some])
            leaders[some] = np.sort(np.partition(scores, bank - kept)[:, -kept:])
            done(len(scores))
        below = np.arange(bank - kept, bank + 1)
        ways = gammaln(below + 1) - gammaln(np.maximum(below - rivals, 0) + 1)
        chance = np.where(below >= rivals, np.exp(ways - ways[-1]), 0)
        return cls(winners, points, leaders, np.concatenate([[0], np.cumsum(chance)]))

    def scores(self, picks: Array, games: Array | None = None) -> Array:
        """An entry's points in each tournament, from all its games or some."""
        return _scores(picks, np.arange(len(picks)) if games is None else games, self.winners, self.points)

    def share(self, scores: Array) -> Array:
        """The chance, in each tournament, that this score wins the pool. Lots settle a tie."""
        return _share(scores, self.leaders, self.running)


@kernel()
def _bank_scores(bank: Array, winners: Array, points: Array) -> Array:
    """Right picks of equal worth are counted in bytes, of which a processor adds many at a time."""
    scores = np.zeros((winners.shape[1], bank.shape[1]), np.int32)
    right = np.zeros(bank.shape[1], np.uint8)
    for run in range(len(scores)):
        row, order = scores[run], np.argsort(points[:, run])
        for place, game in enumerate(order):
            picks, winner, worth = bank[game], winners[game, run], points[game, run]
            for entry in range(len(row)):
                right[entry] += picks[entry] == winner
            if place + 1 == len(order) or points[order[place + 1], run] != worth:
                for entry in range(len(row)):
                    row[entry] += worth * right[entry]
                right[:] = 0
    return scores


@kernel()
def _scores(picks: Array, games: Array, winners: Array, points: Array) -> Array:
    scores = np.zeros(winners.shape[1], np.int32)
    for game in games:
        pick, won, worth = picks[game], winners[game], points[game]
        for run in range(len(scores)):
            scores[run] += worth[run] * (won[run] == pick)
    return scores


@kernel()
def _share(scores: Array, leaders: Array, running: Array) -> Array:
    shares = np.zeros(len(scores))
    for run in range(len(scores)):
        score = scores[run]
        if score >= leaders[run, 0]:
            below = level = 0
            for place in range(leaders.shape[1]):
                below += leaders[run, place] < score
                level += leaders[run, place] <= score
            shares[run] = (running[level + 1] - running[below]) / (level - below + 1)
    return shares
