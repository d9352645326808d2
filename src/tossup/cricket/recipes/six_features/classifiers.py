"""The six classifiers. scikit-learn fits them, and they are kept and run as arrays.

Inputs are standardised, and a chance is that of the class 1.
"""

import warnings
from abc import ABC, abstractmethod
from typing import ClassVar

import numpy as np
from scipy.special import expit

from tossup.common.arrays import Array, chunks
from tossup.common.errors import InputError
from tossup.common.trees import Trees
from tossup.evaluation.protocol import Arrays

FOREST_TREES = 100
NET_STEPS = 50  # in each pass over the rows
_SURE = 0.001  # a pure leaf or neighbourhood is no certainty


class Classifier(ABC):
    setting: ClassVar[str]
    candidates: ClassVar[tuple[float, ...]]

    @abstractmethod
    def fit(self, inputs: Array, won: Array, setting: float, seed: int) -> Arrays: ...

    @abstractmethod
    def _chance(self, fitted: Arrays, inputs: Array) -> Array: ...

    def chance(self, fitted: Arrays, inputs: Array) -> Array:
        return np.asarray(np.clip(self._chance(fitted, inputs), _SURE, 1 - _SURE))


class NaiveBayes(Classifier):
    setting, candidates = "added variance", (1e-3, 0.03, 0.1, 0.3, 1)

    def fit(self, inputs: Array, won: Array, setting: float, seed: int) -> Arrays:
        from sklearn.naive_bayes import GaussianNB

        model = GaussianNB(var_smoothing=setting).fit(inputs, won)
        return {"prior": model.class_prior_, "mean": model.theta_, "variance": model.var_}

    def _chance(self, fitted: Arrays, inputs: Array) -> Array:
        misfit = np.square(inputs[:, None] - fitted["mean"]) / fitted["variance"] + np.log(fitted["variance"])
        lost, won = (np.log(fitted["prior"]) - misfit.sum(axis=2) / 2).T
        return np.asarray(expit(won - lost))


class DecisionTree(Classifier):
    setting = "depth"
    candidates: ClassVar[tuple[float, ...]] = (2, 3, 4, 5, 6, 8)

    def fit(self, inputs: Array, won: Array, setting: float, seed: int) -> Arrays:
        from sklearn.tree import DecisionTreeClassifier

        tree = DecisionTreeClassifier(max_depth=int(setting), min_samples_leaf=200, random_state=seed)
        return Trees.of_forest(tree.fit(inputs, won)).columns()

    def _chance(self, fitted: Arrays, inputs: Array) -> Array:
        trees = Trees(**fitted)
        try:
            trees.check(inputs.shape[1])
        except ValueError as error:
            raise InputError(f"Cannot use this recipe: {error}. Train it again.") from error
        return trees.total(inputs)


class RandomForest(DecisionTree):
    candidates = (4, 6, 8, 12)

    def fit(self, inputs: Array, won: Array, setting: float, seed: int) -> Arrays:
        from sklearn.ensemble import RandomForestClassifier

        # A match's overs are much alike, so a tree loses little by drawing only some of them.
        drawn = min(len(inputs), 5_000)
        forest = RandomForestClassifier(
            FOREST_TREES, max_depth=int(setting), min_samples_leaf=20, max_samples=drawn, random_state=seed
        )
        return Trees.of_forest(forest.fit(inputs, won)).columns()


class Logistic(Classifier):
    setting, candidates = "C", (1e-4, 1e-3, 0.01, 0.1, 1)

    def fit(self, inputs: Array, won: Array, setting: float, seed: int) -> Arrays:
        from sklearn.linear_model import LogisticRegression

        model = LogisticRegression(alpha=1 / setting).fit(inputs, won)
        return {"slopes": model.coef_[0], "intercept": model.intercept_}

    def _chance(self, fitted: Arrays, inputs: Array) -> Array:
        return np.asarray(expit(inputs @ fitted["slopes"] + fitted["intercept"]))


class Neighbours(Classifier):
    setting, candidates = "neighbours", (50, 200, 800)

    def fit(self, inputs: Array, won: Array, setting: float, seed: int) -> Arrays:
        count = min(int(setting), len(won))
        return {"inputs": inputs.astype(np.float32), "won": won.astype(bool), "count": np.array([count])}

    def _chance(self, fitted: Arrays, inputs: Array) -> Array:
        from scipy.spatial import KDTree

        tree, count = KDTree(fitted["inputs"], leafsize=64), fitted["count"][0]
        nearest = (tree.query(inputs[some], count)[1] for some in chunks(len(inputs), 2_000))
        return np.concatenate([fitted["won"][each].mean(axis=1) for each in nearest])


class NeuralNet(Classifier):
    setting, candidates = "L2 penalty", (0.03, 0.3, 3, 10)

    def fit(self, inputs: Array, won: Array, setting: float, seed: int) -> Arrays:
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.neural_network import MLPClassifier

        net = MLPClassifier(
            [16],
            alpha=setting,
            batch_size=max(len(won) // NET_STEPS, 1),
            learning_rate_init=0.005,
            max_iter=20,
            random_state=seed,
        )
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # the short run is meant
            net.fit(inputs, won)
        names = ("hidden", "output", "hidden_bias", "output_bias")
        return dict(zip(names, (*net.coefs_, *net.intercepts_), strict=True))

    def _chance(self, fitted: Arrays, inputs: Array) -> Array:
        hidden = np.maximum(inputs @ fitted["hidden"] + fitted["hidden_bias"], 0)
        return np.asarray(expit(hidden @ fitted["output"] + fitted["output_bias"])[:, 0])


FOREST = "random forest"
CLASSIFIERS: dict[str, Classifier] = {
    "naive Bayes": NaiveBayes(),
    "decision tree": DecisionTree(),
    FOREST: RandomForest(),
    "logistic regression": Logistic(),
    "nearest neighbours": Neighbours(),
    "neural net": NeuralNet(),
}
