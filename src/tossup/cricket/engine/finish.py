"""How a chase ends: its result, total, wickets and margins."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from tossup.common.arrays import BLOCK, Array, running_sums, windows
from tossup.common.distribution import Distributions, tilted
from tossup.cricket.engine.tables import LOST, TIED, WICKETS_NOT_WON, WICKETS_WON, WON
from tossup.cricket.state.balls import ALL_OUT, BIGGEST_HIT

if TYPE_CHECKING:
    from tossup.cricket.engine.outlook import Chase

_RARE = 1e-9  # even the easiest chase can fail, if too rarely for the tables to say how


def room_for(needed: int) -> int:
    """How many columns hold the runs of a chase that needs so many, with the winning hit."""
    return max(-(-(int(needed) + BIGGEST_HIT) // BLOCK), 2) * BLOCK


@dataclass(frozen=True)
class Finish:
    """Over the numbers of runs that the chase may need: all from 0, or one a row once it has begun."""

    chase: Chase
    needed: Array
    chances: Array  # by row and number needed
    given: Array  # by ending, and then the same

    @cached_property
    def _overall(self) -> Array:
        """By ending and row."""
        return np.asarray(np.vecdot(self.chances, self.given), float)

    @property
    def tie(self) -> Array:
        return np.asarray(self._overall[TIED])

    @property
    def chased(self) -> Array:
        """The chance that the chase is won outright."""
        return np.asarray(self._overall[WON])

    @property
    def defended(self) -> Array:
        return np.asarray(self._overall[LOST])

    @cached_property
    def _joint(self) -> Array:
        """By won, tied or lost, row and runs needed from 0: the chance of both."""
        ending = self.given[: LOST + 1]
        if self.needed.ndim == 1:
            return np.asarray(self.chances * ending)
        joint = np.zeros(
            (len(ending), len(self.needed), room_for(self.needed.max())), self.chase.readings.dtype
        )
        joint[:, np.arange(len(self.needed))[:, None], self.needed] = ending
        return joint

    @cached_property
    def _falling_short(self) -> tuple[Array, Array]:
        """A failed chase makes the runs that it would with no target, cut two short of the target and
        scaled to the chance of losing. Returns those runs' chances, and the scale by runs needed."""
        chase, lost = self.chase, self._joint[LOST]
        runs = chase.tables.runs_to_come(*chase.state, chase.weights.astype(lost.dtype), lost.shape[1])
        runs[:, 0] += _RARE
        runs += _RARE
        runs[chase.board.innings_over, 1:] = 0
        # Shifting the matrix as one long row is quicker. The columns that cross rows are then set to 0.
        scale = np.empty_like(lost)
        np.divide(lost.ravel()[2:], running_sums(runs).ravel()[:-2], out=scale.ravel()[2:])
        scale[:, :2] = 0
        return runs, scale

    @cached_property
    def _short_runs(self) -> Array:
        runs, scale = self._falling_short
        short, beyond = np.empty_like(runs), running_sums(scale, backwards=True)
        np.multiply(runs.ravel()[:-2], beyond.ravel()[2:], out=short.ravel()[:-2])
        short[:, -2:] = 0
        return short

    @cached_property
    def chase_total(self) -> Distributions:
        chances = self._won_totals()
        chances += self._short_runs
        # No chase ties with 0 needed, so each row's first column adds nothing to the row before.
        chances.ravel()[:-1] += self._joint[TIED].ravel()[1:]
        return Distributions(self.chase.board.runs, chances)

    def _won_totals(self) -> Array:
        """By row and runs made: the chance that the winning hit ends the chase there."""
        won = self._joint[WON]
        # Each block of totals is reached from its own numbers needed and, but for the first, a few before.
        totals, hits = np.empty_like(won), self.chase.tables.last_hits(won.shape[1], won.dtype)
        np.matmul(won[:, :BLOCK], hits[0, -BLOCK:], out=totals[:, :BLOCK])
        reaching = windows(won, hits.shape[1])[:, BLOCK + 1 - BIGGEST_HIT :: BLOCK]
        later = totals.reshape(len(won), -1, BLOCK)[:, 1:]
        np.matmul(reaching.swapaxes(0, 1), hits[1:], out=later.swapaxes(0, 1))
        return np.asarray(totals)

    @property
    def mean_chase_wickets(self) -> Array:
        return np.asarray(self._overall[WICKETS_WON] + self._overall[WICKETS_NOT_WON])

    @property
    def mean_margin_runs(self) -> Array:
        """Given that the total is defended; NaN if it cannot be."""
        runs = np.arange(self._short_runs.shape[1], dtype=self._short_runs.dtype)
        return _given(self._joint[LOST] @ (runs - 1) - self._short_runs @ runs, self.defended)

    @property
    def mean_margin_wickets(self) -> Array:
        """Given that the chase is won; NaN if it cannot be."""
        return ALL_OUT - _given(self._overall[WICKETS_WON], self.chased)

    @cached_property
    def margin_runs(self) -> Array:
        """By row and margin: the chance that the total is defended by that many runs."""
        by_gap = [
            np.correlate(scale, runs, "full")[len(runs) :]
            for runs, scale in zip(*self._falling_short, strict=True)
        ]
        return np.multiply(by_gap, np.arange(len(by_gap[0])) > 0)

    @cached_property
    def margin_wickets(self) -> Array:
        """By row and margin: the chance that the chase is won with that many wickets in hand."""
        return self._wickets(self.given[WON], self.given[WICKETS_WON], ALL_OUT - 1)[:, ::-1]

    @cached_property
    def chase_wickets(self) -> Distributions:
        not_won = self._wickets(1 - self.given[WON], self.given[WICKETS_NOT_WON], ALL_OUT)
        return Distributions(np.zeros(len(not_won), int), self.margin_wickets[:, ::-1] + not_won)

    def _wickets(self, chance: Array, wickets: Array, most: int) -> Array:
        """The joint chance of an ending and each number of wickets lost: the wickets that would fall
        with no target, tilted to the exact mean for that ending."""
        board, lost = self.chase.board, np.arange(ALL_OUT + 1)
        fallen, over = board.wickets[:, None], board.innings_over[:, None]
        possible = np.where(over, lost == fallen, (fallen <= lost) & (lost <= most))
        base = possible * (self.chase.wickets_at_end + 1e-3)
        return tilted(base, wickets / np.maximum(chance, 1e-300, dtype=float), self.chances * chance)


def _given(total: Array, chance: Array) -> Array:
    return np.divide(total, chance, out=np.full_like(chance, np.nan), where=chance > 1e-12)
