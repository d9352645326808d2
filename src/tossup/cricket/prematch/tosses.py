"""What captains choose on winning the toss, and so how likely each of its four outcomes is."""

import numpy as np
import polars as pl

from tossup.common.arrays import Array
from tossup.cricket.model import Model
from tossup.cricket.prematch.games import ONE_DAY, as_of, named
from tossup.cricket.ratings.fixtures import YEAR

TOSSES = pl.Schema(
    {
        "match_id": pl.String,
        "end_date": pl.Date,
        "gender": pl.String,
        "one_day": pl.Boolean,
        "competition": pl.String,
        "ground": pl.String,
        "batted": pl.Boolean,
    }
)
A_WINS_TOSS = np.array([True, True, False, False])
A_BATS_FIRST = np.array([True, False, False, True])
"""The four outcomes: A bats, A fields, B bats, B fields."""

MEMORY_YEARS = 3.0
PRIOR_TOSSES = 6.0
"""A ground's habit is shrunk toward its competition's by this many tosses, and that toward a half."""


def of(matches: pl.DataFrame) -> pl.DataFrame:
    chosen = named(matches).with_columns(ONE_DAY, batted=pl.col("toss_decision") == "bat")
    return chosen.select(*TOSSES).drop_nulls("batted").sort("end_date", "match_id")


def pack(matches: pl.DataFrame) -> Array:
    """The matches' tosses, as a model file holds them."""
    return np.frombuffer(of(matches).write_csv().encode(), np.uint8)


def known(model: Model, matches: pl.DataFrame) -> pl.DataFrame:
    """A model's tosses, and those of any other matches."""
    packed = model.before_match
    kept = pl.read_csv(packed["tosses"].tobytes(), schema=TOSSES) if packed else TOSSES.to_frame()
    return pl.concat([kept, of(matches.join(kept, "match_id", "anti"))]).sort("end_date", "match_id")


def batting_rate(games: pl.DataFrame, tosses: pl.DataFrame) -> Array:
    """The chance that whoever wins each game's toss bats, from earlier tosses weighted by their age."""

    def weight(day: str) -> pl.Expr:
        return (pl.col(day).to_physical().clip(0) / (YEAR * MEMORY_YEARS)).exp()

    games = games.with_columns(ONE_DAY, now=weight("date"))
    rate = np.full(len(games), 0.5)
    for by in (("gender", "one_day", place) for place in ("competition", "ground")):
        running = tosses.select(
            *by,
            "end_date",
            batted=(weight("end_date") * pl.col("batted")).cum_sum().over(by),
            tosses=weight("end_date").cum_sum().over(by),
        )
        batted, count = as_of(games, running, by).fill_null(0).to_numpy().T / games["now"].to_numpy()
        rate = (batted + PRIOR_TOSSES * rate) / (count + PRIOR_TOSSES)
    return rate


def outcome_chances(games: pl.DataFrame, rate: Array) -> Array:
    """By game and outcome: the habit's chances, given whatever is known of the toss."""
    chances = np.where(A_WINS_TOSS == A_BATS_FIRST, rate[:, None], 1 - rate[:, None])
    for name, outcome in (("a_won_toss", A_WINS_TOSS), ("a_bats_first", A_BATS_FIRST)):
        chances = chances * np.column_stack(
            [(games[name] == each).fill_null(True) for each in outcome.tolist()]
        )
    return np.asarray(chances / chances.sum(axis=1, keepdims=True))


def after_toss(games: pl.DataFrame, game: Array, outcome: Array) -> pl.DataFrame:
    """The games at rows `game`, each once its toss has had an outcome."""
    return games[game].with_columns(a_won_toss=A_WINS_TOSS[outcome], a_bats_first=A_BATS_FIRST[outcome])
