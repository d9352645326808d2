"""Scores of forecasts, one for each observation, so that a caller can resample them by match.

Lower is better, except for `covered`.
"""

import numpy as np

from tossup.common.arrays import Array

FLOOR = 1e-15
"""The least chance that a log loss gives to what happened, so that one miss is not infinite."""


def log_loss(chance: Array, happened: Array) -> Array:
    """-ln of the chance given to what happened. `happened` is 1, 0 or a fraction; NaN gives NaN."""
    yes, no = np.maximum(chance, FLOOR), np.maximum(1 - chance, FLOOR)
    return np.asarray(np.negative(happened * np.log(yes) + (1 - happened) * np.log(no)))


def class_log_loss(chances: Array, happened: Array) -> Array:
    """-ln of the chance of the class that happened. `chances` is by row and class."""
    return np.negative(np.log(np.maximum(chances[np.arange(len(happened)), happened], FLOOR)))


def brier(chance: Array, happened: Array) -> Array:
    """The squared gap between a chance and its outcome."""
    return np.asarray(np.square(chance - happened))


def absolute_error(forecast: Array, actual: Array) -> Array:
    return np.abs(np.subtract(forecast, actual, dtype=np.float64))


def covered(low: Array, high: Array, actual: Array) -> Array:
    """Whether each interval, ends included, held the outcome."""
    return np.logical_and(low <= actual, actual <= high)


def class_brier(chances: Array, happened: Array) -> Array:
    """The squared gaps summed over the classes. `chances` is by row and class."""
    return np.asarray(np.square(chances).sum(axis=1) - 2 * chances[np.arange(len(happened)), happened] + 1)


def crps(quantiles: Array, levels: Array, actual: Array) -> Array:
    """The continuous ranked probability score: twice the pinball loss, integrated over the levels.

    `quantiles` is by row and level. The trapezoid rule is used, with no loss at levels 0 and 1.
    """
    miss = actual[:, None] - quantiles
    pinball = np.maximum(levels * miss, (levels - 1) * miss)
    edges = np.concatenate([[0], levels, [1]])
    return np.asarray(pinball @ (edges[2:] - edges[:-2]))
