"""A trained recipe's forecasts in the shapes of the engine's. An output that the recipe lacks is null."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from tossup.common.errors import InputError
from tossup.cricket import frames
from tossup.cricket.engine.forecasts import Columns
from tossup.cricket.forecast import Forecast
from tossup.cricket.ratings.checkpoints import BEFORE_ALL
from tossup.cricket.recipes.catalogue import RECIPES
from tossup.cricket.recipes.columns import NEXT_BALL, WIN
from tossup.cricket.recipes.match_state import batting_side
from tossup.cricket.recipes.rows import state_columns
from tossup.cricket.recipes.trained import TrainedRecipe
from tossup.cricket.state.balls import CLASSES
from tossup.cricket.state.notation import parse_totals
from tossup.cricket.typed import Asked

_SUMMARY = ("mean", "p10", "p50", "p90")
_BRIEF = ("win", *(f"total_{each}" for each in _SUMMARY), *NEXT_BALL)
_REST = (
    *("tie", "wickets_mean", *(f"chase_total_{each}" for each in _SUMMARY), "chase_wickets_mean"),
    *("margin_runs_mean", "margin_wickets_mean", "even_score", *(f"win_after_{each}" for each in CLASSES)),
)
_ENGINE_ONLY = (
    *("tie", "wickets", "passing", "chase_total", "chase_wickets"),
    *("margin", "even_score", "win_after", "ratings_date"),
)


def frame(
    recipe: TrainedRecipe, features: pl.DataFrame, given: Columns, *, brief: bool, passing: Sequence[float]
) -> pl.DataFrame:
    """The engine's columns, filled from the recipe's `given` forecasts, with `win_batting_first` first."""
    names = (
        WIN,
        *_BRIEF,
        *(() if brief else _REST),
        *(f"passing_{line:g}" for line in parse_totals(passing)),
    )
    nothing = np.full(len(features), np.nan)
    given = given | {"win": batting_side(given.get(WIN, nothing), features)}
    days = features["date"].to_physical().to_numpy()
    columns = frames.frame(
        {name: given.get(name, nothing) for name in names}, recipe, days, days * 0 + BEFORE_ALL
    )
    return columns.with_columns(pl.col(r"^(chase_)?total_p\d+$").cast(pl.Int32))


def typed_frame(
    recipe: TrainedRecipe, asked: Asked, *, brief: bool, passing: Sequence[float]
) -> pl.DataFrame:
    """Each typed situation is a match of its own, with no earlier balls. The laws settle an ended innings."""
    if RECIPES[recipe.name].sequence:
        raise InputError(
            f"The {recipe.name} recipe reads a match from its first ball, which a typed situation lacks. "
            "Use `replay` on the match's file, finished or not, or use linear or the engine."
        )
    now = asked.situations
    named = pl.DataFrame(
        [
            (
                each.date,
                each.format.name,
                each.gender,
                each.striker and each.striker.id,
                each.bowler and each.bowler.id,
            )
            for each in asked.contexts
        ],
        {"date": pl.Date, **dict.fromkeys(("format", "gender", "striker", "bowler"), pl.String)},
        orient="row",
    )[now.card].with_columns(match_id=pl.row_index().cast(pl.String))
    over, chasing = now.board.innings_over, now.board.chasing
    board = now.board.at_the_break().where(over & ~chasing, now.board)
    given = recipe.forecast(named.with_columns(**state_columns(board, now.figures)))
    for name, values in given.items():
        if name == WIN:
            settled = np.select([board.needed == 0, board.needed == 1], [0.0, 0.5], 1.0)
            given[name] = np.where(over & chasing, settled, values)
        elif name not in NEXT_BALL:
            given[name] = np.where(over, now.board.runs, values)
    features = named.with_columns(innings=now.board.side + 1)
    return frame(recipe, features, given, brief=brief, passing=passing).drop(WIN)


@dataclass(frozen=True)
class RecipeForecast:
    """One situation. `total` has `mean`, `p10`, `p50` and `p90`."""

    win: float | None
    total: dict[str, float | None] | None
    next_ball: dict[str, float] | None
    _rest: dict[str, Any]

    @classmethod
    def of(cls, recipe: TrainedRecipe, asked: Asked, understood: Forecast) -> RecipeForecast:
        """`understood` only describes the situation: nothing is forecast with it."""
        row = typed_frame(recipe, asked, brief=True, passing=()).row(0, named=True)
        next_ball = {name: row[column] for name, column in zip(CLASSES, NEXT_BALL, strict=True)}
        return cls(
            row["win"],
            None if row["total_p50"] is None else {each: row[f"total_{each}"] for each in _SUMMARY},
            None if None in next_ball.values() else next_ball,
            {
                "decided": bool((asked.situations.board.innings_over & asked.situations.board.chasing)[0]),
                "situation": understood.situation(),
                "model": recipe.name,
                "trained_until": recipe.about.trained_until,
                "in_training": row["in_training"],
            },
        )

    def to_dict(self, passing: Sequence[float] = ()) -> dict[str, Any]:
        """With the keys of `Forecast.to_dict`."""
        own = {"win": self.win, "total": self.total, "next_ball": self.next_ball}
        return own | dict.fromkeys(_ENGINE_ONLY) | self._rest
