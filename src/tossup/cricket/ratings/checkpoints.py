"""The ratings at a series of past dates, and how they are stored as arrays."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from tossup.common.arrays import Array, Rows
from tossup.cricket.ratings.settings import Settings
from tossup.cricket.ratings.table import Entries, Ratings

Arrays = Mapping[str, Array]
BEFORE_ALL = -(10**6)
"""The day number of ratings that have seen nothing."""


def pack_texts(texts: Sequence[str]) -> Array:
    return np.frombuffer("".join(f"{text}\0" for text in texts).encode(), np.uint8)


def unpack_texts(packed: Array) -> list[str]:
    return packed.tobytes().decode().split("\0")[:-1]


def pack(ratings: Ratings) -> dict[str, Array]:
    """One set of ratings, exactly."""
    named = {"keys": pack_texts(ratings.keys), "teams": ratings.teams, "covariance": ratings.covariance}
    return named | ratings.entries.columns()


def unpack(arrays: Arrays, settings: Settings) -> Ratings:
    entries = Entries(**{name: arrays[name] for name in Entries.__dataclass_fields__})
    return Ratings(settings, unpack_texts(arrays["keys"]), entries, arrays["teams"], arrays["covariance"])


@dataclass(frozen=True)
class Ledger(Rows):
    """Some matches, in order of their last days."""

    match_id: Array
    fingerprint: Array
    last_day: Array
    meeting: Array  # the first day and a checksum of the sides, which every layout gives alike

    def before(self, day: int) -> Self:
        return self.take(slice(int(np.searchsorted(self.last_day, day))))


@dataclass(frozen=True)
class Checkpoints:
    """The latest is stored whole, and each earlier one as the rows in which it differs from the next.

    `arrays` is read lazily, so a forecast for today unpacks only the latest.
    """

    arrays: Arrays
    settings: Settings

    @classmethod
    def of(cls, kept: Mapping[int, Ratings], ledger: Ledger) -> Self:
        """From ratings with the same keys, by the last day that each has seen."""
        days = sorted(kept)
        latest = kept[days[-1]]
        arrays = {
            "days": np.array(days, np.int32),
            "keys": pack_texts(latest.keys),
            "teams": latest.teams,
            **replace(ledger, match_id=pack_texts(ledger.match_id.tolist())).columns(),
        }
        for number, day in enumerate(days):
            entries, later = kept[day].entries, kept[days[min(number + 1, len(days) - 1)]].entries
            changed = (entries.played != later.played) | (entries.strength != later.strength)
            rows = np.flatnonzero(changed | (day == days[-1])).astype(np.int32)
            some = entries.take(rows)
            # Half precision is ample for a mean or a standard deviation, but a variance would underflow.
            small = replace(
                some, mean=some.mean.astype(np.float16), variance=np.sqrt(some.variance).astype(np.float16)
            )
            named = {"rows": rows, "covariance": kept[day].covariance.astype(np.float32), **small.columns()}
            arrays |= {f"{number}.{name}": array for name, array in named.items()}
        return cls(arrays, latest.settings)

    @cached_property
    def days(self) -> Array:
        """The last day that each has seen. The first has seen nothing."""
        return np.concatenate([[BEFORE_ALL], self.arrays["days"]])

    @cached_property
    def ledger(self) -> Ledger:
        """The matches that the latest has absorbed. An earlier one has absorbed those up to its day."""
        ids = np.array(unpack_texts(self.arrays["match_id"]), object)
        return Ledger(ids, *(self.arrays[name] for name in ("fingerprint", "last_day", "meeting")))

    def before(self, days: Array | int) -> Array:
        """The number of the latest checkpoint that has seen nothing of each day."""
        return np.asarray(np.searchsorted(self.days, days) - 1)

    def ratings(self, number: int) -> Ratings:
        if number == 0:
            return Ratings.neutral(self.settings)
        if number == len(self.days) - 1:
            return self._latest
        entries = Entries.concat([self._latest.entries])
        for stored in range(len(self.days) - 3, number - 2, -1):
            rows = self.arrays[f"{stored}.rows"]
            for name, column in self._entries(stored).columns().items():
                getattr(entries, name)[rows] = column
        return replace(self._latest, entries=entries, covariance=self._covariance(number - 1))

    @cached_property
    def _latest(self) -> Ratings:
        stored, keys = len(self.days) - 2, unpack_texts(self.arrays["keys"])
        return Ratings(
            self.settings, keys, self._entries(stored), self.arrays["teams"], self._covariance(stored)
        )

    def _entries(self, stored: int) -> Entries:
        small = Entries(**{name: self.arrays[f"{stored}.{name}"] for name in Entries.__dataclass_fields__})
        return replace(
            small, mean=small.mean.astype(np.float32), variance=small.variance.astype(np.float32) ** 2
        )

    def _covariance(self, stored: int) -> Array:
        return self.arrays[f"{stored}.covariance"].astype(np.float64)
