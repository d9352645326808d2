"""Ratings on any morning. A `Snapshot` holds only the games played before its day."""

from dataclasses import dataclass
from datetime import date
from functools import cached_property

import numpy as np
import polars as pl

from tossup.basketball.data.league import League
from tossup.basketball.strength.measures import measured, merit
from tossup.basketball.strength.ridge import Terms, adjusted
from tossup.basketball.strength.settings import Settings, settings_for
from tossup.common.arrays import Array, groups

_RATE_RIDGE = 2.0  # games, for box-score rates, whose prior is the league's mean
_HOME_RIDGE, _HOME = 60.0, 3.0  # games and points
_EPOCH = date(1970, 1, 1)
_LOOSE = 1e-6
_TOTAL_RIDGE, _TOTAL_CARRY = 4.0, 0.6
_ELO_STEP, _ELO_HOME, _ELO_CARRY = 20, 70, 0.75


class Timeline:
    def __init__(self, league: League, settings: Settings | None = None) -> None:
        self.league = league
        self.settings = settings or settings_for(league)
        self.size = len(league.ids)
        self._games = measured(league.games).with_columns(
            merit=merit(self.settings),
            day=pl.col("date").cast(pl.Int32),
            a=league.places(league.games["team_a"]),
            b=league.places(league.games["team_b"]),
        )
        self._columns: dict[str, Array] = {}
        self._ends: dict[int, Snapshot] = {}
        self._penalties: dict[int, Terms] = {}

    def column(self, name: str) -> Array:
        if name not in self._columns:
            self._columns[name] = self._games[name].to_numpy()
        return self._columns[name]

    def at(self, season: int, day: date) -> Snapshot:
        first, last = np.searchsorted(self.column("season"), [season, season + 1])
        played = np.searchsorted(self.column("day")[first:last], (day - _EPOCH).days)
        return Snapshot(self, season, day, slice(first, first + played))

    def before(self, season: int, back: int = 1) -> Snapshot | None:
        """The end of an earlier season, skipping any that the files lack."""
        earlier = [each for each in self.league.seasons if each < season]
        if len(earlier) < back:
            return None
        if earlier[-back] not in self._ends:
            self._ends[earlier[-back]] = self.at(earlier[-back], date.max)
        return self._ends[earlier[-back]]

    def conference_means(self, season: int, ratings: Array) -> Array:
        """For each team, the mean rating in its conference. An independent is its own."""
        group = self._conferences(season)
        return np.asarray(np.bincount(group, ratings)[group] / np.bincount(group)[group])

    def penalty(self, season: int) -> Terms:
        """A ridge that spares part of what a team shares with its conference."""
        if season not in self._penalties:
            ridge, pull = float(self.settings.ridge), self.settings.conference_pull
            parts = [Terms.diagonal(np.append(np.full(self.size, ridge), _HOME_RIDGE))]
            for teams in groups(self._conferences(season)):
                if (count := len(teams)) > 1:
                    spared = np.full(count**2, -ridge * pull / count)
                    parts.append(Terms(np.repeat(teams, count), np.tile(teams, count), spared))
            self._penalties[season] = Terms.concat(parts)
        return self._penalties[season]

    def _conferences(self, season: int) -> Array:
        """A number for each team's."""
        group = np.arange(self.size)
        if (table := self.league.extra("conferences")) is not None:
            members = table.filter(
                pl.col("team").is_in(self.league.teams), pl.col("name") != "ind", season=season
            )
            group[self.league.places(members["team"])] = self.size + members["name"].rank("dense").to_numpy()
        return group


