"""Inferring when rain revised a chase.

A Cricsheet file records the final target and length of a chase, but not when they were set. The time is
inferred from the way the chase ended, the recorded powerplays and the length of the first innings.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

from tossup.cricket.formats import Format
from tossup.cricket.state.balls import ALL_OUT
from tossup.cricket.state.par import Par, resources

PAR_TOLERANCE = 0.03
"""Most official par scores are within this share of the first-innings total of the `Par` estimate."""

END_OF_INNINGS = 10_000
"""A ball count that no innings reaches."""


class InningsSummary(NamedTuple):
    runs: int
    wickets: int
    balls: int  # legal balls bowled
    powerplay_balls: int  # of the opening powerplay; 0 if not recorded


class ChaseTerms(NamedTuple):
    length: int  # legal balls
    target: int  # the winning score


@dataclass(frozen=True)
class Revision:
    """The terms of a chase over time. Times are legal balls bowled in the chase."""

    initial: ChaseTerms  # in force before `start`
    start: int  # the recorded terms apply from here
    uncertain: range  # the file does not show which terms were in force at these times


@dataclass(frozen=True)
class RevisedChase:
    """A match whose recorded chase is not the first-innings total plus one in the scheduled length."""

    format: Format
    scheduled_balls: int
    g50: int
    first: InningsSummary
    chase: InningsSummary
    recorded: ChaseTerms
    decided_by_runs: bool  # a rain rule gave a tie or a margin in runs

    def infer_revision(self) -> Revision:
        """Date the recorded terms at the earliest ball that the evidence allows."""
        recorded, chase, powerplay = self.recorded, self.chase, self.chase.powerplay_balls
        at_break = Revision(recorded, 0, range(0))
        if recorded.length >= self._first_length:
            return at_break

        initial = self._estimate_initial_terms()
        is_estimate = initial != (self.scheduled_balls, self.first.runs + 1)
        stopped_at_limit = self.decided_by_runs and chase.balls == recorded.length and chase.wickets < ALL_OUT
        # A chase that is played out stops at its target, and is allotted whole overs. Otherwise rain ended
        # it, and the recorded terms are the balls bowled and the par score plus one.
        if stopped_at_limit and (chase.runs >= recorded.target or chase.balls % self.format.balls_per_over):
            return Revision(initial, END_OF_INNINGS, range(END_OF_INNINGS * is_estimate))
        if recorded.target == self.first.runs + 1:  # both innings were shortened before the match
            return at_break

        is_late = self._is_too_long(powerplay, recorded.length)
        has_short_powerplay = self._is_too_short(chase, self._first_length)
        if not is_late and self._first_length < self.scheduled_balls:
            # Rain had fallen before the break. If it stopped the first innings within an over, the length of
            # the chase was set afresh.
            if has_short_powerplay or self.first.balls % self.format.balls_per_over:
                return at_break
        elif not is_late and has_short_powerplay:
            return Revision(recorded, 0, range(powerplay))
        earliest = powerplay if is_late else 0
        uncertain = range(0 if is_estimate else earliest, END_OF_INNINGS)
        ended_by_rain = stopped_at_limit and self._is_target_near_par(initial)
        return Revision(initial, END_OF_INNINGS if ended_by_rain else earliest, uncertain)

    def _is_target_near_par(self, initial: ChaseTerms) -> bool:
        """Whether the recorded target is about the par score of a chase of `initial` at its last ball."""
        allotted = resources(initial.length, 0)
        par = Par(initial.target - 1, allotted, allotted, self.g50)
        estimate = par.score(initial.length - self.chase.balls, self.chase.wickets) + 1
        return abs(estimate - self.recorded.target) <= PAR_TOLERANCE * self.first.runs

    def _estimate_initial_terms(self) -> ChaseTerms:
        """The terms at the break. They are exact unless rain had shortened the match by then."""
        first, first_length = self.first, self._first_length
        length = first_length
        if self._is_too_short(self.chase, length):
            length = max(self._estimate_length(self.chase), self.recorded.length)
        if self._is_too_short(first, self.scheduled_balls):  # shortened before it began
            first_resources = resources(first_length, 0)
        else:
            unused = resources(self.scheduled_balls - first_length, first.wickets)
            first_resources = resources(self.scheduled_balls, 0) - unused
        return ChaseTerms(length, Par(first.runs, first_resources, resources(length, 0), self.g50).target)

    @property
    def _first_ran_full_length(self) -> bool:
        return self.first.balls > self.scheduled_balls - self.format.balls_per_over

    @property
    def _first_length(self) -> int:
        """The length allotted to the first innings, in legal balls that make whole overs."""
        first, over = self.first, self.format.balls_per_over
        if self._first_ran_full_length:
            return self.scheduled_balls
        # A side with a batter absent is all out at nine wickets.
        if first.wickets < ALL_OUT - bool(first.balls % over):
            return max(first.balls // over, 1) * over
        if self._is_too_short(first, self.scheduled_balls):
            return max(self._estimate_length(first), math.ceil(first.balls / over) * over)
        return self.scheduled_balls

    @property
    def _powerplay_share(self) -> float:
        """The share of an innings that is powerplay: competitions differ, and a full innings shows it."""
        if self._first_ran_full_length and self.first.powerplay_balls:
            return self.first.powerplay_balls / self.scheduled_balls
        return self.format.powerplay_balls / self.format.balls

    def _get_powerplay_overs(self, length: int) -> float:
        return round(self._powerplay_share * length / self.format.balls_per_over, 6)

    def _is_too_long(self, powerplay_balls: int, length: int) -> bool:
        """Whether an innings of `length` balls has a shorter powerplay, however that is rounded."""
        return powerplay_balls > math.ceil(self._get_powerplay_overs(length)) * self.format.balls_per_over

    def _is_too_short(self, innings: InningsSummary, length: int) -> bool:
        """Whether `innings` completed a powerplay shorter than that of an innings of `length` balls."""
        minimum = math.floor(self._get_powerplay_overs(length)) * self.format.balls_per_over
        return 0 < innings.powerplay_balls < min(minimum, innings.balls)

    def _estimate_length(self, innings: InningsSummary) -> int:
        """The length in legal balls that the innings' powerplay implies."""
        over = self.format.balls_per_over
        return max(round(innings.powerplay_balls / self._powerplay_share / over), 1) * over
