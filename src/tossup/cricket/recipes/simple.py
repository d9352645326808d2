"""The lower rungs of the ladder: class frequencies, a table and logistic regression."""

from collections.abc import Mapping
from functools import partial
from typing import ClassVar

import numpy as np
import polars as pl

from tossup.common.arrays import Array, softmax
from tossup.cricket.formats import ODI
from tossup.cricket.recipes.match_state import CHASING, REQUIRED_RATE, state_matrix
from tossup.cricket.recipes.rung import Cases, Rung, frequencies
from tossup.cricket.state.balls import ALL_OUT
from tossup.evaluation.protocol import Arrays
from tossup.evaluation.scores import class_log_loss
from tossup.evaluation.search import search

_RATES = (4, 6, 8, 10, 12, 15)
_BUCKETS = (ODI.overs, ALL_OUT, len(_RATES) + 2)
_SMOOTHING = (3, 10, 30, 100, 300, 1000)


class Marginal(Rung):
    """The class frequencies of the training period."""

    calibrated = False

    def train(self, cases: Cases, chosen: Arrays) -> Arrays:
        return {"chances": frequencies(cases.happened, cases.classes)}

    def chances(self, fitted: Arrays, features: pl.DataFrame) -> Array:
        return np.tile(fitted["chances"], (len(features), 1))


class Table(Rung):
    """Frequencies by over, wickets and band of required rate, smoothed toward the class frequencies."""

    def tune(self, cases: Cases, held: Cases) -> Arrays:
        counted = self.train(cases, {})
        found = search(partial(_table_loss, counted, _bucket(held.features), held.happened), _SMOOTHING)
        return counted | {"strength": np.array([found.best])}

    def train(self, cases: Cases, chosen: Arrays) -> Arrays:
        cell = _bucket(cases.features) * cases.classes + cases.happened
        counts = np.bincount(cell, minlength=np.prod(_BUCKETS) * cases.classes)
        return {"counts": counts.reshape(-1, cases.classes), "prior": frequencies(*cases[1:])}

    def chances(self, fitted: Arrays, features: pl.DataFrame) -> Array:
        return np.asarray(
            smoothed(fitted["counts"], fitted["prior"], fitted["strength"][0])[_bucket(features)]
        )


def smoothed(counts: Array, prior: Array, strength: float) -> Array:
    """The mean of a Dirichlet posterior: (counts + strength x prior) / (total + strength), by row."""
    return np.asarray((counts + strength * prior) / (counts.sum(axis=1, keepdims=True) + strength))


def _bucket(features: pl.DataFrame) -> Array:
    band = CHASING * (1 + pl.sum_horizontal(REQUIRED_RATE.gt(rate) for rate in _RATES))
    cells = features.select(pl.col("balls_bowled") // 6, "wickets", band=band).cast(pl.Int64)
    return np.asarray(np.ravel_multi_index(tuple(cells.to_numpy().T), _BUCKETS, mode="clip"))


def _table_loss(counted: Arrays, bucket: Array, happened: Array, strength: float) -> float:
    return float(
        class_log_loss(smoothed(counted["counts"], counted["prior"], strength)[bucket], happened).mean()
    )


class Logistic(Rung):
    """Multinomial logistic regression on the standardised state, with an L2 penalty."""

    libraries: ClassVar[Mapping[str, str]] = {"sklearn": "scikit-learn"}

    def train(self, cases: Cases, chosen: Arrays) -> Arrays:
        from sklearn.linear_model import LogisticRegression
        from sklearn.preprocessing import StandardScaler

        scaler = StandardScaler(copy=False)
        state = scaler.fit_transform(state_matrix(cases.features).copy())
        # One case of each class in the average state, so that a class never seen stays possible.
        state = np.vstack([state, np.zeros((cases.classes, state.shape[1]), state.dtype)])
        happened = np.concatenate([cases.happened, np.arange(cases.classes)])
        fitted = LogisticRegression(max_iter=500).fit(state, happened)
        weights = fitted.coef_ / scaler.scale_
        return {"weights": weights, "bias": fitted.intercept_ - weights @ scaler.mean_}

    def chances(self, fitted: Arrays, features: pl.DataFrame) -> Array:
        logits = state_matrix(features) @ fitted["weights"].T + fitted["bias"]
        return softmax(np.pad(logits, ((0, 0), (1, 0))) if logits.shape[1] == 1 else logits)
