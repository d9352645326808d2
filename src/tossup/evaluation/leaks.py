"""Checks that a good score was earned. Each compares what happened with what a leak would cause."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from tossup.common.arrays import Array
from tossup.evaluation.bootstrap import Estimate

CHANCE_GAIN = 0.01
"""The log loss by which a control may differ from its baseline, from `_FULL_MATCH_COUNT` matches up."""

_FULL_MATCH_COUNT = 300
_SAME = 1e-5  # arithmetic in single precision, in batches of other sizes
_PLANTED = "planted_outcome"


class Check(NamedTuple):
    check: str
    model: str | None  # None for a check of the backtest itself
    passed: bool | None  # None if it could not be run
    value: float | None
    detail: str


def splits_are_apart(folds: Sequence[tuple[pl.DataFrame, pl.DataFrame]]) -> Check:
    """Takes each fold's training and scored matches, with `match_id`, `date` and `end_date`."""
    faults = int(pl.concat(scored["match_id"] for _, scored in folds).is_duplicated().sum())
    for train, scored in folds:
        shared = pl.col("match_id").is_in(scored["match_id"].implode())
        faults += train.filter(shared | (pl.col("end_date") >= scored["date"].min())).height
    detail = f"{faults:,} matches are in two splits, or trained on after scoring began."
    return Check("splits are apart", None, not faults, faults, detail)


def outcome_cannot_reach(
    hand_over: Callable[[pl.DataFrame], pl.DataFrame], rows: pl.DataFrame, labels: Sequence[str]
) -> Check:
    """Plant a column among `rows` and change their labels: what a model is handed must stay the same."""
    before = hand_over(rows.with_columns(pl.col(labels[0]).alias(_PLANTED)))
    changed = rows.with_columns(pl.col(labels).fill_null(0) + 1)
    after = hand_over(changed.with_columns(pl.col(labels[0]).alias(_PLANTED)))
    leaked = [name for name in before.columns if not before[name].equals(after[name])]
    detail = (
        f"These features carry an outcome: {', '.join(leaked)}."
        if leaked
        else f"None of {before.width} features carries a label or the planted column."
    )
    return Check("planted outcome", None, not leaked, len(leaked), detail)


def future_changes_nothing(model: str, before: pl.DataFrame, after: pl.DataFrame) -> Check:
    """Takes the same rows' forecasts, from before and after what followed those rows was changed."""
    old = before.to_numpy()
    new = np.column_stack([after.get_column(each.name, default=each * np.nan) for each in before])
    moved = ~np.isclose(old, new, rtol=0, atol=_SAME, equal_nan=True)
    if np.isnan(old).all() and not moved.any():
        return Check("no sight of the future", model, None, None, "It forecast none of the checked rows.")
    count = int(moved.any(axis=1).sum())
    detail = f"{count:,} of {len(old):,} forecasts moved when later play was rewritten."
    return Check("no sight of the future", model, not count, count, detail)


def compute_gain_limit(match_count: int, limit: float = CHANCE_GAIN) -> float:
    """Scale `limit` for a sample of `match_count` matches: sampling error grows as 1 / sqrt(match_count)."""
    return limit * math.sqrt(max(_FULL_MATCH_COUNT / match_count, 1))


def gains_nothing(
    check: str, model: str, gain: Estimate, baseline: str, allowed: float = CHANCE_GAIN
) -> Check:
    """Fails if the whole interval of a gain in log loss is above `allowed`, or with none, the gain itself."""
    least = gain.value if np.isnan(gain.low) else gain.low
    detail = f"Gains {_described(gain)} over {baseline}; the limit is {allowed:.2g}."
    return Check(check, model, bool(least <= allowed), float(gain.value), detail)


def stays_level(check: str, model: str, gain: Estimate, baseline: str, allowed: float) -> Check:
    """Fails if the log loss differs from the baseline's by more than `allowed`, in either direction."""
    detail = f"Gains {_described(gain)} over {baseline}; the limit is {allowed:.2g} either way."
    return Check(check, model, bool(abs(gain.value) <= allowed), float(gain.value), detail)


def shuffled(labels: pl.DataFrame, seed: int) -> pl.DataFrame:
    order: Array = np.random.default_rng(seed).permutation(len(labels))
    return labels[order]


def _described(gain: Estimate) -> str:
    interval = "" if np.isnan(gain.low) else f" ({gain.low:+.4f} to {gain.high:+.4f})"
    return f"{gain.value:+.4f}{interval} in log loss"
