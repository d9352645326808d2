"""The fitted nets, and the tables that follow from them."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Self

import numpy as np

from tossup import __version__
from tossup.common.arrays import Array, chunks, softmax
from tossup.common.block_cache import load_or_build
from tossup.common.cache import Shelf
from tossup.cricket.engine import features, grid
from tossup.cricket.engine.net import Net
from tossup.cricket.engine.tables import Tables
from tossup.cricket.formats import FORMATS
from tossup.cricket.ratings.situations import Situations
from tossup.cricket.state.balls import CLASSES
from tossup.cricket.state.scoreboard import Scoreboard

NETS = ("baseline", "planner", "next_ball", "steering")


def baseline_logits(net: Net, board: Scoreboard) -> Array:
    """The logits to which the ratings are offsets."""
    logits = np.empty((len(board), len(CLASSES)), np.float32)
    for rows in chunks(len(board), 16_384):
        logits[rows] = net(features.state(board.take(rows)))
    return logits


@dataclass(frozen=True)
class Engine:
    baseline: Net  # ball logits from the state, under the ratings
    planner: Net  # ball logits from the state in average conditions, under the tables
    next_ball: Net  # a correction to the filter's logits
    steering: Net  # where on the grid an innings is
    runs_within: Array  # by class: the chances of its adding 0 to 7 runs
    built: dict[int, Tables] = field(default_factory=dict)  # by format

    def arrays(self) -> dict[str, Array]:
        weights = {f"{net}.{name}": each for net in NETS for name, each in getattr(self, net).weights.items()}
        return weights | {"runs_within": self.runs_within}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> Self:
        baseline, planner, next_ball, steering = (
            Net({name.partition(".")[2]: arrays[name] for name in arrays if name.startswith(f"{net}.")})
            for net in NETS
        )
        return cls(baseline, planner, next_ball, steering, arrays["runs_within"])

    def baseline_logits(self, board: Scoreboard) -> Array:
        return baseline_logits(self.baseline, board)

    def ball_chances(self, situations: Situations, dtype: Any = np.float64) -> Array:
        """By row and class."""
        inputs, offset = features.next_ball(situations, dtype)
        baseline = self.baseline(features.state(situations.board, dtype=dtype))
        return softmax(np.add(baseline + offset, self.next_ball(inputs), dtype=float, order="F"))

    def tables(self, format_: int) -> Tables:
        """Built on first use, and afterwards read from the cache."""
        if format_ not in self.built:
            inputs = (
                *dict(sorted(self.planner.weights.items())).values(),
                self.runs_within,
                grid.PACE,
                grid.SAFETY,
            )
            digest = hashlib.sha256(b"".join(each.tobytes() for each in inputs)).hexdigest()[:16]
            shelf, name = (
                Shelf("tables", keep=2 * len(FORMATS)),
                f"{FORMATS[format_].name}-{__version__}-{digest}",
            )
            self.built[format_] = Tables(**load_or_build(shelf, name, partial(self._build_tables, format_)))
        return self.built[format_]

    def _build_tables(self, format_: int) -> dict[str, Array]:
        from tossup.cricket.engine import induction

        return induction.build_arrays(induction.Planner(self.planner, self.runs_within), format_)
