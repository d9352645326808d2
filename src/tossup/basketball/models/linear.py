"""The default forecaster: a spread from the ratings, and a chance from the spread."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.special import expit

from tossup.basketball.models.model import USUAL_SCALE, Model, logistic
from tossup.common.arrays import Array
from tossup.evaluation.protocol import Arrays

# With no games to learn from, these count in full and the rest not at all.
_IN_POINTS = ("strength", "home_court", "home_men", "home_women")
_PRIOR_GAMES, _LEAD_PRIOR_GAMES = 100, 10
_SCALE_PRECISION = 1 / 0.03**2


class Linear(Model):
    """Ridge regression on margins, which say more than results. One more weight turns points into logits."""

    def __init__(self, columns: Sequence[str]) -> None:
        self.columns = tuple(columns)
        self.points = np.array([float(name in _IN_POINTS) for name in columns])

    def learn(self, gaps: Array, margin: Array, season: Array) -> None:
        prior = np.array([float(name in _IN_POINTS) for name in self.columns])
        games = np.array([_LEAD_PRIOR_GAMES, *[_PRIOR_GAMES] * (len(prior) - 1)])
        size = np.square(gaps).sum(axis=0) / max(len(gaps), 1)
        penalty = np.diag(games * np.where(size > 0, size, 1))
        self.points = prior + np.linalg.solve(gaps.T @ gaps + penalty, gaps.T @ (margin - gaps @ prior))
        spread = (gaps @ self.points)[:, None]
        self.scale = float(logistic(spread, margin > 0, np.array([USUAL_SCALE]), _SCALE_PRECISION)[0])

    def chance(self, gaps: Array) -> Array:
        return np.asarray(expit(self.scale * (gaps @ self.points)))

    def weights(self) -> dict[str, float]:
        return dict(zip(self.columns, self.points.tolist(), strict=True)) | {"logits_a_point": self.scale}

    def state(self) -> Arrays:
        return {"points": self.points, "scale": np.array(self.scale)}

    def restore(self, state: Mapping[str, Array]) -> None:
        self.points, self.scale = state["points"].reshape(len(self.columns)), float(state["scale"])
