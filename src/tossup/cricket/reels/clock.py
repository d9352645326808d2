"""The horizontal axis of a match: one innings after the other, measured in legal balls."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import polars as pl

from tossup.common.charts import MUTED, Spec
from tossup.cricket.formats import HUNDRED
from tossup.cricket.reels.marks import layer
from tossup.cricket.reels.story import counted
from tossup.cricket.state.balls import ALL_OUT

if TYPE_CHECKING:
    from tossup.cricket.reels.reel import Reel

_BREAK = 0.035  # of the match
_TICKS_APART = 46  # pixels


@dataclass(frozen=True)
class Clock:
    reel: Reel

    @cached_property
    def spans(self) -> list[int]:
        """By innings: the balls bowled, in whole overs, or while it lasts, all that it may have."""
        reel, over = self.reel, self.reel.format.balls_per_over
        ends = reel.moments.filter(pl.col("outcome").is_null()).to_dicts()
        spans = [end["bowled"] for end in ends]
        if not reel.match["finished"]:
            length = ends[-1]["bowled"] + ends[-1]["balls_left"]
            spans[-1] = spans[-1] if ends[-1]["wickets"] == ALL_OUT else length
            spans += [length] * (2 - len(spans))
        return [max(-(-span // over), 1) * over for span in spans]

    @property
    def starts(self) -> list[float]:
        return [0, self.spans[0] + _BREAK * sum(self.spans)][: len(self.spans)]

    @property
    def domain(self) -> tuple[float, float]:
        return 0, self.starts[-1] + self.spans[-1]

    @cached_property
    def moments(self) -> pl.DataFrame:
        """With `ball`, the place in the innings, and `x`, in the match. Extras share their ball's room."""
        ended = pl.col("outcome").is_null()
        ball = pl.col("bowled") + (pl.int_range(pl.len()) / pl.len()).over("innings", "bowled")
        span = pl.when(pl.col("innings") == 1).then(self.spans[0]).otherwise(self.spans[-1])
        start = pl.when(pl.col("innings") == 1).then(0.0).otherwise(self.starts[-1])
        return (
            self.reel.moments.with_row_index("moment")
            .with_columns(ball=ball.clip(upper_bound=span), ended=ended)
            .with_columns(x=start + pl.col("ball"))
        )

    def innings(self) -> list[pl.DataFrame]:
        return self.moments.partition_by("innings")

    @property
    def unit(self) -> tuple[str, int]:
        """What the axis counts, and the balls in one."""
        format_ = self.reel.format
        return ("ball", 1) if format_ is HUNDRED else ("over", format_.balls_per_over)

    def step(self, balls_a_pixel: float) -> int:
        """The balls from one tick to the next."""
        size = self.unit[1]
        steps = (5, 10, 25, 50, 100) if size == 1 else (1, 2, 5, 10, 25, 50)
        return size * next((each for each in steps if each * size >= _TICKS_APART * balls_a_pixel), steps[-1])

    def ticks(self, width: int, bottom: float, *, overlaid: bool = False) -> Spec:
        """The labels under a panel. If the innings are `overlaid`, they share one scale."""
        innings = [(0.0, max(self.spans))] if overlaid else list(zip(self.starts, self.spans, strict=True))
        (name, size), step = self.unit, self.step(sum(innings[-1]) / width)
        rows = [
            {
                "x": start + ball,
                "y": bottom,
                "text": counted(ball // size, name) if ball == step else ball // size,
            }
            for start, span in innings
            for ball in range(step, span + 1, step)
        ]
        return layer("text", rows, dy=14, fontSize=12, color=MUTED)
