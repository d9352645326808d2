"""Betfair's published Big Bash prices, as a rival at each of their checkpoints."""

import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np
import polars as pl

from tossup.common.arrays import Array
from tossup.common.cells import Cells
from tossup.common.errors import InputError
from tossup.common.names import fold
from tossup.cricket.backtesting.questions import WIN_TASK
from tossup.evaluation.bootstrap import Estimate, Resamples
from tossup.evaluation.comparison import Comparison
from tossup.evaluation.scores import log_loss

_OVERS = {"FOUR": 4, "SIX": 6, "TEN": 10, "FIFTEEN": 15}
CHECKPOINTS = {
    "FIRST_BALL": ("first ball", 1, 0),
    **{f"FIRST_INN_{word}_OV": (f"{overs} overs", 1, overs) for word, overs in _OVERS.items()},
    "FIRST_INN_CONCLUSION": ("break", 2, 0),
    **{f"SECOND_INN_{word}_OV": (f"chase, {overs} overs", 2, overs) for word, overs in _OVERS.items()},
}
"""By the suffix of Betfair's columns: a name, the innings and the overs bowled."""

MEAN = "mean"
_MEASURES = ("BEST_BACK", "BEST_LAY", "MATCHED_VOLUME")
_PRICES = [f"{measure}_{suffix}" for suffix in CHECKPOINTS for measure in _MEASURES]
_WOMEN = re.compile(r" W(BBL)?$")
_FAIR_BOOK = (0.9, 1.1)
_POINT = ("market", "point")


def read_prices(source: object) -> pl.DataFrame:
    """A row for each market, team and checkpoint, with the team's `chance` if the price is usable.

    A team's implied chance is the mean of 1 / back and 1 / lay, or whichever there is, and the two teams'
    are scaled to sum to 1. `status` says why a price is not used; the file's result is never read.
    """
    sources = [source]
    if isinstance(source, str | os.PathLike) and (folder := Path(source).expanduser()).is_dir():
        sources = [*sorted(folder.glob("*.csv"))]
        if not sources:
            raise InputError(f'There is no CSV file in "{source}". Give Betfair\'s match odds files.')
    runners = pl.concat(map(_runners, sources)).unique(("market", "team"), keep="first", maintain_order=True)
    prices = pl.concat(
        runners.select(
            *("market", "day", "gender", "team"),
            point=point,
            implied=pl.mean_horizontal(1 / pl.when(odds > 1).then(odds) for odds in (back, lay)),
            volume=volume.fill_null(0).sum().over("market"),
        )
        for point, suffix in enumerate(CHECKPOINTS)
        for back, lay, volume in [[pl.col(f"{measure}_{suffix}") for measure in _MEASURES]]
    )
    book = pl.col("implied").sum().over(_POINT)
    traded_before = pl.col("volume").cum_max().shift(fill_value=0).over("market", "team")
    status = (
        pl.when(pl.col("implied").count().over(_POINT) != 2)
        .then(pl.lit("absent"))
        .when(pl.col("volume") <= traded_before)
        .then(pl.lit("stale"))
        .when(~book.is_between(*_FAIR_BOOK))
        .then(pl.lit("inconsistent"))
        .otherwise(pl.lit("used"))
    )
    return prices.with_columns(status=status, chance=pl.col("implied") / book)


def _runners(source: object) -> pl.DataFrame:
    wanted = ("EVENT_DATE", "MARKET_ID", "RUNNER_NAME", *_PRICES)
    cells = Cells.read(source, dict.fromkeys(wanted, ()), *wanted)
    names = cells.text("RUNNER_NAME", needed=True)
    return pl.DataFrame(
        [
            cells.text("MARKET_ID", needed=True).str.strip_suffix(".0").alias("market"),
            cells.dates("EVENT_DATE").alias("day"),
            pl.Series("gender", ["women" if _WOMEN.search(name) else "men" for name in names], pl.String),
            pl.Series("team", [fold(_WOMEN.sub("", name)) for name in names], pl.String),
            *(cells.numbers(name, 0) for name in _PRICES),
        ]
    )


