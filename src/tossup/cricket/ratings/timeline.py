"""The ratings for any date: the latest earlier checkpoint, plus the matches that it has not absorbed.

This is the only way from matches to the ratings of a forecast, and it never lets in a match whose last
day is that of the forecast or later.
"""

import hashlib
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
import polars as pl

from tossup.common.arrays import Array, groups
from tossup.common.cache import Shelf
from tossup.cricket.data.editions import MAX_DATE_ERROR
from tossup.cricket.data.schema import MatchTables
from tossup.cricket.data.scored_copies import select_scored
from tossup.cricket.data.store import Store
from tossup.cricket.data.twins import twins
from tossup.cricket.names import canonical
from tossup.cricket.ratings.advance import Passage, advance
from tossup.cricket.ratings.checkpoints import Checkpoints, Ledger, pack, unpack
from tossup.cricket.ratings.fixtures import Fixtures
from tossup.cricket.ratings.recorded import Baseline, Recorded
from tossup.cricket.ratings.table import Ratings

SETTLED_DAYS = 45
"""Matches mostly reach Cricsheet within this many days, so ratings that old are worth keeping."""

_SIDES = ("gender", "batting_first", "batting_second")
_STRIDE_DAYS = 366  # how much is absorbed at a time, to bound memory


@lru_cache(maxsize=2**14)
def _sides(gender: str, first: str, second: str) -> int:
    return zlib.crc32(f"{gender}|{canonical.team(first, None)}|{canonical.team(second, None)}".encode())


def ledger_of(matches: pl.DataFrame) -> Ledger:
    ordered = matches.sort("end_date", "match_id")
    sides = list(map(_sides, *(ordered[name].to_list() for name in _SIDES), strict=True))
    match_id, fingerprint, last_day, day = (
        ordered[name].to_physical().to_numpy() for name in ("match_id", "fingerprint", "end_date", "date")
    )
    return Ledger(match_id, fingerprint, last_day, day.astype(np.int64) << 32 | np.array(sides, np.int64))


@dataclass(frozen=True)
class Period:
    """The ratings' passage through the matches from one forecast's day to another's."""

    rows: Array  # which of the days asked about
    rated_through: Array  # for each: the last day that its ratings have seen
    ratings: Ratings  # on the first morning
    recorded: Recorded | None  # the matches from then to the last day


