"""What a model must do to be backtested."""

from collections.abc import Mapping
from typing import Any, NamedTuple, Protocol, runtime_checkable

import polars as pl

from tossup.common.arrays import Array

Arrays = dict[str, Array]


@runtime_checkable
class Forecaster(Protocol):
    def fit(self, features: pl.DataFrame, labels: pl.DataFrame) -> object:
        """Learn from two tables with the same rows. A null label is one that does not exist."""

    def forecast(self, features: pl.DataFrame) -> Any:
        """A frame or a dict of arrays, with a row for each row given and the columns of any tasks."""


@runtime_checkable
class Saveable(Protocol):
    """A forecaster that also has these methods is fitted once and then read from the cache."""

    def signature(self) -> str:
        """Changes whenever the same rows would give another model."""

    def state(self) -> Arrays:
        """Everything that `fit` learned."""

    def restore(self, state: Mapping[str, Array]) -> None: ...


class Examples(NamedTuple):
    features: pl.DataFrame
    labels: pl.DataFrame

    def filter(self, keep: pl.Series) -> Examples:
        return Examples(self.features.filter(keep), self.labels.filter(keep))


def prefixed(prefix: str, arrays: Mapping[str, Array]) -> Arrays:
    return {f"{prefix}.{name}": array for name, array in arrays.items()}


def under(prefix: str, arrays: Mapping[str, Array]) -> Arrays:
    """The arrays that `prefixed` put under `prefix`."""
    start = f"{prefix}."
    return {name.removeprefix(start): array for name, array in arrays.items() if name.startswith(start)}
