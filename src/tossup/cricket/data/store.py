"""The matches that have been ingested.

Writers take turns under a lock. Readers take none, so they work on a read-only disk and never wait.
Asking for the digest must stay cheap, so Polars is imported only by the methods that return tables.
"""

import datetime
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from tossup.common.errors import InputError
from tossup.common.files import home
from tossup.common.progress import report
from tossup.cricket.data import manifest
from tossup.cricket.data.future import describe_future_date, get_max_match_date
from tossup.cricket.data.manifest import DamagedStoreError, Manifest
from tossup.cricket.data.rejection import Rejected

if TYPE_CHECKING:
    import polars as pl

    from tossup.cricket.data.schema import MatchTables


class Store:
    def __init__(self, path: str | os.PathLike[str] | None = None) -> None:
        self.path = home() / "cricket" / "store" if path is None else Path(path)

    def digest(self) -> str | None:
        """Changes exactly when a match is added, replaced or removed. None if there are no matches."""
        return manifest.read(self.path).digest

    def quarantine(self) -> list[Rejected]:
        """The broken files of which no good copy has come since."""
        return list(manifest.read(self.path).quarantine)

    def downloaded(self) -> datetime.date | None:
        """The date of the last successful download."""
        date = manifest.read(self.path).downloaded
        return None if date is None else datetime.date.fromisoformat(date)

    def index(self, *, include_excluded: bool = False) -> pl.DataFrame:
        """The `matches` table alone.

        Earlier releases stored matches that must not count: those dated after tomorrow, and scored copies
        of other stored matches. They are listed only with `include_excluded`.
        """
        from tossup.cricket.data import parts

        if include_excluded:
            return self._snapshot(lambda state: parts.index(self.path, state.parts))
        return self._snapshot(self._read_included)

    def load(self, match_ids: Iterable[str] | None = None) -> MatchTables:
        """The matches of `index`, or those of `match_ids` that are stored, in order of addition."""
        from tossup.cricket.data import parts

        requested_ids = None if match_ids is None else list(match_ids)

        def load_tables(state: Manifest) -> MatchTables:
            if requested_ids is not None:
                return parts.load(self.path, state.parts, requested_ids)
            return parts.load(self.path, state.parts, self._read_included(state)["match_id"].to_list())

        return self._snapshot(load_tables)

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Wait for other writers, and keep them out for the block."""
        from filelock import FileLock, Timeout

        from tossup.cricket.data import parts

        manifest.read(self.path)  # a newer or damaged store is refused untouched
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            lock = FileLock(self.path / "lock")
            try:
                held = lock.acquire(timeout=0)
            except Timeout:
                report("Waiting for another run to finish with the store", 0, 0)
                held = lock.acquire()
            with held:
                try:
                    yield
                finally:
                    parts.remove_others(self.path, manifest.read(self.path).parts)
        except OSError as error:
            raise manifest.unusable(self.path, error) from None

    def commit(
        self,
        tables: MatchTables,
        quarantine: Iterable[Rejected],
        downloaded: datetime.date | None = None,
        removed_ids: Iterable[str] = (),
    ) -> None:
        """Inside `writing`, add or replace `tables`, drop `removed_ids` and set the quarantine, in one step.

        The caller has checked `tables` for duplicates. Those that an earlier release stored are dropped.
        """
        from tossup.cricket.data import parts

        if (end_date := max(tables.matches["end_date"], default=datetime.date.min)) > get_max_match_date():
            raise InputError(f"{describe_future_date(end_date)}. Correct its date.")
        before = manifest.read(self.path)
        after = replace(before, quarantine=tuple(quarantine))
        if downloaded:
            after = replace(after, downloaded=downloaded.isoformat())
        dropped_ids = [*removed_ids, *self._find_duplicates(before)]
        if len(tables) or dropped_ids:
            if not (self.path / manifest.FILE_NAME).exists():  # so that parts without one are damage
                manifest.write(self.path, before)
            kept = parts.remove_matches(self.path, before.parts, dropped_ids) if dropped_ids else before.parts
            kept = parts.add(self.path, kept, tables) if len(tables) else kept
            digest = parts.digest(parts.index(self.path, kept))
            after = replace(after, parts=kept, digest=digest, deduplicated=True)
        if after != before:
            manifest.write(self.path, after)

    def _read_included(self, state: Manifest) -> pl.DataFrame:
        import polars as pl

        from tossup.cricket.data import parts

        matches = parts.index(self.path, state.parts)
        is_duplicate = pl.col("match_id").is_in(self._find_duplicates(state, matches))
        return matches.filter(pl.col("end_date") <= get_max_match_date(), ~is_duplicate)

    def _find_duplicates(self, state: Manifest, matches: pl.DataFrame | None = None) -> list[str]:
        """The ids of scored copies of other stored matches. `matches` is the table of `state`, if read."""
        if state.deduplicated or not state.parts:
            return []
        from tossup.cricket.data import parts
        from tossup.cricket.data.scored_copies import find_scored_copies

        matches = parts.index(self.path, state.parts) if matches is None else matches
        return list(
            find_scored_copies(matches, lambda ids: parts.load(self.path, state.parts, ids).deliveries)
        )

    def _snapshot[Result](self, read: Callable[[Manifest], Result]) -> Result:
        """Read one state of the store, starting again if a writer merges a part away meanwhile."""
        while True:
            state = manifest.read(self.path)
            try:
                return read(state)
            except DamagedStoreError:
                if manifest.read(self.path) == state:
                    raise
            except OSError as error:
                raise manifest.unusable(self.path, error) from None
