"""What is scored, on which kinds of match, and in which slices."""

import polars as pl

from tossup.cricket.formats import FORMATS
from tossup.cricket.recipes.columns import NEXT_BALL, TOTAL, WIN
from tossup.cricket.state.balls import CLASSES
from tossup.evaluation.tasks import Binary, Classes, Quantity, Task

_FIRST, _CHASE = pl.col("innings") == 1, pl.col("innings") == 2

WIN_TASK = Binary("win", "Who wins", pl.col("batting_first_won"), WIN)
BALL_TASK = Classes("next_ball", "The next ball", pl.col("ball"), dict(zip(CLASSES, NEXT_BALL, strict=True)))
TASKS: tuple[Task, ...] = (
    WIN_TASK,
    BALL_TASK,
    Quantity("first_total", "The first innings' total", pl.when(_FIRST).then("total"), TOTAL),
    Quantity("chase_total", "The chase's total", pl.when(_CHASE).then("total"), TOTAL),
)
FORECASTS = (WIN, *NEXT_BALL, *TOTAL)

GROUPS = {"t20": "T20 and the Hundred", "odi": "One-day internationals", "odm": "Other one-day matches"}
GROUP = (
    pl.when(pl.col("format") != "odi")
    .then(pl.lit("t20"))
    .when(pl.col("match_type") == "ODI")
    .then(pl.lit("odi"))
    .otherwise(pl.lit("odm"))
)


def _either(test: pl.Expr, yes: str, no: str) -> pl.Expr:
    return pl.when(test).then(pl.lit(yes)).otherwise(pl.lit(no))


BALLS_PER_OVER = pl.coalesce(
    pl.when(pl.col("format") == each.name).then(each.balls_per_over) for each in FORMATS
)
_OVER = pl.col("balls_bowled") // BALLS_PER_OVER + 1
_THIRD = 3 * pl.col("balls_bowled") // (pl.col("balls_bowled") + pl.col("balls_left")) + 1

SLICES = {
    "format": pl.col("format").cast(pl.String),
    "gender": pl.col("gender").cast(pl.String),
    "sides": _either(pl.col("international"), "international", "club"),
    "play": _either(pl.col("interrupted"), "interrupted", "uninterrupted"),
    "players": _either(pl.col("newcomer"), "new striker or bowler", "seen in training"),
    "year": pl.col("date").dt.year(),
    "innings": pl.col("innings"),
    "third": _THIRD,
    "format_and_third": pl.format("{} {}", "format", _THIRD),
    "competition": pl.col("competition").cast(pl.String),
    "first_innings_over": pl.when(_FIRST).then(_OVER),
    "chase_over": pl.when(_CHASE).then(_OVER),
}
STAGES = {"first_innings_over": "Over of the first innings", "chase_over": "Over of the chase"}
"""The slices that run through a match, which the report draws as lines."""

DRAWN_SLICES = {
    "By kind of match": ["format", "gender", "sides", "play", "players", "year", "innings", "third"],
    "By competition": ["competition"],
}
