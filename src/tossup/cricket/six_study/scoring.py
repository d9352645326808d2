"""Accuracy and log loss of forecasts of the winner, with intervals that resample matches."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from tossup.cricket.backtesting.questions import WIN_TASK
from tossup.evaluation.bootstrap import Estimate, Resamples
from tossup.evaluation.protocol import Arrays

_SCORES = ("accuracy", "log_loss")


def scored(
    rows: pl.DataFrame, models: Sequence[str], by: Sequence[str], seed: int, against: str | None = None
) -> pl.DataFrame:
    """A row for each model and level of `by`. A model's column is the chance of the side batting first.

    With `against`, each score's `_gap` is the model's less that one's, on the same resamples.
    """
    levels = rows.select(by).unique().sort(by)
    part = rows.join(levels.with_row_index(), by, maintain_order="left")["index"].to_numpy().astype(np.intp)
    match = rows["match_id"].rank("dense").to_numpy().astype(np.intp) - 1
    resamples, won = Resamples(int(match.max()) + 1, seed=seed), rows["batting_first_won"].to_numpy()
    counts = resamples.by_match(match, part, len(levels))
    matches, draws = np.count_nonzero(counts, axis=0), {}
    for model in models:
        by_row = WIN_TASK.score(rows.select(model).to_numpy(), won)
        sums = [resamples.by_match(match, part, len(levels), by_row[name]) for name in _SCORES]
        draws[model] = resamples.means(np.stack(sums, axis=1), counts)
    tables = []
    for model, own in draws.items():
        columns: Arrays = {}
        for number, name in enumerate(_SCORES):
            columns |= Estimate.of(own[:, number], matches).columns(name)
            if against not in (None, model):
                columns |= Estimate.of((own - draws[str(against)])[:, number], matches).columns(f"{name}_gap")
        tables.append(levels.with_columns(model=pl.lit(model), matches=matches, **columns))
    return pl.concat(tables, how="diagonal").sort(by, maintain_order=True)