@dataclass(frozen=True, eq=False)
class Snapshot:
    """Arrays have an entry for each team, in the order of the league's ids."""

    timeline: Timeline
    season: int
    day: date
    rows: slice

    def __getitem__(self, name: str) -> Array:
        """A column of this season's games so far."""
        return self.timeline.column(name)[self.rows]

    def total_by_team(self, for_a: Array, for_b: Array) -> Array:
        size = self.timeline.size
        return np.asarray(
            np.bincount(self["a"], for_a, size) + np.bincount(self["b"], for_b, size), np.float64
        )

    @cached_property
    def age(self) -> Array:
        """Days since each game."""
        return np.asarray((self.day - _EPOCH).days - self["day"])

    @cached_property
    def games(self) -> Array:
        ones = np.ones(len(self["a"]))
        return self.total_by_team(ones, ones)

    @cached_property
    def last_season(self) -> Snapshot | None:
        return self.timeline.before(self.season)

    @cached_property
    def known(self) -> Array:
        """Whether each team has played in this season or the last."""
        return np.asarray(self.games + (self.last_season.games if self.last_season else 0) > 0)

    @cached_property
    def prior(self) -> Array:
        """Each team's strength before the season's first game, then home court's."""
        settings, prior = self.timeline.settings, np.zeros(self.timeline.size)
        for back, carry in enumerate((settings.carry, settings.carry_older), 1):
            if earlier := self.timeline.before(self.season, back):
                prior += carry * earlier.strength
        if settings.conference_carry:
            prior += settings.conference_carry * self.timeline.conference_means(self.season, prior)
        return np.append(prior, self.last_season.home_court if self.last_season else _HOME)

    @cached_property
    def _fit(self) -> Array:
        weight, penalty = self._weight(self.timeline.settings.half_life), self.timeline.penalty(self.season)
        return adjusted(self["a"], self["b"], -1, self["home"], self["merit"], weight, penalty, self.prior)

    @property
    def strength(self) -> Array:
        """Points a game above an average team."""
        return self._fit[:-1]

    @property
    def home_court(self) -> float:
        return float(self._fit[-1])

    @cached_property
    def form(self) -> Array:
        """How far recent games have run above `strength`."""
        settings = self.timeline.settings
        surprise = self["merit"] - self.strength[self["a"]] + self.strength[self["b"]]
        surprise -= self.home_court * self["home"]
        weight = self._weight(settings.form_half_life)
        return np.asarray(
            self.total_by_team(weight * surprise, -weight * surprise)
            / (self.total_by_team(weight, weight) + settings.form_ridge)
        )

    @cached_property
    def scoring(self) -> Array:
        """Each team's part in a game's total in regulation time, then the mean total."""
        last, totals = self.last_season, self["points_a"] + self["points_b"]
        if last is None:
            return self._solve(totals, 1, _TOTAL_RIDGE)
        prior = np.append(_TOTAL_CARRY * last.scoring[:-1], last.scoring[-1])
        return self._solve(totals, 1, _TOTAL_RIDGE, prior)

    @cached_property
    def pace(self) -> Array:
        """Possessions in regulation time against an average team. NaN without box scores."""
        fit = self._solve(self["pace"], 1)
        return self._where_seen(self["pace"], fit[:-1] + fit[-1])

    def edge(self, rate: str) -> Array:
        """A team's rate less its opponents', as a share of the league's mean rate. NaN without box scores."""
        own, other = self[f"{rate}_a"], self[f"{rate}_b"]
        if not (np.nansum(own + other) > 0):
            return np.full(self.timeline.size, np.nan)
        return self._where_seen(own - other, self._solve(own - other, -1)[:-1] / np.nanmean(own + other) * 2)

    def sides(self, rate: str) -> tuple[Array, Array]:
        """The rate that each team would make, and allow, against an average team on a neutral court."""
        own, other = self[f"{rate}_a"], self[f"{rate}_b"]
        gap, both = self._solve(own - other, -1)[:-1], self._solve(own + other, 1)
        level = self._where_seen(own + other, both[:-1] + both[-1])
        return (level + gap) / 2, (level - gap) / 2

    def average(self, for_a: str, for_b: str) -> Array:
        """A plain mean over the season so far, of one column where a team is A and another where it is B."""
        values = self[for_a], self[for_b]
        counts = self.total_by_team(*map(np.isfinite, values))
        return np.asarray(self.total_by_team(*map(np.nan_to_num, values)) / np.where(counts, counts, np.nan))

    @cached_property
    def elo(self) -> Array:
        """Plain Elo, from wins and losses alone."""
        last = self.last_season
        rating = (_ELO_CARRY * last.elo if last else np.zeros(self.timeline.size)).tolist()
        games = (self[name].tolist() for name in ("a", "b", "home"))
        for a, b, home, won in zip(*games, (self["score_a"] > self["score_b"]).tolist(), strict=True):
            step = _ELO_STEP * (won - 1 / (1 + 10 ** ((rating[b] - rating[a] - _ELO_HOME * home) / 400)))
            rating[a] += step
            rating[b] -= step
        return np.array(rating)

    def _weight(self, half_life: float) -> Array:
        """Age counts from the latest game, so a rest changes nothing."""
        return np.asarray(0.5 ** ((self["day"].max(initial=0) - self["day"]) / half_life))

    def _solve(
        self, value: Array, sign: int, ridge: float = _RATE_RIDGE, prior: Array | None = None
    ) -> Array:
        size = self.timeline.size
        shared = self["home"] if sign < 0 else np.ones(len(value))
        ridges = np.append(np.full(size, ridge), _LOOSE if prior is None and sign > 0 else ridge)
        prior = np.zeros(size + 1) if prior is None else prior
        weight = self._weight(self.timeline.settings.half_life)
        return adjusted(self["a"], self["b"], sign, shared, value, weight, Terms.diagonal(ridges), prior)

    def _where_seen(self, value: Array, rating: Array) -> Array:
        return np.where(self.total_by_team(np.isfinite(value), np.isfinite(value)), rating, np.nan)
