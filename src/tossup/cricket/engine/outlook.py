"""Mixing the tables into one distribution over how each match ends.

An outlook covers situations of one format and one innings. Everything is worked out when first read.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from tossup.common.arrays import Array, chunks, stretches, windows
from tossup.common.coded import distinct
from tossup.common.distribution import Distributions
from tossup.cricket.engine import grid
from tossup.cricket.engine.finish import Finish, room_for
from tossup.cricket.engine.grid import Leaning
from tossup.cricket.engine.readings import CREASE, Readings
from tossup.cricket.engine.tables import ENDINGS, ONE, Tables, mix
from tossup.cricket.state.balls import ALL_OUT, BIGGEST_HIT, LEGAL, RUNS, WICKET
from tossup.cricket.state.scoreboard import Scoreboard

NEVER_SURE = 1e-5
"""A match that is not decided is never closer than this to 0 or 1: the tables resolve no finer."""

_, _UNLIKE, _LIKE = np.unique(CREASE * (BIGGEST_HIT + 1) + RUNS, return_index=True, return_inverse=True)
"""The classes that lead to different situations, and each class's place among those."""

_SCORES = 8000  # scores whose weights fit the processor's cache; with fewer, threads queue for the lock
_WIDE = 900  # scores whose runs to come do
_PROBES = 32  # scores that one step of a search can try for little more than the price of one


def outlook(readings: Readings, rows: slice) -> Outlook:
    return (Chase if readings.situations.board.target[0] else FirstInnings)(readings, rows)


@dataclass(frozen=True)
class Outlook(ABC):
    readings: Readings
    rows: slice  # of the readings
    alike: Self | None = None  # the same situations at other scores, which have no bearing on the steering

    @cached_property
    def board(self) -> Scoreboard:
        return self.readings.situations.board.take(self.rows)

    @cached_property
    def tables(self) -> Tables:
        return self.readings.engine.tables(int(self.board.format[0]))

    @cached_property
    def leaning(self) -> Leaning:
        return self.alike.leaning if self.alike else Leaning.of(np, self.readings.steering[self.rows])

    @cached_property
    def weights(self) -> Array:
        """By row and grid point."""
        return _weights(self.leaning, self.board)

    @cached_property
    def state(self) -> tuple[Array, Array]:
        """Each row's place in the tables."""
        return self.tables.at(self.board)

    @cached_property
    def wickets_at_end(self) -> Array:
        """By row and number of wickets lost in all: its chance, if the side bats on with no target."""
        chances = mix(self.tables.wickets, *self.state, self.weights)
        chances[self.board.wickets == ALL_OUT] = np.arange(ALL_OUT + 1) == ALL_OUT
        return np.asarray(chances / chances.sum(axis=1, keepdims=True))

    @property
    @abstractmethod
    def win(self) -> Array:
        """The batting side's chance, a tie counting half."""

    @property
    @abstractmethod
    def finish(self) -> Finish: ...

    @property
    @abstractmethod
    def total(self) -> Distributions: ...

    @property
    @abstractmethod
    def wickets(self) -> Distributions: ...

    @property
    @abstractmethod
    def mean_wickets(self) -> Array: ...

    @property
    @abstractmethod
    def even_score(self) -> Array: ...

    @abstractmethod
    def _win(self, rows: Array, board: Scoreboard, weights: Array) -> Array:
        """The chance in these rows' matches, had they reached `board` instead."""

    @abstractmethod
    def win_at(self, rows: Array, board: Scoreboard) -> Array:
        """The chance in each of these rows' matches at another score. Equal scores share their work."""

    def _weighed(self, rows: Array, board: Scoreboard) -> Iterator[tuple[Array, Scoreboard, Array]]:
        """A few at a time, these rows and scores with their weights."""
        for some in chunks(len(rows), _SCORES):
            scores = board.take(some)
            yield rows[some], scores, _weights(self.leaning.take(rows[some]), scores)

    @cached_property
    def win_after(self) -> Array:
        """By row and class: the batting side's chance one delivery on."""
        count, steering = len(self.board), self.readings.steering_after[:, self.rows]
        moved = Leaning.of(np, steering.reshape(-1, steering.shape[2]))
        leanings = Leaning(*np.concatenate([self.leaning, moved], axis=1, dtype=steering.dtype))
        # What-ifs that lead to the same state are put side by side, where they share a matrix product.
        state = (self.board.balls_left[:, None] - LEGAL[_UNLIKE]) * ALL_OUT + self.board.wickets[:, None]
        state += _UNLIKE == WICKET
        rows, kind = np.divmod(state.astype(np.int16).ravel().argsort(kind="stable"), len(_UNLIKE))
        ball = _UNLIKE[kind]
        board = self.board.take(rows).after(ball)
        win = np.empty((count, len(_UNLIKE)))
        win[rows, kind] = self._win(rows, board, _weights(leanings.take(CREASE[ball] * count + rows), board))
        return win[:, _LIKE]

    def at(self, board: Scoreboard) -> Self:
        """The same situations at other scores of the same innings. Much of the work is shared."""
        situations = self.readings.situations.at(board)
        return type(self)(Readings(self.readings.engine, situations), self.rows, self)

    def after(self, ball: int) -> Self:
        """One delivery on."""
        situations = self.readings.situations.take(self.rows).after(ball)
        return type(self)(replace(self.readings, situations=situations), slice(None))


