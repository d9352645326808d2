"""The exact tables of one format: what happens from any state, at every point of the grid."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from typing import Any, Literal

import numpy as np

from tossup.common.arrays import BLOCK, Array, stretches
from tossup.common.block_cache import BlockArray
from tossup.cricket.formats import FORMATS, ODI
from tossup.cricket.state.balls import ALL_OUT, BIGGEST_HIT
from tossup.cricket.state.scoreboard import Scoreboard

ONE = np.iinfo(np.uint16).max
"""Chances are stored as fractions of this. Rounding to them keeps a table monotone."""

ENDINGS = 5
WON, TIED, LOST, WICKETS_WON, WICKETS_NOT_WON = range(ENDINGS)
"""The endings of a chase. The last two are the wickets lost at the end, times the chance of winning or
of not winning. All are linear in the chances, so they can be mixed by weighted sums."""

TIE, WICKETS_IF_WON, WICKETS_IF_NOT = range(3)
_EXACT_STEPS, _STEPS = 32, 96


def most_runs(format_: int) -> int:
    """The most runs still to come, or still needed, that a format's tables tell apart."""
    return 600 if FORMATS[format_] is ODI else 400


@cache
def steps(most: int) -> tuple[Array, Array]:
    """Coarser steps of runs needed, for what varies slowly, and the nearest step to each number."""
    wide = np.geomspace(_EXACT_STEPS, most, _STEPS - _EXACT_STEPS).round().astype(np.intp)
    needed = np.concatenate([np.arange(_EXACT_STEPS), wide])
    return needed, np.abs(np.arange(most + 1)[:, None] - needed).argmin(axis=1)


@dataclass(frozen=True)
class Tables:
    """Each is indexed by balls left and wickets lost first, and by grid point last.

    With no balls left the innings is over, so that row also serves for a side that is all out.
    """

    win: BlockArray  # by runs needed: the chase is won, a tie counting half
    runs: BlockArray  # by x: at least x more runs come in a first innings
    wickets: BlockArray  # by k: a first innings ends with k wickets lost
    detail: BlockArray  # by step of runs needed, then TIE (as a share of its maximum) or WICKETS_*
    winning_hit: Array  # no balls or grid; by runs needed and k: a won chase passes its target by k

    def at(self, board: Scoreboard) -> tuple[Array, Array]:
        """The first two indices for each state."""
        return board.balls_left * (board.wickets < ALL_OUT), np.minimum(board.wickets, ALL_OUT - 1)

    def reach(self, balls_left: Array, wickets: Array) -> int:
        """A number of runs that cannot come from any of these states."""
        return int(np.count_nonzero(self.runs[balls_left.max(), wickets.min(), :, -1]))

    def at_least(self, balls_left: Array, wickets: Array, weights: Array) -> Array:
        """By row and number of runs, up to their `reach`: the chance of at least so many."""
        return mix(self.runs, balls_left, wickets, weights / ONE, self.reach(balls_left, wickets) + 1)

    def runs_to_come(self, balls_left: Array, wickets: Array, weights: Array, width: int) -> Array:
        """By row and number of runs below `width`: its chance, precise however small it is."""

        def exactly(at_least: Array) -> Array:
            at_least = at_least[: width + 1]
            chances = at_least.copy()
            chances[:-1] -= at_least[1:]
            return chances

        return mix(self.runs, balls_left, wickets, weights / ONE, width, exactly)

    def chase_won(self, balls_left: Array | int, wickets: Array | int, needed: Array) -> Array:
        """By state and grid point: the chance of winning a chase, a tie counting half."""
        return _entries(self.win, balls_left, wickets, needed) / ONE

    def mixed_win(self, balls_left: Array, wickets: Array, needed: Array, weights: Array) -> Array:
        """`chase_won`, averaged over the grid."""
        order: Literal["C", "F"] = "C" if weights.flags.c_contiguous else "F"  # far quicker if they agree
        won = _entries(self.win, balls_left, wickets, needed).astype(weights.dtype, order)
        return np.asarray(np.einsum("ng,ng->n", weights, won) / ONE)

    def chase_endings(self, balls_left: Array | int, wickets: Array | int, needed: Array) -> Array:
        """By ending, grid point and state."""
        win = self.chase_won(balls_left, wickets, needed).T.copy()
        step = steps(self.win.shape[2] - 1)[1].take(needed, mode="clip")
        detail = _entries(self.detail, balls_left, wickets, step).transpose(1, 2, 0).astype(float, "C")
        half_tied = detail[TIE] * np.minimum(win, 1 - win)
        won, lost = win - half_tied, 1 - win - half_tied
        wickets_won, wickets_not = won * detail[WICKETS_IF_WON], (1 - won) * detail[WICKETS_IF_NOT]
        return np.array([won, 2 * half_tied, lost, wickets_won, wickets_not])

    @cached_property
    def reply_endings(self) -> Callable[[int, Any], Array]:
        """For a whole chase of so many balls, by ending, grid point and runs needed."""

        @lru_cache(maxsize=8)
        def endings(balls: int, dtype: Any) -> Array:
            return self.chase_endings(balls, 0, np.arange(self.win.shape[2])).astype(dtype)

        return endings

    @cached_property
    def last_hits(self) -> Callable[[int, Any], Array]:
        """By block of totals, then runs needed from just before that block, then total: its chance if won."""

        @cache
        def hits(width: int, dtype: Any) -> Array:
            start, needed, total = np.ogrid[:width:BLOCK, 1 - BIGGEST_HIT : BLOCK, :BLOCK]
            past, last = total - needed, len(self.winning_hit) - 1
            chances = self.winning_hit[np.clip(start + needed, 0, last), past % BIGGEST_HIT]
            return np.asarray(chances * ((past >= 0) & (past < BIGGEST_HIT)), dtype)

        return hits


def mix(
    table: BlockArray,
    balls_left: Array,
    wickets: Array,
    weights: Array,
    width: int | None = None,
    read: Callable[[Array], Array] = np.asarray,
) -> Array:
    """`table[balls_left, wickets]` averaged over the grid, and cut or padded with zeros to `width`.

    Neighbouring rows with the same state share one matrix product.
    """
    mixed = np.empty((len(weights), width or table.shape[2]), weights.dtype)
    held = mixed[:, : table.shape[2]]
    mixed[:, table.shape[2] :] = 0
    values = table.load_blocks(balls_left, wickets)
    for rows in stretches(balls_left * ALL_OUT + wickets):
        entries = read(values[balls_left[rows.start], wickets[rows.start]])[:width]
        np.matmul(weights[rows], entries.astype(weights.dtype).T, out=held[rows])
    return mixed


def _entries(table: BlockArray, balls_left: Array | int, wickets: Array | int, third: Array) -> Array:
    """`table[balls_left, wickets, third]`, in which the last of the third axis stands for all beyond it."""
    size = table.shape[2]
    place = (np.asarray(balls_left, np.intp) * ALL_OUT + wickets) * size + np.minimum(third, size - 1)
    return np.asarray(table.load_blocks(balls_left, wickets).reshape(-1, *table.shape[3:]).take(place, 0))
