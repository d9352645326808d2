"""How well chances match frequencies, and how well they rank. These need all the rows at once."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from tossup.common.arrays import Array

BINS = 20


@dataclass(frozen=True)
class Ranking:
    """The distinct chances in ascending order, with how often each was given and came true."""

    chance: Array
    rows: Array
    hits: Array

    @classmethod
    def of(cls, chance: Array, happened: Array) -> Self:
        distinct, place = np.unique(chance, return_inverse=True)
        return cls(distinct, np.bincount(place), np.bincount(place, happened))

    def reliability(self) -> dict[str, Array]:
        """The mean forecast, the frequency and the rows in bins of equal mass. Equal chances share a bin."""
        below = np.cumsum(self.rows) - self.rows
        bins = np.unique(below * BINS // self.rows.sum(), return_inverse=True)[1]
        rows = np.bincount(bins, self.rows)
        return {
            "forecast": np.bincount(bins, self.chance * self.rows) / rows,
            "observed": np.bincount(bins, self.hits) / rows,
            "rows": rows.astype(np.int64),
        }

    @property
    def calibration_error(self) -> float:
        """The mean gap between forecast and frequency over the bins."""
        curve = self.reliability()
        return float(np.average(np.abs(curve["forecast"] - curve["observed"]), weights=curve["rows"]))

    @property
    def auc(self) -> float:
        """The chance that a hit was given more than a miss, a tie counting half. NaN without both."""
        misses = self.rows - self.hits
        pairs = self.hits.sum() * misses.sum()
        return float(self.hits @ (np.cumsum(misses) - misses / 2) / pairs) if pairs else np.nan
