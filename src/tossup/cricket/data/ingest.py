"""Putting match files into the store."""

import datetime
from collections.abc import Callable
from dataclasses import dataclass, replace

import polars as pl

from tossup.common.errors import InputError
from tossup.common.progress import report
from tossup.cricket.data.check import check
from tossup.cricket.data.editions import is_outdated
from tossup.cricket.data.flatten import fingerprint
from tossup.cricket.data.future import describe_future_date, get_max_match_date
from tossup.cricket.data.namesakes import apart
from tossup.cricket.data.read import Reading, read_found
from tossup.cricket.data.rejection import Rejected
from tossup.cricket.data.schema import MatchTables
from tossup.cricket.data.scored_copies import select_scored
from tossup.cricket.data.sources import Found, PathLike, Source, find
from tossup.cricket.data.store import Store
from tossup.cricket.data.twins import twins

Identify = Callable[[MatchTables], MatchTables]


@dataclass(frozen=True)
class IngestReport:
    added: int
    replaced: int
    unchanged: int
    outdated: int  # earlier editions of stored matches, which were left out
    multi_day: int
    unplayed: int  # listed in a match table, with no ball
    quarantined: list[Rejected]  # by this run
    total: int  # matches in the store
    newest: datetime.date | None  # the latest match in the store
    disagreements: pl.DataFrame  # among the matches added or replaced: see `check`
    uncheckable: int


def ingest(*paths: PathLike, store: Store | None = None, identify: Identify | None = None) -> IngestReport:
    """Store the limited-overs matches in files, folders and zips, once `identify` has been through them."""
    if not paths:
        raise InputError("Nothing to ingest. Give a Cricsheet JSON file, a folder or a zip.")
    return ingest_found(find(paths), store or Store(), identify=identify)


def ingest_found(
    found: Found, store: Store, downloaded: datetime.date | None = None, identify: Identify | None = None
) -> IngestReport:
    """Store the files that `sources.find` listed.

    A download is dated in the same step. It is all or nothing: damage to its zip is an `InputError`.
    """
    with store.writing():
        index = store.index(include_excluded=True)
        # A revised chase that was stored in format 1 lacks its powerplays, so its file is read again.
        is_incomplete = pl.col("powerplay_balls_1").is_null() & (
            pl.col("target_balls") < pl.col("scheduled_balls")
        )
        stored = dict(
            index.select("match_id", pl.when(is_incomplete).then(None).otherwise("fingerprint")).iter_rows()
        )
        unread = {each for each, copies in found.copies.items() if _all_stored(copies, stored.get(each))}
        to_read = {each: copies for each, copies in found.copies.items() if each not in unread}
        reading = read_found(replace(found, copies=to_read), known=bool(unread))
        if downloaded:
            _require_whole(reading)
        reading = _reject_future_matches(reading, found)
        reading = replace(reading, tables=apart(reading.tables, index))

        read = dict(reading.tables.matches.select("match_id", "fingerprint").iter_rows())
        changed = {each for each in read.keys() & stored.keys() if read[each] != stored[each]}
        outdated = _outdated(reading.tables.matches, index, changed)
        added, replaced = read.keys() - stored.keys(), changed - outdated
        tables = reading.tables.filter(pl.col("match_id").is_in([*added, *replaced]))
        copies = twins(tables, store)
        left_out, displaced = copies.keys() & {*added, *replaced}, copies.keys() - added - replaced
        marks = stored | read
        outdated |= {each for each in left_out if marks[each] != marks[copies[each]]}
        successors = added & {copies[each] for each in displaced}
        added, replaced = added - left_out - successors, (replaced - left_out) | successors
        displaced |= left_out & set(select_scored(index)["match_id"])  # an earlier save of the same sheet
        tables = tables.filter(~pl.col("match_id").is_in(list(left_out)))
        tables = identify(tables) if identify else tables

        report("Storing matches", 0, 1)
        checked = check(tables)
        good = {*unread, *read, *reading.multi_day, *found.zips}
        records = {record.name: record for record in (*store.quarantine(), *reading.rejected)}
        quarantine = (records[name] for name in sorted(records.keys() - good))
        store.commit(tables, quarantine, downloaded, displaced)
        report("Storing matches", 1, 1)
        dates = store.index()["date"]
    return IngestReport(
        added=len(added),
        replaced=len(replaced),
        unchanged=len(unread) + len(read) - len(added) - len(replaced) - len(outdated),
        outdated=len(outdated),
        multi_day=len(reading.multi_day),
        unplayed=len(reading.unplayed),
        quarantined=reading.rejected,
        total=len(dates),
        newest=max(dates, default=None),
        disagreements=checked.disagreements,
        uncheckable=len(checked.uncheckable),
    )


def _require_whole(reading: Reading) -> None:
    for record in reading.rejected:
        if record.code == "bad_zip":
            raise InputError(f"{record.source} is corrupt")


def _reject_future_matches(reading: Reading, found: Found) -> Reading:
    """Move the matches that end after tomorrow from `reading.tables` to `reading.rejected`."""
    is_future = pl.col("end_date") > get_max_match_date()
    rejected = list(reading.rejected)
    for match_id, end_date in reading.tables.matches.filter(is_future).select("match_id", "end_date").rows():
        source = found.copies[match_id][-1].label if match_id in found.copies else f"match {match_id}"
        rejected.append(Rejected(source, "bad_field", describe_future_date(end_date), match_id))
    return replace(reading, tables=reading.tables.filter(~is_future), rejected=rejected)


def _all_stored(copies: list[Source], stored: int | None) -> bool:
    """Whether zips' directories show every copy to be the stored one, so that none need be inflated."""
    return all(copy.crc32 is not None and fingerprint(copy.size, copy.crc32) == stored for copy in copies)


def _outdated(new: pl.DataFrame, old: pl.DataFrame, match_ids: set[str]) -> set[str]:
    editions = [
        frame.filter(pl.col("match_id").is_in(match_ids)).sort("match_id").to_dicts() for frame in (new, old)
    ]
    return {ours["match_id"] for ours, theirs in zip(*editions, strict=True) if is_outdated(ours, theirs)}
