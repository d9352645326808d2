"""How a match stands before a ball: the score, who is in, and what they have done so far."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from tossup.common.arrays import Array, Rows
from tossup.cricket.data.limits import MAX_SQUAD
from tossup.cricket.formats import FORMATS
from tossup.cricket.state.balls import ALL_OUT, BOWLERS, CHANGES_ENDS, LEGAL, RUNS, WICKET

NOBODY = -1
_LAST = np.float32(1e6)  # a place after all in the batting order

FULL_BALLS = np.array([each.balls for each in FORMATS])
BALLS_PER_OVER = np.array([each.balls_per_over for each in FORMATS])
POWERPLAY_BALLS = np.array([each.powerplay_balls for each in FORMATS])


def likely_share(usual_share: Array) -> Array:
    """Whoever has bowled today, or is named as a bowler, will likely bowl more than their record says."""
    return np.asarray((1 + usual_share) / 2)


@dataclass(frozen=True)
class Scoreboard(Rows):
    format: Array  # index into FORMATS
    runs: Array
    wickets: Array
    balls_bowled: Array
    balls_left: Array
    target: Array  # the winning score; 0 in a first innings

    @cached_property
    def chasing(self) -> Array:
        return self.target > 0

    @cached_property
    def side(self) -> Array:
        """The batting side: 0 batted first."""
        return self.chasing.astype(np.intp)

    @cached_property
    def needed(self) -> Array:
        """Runs still needed to win; 0 in a first innings."""
        return np.asarray(np.maximum(self.target - self.runs, 0))

    @property
    def innings_balls(self) -> Array:
        return np.add(self.balls_bowled, self.balls_left)

    @property
    def innings_over(self) -> Array:
        reached = self.chasing & (self.needed == 0)
        return np.asarray(np.logical_or(reached, (self.balls_left == 0) | (self.wickets == ALL_OUT)))

    @property
    def quota(self) -> Array:
        """The most balls that one bowler may bowl: a fifth of the innings, in whole overs."""
        over = BALLS_PER_OVER[self.format]
        return np.asarray(np.ceil(self.innings_balls / (BOWLERS * over)) * over)

    def after(self, ball: int | Array) -> Self:
        """The score after one delivery of a class. An innings that is over stays as it is."""
        playing = ~self.innings_over
        used = playing & LEGAL[ball]
        return type(self)(
            format=self.format,
            runs=self.runs + playing * RUNS[ball],
            wickets=self.wickets + (playing & (ball == WICKET)),
            balls_bowled=self.balls_bowled + used,
            balls_left=self.balls_left - used,
            target=self.target,
        )

    def at_the_start(self) -> Self:
        """Ball zero of this innings."""
        zero = np.zeros_like(self.runs)
        return type(self)(self.format, zero, zero, zero, self.innings_balls, self.target)

    def at_the_break(self) -> Self:
        """Ball zero of the chase, were the first innings to end on this score."""
        zero = np.zeros_like(self.runs)
        return type(self)(self.format, zero, zero, zero, self.innings_balls, self.runs + 1)


@dataclass(frozen=True)
class Crease(Rows):
    """Who is in and who is to come, as slots in each side's squad."""

    striker: Array
    non_striker: Array
    bowler: Array
    to_bat: Array  # by slot: the place in the batting order of those still to come, else 0
    to_bowl: Array  # by slot: the balls that each may yet be asked to bowl

    @classmethod
    def unknown(cls, rows: int) -> Self:
        nobody = np.full(rows, NOBODY, np.int8)
        none = np.zeros((rows, MAX_SQUAD), np.float32)
        return cls(nobody, nobody, nobody, none, none)

    def next_in(self) -> tuple[Array, Array]:
        """The next batter, and `to_bat` once that batter is in."""
        rows, to_bat = np.arange(len(self.to_bat)), self.to_bat.copy()
        first = (to_bat + _LAST * (to_bat <= 0)).argmin(axis=1)
        batter = np.where(to_bat[rows, first] > 0, first, NOBODY)
        to_bat[rows, first] = 0
        return batter, to_bat

    def after(self, ball: int | Array, board: Scoreboard) -> tuple[Self, Array]:
        """The crease after one delivery from `board`, and whether the strike changed hands."""
        out, (incoming, waiting) = np.equal(ball, WICKET), self.next_in()
        striker = np.where(out, incoming, self.striker)
        over_ends = LEGAL[ball] & ((board.balls_bowled + 1) % BALLS_PER_OVER[board.format] == 0)
        # The Hundred changes ends every ten balls, and the other formats every over.
        ends_change = over_ends & ((BALLS_PER_OVER[board.format] == 6) | (board.balls_bowled % 10 == 9))
        swapped = ends_change ^ CHANGES_ENDS[ball]
        bowling = LEGAL[ball, None] & (np.arange(MAX_SQUAD) == self.bowler[:, None])
        crease = type(self)(
            striker=np.where(swapped, self.non_striker, striker),
            non_striker=np.where(swapped, striker, self.non_striker),
            bowler=np.where(over_ends, NOBODY, self.bowler),
            to_bat=np.where(out[..., None], waiting, self.to_bat),
            to_bowl=np.maximum(self.to_bowl - bowling, 0),
        )
        return crease, swapped


@dataclass(frozen=True)
class Figures(Rows):
    """What the scorecard says of the players now involved, from earlier balls only."""

    striker_runs: Array
    striker_balls: Array
    non_striker_runs: Array
    non_striker_balls: Array
    partnership_runs: Array
    partnership_balls: Array
    bowler_runs: Array
    bowler_balls: Array
    bowler_wickets: Array
    over_runs: Array
    last_ball: Array  # its class; -1 before an innings' first
    free_hit: Array  # no legal ball has followed a no-ball
    innings_balls: Array  # deliveries seen in this innings
    first_innings_balls: Array  # deliveries seen in the innings before this one

    @classmethod
    def unknown(cls, rows: int, **known: Array) -> Self:
        zero = np.zeros(rows, np.int16)
        return cls(**dict.fromkeys(cls.__dataclass_fields__, zero) | {"last_ball": zero - 1} | known)

    def after(self, ball: int | Array, swapped: Array) -> Self:
        """The figures with each batter's own following them: a new batter has none."""
        kept = ball != WICKET
        runs, balls = self.striker_runs * kept, self.striker_balls * kept
        return replace(
            self,
            striker_runs=np.where(swapped, self.non_striker_runs, runs),
            striker_balls=np.where(swapped, self.non_striker_balls, balls),
            non_striker_runs=np.where(swapped, runs, self.non_striker_runs),
            non_striker_balls=np.where(swapped, balls, self.non_striker_balls),
            partnership_runs=self.partnership_runs * kept,
            partnership_balls=self.partnership_balls * kept,
        )
