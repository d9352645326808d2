"""Forecasts for a table of typed situations."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, cast

import numpy as np
import polars as pl

from tossup.common.arrays import Array
from tossup.common.cells import year_first
from tossup.common.coded import Coded, distinct
from tossup.common.errors import InputError
from tossup.common.progress import counter
from tossup.common.tables import LINE, beside, locate
from tossup.cricket import frames
from tossup.cricket.context import as_text
from tossup.cricket.engine import forecasts
from tossup.cricket.engine.wins import wins
from tossup.cricket.knowledge import Knowledge
from tossup.cricket.ratings.fixtures import day_number
from tossup.cricket.situation_table import read_situations
from tossup.cricket.state.notation import MAX_RUNS, parse_totals
from tossup.cricket.state.scoreboard import Scoreboard
from tossup.cricket.typed import RowError, ask

if TYPE_CHECKING:
    from tossup.cricket.recipes.trained import TrainedRecipe

_MADE_FROM = {"score": ("score", "runs", "wickets"), "overs": ("overs", "balls")}


def forecast_table(
    source: Any,
    options: Mapping[str, Any],
    known: Knowledge,
    recipe: TrainedRecipe | None,
    *,
    passing: Sequence[float],
    brief: bool,
    win_only: bool,
) -> pl.DataFrame:
    if win_only and parse_totals(passing):
        raise InputError("The chance of passing a total is not among win chances alone. Ask for one of them.")
    wanted = frames.parts(brief=brief, passing=passing)
    table = read_situations(source, has_default_target=options.get("target") is not None)
    columns = {
        name: column for name, value in options.items() if (column := _column(table, name, value)) is not None
    }
    if missing := {"score", "overs"} - columns.keys():
        raise InputError(
            f"Found no {' or '.join(sorted(missing))} among the columns "
            f"{', '.join(table.drop(LINE).columns[:20])}. "
            "A table needs score (or runs and wickets) and overs (or balls)."
        )
    try:
        asked = ask(columns, known)
        _check_agreement(table, asked.board)
    except RowError as error:
        raise InputError(f"On {locate(source, table[LINE][int(error.row)])}: {error}") from None

    if recipe:
        from tossup.cricket.recipe_forecasts import typed_frame

        added = typed_frame(recipe, asked, brief=brief, passing=passing)
        added = added.select("win", "ratings_date", "in_training") if win_only else added
    else:
        engine, done = known.model.engine, counter("Forecasting", len(table))
        if win_only:
            values = {"win": wins(engine, asked.board, asked.card, asked.take, done)}
        else:
            values = forecasts.columns(engine, asked.situations, wanted, done)
        day = np.array([day_number(context.date) for context in asked.contexts], np.int32)
        added = frames.frame(values, known.model, day.take(asked.card), asked.rated_through.take(asked.card))
    return beside(table.drop(LINE), added)


def _check_agreement(table: pl.DataFrame, board: Scoreboard) -> None:
    """Refuse a row that says one thing twice, differently, such as overs 15 with balls 2."""
    for name, read, source in (
        ("runs", board.runs, "the score"),
        ("wickets", board.wickets, "the score"),
        ("balls", board.balls_bowled, "the overs"),
        ("innings", board.side + 1, "the target, which a chase needs and a first innings lacks,"),
    ):
        if name in table:
            given = table[name] if table[name].dtype.is_numeric() else table[name].cast(pl.String)
            if given.dtype != pl.Int64:
                given = given.cast(pl.Float64, strict=False).fill_nan(None)
            for row in (given != pl.Series(read)).arg_true().head(1):
                raise RowError(
                    f'The column "{name}" has {given[row]:g}, but by {source} it is {read[row]}. '
                    "Make them agree, or rename that column.",
                    row,
                )


def _with_score_and_overs(table: pl.DataFrame) -> pl.DataFrame:
    def whole(name: str) -> pl.Expr:
        return pl.col(name).cast(pl.String).str.replace(r"\.0$", "")

    if "wickets" in table and (runs := "runs" if "runs" in table else "score") in table:
        score = (
            pl.when(whole(runs).str.contains(r"^\d+$"))
            .then(whole(runs) + "/" + whole("wickets"))
            .otherwise(whole(runs))
        )
        table = table.with_columns(
            score=pl.coalesce(pl.col("score"), score) if runs == "runs" and "score" in table else score
        )
    if "balls" in table:
        overs = [pl.col("overs").cast(pl.String).replace("NaN", None)] if "overs" in table else []
        table = table.with_columns(overs=pl.coalesce(*overs, whole("balls") + " balls"))
    return table


def _column(table: pl.DataFrame, name: str, default: object) -> Coded | None:
    """The cells of an option, with `default` for blanks. None if neither the table nor that gives it."""
    if sources := [each for each in _MADE_FROM.get(name, (name,)) if each in table]:
        rows, code = distinct(*(_key(table[each]) for each in sources))
        if name in (typed := _with_score_and_overs(year_first(table.select(sources)[rows]))):
            return Coded(_cells(typed[name], default), code)
    return None if default is None else Coded([default], np.zeros(len(table), np.intp))


def _key(column: pl.Series) -> Array:
    """Small whole numbers that are equal where the cells are."""
    if column.dtype.is_nested() or column.dtype == pl.Object:
        return Coded.of(map(as_text, column.to_list())).code
    if not (column.dtype.is_integer() and column.is_between(0, MAX_RUNS).all()):
        column = column.cast(pl.String).cast(pl.Categorical(pl.Categories.random())).to_physical()
    column = column.cast(pl.Int64)
    return (column.fill_null((cast(int, column.max()) or 0) + 1) if column.has_nulls() else column).to_numpy()


def _cells(column: pl.Series, default: object) -> list[Any]:
    if column.dtype.is_float():
        # By way of text, so that a single-precision 15.2 stays 15.2.
        column = column.fill_nan(None).cast(pl.String)
    cells = column.to_list()
    if column.dtype.is_nested() or column.dtype == pl.Object:
        cells = list(map(as_text, cells))
    return cells if default is None else [default if cell is None else cell for cell in cells]
