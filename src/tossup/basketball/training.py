"""Fitting a model to keep, and seeing what it has learned."""

import os
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from tossup.basketball.data.read import load
from tossup.basketball.history import history_of
from tossup.basketball.models.catalogue import DEFAULT, Fitted
from tossup.common.errors import InputError

_EXPLAINED_GAMES = 150


@dataclass(frozen=True)
class Trained:
    fitted: Fitted
    rows: pl.DataFrame

    @cached_property
    def shap(self) -> pl.DataFrame:
        """Each feature's `value` and `shap`, in win chance, for each of the latest training games."""
        model = self.fitted.model
        if self.rows.is_empty():
            raise InputError("There are no training games to explain. Add earlier seasons.")
        gaps = model.gaps(self.rows.sort("date", "match_id").tail(_EXPLAINED_GAMES))
        return pl.DataFrame(
            {
                "feature": np.tile(model.columns, len(gaps)),
                "value": gaps.ravel(),
                "shap": model.shapley(gaps).ravel(),
            }
        )

    def draw_shap(self, path: str | os.PathLike[str]) -> None:
        from tossup.basketball.drawing import shap_chart, write_picture

        write_picture(shap_chart(self.shap, self.fitted.name), path)


def train(
    source: object,
    out: str | os.PathLike[str] | None = None,
    *,
    model: str = DEFAULT,
    season: int | None = None,
) -> Trained:
    """Fit a model for `season`, by default the latest, on the seasons before it."""
    if out is not None and not str(out).lower().endswith(".npz"):
        raise InputError(f'A model is saved as arrays. End "{out}" in .npz.')
    data = load(source)
    history, seasons = history_of(data), data.league(None).seasons
    if season is not None and not seasons[0] < season <= seasons[-1] + 1:
        raise InputError(
            f"Cannot train for {season}. Give a season from {seasons[0] + 1} to {seasons[-1] + 1}."
        )
    season = season or seasons[-1]
    fitted = history.fitted(model, season)
    if out is not None:
        fitted.save(out)
    return Trained(fitted, history.training(season, fitted.model.columns))
