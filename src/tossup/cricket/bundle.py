"""The AIPL competition's files: its matches, its fixtures and the sample submission."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import polars as pl

from tossup.common.cells import year_first
from tossup.common.errors import InputError
from tossup.common.files import scratch_copy
from tossup.common.names import fold
from tossup.common.tables import LINE, MAX_BYTES, read_table
from tossup.cricket.data.layouts.columns import MATCH_ID
from tossup.cricket.data.layouts.gather import header_of, on_disk
from tossup.cricket.data.read import Reading, read_found
from tossup.cricket.data.sources import Found, Opener, PathLike, Source, find, zips_inside
from tossup.cricket.prematch.margins import MARGINS
from tossup.cricket.synonyms import FIXTURE_COLUMNS

MAX_INNER_ZIPS = 20
_FIXTURES = {
    "match_id": ("id",),
    "city": (),
    **{
        name: FIXTURE_COLUMNS[name]
        for name in ("date", "team_a", "team_b", "venue", "toss_winner", "toss_decision")
    },
}
_SCHEDULE_NAMES = ("schedule", "publiclbmatches")
_CLASSES = {fold(name): name for name in MARGINS}


@dataclass(frozen=True)
class Bundle:
    sample: pl.DataFrame  # under its own headers
    id_column: str
    classes: dict[str, str]  # by the sample's header
    fixtures: list[dict[str, Any]]  # one for each row of the sample, with `where` it was found
    reading: Reading
    unused_files: list[str]  # labels of the CSV files that have no role in the bundle


def read_bundle(path: PathLike) -> Bundle:
    """From a folder or a zip, at any depth."""
    opener = Opener()
    with _found(Path(path).expanduser(), opener) as found:
        tables = {
            source: header_of(source, opener)
            for source in found.others
            if source.label.lower().endswith(".csv")
        }
        samples = _select_by_name(tables, "samplesubmission") or _select_by_name(tables, "sample")
        if not samples:
            raise InputError(
                f'There is no sample_submission.csv in "{path}". Give the whole AIPL folder or zip.'
            )
        with on_disk(samples[0], opener) as file:
            sample = read_table(file, {})
        id_column, classes = _shape(sample, samples[0])
        # A file with one of the organiser's names is read whatever its header, so its fault is reported.
        schedules = [
            source
            for source, header in tables.items()
            if "teama" in header or fold(source.match_id) in _SCHEDULE_NAMES
        ]
        listed = _fixtures(schedules, opener)
        mappings = _select_by_name(tables, "teamnamemapping")
        for source in mappings:
            _rename(listed, source, opener)
        ids = sample.select(match_id=id_column).select(MATCH_ID).to_series()
        if missing := [each for each in ids if each not in listed]:
            raise InputError(
                f'The sample submission has match "{missing[0]}", which no table of fixtures in '
                f'"{path}" lists. Add public_lb_matches.csv and schedule.csv.'
            )
        training = _select_training_files(tables, opener)
        if not training:
            raise InputError(f'There is no train_IPL.csv in "{path}". Give the whole AIPL folder or zip.')
        reading = read_found(replace(found, copies={}, others=training))
    used = set(map(_identify_copy, (samples[0], *schedules, *mappings, *training)))
    unused_files = [source.label for source in tables if _identify_copy(source) not in used]
    fixtures = [listed[match_id] for match_id in ids]
    return Bundle(sample.drop(LINE), id_column, classes, fixtures, reading, unused_files)


def _select_by_name(sources: Iterable[Source], folded_name: str) -> list[Source]:
    return [source for source in sources if folded_name in fold(source.match_id)]


def _identify_copy(source: Source) -> tuple[str, int]:
    """Return a key that copies share: unzipping in place leaves the same file twice."""
    return source.match_id, source.size


def _select_training_files(headers: dict[Source, str], opener: Opener) -> list[Source]:
    """Return the ball-by-ball files. Raise `InputError` for a train_IPL file that is not one."""
    training = [source for source, header in headers.items() if "batfirst" in header]
    for source in _select_by_name(headers, "trainipl"):
        if source not in training:
            with on_disk(source, opener) as file:
                read_table(file, {"Bat First": ()}, ["Bat First"])
            training.append(source)
    return list({_identify_copy(source): source for source in training}.values())


@contextmanager
def _found(path: Path, opener: Opener) -> Iterator[Found]:
    """The bundle's files, with those of any zip inside a zip."""
    if not path.exists():
        raise InputError(f'There is no "{path}". Give the AIPL folder or zip.')
    inside = zips_inside(path)
    if sum(each.size for each in inside) > MAX_BYTES or len(inside) > MAX_INNER_ZIPS:
        raise InputError(
            f'The zips inside "{path}" are past the limit of {MAX_INNER_ZIPS}, or of {MAX_BYTES:,} bytes. '
            "Give only the competition's files."
        )
    with ExitStack() as stack:
        copies = [
            stack.enter_context(
                scratch_copy(opener.read(each, MAX_BYTES), f"{each.match_id}.zip", each.label)
            )
            for each in inside
        ]
        found = find([path, *copies], allow_empty=True)
        for record in found.rejected[:1]:
            raise InputError(f"Cannot read {record.source}: {record.detail}. Download it again.")
        yield found


