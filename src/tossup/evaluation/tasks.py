"""The kinds of thing that are forecast, and how each is scored."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import polars as pl

from tossup.common.arrays import Array
from tossup.common.errors import InputError
from tossup.evaluation import scores
from tossup.evaluation.calibration import Ranking

_ROUNDING = 0.01  # how far from 1 chances written with few decimals may sum


@dataclass(frozen=True)
class Task(ABC):
    name: str
    title: str
    label: pl.Expr  # null in the rows that the task leaves out

    loss: ClassVar[str] = "log_loss"
    """The score by which models are compared."""

    @abstractmethod
    def read(self, forecasts: pl.DataFrame) -> Array | None:
        """By row and column, with NaN in the first where there is no forecast. None if there are none."""

    @abstractmethod
    def score(self, forecast: Array, actual: Array) -> dict[str, Array]:
        """Scores for each row, by name."""

    def rankings(self, forecast: Array, actual: Array) -> dict[str, Ranking]:
        """For each outcome that was given a chance."""
        return {}


@dataclass(frozen=True)
class Binary(Task):
    column: str

    def read(self, forecasts: pl.DataFrame) -> Array | None:
        return _chances(forecasts, [self.column])

    def score(self, forecast: Array, actual: Array) -> dict[str, Array]:
        chance = forecast[:, 0]
        return {
            "log_loss": scores.log_loss(chance, actual),
            "brier": scores.brier(chance, actual),
            "accuracy": np.where(chance == 0.5, 0.5, (chance > 0.5) == actual),
        }

    def rankings(self, forecast: Array, actual: Array) -> dict[str, Ranking]:
        return {self.name: Ranking.of(forecast[:, 0], actual)}


@dataclass(frozen=True)
class Classes(Task):
    columns: Mapping[str, str]  # by class, in the order of the label's numbers

    def read(self, forecasts: pl.DataFrame) -> Array | None:
        chances = _chances(forecasts, list(self.columns.values()))
        if chances is None:
            return None
        sums = chances.sum(axis=1, keepdims=True)
        if (wrong := np.abs(sums - 1) > _ROUNDING).any():
            raise InputError(f"A row's {self.name} chances sum to {sums[wrong][0]:g}. They must sum to 1.")
        return np.asarray(chances / sums)

    def score(self, forecast: Array, actual: Array) -> dict[str, Array]:
        return {
            "log_loss": scores.class_log_loss(forecast, actual),
            "brier": scores.class_brier(forecast, actual),
            "accuracy": forecast.argmax(axis=1) == actual,
        }

    def rankings(self, forecast: Array, actual: Array) -> dict[str, Ranking]:
        return {name: Ranking.of(forecast[:, at], actual == at) for at, name in enumerate(self.columns)}


@dataclass(frozen=True)
class Quantity(Task):
    """The median is needed. Coverage needs the 10% and 90% quantiles too, and CRPS all of them."""

    columns: Mapping[str, float]  # each quantile's level

    loss: ClassVar[str] = "absolute_error"

    def read(self, forecasts: pl.DataFrame) -> Array | None:
        median = next(name for name, level in self.columns.items() if level == 0.5)
        if not _given(forecasts, [median]):
            return None
        values = _numbers(forecasts, [median, *self.columns])
        if (np.fmax.accumulate(values[:, 1:], axis=1) > values[:, 1:]).any():
            raise InputError(f"A row's {self.name} quantiles fall as their level rises. Put them in order.")
        return values

    def score(self, forecast: Array, actual: Array) -> dict[str, Array]:
        median, quantiles = forecast[:, 0], forecast[:, 1:]
        at = dict(zip(self.columns.values(), quantiles.T, strict=True))
        width = at[0.9] - at[0.1]
        return {
            "absolute_error": scores.absolute_error(median, actual),
            "squared_error": np.square(median - actual),
            "bias": median - actual,
            "crps": scores.crps(quantiles, np.array(list(at)), actual),
            "coverage": np.where(np.isnan(width), np.nan, scores.covered(at[0.1], at[0.9], actual)),
            "width": width,
        }


def _given(forecasts: pl.DataFrame, columns: Sequence[str]) -> list[str]:
    return [name for name in columns if name in forecasts and forecasts[name].count()]


def _numbers(forecasts: pl.DataFrame, columns: Sequence[str]) -> Array:
    absent = np.full(len(forecasts), np.nan)
    values = np.column_stack(
        [forecasts[name].to_numpy() if name in forecasts else absent for name in columns]
    )
    if np.isinf(values).any():
        raise InputError(
            f'"{columns[int(np.isinf(values).any(axis=0).argmax())]}" is infinite. Give a number.'
        )
    return values


def _chances(forecasts: pl.DataFrame, columns: Sequence[str]) -> Array | None:
    if not (given := _given(forecasts, columns)):
        return None
    if missing := [name for name in columns if name not in given]:
        raise InputError(f'There is "{given[0]}" but no "{missing[0]}". Give a chance for every class.')
    chances = _numbers(forecasts, columns)
    if (wrong := (chances < 0) | (chances > 1)).any():
        name = columns[int(wrong.any(axis=0).argmax())]
        raise InputError(f'"{name}" is {chances[wrong][0]:g} in one row. A chance must be from 0 to 1.')
    return chances
