"""Intervals from resampling whole matches, since the rows of one match rise and fall together."""

from typing import NamedTuple

import numpy as np

from tossup.common.arrays import Array, chunks

RESAMPLES = 10_000
MIN_MATCHES = 10
"""With fewer matches than this, resampling says too little, and there is no interval."""

_CHUNK = 1_000


class Estimate(NamedTuple):
    """Values with their 95% intervals."""

    value: Array
    low: Array
    high: Array

    @classmethod
    def of(cls, draws: Array, matches: Array | int) -> Estimate:
        """From any statistic of `Resamples.means`, and the number of matches that each column rests on."""
        ordered = np.sort(draws[1:], axis=0)  # NaN, from a resample that missed every match, goes last
        last = np.maximum(np.count_nonzero(~np.isnan(ordered), axis=0) - 1, 0)
        low, high = (
            np.take_along_axis(ordered, np.rint(level * last).astype(np.intp)[None], axis=0)[0]
            for level in (0.025, 0.975)
        )
        enough = np.greater_equal(matches, MIN_MATCHES)
        return cls(draws[0], np.where(enough, low, np.nan), np.where(enough, high, np.nan))

    def columns(self, name: str) -> dict[str, Array]:
        return {name: self.value, f"{name}_low": self.low, f"{name}_high": self.high}


class Resamples:
    """One set of resamples of some matches. Statistics that share it are paired."""

    def __init__(self, matches: int, count: int = RESAMPLES, seed: int = 0) -> None:
        rng = np.random.default_rng(seed)
        self.matches = matches
        self._times = np.ones((count + 1, matches), np.uint8)
        for times in self._times[1:]:
            times[:] = np.bincount(rng.integers(matches, size=matches), minlength=matches)

    def by_match(self, match: Array, part: Array, parts: int, values: Array | None = None) -> Array:
        """The sum of the rows' values, or else their number, by match and part."""
        cells = np.bincount(match * parts + part, values, self.matches * parts)
        return cells.reshape(self.matches, parts).astype(np.float64)

    def means(self, sums: Array, rows: Array) -> Array:
        """The mean a row, by resample, from `sums` by (match, ..., part) and `rows` by (match, part).

        The first resample is the matches as they were played.
        """
        flat = np.hstack([rows, sums.reshape(self.matches, -1)])
        totals = np.vstack([self._times[some] @ flat for some in chunks(len(self._times), _CHUNK)])
        counted, summed = np.hsplit(totals, [rows.shape[1]])
        counted = np.expand_dims(counted, tuple(range(1, sums.ndim - 1)))
        return ratio(summed.reshape(-1, *sums.shape[1:]), counted)


def ratio(top: Array, bottom: Array) -> Array:
    """NaN where the bottom is 0."""
    return np.asarray(top / np.where(bottom == 0, np.nan, bottom))


def mean_of(values: Array, match_ids: Array, count: int = RESAMPLES, seed: int = 0) -> Estimate:
    """The mean of one value a row."""
    distinct, match = np.unique(match_ids, return_inverse=True)
    resamples, part = Resamples(len(distinct), count, seed), np.zeros_like(match)
    draws = resamples.means(resamples.by_match(match, part, 1, values), resamples.by_match(match, part, 1))
    return Estimate.of(draws[:, 0], len(distinct))
