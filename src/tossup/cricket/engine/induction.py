"""Building the tables by backward induction from the last ball. The laws of the game live here."""

from typing import NamedTuple

import numpy as np

from tossup.common.arrays import Array, softmax
from tossup.common.block_cache import wrap_arrays
from tossup.common.kernels import kernel
from tossup.common.progress import report
from tossup.cricket.engine import features, grid
from tossup.cricket.engine.net import Net
from tossup.cricket.engine.tables import ONE, Tables, most_runs, steps
from tossup.cricket.formats import FORMATS
from tossup.cricket.state.balls import ALL_OUT, BIGGEST_HIT, LEGAL, WICKET
from tossup.cricket.state.scoreboard import Scoreboard

OFF_ONE_BALL = 8
"""A delivery adds from 0 to 7 runs."""

_LEGAL, _EXTRA, _OUT = range(3)
_PAD = OFF_ONE_BALL - 1  # room for "runs needed" to go below zero


class Planner(NamedTuple):
    """The ball model that the tables play out."""

    net: Net
    runs_within: Array  # by class: the chances of its adding 0 to 7 runs

    def moves(self, format_: int, balls_left: int, needed: Array) -> Array:
        """By wickets lost, runs needed (0: no chase), kind of ball, runs added and grid point: its chance."""
        wickets, target, pace = (
            each.ravel() for each in np.meshgrid(range(ALL_OUT), needed, grid.PACE, indexing="ij")
        )
        zero = np.zeros_like(wickets)
        board = Scoreboard(zero + format_, zero, wickets, zero, zero + balls_left, target)
        chances = softmax(self.net(features.state(board, grid.RUN_RATE_PER_PACE * pace)))
        chances = grid.tilt(chances.reshape(ALL_OUT, len(needed), len(grid.PACE), -1))
        kind = np.where(np.arange(len(LEGAL)) == WICKET, _OUT, np.where(LEGAL, _LEGAL, _EXTRA))
        by_move = (np.eye(3)[kind][:, :, None] * self.runs_within[:, None, :]).reshape(len(kind), -1)
        moves = by_move.T.astype(np.float32) @ chances.reshape(-1, grid.POINTS, len(kind)).swapaxes(
            1, 2
        ).astype(np.float32)
        return moves.reshape(ALL_OUT, len(needed), 3, OFF_ONE_BALL, grid.POINTS)


def build(planner: Planner, format_: int) -> Tables:
    return Tables(**wrap_arrays(build_arrays(planner, format_)))


