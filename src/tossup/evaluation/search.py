"""Choosing a setting by trying each candidate."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from joblib import Parallel, delayed

from tossup.common.arrays import Array


class Search(NamedTuple):
    candidates: Array
    losses: Array

    @property
    def best(self) -> float:
        return float(self.candidates[np.argmin(self.losses)])


def search(loss: Callable[[float], float], candidates: Sequence[float]) -> Search:
    """Try the candidates through joblib, so on whichever workers `joblib.parallel_config` names."""
    losses = Parallel()(delayed(loss)(each) for each in candidates)
    return Search(np.array(candidates, float), np.array(losses))