@dataclass(frozen=True)
class Chase(Outlook):
    @cached_property
    def win(self) -> Array:
        return self._win(np.arange(len(self.board)), self.board, self.weights)

    def _win(self, rows: Array, board: Scoreboard, weights: Array) -> Array:
        needed = board.needed
        win = self.tables.mixed_win(*self.tables.at(board), needed, weights)
        return np.where(board.innings_over, (needed == 0) + (needed == 1) / 2, _unsure(win))

    def win_at(self, rows: Array, board: Scoreboard) -> Array:
        examples, score = _distinct_scores(rows, board)
        found = self._weighed(rows[examples], board.take(examples))
        weights = np.concatenate([np.ascontiguousarray(each) for _, _, each in found])
        # Chases with the same score can differ in their targets.
        parts = chunks(len(board), _SCORES)
        return np.concatenate([self._win(rows[p], board.take(p), weights.take(score[p], 0)) for p in parts])

    @cached_property
    def finish(self) -> Finish:
        board, needed = self.board, self.board.needed
        mixed = np.einsum("ng,egn->en", self.weights, self.tables.chase_endings(*self.state, needed))
        if (over := board.innings_over).any():
            won = needed == 0
            ended = [won, needed == 1, needed > 1, won * board.wickets, ~won * board.wickets]
            mixed = np.where(over, ended, mixed)
        # With `self` it would make a cycle, whose large arrays stay until a rare full garbage collection.
        return Finish(copy(self), needed[:, None], np.ones((len(board), 1)), mixed[:, :, None])

    @property
    def total(self) -> Distributions:
        return self.finish.chase_total

    @property
    def wickets(self) -> Distributions:
        return self.finish.chase_wickets

    @property
    def mean_wickets(self) -> Array:
        return self.finish.mean_chase_wickets

    @cached_property
    def even_score(self) -> Array:
        """The least score at which, with these balls and wickets gone, the chase is at least even."""
        low, high = np.zeros_like(self.board.target), self.board.target
        probes = max(_PROBES // len(high), 1)
        rows, along = np.arange(len(high)).repeat(probes), np.arange(1, probes + 1) / (probes + 1)
        now, leaning = self.board.take(rows), self.leaning.take(rows)
        while (low < high).any():
            tried = (low[:, None] + (high - low)[:, None] * along).astype(high.dtype)
            board = replace(now, runs=tried.ravel())
            enough = (self._win(rows, board, _weights(leaning, board)) >= 0.5).reshape(tried.shape)
            low = np.where(enough, low[:, None], tried + 1).max(axis=1)
            high = np.where(enough, tried, high[:, None]).min(axis=1)
        return high


@dataclass(frozen=True)
class FirstInnings(Outlook):
    """A first innings is worth, over all totals, the chance of each times the chance of defending it."""

    @cached_property
    def reply(self) -> Reply:
        return self.alike.reply if self.alike else Reply(self.readings.at_the_break, self.rows)

    @cached_property
    def at_least(self) -> Array:
        """By row and number of runs: the chance that at least so many more come."""
        return self.tables.at_least(*self.state, self.weights)

    @cached_property
    def runs_to_come(self) -> Array:
        """By row and number of runs: its chance."""
        chances: Array = self.at_least[:, :-1] - self.at_least[:, 1:]
        return np.maximum(chances, 0, out=chances)

    @cached_property
    def win(self) -> Array:
        runs, reach = self.board.runs, self.at_least.shape[1]
        return self.reply.defence(runs, reach, np.float64).win(np.arange(len(runs)), runs, self.at_least)

    def _win(self, rows: Array, board: Scoreboard, weights: Array) -> Array:
        # Neither the score nor one ball has a bearing on the steering of the reply.
        left, wickets = self.tables.at(board)
        defence = self.reply.defence(board.runs, self.tables.reach(left, wickets), weights.dtype)
        win = np.empty(len(rows))
        for some in chunks(len(rows), _WIDE):
            at_least = self.tables.at_least(left[some], wickets[some], weights[some])
            win[some] = defence.win(rows[some], board.runs[some], at_least)
        return win

    def win_at(self, rows: Array, board: Scoreboard) -> Array:
        examples, score = _distinct_scores(rows, board)
        found = self._weighed(rows[examples], board.take(examples))
        return np.concatenate([self._win(*each) for each in found]).take(score)

    @cached_property
    def finish(self) -> Finish:
        to_come, needed = self.runs_to_come, self.board.runs + 1
        chances = np.zeros((len(needed), room_for(needed.max() + to_come.shape[1])), self.readings.dtype)
        windows(chances, to_come.shape[1])[np.arange(len(needed)), needed] = to_come
        return Finish(self.reply, np.arange(chances.shape[1]), chances, self.reply.endings(chances.shape[1]))

    @cached_property
    def total(self) -> Distributions:
        return Distributions(self.board.runs, self.runs_to_come, 1 - self.at_least[:, 1:])

    @property
    def wickets(self) -> Distributions:
        return Distributions(np.zeros(len(self.board), int), self.wickets_at_end)

    @property
    def mean_wickets(self) -> Array:
        return self.wickets.mean

    @property
    def even_score(self) -> Array:
        """The least total that leaves the side batting first at least even at the break."""
        lost = self.reply.win_by_needed[:, 1:] <= 0.5
        return np.asarray(np.where(lost[:, -1], lost.argmax(axis=1), lost.shape[1]))


@dataclass(frozen=True)
class Reply(Chase):
    """Ball zero of a chase, for every target at once."""

    @cached_property
    def win_by_needed(self) -> Array:
        return mix(self.tables.win, *self.state, self.weights / ONE)

    def defence(self, runs: Array, reach: int, dtype: Any) -> Defence:
        """For totals from any of `runs` to `reach` more."""
        least, most = int(runs.min()), int(runs.max()) + reach
        chased = self.win_by_needed[:, least + 1 : most + 2]
        worth, told = np.empty((len(chased), most - least), dtype), chased[:, 1:].shape[1]
        np.subtract(chased[:, :-1], chased[:, 1:], out=worth[:, :told])
        worth[:, told:] = 0
        return Defence(self.win_by_needed, least, worth)

    def endings(self, width: int) -> Array:
        """By ending, row and runs needed. The most that the tables tell apart stands for all beyond."""
        weights, held = self.weights.astype(self.readings.dtype), min(width, self.tables.win.shape[2])
        mixed = np.empty((ENDINGS, len(weights), width), weights.dtype)
        for rows in stretches(self.board.balls_left):
            table = self.tables.reply_endings(int(self.board.balls_left[rows.start]), weights.dtype)
            np.matmul(weights[rows], table[:, :, :held], out=mixed[:, rows, :held])
        mixed[:, :, held:] = mixed[:, :, held - 1, None]
        return mixed


class Defence(NamedTuple):
    """The chance of defending each total."""

    chased: Array  # by row and runs needed; the last stands for all beyond it
    least: int
    worth: Array  # by row and total from `least`: what one more run adds

    def win(self, rows: Array, runs: Array, at_least: Array) -> Array:
        """The chance of defending the runs made, plus the worth of each further run times its chance."""
        now, further = 1 - self.chased[rows, np.minimum(runs + 1, self.chased.shape[1] - 1)], at_least[:, 1:]
        worth = windows(self.worth, further.shape[1])[rows, runs - self.least]
        return _unsure(now + np.vecdot(further, worth))


def _distinct_scores(rows: Array, board: Scoreboard) -> tuple[Array, Array]:
    return distinct(board.wickets, board.balls_bowled, rows, board.runs)


def _weights(leaning: Leaning, board: Scoreboard) -> Array:
    return np.asarray(leaning.weights(np, *grid.evidence(board, leaning.pace.dtype).T))


def _unsure(win: Array) -> Array:
    return np.asarray(np.minimum(np.maximum(win, NEVER_SURE, dtype=float), 1 - NEVER_SURE))
