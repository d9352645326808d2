"""Scoring models on the same rows, whole and in slices."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from tossup.common.arrays import Array, groups
from tossup.evaluation.bootstrap import Estimate, Resamples, ratio
from tossup.evaluation.calibration import Ranking
from tossup.evaluation.tasks import Classes, Task
from tossup.evaluation.verdicts import verdict

ALL = "all"
_WITH_INTERVALS = ("log_loss", "absolute_error", "coverage", "accuracy", "squared_error")
_ALSO_PAIRED = ("accuracy", "rmse")  # the measures that publications quote


@dataclass(frozen=True)
class Comparison:
    """One task's forecasts by several models, on the rows that have a label and every model's forecast."""

    task: Task
    rows: pl.DataFrame
    forecasts: Mapping[str, Array]
    baseline: str
    left_out: Mapping[str, int]  # by model: the labelled rows that it did not forecast

    @classmethod
    def of(cls, task: Task, rows: pl.DataFrame, forecasts: Mapping[str, Array], baseline: str) -> Comparison:
        """A model that forecast none of these rows is not compared."""
        labelled = rows.select(task.label.is_not_null()).to_series().to_numpy()
        given = {name: labelled & ~np.isnan(values[:, 0]) for name, values in forecasts.items()}
        given = {name: some for name, some in given.items() if some.any()}
        shared = np.logical_and.reduce([labelled, *given.values()]) & bool(given)
        missed = {name: int((labelled & ~some).sum()) for name, some in given.items()}
        kept = {name: forecasts[name][shared] for name in given}
        return cls(task, rows.filter(shared), kept, baseline, {name: n for name, n in missed.items() if n})

    @cached_property
    def actual(self) -> Array:
        return self.rows.select(self.task.label).to_series().to_numpy()

    @cached_property
    def match(self) -> Array:
        return self.rows["match_id"].rank("dense").to_numpy().astype(np.intp) - 1

    @cached_property
    def by_row(self) -> dict[str, dict[str, Array]]:
        """By model and score."""
        return {name: self.task.score(values, self.actual) for name, values in self.forecasts.items()}

    @cached_property
    def _rankings(self) -> dict[str, dict[str, Ranking]]:
        return {name: self.task.rankings(values, self.actual) for name, values in self.forecasts.items()}

    def scores(self, slices: Mapping[str, pl.Expr], count: int, seed: int) -> pl.DataFrame:
        """A row for each model, on everything and on each level of each slice. A null is in no level."""
        resamples = Resamples(int(self.match.max()) + 1, count, seed)
        tables = [
            table.select(pl.lit(name).alias("slice"), pl.all())
            for name, level in {ALL: pl.lit(ALL), **slices}.items()
            for table in self._slice(self.rows.with_columns(_level=level)["_level"], resamples, name == ALL)
        ]
        return pl.concat(tables, how="diagonal_relaxed")

    def reliability(self) -> list[pl.DataFrame]:
        """The curve of each model and outcome."""
        return [
            pl.DataFrame(
                {
                    "model": model,
                    "outcome": outcome,
                    **ranking.reliability(),
                    "calibration_error": ranking.calibration_error,
                }
            )
            for model, rankings in self._rankings.items()
            for outcome, ranking in rankings.items()
        ]

    def _slice(self, level: pl.Series, resamples: Resamples, whole: bool) -> Iterator[pl.DataFrame]:
        inside, level = np.flatnonzero(level.is_not_null()), level.drop_nulls()
        if level.is_empty():
            return
        levels = level.unique().sort()
        part, match = levels.search_sorted(level).to_numpy().astype(np.intp), self.match[inside]
        rows = resamples.by_match(match, part, len(levels))
        matches = np.count_nonzero(rows, axis=0)

        def sums(model: str, score: str) -> Array:
            return resamples.by_match(match, part, len(levels), self.by_row[model][score][inside])

        pairs = [
            (model, name) for model, each in self.by_row.items() for name in each if name in _WITH_INTERVALS
        ]
        means = resamples.means(np.stack([sums(*pair) for pair in pairs], axis=1), rows)
        draws = dict(zip(pairs, means.swapaxes(0, 1), strict=True))
        draws |= {
            (model, "rmse"): np.sqrt(each) for (model, name), each in draws.items() if name == "squared_error"
        }
        members = [inside[some] for some in groups(part)]
        for model, named in self.by_row.items():
            columns: dict[str, Any] = {"level": levels.cast(pl.String), "model": model, "matches": matches}
            columns["rows"] = rows.sum(axis=0).astype(np.int64)
            for name in ("rmse" if each == "squared_error" else each for each in named):
                if (model, name) in draws:
                    columns |= Estimate.of(draws[model, name], matches).columns(name)
                else:
                    columns[name] = sums(model, name).sum(axis=0) / columns["rows"]
            if "log_loss" in named:
                columns["bits"] = columns["log_loss"] / np.log(2)
                columns |= self._ranked(model, members, whole)
            if model != self.baseline and self.baseline in self.by_row:
                columns |= _against(
                    draws[model, self.task.loss], draws[self.baseline, self.task.loss], matches
                )
                for name in (each for each in _ALSO_PAIRED if (model, each) in draws):
                    gap = draws[model, name] - draws[self.baseline, name]
                    columns |= Estimate.of(gap, matches).columns(f"{name}_difference")
            yield pl.DataFrame(columns)

    def _ranked(self, model: str, members: list[Array], whole: bool) -> dict[str, list[float]]:
        """AUC and calibration error, as means over the outcomes. Rare classes need all the rows."""
        if whole:
            found = [self._rankings[model]]
        elif isinstance(self.task, Classes):
            return {}
        else:
            found = [self.task.rankings(self.forecasts[model][some], self.actual[some]) for some in members]
        return {
            name: [_mean([getattr(each, name) for each in rankings.values()]) for rankings in found]
            for name in ("auc", "calibration_error")
        }


def _against(loss: Array, baseline: Array, matches: Array) -> dict[str, Any]:
    gain = Estimate.of(ratio(baseline - loss, baseline), matches)
    return {
        **Estimate.of(loss - baseline, matches).columns("difference"),
        **gain.columns("gain"),
        "verdict": pl.Series(list(map(verdict, gain.value, gain.low, strict=True)), dtype=pl.String),
    }


def _mean(values: list[float]) -> float:
    known = [value for value in values if not np.isnan(value)]
    return float(np.mean(known)) if known else np.nan
