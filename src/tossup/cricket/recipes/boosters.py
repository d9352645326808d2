"""CatBoost, LightGBM and XGBoost behind one face. Each is saved in its library's own format, as bytes.

Inputs are a matrix whose first columns are category codes.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np

from tossup.common.arrays import Array
from tossup.cricket.recipes.form import CATEGORIES

PATIENCE = 80
_CODES = len(CATEGORIES)


class Sample(NamedTuple):
    inputs: Array
    target: Array


class Grown(NamedTuple):
    saved: Array
    rounds: int


class Booster(ABC):
    @abstractmethod
    def grow(self, sample: Sample, classes: int, until: Sample | int, seed: int) -> Grown:
        """For a number of rounds, or while the loss on some held-out rows falls."""

    @abstractmethod
    def chances(self, saved: Array, inputs: Array) -> Array:
        """By row and class."""


@dataclass(frozen=True)
class CatBoost(Booster):
    depth: int
    learning_rate: float
    l2_leaf_reg: float
    random_strength: float
    bagging_temperature: float
    iterations: int

    def grow(self, sample: Sample, classes: int, until: Sample | int, seed: int) -> Grown:
        from catboost import CatBoostClassifier

        model = CatBoostClassifier(
            **vars(self) | ({"iterations": until} if isinstance(until, int) else {}),
            loss_function="Logloss" if classes == 2 else "MultiClass",
            bootstrap_type="Bayesian",
            border_count=128,
            random_seed=seed,
            thread_count=1,
            verbose=False,
            allow_writing_files=False,
        )
        if isinstance(until, int):
            model.fit(_pool(*sample))
        else:
            model.fit(_pool(*sample), eval_set=_pool(*until), early_stopping_rounds=PATIENCE)
        with TemporaryDirectory() as folder:
            model.save_model(str(path := Path(folder) / "model.cbm"))
            return Grown(np.fromfile(path, np.uint8), model.tree_count_)

    def chances(self, saved: Array, inputs: Array) -> Array:
        from catboost import CatBoostClassifier

        model = CatBoostClassifier().load_model(blob=saved.tobytes())
        return np.asarray(model.predict_proba(_pool(inputs), thread_count=1))


def _pool(inputs: Array, target: Array | None = None) -> Any:
    from catboost import FeaturesData, Pool

    codes = inputs[:, :_CODES].astype(int).astype(str).astype(object)
    return Pool(
        FeaturesData(np.ascontiguousarray(inputs[:, _CODES:], np.float32), codes), target, thread_count=1
    )


_DEPTH, _RATE, _L2, _ROUNDS, _SHARE = 3, 0.03, 10, 900, 0.8


class LightGBM(Booster):
    def grow(self, sample: Sample, classes: int, until: Sample | int, seed: int) -> Grown:
        import lightgbm

        def rows(some: Sample) -> lightgbm.Dataset:
            return lightgbm.Dataset(*some, categorical_feature=list(range(_CODES)))

        settings = {"objective": "multiclass", "num_class": classes, "max_depth": _DEPTH, "lambda_l2": _L2}
        settings |= {"learning_rate": _RATE, "feature_fraction": _SHARE, "num_leaves": 2**_DEPTH}
        settings |= {"seed": seed, "num_threads": 1, "verbosity": -1}
        if isinstance(until, int):
            model = lightgbm.train(settings, rows(sample), until)
        else:
            stop = lightgbm.early_stopping(PATIENCE, verbose=False)
            model = lightgbm.train(settings, rows(sample), _ROUNDS, [rows(until)], callbacks=[stop])
        return Grown(np.frombuffer(model.model_to_string().encode(), np.uint8), max(model.best_iteration, 1))

    def chances(self, saved: Array, inputs: Array) -> Array:
        import lightgbm

        return np.asarray(lightgbm.Booster(model_str=saved.tobytes().decode()).predict(inputs, num_threads=1))


class XGBoost(Booster):
    def grow(self, sample: Sample, classes: int, until: Sample | int, seed: int) -> Grown:
        import xgboost

        settings = {"objective": "multi:softprob", "num_class": classes, "max_depth": _DEPTH, "lambda": _L2}
        settings |= {
            "eta": _RATE,
            "subsample": _SHARE,
            "colsample_bytree": _SHARE,
            "seed": seed,
            "nthread": 1,
        }
        if isinstance(until, int):
            model = xgboost.train(settings, _matrix(*sample), until)
        else:
            stop = xgboost.callback.EarlyStopping(rounds=PATIENCE, save_best=True)
            held = [(_matrix(*until), "held")]
            model = xgboost.train(
                settings, _matrix(*sample), _ROUNDS, evals=held, callbacks=[stop], verbose_eval=False
            )
        return Grown(np.frombuffer(model.save_raw("ubj"), np.uint8), model.num_boosted_rounds())

    def chances(self, saved: Array, inputs: Array) -> Array:
        import xgboost

        model = xgboost.Booster({"nthread": 1}, model_file=bytearray(saved.tobytes()))
        return np.asarray(model.predict(_matrix(inputs)), np.float64)


def _matrix(inputs: Array, target: Array | None = None) -> Any:
    import xgboost

    kinds = ["c"] * _CODES + ["q"] * (inputs.shape[1] - _CODES)
    return xgboost.DMatrix(inputs, target, feature_types=kinds, enable_categorical=True, nthread=1)
