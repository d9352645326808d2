"""The sequence model: one LSTM reads a T20 match from its first ball."""

from typing import ClassVar

import numpy as np
import polars as pl
from scipy.special import expit

from tossup.common.arrays import Array
from tossup.common.errors import InputError
from tossup.common.extras import require_extra
from tossup.cricket.recipes import lstm_net
from tossup.cricket.recipes.lstm_net import Balls
from tossup.cricket.recipes.match_state import NEEDED, state_matrix
from tossup.cricket.recipes.projector import Projection, Projector
from tossup.cricket.recipes.recipe import FAMILY, MIN_MATCHES
from tossup.cricket.state.balls import ALL_OUT, CLASSES
from tossup.evaluation.caching import digest, source_digest
from tossup.evaluation.protocol import Arrays, Examples, prefixed, under
from tossup.evaluation.results import versions

_MATCHES_AT_ONCE = 128
_READ_WHOLE = 0.99  # of the matches in training; the longest lose their last deliveries, to save padding
_BESIDE_THE_STATE = (
    *(each.log1p() for each in (pl.col("balls_left"), NEEDED, ALL_OUT - pl.col("wickets"))),
    *(pl.col("last_ball") == ball for ball in range(len(CLASSES))),
)


def t20_only(features: pl.DataFrame, labels: pl.DataFrame) -> Examples:
    examples = Examples(features, labels).filter(features.select(FAMILY == "t20").to_series())
    if examples.features["match_id"].n_unique() < MIN_MATCHES:
        raise InputError(
            f"The LSTM is for T20 and the Hundred, and needs at least {MIN_MATCHES} finished matches of "
            "those to train on. Ingest more, or for one-day cricket use linear."
        )
    return examples


class Lstm(Projector):
    """A match's rows must be together and in order, from its first ball."""

    layers: ClassVar[tuple[int, ...]] = (64,)
    max_epochs: ClassVar[int] = 150

    def fit(self, features: pl.DataFrame, labels: pl.DataFrame, tuning: Examples | None = None) -> None:
        require_extra("train", "Training the LSTM", "jax", "optax")
        super().fit(*t20_only(features, labels), tuning)

    def tune(self, examples: Examples, held: Examples) -> Arrays:
        return self._descend(examples, held, self.max_epochs)

    def train(self, examples: Examples, chosen: Arrays) -> Arrays:
        return self._descend(examples, None, int(chosen["epochs"][0]))

    def project(self, fitted: Arrays, features: pl.DataFrame) -> Projection:
        # In double precision, so that a rounded total does not depend on which matches share a batch.
        weights = {name: each.astype(np.float64) for name, each in under("net", fitted).items()}
        batches = features.with_columns(batch=pl.col("match_id").rle_id() // _MATCHES_AT_ONCE)
        found = []
        for batch in batches.partition_by("batch"):
            places = _places(batch)
            inputs = (_inputs(batch) - fitted["centre"].astype(np.float64)) / fitted["scale"]
            padded = (_padded(each, places, 0) for each in (inputs, batch["balls_left"].to_numpy()))
            found.append([each[places] for each in lstm_net.forward(np, lstm_net.loop, weights, *padded)])
        logit, to_come = np.hstack(found)
        return Projection(expit(logit), to_come)

    def signature(self) -> str:
        source = source_digest(lstm_net.__name__, f"{__package__}.lstm_descent")
        return digest(super().signature(), source, versions("jax", "optax"))

    def _descend(self, examples: Examples, held: Examples | None, epochs: int) -> Arrays:
        from tossup.cricket.recipes.lstm_descent import descend, initial

        sample = _inputs(examples.features.gather_every(len(examples.features) // 100_000 + 1))
        centre = sample.mean(axis=0, dtype=np.float64).astype(np.float32)
        # An input that never varied is ignored, and a rare one is not blown up.
        scale = np.where(np.ptp(sample, axis=0) > 0, np.maximum(sample.std(axis=0), 0.2), np.inf)

        def balls(some: Examples) -> Balls:
            places, inputs = _places(some.features), (_inputs(some.features) - centre) / scale
            known = (_padded(each, places, 0) for each in (inputs, some.features["balls_left"].to_numpy()))
            labels = (_padded(each, places, np.nan) for each in Projection.happened(some))
            steps = int(np.quantile(np.bincount(places[1]), _READ_WHOLE))
            return Balls(*(each[:steps].astype(np.float32, copy=False) for each in (*known, *labels)))

        rng = np.random.default_rng(self.seed)
        found = descend(
            initial(len(centre), self.layers, rng), balls(examples), held and balls(held), epochs, rng
        )
        record = {"epochs": np.array([found.epochs]), "losses": found.losses} if held else {}
        return prefixed("net", found.weights) | {"centre": centre, "scale": scale} | record


class DeepLstm(Lstm):
    layers = (64, 64)


def _inputs(features: pl.DataFrame) -> Array:
    named = (each.cast(pl.Float32).alias(str(number)) for number, each in enumerate(_BESIDE_THE_STATE))
    return np.hstack([state_matrix(features), features.select(named).to_numpy()])


def _places(features: pl.DataFrame) -> tuple[Array, Array]:
    """Each row's step and match."""
    step, match = features.select(pl.row_index().over("match_id"), pl.col("match_id").rle_id())
    return step.to_numpy(), match.to_numpy()


def _padded(values: Array, places: tuple[Array, Array], fill: float) -> Array:
    padded = np.full((*(each.max() + 1 for each in places), *values.shape[1:]), fill, values.dtype)
    padded[places] = values
    return padded
