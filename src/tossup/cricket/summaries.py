"""What a replay comes to, match by match."""

import polars as pl

from tossup.cricket.data.limits import MAX_MISCOUNT
from tossup.cricket.data.schema import MatchTables
from tossup.cricket.state.terms import RAIN_RULES
from tossup.evaluation.scores import log_loss

SUMMARISED = (
    *("match_id", "innings", "runs", "wickets", "outcome", "outcome_runs", "win_batting_first"),
    *("revised_target", "uncertain_target", "ratings_date", "in_training"),
)
"""The columns of a replay that `summarise` reads."""


def summarise(replayed: pl.DataFrame, tables: MatchTables) -> pl.DataFrame:
    """A row a match, in order: its scores, its result in words, and the chance of the side batting first."""
    first_won = (pl.col("winner") == pl.col("batting_first")).cast(pl.Float64)
    decided_by_par = pl.col("method").is_in(RAIN_RULES) & (pl.col("target_balls") < pl.col("scheduled_balls"))
    matches = tables.matches.with_columns(first_won=first_won, decided_by_par=decided_by_par.fill_null(False))
    facts = matches.select("match_id", "first_won", "decided_by_par", "penalty_after_1", "penalty_after_2")
    replayed = replayed.select(SUMMARISED).join(facts, on="match_id", how="left", maintain_order="left")
    won = replayed["first_won"]
    losses = pl.Series(log_loss(replayed["win_batting_first"].to_numpy(), won.to_numpy()), nan_to_null=True)
    win = pl.col("win_batting_first")

    def score(innings: int) -> pl.Expr:
        runs = (pl.col("runs") + pl.col("outcome_runs")).filter(pl.col("innings") == innings).last()
        wickets = (
            (pl.col("wickets") + (pl.col("outcome") == "wicket")).filter(pl.col("innings") == innings).last()
        )
        return pl.format("{}/{}", runs + pl.col(f"penalty_after_{innings}").first(), wickets)

    played = (
        replayed.with_columns(log_loss=losses)
        .group_by("match_id", maintain_order=True)
        .agg(
            first_score=score(1),
            second_score=score(2),
            deliveries=pl.len(),
            win_at_start=win.first(),
            win_at_break=win.filter(pl.col("innings") == 2).first(),
            win_before_last_ball=win.last(),
            log_loss=pl.col("log_loss").mean(),
            revised_target=pl.col("revised_target").any() | pl.col("decided_by_par").first(),
            uncertain_target=pl.col("uncertain_target").any(),
            ratings_date=pl.col("ratings_date").first(),
            in_training=pl.col("in_training").first(),
        )
    )
    value = pl.when(pl.col("result") == "tie").then(0.5).otherwise("first_won")
    described = matches.select(
        *("match_id", "date", "format", "event", "venue", "batting_first", "batting_second", "winner"),
        result=_result(),
        finished=pl.col("result").is_not_null(),
        result_value=value,
        final=pl.when(pl.col("method").is_null()).then(value),
    )
    return described.join(played, on="match_id", maintain_order="right")


def precedes_revision() -> pl.Expr:
    """In one match's rows: whether the next row of the same innings has another target or length."""
    same_innings = pl.col("innings").shift(-1) == pl.col("innings")
    other_target = pl.col("target").shift(-1).ne_missing(pl.col("target"))
    # A short over also moves `balls_left` by more than one.
    other_length = (pl.col("balls_left") - pl.col("balls_left").shift(-1)).abs() > MAX_MISCOUNT + 1
    return (same_innings & (other_target | other_length)).fill_null(False)


def swings(balls: pl.DataFrame, final: float | None) -> pl.DataFrame:
    """One match's rows, with how far each ball moved the chance of the side batting first.

    `final` is that chance after the last ball, if play settled it. A revised target is no ball's doing.
    """
    win, last = pl.col("win_batting_first"), pl.row_index() == pl.len() - 1
    revision = pl.col("revised_target").shift(-1, fill_value=False) & (pl.col("innings") == 1)
    revision |= precedes_revision()
    after = pl.when(last).then(pl.lit(final, pl.Float64)).when(~revision).then(win.shift(-1))
    return balls.with_columns(swing=after - win).drop_nulls("swing")


def _result() -> pl.Expr:
    def by(unit: str) -> pl.Expr:
        number = pl.col(f"by_{unit}s")
        return pl.format(
            f" by {{}} {unit}{{}}", number, pl.when(number == 1).then(pl.lit("")).otherwise(pl.lit("s"))
        )

    margin = pl.coalesce(by("run"), by("wicket"), pl.lit(""))
    method = pl.format(" ({})", "method").fill_null("")
    return (
        pl.when(pl.col("result") == "win")
        .then(pl.format("{} won{}{}", "winner", margin, method))
        .when(pl.col("result") == "tie")
        .then(pl.format("Tied, and {} won the tie-break", "winner").fill_null("Tied"))
        .when(pl.col("result").is_null())
        .then(pl.lit("Unfinished"))
        .otherwise(pl.lit("No result"))
    )
