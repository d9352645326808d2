"""From forecasts to the tables of results."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import polars as pl

from tossup.common.arrays import Array
from tossup.common.errors import InputError
from tossup.common.progress import counter
from tossup.cricket.backtesting import market
from tossup.cricket.backtesting.periods import POOLED, TEST, VALIDATION
from tossup.cricket.backtesting.questions import BALL_TASK, GROUPS, SLICES, TASKS, WIN_TASK
from tossup.cricket.recipes.catalogue import TREES
from tossup.evaluation.comparison import Comparison
from tossup.evaluation.results import stacked
from tossup.evaluation.tasks import Task


@dataclass
class Tabulation:
    baseline: str
    resamples: int
    seed: int
    prices: pl.DataFrame | None
    tasks: Sequence[Task] = TASKS
    slices: Mapping[str, pl.Expr] = field(default_factory=lambda: SLICES)
    notes: list[str] = field(default_factory=list)
    _parts: dict[str, list[pl.DataFrame]] = field(default_factory=lambda: defaultdict(list))

    def tables(self, rows: pl.DataFrame, forecasts: Mapping[str, pl.DataFrame]) -> dict[str, pl.DataFrame]:
        """`rows` has each row's `period` and `group`."""
        periods = [each for each in (VALIDATION, TEST) if each in rows["period"]]
        periods += [POOLED] * (len(periods) - 1)
        done = counter("Scoring", len(self.tasks) * len(periods) * len(GROUPS))
        for task in self.tasks:
            read = dict(_read(task, forecasts))
            for period in periods:
                for group in GROUPS:
                    keep = (rows["group"] == group) & ((rows["period"] == period) | (period == POOLED))
                    some = {name: values[keep.to_numpy()] for name, values in read.items()}
                    self._add(Comparison.of(task, rows.filter(keep), some, self.baseline), period, group)
                    done(1)
        scored = {name for table in self._parts["scores"] for name in table["model"].unique()}
        if missing := [name for name in forecasts if name not in scored]:
            raise InputError(
                f'"{missing[0]}" has no forecast to score beside the others. It needs the columns of '
                f"`{'replay' if WIN_TASK is self.tasks[0] else 'match'} --out`, for matches "
                f"from {rows['date'].min()!s} to {rows['date'].max()!s}."
            )
        if self.prices is not None and not self._parts["market"]:
            self.notes.append(
                "The market has no usable price for a scored match with a forecast of its winner."
            )
        return {name: stacked(parts) for name, parts in self._parts.items() if parts}

    def _add(self, compared: Comparison, period: str, group: str) -> None:
        task = compared.task
        if period != POOLED:
            self.notes += [
                f'"{name}" did not forecast {count:,} rows ({period}, {group}, {task.name}), so no model is '
                "scored on them."
                for name, count in compared.left_out.items()
            ]
        if compared.rows.is_empty():
            return
        found = {
            "scores": [compared.scores(self.slices, self.resamples, self.seed)],
            "reliability": compared.reliability(),
            "shares": list(_shares(compared)) if task is BALL_TASK else [],
        }
        if task is WIN_TASK and self.prices is not None:
            offered = market.priced(self.prices, compared.rows)
            found["market"] = list(market.benchmark(compared, offered, self.resamples, self.seed))
            found["market_prices"] = [offered["status"].value_counts(name="prices").sort("status")] * bool(
                len(offered)
            )
        where = pl.DataFrame({"period": period, "group": group, "task": task.name})
        for name, tables in found.items():
            self._parts[name] += [where.join(table, how="cross", maintain_order="right") for table in tables]


def _read(task: Task, forecasts: Mapping[str, pl.DataFrame]) -> Iterator[tuple[str, Array]]:
    for name, columns in forecasts.items():
        try:
            values = task.read(columns)
        except InputError as error:
            raise InputError(f'In the forecasts of "{name}": {error}') from None
        if values is not None:
            yield name, values


def _shares(compared: Comparison) -> Iterator[pl.DataFrame]:
    """What the state takes off the marginal's log loss, and each enrichment off the trees'."""
    loss = {name: float(scores["log_loss"].mean()) for name, scores in compared.by_row.items()}
    steps = {
        "state": ("marginal", TREES),
        "identity": (TREES, "identity"),
        "conditions": (TREES, "conditions"),
    }
    gains = {name: loss[old] - loss[new] for name, (old, new) in steps.items() if {old, new} <= loss.keys()}
    if len(gains) > 1 and gains.get("state", 0) > 0:
        helped = np.maximum(list(gains.values()), 0)
        yield pl.DataFrame(
            {"source": list(gains), "gain": list(gains.values()), "share": helped / helped.sum()}
        )
