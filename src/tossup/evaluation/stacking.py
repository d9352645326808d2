"""A meta-learner: one forecast from several models', fitted on forecasts that they made out of sample.

On the scale of a link, it is the best single model plus a linear correction that varies with the stage of
the game. The correction reads that model and its gaps to the others, and a second reads any further signals.
A ridge penalty, chosen by cross-validation over whole matches, shrinks each to nothing if it does not help.
"""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logit

from tossup.common.arrays import Array, softmax
from tossup.evaluation.protocol import Arrays, prefixed, under
from tossup.evaluation.scores import class_log_loss, log_loss

_PENALTIES = (10, 1, 0.3, 0.1, 0.03, 0.01, 0.003, 0.001)
_FOLDS = 3
_SURE = 1e-6  # a member's certainty is read as this close to it
_SMOOTH = 0.1  # of the typical error: the absolute error is rounded off within this, to have a slope


class Link(ABC):
    """A kind of forecast. Arrays are by row and outcome, and a chance or an amount is one outcome."""

    @abstractmethod
    def scores(self, forecast: Array) -> Array: ...

    @abstractmethod
    def forecast(self, scores: Array) -> Array: ...

    @abstractmethod
    def loss(self, scores: Array, actual: Array, unit: float) -> tuple[Array, Array]:
        """Each row's loss, and its slope in each score."""

    def unit(self, scores: Array, actual: Array) -> float:
        """The size of a large change in score."""
        return 1.0


class Chance(Link):
    def scores(self, forecast: Array) -> Array:
        return np.asarray(logit(forecast.clip(_SURE, 1 - _SURE)))

    def forecast(self, scores: Array) -> Array:
        return np.asarray(expit(scores))

    def loss(self, scores: Array, actual: Array, unit: float) -> tuple[Array, Array]:
        chance = self.forecast(scores)
        return log_loss(chance[:, 0], actual), chance - actual[:, None]


class Chances(Link):
    """Of several classes."""

    def scores(self, forecast: Array) -> Array:
        return np.asarray(np.log(forecast.clip(_SURE)))

    def forecast(self, scores: Array) -> Array:
        return softmax(scores)

    def loss(self, scores: Array, actual: Array, unit: float) -> tuple[Array, Array]:
        chances, happened = self.forecast(scores), actual.astype(np.intp)
        losses = class_log_loss(chances, happened)
        chances[np.arange(len(happened)), happened] -= 1
        return losses, chances


class Amount(Link):
    """Fitted by absolute error, so it is a median."""

    def scores(self, forecast: Array) -> Array:
        return forecast

    def forecast(self, scores: Array) -> Array:
        return scores

    def loss(self, scores: Array, actual: Array, unit: float) -> tuple[Array, Array]:
        miss = (scores - actual[:, None]) / unit
        size = np.hypot(miss, _SMOOTH)
        return size[:, 0], miss / size / unit

    def unit(self, scores: Array, actual: Array) -> float:
        return float(np.abs(scores[:, 0] - actual).mean()) or 1.0


class Evidence(NamedTuple):
    """By row, and then as noted."""

    forecasts: Array  # outcome, member
    stage: Array  # how far the row belongs to each stage. A larger column is shrunk less.
    signals: Array  # anything else that might help

    def take(self, rows: Array) -> Evidence:
        return Evidence(*(each[rows] for each in self))


class _Design(NamedTuple):
    base: Array  # by row and outcome
    shared: Array  # by row, outcome and term: the outcomes share a weight
    own: Array  # by row and term: each outcome has a weight of its own

    def scores(self, weights: Array) -> Array:
        shared, own = np.split(weights, [self.shared.shape[-1]])
        pooled = (self.shared.reshape(self.base.size, -1) @ shared).reshape(self.base.shape)
        return np.asarray(self.base + pooled + self.own @ own.reshape(self.own.shape[1], -1))

    def gradient(self, slope: Array) -> Array:
        return np.append(np.tensordot(slope, self.shared, 2), self.own.T @ slope)

    def take(self, rows: Array) -> _Design:
        return _Design(*(each[rows] for each in self))


def fit_stack(link: Link, evidence: Evidence, actual: Array, match: Array) -> Arrays:
    """`match` numbers each row's match. The result has `best`, the member that the correction starts from."""
    scores = link.scores(evidence.forecasts)
    unit = link.unit(scores.mean(axis=-1), actual)
    best = np.argmin([link.loss(each, actual, unit)[0].mean() for each in np.moveaxis(scores, -1, 0)])
    fitted, base = {"best": np.array([best])}, scores[..., best]
    for step, terms in _steps(scores, evidence.signals, int(best)).items():
        scales = {}
        for name, each in terms.items():
            size = np.sqrt(np.square(each).mean(axis=tuple(range(each.ndim - 1))))
            scales[name] = unit / np.where(size > _SURE, size, np.inf)
        design = _design(base, terms, scales, evidence.stage)
        found = _ridge(link, design, actual, match, unit)
        fitted, base = fitted | prefixed(step, scales | found), design.scores(found["weights"])
    return fitted


def stacked_forecast(link: Link, fitted: Arrays, evidence: Evidence) -> Array:
    """By row and outcome."""
    scores, best = link.scores(evidence.forecasts), int(fitted["best"][0])
    base = scores[..., best]
    for step, terms in _steps(scores, evidence.signals, best).items():
        own = under(step, fitted)
        base = _design(base, terms, own, evidence.stage).scores(own["weights"])
    return link.forecast(base)


def _steps(scores: Array, signals: Array, best: int) -> dict[str, Arrays]:
    """Signals come second, with a penalty of their own, so that idle ones cost the members nothing."""
    shared = scores - scores[..., [best]] * (np.arange(scores.shape[-1]) != best)
    if shared.shape[1] > 1:  # among classes only differences matter
        shared -= shared.mean(axis=1, keepdims=True)
    steps = {"members": {"shared": shared, "own": np.ones((len(signals), 1))}}
    return steps | ({"signals": {"shared": shared[..., :0], "own": signals}} if signals.size else {})


def _design(base: Array, terms: Arrays, scales: Arrays, stage: Array) -> _Design:
    staged = (
        np.einsum("n...t,t,ns->n...ts", each, scales[name], stage).reshape(*each.shape[:-1], -1)
        for name, each in terms.items()
    )
    return _Design(base, *staged)


def _ridge(link: Link, design: _Design, actual: Array, match: Array, unit: float) -> Arrays:
    zero = np.zeros_like(design.gradient(design.base))

    def descend(rows: _Design, happened: Array, penalty: float, start: Array) -> Array:
        def objective(weights: Array) -> tuple[float, Array]:
            losses, slope = link.loss(rows.scores(weights), happened, unit)
            return (
                float(losses.mean() + penalty / 2 * weights @ weights),
                rows.gradient(slope) / len(losses) + penalty * weights,
            )

        return np.asarray(minimize(objective, start, jac=True, method="L-BFGS-B", tol=1e-6).x)

    losses = np.zeros(len(_PENALTIES))
    fold = np.unique(match, return_inverse=True)[1] % _FOLDS
    for left_out in (fold == each for each in range(_FOLDS if fold.max() + 1 == _FOLDS else 0)):
        taught, tried, weights = design.take(~left_out), design.take(left_out), zero
        for at, penalty in enumerate(_PENALTIES):
            weights = descend(taught, actual[~left_out], penalty, weights)
            losses[at] += link.loss(tried.scores(weights), actual[left_out], unit)[0].sum()
    penalty = _PENALTIES[int(losses.argmin())]
    return {"penalty": np.array([penalty]), "weights": descend(design, actual, penalty, zero)}
