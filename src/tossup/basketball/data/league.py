"""A league: its teams, its games and whatever else its files give.

`games` has a row a game, in order of season and date. Team A has the lower id, so the order of the
sides says nothing of the result.

| column | meaning |
|---|---|
| `season`, `date` | a season that spans two years usually takes the later one's number |
| `tournament` | whether it is a game of the NCAA tournament |
| `team_a`, `team_b` | ids |
| `home` | 1 at A's home, -1 at B's, 0 on a neutral court |
| `score_a`, `score_b` | never equal |
| `length` | 1 for regulation time, more with overtime |
| `fgm_a` ... `blk_b` | the box score (`BOX`), or null |
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import cached_property

import numpy as np
import polars as pl

from tossup.common.arrays import Array
from tossup.common.errors import InputError
from tossup.common.names import (
    UnresolvedNameError,
    ambiguous,
    checked,
    contains,
    fold,
    suggestions,
    unknown,
    words,
)

BOX = ("fgm", "fga", "fgm3", "fga3", "ftm", "fta", "orb", "drb", "ast", "tov", "stl", "blk")
SIDED = ("team", "score", *BOX)
MAX_TEAMS = 5_000
MAX_SCORE = 400
CANCELLED = 2020  # the season without an NCAA tournament
_SUMMER = timedelta(90)  # after so long without a game, the season is over


def games_table(games: pl.DataFrame) -> pl.DataFrame:
    """The canonical table, from one with its sides in any order and perhaps no box score."""
    absent = [f"{stat}_{side}" for stat in BOX for side in "ab" if f"{stat}_{side}" not in games]
    games = games.with_columns(pl.lit(None, pl.Float64).alias(name) for name in absent)
    return swapped(games, pl.col("team_a") > pl.col("team_b")).select(
        "season",
        "date",
        "tournament",
        pl.col("home").cast(pl.Int64),
        pl.col("length").cast(pl.Float64),
        *(f"{name}_{side}" for name in SIDED for side in "ab"),
    ).sort("season", "date", "team_a", "team_b")  # fmt: skip


def swapped(games: pl.DataFrame, where: pl.Expr) -> pl.DataFrame:
    """The same games, with the sides exchanged in some."""
    return games.with_columns(
        *(
            pl.when(where).then(f"{name}_{other}").otherwise(f"{name}_{side}").alias(f"{name}_{side}")
            for name in SIDED
            for side, other in ("ab", "ba")
        ),
        home=pl.when(where).then(-pl.col("home")).otherwise("home"),
    )


def _nothing(_: str) -> pl.DataFrame | None:
    return None


@dataclass(frozen=True, eq=False)
class League:
    name: str  # men or women in Kaggle's files
    teams: Mapping[int, str]  # by id
    games: pl.DataFrame
    spellings: list[tuple[str, int]] = field(default_factory=list)
    eves: Mapping[int, date] = field(default_factory=dict)  # by season: the day before its tournament
    extra: Callable[[str], pl.DataFrame | None] = _nothing  # seeds, slots and the like, read on request
    notes: list[str] = field(default_factory=list)  # of what the reader left out

    def __post_init__(self) -> None:
        if self.games.is_empty():
            raise InputError(f"The files for {self.name} hold no finished game. Give some with scores.")
        if len(self.teams) > MAX_TEAMS:
            raise InputError(
                f"There are {len(self.teams):,} teams, and the limit is {MAX_TEAMS:,}. Give one league."
            )

    @property
    def college(self) -> bool:
        return bool(self.eves)

    @cached_property
    def ids(self) -> Array:
        return np.array(sorted(self.teams))

    @cached_property
    def seasons(self) -> list[int]:
        return self.games["season"].unique().sort().to_list()

    @cached_property
    def next_day(self) -> date:
        last: date = self.games["date"][-1]
        return last + timedelta(1)

    def places(self, ids: Array | pl.Series) -> Array:
        """Where each of these teams is in `ids`, and so in every array of ratings."""
        ids = np.asarray(ids)
        if len(strange := ids[~np.isin(ids, self.ids)]):
            raise InputError(f"No team in the {self.name} files has the id {strange[0]}. Check the id.")
        return np.searchsorted(self.ids, ids)

    def names(self, ids: Array | pl.Series) -> list[str]:
        return [self.teams[each] for each in np.asarray(ids).tolist()]

    def season_on(self, day: date) -> int:
        """The season being played on a day, or in the summer the one to come."""
        before, after = self.games.filter(pl.col("date") < day), self.games.filter(pl.col("date") >= day)
        if before.is_empty():
            raise InputError(f"No game was played before {day}. Give a date after {after['date'][0]}.")
        season: int = before["season"][-1]
        if len(after) and (after["season"][0] == season or after["date"][0] == day):
            return int(after["season"][0])
        return season + int(day - before["date"][-1] > _SUMMER)

    def eve(self, season: int) -> date:
        """The morning from which a season's tournament is forecast."""
        if not self.college:
            raise InputError(f"{self.name} has no NCAA tournament. Give Kaggle's March Mania files.")
        if season not in self.seasons:
            raise InputError(
                f"The {self.name}'s files have no games of season {season}. "
                f"Give a season from {self.seasons[0]} to {self.seasons[-1]}."
            )
        return self.eves[season]

    @cached_property
    def _by_spelling(self) -> dict[str, set[int]]:
        found: dict[str, set[int]] = {}
        for spelling, team in self.spellings:
            if team in self.teams:
                found.setdefault(_key(spelling), set()).add(team)
        own: dict[str, set[int]] = {}
        for team, name in self.teams.items():
            own.setdefault(_key(name), set()).add(team)
        return found | own | {str(team): {team} for team in self.teams if self.college}

    def spelled(self, text: str) -> int | None:
        """The one team with exactly this name or spelling."""
        found = self._by_spelling.get(_key(text), ())
        return next(iter(found)) if len(found) == 1 else None

    def team(self, text: object) -> int:
        """A team's id, from its id or any spelling. Outside college, whole words of one name will do."""
        name = checked("team", str(text).removesuffix(".0"))
        known = [*((each, team) for team, each in self.teams.items()), *self.spellings]
        found = self._by_spelling.get(_key(name))
        if not found and not self.college:  # among colleges, "Carolina" or "Miami" is a guess
            found = {team for spelling, team in known if contains(spelling, name)}
        if not found:
            within = [
                (len(each), team) for each, team in known if team in self.teams and contains(name, each)
            ]
            if within and not suggestions(name, ((each, each) for each, _ in known)):  # "Duke Blue Devils"
                raise UnresolvedNameError(f'No team "{name}". Did you mean "{self.teams[max(within)[1]]}"?')
            error = unknown(
                "team", name, ((each, self.teams[team]) for each, team in known if team in self.teams)
            )
            raise type(error)(str(error).replace(", or leave the team out", ""))
        if len(found) > 1:
            raise ambiguous("team", name, sorted(self.teams[team] for team in found), "Give the full name.")
        return next(iter(found))


def _key(text: str) -> str:
    return fold(" ".join("st" if word in ("state", "saint") else word for word in words(text))) or text


@dataclass(frozen=True, eq=False)
class Data:
    """All that one path holds: a league, or the men's and the women's."""

    leagues: Mapping[str, League]
    sample: Callable[[], pl.DataFrame | None] = lambda: None  # the pairings of the sample submission

    def league(self, gender: str | None) -> League:
        if gender is None:
            return next(iter(self.leagues.values()))
        if (name := gender_of(gender)) not in self.leagues:
            remedy = "Add them" if self.league(None).college else "Leave the gender out"
            raise InputError(f"There are no {name}'s files here, only {', '.join(self.leagues)}. {remedy}.")
        return self.leagues[name]

    def league_with(self, team: str) -> League | None:
        """The league of a team given by Kaggle's id, which tells men from women."""
        number = int(team[:18]) if team.isdecimal() else None
        return next((each for each in self.leagues.values() if each.college and number in each.teams), None)


def gender_of(text: str) -> str:
    for name, *others in (("men", "m", "mens", "male"), ("women", "w", "womens", "f", "female")):
        if fold(text) in (name, *others):
            return name
    raise InputError(f'No gender "{text[:40]}". Choose men or women.')
