"""What `state-trees` boosts on a small sample: an initial linear model and tree settings for each task.

The rows of one match share a result and a total, so the effective sample size is the match count. With the
published 50 rows a leaf, a leaf can hold a single match and memorise its label. Here, penalties and leaf
sizes are stated in matches, and the trees only correct a linear model with few coefficients.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import polars as pl

from tossup.common.arrays import Array
from tossup.cricket.formats import ODI, T20
from tossup.cricket.recipes.columns import NEXT_BALL
from tossup.cricket.recipes.match_state import CHASING, NEEDED, REQUIRED_RATE
from tossup.cricket.recipes.rung import balls, frequencies, wins
from tossup.cricket.state.balls import ALL_OUT
from tossup.evaluation.protocol import Examples

SHARED_LABEL_STRIDE = 7
"""An innings' rows share one result and one total, so every 7th row is as informative as all of them."""

_LEAF_COUNT = 8
_MIN_MATCHES_PER_LEAF = 10
# L2 penalties, for a loss in which each match has a total weight of 1.
_WIN_LEAF_PENALTY, _WIN_LINEAR_PENALTY, _TOTAL_LINEAR_PENALTY = 50, 1 / 30, 0.01

# Scaled to the order of 1, so that one penalty suits every coefficient and both match lengths.
_INNINGS_BALLS = 6 * pl.when(pl.col("format") == ODI.name).then(ODI.overs).otherwise(T20.overs)
_BALLS_LEFT = pl.col("balls_left") / _INNINGS_BALLS
_RUNS = pl.col("runs") / _INNINGS_BALLS
_RUNS_NEEDED = NEEDED / _INNINGS_BALLS
_WICKETS = pl.col("wickets") / ALL_OUT
_WOMEN = (pl.col("gender") == "women").cast(pl.Float64)
_INTERCEPT = pl.lit(1.0)
# The standard deviation of the remaining runs is proportional to the square root of the balls left.
_RUNS_DEVIATION = (_BALLS_LEFT + 0.02).sqrt()
_RESOURCES = (_INTERCEPT, _BALLS_LEFT, _WICKETS, _WICKETS * _BALLS_LEFT)
_SCORING = (*_RESOURCES, _WICKETS**2 * _BALLS_LEFT, _RUNS * _BALLS_LEFT)


class BoostingTask(ABC):
    """One model of `state-trees`. Its initial raw score is `build_terms(features) @ coefficients`."""

    label: ClassVar[str]
    row_stride: ClassVar[int] = SHARED_LABEL_STRIDE

    @abstractmethod
    def get_target(self, examples: Examples) -> Array:
        """Return the value to predict, by row."""

    @abstractmethod
    def build_terms(self, features: pl.DataFrame) -> Array:
        """Return the initial model's design matrix, by row and term."""

    @abstractmethod
    def fit_coefficients(self, examples: Examples) -> Array:
        """Return the initial model's coefficients, by term (and by class, for the next ball)."""

    @abstractmethod
    def build_settings(self, examples: Examples) -> dict[str, Any]:
        """Return the LightGBM objective, and the parameters that replace the published ones."""