@dataclass(frozen=True)
class Timeline:
    checkpoints: Checkpoints
    baseline: Baseline
    model_id: str
    store: Store
    given: MatchTables | None = None  # these take the place of their stored copies, under any id

    @cached_property
    def matches(self) -> pl.DataFrame:
        stored = self.store.index()
        if self.given is None:
            return stored
        copies = twins(self.given, self.store)
        taken = [*self.given.matches["match_id"], *copies, *copies.values()]
        return pl.concat([stored.filter(~pl.col("match_id").is_in(taken)), self.given.matches])

    @cached_property
    def _pool(self) -> Ledger:
        return ledger_of(self.matches)

    def before(self, day: int, *, remember: bool = False) -> tuple[Ratings, int]:
        """The ratings on the morning of `day`, and the last day that they have seen."""
        number, todo = self._plan(day)
        through = max([int(self.checkpoints.days[number]), *todo.last_day[-1:].tolist()])
        shelf = Shelf("ratings", keep=4)
        ratings, done = self._resume(shelf, number, todo)
        while done < len(todo):
            settled = int(todo.last_day[-1]) - SETTLED_DAYS
            first = int(todo.last_day[done])
            stop = (
                len(todo.before(min(first + _STRIDE_DAYS, settled)))
                if first < settled - SETTLED_DAYS
                else len(todo)
            )
            ratings = advance(ratings, self._recorded(todo.match_id[done:stop]), self.baseline).ratings
            done = stop
            if remember and (done == len(todo) or todo.last_day[done] >= settled - SETTLED_DAYS):
                shelf.put(self._name(number, todo, done), pack(ratings))
        return ratings, through

    def periods(self, days: Array) -> Iterator[Period]:
        """Split `days` at each checkpoint and each year, in order."""
        year = days.astype("datetime64[D]").astype("datetime64[Y]").astype(np.intp)
        start, end = (self.matches[name].to_physical().to_numpy() for name in ("date", "end_date"))
        for rows in groups(self.checkpoints.before(days) + year):
            first, last = int(days[rows].min()), int(days[rows].max())
            ratings, through = self.before(first)
            within = (end >= first) & (start <= last)
            ends = np.concatenate([[through], np.sort(end[within])])
            recorded = self._recorded(self.matches["match_id"].to_numpy()[within]) if within.any() else None
            yield Period(rows, ends[np.searchsorted(ends, days[rows]) - 1], ratings, recorded)

    def through(self, period: Period, asked: Fixtures) -> Passage:
        assert period.recorded is not None
        return advance(period.ratings, period.recorded, self.baseline, asked)

    def _plan(self, day: int) -> tuple[int, Ledger]:
        """The checkpoint to start from, and the matches to add to it."""
        number, pool = int(self.checkpoints.before(day)), self._pool.before(day)
        through = int(self.checkpoints.days[number])
        absorbed = self.checkpoints.ledger.before(through + 1)
        edition = dict(zip(absorbed.match_id, absorbed.fingerprint, strict=True))
        old = pool.before(through + 1)
        late = (edition.get(each) != mark for each, mark in zip(old.match_id, old.fingerprint, strict=True))
        first_late = next((when for when, is_late in zip(old.last_day, late, strict=True) if is_late), None)
        if first_late is not None:
            # An old match that is new or corrected is put in its place if all that followed it is at hand.
            # Otherwise a new one is added out of turn, and a correction waits for the next training.
            earlier = int(self.checkpoints.before(first_late))
            then = absorbed.before(int(self.checkpoints.days[earlier]) + 1)
            if set(absorbed.match_id[len(then) :]) <= set(self._pool.match_id):
                number, absorbed = earlier, then
        seen = set(absorbed.match_id)
        unseen = np.array([each not in seen for each in pool.match_id], bool)
        # An absorbed match that is not at hand under its own id may be here under another.
        at_hand = set(self._pool.match_id)
        elsewhere = absorbed.meeting[np.array([each not in at_hand for each in absorbed.match_id], bool)]
        is_copy = np.isin(pool.meeting, elsewhere)
        if scored_ids := set(select_scored(self.matches)["match_id"]):  # their dates can be wrong
            offsets = np.arange(-MAX_DATE_ERROR, MAX_DATE_ERROR + 1) << 32
            is_scored = np.array([match_id in scored_ids for match_id in pool.match_id], bool)
            is_copy |= is_scored & np.isin(pool.meeting[:, None] + offsets, elsewhere).any(axis=1)
        return number, pool.take(unseen & ~is_copy)

    def _resume(self, shelf: Shelf, number: int, todo: Ledger) -> tuple[Ratings, int]:
        """The furthest that an earlier run got along `todo`, stopping at the end of a day."""
        stops = {int(count) for name in shelf.names() if (count := name.partition("-")[0]).isdigit()}
        for done in sorted(stops, reverse=True):
            whole_days = done == len(todo) or (
                done < len(todo) and todo.last_day[done] > todo.last_day[done - 1]
            )
            if whole_days and (arrays := shelf.get(self._name(number, todo, done))):
                return unpack(arrays, self.checkpoints.settings), done
        return self.checkpoints.ratings(number), 0

    def _name(self, number: int, todo: Ledger, done: int) -> str:
        content = repr(
            (self.model_id, number, todo.match_id[:done].tolist(), todo.fingerprint[:done].tolist())
        )
        return f"{done}-{hashlib.sha256(content.encode()).hexdigest()[:24]}"

    def _recorded(self, match_ids: Array) -> Recorded:
        wanted = set(match_ids.tolist())
        parts = [] if self.given is None else [self.given.filter(pl.col("match_id").is_in(wanted))]
        if stored := wanted.difference(*(part.matches["match_id"] for part in parts)):
            parts.append(self.store.load(stored))
        return Recorded.of(MatchTables.concat(parts))
