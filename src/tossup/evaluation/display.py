"""Results as text, the same in the terminal and in the report."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import polars as pl

from tossup.evaluation.leaks import Check


class Column(NamedTuple):
    heading: str
    form: str = ""
    interval: bool = False


COLUMNS = {
    "level": Column("Slice"),
    "gender": Column("Gender"),
    "checkpoint": Column("Checkpoint"),
    "benchmark": Column("Against"),
    "stage": Column("Reaching"),
    "band": Column("Forecasts of"),
    "model": Column("Model"),
    "matches": Column("Matches", ","),
    "log_loss": Column("Log loss", ".4f"),
    "absolute_error": Column("Error", ".2f"),
    "market_log_loss": Column("Market", ".4f"),
    "gap": Column("Above the market", "+.4f", interval=True),
    "gain": Column("Gain", "+.2%", interval=True),
    "verdict": Column("Verdict"),
    "bits": Column("Bits", ".3f"),
    "brier": Column("Brier", ".4f"),
    "benchmark_brier": Column("Theirs", ".4f"),
    "brier_gap": Column("Gap", "+.4f", interval=True),
    "teams": Column("Teams", ","),
    "expected": Column("Expected", ".1%"),
    "happened": Column("Happened", ".1%", interval=True),
    "accuracy": Column("Accuracy", ".1%"),
    "auc": Column("AUC", ".3f"),
    "calibration_error": Column("Calibration", ".4f"),
    "rmse": Column("RMSE", ".2f"),
    "crps": Column("CRPS", ".2f"),
    "bias": Column("Bias", "+.1f"),
    "coverage": Column("80% covers", ".1%", interval=True),
    "width": Column("Width", ".1f"),
}
STATUS = {True: "passed", False: "FAILED", None: "not run"}


class Cell(NamedTuple):
    text: str
    interval: str = ""


class Grid(NamedTuple):
    columns: list[Column]
    rows: list[list[Cell]]


def grid(table: pl.DataFrame, leave_out: Sequence[str] = ()) -> Grid:
    """The columns of `COLUMNS` in which the table has a value."""
    names = [name for name in COLUMNS if name in table and table[name].count() and name not in leave_out]
    return Grid(
        [COLUMNS[name] for name in names], [[_cell(row, name) for name in names] for row in table.to_dicts()]
    )


def loss_of(scores: pl.DataFrame) -> str:
    """The score by which one task's models are compared."""
    return "log_loss" if "log_loss" in scores and scores["log_loss"].count() else "absolute_error"


def best_first(scores: pl.DataFrame) -> pl.DataFrame:
    return scores.sort(loss_of(scores), "model")


def size_of(scores: pl.DataFrame) -> str:
    return f"{scores['matches'][0]:,} matches, {scores['rows'][0]:,} forecasts"


def checks_summary(checks: Sequence[Check]) -> str:
    if not checks:
        return "The leak checks were not run."
    counts = ((sum(check.passed is result for check in checks), word) for result, word in STATUS.items())
    return "Leak checks: " + ", ".join(f"{count} {word}" for count, word in counts if count) + "."


def _cell(row: Mapping[str, Any], name: str) -> Cell:
    column, low, high = COLUMNS[name], row.get(f"{name}_low"), row.get(f"{name}_high")
    if row[name] is None:
        return Cell("")
    shown = column.interval and low is not None
    return Cell(
        format(row[name], column.form),
        f"{low:{column.form}} to {high:{column.form}}".replace("%", "") if shown else "",
    )
