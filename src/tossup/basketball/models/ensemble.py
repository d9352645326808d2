"""The `efficiency-ensemble` recipe, and stacking it with the default forecaster."""

from collections.abc import Mapping
from copy import copy

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from tossup.basketball.models.model import Model, log_odds, logistic
from tossup.basketball.strength.features import AVERAGES
from tossup.common.arrays import Array
from tossup.common.errors import InputError
from tossup.common.extras import require_extra
from tossup.common.trees import Trees
from tossup.evaluation.protocol import Arrays, prefixed, under

MEMBERS = {"logistic": 0.2, "xgboost": 0.5, "forest": 0.3}
_TREES = 300
_MIN_GAMES = 30
_HELD_OUT = 0.3  # the latest seasons, as a share of them all, on which a blend is learned


def _held_out(season: Array) -> Array:
    seasons = np.unique(season)
    if len(seasons) < 2:
        raise InputError("Learning a blend needs two earlier seasons. Add some, or choose fixed weights.")
    return np.asarray(season >= seasons[-max(1, round(_HELD_OUT * len(seasons)))])


class Ensemble(Model):
    """Logistic regression, XGBoost and a random forest on differences of season averages."""

    columns = tuple(AVERAGES)

    def __init__(self, *, learned: bool = False, seed: int = 0) -> None:
        self.learned, self.seed = learned, seed
        self.blend = np.array(list(MEMBERS.values()))

    def learn(self, gaps: Array, margin: Array, season: Array) -> None:
        require_extra("recipes", "Fitting efficiency-ensemble", "sklearn", "xgboost")
        boxed = gaps.any(axis=1)
        gaps, won, season = gaps[boxed], margin[boxed] > 0, season[boxed]
        if len(gaps) < _MIN_GAMES:
            raise InputError(
                f"efficiency-ensemble needs {_MIN_GAMES} earlier games with box scores, and there "
                f"are {len(gaps)}. Add the detailed results, or use the default model."
            )
        if self.learned:
            later = _held_out(season)
            self._fit_members(gaps[~later], won[~later])
            chances = self.members(gaps[later])
            self.blend = minimize(
                lambda blend: np.square(chances @ blend - won[later]).sum(),
                list(MEMBERS.values()),
                bounds=[(0, 1)] * len(MEMBERS),
                constraints={"type": "eq", "fun": lambda blend: blend.sum() - 1},
            ).x
        self._fit_members(gaps, won)

    def _fit_members(self, gaps: Array, won: Array) -> None:
        from sklearn.ensemble import RandomForestClassifier
        from xgboost import XGBClassifier

        gaps, won = np.vstack([gaps, -gaps]), np.concatenate([won, ~won])
        size = np.where(gaps.any(axis=0), gaps.std(axis=0), 1)
        self.slopes = logistic(gaps / size, won, np.zeros(len(size)), 1) / size
        booster = XGBClassifier(
            n_estimators=_TREES,
            learning_rate=0.02,
            max_depth=4,
            subsample=0.8,
            colsample_bytree=0.8,
            base_score=0.5,
            random_state=self.seed,
            n_jobs=1,
        )
        self.boosted = Trees.of_booster(booster.fit(gaps, won).get_booster())
        forest = RandomForestClassifier(_TREES, max_depth=8, random_state=self.seed)
        self.forest = Trees.of_forest(forest.fit(gaps, won))

    def members(self, gaps: Array) -> Array:
        """By game and member. Trees are not symmetric, so each is asked both ways round."""

        def one_way(some: Array) -> Array:
            return np.column_stack(
                [expit(some @ self.slopes), expit(self.boosted.total(some)), self.forest.total(some)]
            )

        return np.asarray((one_way(gaps) + 1 - one_way(-gaps)) / 2)

    def chance(self, gaps: Array) -> Array:
        return np.asarray(self.members(gaps) @ self.blend / self.blend.sum())

    def weights(self) -> dict[str, float]:
        return dict(zip(MEMBERS, self.blend.tolist(), strict=True))

    def state(self) -> Arrays:
        trees = prefixed("boosted", self.boosted.columns()) | prefixed("forest", self.forest.columns())
        return {"blend": self.blend, "slopes": self.slopes, **trees}

    def restore(self, state: Mapping[str, Array]) -> None:
        self.blend, self.slopes = (
            state["blend"].reshape(len(MEMBERS)),
            state["slopes"].reshape(len(self.columns)),
        )
        self.boosted, self.forest = Trees(**under("boosted", state)), Trees(**under("forest", state))
        for trees in (self.boosted, self.forest):
            trees.check(len(self.columns))


class Stack(Model):
    """A logistic regression on two models' logits, fitted on seasons that neither had seen."""

    def __init__(self, first: Model, second: Model) -> None:
        self.parts = {"ratings": first, "ensemble": second}
        self.columns = (*first.columns, *second.columns)

    def _shares(self, gaps: Array) -> list[tuple[Model, Array]]:
        first, second = self.parts.values()
        return list(zip((first, second), np.hsplit(gaps, [len(first.columns)]), strict=True))

    def learn(self, gaps: Array, margin: Array, season: Array) -> None:
        later, logits = _held_out(season), []
        for model, some in self._shares(gaps):
            earlier = copy(model)
            earlier.learn(some[~later], margin[~later], season[~later])
            logits.append(log_odds(earlier.chance(some[later])))
            model.learn(some, margin, season)
        self.blend = logistic(np.column_stack(logits), margin[later] > 0, np.array([1.0, 0.0]), 10)

    def chance(self, gaps: Array) -> Array:
        logits = [log_odds(model.chance(some)) for model, some in self._shares(gaps)]
        return np.asarray(expit(np.column_stack(logits) @ self.blend))

    def weights(self) -> dict[str, float]:
        return dict(zip(self.parts, self.blend.tolist(), strict=True))

    def state(self) -> Arrays:
        first, second = (prefixed(name, model.state()) for name, model in self.parts.items())
        return {"blend": self.blend, **first, **second}

    def restore(self, state: Mapping[str, Array]) -> None:
        self.blend = state["blend"].reshape(len(self.parts))
        for name, model in self.parts.items():
            model.restore(under(name, state))
