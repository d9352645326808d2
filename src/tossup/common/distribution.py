"""Distributions over whole numbers."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from tossup.common.arrays import Array, running_sums
from tossup.common.errors import InputError

_SLOPES = np.sinh(np.linspace(-3.6, 3.6, 361))
_SURE = {4: 1 - 1e-5, 8: 1 - 1e-9}  # by bytes of precision: what rounding leaves of a sum of 1


@dataclass(frozen=True)
class Distributions:
    """A distribution a row: `chances[row, k]` is the chance of `lowest[row] + k`."""

    lowest: Array
    chances: Array
    known_at_most: Array | None = None  # their running sums, if those are at hand

    @cached_property
    def _at_most(self) -> Array:
        return running_sums(self.chances) if self.known_at_most is None else self.known_at_most

    @cached_property
    def _at_least(self) -> Array:
        """Exactly 1 up to the least value possible, and 0 in a last column past the greatest."""
        at_least = np.zeros((len(self.chances), self.chances.shape[1] + 1))
        self.chances[:, ::-1].cumsum(axis=1, out=at_least[:, -2::-1])
        return np.asarray(at_least / at_least[:, :1])

    @property
    def mean(self) -> Array:
        chances = self.chances.astype(float, copy=False)
        ones, values = _powers(chances.shape[1])
        return np.asarray(self.lowest + (chances @ values) / (chances @ ones))

    def quantile(self, level: float) -> Array:
        """The least value that is not exceeded with a chance of at least `level`."""
        if not 0 <= level <= 1:
            raise InputError(f"A quantile's level must be from 0 to 1, not {level}.")
        enough = self._at_most >= min(max(level, 1e-12), _SURE[self._at_most.itemsize])
        return np.asarray(self.lowest + enough.argmax(axis=1))

    def row(self, row: int) -> Distribution:
        return Distribution(Distributions(self.lowest[row, None], self.chances[row, None]))

    def passing(self, value: float | Array) -> Array:
        """The chance of more than `value`."""
        if np.isnan(value).any():
            raise InputError("There is no chance of passing NaN. Give a number.")
        first = np.minimum(np.maximum(np.floor(value - self.lowest) + 1, 0), self.chances.shape[1])
        return np.asarray(self._at_least[np.arange(len(first)), first.astype(np.intp)])


@dataclass(frozen=True, repr=False)
class Distribution:
    """One distribution, answering in plain numbers."""

    _row: Distributions

    @property
    def mean(self) -> float:
        return float(self._row.mean[0])

    def quantile(self, level: float) -> int:
        """The least value that is not exceeded with a chance of at least `level`."""
        return int(self._row.quantile(level)[0])

    def passing(self, value: float) -> float:
        """The chance of more than `value`."""
        return float(self._row.passing(value)[0])

    def chances(self) -> dict[int, float]:
        """The chance of each possible value."""
        lowest, chances = int(self._row.lowest[0]), self._row.chances[0]
        return {lowest + int(k): float(chances[k]) for k in np.flatnonzero(chances)}

    def summary(self) -> dict[str, float]:
        p10, p50, p90 = (self._row.lowest + self._row._at_most[0].searchsorted((0.1, 0.5, 0.9))).tolist()
        return {"mean": self.mean, "p10": p10, "p50": p50, "p90": p90}

    def __repr__(self) -> str:
        return f"Distribution(mean={self.mean:.1f}, 80% from {self.quantile(0.1)} to {self.quantile(0.9)})"


def tilted(chances: Array, means: Array, weights: Array) -> Array:
    """By row: the weighted sum of the distributions closest to `chances` that have each of `means`.

    The closest is `chances` times exp(slope x value). Each is taken between the two neighbouring slopes
    of a fixed list, in the proportion that makes its mean exact.
    """
    values, places = np.arange(chances.shape[1], dtype=float), np.arange(len(_SLOPES), dtype=float)
    tilts, summed = _tilts(len(values)), np.empty_like(chances)
    for row, (base, wanted, weight) in enumerate(zip(chances, means, weights, strict=True)):
        size = tilts @ base
        place = np.interp(wanted, np.maximum.accumulate(tilts @ (base * values) / size), places)
        below = np.minimum(place.astype(np.intp), len(places) - 2)
        upper = weight * (place - below)
        shares = np.bincount(below, weight - upper, len(places)) + np.bincount(below + 1, upper, len(places))
        summed[row] = base * (shares / size @ tilts)
    return summed


@cache
def _powers(values: int) -> Array:
    return np.vander(np.arange(values, dtype=float), 2, increasing=True).T.copy()


@cache
def _tilts(values: int) -> Array:
    return np.exp(_SLOPES[:, None] * np.arange(values))
