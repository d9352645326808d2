"""Ratings in runs and wickets: what their offsets do to the balls of an ordinary first innings."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from tossup.common.arrays import Array
from tossup.cricket.engine import forecasts
from tossup.cricket.engine.engine import Engine
from tossup.cricket.prematch.prospects import first_ball
from tossup.cricket.ratings.cards import Cards
from tossup.cricket.ratings.situations import Form, Situations
from tossup.cricket.ratings.table import BATTING, BOWLING
from tossup.cricket.ratings.traits import TRAITS
from tossup.cricket.state.balls import DOT, LEGAL, WICKET
from tossup.cricket.state.scoreboard import FULL_BALLS, Crease, Figures, Scoreboard

_STAGES = (np.arange(10) + 0.5) / 10
_WICKETS = np.array([0, 1, 1, 2, 2, 3, 3, 4, 5, 6])  # usually down at each stage
_BALLS_SEEN, _PLACE, _SHARE = 2000, 4, 0.8  # every player is measured as a regular
AROUND = 2
"""The part of a ball that is neither the batter's nor the bowler's own."""


class Rates(NamedTuple):
    """For each hundred legal balls."""

    runs: Array
    wickets: Array
    worth: Array  # the runs, less what the wickets cost


@dataclass(frozen=True)
class Yardstick:
    """It asks the next-ball net, which knows that a hot streak fades and that everyone hits out at the end.

    Offsets are from the average, by row, part (BATTING, BOWLING or AROUND) and trait.
    """

    engine: Engine
    card: Cards  # of a match in which nobody is named
    board: Scoreboard  # the stages
    wicket_cost: float  # in runs, against a dot ball
    total: float  # of the average first innings

    @classmethod
    def of(cls, engine: Engine, card: Cards, format_: int) -> Self:
        start = first_ball(card, np.array([format_]))
        total = float(forecasts.columns(engine, start, [forecasts.total])["total_mean"][0])
        bowled, zero = (_STAGES * FULL_BALLS[format_]).astype(int), np.zeros(len(_STAGES), int)
        runs = (_STAGES**1.1 * total).astype(int)
        board = Scoreboard(zero + format_, runs, _WICKETS, bowled, FULL_BALLS[format_] - bowled, zero)
        stages = forecasts.Batch.of(engine, replace(start.take(zero), board=board)).outlook
        cost = stages.after(DOT).total.mean - stages.after(WICKET).total.mean
        return cls(engine, card, board, float(cost.mean()), total)

    def chances(self, offsets: Array) -> Array:
        """By row and class."""
        cards, stages = self.card.take(np.zeros(len(offsets), int)), len(_STAGES)
        for side, role in enumerate((BATTING, BOWLING)):
            cards.players[:, side, 0, role] = self.card.eleven[0, side, role] + offsets[:, role]
        cards.competition[:] += offsets[:, AROUND]
        cards.balls[:], cards.place[:], cards.share[:] = _BALLS_SEEN, _PLACE, _SHARE
        card, stage = np.divmod(np.arange(len(cards) * stages), stages)
        rows = len(card)
        crease = replace(Crease.unknown(rows), striker=0 * card, bowler=0 * card)
        balls = Situations(
            cards, card, self.board.take(stage), crease, Figures.unknown(rows), Form.unknown(rows)
        )
        return np.asarray(self.engine.ball_chances(balls).reshape(len(cards), stages, -1).mean(axis=1))

    def rates(self, offsets: Array) -> Rates:
        chances = self.chances(offsets)
        hundreds = chances @ LEGAL / 100
        by_class = self.engine.runs_within @ np.arange(self.engine.runs_within.shape[1])
        runs, wickets = chances @ by_class / hundreds, chances[:, WICKET] / hundreds
        return Rates(runs, wickets, runs - self.wicket_cost * wickets)

    @cached_property
    def average(self) -> Rates:
        return self.rates(offsets_of(np.zeros((1, TRAITS)), AROUND))

    def above_average(self, offsets: Array) -> Rates:
        return Rates(*np.subtract(self.rates(offsets), self.average))

    def doubt(self, offsets: Array, variances: Array) -> Rates:
        """Standard deviations, from a step of one in each trait that is in doubt."""
        here, total = np.array(self.rates(offsets)), np.zeros((len(Rates._fields), len(offsets)))
        for part, trait in zip(*np.nonzero(variances.any(axis=0)), strict=True):
            stepped = offsets.copy()
            stepped[:, part, trait] += np.sqrt(variances[:, part, trait])
            total += (self.rates(stepped) - here) ** 2
        return Rates(*np.sqrt(total))


def offsets_of(traits: Array, part: int) -> Array:
    """Rows of traits as one part of a ball, with the other parts average."""
    offsets = np.zeros((len(traits), AROUND + 1, TRAITS))
    offsets[:, part] = traits
    return offsets
