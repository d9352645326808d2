"""What the built-in models share."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence

import numpy as np
import polars as pl
from scipy.optimize import minimize
from scipy.special import expit, logit

from tossup.common.arrays import Array
from tossup.common.errors import InputError
from tossup.common.shapley import coalitions, credit
from tossup.evaluation.protocol import Arrays

USUAL_SCALE = 0.155
"""Logits a point, where a model has no scale of its own."""

_SURE = 1e-9
_MAX_EXPLAINED = 12  # features, since exact SHAP values take 2 ** features forecasts


class Model(ABC):
    """Reads `columns` of the features, each a difference between the teams. An unknown one counts as 0."""

    columns: Sequence[str]
    scale: float = USUAL_SCALE

    @abstractmethod
    def learn(self, gaps: Array, margin: Array, season: Array) -> None: ...

    @abstractmethod
    def chance(self, gaps: Array) -> Array:
        """That A wins. Exchanging the teams gives its complement."""

    @abstractmethod
    def state(self) -> Arrays: ...

    @abstractmethod
    def restore(self, state: Mapping[str, Array]) -> None: ...

    @abstractmethod
    def weights(self) -> dict[str, float]:
        """What was learned, to show."""

    def gaps(self, features: pl.DataFrame) -> Array:
        return np.nan_to_num(features.select(self.columns).to_numpy().astype(np.float64))

    def fit(self, features: pl.DataFrame, labels: pl.DataFrame) -> None:
        self.learn(self.gaps(features), labels["margin"].to_numpy(), features["season"].to_numpy())

    def forecast(self, features: pl.DataFrame) -> Arrays:
        return {"win": self.chance(self.gaps(features))}

    def shapley(self, gaps: Array) -> Array:
        """Exact SHAP values by game and feature, against two equal teams. They sum to the chance less 0.5."""
        if (count := len(self.columns)) > _MAX_EXPLAINED:
            raise InputError(
                f"Only models of up to {_MAX_EXPLAINED} features are explained. Use the default model."
            )
        masks, weights = coalitions(count), credit(count)
        return np.array([self.chance(masks * game) @ weights for game in gaps])


def log_odds(chance: Array) -> Array:
    return np.asarray(logit(np.clip(chance, _SURE, 1 - _SURE)))


def logistic(inputs: Array, won: Array, prior: Array, precision: float) -> Array:
    """The weights of a logistic regression with no intercept and a Gaussian prior."""

    def cost(weights: Array) -> tuple[float, Array]:
        logits, moved = inputs @ weights, weights - prior
        loss = (np.logaddexp(0, logits) - won * logits).sum() + precision * moved @ moved / 2
        return float(loss), inputs.T @ (expit(logits) - won) + precision * moved

    return np.asarray(minimize(cost, prior, jac=True, method="L-BFGS-B", tol=1e-12).x)
