"""Forecasts as columns of a Polars frame."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import polars as pl

from tossup.common.arrays import Array
from tossup.cricket.engine import forecasts
from tossup.cricket.engine.forecasts import Batch, Columns, Part
from tossup.cricket.model import Model
from tossup.cricket.ratings.checkpoints import BEFORE_ALL
from tossup.cricket.state.notation import parse_totals

if TYPE_CHECKING:
    from tossup.cricket.recipes.trained import TrainedRecipe


def parts(*, brief: bool, passing: Sequence[float]) -> list[Part]:
    totals = parse_totals(passing)

    def lines(batch: Batch) -> Columns:
        return {f"passing_{line:g}": batch.outlook.total.passing(line) for line in totals}

    return [*(forecasts.BRIEF if brief else forecasts.EVERYTHING), lines]


def frame(columns: Columns, model: Model | TrainedRecipe, day: Array, rated_through: Array) -> pl.DataFrame:
    """The forecasts, and what each rests on: the ratings' date and whether the nets saw its period."""
    through = pl.lit(pl.Series(rated_through, dtype=pl.Int32))
    return pl.DataFrame(columns, nan_to_null=True).with_columns(
        ratings_date=pl.when(through != BEFORE_ALL).then(through).cast(pl.Date),
        in_training=pl.lit(pl.Series(day, dtype=pl.Int32)).cast(pl.Date)
        <= pl.lit(model.about.trained_until).str.to_date(),
    )
