"""Classifying CSV files by their headers, and loading them under canonical column names."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from enum import Enum, auto
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import polars as pl

from tossup.common.cells import year_first
from tossup.common.errors import InputError
from tossup.common.files import scratch_copy
from tossup.common.names import fold
from tossup.common.tables import LINE, MAX_BYTES, read_table
from tossup.common.tables.headers import (
    Synonyms,
    apply_precedence,
    build_matcher,
    check_duplicates,
    check_spelling,
)
from tossup.cricket.data.layouts import cricsheet_csv
from tossup.cricket.data.layouts.columns import (
    BALL_TABLE_COLUMNS,
    DELIVERY_COLUMNS,
    IGNORED_HEADERS,
    KEY_COLUMNS,
    MATCH_ID,
    MATCH_TABLE_COLUMNS,
    REQUIRED_BALL_COLUMNS,
    Columns,
)
from tossup.cricket.data.rejection import BadMatchError
from tossup.cricket.data.sources import Opener, Source

_HEAD_BYTES = 8192
_MAX_HEADER_LINE = 50
_BALL_TABLE_STEM = re.compile(r"deliveries|ballbyball|trainipl")
_TWO_DIGIT_YEAR = r"^(\d\d?[/.-]\d\d?[/.-])(\d\d)$"
_match_header = build_matcher(BALL_TABLE_COLUMNS)


class FileKind(Enum):
    BALL_TABLE = auto()
    MATCH_TABLE = auto()
    INFO_ROWS = auto()  # csv2's ID_info.csv, or a match in Cricsheet's original format
    OTHER = auto()


class CsvFile(NamedTuple):
    source: Source
    kind: FileKind
    header_keys: frozenset[str]  # the folded cells of its header


def classify_file(source: Source, opener: Opener) -> CsvFile:
    """Classify by the first lines, and else by the name, so that a damaged table raises an error later."""
    stem = fold(source.match_id)
    lines = read_head(source, opener).splitlines()[:_MAX_HEADER_LINE]
    for line in lines:
        kind, header_keys = _classify_line(line)
        if kind is not FileKind.OTHER:
            return CsvFile(source, kind, header_keys)
    kind = FileKind.OTHER
    if _BALL_TABLE_STEM.search(stem):
        kind = FileKind.BALL_TABLE
    elif stem.endswith("matches"):
        kind = FileKind.MATCH_TABLE
    return CsvFile(source, kind, _classify_line(lines[0])[1] if lines else frozenset())


def read_head(source: Source, opener: Opener) -> str:
    try:
        return opener.head(source, _HEAD_BYTES).decode(errors="ignore")
    except BadMatchError as error:
        raise InputError(f"{source.label}: {error}") from None


@lru_cache(maxsize=256)
def _classify_line(line: str) -> tuple[FileKind, frozenset[str]]:
    keys = [fold(cell) for cell in re.split(r"[,;\t|]", line)]
    names = set(map(_match_header, keys))
    group_count = sum(not names.isdisjoint(group) for group in (*REQUIRED_BALL_COLUMNS, ("non_striker",)))
    # A batting or bowling card lacks the other role or the over, and a replay's output has forecasts.
    has_roles = {"batter", "bowler"} <= names and not names.isdisjoint(("over", "ball"))
    if keys[0] == "info" and keys[1:2] in (["team"], ["ballsperover"], ["date"], ["gender"]):
        kind = FileKind.INFO_ROWS
    elif ((has_roles and "innings" in names) or group_count >= 7) and "winbattingfirst" not in keys:
        kind = FileKind.BALL_TABLE
    elif not names.isdisjoint(KEY_COLUMNS) and len(names & {"team1", "team2", "toss_winner", "winner"}) >= 3:
        kind = FileKind.MATCH_TABLE
    else:
        kind = FileKind.OTHER
    return kind, frozenset(keys)


@contextmanager
def on_disk(source: Source, opener: Opener) -> Iterator[Path]:
    """A path to the file, which is extracted if it is in a zip."""
    if source.member is None:
        yield Path(source.path)
        return
    with scratch_copy(opener.read(source, MAX_BYTES), f"{source.match_id}.csv", source.label) as path:
        yield path


def load_ball_table(file: CsvFile, opener: Opener) -> pl.DataFrame:
    table = _load_table(file, opener, BALL_TABLE_COLUMNS)
    _require_ball_columns(table.columns, file.source.label)
    if table.is_empty():
        raise InputError(f'"{file.source.label}" has a header but no balls. Download it again.')
    return table


def load_match_table(file: CsvFile, opener: Opener) -> pl.DataFrame:
    table = _load_table(file, opener, MATCH_TABLE_COLUMNS)
    if not KEY_COLUMNS.keys() & set(table.columns):
        raise InputError(f'Found no column "match_id" in {file.source.label}. Give each match its id.')
    return table


def _load_table(file: CsvFile, opener: Opener, columns: Synonyms) -> pl.DataFrame:
    with on_disk(file.source, opener) as path:
        table = read_table(path, columns, ignored=IGNORED_HEADERS, prefer_first=True)
    table = table.select(LINE, *(name for name in columns if name in table))
    table = table.with_columns(
        table.select(match_id=name).select(MATCH_ID).to_series().alias(name)
        for name in KEY_COLUMNS
        if name in table
    )
    if "date" in table:
        table = year_first(table.with_columns(pl.col("date").str.replace(_TWO_DIGIT_YEAR, "${1}20${2}")))
    return table


def load_match_columns(file: CsvFile, opener: Opener) -> Columns:
    """Load a ball table of one match. `load_ball_table` reads, or explains, any file that is irregular."""
    header, *rows = cricsheet_csv.parse_rows(opener.read(file.source)) or [cricsheet_csv.Row(1, [])]
    is_regular = frozenset(map(fold, header.cells)) == file.header_keys and all(
        not "".join(row.cells[len(header.cells) :]).strip() and row.cells != header.cells for row in rows
    )
    if not (is_regular and rows):
        return load_ball_table(file, opener).to_dict(as_series=False)
    return cricsheet_csv.convert_to_columns(_resolve_header(tuple(header.cells)), rows)


@lru_cache(maxsize=32)
def _resolve_header(cells: tuple[str, ...]) -> list[str | None]:
    """The canonical name of each header cell, or None. The files of an archive share one header."""
    headers, label = [cell or f"column_{number}" for number, cell in enumerate(cells, 1)], "the ball table"
    names = apply_precedence(
        headers, [_match_header(header) or header for header in headers], BALL_TABLE_COLUMNS
    )
    check_duplicates(label, headers, names)
    check_spelling(label, names, BALL_TABLE_COLUMNS, IGNORED_HEADERS)
    _require_ball_columns(names, label)
    return [name if name in BALL_TABLE_COLUMNS else None for name in names]


def _require_ball_columns(names: Sequence[str], label: str) -> None:
    for group in REQUIRED_BALL_COLUMNS:
        if not set(group).intersection(names):
            spellings = ", ".join((*group, *DELIVERY_COLUMNS[group[0]][:4]))
            raise InputError(
                f'Found no column "{group[0]}" in {label}. A ball table needs a header row with one of: '
                f"{spellings}."
            )
