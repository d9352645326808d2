"""The ratings on a day, and one game."""

import datetime
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import polars as pl

from tossup.basketball.data.league import League
from tossup.basketball.data.read import load
from tossup.basketball.history import ModelChoice, history_of
from tossup.basketball.models.catalogue import DEFAULT
from tossup.basketball.models.model import log_odds
from tossup.basketball.opinions import MARKET_WEIGHT, Scope, read_opinions
from tossup.basketball.outlook import Forecasts, Outlook
from tossup.basketball.tournament.tree import has_bracket
from tossup.common.dates import parse_date
from tossup.common.errors import InputError

FOUR_FACTORS = ("shooting", "turnovers", "rebounding", "free_throws")
_STALE = datetime.timedelta(366)


def _morning(league: League, date: object) -> tuple[int, datetime.date]:
    """By default the day after the last game, or the tournament's eve once its field is drawn."""
    season = league.seasons[-1]
    latest = max(league.next_day, league.eve(season)) if has_bracket(league, season) else league.next_day
    day = latest if date is None else parse_date(date)
    if day > latest + _STALE:
        raise InputError(
            f"{day} is over a year after the last game in the files, {league.games['date'][-1]}. "
            "Add the games since, or give an earlier date."
        )
    return league.season_on(day), day


def ratings(source: object, *, date: object = None, gender: str | None = None) -> pl.DataFrame:
    """Every team from the games before `date`, strongest first. By default that is all the games.

    `strength` is points a game above an average team. `offence` and `defence` are points scored and allowed
    against one, per 100 possessions, or per game where there are no box scores.
    """
    data = load(source)
    league = data.league(gender)
    season, day = _morning(league, date)
    now = history_of(data).timelines[league.name].at(season, day)
    boxed = bool((now["pace"] > 0).any())
    columns = dict(zip(("offence", "defence"), now.sides("efficiency" if boxed else "points"), strict=True))
    columns["pace"] = now.pace
    for rate in FOUR_FACTORS:
        columns[rate], columns[f"{rate}_allowed"] = now.sides(rate)
    table = pl.DataFrame(
        {"team_id": league.ids, "team": league.names(league.ids), "season": season, "date": day}
        | {"games": now.games.astype(int), "strength": now.strength, **columns},
        nan_to_null=True,
    )
    table = table.filter(now.known).sort("strength", "team", descending=[True, False])
    return table.with_row_index("rank", 1)


@dataclass(frozen=True)
class Match:
    team_a: str
    team_b: str
    home: str | None
    outlook: Outlook
    forecasts: Forecasts

    @property
    def win(self) -> float:
        """Team A's chance."""
        return float(self.forecasts.win[0])

    @property
    def spread(self) -> float:
        """The points by which team A is expected to win."""
        return float(log_odds(self.forecasts.win)[0] / self.outlook.fitted.model.scale)

    @property
    def total(self) -> float:
        """Both teams' points in regulation time."""
        return float(self.forecasts.features["expected_total"][0])

    def explain(self) -> dict[str, Any]:
        """`base` and `factors` sum to `win`: the model's SHAP values, then the user's own opinions."""
        model = self.outlook.fitted.model
        factors: dict[str, float] = {}
        shares = model.shapley(model.gaps(self.forecasts.features))[0].tolist()
        for column, share in zip(model.columns, shares, strict=True):
            name = "home_court" if column.startswith("home_") else column
            factors[name] = factors.get(name, 0) + share
        steps = [(name, float(chance[0])) for name, chance in self.forecasts.steps.items()]
        factors |= {name: after - before for (_, before), (name, after) in pairwise(steps)}
        return {"base": 0.5, "factors": factors}

    def to_dict(self) -> dict[str, Any]:
        named = {name: getattr(self, name) for name in ("team_a", "team_b", "home", "win", "spread", "total")}
        outlook = self.outlook
        about = {"league": outlook.timeline.league.name, "season": outlook.season, "date": str(outlook.day)}
        return named | about | {"model": outlook.fitted.name}

    def __repr__(self) -> str:
        return f"Match({self.to_dict()})"


def match(
    source: object,
    team_a: object,
    team_b: object,
    *,
    home: object = None,
    date: object = None,
    gender: str | None = None,
    model: ModelChoice = DEFAULT,
    adjustments: object = None,
    lines: object = None,
    market_weight: float = MARKET_WEIGHT,
) -> Match:
    """Forecast one game from those before `date`. `home` names the host; without it the court is neutral."""
    data = load(source)
    league = (None if gender else data.league_with(str(team_a))) or data.league(gender)
    a, b, host = (None if each is None else league.team(each) for each in (team_a, team_b, home))
    if a is None or b is None or a == b:
        raise InputError(f'"{team_a}" and "{team_b}" are not two teams. Name two.')
    if host not in (None, a, b):
        raise InputError(
            f'"{home}" is not playing. Give one of the two teams as home, or none for a neutral court.'
        )
    season, day = _morning(league, date)
    opinions = read_opinions(Scope(data, [league], [season]), adjustments, lines, market_weight)
    outlook = Outlook.of(data, league, season, day, model, opinions.get((league.name, season)))
    pair = pl.DataFrame({"team_a": [a], "team_b": [b], "home": [(host == a) - (host == b)]})
    return Match(
        league.teams[a],
        league.teams[b],
        None if host is None else league.teams[host],
        outlook,
        outlook.forecast(pair),
    )
