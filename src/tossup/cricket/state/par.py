"""An estimate of the Duckworth-Lewis Standard Edition. Officials use a later edition, which is not public."""

import math
from dataclasses import dataclass

from tossup.cricket.formats import ODI

G50 = {"men": 245, "women": 200}
"""The average total of a 50-over innings, which prices any resources that the chase has to spare."""

_DECAY = 0.02741
_WORTH = (1, 0.8842, 0.7601, 0.63, 0.4999, 0.3751, 0.2616, 0.1641, 0.0888, 0.0351)


def resources(balls_left: int, wickets: int) -> float:
    """The share of a 50-over innings' run-scoring resources that is left.

    Duckworth and Lewis's formula for u overs and w wickets lost is F(w) (1 - exp(-b u / F(w))), scaled to 1
    at the start. They did not publish b and F, which are fitted here to their table.
    """
    if wickets >= len(_WORTH):
        return 0.0
    worth, overs = _WORTH[wickets], balls_left / ODI.balls_per_over
    return worth * math.expm1(-_DECAY * overs / worth) / math.expm1(-_DECAY * ODI.overs)


@dataclass(frozen=True)
class Par:
    """For a chase of `total` runs, made with `first` resources, by a side that has `second` in all."""

    total: int
    first: float
    second: float
    g50: int

    @property
    def target(self) -> int:
        return self.score(0, 0) + 1

    def score(self, balls_left: int, wickets: int) -> int:
        """The score that would tie if play ended now."""
        used = self.second - resources(balls_left, wickets)
        spare = used - self.first
        level = self.total + self.g50 * spare if spare > 0 else self.total * used / self.first
        return max(math.floor(level + 1e-9), 0)
