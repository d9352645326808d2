"""An LSTM with two heads, written once: JAX differentiates it and NumPy runs it."""

from collections.abc import Callable
from functools import partial
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

Weights = dict[str, Any]
"""`in0`, `back0` and `bias0` for the first layer's four gates, and so on; then `heads` and `heads_bias`."""

GATES = ("admit", "keep", "show", "news")


class Balls(NamedTuple):
    """By delivery, or once padded by step and match. A label that does not exist is NaN, as is padding's."""

    inputs: Any
    balls_left: Any
    won: Any  # by the batting side
    to_come: Any


def loop(step: Callable[[Any, Any], Any], carried: Any, series: Any) -> Any:
    """`jax.lax.scan` for NumPy."""
    outputs = []
    for each in series:
        carried, output = step(carried, each)
        outputs.append(output)
    return carried, np.stack(outputs)


def forward(
    xp: ModuleType, scan: Callable[..., Any], weights: Weights, inputs: Any, balls_left: Any
) -> tuple[Any, Any]:
    """By step and match: the logit of a win by the batting side, and the runs to come."""
    hidden, layer = inputs, 0
    while f"in{layer}" in weights:
        own = [weights[f"{name}{layer}"] for name in ("in", "back", "bias")]
        start = xp.zeros((inputs.shape[1], len(own[1])), inputs.dtype)
        hidden = scan(partial(_step, xp, *own), (start, start), hidden)[1]
        layer += 1
    heads = hidden @ weights["heads"] + weights["heads_bias"]
    # As a rate, so that the head need not learn to multiply. The last ball can still go for six.
    return heads[..., 0], (1 + heads[..., 1]) * (balls_left + 6)


def _step(xp: ModuleType, into: Any, back: Any, bias: Any, carried: Any, inputs: Any) -> Any:
    hidden, cell = carried
    *gates, news = xp.split(inputs @ into + hidden @ back + bias, len(GATES), axis=1)
    admit, keep, show = (0.5 + 0.5 * xp.tanh(0.5 * gate) for gate in gates)  # the logistic function
    cell = keep * cell + admit * xp.tanh(news)
    hidden = show * xp.tanh(cell)
    return (hidden, cell), hidden
