"""What a model knows once the stored matches are added to those it was trained on."""

import datetime
import operator
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, cast

import numpy as np

from tossup.common.arrays import Array, groups
from tossup.common.cache import Shelf
from tossup.cricket.data import manifest
from tossup.cricket.data.future import get_max_match_date
from tossup.cricket.data.store import Store
from tossup.cricket.model import Model
from tossup.cricket.names.directory import Directory
from tossup.cricket.ratings.cards import Cards, read
from tossup.cricket.ratings.checkpoints import pack, unpack
from tossup.cricket.ratings.fixtures import Fixtures
from tossup.cricket.ratings.table import Ratings

if TYPE_CHECKING:
    from tossup.cricket.data.schema import MatchTables
    from tossup.cricket.ratings.timeline import Timeline


_AFTER_ALL = 10**7
_last: list[tuple[object, Knowledge]] = []


def knowledge(model: Model) -> Knowledge:
    """For the store as it is now. The last answer is reused while the store stays the same."""
    store = Store()
    stamp = _stamp(store)
    for stamped, known in _last:
        if known.model is not model or str(known.store.path) != str(store.path):
            break
        if (stamp and stamp == stamped) or known.digest == store.digest():
            _last[:] = [(stamp, known)]
            return known
    known = Knowledge(model, store, store.digest())
    _last[:] = [(stamp, known)]
    return known


def _stamp(store: Store) -> tuple[int, ...] | None:
    """Changes whenever the store does, and is far quicker to ask for than its digest."""
    try:
        status = (store.path / manifest.FILE_NAME).stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


@dataclass(frozen=True, eq=False)
class Knowledge:
    model: Model
    store: Store
    digest: str | None

    def recall[**Parameters, Result](
        self, work: Callable[Parameters, Result], /, *args: Parameters.args, **options: Parameters.kwargs
    ) -> Result:
        """`work`, done once: whoever follows a match asks about the same names ball after ball."""
        return cast(Result, self._recent(work, *args, **options))

    @cached_property
    def _recent(self) -> Callable[..., object]:
        return lru_cache(maxsize=2048)(operator.call)

    @cached_property
    def _newest(self) -> dict[str, Array]:
        """The ratings and names after every stored match, worked out when first needed."""
        shelf, name = Shelf("newest", keep=2), f"{self.model.about.id}-{self.digest}"
        arrays = shelf.get(name)
        if arrays and np.datetime64(get_max_match_date()) < arrays["expiry"][0]:
            return arrays
        # A stored match that is dated in the future starts to count without a change in the digest.
        end_dates = self.store.index(include_excluded=True)["end_date"]
        expiry = min(end_dates.filter(end_dates > get_max_match_date()), default=datetime.date.max)
        timeline = self.timeline()
        ratings, through = timeline.before(_AFTER_ALL, remember=True)
        new = self.store.load(set(timeline.matches["match_id"]) - set(self.model.checkpoints.ledger.match_id))
        names = self.model.names.extended(new.matches, new.squads).to_json()
        arrays = pack(ratings) | {"through": np.array([through]), "names": np.frombuffer(names, np.uint8)}
        arrays["expiry"] = np.array([expiry], "datetime64[D]")
        if self.store.digest() == self.digest:
            shelf.put(name, arrays)
        return arrays

    @cached_property
    def ratings(self) -> Ratings:
        checkpoints = self.model.checkpoints
        if self.digest is None:
            return checkpoints.ratings(len(checkpoints.days) - 1)
        return unpack(self._newest, checkpoints.settings)

    @cached_property
    def through(self) -> int:
        """The last day that `ratings` have seen."""
        return int((self.model.checkpoints.days if self.digest is None else self._newest["through"])[-1])

    @cached_property
    def names(self) -> Directory:
        return (
            self.model.names if self.digest is None else Directory.from_json(self._newest["names"].tobytes())
        )

    def timeline(self, given: MatchTables | None = None) -> Timeline:
        from tossup.cricket.ratings.timeline import Timeline

        model = self.model
        return Timeline(model.checkpoints, model.engine.baseline_logits, model.about.id, self.store, given)

    def morning(self, day: int) -> tuple[Ratings, int]:
        """A past morning's ratings and the last day that they have seen, kept for the next question."""
        shelf, name = Shelf("mornings", keep=4), f"{self.model.about.id}-{self.digest}-{day}"
        if not (arrays := shelf.get(name)):
            ratings, through = self.timeline().before(day)
            arrays = pack(ratings) | {"through": np.array([through])}
            if self.store.digest() == self.digest:
                shelf.put(name, arrays)
        return unpack(arrays, self.model.checkpoints.settings), int(arrays["through"][0])

    def cards(self, fixtures: Fixtures) -> tuple[Cards, Array]:
        """Each fixture's card, and the last day that its ratings have seen."""

        def at(ratings: Ratings, rows: Array) -> Cards:
            return _read(ratings, fixtures.take(rows))

        days, checkpoints = fixtures.setting.day, self.model.checkpoints
        through = np.full(len(days), self.through)
        past, present = np.flatnonzero(days <= self.through), np.flatnonzero(days > self.through)
        if not len(past):
            return at(self.ratings, present), through
        parts = [(present, at(self.ratings, present))]
        if self.digest is None:
            numbers = checkpoints.before(days[past])
            through[past] = checkpoints.days[numbers]
            parts += [
                (past[rows], at(checkpoints.ratings(numbers[rows[0]]), past[rows]))
                for rows in groups(numbers)
            ]
        elif np.ptp(days[past]) == 0:
            ratings, through[past] = self.morning(int(days[past[0]]))
            parts.append((past, at(ratings, past)))
        else:
            cards, through[past] = cards_along(self.timeline(), fixtures.take(past))
            parts.append((past, cards))
        return _in_order(parts), through


def cards_along(timeline: Timeline, fixtures: Fixtures) -> tuple[Cards, Array]:
    """Each fixture's card from the ratings of its own morning, and the last day that they have seen."""
    parts, through = [], np.empty(len(fixtures), np.int32)
    for period in timeline.periods(fixtures.setting.day):
        some = fixtures.take(period.rows)
        through[period.rows] = period.rated_through
        moved = period.recorded and timeline.through(period, some).cards
        parts.append((period.rows, moved or _read(period.ratings, some)))
    return _in_order(parts), through


def _read(ratings: Ratings, fixtures: Fixtures) -> Cards:
    return read(ratings, fixtures.setting, ratings.locate(fixtures.keys))[0]


def _in_order(parts: list[tuple[Array, Cards]]) -> Cards:
    order = np.argsort(np.concatenate([rows for rows, _ in parts]))
    return Cards.concat([cards for _, cards in parts]).take(order)
