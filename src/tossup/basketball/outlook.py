"""The one way from two teams to a forecast, which every command takes."""

from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy.special import expit

from tossup.basketball.data.league import Data, League
from tossup.basketball.history import ModelChoice, history_of
from tossup.basketball.models.catalogue import DEFAULT, Fitted, regular_season
from tossup.basketball.models.model import log_odds
from tossup.basketball.opinions import Opinions, Pairs
from tossup.basketball.strength.features import features
from tossup.basketball.strength.timeline import Timeline
from tossup.common.arrays import Array
from tossup.common.errors import InputError


class Forecasts(NamedTuple):
    features: pl.DataFrame
    steps: dict[str, Array]  # A's chance from the model, and after each kind of opinion in turn

    @property
    def win(self) -> Array:
        return list(self.steps.values())[-1]


@dataclass(frozen=True)
class Outlook:
    """A league's teams as they stood on one morning."""

    timeline: Timeline
    season: int
    day: date
    fitted: Fitted
    opinions: Opinions

    @classmethod
    def of(
        cls, data: Data, league: League, season: int, day: date, model: ModelChoice, opinions: Opinions | None
    ) -> Outlook:
        history = history_of(data)
        fitted = history.fitted(model, season)
        if league.college and fitted.name == DEFAULT and day < league.eves.get(season, date.max):
            fitted = fitted._replace(model=regular_season())
        return cls(history.timelines[league.name], season, day, fitted, opinions or Opinions())

    def forecast(self, pairs: pl.DataFrame) -> Forecasts:
        """`pairs` has `team_a`, `team_b` and `home`."""
        model, opinions = self.fitted.model, self.opinions
        fixtures = pairs.with_columns(season=self.season, date=self.day, as_of=self.day)
        found = features(self.timeline, fixtures, (*model.columns, "expected_total"))
        self._refuse_unknown(found)
        win = model.forecast(found)["win"]
        steps = {"model": win}
        if opinions.submitted is not None:
            win = steps["submission"] = self._submitted(opinions.submitted, pairs)
        if opinions.market:
            priced, weight = _lookup(opinions.market, pairs), opinions.market_weight
            blend = expit((1 - weight) * log_odds(win) + weight * log_odds(priced))
            win = steps["market"] = np.where(np.isnan(priced), win, blend)
        if opinions.points:
            a, b = (
                pairs[f"team_{side}"]
                .replace_strict(opinions.points, default=0.0, return_dtype=pl.Float64)
                .to_numpy()
                for side in "ab"
            )
            win = steps["adjustment"] = np.where(a == b, win, expit(log_odds(win) + model.scale * (a - b)))
        if opinions.fixed:
            fixed = _lookup(opinions.fixed, pairs)
            steps["set_probability"] = np.where(np.isnan(fixed), win, fixed)
        return Forecasts(found, steps)

    def _submitted(self, chances: Pairs, pairs: pl.DataFrame) -> Array:
        win = _lookup(chances, pairs)
        if len(missing := pairs.filter(np.isnan(win)).select("team_a", "team_b")):
            a, b = self.timeline.league.names(np.array(missing.row(0)))
            raise InputError(
                f"The submission has no chance for {a} against {b} in {self.season}, and lacks "
                f"{len(missing):,} of this field's pairings in all. Give one that has them all."
            )
        return win

    def _refuse_unknown(self, found: pl.DataFrame) -> None:
        league, now = self.timeline.league, self.timeline.at(self.season, self.day)
        teams = np.unique(found.select("team_a", "team_b").to_numpy())
        if len(unrated := teams[~now.known[league.places(teams)]]):
            raise InputError(
                f"{league.names(unrated)[0]} ({league.name}, id {unrated[0]}) has no game in season "
                f"{self.season} before {self.day}, nor in the season before, so it cannot be forecast. "
                "Add its games."
            )
        lead = self.fitted.model.columns[0]
        if len(blind := found.filter(pl.col(lead).is_null())):
            a, b = league.names(np.array(blind.select("team_a", "team_b").row(0)))
            raise InputError(
                f'The model "{self.fitted.name}" needs {lead.replace("_", " ")} for {a} and {b} in season '
                f"{self.season}, and the files lack it. Use the default model."
            )


def _lookup(chances: Pairs, pairs: pl.DataFrame) -> Array:
    return np.array([chances.get(pair, np.nan) for pair in pairs.select("team_a", "team_b").iter_rows()])
