"""The top rung of the ladder: gradient-boosted trees on the state."""

import hashlib
from collections.abc import Mapping
from typing import Any, ClassVar, NamedTuple

import numpy as np
import polars as pl
from scipy.interpolate import make_interp_spline
from scipy.special import expit, ndtri

from tossup.common.arrays import Array, softmax
from tossup.common.progress import report
from tossup.cricket.recipes.columns import TOTAL, WIN
from tossup.cricket.recipes.match_state import state_matrix
from tossup.cricket.recipes.recipe import Lesson
from tossup.cricket.recipes.rung import Cases, Rung
from tossup.cricket.recipes.small_sample import (
    SHARED_LABEL_STRIDE,
    BoostingTask,
    NextBallTask,
    TotalTask,
    WinTask,
)
from tossup.evaluation.caching import digest, source_digest
from tossup.evaluation.protocol import Arrays, Examples, prefixed, under

_SETTINGS = {
    "learning_rate": 0.1,
    "num_leaves": 31,
    "min_data_in_leaf": 50,
    "lambda_l2": 1.0,
    "deterministic": True,
    "force_col_wise": True,
    "verbosity": -1,
}
_MAX_ROUNDS, _PATIENCE = 300, 10
_LEVELS = (0.05, 0.1, 0.3, 0.5, 0.7, 0.9, 0.95)
_TOTAL_TASKS = {f"total{level:.2f}": TotalTask(level) for level in _LEVELS}
_TASKS: dict[str, BoostingTask] = {"ball": NextBallTask(), "win": WinTask(), **_TOTAL_TASKS}
_REMEMBERED = 4


class Matrix(NamedTuple):
    state: Array  # by row and feature
    target: Array  # by row
    initial_scores: Array | None = None  # raw scores that boosting starts from, by row (and class)


