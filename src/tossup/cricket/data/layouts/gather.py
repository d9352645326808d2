"""Reading every match in a set of CSV and YAML files, each ball table with the file that has its facts."""

import csv
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, partial

import msgspec
import yaml

from tossup.common.errors import InputError
from tossup.common.names import fold
from tossup.common.progress import report
from tossup.cricket.data import cricsheet
from tossup.cricket.data.batches import Batch
from tossup.cricket.data.editions import keep_best
from tossup.cricket.data.flatten import FlatMatch, fingerprint, flatten_match, pack
from tossup.cricket.data.layouts import cricsheet_csv, csv_files
from tossup.cricket.data.layouts.cricsheet_yaml import read_yaml_match
from tossup.cricket.data.layouts.csv_files import CsvFile, FileKind, classify_file, on_disk
from tossup.cricket.data.layouts.facts import build_match
from tossup.cricket.data.layouts.match_tables import Join, Table, choose_join, split_matches
from tossup.cricket.data.layouts.results import mark_shortened
from tossup.cricket.data.layouts.shapes import PendingMatch, Shape
from tossup.cricket.data.rejection import BadMatchError, Rejected
from tossup.cricket.data.sources import INFO_SUFFIX, Opener, Source, find_sibling_match_tables

__all__ = ["LayoutBatch", "header_of", "on_disk", "read_layouts"]

_SHAPE_ERRORS = (
    LookupError,
    TypeError,
    AttributeError,
    ValueError,
    csv.Error,
    yaml.YAMLError,
    RecursionError,
)


@dataclass
class LayoutBatch(Batch):
    unplayed: list[str] = field(default_factory=list)  # the ids of matches that a table lists with no ball
    labels: dict[str, str] = field(default_factory=dict)  # where each match from a CSV file is, by match id


def read_layouts(sources: Sequence[Source]) -> LayoutBatch:
    """Read the matches in CSV and YAML files. A CSV file that is about something else is skipped.

    Raises:
        InputError: If a table of many matches is unreadable. An error in one match is in `rejected`.
    """
    batch = LayoutBatch()
    file_set = _FileSet(sources)
    best: dict[str, FlatMatch] = {}
    for count, source in enumerate(sources, 1):
        for pending in file_set.list_matches(source, batch.unplayed):
            is_whole_file = pending.match_id == source.match_id
            label = source.label if is_whole_file else f"{source.label}, match {pending.match_id}"
            try:
                match = _flatten_pending(pending)
            except InputError as error:
                cause = error if isinstance(error, BadMatchError) else BadMatchError("bad_field", str(error))
                batch.rejected.append(Rejected(label, cause.code, cause.detail, pending.match_id))
                continue
            if match is None:
                batch.multi_day.append(pending.match_id)
                continue
            keep_best(best, match)
            if best.get(match.facts["match_id"]) is match:
                batch.labels[match.facts["match_id"]] = label
        report("Reading CSV and YAML files", count, len(sources))
    batch.matches = pack(list(best.values())) if best else None
    batch.unplayed = [match_id for match_id in dict.fromkeys(batch.unplayed) if match_id not in best]
    return batch


def header_of(source: Source, opener: Opener) -> str:
    """The letters and digits with which a file begins."""
    return fold(csv_files.read_head(source, opener)[:4096])


