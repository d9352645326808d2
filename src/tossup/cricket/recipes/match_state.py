"""The state of a match as the ladder's models read it: no team, ground or player."""

import numpy as np
import polars as pl

from tossup.common.arrays import Array
from tossup.cricket.formats import FORMATS
from tossup.cricket.state.balls import ALL_OUT, NO_BALL

_MAX_RATE = 36  # six sixes an over

CHASING = pl.col("innings") == 2
NEEDED = (pl.col("target") - pl.col("runs")).clip(0)
RUN_RATE = (6.0 * pl.col("runs") / pl.col("balls_bowled").clip(1)).clip(0, _MAX_RATE)
REQUIRED_RATE = (6.0 * NEEDED / pl.col("balls_left").clip(1)).clip(0, _MAX_RATE)

_POWERPLAY_BALLS = pl.coalesce(
    pl.when(pl.col("format") == each.name).then(each.powerplay_balls) for each in FORMATS
)
_STATE = (
    CHASING,
    *map(pl.col, ("balls_bowled", "balls_left", "runs", "wickets")),
    RUN_RATE,
    pl.col("balls_bowled") < _POWERPLAY_BALLS,
    *map(pl.col, ("partnership_runs", "partnership_balls", "striker_runs", "striker_balls")),
    *map(pl.col, ("non_striker_runs", "non_striker_balls")),
    pl.col("striker_balls") == 0,
    *map(pl.col, ("bowler_runs", "bowler_balls", "bowler_wickets")),
    pl.col("gender") == "women",
    pl.col("last_ball") == NO_BALL,
    pl.col("target"),
    NEEDED,
    REQUIRED_RATE,
    (REQUIRED_RATE - RUN_RATE) * CHASING,
    REQUIRED_RATE * (ALL_OUT - pl.col("wickets")),
)


def state_matrix(features: pl.DataFrame) -> Array:
    """By row and measure. Those of a chase are 0 in a first innings."""
    named = (each.cast(pl.Float32).alias(str(number)) for number, each in enumerate(_STATE))
    return features.select(named).to_numpy(order="c")


def batting_side(first_side: Array, features: pl.DataFrame) -> Array:
    """Turn the chance or result of the side batting first into the batting side's, or back."""
    return np.where(features["innings"].to_numpy() == 2, 1 - first_side, first_side)
