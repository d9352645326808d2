"""The ratings on one morning, measured from the average of one competition."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from tossup.common.arrays import Array
from tossup.common.errors import InputError
from tossup.cricket.context import Context
from tossup.cricket.data.limits import MAX_SQUAD
from tossup.cricket.formats import FORMATS, ODI
from tossup.cricket.knowledge import Knowledge
from tossup.cricket.names.canonical import INTERNATIONALS
from tossup.cricket.names.directory import Player
from tossup.cricket.prematch import tosses
from tossup.cricket.prematch.yardstick import Yardstick, offsets_of
from tossup.cricket.ratings.cards import Cards, read
from tossup.cricket.ratings.fixtures import (
    UNKNOWN,
    YEAR,
    Fixture,
    Fixtures,
    Keys,
    date_of,
    day_number,
)
from tossup.cricket.ratings.settings import KINDS
from tossup.cricket.ratings.table import Ratings

ACTIVE_DAYS = 550
MIN_MATCHES = 5
"""Who is listed: those who played within so many days, with so many matches behind their rating."""


class Rated(NamedTuple):
    """As the yardstick takes them."""

    offsets: Array
    variances: Array

    @classmethod
    def of(cls, part: int, offsets: Array, variances: Array) -> Rated:
        return cls(offsets_of(offsets, part), offsets_of(variances, part))


@dataclass(frozen=True)
class Standing:
    """The ratings on one morning, seen from one competition."""

    known: Knowledge
    context: Context

    @cached_property
    def competition(self) -> str:
        return self.context.competition or INTERNATIONALS

    @cached_property
    def day(self) -> int:
        return day_number(self.context.date)

    @cached_property
    def _found(self) -> tuple[Ratings, int]:
        known = self.known
        return (known.ratings, known.through) if self.day > known.through else known.morning(self.day)

    @property
    def ratings(self) -> Ratings:
        return self._found[0]

    def read(
        self, teams: Sequence[str | None], grounds: Sequence[str | None], players: Sequence[str]
    ) -> tuple[Cards, Keys]:
        """A card for each row, in which side 0 has the team and, in its first slot, the player."""
        now, squads = self.context, np.full((len(teams), 2, MAX_SQUAD), UNKNOWN, object)
        squads[:, 0, 0] = players
        listed = [
            Fixture(now.date, FORMATS.index(now.format), now.gender, self.competition, ground, (team, None))
            for team, ground in zip(teams, grounds, strict=True)
        ]
        fixtures = Fixtures.of(listed, squads, np.zeros(squads.shape, bool))
        setting, keys = fixtures.setting, self.ratings.locate(fixtures.keys)
        return read(self.ratings, setting, keys)[0], keys

    @cached_property
    def average(self) -> Cards:
        return self.read([None], [None], [UNKNOWN])[0]

    @cached_property
    def yardstick(self) -> Yardstick:
        return Yardstick.of(self.known.model.engine, self.average, FORMATS.index(self.context.format))

    def usual(self, role: int) -> Array:
        return np.asarray((self.average.sides + self.average.eleven)[0, 0, role])

    def variance(self, rows: Array, role: int, kind: str) -> Array:
        entries = self.ratings.entries
        years = np.maximum(self.day - entries.day[rows], 0)[:, None] / YEAR
        return np.asarray(
            entries.variance[rows, role] + years * self.ratings.settings.drift[KINDS.index(kind)] ** 2
        )

    def active(self, rows: Array, matches: int = MIN_MATCHES) -> Array:
        entries = self.ratings.entries
        return np.asarray(
            (entries.played[rows] >= matches) & (entries.day[rows] >= self._found[1] - ACTIVE_DAYS)
        )

    @cached_property
    def since(self) -> str:
        return str(date_of(max(self._found[1], 0) - ACTIVE_DAYS))

    @cached_property
    def teams(self) -> list[str]:
        """Those that have played in the competition lately or since."""
        now = self.context
        last = self.known.names.teams_in(self.competition, gender=now.gender, format=now.format.name)
        return sorted(team for team, day in last.items() if day >= self.since)

    @cached_property
    def visited(self) -> set[str]:
        """The keys of the competition's grounds at which those teams have played lately."""
        lately = np.flatnonzero(self.active(np.arange(len(self.ratings.keys)), 1))
        parts = (self.ratings.keys[row].split("|") for row in lately)
        visited = {each[2] for each in parts if each[0] == "visits" and each[1] in self.teams}
        # Visits count every match under a team's name: its women's side's too, and other formats.
        staged = tosses.known(self.known.model, self.known.store.index()).filter(
            pl.col("end_date").is_between(date_of(self._found[1] - ACTIVE_DAYS), date_of(self._found[1])),
            gender=self.context.gender,
            competition=self.competition,
            one_day=self.context.format is ODI,
        )
        return visited & set(staged["ground"])

    @cached_property
    def careers(self) -> dict[str, dict[str, str]]:
        return self.known.names.careers(self.context.gender)

    def player(self, text: str) -> Player:
        """A name that fits several means the only one of them in the competition, if there is one."""
        find = partial(self.known.names.player, text, gender=self.context.gender)
        try:
            return find()
        except InputError:
            found = set()
            for team in self.teams:
                with suppress(InputError):
                    found.add(find(team=team))
            if len(current := [each for each in found if self.team_of(self.careers[each.id])]) != 1:
                raise
            return current[0]

    def team_of(self, career: dict[str, str]) -> str | None:
        """The player's team in the competition: of those not yet left by the date, the first to be left."""
        spells = sorted(
            (day, team) for team, day in career.items() if day >= self.since and team in self.teams
        )
        later = [team for day, team in spells if day >= str(self.context.date)]
        return later[0] if later else spells[-1][1] if spells else None

    def players(self, ids: Sequence[str], teams: Sequence[str | None], role: int) -> tuple[Rated, Array]:
        """Each as they play for their team, whose rating holds what its players share, and their rows."""
        cards, keys = self.read(teams, [None] * len(ids), ids)
        rows = keys.players[:, 0, 0]
        offsets = cards.players[:, 0, 0, role] + cards.sides[:, 0, role] - self.usual(role)
        return Rated.of(role, offsets, self.variance(rows, role, ("batter", "bowler")[role])), rows

    def seen(self, rows: Array) -> dict[str, Any]:
        entries = self.ratings.entries
        return {"matches": entries.played[rows], "last_played": pl.Series(entries.day[rows]).cast(pl.Date)}

    def about(self) -> dict[str, Any]:
        now, (runs, wickets, _) = self.context, self.yardstick.average
        return {
            "competition": self.competition,
            "format": now.format.name,
            "gender": now.gender,
            "ratings_date": date_of(self._found[1]),
            "average_runs": float(runs[0]),
            "average_wickets": float(wickets[0]),
            "wicket_cost": self.yardstick.wicket_cost,
        }
