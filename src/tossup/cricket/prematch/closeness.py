"""Narrowing the margins that the engine gives before the first ball.

The engine draws the two innings apart, but both are played on one pitch and a side that is ahead takes
fewer risks, so real finishes are closer. Given who wins, the chance p of a margin m becomes proportional
to p * exp(a ln p + b x + c x^2 + d x ln w), where x is m over its scale and w the chance of that win.
Nobody's chance of winning changes.
"""

import numpy as np

from tossup.common.arrays import Array, softmax

RUNS, WICKETS = 0, 1
TERMS = 4
_SCALE = (50.0, 5.0)
_TINY = 1e-12
_RIDGE = 1.0
_STEPS = 25


def _terms(chances: Array, kind: int) -> Array:
    """By row, margin and term."""
    won = chances.sum(axis=1, keepdims=True) + _TINY
    x = np.broadcast_to(np.log1p(np.arange(chances.shape[1]) / _SCALE[kind]), chances.shape)
    return np.stack([np.log(chances / won + _TINY), x, x**2, x * np.log(won)], axis=-1)


def _given_the_win(chances: Array, terms: Array, weights: Array) -> Array:
    return softmax(np.where(chances > 0, terms[..., 0] + terms @ weights, np.log(_TINY) * 100))


def narrowed(chances: Array, kind: int, weights: Array) -> Array:
    """`chances` is by row and margin, and each row keeps its sum."""
    if not weights.any():
        return chances
    return np.asarray(
        chances.sum(axis=1, keepdims=True) * _given_the_win(chances, _terms(chances, kind), weights)
    )


def fit(chances: Array, kind: int, margins: Array) -> Array:
    """The likeliest weights for the margins that happened, by Newton's method from none."""
    possible = np.flatnonzero(margins < chances.shape[1])
    possible = possible[chances[possible, margins[possible]] > _TINY]
    terms, weights = _terms(chances[possible], kind), np.zeros(TERMS)
    seen = terms[np.arange(len(possible)), margins[possible]]
    for _ in range(_STEPS):
        now = _given_the_win(chances[possible], terms, weights)
        mean = np.einsum("nm,nmt->nt", now, terms)
        flat = terms.reshape(-1, TERMS)
        curvature = (flat * now.reshape(-1, 1)).T @ flat - mean.T @ mean + _RIDGE * np.eye(TERMS)
        step = np.linalg.solve(curvature, (seen - mean).sum(axis=0) - _RIDGE * weights)
        weights += step / max(1, np.abs(step).max() / 0.5)
        if np.abs(step).max() < 1e-4:
            break
    return weights
