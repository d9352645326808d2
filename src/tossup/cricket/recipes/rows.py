"""A table with a row before each delivery, and the one gate through which models see it."""

import numpy as np
import polars as pl

from tossup.common.arrays import Array
from tossup.cricket.data.schema import MatchTables
from tossup.cricket.prematch.games import named
from tossup.cricket.recipes.columns import KEYS
from tossup.cricket.state.labels import results
from tossup.cricket.state.scoreboard import Figures, Scoreboard
from tossup.cricket.state.scorer import score
from tossup.evaluation.protocol import Examples

_SCORE = ("runs", "wickets", "balls_bowled", "balls_left", "target")
_FIGURES = tuple(name for name in Figures.__dataclass_fields__ if name != "innings_balls")
_SETTING = ("date", "format", "gender", "international", "competition", "venue", "batting_first_won_toss")
_NAMES = ("batting", "bowling", "striker", "non_striker", "bowler")

FEATURES = (*KEYS, *_SETTING, *_NAMES, *_SCORE, *_FIGURES)
LABELS = ("ball", "ball_runs", "batting_first_won", "total")

DECIDED = pl.col("result").is_in(["win", "tie"]).fill_null(False)
"""The matches whose rows are fitted and scored: not those abandoned or unfinished."""


def features(rows: pl.DataFrame) -> pl.DataFrame:
    """What was known before each delivery. Any column that is not listed stays behind."""
    return rows.select(FEATURES)


def examples(rows: pl.DataFrame) -> Examples:
    return Examples(features(rows), rows.select(LABELS))


def state_columns(board: Scoreboard, figures: Figures) -> dict[str, Array]:
    return {
        "innings": (board.side + 1).astype(np.int8),
        "delivery": figures.innings_balls + 1,
        **{name: getattr(board, name) for name in _SCORE},
        **{name: getattr(figures, name) for name in _FIGURES},
    }


def rows_of(tables: MatchTables) -> pl.DataFrame:
    """The features, the labels and `interrupted`, for innings 1 and 2, in order of date and delivery."""
    scored = score(tables)
    ended, matches = results(scored), named(scored.matches)
    match, side = scored.match, scored.board.side
    teams = pl.concat([matches["batting_first"], matches["batting_second"]]).cast(pl.Categorical)
    ids = pl.Series(scored.squads.player_id.ravel(), dtype=pl.String).cast(pl.Categorical)

    def player(team: Array, slot: Array) -> pl.Series:
        return ids.gather(np.ravel_multi_index((match, team, slot), scored.squads.player_id.shape))

    by_match = matches.select("match_id", *_SETTING).with_columns(
        pl.col("format", "gender", "competition", "venue").cast(pl.Categorical),
        batting_first_won=pl.Series(ended.first_side_won, nan_to_null=True).cast(pl.Int8),
        interrupted=ended.interrupted,
    )
    totals = pl.Series(np.where(ended.complete, ended.runs, np.nan).ravel(), nan_to_null=True).cast(pl.Int16)
    return by_match[match].with_columns(
        **state_columns(scored.board, scored.figures),
        batting=teams.gather(match + side * len(matches)),
        bowling=teams.gather(match + (1 - side) * len(matches)),
        striker=player(side, scored.striker),
        non_striker=player(side, scored.non_striker),
        bowler=player(1 - side, scored.bowler),
        ball=scored.outcomes.ball,
        ball_runs=scored.outcomes.runs,
        total=totals.gather(2 * match + side),
    )
