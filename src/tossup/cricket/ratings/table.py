"""The ratings at one moment."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import repeat
from typing import Self

import numpy as np

from tossup.common.arrays import Array, Rows
from tossup.cricket.ratings.fixtures import UNKNOWN, Keys
from tossup.cricket.ratings.settings import Settings
from tossup.cricket.ratings.traits import TRAITS

BATTING, BOWLING = 0, 1
NOT_GIVEN, NOT_RATED = 0, 1
"""Two rows that stay blank: for what the user left out, and for a name with no match behind it."""


@dataclass(frozen=True)
class Entries(Rows):
    """A row for each key. Grounds, competitions and eras use the batting role alone."""

    mean: Array  # by role and trait
    variance: Array
    day: Array  # of the last match
    played: Array  # matches
    balls: Array  # by role
    place: Array  # a player's usual place in the batting order
    share: Array  # the part of a full quota that a player usually bowls
    strength: Array  # from the margins of matches, as a log ratio of totals
    strength_variance: Array  # of a player; teams have a covariance matrix

    @classmethod
    def blank(cls, rows: int) -> Self:
        def zeros(*shape: int) -> Array:
            return np.zeros((rows, *shape), np.float32)

        day, played = np.zeros((2, rows), np.int32)
        return cls(zeros(2, TRAITS), zeros(2, TRAITS), day, played, zeros(2), *(zeros() for _ in range(4)))

    def learning(self, rows: Array) -> Array:
        """How far one more match takes players along a learning curve of ln(1 + matches played)."""
        return np.asarray(np.log1p(1 / (self.played[rows] + np.float32(1))))


@dataclass(frozen=True)
class Ratings:
    settings: Settings
    keys: list[str]
    entries: Entries
    teams: Array  # the rows that are teams, ascending
    covariance: Array  # of the teams' strengths, then one row of zeros for any other team

    @classmethod
    def neutral(cls, settings: Settings) -> Self:
        return cls(settings, [UNKNOWN, "?"], Entries.blank(2), np.zeros(0, np.int32), np.zeros((1, 1)))

    @cached_property
    def _rows(self) -> dict[str, int]:
        return dict(zip(self.keys, range(len(self.keys)), strict=True))

    def locate(self, keys: Keys) -> Keys:
        """Turn text keys into rows."""

        def rows(texts: Array) -> Array:
            found = map(self._rows.get, texts.ravel().tolist(), repeat(NOT_RATED))
            return np.fromiter(found, np.int32, texts.size).reshape(texts.shape)

        return Keys(**{name: rows(texts) for name, texts in keys.columns().items()})

    def team_numbers(self, rows: Array) -> Array:
        """Where teams' rows are in `covariance`."""
        return np.where(rows > NOT_RATED, np.searchsorted(self.teams, rows), len(self.teams))

    def with_room_for(self, keys: Keys) -> Self:
        """A copy that may be written to, with a blank row for each new key."""
        wanted = {key for texts in keys.columns().values() for key in texts.ravel().tolist()}
        new = sorted(wanted - self._rows.keys())
        new_teams = set(keys.teams.ravel().tolist())
        team_rows = [row for row, key in enumerate(new, len(self.keys)) if key in new_teams]
        return replace(
            self,
            keys=self.keys + new,
            entries=Entries.concat([self.entries, Entries.blank(len(new))]),
            teams=np.concatenate([self.teams, np.array(team_rows, np.int32)]),
            covariance=np.pad(self.covariance, (0, len(team_rows))),
        )
