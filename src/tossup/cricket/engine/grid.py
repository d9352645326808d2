"""The grid of innings for which the tables are exact, and how a forecast spreads itself over it.

An innings has two coordinates, and more of either is better for the batting side: `pace`, how fast
runs come, and `safety`, how slowly wickets fall beyond what its pace implies.
"""

from types import ModuleType
from typing import Any, NamedTuple, Self

import numpy as np

from tossup.common.arrays import Array
from tossup.cricket.state.balls import WICKET
from tossup.cricket.state.scoreboard import Scoreboard

PACE = np.array([-2.8, -2.05, -1.45, -1.0, -0.65, -0.38, -0.15, 0.06, 0.27, 0.48, 0.7, 0.95, 1.25])
SAFETY = np.array([-0.65, -0.05, 0.5])
POINTS = len(PACE) * len(SAFETY)

_PACE_EDGES, _SAFETY_EDGES = ((knots[1:, None] + knots[:-1, None]) / 2 for knots in (PACE, SAFETY))
# A least spread keeps two knots in play, so that forecasts move smoothly between them.
_PACE_FLOOR, _SAFETY_FLOOR = (0.2 * float(np.diff(knots).min()) for knots in (PACE, SAFETY))
_FAR = 25  # spreads; further out, single precision would overflow or slow down

RUN_RATE_PER_PACE = 0.55
"""Roughly, the change in the log of the run rate for one unit of pace."""

_SAFETY_PER_PACE = 0.2
#                     dot    1    2    3     4    6  other  bye no-ball wide
_SCORING = np.array([0.0, 0.5, 0.7, 0.7, 1.05, 1.7, 0.7, 0.25, 0.25, 0.25])

#                 pace  safety  their log spreads, then the weights of the evidence (see `Leaning`)
START = np.array([0.0, 0.0, -2.0, -1.5, -0.5, -2.5, 0.5, -4.0, -4.0, 0.0, 0.0])
"""The steering net's outputs before it has learnt anything."""


def tilt(chances: Array) -> Array:
    """Ball chances by [..., pace, class] to chances by [..., pace, safety, class]."""
    scoring = chances[..., :WICKET] * np.exp(PACE[:, None] * _SCORING)
    scoring /= scoring.sum(axis=-1, keepdims=True)
    odds = (
        chances[..., WICKET:]
        / (1 - chances[..., WICKET:])
        * np.exp(-SAFETY - _SAFETY_PER_PACE * PACE[:, None])
    )
    wicket = (odds / (1 + odds))[..., None]
    return np.concatenate([scoring[..., None, :] * (1 - wicket), wicket], axis=-1)


def evidence(board: Scoreboard, dtype: Any = np.float64) -> Array:
    """All that steering may know of the score: runs, balls bowled and wickets."""
    return np.array([board.runs, board.balls_bowled, board.wickets], dtype).T


class Leaning(NamedTuple):
    """The steering net's outputs in the units in which they meet the score."""

    pace: Any
    safety: Any
    pace_spread: Any
    safety_spread: Any
    pace_gain: Any
    safety_gain: Any
    ball_gain: Any
    pace_loss: Any
    safety_loss: Any
    memory: Any  # in balls
    expected_runs: Any  # off that many

    @classmethod
    def of(cls, xp: ModuleType, steering: Any) -> Self:
        pace, safety, pace_spread, safety_spread, *gains, memory, usual_rate = (
            steering[..., output] for output in range(len(START))
        )
        memory = 60 * xp.exp(2 * xp.tanh(memory / 2))
        return cls._make(
            (
                pace,
                safety,
                _PACE_FLOOR + xp.exp(xp.minimum(pace_spread, 1)),
                _SAFETY_FLOOR + xp.exp(xp.minimum(safety_spread, 1)),
                *xp.log(1 + xp.exp(xp.asarray(gains))),
                memory,
                memory * xp.exp(2 * xp.tanh(usual_rate / 2)),
            )
        )

    def take(self, rows: Array) -> Leaning:
        return Leaning(*np.array(self).take(rows, 1))

    def weights(self, xp: ModuleType, runs: Any, balls: Any, wickets: Any) -> Any:
        """The chance of each grid point at a score.

        Each coordinate is logistic. Its centre rises with runs and falls with balls bowled and wickets
        lost, whatever the net says, and its spread ignores all three. The tables rise along both
        coordinates, so no run, ball or wicket in hand can hurt the batting side.
        """
        ahead = xp.log(1 + runs / self.expected_runs) - self.ball_gain * xp.log(1 + balls / self.memory)
        pace = self.pace + self.pace_gain * ahead - self.pace_loss * wickets
        safety = self.safety + self.safety_gain * ahead - self.safety_loss * wickets
        by_pace = _gathered(xp, _PACE_EDGES, pace.ravel(), self.pace_spread.ravel())
        by_safety = _gathered(xp, _SAFETY_EDGES, safety.ravel(), self.safety_spread.ravel())
        return (by_pace[:, None] * by_safety).reshape(POINTS, -1).T.reshape(*pace.shape, POINTS)


def weights(xp: ModuleType, steering: Any, score: Any) -> Any:
    """The chance of each grid point, from the steering net's outputs and the `evidence` of the score."""
    return Leaning.of(xp, steering).weights(xp, *score.T)


def _gathered(xp: ModuleType, edges: Array, centre: Any, spread: Any) -> Any:
    """By knot and row: a logistic distribution, gathered onto the nearest knots."""
    below = 1 / (1 + xp.exp(xp.minimum((centre - edges.astype(centre.dtype)) / spread, _FAR)))
    return xp.concatenate([below[:1], below[1:] - below[:-1], 1 - below[-1:]])
