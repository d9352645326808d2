"""Correcting chances on held-out rows."""

import numpy as np
from scipy.optimize import isotonic_regression, minimize_scalar

from tossup.common.arrays import Array, softmax
from tossup.evaluation.scores import FLOOR, class_log_loss

_STEPS = 50


def tempered(chances: Array, temperature: float) -> Array:
    """Chances by row and class, with their logits divided by `temperature`."""
    return softmax(np.log(np.maximum(chances, FLOOR)) / temperature)


def fit_temperature(chances: Array, happened: Array) -> float:
    found = minimize_scalar(
        lambda temperature: class_log_loss(tempered(chances, temperature), happened).mean(),
        bounds=(0.25, 4),
        method="bounded",
        options={"xatol": 1e-3},
    )
    return float(found.x)


def fit_isotonic(chance: Array, happened: Array) -> Array:
    """The knots of a rising map from chance to frequency, for `np.interp(chance, *knots)`.

    The map joins the centres of the isotonic fit's steps, and runs from (0, 0) to (1, 1), so a step in
    which every forecast came true does not become a certainty.
    """
    edges = np.unique(np.quantile(chance, np.arange(1, _STEPS) / _STEPS))
    bins = np.unique(np.searchsorted(edges, chance), return_inverse=True)[1]
    rows = np.bincount(bins)
    fitted = isotonic_regression(np.bincount(bins, happened) / rows, weights=rows)
    starts = fitted.blocks[:-1]
    centre, frequency = np.add.reduceat(np.bincount(bins, chance), starts) / fitted.weights, fitted.x[starts]
    inner = (frequency > 0) & (frequency < 1)
    return np.array([[0, *centre[inner], 1], [0, *frequency[inner], 1]])
