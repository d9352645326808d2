"""Fitting a net by gradient descent."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import optax
from scipy.linalg import block_diag

from tossup.common.arrays import Array
from tossup.common.progress import report
from tossup.cricket.engine.net import Net, Weights, forward

Batch = Mapping[str, Any]
Run = Callable[[Any], Any]
Loss = Callable[[Run, Mapping[str, Batch]], Any]
"""The mean loss of a batch from each table, given a function that runs every member on features."""


@dataclass(frozen=True)
class Schedule:
    hidden: tuple[int, ...]
    epochs: float
    batch: int  # rows of the longest table
    rate: float
    decay: float
    skip_decay: float = 0.0
    members: int = 1
    linear_inputs: int = 0  # so many of the last inputs bypass the hidden layers
    min_steps: int = 300


def fit(
    task: str,
    tables: Mapping[str, Batch],
    loss: Loss,
    start: Array,
    schedule: Schedule,
    rng: np.random.Generator,
) -> Net:
    """Fit a net whose outputs begin at `start`. Columns named `*features` are its inputs."""
    inputs = [
        column for table in tables.values() for name, column in table.items() if name.endswith("features")
    ]
    sample = np.concatenate([column[:: len(column) // 100_000 + 1] for column in inputs], dtype=np.float64)
    centre = sample.mean(axis=0).astype(np.float32)
    # A feature that never varied in training is ignored, and one that barely did is not blown up.
    scale = np.where(np.ptp(sample, axis=0) > 0, np.maximum(sample.std(axis=0), 0.02), np.inf).astype(
        np.float32
    )

    lengths = {name: len(next(iter(table.values()))) for name, table in tables.items()}
    steps = max(int(schedule.epochs * max(lengths.values()) / schedule.batch), schedule.min_steps)
    weights = _initial(len(centre), start, schedule, rng)
    optimiser = optax.chain(
        optax.clip_by_global_norm(5.0),
        optax.scale_by_adam(),
        optax.add_decayed_weights(schedule.decay, {name: name.startswith("w") for name in weights}),
        optax.add_decayed_weights(schedule.skip_decay, {name: name == "skip" for name in weights}),
        optax.scale_by_learning_rate(
            optax.warmup_cosine_decay_schedule(0, schedule.rate, steps // 20, steps)
        ),
    )

    def objective(weights: Weights, batches: Mapping[str, Batch]) -> Any:
        return loss(lambda features: forward(jnp, weights, (features - centre) / scale), batches)

    @jax.jit
    def step(weights: Weights, state: Any, batches: Mapping[str, Batch]) -> Any:
        updates, state = optimiser.update(jax.grad(objective)(weights, batches), state, weights)
        return optax.apply_updates(weights, updates), state

    state = optimiser.init(weights)
    orders = {name: rng.permutation(length) for name, length in lengths.items()}
    for done in range(steps):
        places = done * schedule.batch + np.arange(schedule.batch)
        rows = {name: order.take(places, mode="wrap") for name, order in orders.items()}
        batches = {
            name: {key: column.take(rows[name], axis=0) for key, column in table.items()}
            for name, table in tables.items()
        }
        weights, state = step(weights, state, batches)
        report(task, done + 1, steps)
    return _unstandardised({name: np.asarray(each) for name, each in weights.items()}, centre, scale)


def _initial(inputs: int, start: Array, schedule: Schedule, rng: np.random.Generator) -> Weights:
    members, sizes = schedule.members, (inputs - schedule.linear_inputs, *schedule.hidden)
    weights = {
        "skip": np.zeros((members, inputs, len(start))),
        "bias": np.tile(start, (members, 1, 1)),
        f"w{len(schedule.hidden)}": np.zeros((members, sizes[-1], len(start))),
    }
    for layer, (before, after) in enumerate(pairwise(sizes)):
        weights[f"w{layer}"] = rng.normal(0, before**-0.5, (members, before, after))
        weights[f"b{layer}"] = np.zeros((members, 1, after))
    return {name: each.astype(np.float32) for name, each in weights.items()}


def _unstandardised(weights: Weights, centre: Array, scale: Array) -> Net:
    for matrix, bias in (("w0", "b0"), ("skip", "bias")):
        seen = slice(weights[matrix].shape[1])
        weights[matrix] = weights[matrix] / scale[seen, None]
        weights[bias] = weights[bias] - (centre[seen] @ weights[matrix])[:, None]
    return Net(_averaged(weights))


def _averaged(weights: Weights) -> Weights:
    """One wide net that gives the members' mean output."""
    members, last = len(weights["skip"]), sum(name.startswith("w") for name in weights) - 1
    wide = {name: weights[name].mean(axis=0) for name in ("skip", "bias")}
    for layer in range(last):
        wide[f"w{layer}"] = block_diag(*weights[f"w{layer}"]) if layer else np.hstack(weights["w0"])
        wide[f"b{layer}"] = np.hstack(weights[f"b{layer}"])
    return wide | {f"w{last}": np.vstack(weights[f"w{last}"]) / np.float32(members)}
