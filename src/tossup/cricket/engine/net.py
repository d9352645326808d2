"""A small neural net, written once: JAX differentiates it and NumPy runs it."""

from dataclasses import dataclass
from functools import cached_property
from types import ModuleType
from typing import Any

import numpy as np

from tossup.common.arrays import Array, chunks

Weights = dict[str, Any]
"""`skip` and `bias`, then `w0`, `b0`, `w1`... In training, each has a first axis for the members."""

_CHUNK = 1024  # rows whose hidden units fit the processor's cache


def forward(xp: ModuleType, weights: Weights, inputs: Any) -> Any:
    """A linear map of the inputs plus that of the last hidden layer, which may see only the first."""
    hidden, layer = inputs[:, : weights["w0"].shape[-2]], 0
    while f"b{layer}" in weights:
        hidden = hidden @ weights[f"w{layer}"]
        hidden += weights[f"b{layer}"]
        hidden = xp.maximum(hidden, xp.zeros(hidden.shape[-1], hidden.dtype))  # twice as fast as with 0
        layer += 1
    return hidden @ weights[f"w{layer}"] + inputs @ weights["skip"] + weights["bias"]


@dataclass(frozen=True)
class Net:
    """Weights that take features as they come: their standardisation is folded into the first layer."""

    weights: Weights

    @cached_property
    def _double(self) -> Weights:
        return {name: each.astype(np.float64) for name, each in self.weights.items()}

    def __call__(self, features: Array) -> Array:
        """The outputs, computed in the precision of `features`."""
        weights = self._double if features.dtype == np.float64 else self.weights
        if len(features) <= _CHUNK:
            return np.asarray(forward(np, weights, features))
        return np.concatenate(
            [forward(np, weights, features[rows]) for rows in chunks(len(features), _CHUNK)]
        )