def build_arrays(planner: Planner, format_: int) -> dict[str, Array]:
    """The fields of `Tables`, by name."""
    balls, most = FORMATS[format_].balls, most_runs(format_)
    coarse, step_of = steps(most)
    shape = (balls + 1, ALL_OUT)
    tables: dict[str, Array] = {
        "win": np.empty((*shape, most + 1, grid.POINTS), np.uint16),
        "runs": np.empty((*shape, most + 1, grid.POINTS), np.uint16),
        "wickets": np.empty((*shape, ALL_OUT + 1, grid.POINTS), np.float32),
        "detail": np.empty((*shape, len(coarse), 3, grid.POINTS), np.float16),
        "winning_hit": _winning_hit(
            planner.moves(format_, balls // 8, np.array([6]))[3, 0].mean(axis=-1), most
        ),
    }

    # Each quantity starts as its value once the innings has ended, by wickets lost and runs needed.
    lost, needed = np.ogrid[: ALL_OUT + 1, -_PAD : most + 1]
    reached = (needed <= 0) & (lost >= 0)
    ends = np.stack([reached, ~reached & (needed == 1), reached * lost, ~reached * lost, ~reached])
    chase = np.repeat(ends[..., None], grid.POINTS, axis=-1).astype(np.float32)
    first = chase[:1].copy()
    wickets = np.repeat(np.eye(ALL_OUT + 1)[..., None], grid.POINTS, axis=-1)

    for left in range(balls + 1):
        if left:
            moves = planner.moves(format_, left, coarse)
            chase = _bowl(chase, moves, step_of)
            first = _bowl(first, moves, np.zeros_like(step_of))
            legal, _, out = moves[:, 0].sum(axis=2).swapaxes(0, 1)[:, :, None]
            wickets[:-1] = (legal * wickets[:-1] + out * wickets[1:]) / (legal + out)
        won, tied = chase[:2, :ALL_OUT, _PAD:]
        for table, chances in ((tables["win"], won + tied / 2), (tables["runs"], first[0, :ALL_OUT, _PAD:])):
            table[left] = np.rint(np.minimum(chances, 1) * ONE)
            _make_monotone(table[left], table[max(left - 1, 0)], len(grid.SAFETY))
        tables["wickets"][left] = wickets[:-1]
        tables["detail"][left] = _detail(*chase[:, :ALL_OUT, _PAD + coarse])
        report(f"Building tables: {FORMATS[format_].title}", left, balls)
    return tables


def _detail(won: Array, tied: Array, wickets_won: Array, wickets_not: Array, not_won: Array) -> Array:
    tiny, lost = np.float32(1e-30), np.arange(ALL_OUT)[:, None, None]
    most_ties = 2 * np.minimum(won + tied / 2, not_won - tied / 2)
    return np.stack(
        [
            np.clip(tied / (most_ties + tiny), 0, 1),
            np.clip(wickets_won / (won + tiny), lost, ALL_OUT - 1),
            np.clip(wickets_not / (not_won + tiny), lost, ALL_OUT),
        ],
        axis=2,
    )


def _winning_hit(moves: Array, most: int) -> Array:
    """By runs needed, how far the winning hit passes the target: a renewal process of scoring shots."""
    shots = moves.sum(axis=0)[1 : BIGGEST_HIT + 1].astype(np.float64)
    passed = np.vstack([np.eye(BIGGEST_HIT)[::-1], np.zeros((most, BIGGEST_HIT))])
    for row in range(BIGGEST_HIT, len(passed)):
        passed[row] = shots[::-1] @ passed[row - BIGGEST_HIT : row] / shots.sum()
    return passed[BIGGEST_HIT - 1 :]


@kernel(fastmath=True)
def _bowl(later: Array, moves: Array, step_of: Array) -> Array:
    """Values with one more ball left. A wide or no-ball leads to this same ball with fewer runs needed."""
    now = later.copy()
    total = np.empty(later.shape[-1], np.float32)
    for lost in range(ALL_OUT):
        for needed in range(1, len(step_of)):
            chance = moves[lost, step_of[needed]]
            for quantity in range(len(later)):
                total[:] = 0
                for runs in range(OFF_ONE_BALL):
                    at = _PAD + needed - runs
                    for point in range(len(total)):
                        total[point] += (
                            chance[_LEGAL, runs, point] * later[quantity, lost, at, point]
                            + chance[_EXTRA, runs, point] * now[quantity, lost, at, point]
                            + chance[_OUT, runs, point] * later[quantity, lost + 1, at, point]
                        )
                for point in range(len(total)):
                    # Dropping the negligible keeps the arithmetic clear of slow subnormal numbers.
                    now[quantity, lost, _PAD + needed, point] = total[point] if total[point] > 1e-25 else 0
    return now


@kernel()
def _make_monotone(table: Array, one_ball_fewer: Array, safeties: int) -> None:
    """Raise each entry to the best of those with less in the batting side's favour."""
    wickets, runs, points = table.shape
    for lost in range(wickets - 1, -1, -1):
        for needed in range(runs - 1, -1, -1):
            here, fewer_wickets = table[lost, needed], table[min(lost + 1, wickets - 1), needed]
            more_needed = table[lost, min(needed + 1, runs - 1)]
            for point in range(points):
                here[point] = max(
                    here[point],
                    one_ball_fewer[lost, needed, point],
                    fewer_wickets[point],
                    more_needed[point],
                    here[point - 1 if point % safeties else point],
                    here[point - safeties if point >= safeties else point],
                )
