"""Drawing training rows, some with parts hidden, so that the nets can work from any subset of inputs."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from tossup.common.arrays import Array
from tossup.cricket.ratings.advance import Passage
from tossup.cricket.ratings.cards import Cards
from tossup.cricket.ratings.fixtures import YEAR, Fixtures
from tossup.cricket.ratings.recorded import Recorded
from tossup.cricket.ratings.situations import Form, Situations

VIEWS = 4
WHOLE, SCORE_ONLY = 0, 1
"""Each match is seen whole, from the score alone, and twice more with parts hidden at random."""


def views(fixtures: Fixtures, rng: np.random.Generator) -> Fixtures:
    """The fixtures once for each view."""
    count = len(fixtures)

    def hidden(chance: float, *shape: int) -> Array:
        at_random = rng.random((count * (VIEWS - 2), *shape)) < chance
        return np.concatenate([np.zeros((count, *shape), bool), np.ones((count, *shape), bool), at_random])

    no_teams = hidden(0.15)
    teams = no_teams[:, None] | hidden(0.07, 2)
    return Fixtures.concat([fixtures] * VIEWS).hiding(
        teams=teams,
        ground=hidden(0.4),
        competition=no_teams & hidden(0.5),
        elevens=teams.any(axis=1) | hidden(0.85),
    )


@dataclass(frozen=True)
class Sampler:
    recorded: Recorded
    cards: Cards  # of `views`
    form: Form
    rng: np.random.Generator

    @classmethod
    def of(cls, recorded: Recorded, passage: Passage, rng: np.random.Generator) -> Self:
        assert passage.cards is not None
        return cls(recorded, passage.cards, passage.form, rng)

    def rows(self, eligible: Array, count: int, *, memory: float, per_ball: bool) -> Array:
        """About `count` of the `eligible` deliveries, weighted by exp(-age / `memory` years).

        Unless `per_ball`, a long format's matches count no more than a short one's.
        """
        scored = self.recorded.scorecards
        day = self.recorded.fixtures.setting.day
        weight = np.exp((day - day.max()) / (YEAR * memory))[scored.match] * eligible
        if not per_ball:
            weight /= scored.board.innings_balls
        # Systematic sampling spreads the rows evenly through each match.
        reach = np.cumsum(weight)
        return np.asarray(
            np.searchsorted(reach, (np.arange(count) + self.rng.random(count)) * reach[-1] / count)
        )

    def seen(self, rows: Array, view: Array | int = WHOLE) -> Situations:
        """The situations at `rows` with everything known, but for what the view's card hides."""
        card = self.recorded.scorecards.match[rows] + view * len(self.recorded.fixtures)
        return self.recorded.situations(rows, self.cards, card, self.form.take(rows))

    def partly_seen(self, rows: Array, whole: float) -> Situations:
        """The situations at `rows`: a share `whole` as in a replay, the rest as a user might type them."""
        view = self.rng.choice(VIEWS, len(rows), p=[whole, *[(1 - whole) / (VIEWS - 1)] * (VIEWS - 1)])
        typed = view != WHOLE

        def hidden(chance: float) -> Array:
            return np.asarray(
                np.logical_or(view == SCORE_ONLY, typed & (self.rng.random(len(rows)) < chance))
            )

        players = hidden(0.4)
        return self.seen(rows, view).hiding(
            batters=players | hidden(0.1),
            to_bat=players | hidden(0.5),
            bowler=players | hidden(0.3) | (self.rng.random(len(rows)) < 0.03),
            to_bowl=players | hidden(0.5),
            history=typed,
        )