def priced(prices: pl.DataFrame, rows: pl.DataFrame) -> pl.DataFrame:
    """The checkpoints that have a market: `row`, `point`, `status` and the first side's `chance`.

    A match takes the market of the same gender and teams that is nearest its date, within a day.
    """
    starts = rows.filter(innings=1, delivery=1).select(
        "match_id",
        "date",
        pl.col("gender").cast(pl.String),
        *(
            pl.col(side).cast(pl.String).map_elements(fold, pl.String).alias(name)
            for side, name in (("batting", "team"), ("bowling", "team_right"))
        ),
    )
    runners = prices.select("market", "day", "gender", "team").unique()
    gap = (pl.col("day") - pl.col("date")).dt.total_days().abs()
    paired = (
        starts.join(
            runners.join(runners.select("market", "team"), "market"), ("gender", "team", "team_right")
        )
        .filter(gap <= 1)
        .sort(gap, "market", "match_id")
        .unique("market", keep="first", maintain_order=True)
        .unique("match_id", keep="first")
    )
    points = pl.DataFrame(
        [(point, innings, 6 * overs) for point, (_, innings, overs) in enumerate(CHECKPOINTS.values())],
        {"point": pl.Int32, "innings": pl.Int8, "balls_bowled": rows["balls_bowled"].dtype},
        orient="row",
    )
    reached = (
        rows.with_row_index("row")
        .join(points, ("innings", "balls_bowled"))
        .group_by("match_id", "point")
        .agg(pl.col("row").min())
    )
    offered = paired.select("match_id", "market", "team").join(prices, ("market", "team"))
    return offered.join(reached, ("match_id", "point")).select("row", "point", "status", "chance").sort("row")


def benchmark(wins: Comparison, offered: pl.DataFrame, count: int, seed: int) -> Iterator[pl.DataFrame]:
    """Each model's log loss beside the market's, by gender and checkpoint, and the checkpoints' mean."""
    used = offered.filter(status="used")
    at = used["row"].to_numpy()
    cases = (
        wins.rows[at].select("match_id", "gender", "interrupted", WIN_TASK.label.alias("won")).hstack(used)
    )
    losses = {name: scores["log_loss"][at] for name, scores in wins.by_row.items()}
    for gender in ("both", "men", "women"):
        for play in ("all", "uninterrupted"):
            keep = (cases["gender"] == gender) | (gender == "both")
            keep &= ~cases["interrupted"] | (play == "all")
            if keep.any():
                some = {name: loss[keep.to_numpy()] for name, loss in losses.items()}
                for table in _gaps(cases.filter(keep), some, count, seed):
                    yield table.select(pl.lit(gender).alias("gender"), pl.lit(play).alias("play"), pl.all())


def _gaps(cases: pl.DataFrame, losses: Mapping[str, Array], count: int, seed: int) -> Iterator[pl.DataFrame]:
    ids, match = np.unique(cases["match_id"].to_numpy(), return_inverse=True)
    points, point = np.unique(cases["point"].to_numpy(), return_inverse=True)
    resamples = Resamples(len(ids), count, seed)
    rows = resamples.by_match(match, point, len(points))
    matches = np.append(rows.sum(axis=0), len(ids)).astype(np.int64)

    def draws(loss: Array) -> Array:
        each = resamples.means(resamples.by_match(match, point, len(points), loss), rows)
        return np.column_stack([each, np.nanmean(each, axis=1)])

    market = draws(log_loss(cases["chance"].to_numpy(), cases["won"].to_numpy()))
    names = [name for name, _, _ in CHECKPOINTS.values()]
    for model, loss in losses.items():
        own = draws(loss)
        yield pl.DataFrame(
            {
                "checkpoint": [*(names[each] for each in points), MEAN],
                "model": model,
                "matches": matches,
                **Estimate.of(own, matches).columns("log_loss"),
                **Estimate.of(market, matches).columns("market_log_loss"),
                **Estimate.of(own - market, matches).columns("gap"),
            }
        )
