"""Forecasts before the first ball, for one fixture or a table of them."""

import datetime
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypedDict, Unpack, overload

import numpy as np
import polars as pl

from tossup.common.errors import InputError
from tossup.common.tables import beside
from tossup.cricket import frames
from tossup.cricket.context import as_text
from tossup.cricket.data.schema import MatchTables
from tossup.cricket.knowledge import Knowledge, knowledge
from tossup.cricket.match_forecast import MatchForecast
from tossup.cricket.model import Model, ModelName, load_model
from tossup.cricket.prematch import entry, tosses
from tossup.cricket.prematch.fixture_table import read_fixtures
from tossup.cricket.prematch.games import named
from tossup.cricket.prematch.margins import MARGINS, Small
from tossup.cricket.prematch.prospects import Prospects, Reader, prospects
from tossup.cricket.ratings.checkpoints import BEFORE_ALL
from tossup.cricket.recipes.catalogue import is_recipe
from tossup.cricket.synonyms import FIXTURE_COLUMNS

if TYPE_CHECKING:
    from tossup.cricket.recipes.trained import TrainedRecipe

_ENGINE_ONLY = (
    "tie",
    *(f"total_{side}_{each}" for side in "ab" for each in ("mean", "p10", "p50", "p90")),
    "batting_edge",
)
_FORECAST_SCHEMA = {
    **dict.fromkeys(("win", *MARGINS), pl.Float64),
    **{name: pl.Int64 if name.endswith(("p10", "p50", "p90")) else pl.Float64 for name in _ENGINE_ONLY},
    "ratings_date": pl.Date,
    "in_training": pl.Boolean,
}


class Options(TypedDict, total=False):
    venue: str | None
    toss_winner: str | None
    toss_decision: str | None
    eleven_a: Sequence[str] | str | None
    eleven_b: Sequence[str] | str | None
    format: str | None
    gender: str | None
    date: datetime.date | str | None
    competition: str | None


@overload
def match(
    team_a: str,
    team_b: str,
    *,
    small_runs: int = ...,
    small_wickets: int = ...,
    model: ModelName | Model | None = None,
    **options: Unpack[Options],
) -> MatchForecast: ...
@overload
def match(
    team_a: Any,
    *,
    small_runs: int = ...,
    small_wickets: int = ...,
    model: ModelName | Model | None = None,
    **options: Unpack[Options],
) -> pl.DataFrame: ...
def match(
    team_a: Any,
    team_b: str | None = None,
    *,
    small_runs: int = Small().runs,
    small_wickets: int = Small().wickets,
    model: ModelName | Model | None = None,
    **options: Unpack[Options],
) -> MatchForecast | pl.DataFrame:
    """Forecast a match between two teams, or each row of a table of fixtures.

    Without a toss its four outcomes are averaged, and without an eleven a side's recent players stand in.
    A win by at most `small_runs` or `small_wickets` is a small one.

    A table is a CSV or Parquet file, a Polars or pandas frame or a list of dicts, with `team_a`, `team_b`
    and any of the options as columns. An option fills the cells that its column lacks. A row whose team
    is blank or a placeholder, such as "TBC", has null forecasts. Unused columns are logged at INFO level.
    """
    if unknown := options.keys() - Options.__annotations__.keys():
        raise TypeError(
            f"match() has no option {min(unknown)!r}. It takes {', '.join(Options.__annotations__)}."
        )
    small, recipe = Small(small_runs, small_wickets).checked(), None
    if is_recipe(model):
        from tossup.cricket.recipes.trained import load_recipe

        if small != Small():
            raise InputError(
                "A recipe's classes are fixed at 20 runs and 5 wickets. Use the engine for others."
            )
        recipe, model = (
            load_recipe(str(model), pre_match=True),
            None,
        )  # the default model still reads the names
    known = knowledge(load_model(model))
    typed = {name: as_text(options.get(name)) for name in FIXTURE_COLUMNS}

    def forecast(games: list[entry.Game]) -> tuple[pl.DataFrame, Prospects | None]:
        table = entry.frame(games)
        if recipe:
            return by_recipe(recipe, table, _history(known, table)), None
        return by_engine(known.model, known.cards, table, known.store.index(), small)

    if team_b is not None:
        game = entry.resolve(typed | {"team_a": team_a, "team_b": team_b}, known)
        row, found = forecast([game])
        return MatchForecast(game, small, (recipe or known.model).name, row.row(0, named=True), found, known)
    fixtures = read_fixtures(team_a, typed, known)
    games = [game for game in fixtures.games if game is not None]
    forecasts = forecast(games)[0] if games else pl.DataFrame(schema=_FORECAST_SCHEMA)
    return beside(fixtures.table, _insert_null_rows(forecasts, [game is None for game in fixtures.games]))


def by_engine(
    model: Model, read: Reader, games: pl.DataFrame, matches: pl.DataFrame, small: Small
) -> tuple[pl.DataFrame, Prospects]:
    """The games' forecasts, and the distributions of the last few. `matches` add to the model's tosses."""
    tables, through = [], []
    for found in prospects(model, read, games, tosses.known(model, matches)):
        tables.append(found.columns_for(small))
        through.append(found.rated_through)
    columns = {name: np.concatenate([each[name] for each in tables]) for name in tables[0]}
    return frames.frame(
        columns, model, games["date"].to_physical().to_numpy(), np.concatenate(through)
    ), found


def by_recipe(recipe: TrainedRecipe, games: pl.DataFrame, history: MatchTables) -> pl.DataFrame:
    """In the engine's columns, null where the recipe has none."""
    columns = recipe.before_match(games, history) | {
        name: np.full(len(games), np.nan) for name in _ENGINE_ONLY
    }
    days = games["date"].to_physical().to_numpy()
    return frames.frame(columns, recipe, days, np.full(len(days), BEFORE_ALL))


def _history(known: Knowledge, games: pl.DataFrame) -> MatchTables:
    stored = named(known.store.index())
    return known.store.load(stored.join(games, "competition", "semi")["match_id"])


def _insert_null_rows(forecasts: pl.DataFrame, is_null: list[bool]) -> pl.DataFrame:
    """Return a row for each entry of `is_null`: nulls if it is true, else the next row of `forecasts`."""
    has_forecast = ~pl.lit(pl.Series(is_null))
    return forecasts.select(pl.all().gather(pl.when(has_forecast).then(has_forecast.cum_sum() - 1)))