def _shape(sample: pl.DataFrame, source: Source) -> tuple[str, dict[str, str]]:
    headers = sample.drop(LINE).columns
    classes = {header: _CLASSES[fold(header)] for header in headers if fold(header) in _CLASSES}
    others = [header for header in headers if header not in classes]
    others = [header for header in others if fold(header) in ("matchid", "id")] or others
    if sorted(classes.values()) != sorted(MARGINS) or len(others) != 1:
        raise InputError(
            f"{source.label} has the columns {', '.join(headers[:20])}. "
            f"It needs a match id and {', '.join(MARGINS)}."
        )
    if sample.is_empty() or sample[others[0]].has_nulls() or sample[others[0]].is_duplicated().any():
        raise InputError(
            f"{source.label} must have a row for each match, each with its own id. Download it again."
        )
    return others[0], classes


def _fixtures(sources: list[Source], opener: Opener) -> dict[str, dict[str, Any]]:
    listed: dict[str, dict[str, Any]] = {}
    for source in sources:
        with on_disk(source, opener) as file:
            table = year_first(
                read_table(file, _FIXTURES, ("match_id", "date", "team_a", "team_b"), prefer_first=True)
            )
        for row in table.with_columns(MATCH_ID).iter_rows(named=True):
            fixture = {name: row.get(name) for name in _FIXTURES}
            where = f"line {row[LINE]} of {source.label}"
            first = listed.setdefault(row["match_id"], fixture | {"where": where})
            if any(first[name] != value for name, value in fixture.items()):
                raise InputError(
                    f'Match "{row["match_id"]}" differs between {first["where"]} and {where}. Keep one.'
                )
    return listed


def _rename(listed: dict[str, dict[str, Any]], source: Source, opener: Opener) -> None:
    """The first column has names as written, and the second what they stand for."""
    with on_disk(source, opener) as file:
        table = read_table(file, {})
    if len(table.drop(LINE).columns) < 2:
        raise InputError(f"{source.label} has one column. It needs each name and then its replacement.")
    renamed: dict[str, str] = {}
    for name, replacement, line in table.select(pl.nth(0, 1), LINE).rows():
        if name is None or replacement is None:
            raise InputError(
                f"A name is blank on line {line} of {source.label}. Fill it in, or remove the row."
            )
        if renamed.setdefault(name, replacement) != replacement:
            raise InputError(f'"{name}" has a second replacement on line {line} of {source.label}. Keep one.')
    for fixture in listed.values():
        for name in ("team_a", "team_b", "toss_winner"):
            fixture[name] = renamed.get(fixture[name], fixture[name])
