"""Everything that a backtest found."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from importlib.metadata import PackageNotFoundError, version
from platform import python_version
from typing import Any

import polars as pl

from tossup.evaluation.comparison import ALL
from tossup.evaluation.leaks import Check

_DECIMALS = 6  # beyond these, sums depend on the number of threads


@dataclass(frozen=True, repr=False)
class Results:
    """`about` has the corpus, dates, seed and versions, and titles for the tasks, groups and slices."""

    about: Mapping[str, Any]
    scores: pl.DataFrame  # by period, group, task, slice, level and model
    reliability: pl.DataFrame
    checks: list[Check]
    tables: Mapping[str, pl.DataFrame] = field(default_factory=dict)  # shares, searches, settings, market
    notes: list[str] = field(default_factory=list)

    @property
    def headline(self) -> pl.DataFrame:
        """The scores on all rows."""
        return self.scores.filter(slice=ALL).drop("slice", "level")

    @property
    def passed(self) -> bool:
        """Whether no leak check failed."""
        return all(check.passed is not False for check in self.checks)

    def to_dict(self) -> dict[str, Any]:
        """As `--json` prints it. A score that a row lacks is left out of it."""
        tables = {"scores": self.scores, "reliability": self.reliability, **self.tables}
        return {
            "about": dict(self.about),
            "notes": self.notes,
            "checks": [
                check._replace(value=check.value and round(check.value, _DECIMALS))._asdict()
                for check in self.checks
            ],
            **{name: [present(row) for row in table.to_dicts()] for name, table in tables.items()},
        }

    def write_html(self, path: str | os.PathLike[str]) -> None:
        """Write the report: one file, with no script, that needs no network."""
        from tossup.evaluation.report import write_report

        write_report(self, path)

    def __repr__(self) -> str:
        wanted = ("period", "group", "task", "model", "log_loss", "absolute_error", "gain", "verdict")
        return repr(self.headline.select(name for name in wanted if name in self.scores))


def present(row: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in row.items() if value is not None}


def stacked(tables: Iterable[pl.DataFrame]) -> pl.DataFrame:
    """One table from many, rounded, with null for whatever could not be measured."""
    table = pl.concat([pl.DataFrame(), *tables], how="diagonal_relaxed")
    return table.with_columns(pl.col(pl.Float64).fill_nan(None).round(_DECIMALS) + 0.0)


def versions(*libraries: str) -> dict[str, str]:
    """Of Python, and of those of the libraries that are installed."""
    found = {"python": python_version()}
    for name in libraries:
        try:
            found[name] = version(name)
        except PackageNotFoundError:
            continue
    return found
