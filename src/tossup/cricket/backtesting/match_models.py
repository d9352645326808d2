"""The models of the backtest before the match."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from tossup.common.arrays import Array
from tossup.common.cache import Shelf
from tossup.common.errors import InputError
from tossup.cricket.backtesting.engine_model import FollowsHistory, FrozenEngine, timeline_of
from tossup.cricket.backtesting.entrants import ENGINE, Entrants
from tossup.cricket.backtesting.outside import Estimator, ForecastFile
from tossup.cricket.backtesting.trial import checked
from tossup.cricket.data import parts
from tossup.cricket.data.schema import MatchTables
from tossup.cricket.knowledge import cards_along
from tossup.cricket.prematch import tosses
from tossup.cricket.prematch.games import GAMES, LABELS, ONE_DAY, swapped
from tossup.cricket.prematch.margins import MARGINS, MIRROR, Small, as_columns, frequencies
from tossup.cricket.prematch.prospects import prospects
from tossup.cricket.recipes import catalogue
from tossup.cricket.recipes.catalogue import LADDER, RECIPES, TWO_STAGE
from tossup.cricket.recipes.form import with_form
from tossup.cricket.recipes.recipe import Recipe
from tossup.evaluation.caching import digest, fit_once
from tossup.evaluation.protocol import Examples, Forecaster

MARGINAL, COIN, PUBLISHED = "marginal", "coin", f"{TWO_STAGE}:published"
FORECASTS = ("win", *MARGINS)
WHOLE, NO_ELEVENS, BEFORE_TOSS = "", "no-elevens", "before-toss"
VIEWS = {NO_ELEVENS: " Not told the elevens.", BEFORE_TOSS: " Told neither the toss nor the elevens."}
_MIN_WINNER_SAMPLE, _MIN_MARGIN_SAMPLE = 500, 30  # matches
_OWN = {
    MARGINAL: "The class frequencies known at the time, A batting first.",
    COIN: "An even chance for each side and each class.",
    TWO_STAGE: RECIPES[TWO_STAGE].summary,
    PUBLISHED: "The same with its rounds, calibration and blend chosen on the scored matches, as published.",
}


class Coin:
    def fit(self, features: pl.DataFrame, labels: pl.DataFrame) -> None:
        """There is nothing to learn."""

    def forecast(self, features: pl.DataFrame) -> Any:
        return as_columns(np.full((len(features), len(MARGINS)), 1 / len(MARGINS)))


class Marginal:
    """For each length of game."""

    def fit(self, features: pl.DataFrame, labels: pl.DataFrame) -> None:
        one_day = features.select(ONE_DAY).to_series()
        self.usual = np.array(
            [_estimate_frequencies(labels["margin"].filter(one_day == value)) for value in (False, True)]
        )

    def forecast(self, features: pl.DataFrame) -> Any:
        usual = self.usual[features.select(ONE_DAY).to_series().to_numpy().astype(int)]
        a_first = features["a_bats_first"].cast(pl.Float64).fill_null(0.5).to_numpy()[:, None]
        return as_columns(a_first * usual + (1 - a_first) * usual[:, MIRROR])


def _estimate_frequencies(margins: pl.Series) -> Array:
    """Return the four classes' probabilities, padding a small sample with evenly split matches.

    The win rate of the side batting first is near 50% everywhere, so its raw frequency in a small sample
    scores worse than a coin. The share of big margins is further from 50%, and needs less padding.
    """
    match_count = margins.count()
    counts = frequencies(margins).reshape(2, 2) * (match_count + len(MARGINS))  # by winner and margin size
    winner_counts = counts.sum(axis=1, keepdims=True) + max(_MIN_WINNER_SAMPLE - match_count, 0) / 2
    size_counts = counts + max(_MIN_MARGIN_SAMPLE - match_count, 0) / len(MARGINS)
    size_shares = size_counts / size_counts.sum(axis=1, keepdims=True)
    return np.ravel(winner_counts / winner_counts.sum() * size_shares)


class Round(NamedTuple):
    """One fold. Its games have their labels, which reach a model only through `fit`."""

    before: MatchTables  # every match of the training period
    history: MatchTables  # and to the end of the fold
    train: pl.DataFrame
    scored: pl.DataFrame


@dataclass
class Contender:
    """One fit, and the names under which it is scored with more or less hidden."""

    model: Forecaster
    views: dict[str, str] = field(default_factory=dict)
    peeks: bool = False

    def fit(self, fold: Round, shelf: Shelf | None) -> None:
        model, tuning = self.model, [fold.scored] * self.peeks
        if isinstance(model, FollowsHistory):
            model.follow(fold.before)
        taught = [
            Examples(self.build_features(each, fold.history), each.select(LABELS))
            for each in (fold.train, *tuning)
        ]
        # The engine's signature has the matches that it learns from, whichever are scored.
        rows = "" if isinstance(model, FrozenEngine) else digest(*map(parts.digest, (fold.train, *tuning)))
        fit_once(model, partial(model.fit, *taught[0], *taught[1:]), shelf, rows)

    def forecast(self, name: str, games: pl.DataFrame, history: MatchTables) -> pl.DataFrame:
        features, swap = self.build_view_features(name, games, history)
        given = checked(name, self._forecaster(history)(features), len(games), FORECASTS)
        if "win" not in given and set(MARGINS) <= set(given.columns):
            given = given.with_columns(win=pl.sum_horizontal(MARGINS[:2], ignore_nulls=False))
        other = {"win": 1 - pl.col("win")} | {
            ours: pl.col(MARGINS[at]) for ours, at in zip(MARGINS, MIRROR, strict=True)
        }
        both = [each for each in given.columns if other[each].meta.root_names()[0] in given]
        return given.with_columns(
            pl.when(pl.lit(swap)).then(other[each]).otherwise(each).alias(each) for each in both
        )

    def build_view_features(
        self, name: str, games: pl.DataFrame, history: MatchTables
    ) -> tuple[pl.DataFrame, pl.Series]:
        """Return the table that the model forecasts from in view `name`, and a mask of its swapped rows."""
        view = self.views[name]
        hidden = {WHOLE: (), NO_ELEVENS: ("eleven_a", "eleven_b")}.get(view, list(GAMES)[-4:])
        games = games.select(*GAMES).with_columns(
            pl.lit(None, GAMES[column]).alias(column) for column in hidden
        )
        # The side listed first batted first, so before the toss they are listed by name.
        swap = (games["team_a"] > games["team_b"]) & (view == BEFORE_TOSS)
        return self.build_features(swapped(games, swap), history), swap

    def build_features(self, games: pl.DataFrame, history: MatchTables) -> pl.DataFrame:
        """Return the table that the model is fitted on: `games` without labels, plus form for a recipe."""
        return with_form(games, history) if isinstance(self.model, Recipe) else games.select(*GAMES)

    def _forecaster(self, history: MatchTables) -> Callable[[pl.DataFrame], object]:
        if isinstance(self.model, FrozenEngine):
            return partial(_engine_forecast, self.model, history)
        if isinstance(self.model, FollowsHistory):
            self.model.follow(history)
        return self.model.forecast


def _engine_forecast(engine: FrozenEngine, history: MatchTables, games: pl.DataFrame) -> pl.DataFrame:
    model = engine.unseen(games)
    covered = games.filter(pl.format("{} {}", "gender", "format").is_in(model.about.covers))
    if covered.is_empty():
        return pl.DataFrame()
    with timeline_of(model, history) as timeline:
        found = prospects(
            model, partial(cards_along, timeline), covered, tosses.of(history.matches), every_toss=False
        )
        columns = pl.concat(pl.DataFrame(each.columns_for(Small())) for each in found)
    keyed = covered.select("match_id").hstack(columns.select(FORECASTS))
    return games.select("match_id").join(keyed, "match_id", "left", maintain_order="left")


@dataclass
class Field:
    """The contenders that a user's list of models asks for."""

    entrants: Entrants
    contenders: dict[str, Contender] = field(default_factory=dict)
    summaries: dict[str, str] = field(default_factory=dict)

    def enter_all(self, models: Iterable[tuple[object, str | None]]) -> None:
        for model, label in models:
            base, _, view = model.rpartition(":") if isinstance(model, str) else ("", "", "")
            model, view = (base, view) if view in VIEWS else (model, WHOLE)
            name, summary = self._contender(model, label)
            shown = f"{name}:{view}" if view else name
            self.contenders[name].views[shown] = view
            self.summaries[shown] = summary + VIEWS.get(view, "")

    def _contender(self, model: object, label: str | None) -> tuple[str, str]:
        if isinstance(model, str) and model in _OWN:
            simple: dict[str, Callable[[], Forecaster]] = {MARGINAL: Marginal, COIN: Coin}
            make = simple.get(model, partial(catalogue.make, TWO_STAGE, self.entrants.seed))
            self.contenders.setdefault(model, Contender(make(), peeks=model == PUBLISHED))
            return model, _OWN[model]
        own = Entrants(self.entrants.seed, self.entrants.plan)
        if not (isinstance(model, str) and model in (LADDER, *RECIPES)):
            own.enter(model, label)
        name = next(iter(own.summaries), "")
        if name not in own.teams or isinstance(own.teams[name][name], Estimator | ForecastFile):
            raise InputError(
                f'"{name or model}" forecasts only during a match. Before one, give {ENGINE}, '
                f"{', '.join(_OWN)}, a model file or module:Class."
            )
        self.contenders.setdefault(name, Contender(own.teams[name][name]))
        return name, own.summaries[name]


def forecasts_of(
    contender: Contender, games: pl.DataFrame, history: MatchTables
) -> Mapping[str, pl.DataFrame]:
    return {name: contender.forecast(name, games, history) for name in contender.views}