class StateTrees(Rung):
    """Boosted trees for the next ball and the result, and quantile trees for the runs to come.

    On a small sample they start from the linear models of `small_sample`, and use its settings.
    """

    libraries: ClassVar[Mapping[str, str]] = {"lightgbm": "lightgbm", "sklearn": "scikit-learn"}

    def __init__(self, seed: int = 0) -> None:
        super().__init__(seed)
        self._recent: dict[bytes, Array] = {}

    def tune(self, cases: Cases, held: Cases) -> Arrays:
        return self._boost(_objective(cases), _matrix(cases), _MAX_ROUNDS, _matrix(held))

    def train(self, cases: Cases, chosen: Arrays) -> Arrays:
        return self._boost(_objective(cases), _matrix(cases), int(chosen["rounds"][0]))

    def chances(self, fitted: Arrays, features: pl.DataFrame) -> Array:
        chances = self._predict(fitted, state_matrix(features))
        if "coefficients" in fitted:
            task, inverse_link = (_TASKS["win"], expit) if chances.ndim == 1 else (_TASKS["ball"], softmax)
            chances = inverse_link(chances + _compute_initial_scores(task, fitted, features))
        return np.column_stack([1 - chances, chances]) if chances.ndim == 1 else chances

    def signature(self) -> str:
        return digest(super().signature(), source_digest(BoostingTask.__module__))

    def learn(self, lesson: Lesson) -> Arrays:
        return self._learn_small_sample(lesson) if lesson.is_small_sample else self._learn_published(lesson)

    def _learn_small_sample(self, lesson: Lesson) -> Arrays:
        learned: Arrays = {}
        for name, task in _TASKS.items():
            if (labelled := lesson.having(task.label)).usable:
                fitted = self._boost_from_linear(task, labelled.head, _MAX_ROUNDS, labelled.held)
                if labelled.whole:
                    fitted = self._boost_from_linear(task, labelled.whole, int(fitted["rounds"][0]))
                learned |= prefixed(name, fitted)
        return learned

    def _boost_from_linear(
        self, task: BoostingTask, train: Examples, rounds: int, held: Examples | None = None
    ) -> Arrays:
        train = Examples(*(table.gather_every(task.row_stride) for table in train))
        linear = {"coefficients": task.fit_coefficients(train)}

        def build_matrix(examples: Examples) -> Matrix:
            initial_scores = _compute_initial_scores(task, linear, examples.features)
            return Matrix(state_matrix(examples.features), task.get_target(examples), initial_scores)

        held_matrix = build_matrix(held) if held else None
        return linear | self._boost(task.build_settings(train), build_matrix(train), rounds, held_matrix)

    def _learn_published(self, lesson: Lesson) -> Arrays:
        learned, lesson = super().learn(lesson), lesson.having("total")
        if not lesson.usable:
            return learned
        head, held = _runs_to_come(lesson.head), _runs_to_come(lesson.held)
        for level in _LEVELS:
            objective = {"objective": "quantile", "alpha": level}
            fitted = self._boost(objective, head, _MAX_ROUNDS, held)
            if lesson.whole:
                fitted = self._boost(objective, _runs_to_come(lesson.whole), int(fitted["rounds"][0]))
            learned |= prefixed(f"total{level:.2f}", fitted)
        return learned

    def apply(self, learned: Arrays, features: pl.DataFrame) -> Arrays:
        columns = super().apply(learned, features)
        if all(under(name, learned) for name in _TOTAL_TASKS):
            state, quantiles = state_matrix(features), []
            for name, task in _TOTAL_TASKS.items():
                fitted = under(name, learned)
                quantile = self._predict(fitted, state)
                if "coefficients" in fitted:
                    quantile += _compute_initial_scores(task, fitted, features)
                    if WIN in columns:
                        quantile = task.align_with_win(quantile, columns[WIN], features)
                quantiles.append(quantile)
            known = np.sort(quantiles, axis=0)
            # Quantiles are close to a straight line in the normal score of their level.
            to_come = make_interp_spline(ndtri(_LEVELS), known, k=1)(ndtri(list(TOTAL.values())))
            totals = features["runs"].to_numpy() + np.rint(np.maximum(to_come, 0))
            columns |= dict(zip(TOTAL, totals, strict=True))
        return columns

    def _boost(
        self, objective: dict[str, Any], rows: Matrix, rounds: int, held: Matrix | None = None
    ) -> Arrays:
        import lightgbm

        def build_dataset(matrix: Matrix) -> lightgbm.Dataset:
            return lightgbm.Dataset(matrix.state, matrix.target, init_score=matrix.initial_scores)

        task = f"Growing {objective['objective']} trees"
        callbacks: list[Any] = [lambda now: report(task, now.iteration + 1, rounds)]
        if held:
            callbacks.append(lightgbm.early_stopping(_PATIENCE, verbose=False))
        booster = lightgbm.train(
            _SETTINGS | objective | {"seed": self.seed},
            build_dataset(rows),
            rounds,
            valid_sets=[build_dataset(held)] if held else None,
            callbacks=callbacks,
        )
        report(task, rounds, rounds)
        return {
            "trees": np.frombuffer(booster.model_to_string().encode(), np.uint8),
            "rounds": np.array([booster.best_iteration or rounds]),
        }

    def _predict(self, fitted: Arrays, state: Array) -> Array:
        """Return predictions, or raw scores if `fitted` has an initial model to add to them.

        The latest next-ball results are cached, since each enrichment requests the same ones.
        """
        import lightgbm

        trees = fitted["trees"].tobytes()
        key = hashlib.sha256(trees + state.tobytes()).digest()
        if key in self._recent:
            return self._recent[key]
        booster = lightgbm.Booster(model_str=trees.decode())
        answer = np.asarray(booster.predict(state, raw_score="coefficients" in fitted))
        if answer.ndim == 2:
            self._recent = dict([*self._recent.items(), (key, answer)][-_REMEMBERED:])
        return answer


def _compute_initial_scores(task: BoostingTask, fitted: Arrays, features: pl.DataFrame) -> Array:
    return np.asarray(task.build_terms(features) @ fitted["coefficients"])


def _objective(cases: Cases) -> dict[str, Any]:
    return (
        {"objective": "binary"}
        if cases.classes == 2
        else {"objective": "multiclass", "num_class": cases.classes}
    )


def _matrix(cases: Cases) -> Matrix:
    return Matrix(state_matrix(cases.features), cases.happened)


def _runs_to_come(examples: Examples) -> Matrix:
    features, labels = (part.gather_every(SHARED_LABEL_STRIDE) for part in examples)
    return Matrix(state_matrix(features), (labels["total"] - features["runs"]).to_numpy())
