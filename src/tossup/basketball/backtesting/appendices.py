"""The tables that only basketball has: paired Brier scores, and the calibration of whole brackets."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import polars as pl

from tossup.basketball.backtesting.benchmarks import Benchmark
from tossup.basketball.brackets import bracket
from tossup.basketball.data.league import Data
from tossup.basketball.tournament.tree import has_bracket
from tossup.common.arrays import Array
from tossup.evaluation.bootstrap import mean_of
from tossup.evaluation.scores import brier

TITLES = {
    "brier": (
        "Brier score",
        "The competition's measure, with the paired gap to the baseline. Below zero is better.",
    ),
    "benchmarks": (
        "Against other forecasters",
        "On shared games. The models stand still from a tournament's eve, while spreads and "
        "FiveThirtyEight's later rounds have seen the games and news since.",
    ),
    "rounds": (
        "Calibration of the bracket",
        "The default model's chance for each team before the tournament, against how many got there. "
        "Intervals resample whole tournaments.",
    ),
}
_BANDS = {"under 5%": 0.05, "5 to 20%": 0.2, "20 to 50%": 0.5, "over 50%": 1.1}
_LATE = 5  # stages, from the round of 16


def paired(
    rows: pl.DataFrame, forecasts: Mapping[str, Array], theirs: Array, resamples: int, seed: int
) -> Iterator[dict[str, object]]:
    """Each model's Brier score beside another forecast's, on the rows that all of them have."""
    shared = np.isfinite([theirs, *forecasts.values()]).all(axis=0)
    if not shared.any():
        return
    won = rows["won"].to_numpy()[shared]
    other = brier(theirs[shared], won)
    for name, win in forecasts.items():
        if win is not theirs:
            own = brier(win[shared], won)
            gap = mean_of(own - other, np.arange(len(won)), resamples, seed).columns("brier_gap")
            scores = {
                "model": name,
                "matches": len(won),
                "brier": own.mean(),
                "benchmark_brier": other.mean(),
            }
            yield scores | {key: float(value) for key, value in gap.items()}


def against(
    benchmarks: Sequence[Benchmark],
    rows: pl.DataFrame,
    forecasts: Mapping[str, Array],
    resamples: int,
    seed: int,
) -> pl.DataFrame:
    merged: dict[str, Array] = {}
    for benchmark in benchmarks:
        for name, chance in benchmark.chances(rows):
            merged[name] = np.where(np.isnan(chance), merged.get(name, np.nan), chance)
    return pl.DataFrame(
        [
            {"benchmark": name, **row}
            for name, theirs in merged.items()
            for row in paired(rows, forecasts, theirs, resamples, seed)
        ]
    )


def rounds(data: Data, rows: pl.DataFrame, resamples: int, seed: int) -> pl.DataFrame:
    """Over the scored tournaments that were played to the end."""
    tables = []
    for name, season in rows.filter("tournament").select("league", "season").unique().sort(pl.all()).rows():
        league = data.leagues[name]
        if not has_bracket(league, season):
            continue
        before = bracket(data, season=season, gender=name)
        after = before.played(league.next_day)
        if len(after.winners) == len(before.tree.games):
            late = before.tree.stages[-_LATE:]
            expected, happened = (
                each.table.sort("team_id").unpivot(late, variable_name="stage") for each in (before, after)
            )
            tables.append(
                expected.with_columns(happened=happened["value"], tournament=pl.lit(f"{name}{season}"))
            )
    if not tables:
        return pl.DataFrame()
    teams, found = pl.concat(tables), []
    teams = teams.with_columns(band=np.searchsorted(list(_BANDS.values()), teams["value"].to_numpy()))
    for (stage,), staged in teams.group_by("stage", maintain_order=True):
        for (band,), some in staged.sort("band").group_by("band", maintain_order=True):
            happened_ = mean_of(some["happened"].to_numpy(), some["tournament"].to_numpy(), resamples, seed)
            found.append(
                {
                    "stage": stage.replace("_", " "),
                    "band": list(_BANDS)[band],
                    "teams": len(some),
                    "expected": some["value"].mean(),
                }
                | {key: float(value) for key, value in happened_.columns("happened").items()}
            )
    return pl.DataFrame(found)
