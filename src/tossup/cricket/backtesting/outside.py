"""Models from outside tossup: a class of the user's, a scikit-learn estimator or a file of forecasts."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from importlib import import_module
from math import inf
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from tossup.common.cells import YES, Cells
from tossup.common.errors import InputError
from tossup.common.tables import LINE
from tossup.cricket.backtesting.engine_model import aligned
from tossup.cricket.backtesting.questions import FORECASTS
from tossup.cricket.recipes.columns import KEYS, NEXT_BALL, TOTAL, WIN
from tossup.cricket.recipes.match_state import batting_side, state_matrix
from tossup.evaluation.protocol import Arrays

_MOST_DELIVERIES = 2000
_LABELS = {"win": "batting_first_won", "next_ball": "ball", "total": "total"}


def imported(reference: str) -> object:
    """What `module:Name` names, called if it is a class or a function. The working folder is searched too."""
    module, _, name = reference.partition(":")
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))
    try:
        found = getattr(import_module(module), name)
    except (ImportError, AttributeError) as error:
        raise InputError(
            f'Cannot load "{reference}": {error}. '
            "Give module:Class, for a module that is installed or in this folder."
        ) from error
    return found() if callable(found) else found


@dataclass
class Estimator:
    """A scikit-learn estimator for one task: `win`, `next_ball` or `total`.

    It is given the state as numbers, or if `columns` names some features, a Polars frame of those.
    It learns whether the batting side wins, the class of the ball, or the runs still to come.
    """

    estimator: Any
    task: str
    columns: Sequence[str] | None = None

    def __post_init__(self) -> None:
        if self.task not in _LABELS:
            raise InputError(f'No task "{self.task}". Choose from {", ".join(_LABELS)}.')

    def fit(self, features: pl.DataFrame, labels: pl.DataFrame) -> None:
        label = labels[_LABELS[self.task]]
        features, target = features.filter(label.is_not_null()), label.drop_nulls().to_numpy()
        if self.task == "win":
            target = batting_side(target, features)
        elif self.task == "total":
            target = target - features["runs"].to_numpy()
        self.estimator.fit(self._inputs(features), target)

    def forecast(self, features: pl.DataFrame) -> Arrays:
        inputs = self._inputs(features)
        if self.task == "total":
            return {"total_p50": features["runs"].to_numpy() + self.estimator.predict(inputs)}
        chances = np.zeros((len(features), len(NEXT_BALL)))
        chances[:, self.estimator.classes_] = self.estimator.predict_proba(inputs)
        if self.task == "win":
            return {WIN: batting_side(chances[:, 1], features)}
        return dict(zip(NEXT_BALL, chances.T, strict=True))

    def _inputs(self, features: pl.DataFrame) -> object:
        return state_matrix(features) if self.columns is None else features.select(self.columns)


class ForecastFile:
    """Forecasts made elsewhere, in the columns of `replay --out`."""

    def __init__(self, source: object) -> None:
        cells = Cells.read(source, dict.fromkeys((*KEYS, *FORECASTS, "in_training"), ()), *KEYS)
        if not (given := [name for name in FORECASTS if name in cells.table]):
            raise InputError(
                f"Found no forecasts among the columns {', '.join(cells.table.drop(LINE).columns[:20])}. "
                f"Give {WIN}, total_p50, or next_dot and the other classes."
            )
        self.table = pl.DataFrame(
            [
                cells.text("match_id", needed=True).str.strip_suffix(".0"),
                cells.integers("innings", 1, 2).cast(pl.Int8),
                cells.integers("delivery", 1, _MOST_DELIVERIES).cast(pl.Int16),
                *(cells.numbers(name, 0, inf if name in TOTAL else 1) for name in given),
                cells.choices("in_training", YES).cast(pl.Boolean),
            ]
        )
        cells.refuse(
            ~self.table.select(pl.struct(KEYS).is_first_distinct()).to_series(),
            "this delivery is there twice. Keep one row for each.",
        )

    def fit(self, features: pl.DataFrame, labels: pl.DataFrame) -> None:
        """There is nothing to learn."""

    def forecast(self, features: pl.DataFrame) -> pl.DataFrame:
        return aligned(features, self.table)
