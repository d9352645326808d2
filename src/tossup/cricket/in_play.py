"""Forecasts of situations that a user describes."""

import datetime
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypedDict, Unpack, overload

import numpy as np

from tossup.common.coded import Coded
from tossup.common.errors import InputError
from tossup.cricket.context import as_text
from tossup.cricket.engine.forecasts import Batch
from tossup.cricket.forecast import Forecast
from tossup.cricket.knowledge import knowledge
from tossup.cricket.model import Model, ModelName, load_model
from tossup.cricket.ratings.checkpoints import BEFORE_ALL
from tossup.cricket.ratings.fixtures import date_of
from tossup.cricket.recipes.catalogue import is_recipe
from tossup.cricket.state.notation import parse_totals
from tossup.cricket.typed import Asked, RowError, ask

if TYPE_CHECKING:
    import polars as pl

    from tossup.cricket.recipe_forecasts import RecipeForecast


class Options(TypedDict, total=False):
    score: str | None
    overs: str | float | None
    target: int | str | None
    max_overs: str | float | None
    format: str | None
    gender: str | None
    date: datetime.date | str | None
    competition: str | None
    venue: str | None
    batting: str | None
    bowling: str | None
    striker: str | None
    non_striker: str | None
    bowler: str | None
    to_bat: Sequence[str] | str | None
    overs_left: Mapping[str, float] | str | None


@overload
def live(*, model: Model | None = None, **options: Unpack[Options]) -> Forecast: ...
@overload
def live(*, model: ModelName, **options: Unpack[Options]) -> Forecast | RecipeForecast: ...
@overload
def live(
    situations: Any,
    /,
    *,
    passing: Sequence[float] = (),
    brief: bool = False,
    win_only: bool = False,
    model: ModelName | Model | None = None,
    **options: Unpack[Options],
) -> pl.DataFrame: ...
def live(
    situations: Any = None,
    /,
    *,
    passing: Sequence[float] = (),
    brief: bool = False,
    win_only: bool = False,
    model: ModelName | Model | None = None,
    **options: Unpack[Options],
) -> Forecast | RecipeForecast | pl.DataFrame:
    """Forecast one situation, or each row of a table of them.

    Only `score` ("120/3") and `overs` ("15.2") are needed; a `target`, the winning score, makes it a
    chase. The defaults are men's T20 on the day after the ratings' date. `Options` lists the rest.

    `situations` is a CSV or Parquet file, a Polars or pandas frame or a list of dicts, with columns named
    as these options, and an option fills the cells that its column lacks. The table comes back with the
    forecasts added: all of them, or if `brief` the win chance, total and next ball, and the chance of
    `passing` each of some totals. `win_only` adds the win chance alone, and is far quicker.
    """
    names = list(Options.__annotations__)
    if unknown := options.keys() - set(names):
        raise TypeError(f"live() has no option {min(unknown)!r}. It takes {', '.join(names)}.")
    typed = {name: as_text(options.get(name)) for name in names}
    recipe = None
    if is_recipe(model):
        from tossup.cricket.recipes.trained import load_recipe

        recipe, model = load_recipe(str(model)), None  # the default model still reads the names
    known = knowledge(load_model(model))
    if situations is not None:
        from tossup.cricket.in_play_table import forecast_table

        return forecast_table(
            situations, typed, known, recipe, passing=passing, brief=brief, win_only=win_only
        )
    if parse_totals(passing):
        raise InputError(
            "`passing` adds columns to a table. For one situation, use forecast.total.passing(180)."
        )
    try:
        row = np.zeros(1, np.intp)
        asked = ask({name: Coded([value], row) for name, value in typed.items()}, known)
    except RowError as error:
        raise (error.__cause__ or InputError(str(error))) from None
    through = asked.rated_through[0]
    batch = _batch(known.model, asked)
    forecast = Forecast(
        known.model,
        asked.contexts[0],
        None if through == BEFORE_ALL else date_of(through),
        batch.outlook.readings.situations,
        batch,
    )
    if recipe is None:
        return forecast
    from tossup.cricket.recipe_forecasts import RecipeForecast

    return RecipeForecast.of(recipe, asked, forecast)


def _batch(model: Model, asked: Asked) -> Batch:
    """Whoever follows a match gives the same names, which share a card, at score after score."""
    earlier = asked.cards.derived.get("outlook")
    if earlier is None or earlier.board.innings_balls[0] != asked.board.innings_balls[0]:
        earlier = asked.cards.derived["outlook"] = Batch.of(model.engine, asked.situations).outlook
    return Batch(earlier.at(asked.board))
