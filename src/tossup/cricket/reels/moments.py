"""A match as moments: one before each delivery, and one after each innings' latest."""

from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from tossup.cricket.data.schema import MatchTables
from tossup.cricket.engine import forecasts
from tossup.cricket.formats import BY_NAME
from tossup.cricket.model import Model
from tossup.cricket.ratings.situations import Situations
from tossup.cricket.replays import Stretch
from tossup.cricket.state.balls import ALL_OUT
from tossup.cricket.summaries import precedes_revision

WIN = "win_batting_first"
_PARTS = (forecasts.win, forecasts.total, forecasts.ending)


def moments_of(
    balls: pl.DataFrame, tables: MatchTables, match: dict[str, Any], engine: tuple[Model, Stretch] | None
) -> pl.DataFrame:
    """`balls` is the match's replay. Without the `engine`, only a result is known after the latest ball.

    `swing` is how far the ball that follows a moment moves the chance of the side batting first.
    It is 0 for the ball before a revision, whose effect cannot be separated from that of the rain.
    """
    balls = balls.hstack(_scored(tables)).with_columns(pl.col(pl.Categorical, pl.Enum).cast(pl.String))
    over = BY_NAME[match["format"]].balls_per_over
    bowled = pl.col("overs").floor() * over + (10 * (pl.col("overs") % 1)).round()
    balls = balls.with_columns(bowled=bowled.cast(pl.Int16)).with_row_index("row")
    penalties = [tables.matches[f"penalty_after_{innings}"][0] for innings in (1, 2)]
    last = balls.filter(pl.col("innings").is_last_distinct())
    ends = last.select(
        *("innings", "batting", "bowling", "target", "revised_target", "uncertain_target"),
        delivery=pl.col("delivery") + 1,
        runs=pl.col("runs") + pl.col("outcome_runs") + pl.Series(penalties[: len(last)]),
        wickets=(pl.col("wickets") + pl.col("fell")).clip(upper_bound=ALL_OUT),
        bowled=pl.col("bowled") + pl.col("legal"),
        balls_left=pl.col("balls_left") - pl.col("legal"),
    )
    if engine:
        model, stretch = engine
        columns = forecasts.columns(model.engine, _after(stretch, last, ends), _PARTS)
        win = pl.when(pl.col("innings") == 1).then("win").otherwise(1 - pl.col("win"))
        ends = ends.hstack(pl.DataFrame(columns, nan_to_null=True)).with_columns(win.alias(WIN))
    moments = pl.concat([balls.drop("row"), ends], how="diagonal_relaxed").sort("innings", "delivery")
    swing = (
        pl.when(precedes_revision())
        .then(0 * pl.col(WIN))
        .otherwise(pl.col(WIN).shift(-1).over("innings") - pl.col(WIN))
    )
    return _closed(moments, match).with_columns(swing=swing)


def _scored(tables: MatchTables) -> pl.DataFrame:
    """By delivery: what the scorebook says beyond the replay's columns."""
    balls = tables.deliveries.filter(pl.col("innings") <= 2)
    names = tables.squads.select("side", player_out="slot", out="name")
    return balls.join(names, ["side", "player_out"], "left", maintain_order="left").select(
        "batter_runs",
        "out",
        "dismissal",
        fell="wickets",
        legal=(pl.col("wides") == 0) & (pl.col("no_balls") == 0),
        batter_slot=pl.when(pl.col("wickets") > 0).then("player_out").otherwise("batter"),
        bowler_slot="bowler",
    )


def _after(stretch: Stretch, last: pl.DataFrame, ends: pl.DataFrame) -> Situations:
    """The situations after each innings' latest ball, with the score that it really left."""
    before = stretch.situations.take(last["row"].to_numpy())
    ball = stretch.recorded.scorecards.outcomes.ball[stretch.rows[last["row"].to_numpy()]]
    each = [before.take(np.array([row])).after(int(ball[row])) for row in range(len(ball))]
    score = {name: ends[name].to_numpy() for name in ("runs", "wickets", "balls_left")}
    return replace(
        before,
        board=replace(before.board, balls_bowled=ends["bowled"].to_numpy(), **score),
        crease=type(before.crease).concat([then.crease for then in each]),
        figures=type(before.figures).concat([then.figures for then in each]),
    )


def _closed(moments: pl.DataFrame, match: dict[str, Any]) -> pl.DataFrame:
    """An innings that is over ends on its score, and on the chance that followed from it in play."""
    ended, chasing = pl.col("outcome").is_null(), pl.col("innings") == 2
    replied = pl.col("revised_target").shift(-1)  # null if no chase has begun
    ran_out = (
        (pl.col("balls_left") == 0) | (pl.col("wickets") == ALL_OUT) | (pl.col("runs") >= pl.col("target"))
    )
    settled = ended & chasing & pl.lit(match["result_value"] is not None)
    if match["final"] is None:  # decided by a rain rule or the umpires, perhaps with the chase in progress
        settled &= ran_out
    win = (
        pl.when(settled)
        .then(pl.lit(match["result_value"], pl.Float64))
        .when(ended & ~replied)
        .then(pl.col(WIN).shift(-1))
        .otherwise(WIN)
    )
    over = ended & (replied.is_not_null() | settled | ran_out)
    made = {f"total_p{level}": "runs" for level in (10, 50, 90)} | {"wickets_mean": "wickets"}
    closed = {WIN: win} | {name: pl.when(over).then(value).otherwise(name) for name, value in made.items()}
    return moments.with_columns(**{name: value for name, value in closed.items() if moments[name].count()})
