"""How each match turned out. For training and scoring only: no feature reads these."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from tossup.common.arrays import Array, Rows
from tossup.cricket.state.balls import ALL_OUT
from tossup.cricket.state.scoreboard import BALLS_PER_OVER
from tossup.cricket.state.scorer import Scorecards, format_codes


@dataclass(frozen=True)
class Results(Rows):
    """A row a match. Fields with a second axis are by innings."""

    first_side_won: Array  # 1 or 0, a tie going to the winner of its tie-break; NaN with no winner
    tied: Array
    runs: Array
    wickets: Array
    balls: Array  # legal balls bowled
    complete: Array  # the innings ran its course at the length that its rows assume
    target: Array  # as finally revised
    chase_length: Array  # in legal balls, as finally revised
    revised: Array  # the recorded target is not the first innings' total plus one in the scheduled overs
    interrupted: Array  # shortened, revised, abandoned or unfinished


def results(cards: Scorecards) -> Results:
    matches, board, outcomes = cards.matches, cards.board, cards.outcomes
    innings = 2 * cards.match + board.side
    last = np.flatnonzero(np.diff(innings, append=-1))

    def at_end(values: Array) -> Array:
        table = np.zeros(2 * len(matches), np.int32)
        table[innings[last]] = values[last]
        return table.reshape(-1, 2)

    def column(value: pl.Expr) -> Array:
        return matches.select(value).to_series().to_numpy()

    runs, wickets = at_end(board.runs + outcomes.runs), at_end(board.wickets + outcomes.wickets)
    balls, length = at_end(board.balls_bowled + outcomes.legal), at_end(board.innings_balls)
    length[:, 0] = column(pl.col("scheduled_balls"))
    runs += matches.select("penalty_after_1", "penalty_after_2").to_numpy()
    target = column(pl.col("target_runs").fill_null(0))
    shortened = column((pl.col("target_balls") < pl.col("scheduled_balls")).fill_null(False))
    revised = shortened | ((target > 0) & (target != runs[:, 0] + 1))
    played_out = column(
        (pl.col("result").is_in(["win", "tie"]) & pl.col("method").is_null()).fill_null(False)
    )

    # A side can be all out with batters absent, and a last over can be miscounted.
    ran_out = (length > 0) & (length - balls < BALLS_PER_OVER[format_codes(matches)][:, None])
    all_out = (wickets >= ALL_OUT) | ((wickets >= ALL_OUT - 2) & (played_out & ~revised)[:, None])
    first_complete = (ran_out | all_out)[:, 0] & ~(shortened & ~ran_out[:, 0])
    interrupted = revised | ~played_out | ~first_complete
    return Results(
        first_side_won=column((pl.col("winner") == pl.col("batting_first")).cast(pl.Float64)),
        tied=column((pl.col("result") == "tie").fill_null(False)),
        runs=runs,
        wickets=wickets,
        balls=balls,
        complete=np.column_stack([first_complete, ~interrupted]),
        target=np.where(target > 0, target, runs[:, 0] + 1),
        chase_length=column(pl.min_horizontal("target_balls", "scheduled_balls")),
        revised=revised,
        interrupted=interrupted,
    )
