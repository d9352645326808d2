"""Do a file's balls add up to its own target and result?"""

from dataclasses import dataclass

import polars as pl

from tossup.cricket.data.schema import RUNS, MatchTables

RAIN_RULES = ("D/L", "VJD")


@dataclass(frozen=True)
class Check:
    disagreements: pl.DataFrame  # match_id, kind, recorded, replayed
    uncheckable: list[str]  # matches decided by a par score or an award, which no file explains


def check(tables: MatchTables) -> Check:
    """Replay each match's totals and compare them with the target and result that its file records."""
    played = _totals(tables)
    first, second, result = pl.col("total_1"), pl.col("total_2"), pl.col("result")
    target = pl.coalesce("target_runs", first + 1)
    short = target - 1 - second
    chase_ended = (
        ((short < 0) & pl.col("by_runs").is_null())
        | (pl.col("wickets_2") == 10)
        | (pl.col("balls_2") >= pl.coalesce("target_balls", "scheduled_balls"))
    )
    rain = pl.col("method").is_in(RAIN_RULES).fill_null(False)
    decided = result.is_in(["win", "tie"])
    # A chase cut off by rain is judged against a par score. Most files then give par + 1 as the target
    # and the balls bowled as its length, and either side can win by runs. The rest cannot be checked.
    by_par = rain & (pl.col("target_runs").is_null() | ~chase_ended)
    uncheckable = decided & (by_par | (pl.col("method").is_not_null() & ~rain))
    checkable = decided & ~uncheckable
    recorded_winner = pl.when(result == "tie").then(pl.lit("tie")).otherwise("winner")
    replayed_winner = (
        pl.when(short > 0)
        .then("batting_first")
        .when(short < 0)
        .then("batting_second")
        .otherwise(pl.lit("tie"))
    )
    same_winner = checkable & (recorded_winner == replayed_winner)
    comparisons = {
        "target": (checkable & ~rain, pl.col("target_runs"), first + 1),
        "winner": (checkable, recorded_winner, replayed_winner),
        "run_margin": (same_winner, pl.col("by_runs"), short.abs()),
        "wicket_margin": (same_winner, pl.col("by_wickets"), 10 - pl.col("wickets_2")),
    }
    disagreements = pl.concat(
        played.filter(applies & (recorded != replayed)).select(
            "match_id",
            kind=pl.lit(kind),
            recorded=recorded.cast(pl.String),
            replayed=replayed.cast(pl.String),
        )
        for kind, (applies, recorded, replayed) in comparisons.items()
    )
    return Check(disagreements.sort("match_id", "kind"), played.filter(uncheckable)["match_id"].to_list())


def _totals(tables: MatchTables) -> pl.DataFrame:
    """`matches`, with each innings' total, wickets and legal balls."""
    innings = (
        tables.deliveries.lazy()
        .group_by("match_id", "innings")
        .agg(
            total=pl.sum_horizontal(RUNS).sum(),
            wickets=pl.col("wickets").sum(),
            balls=((pl.col("wides") == 0) & (pl.col("no_balls") == 0)).sum(),
        )
        .collect()
    )
    played = tables.matches
    for number in (1, 2):
        one = innings.filter(innings=number).drop("innings")
        penalties = pl.col(f"penalty_before_{number}") + pl.col(f"penalty_after_{number}")
        played = (
            played.join(one, on="match_id", how="left", maintain_order="left")
            .with_columns(
                (pl.col("total").fill_null(0) + penalties).alias(f"total_{number}"),
                pl.col("wickets", "balls").fill_null(0).name.suffix(f"_{number}"),
            )
            .drop("total", "wickets", "balls")
        )
    return played
