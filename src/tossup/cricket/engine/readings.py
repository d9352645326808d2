"""What the nets read from situations. Each answer is worked out when first asked for."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from tossup.common.arrays import Array
from tossup.cricket.engine import features
from tossup.cricket.engine.engine import Engine
from tossup.cricket.ratings.situations import Situations
from tossup.cricket.state.balls import CHANGES_ENDS, CLASSES, DOT, LEGAL, ONE, WICKET

_CREASE_BALLS = np.array([DOT, ONE, WICKET])
CREASE = np.select([~LEGAL, np.arange(len(CLASSES)) == WICKET, CHANGES_ENDS], [0, 3, 2], 1)
"""By class: who is in afterwards. 0 is as now, and the rest as after each of `_CREASE_BALLS`."""


@dataclass(frozen=True)
class Readings:
    """`dtype` is the precision of the next ball, the what-ifs and the chase's total.

    The win chance itself is always in double precision, so that rounding cannot break the laws.
    """

    engine: Engine
    situations: Situations
    dtype: Any = np.float64

    @cached_property
    def steering(self) -> Array:
        return self.engine.steering(features.steering(self.situations, np.float64))

    @cached_property
    def steering_after(self) -> Array:
        """By `CREASE`, from 1, and row."""
        count = len(self.situations)
        ball, rows = np.divmod(np.arange(len(_CREASE_BALLS) * count), count)
        moved = self.situations.take(rows).after(_CREASE_BALLS[ball])
        after = self.engine.steering(features.steering(moved, self.dtype))
        return after.reshape(-1, count, after.shape[1])

    @cached_property
    def next_ball(self) -> Array:
        return self.engine.ball_chances(self.situations, self.dtype)

    @cached_property
    def at_the_break(self) -> Readings:
        return Readings(self.engine, self.situations.at_the_break(), self.dtype)
