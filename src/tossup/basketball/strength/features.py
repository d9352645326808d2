"""Features of a game. Each is A's value less B's, so exchanging the teams changes its sign.

Fixtures are a table of `season`, `date`, `team_a`, `team_b`, `home` and `as_of`, the morning of the forecast.
"""

from collections.abc import Callable, Sequence
from datetime import date
from functools import cached_property

import numpy as np
import polars as pl

from tossup.basketball.strength import background
from tossup.basketball.strength.timeline import Snapshot, Timeline
from tossup.common.arrays import Array, groups
from tossup.common.progress import counter

FIXTURE = ("league", "season", "date", "as_of", "team_a", "team_b", "home")
_EARLY_GAMES = 16


class Meetings:
    """Games that are forecast on one morning."""

    def __init__(self, now: Snapshot, fixtures: pl.DataFrame, rows: Array, columns: dict[str, Array]) -> None:
        self.now, self._fixtures, self._rows = now, fixtures, rows
        self.a, self.b, self.home, self.day = (columns[name][rows] for name in ("a", "b", "home", "day"))

    @cached_property
    def fixtures(self) -> pl.DataFrame:
        return self._fixtures[self._rows]

    def gap(self, by_team: Array) -> Array:
        return np.asarray(by_team[self.a] - by_team[self.b])


def _back_to_back(games: Meetings) -> Array:
    now, latest = games.now, np.zeros(games.now.timeline.size)
    for side in "ab":
        np.maximum.at(latest, now[side], now["day"])
    return np.asarray((games.day - latest[games.a] == 1) * 1.0 - (games.day - latest[games.b] == 1))


def _busy_week(games: Meetings) -> Array:
    """Games in the seven days before the forecast."""
    recent = games.now.age <= 7
    return games.gap(games.now.total_by_team(recent, recent))


def _overtime(games: Meetings) -> Array:
    """Overtime played of late, halving with each day."""
    extra = (games.now["length"] - 1) * 0.5**games.now.age
    return games.gap(games.now.total_by_team(extra, extra))


def _early_season(now: Snapshot) -> Array:
    """The preseason rating, fading as the league's games come in."""
    return np.asarray(now.prior[:-1] * np.exp(-now.games.max() / _EARLY_GAMES))


def _blocks_so_far(now: Snapshot) -> Array:
    """The edge in blocks, which says little after a few games."""
    return np.asarray(now.edge("blocks") * np.minimum(now.games / _EARLY_GAMES, 1))


def _clash(rate: str) -> Callable[[Meetings], Array]:
    """One side's habit times the other's weakness for it, beyond what the two add up to."""

    def feature(games: Meetings) -> Array:
        made, allowed = (_centred(each) for each in games.now.sides(rate))
        return np.asarray(made[games.a] * allowed[games.b] - made[games.b] * allowed[games.a])

    return feature


def _home_court(games: Meetings) -> Array:
    return games.home * games.now.home_court


def _home_court_of(league: str) -> Callable[[Meetings], Array]:
    """Only women host tournament games, and the weight that those teach is not for men."""
    return lambda games: _home_court(games) * (games.now.timeline.league.name == league)


def _tempo(games: Meetings) -> Array:
    """More possessions should favour the better team."""
    pace = _centred(games.now.pace)
    return np.asarray((pace[games.a] + pace[games.b]) * games.gap(games.now.strength))


def _centred(values: Array) -> Array:
    return values if np.isnan(values).all() else values - np.nanmean(values)


def _of(by_team: Callable[[Snapshot], Array]) -> Callable[[Meetings], Array]:
    return lambda games: games.gap(by_team(games.now))


def _mean(rate: str) -> Callable[[Meetings], Array]:
    return _of(lambda now: now.average(f"{rate}_a", f"{rate}_b"))


def _conceded(now: Snapshot) -> Array:
    return now.average("efficiency_b", "efficiency_a")


AVERAGES = {
    "offensive_efficiency": _mean("efficiency"),
    "defensive_efficiency": _of(_conceded),
    "net_efficiency": _of(lambda now: now.average("efficiency_a", "efficiency_b") - _conceded(now)),
    "effective_field_goals": _mean("shooting"),
    "rebound_rate": _mean("rebounds"),
    "turnover_rate": _mean("turnovers"),
    "three_point_rate": _mean("threes"),
    "steal_rate": _mean("steals"),
    "pace": _of(lambda now: now.average("pace", "pace")),
}
"""Plain season averages, with no adjustment for opponents."""

FEATURES: dict[str, Callable[[Meetings], Array]] = {
    "strength": _of(lambda now: now.strength),
    "home_court": _home_court,
    "home_men": _home_court_of("men"),
    "home_women": _home_court_of("women"),
    "preseason": _of(lambda now: now.prior[:-1]),
    "turnovers": _of(lambda now: now.edge("turnovers")),
    "blocks": _of(_blocks_so_far),
    "shooting": _of(lambda now: now.edge("shooting")),
    "form": _of(lambda now: now.form),
    "back_to_back": _back_to_back,
    "busy_week": _busy_week,
    "overtime": _overtime,
    "early_season": _of(_early_season),
    "home_side": lambda games: games.home,
    "elo": _of(lambda now: now.elo),
    "seed": _of(background.seeds),
    "massey": _of(background.massey),
    "conference": _of(lambda now: now.timeline.conference_means(now.season, now.strength)),
    "coach": _of(background.coach_wins),
    "own_state": lambda games: background.in_own_state(games.now, games.fixtures),
    "rebounding_clash": _clash("rebounding"),
    "turnover_clash": _clash("turnovers"),
    "tempo": _tempo,
    **AVERAGES,
}
_OTHERS: dict[str, Callable[[Meetings], Array]] = {
    "known": lambda games: games.now.known[games.a] & games.now.known[games.b],
    "expected_total": lambda games: (
        games.now.scoring[games.a] + games.now.scoring[games.b] + games.now.scoring[-1]
    ),
}


def features(timeline: Timeline, fixtures: pl.DataFrame, names: Sequence[str]) -> pl.DataFrame:
    """The fixtures with these features, null where unknown, and `known`: whether both teams have a rating."""
    league = timeline.league
    fixtures = fixtures.with_columns(league=pl.lit(league.name)).select(FIXTURE)
    columns = {side: league.places(fixtures[f"team_{side}"]) for side in "ab"}
    columns |= {"home": fixtures["home"].to_numpy(), "day": fixtures["date"].cast(pl.Int32).to_numpy()}
    found = {name: np.empty(len(fixtures)) for name in (*names, "known")}
    mornings = groups(fixtures.select(pl.struct("season", "as_of").rank("dense")).to_series().to_numpy())
    done = counter("Rating the teams", len(mornings))
    for rows in mornings:
        morning: date = fixtures["as_of"][int(rows[0])]
        games = Meetings(timeline.at(fixtures["season"][int(rows[0])], morning), fixtures, rows, columns)
        for name, values in found.items():
            values[rows] = (FEATURES.get(name) or _OTHERS[name])(games)
        done(1)
    made = (pl.Series(name, values, nan_to_null=True) for name, values in found.items())
    return fixtures.with_columns(made).cast({"known": pl.Boolean})
