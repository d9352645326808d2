"""Fitting the LSTM with Adam."""

from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax

from tossup.common.arrays import Array, chunks
from tossup.common.progress import report
from tossup.cricket.recipes.lstm_net import GATES, Balls, Weights, forward

_BATCH, _PATIENCE = 128, 10
_RUNS_PER_NAT = 50  # brings the two heads' losses to about the same size
_OPTIMISER = optax.adam(1e-3)


class Descent(NamedTuple):
    weights: Weights
    epochs: int
    losses: Array  # by epoch, then training and held-out matches, then log loss and RMSE


def initial(inputs: int, layers: tuple[int, ...], rng: np.random.Generator) -> Weights:
    weights = {"heads": np.zeros((layers[-1], 2)), "heads_bias": np.zeros(2)}
    for layer, (before, units) in enumerate(zip((inputs, *layers), layers, strict=False)):
        weights[f"in{layer}"] = rng.normal(0, 0.5 * before**-0.5, (before, len(GATES) * units))
        weights[f"back{layer}"] = np.linalg.qr(rng.normal(size=(len(GATES) * units, units)))[0].T
        weights[f"bias{layer}"] = np.repeat([gate == "keep" for gate in GATES], units)
    return {name: each.astype(np.float32) for name, each in weights.items()}


def descend(
    weights: Weights, train: Balls, held: Balls | None, epochs: int, rng: np.random.Generator
) -> Descent:
    """With held-out matches, stop when their loss has long not fallen, and keep the best epoch's weights."""
    state, matches = _OPTIMISER.init(weights), train.won.shape[1]
    size, task = min(_BATCH, matches), "Training the LSTM" if held else "Refitting the LSTM"
    best, least, losses = (weights, 0), np.inf, []
    for epoch in range(1, epochs + 1):
        sums = []
        for batch in np.resize(rng.permutation(matches), (round(matches / size), size)):
            weights, state, summed = _update(weights, state, _some(train, batch))
            sums.append(summed)
        losses.append([_means(np.sum(sums, axis=0)), _held_out(weights, held) if held else (np.nan, np.nan)])
        report(task, epoch, epochs)
        if held is None or _combined(*losses[-1][1]) < least:
            best, least = (weights, epoch), _combined(*losses[-1][1])
        elif epoch - best[1] >= _PATIENCE:
            break
    report(task, epochs, epochs)
    return Descent({name: np.asarray(each) for name, each in best[0].items()}, best[1], np.array(losses))


def _some(balls: Balls, matches: Array) -> Balls:
    return Balls(*(each.take(matches, axis=1) for each in balls))


def _scan(step: Any, carried: Any, series: Any) -> Any:
    """Working a step out again on the way back is quicker than storing its gates."""
    return jax.lax.scan(jax.checkpoint(step, prevent_cse=False), carried, series)


@jax.jit
def _sums(weights: Weights, balls: Balls) -> Any:
    """For each head, the loss summed over the deliveries that have its label, and their number."""
    logit, to_come = forward(jnp, _scan, weights, balls.inputs, balls.balls_left)
    heads = (
        (optax.sigmoid_binary_cross_entropy(logit, jnp.nan_to_num(balls.won)), ~jnp.isnan(balls.won)),
        (jnp.square(to_come - jnp.nan_to_num(balls.to_come)), ~jnp.isnan(balls.to_come)),
    )
    return jnp.array([[(loss * mask).sum(), mask.sum()] for loss, mask in heads])


def _means(sums: Any) -> tuple[Any, Any]:
    log_loss, squared = sums[:, 0] / sums[:, 1].clip(1)
    return log_loss, (squared + 1e-6) ** 0.5


def _combined(log_loss: Any, rmse: Any) -> Any:
    return log_loss + rmse / _RUNS_PER_NAT


def _held_out(weights: Weights, held: Balls) -> tuple[Any, Any]:
    matches = np.arange(held.won.shape[1])
    batches = (_some(held, matches[some]) for some in chunks(len(matches), _BATCH))
    return _means(np.sum([_sums(weights, batch) for batch in batches], axis=0))


@jax.jit
def _update(weights: Weights, state: Any, batch: Balls) -> Any:
    def objective(weights: Weights) -> Any:
        sums = _sums(weights, batch)
        return _combined(*_means(sums)), sums

    gradient, sums = jax.grad(objective, has_aux=True)(weights)
    updates, state = _OPTIMISER.update(gradient, state)
    return optax.apply_updates(weights, updates), state, sums