class NextBallTask(BoostingTask):
    """Starts from smoothed frequencies, so that a class absent from training stays possible."""

    label = "ball"
    row_stride = 1

    def get_target(self, examples: Examples) -> Array:
        return balls(examples).happened

    def build_terms(self, features: pl.DataFrame) -> Array:
        return np.ones((len(features), 1))

    def fit_coefficients(self, examples: Examples) -> Array:
        return np.log(frequencies(self.get_target(examples), len(NEXT_BALL)))[None]

    def build_settings(self, examples: Examples) -> dict[str, Any]:
        leaf_count = min(max(examples.features["match_id"].n_unique() // _MIN_MATCHES_PER_LEAF, 4), 31)
        return {
            "objective": "multiclass",
            "num_class": len(NEXT_BALL),
            "num_leaves": leaf_count,
            "lambda_l2": 50,
        }


class WinTask(BoostingTask):
    """Starts from a logistic regression of the batting side's result."""

    label = "batting_first_won"

    def get_target(self, examples: Examples) -> Array:
        return wins(examples).happened

    def build_terms(self, features: pl.DataFrame) -> Array:
        margin_terms = (*_RESOURCES, _RUNS_NEEDED, _WOMEN * _BALLS_LEFT)
        standardised_terms = [term / _RUNS_DEVIATION for term in margin_terms]
        return _stack_by_innings(
            features,
            first_terms=(*_SCORING, _RUNS, _WOMEN),
            chase_terms=(*standardised_terms, _INTERCEPT, REQUIRED_RATE / 6, _WICKETS, _WICKETS**2),
        )

    def fit_coefficients(self, examples: Examples) -> Array:
        from sklearn.linear_model import LogisticRegression

        # Two rows of zeros do not change the fit, and guarantee that both classes are present.
        terms = np.pad(self.build_terms(examples.features), ((0, 2), (0, 0)))
        target = np.append(self.get_target(examples), (0, 1))
        weights = np.full(len(target), 1 / (_WIN_LINEAR_PENALTY * _count_rows_per_match(examples)))
        regression = LogisticRegression(fit_intercept=False, solver="newton-cholesky")
        return np.asarray(regression.fit(terms, target, sample_weight=weights).coef_[0])

    def build_settings(self, examples: Examples) -> dict[str, Any]:
        penalty = _WIN_LEAF_PENALTY * _count_rows_per_match(examples)
        return _build_leaf_settings(examples) | {"objective": "binary", "lambda_l2": penalty}


@dataclass(frozen=True)
class TotalTask(BoostingTask):
    """Starts from a ridge regression of the remaining runs, plus the `level` quantile of its residuals."""

    level: float
    label = "total"

    def get_target(self, examples: Examples) -> Array:
        return (examples.labels["total"] - examples.features["runs"]).to_numpy()

    def build_terms(self, features: pl.DataFrame) -> Array:
        """The last two terms are the residuals' scale in the first innings and in the chase."""
        terms = (*_SCORING, _BALLS_LEFT**2, _WOMEN * _BALLS_LEFT)
        attainable_runs = pl.min_horizontal(_RUNS_NEEDED, 1.3 * _BALLS_LEFT * (1 - _WICKETS))
        target_terms = (_RUNS_NEEDED, _RUNS_NEEDED * _WICKETS, _RUNS_NEEDED * _BALLS_LEFT, attainable_runs)
        return np.hstack(
            [
                _stack_by_innings(features, terms, (*terms, *target_terms)),
                _stack_by_innings(features, [_RUNS_DEVIATION], [_RUNS_DEVIATION]),
            ]
        )

    def fit_coefficients(self, examples: Examples) -> Array:
        from sklearn.linear_model import Ridge

        terms, scales = np.hsplit(self.build_terms(examples.features), [-2])
        target = self.get_target(examples).astype(np.float64)
        regression = Ridge(_TOTAL_LINEAR_PENALTY * _count_rows_per_match(examples), fit_intercept=False)
        residuals = (target - regression.fit(terms, target).predict(terms)) / scales.sum(axis=1)
        quantiles = [np.quantile(residuals[rows], self.level) if rows.any() else 0 for rows in scales.T > 0]
        return np.append(regression.coef_, quantiles)

    def build_settings(self, examples: Examples) -> dict[str, Any]:
        return _build_leaf_settings(examples) | {"objective": "quantile", "alpha": self.level}

    def align_with_win(self, remaining_runs: Array, first_side_win: Array, features: pl.DataFrame) -> Array:
        """In a chase, make the quantile reach the target exactly if `level` exceeds the chance of losing.

        A won chase ends 0 to 5 runs past its target, most often 0 or 1. A few matches cannot teach that.
        """
        chasing, needed = (column.to_numpy() for column in features.select(CHASING, NEEDED))
        winning_runs, losing_runs = needed + 5 * self.level**2, np.minimum(remaining_runs, needed - 1)
        chase_runs = np.where(self.level > first_side_win, winning_runs, losing_runs)
        return np.where(chasing, chase_runs, remaining_runs)


def _stack_by_innings(
    features: pl.DataFrame, first_terms: Sequence[pl.Expr], chase_terms: Sequence[pl.Expr]
) -> Array:
    """Return a column for each term, which is 0 in the rows of the other innings."""
    columns = [
        pl.when(in_innings).then(term).otherwise(0).cast(pl.Float64)
        for in_innings, terms in ((~CHASING, first_terms), (CHASING, chase_terms))
        for term in terms
    ]
    return features.select(column.alias(str(index)) for index, column in enumerate(columns)).to_numpy()


def _count_rows_per_match(examples: Examples) -> float:
    return len(examples.features) / examples.features["match_id"].n_unique()


def _build_leaf_settings(examples: Examples) -> dict[str, Any]:
    min_row_count = round(_MIN_MATCHES_PER_LEAF * _count_rows_per_match(examples))
    return {"num_leaves": _LEAF_COUNT, "min_data_in_leaf": min_row_count}
