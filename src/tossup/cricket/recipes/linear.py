"""The LSTM's rivals: logistic and linear regression on the state, with a model for each innings."""

import numpy as np
import polars as pl

from tossup.common.arrays import Array
from tossup.cricket.recipes.match_state import state_matrix
from tossup.cricket.recipes.projector import Projection, Projector
from tossup.cricket.recipes.rung import wins
from tossup.cricket.recipes.simple import Logistic
from tossup.evaluation.caching import digest
from tossup.evaluation.protocol import Arrays, Examples, prefixed, under

_STRIDE = 7  # an innings' rows share their labels, so a few of them teach as much as all


class Linear(Projector):
    libraries = Logistic.libraries

    def train(self, examples: Examples, chosen: Arrays) -> Arrays:
        from sklearn.linear_model import Ridge

        fitted: Arrays = {}
        for innings in (1, 2):
            rows = examples.filter(examples.features["innings"] == innings)
            won, ended = (_thinned(rows, label) for label in ("batting_first_won", "total"))
            if len(won.labels):
                fitted |= prefixed(f"win{innings}", Logistic().train(wins(won), {}))
            if len(ended.labels):
                line = Ridge().fit(_terms(ended.features), Projection.happened(ended).to_come)
                fitted[f"total{innings}"] = np.append(line.coef_, line.intercept_)
        return fitted

    def project(self, fitted: Arrays, features: pl.DataFrame) -> Projection:
        found = Projection(*np.full((2, len(features)), np.nan))
        for innings in (1, 2):
            rows = features["innings"].to_numpy() == innings
            if logistic := under(f"win{innings}", fitted):
                found.win[rows] = Logistic().chances(logistic, features.filter(rows))[:, 1]
            if (line := fitted.get(f"total{innings}")) is not None:
                found.to_come[rows] = _terms(features.filter(rows)) @ line[:-1] + line[-1]
        return found

    def signature(self) -> str:
        return digest(super().signature(), Logistic().signature())


def _terms(features: pl.DataFrame) -> Array:
    """The state, and its product with the overs left, since most of it bears on a rate of scoring."""
    state = state_matrix(features).astype(np.float64)
    return np.hstack([state, state * features.select(pl.col("balls_left") / 6).to_numpy()])


def _thinned(examples: Examples, label: str) -> Examples:
    labelled = examples.filter(examples.labels[label].is_not_null())
    return Examples(*(part.gather_every(_STRIDE) for part in labelled))