class _FileSet:
    """The files of one reading, and which of them belong together."""

    def __init__(self, sources: Sequence[Source]) -> None:
        self._opener = opener = Opener()
        csv_sources = [source for source in sources if source.label.lower().endswith(".csv")]
        self._by_name = {(source.directory, source.match_id.lower()): source for source in csv_sources}
        self._files = {
            source: classify_file(source, opener) for source in csv_sources if not self._get_ball_file(source)
        }
        self._match_tables = [file for file in self._files.values() if file.kind is FileKind.MATCH_TABLE]
        self._csv2_directories = {source.directory for source in csv_sources if self._get_info_file(source)}
        self._load_match_table = cache(
            lambda file: Table(file.source, csv_files.load_match_table(file, opener))
        )

    def _get_info_file(self, balls: Source) -> Source | None:
        return self._by_name.get((balls.directory, balls.match_id.lower() + INFO_SUFFIX))

    def _get_ball_file(self, info: Source) -> Source | None:
        stem = info.match_id.lower()
        if not stem.endswith(INFO_SUFFIX):
            return None
        return self._by_name.get((info.directory, stem.removesuffix(INFO_SUFFIX)))

    def list_matches(self, source: Source, unplayed: list[str]) -> Iterator[PendingMatch]:
        """The matches whose balls are in `source`. The ids of those listed with no ball go to `unplayed`."""
        if not source.label.lower().endswith(".csv"):
            yield PendingMatch(source.match_id, "yaml", lambda: read_yaml_match(self._opener.read(source)))
        elif (file := self._files.get(source)) is None:
            return
        elif (info := self._get_info_file(source)) and self._is_csv2_pair(file, info):
            yield PendingMatch(source.match_id, "csv2", partial(self._build_csv2_match, file, info))
        elif file.kind is FileKind.INFO_ROWS:
            match_id = source.match_id.removesuffix(INFO_SUFFIX)
            yield PendingMatch(match_id, "csv2", partial(self._build_original_match, source))
        elif file.kind is FileKind.BALL_TABLE and not self._is_redundant(source):
            yield from self._list_table_matches(file, unplayed)

    def _is_redundant(self, source: Source) -> bool:
        """A csv2 archive repeats the balls of its other files in all_matches.csv."""
        return source.match_id == "all_matches" and source.directory in self._csv2_directories

    def _is_csv2_pair(self, file: CsvFile, info: Source) -> bool:
        """A file that is named by a match id is csv2 even if its header is damaged."""
        return (
            file.kind is FileKind.BALL_TABLE
            or file.source.match_id.isdigit()
            or classify_file(info, self._opener).kind is FileKind.INFO_ROWS
        )

    def _build_csv2_match(self, balls: CsvFile, info: Source) -> Shape:
        facts = cricsheet_csv.read_info_rows(cricsheet_csv.parse_rows(self._opener.read(info)))
        if not facts.values.get("team2"):
            raise BadMatchError("bad_field", f"{info.label} does not have two team rows")
        if facts.values.get("match_type") in cricsheet.MULTI_DAY:
            return {"info": facts.values}
        return build_match(csv_files.load_match_columns(balls, self._opener), facts)

    def _build_original_match(self, source: Source) -> Shape:
        rows = cricsheet_csv.parse_rows(self._opener.read(source))
        if source.match_id.lower().endswith(INFO_SUFFIX):
            ball_file_name = f"{source.match_id[: -len(INFO_SUFFIX)]}.csv"
            raise BadMatchError("unreadable", f"Its balls are in {ball_file_name}, which is not beside it")
        return build_match(cricsheet_csv.read_ball_rows(rows), cricsheet_csv.read_info_rows(rows))

    def _list_table_matches(self, file: CsvFile, unplayed: list[str]) -> Iterator[PendingMatch]:
        source = file.source
        try:
            balls = Table(source, csv_files.load_ball_table(file, self._opener))
            join = None if "winner" in balls.rows and "date" in balls.rows else self._find_join(balls)
            if join is None and "date" not in balls.rows:
                raise InputError(
                    f'"{source.label}" has no date column, and no table of matches with its match ids was '
                    "found. Give its matches.csv with it."
                )
        except InputError as error:
            if not source.match_id.isdigit():
                raise
            # A file that is named by a match id holds one match, and must not stop the others.
            yield PendingMatch(source.match_id, "csv2", partial(_raise_error, error))
            return
        yield from split_matches(balls, join, unplayed)

    def _find_join(self, balls: Table) -> Join | None:
        """Try the match tables in the same directory, then the others given, then those beside it on disk."""
        nearest = [file for file in self._match_tables if file.source.directory == balls.source.directory]
        others = [file for file in self._match_tables if file not in nearest]
        if "date" in balls.rows:  # it is complete alone, so a table in another directory may be unrelated
            others = [file for file in others if file.source.disk_directory == balls.source.disk_directory]
        siblings = (
            file
            for source in find_sibling_match_tables(balls.source)
            if (file := classify_file(source, self._opener)).kind is FileKind.MATCH_TABLE
        )
        for files in (nearest, others, siblings):
            if join := choose_join(balls, list(map(self._load_match_table, files))):
                return join
        return None


def _raise_error(error: InputError) -> Shape:
    raise error


def _flatten_pending(pending: PendingMatch) -> FlatMatch | None:
    """Build and validate a match. A multi-day match gives None."""
    try:
        shape = pending.build() | {"meta": {"data_version": pending.layout}}
        if shape["info"].get("match_type") in cricsheet.MULTI_DAY:
            return None
        mark_shortened(shape)
        match = msgspec.convert(shape, cricsheet.Match, strict=False)
    except InputError:
        raise
    except _SHAPE_ERRORS as error:
        cause = f"it has no {error}" if isinstance(error, KeyError) else " ".join(str(error).split())[:200]
        raise BadMatchError("bad_field", f"The match is not valid: {cause}") from None
    content = msgspec.json.encode(match)
    return flatten_match(pending.match_id, match, fingerprint(len(content), zlib.crc32(content)))
