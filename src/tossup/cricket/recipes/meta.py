"""Cricket's meta-learners: what is stacked, the stages of a match, and momentum."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import polars as pl

from tossup.common.arrays import Array, chunks
from tossup.cricket.recipes.projector import Projection
from tossup.evaluation.protocol import Arrays, Examples, prefixed, under
from tossup.evaluation.stacking import Amount, Chance, Chances, Evidence, fit_stack, stacked_forecast

Opinion = Mapping[str, Array]
"""One model's forecasts by row, NaN where it has none: the fields of `Projection`, and `next_ball`."""

_LINKS = {"win": Chance(), "to_come": Amount(), "next_ball": Chances()}
_STRIDE = 3  # where an innings' rows share a label
_THROUGHOUT = 3  # so that a weight for the whole match is shrunk less than a stage's departure from it
_ROWS_AT_ONCE = 50_000
_WINDOWS, _FINISH = (6, 12, 30), 12


def momentum(features: pl.DataFrame) -> pl.DataFrame:
    """Runs and wickets in the last few deliveries, less their even share of the innings so far.

    Each would average zero if the same balls had come in a random order. A chase also has the runs of the
    first innings' finish, against the batting side.
    """
    seen = pl.col("delivery") - 1

    def surplus(name: str, window: int) -> pl.Expr:
        recent = pl.col(name) - pl.col(name).shift(window, fill_value=0).over("match_id", "innings")
        return recent - pl.col(name) * (seen.clip(0, window) / seen.clip(1))

    recent = {
        f"{name}_{window}": surplus(name, window) for name in ("runs", "wickets") for window in _WINDOWS
    }
    first = pl.col("innings") == 1
    finish = pl.when(first).then(f"runs_{_FINISH}").forward_fill().over("match_id")
    return features.with_columns(**recent).select(*recent, finish=(-finish * ~first).fill_null(0))


def learn(held: Examples, opinions: Sequence[Opinion], signals: Array | None = None) -> Arrays:
    """A meta-learner for each task that all the members forecast."""
    happened = Projection.happened(held)._asdict() | {"next_ball": held.labels["ball"].to_numpy()}
    match = held.features["match_id"].rle_id().to_numpy()
    learned: Arrays = {}
    for task, evidence, given in _evidence(held.features, opinions, signals):
        rows = np.flatnonzero(given & ~np.isnan(happened[task]))[:: 1 if task == "next_ball" else _STRIDE]
        if len(rows):
            fitted = fit_stack(_LINKS[task], evidence.take(rows), happened[task][rows], match[rows])
            learned |= prefixed(task, fitted)
    return learned


def combine(
    learned: Arrays, features: pl.DataFrame, opinions: Sequence[Opinion], signals: Array | None = None
) -> Arrays:
    """The stack's own opinion, in the rows where every member has one."""
    combined = {}
    for task, evidence, given in _evidence(features, opinions, signals):
        if fitted := under(task, learned):
            values, rows = np.full(evidence.forecasts.shape[:2], np.nan), np.flatnonzero(given)
            for some in (rows[each] for each in chunks(len(rows), _ROWS_AT_ONCE)):
                values[some] = stacked_forecast(_LINKS[task], fitted, evidence.take(some))
            combined[task] = values.reshape(opinions[0][task].shape)
    return combined


def _evidence(
    features: pl.DataFrame, opinions: Sequence[Opinion], signals: Array | None
) -> Iterator[tuple[str, Evidence, Array]]:
    stage = _stage(features)
    signals = np.empty((len(features), 0)) if signals is None else signals
    for task in _LINKS:
        if all(task in each for each in opinions):
            forecasts = np.stack([each[task].reshape(len(features), -1) for each in opinions], axis=-1)
            evidence = Evidence(forecasts, stage[:, :1] if task == "next_ball" else stage, signals)
            yield task, evidence, ~np.isnan(forecasts).any(axis=(1, 2))


def _stage(features: pl.DataFrame) -> Array:
    """A constant, and then how near each row is to the start, middle and end of each innings."""
    innings, bowled, left = features.select("innings", "balls_bowled", "balls_left").to_numpy().T
    near = np.maximum(1 - np.abs(2 * (bowled / np.maximum(bowled + left, 1))[:, None] - np.arange(3)), 0)
    return np.column_stack(
        [np.full(len(features), _THROUGHOUT), *(near * (innings == each)[:, None] for each in (1, 2))]
    )
