"""Reading a table from any source into a frame with canonical column names."""

import csv
import logging
import os
import re
from collections.abc import Collection
from pathlib import Path

import polars as pl

from tossup.common.errors import InputError
from tossup.common.tables import limits
from tossup.common.tables.frames import convert_to_frame, get_text_columns, read_parquet
from tossup.common.tables.headers import (
    HeaderMatcher,
    Synonyms,
    apply_precedence,
    build_matcher,
    check_duplicates,
    check_spelling,
)
from tossup.common.tables.locations import LINE, describe_error, describe_source, is_text_file, quote_names
from tossup.common.tables.text import parse_text

logger = logging.getLogger(__name__)

_MAX_LOGGED_COLUMNS = 20
_UNSUPPORTED_SUFFIXES = {".xlsx", ".xlsm", ".xls", ".ods", ".numbers", ".zip", ".gz", ".json"}
_NULL_TEXTS = ["", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "None"]  # from R, pandas and SQL
_NEEDS_CLEANING = rf"^\s|\s$|\xa0|^({'|'.join(_NULL_TEXTS)})$"
_DUPLICATE_SUFFIX = re.compile(r"[_.]\d+$")  # PTS_2, or pandas' PTS.1


def read_table(
    source: object,
    columns: Synonyms,
    required: Collection[str] = (),
    *,
    others: bool = True,
    ignored: Collection[str] = (),
    decode_errors: str = "strict",
    number_repeats: bool = False,
    skip_section_rows: bool = False,
    prefer_first: bool = False,
) -> pl.DataFrame:
    """Read a CSV, TSV or Parquet file, a Polars or pandas frame, or a list of dicts.

    Empty lines, a title above the header and rows that repeat the header are always skipped. A column
    with an empty header is named by its position from 1 (`column_8`), and is dropped if it has no value.

    Args:
        source: The path or the table in memory.
        columns: The synonyms of each known column, by canonical name. Case and punctuation are ignored.
        required: The canonical names that must be present.
        others: If false, the unknown columns of a Parquet file are not loaded, and are null.
        ignored: Headers that the caller knows and does not use. They are never reported as misspelt.
        decode_errors: The codec error handler for bytes that are not UTF-8: "strict" or "replace".
        number_repeats: Rename a repeated header instead of refusing it: the second `PTS` becomes
            `PTS_2`, which `columns` can list as a synonym.
        skip_section_rows: Skip section headings, such as "October" or "Playoffs": rows whose first
            cell has no digit, and whose other cells are empty or repeat it.
        prefer_first: If several headers mean one column, use the canonical name or else the earliest
            synonym, and treat the rest as other columns, instead of refusing the table.

    Returns:
        The known columns under their canonical names, with text trimmed and blanks and "NA" null; the
        other columns unchanged; and `LINE`, a row's line in a text file or else its position from 1,
        which `locate` formats. Every cell of a text file stays text.

    Raises:
        InputError: If the table is unreadable, a required column is absent, two headers have one
            meaning, or an unknown header is a typo of a known column that is absent (`traget`). A header
            that differs by a digit, a whole word or a letter of a short abbreviation is not a typo.
    """
    match_header, label = build_matcher(columns), describe_source(source)
    if isinstance(source, str | os.PathLike):
        path = Path(source).expanduser()
        frame = _read_file(path, match_header, others, decode_errors, number_repeats, skip_section_rows)
    else:
        frame = convert_to_frame(source, number_repeats)
    headers = [header for header in frame.columns if header != LINE]
    names = [match_header(header) or header for header in headers]
    if prefer_first:
        names = apply_precedence(headers, names, columns)
    check_duplicates(label, headers, names)
    check_spelling(label, names, columns, [*ignored, *filter(match_header, headers)])
    if missing := [name for name in required if name not in names]:
        raise InputError(
            f"Found no column {quote_names(missing)} in {label}, whose columns are "
            f"{quote_names(headers[:20])}. It needs a header row with {quote_names(required)}."
        )
    frame = _drop_repeated_headers(frame)
    if skip_section_rows:
        frame = _drop_section_rows(frame)
    frame = frame.rename(dict(zip(headers, names, strict=True)))
    return frame.with_columns(_clean_text(frame[name]) for name in get_text_columns(frame) if name in columns)


def log_unused_columns(table: pl.DataFrame, used_columns: Collection[str]) -> None:
    """Log one INFO line with the columns of `table` that have values and are not in `used_columns`."""
    unused = [column.name for column in table if column.name not in (*used_columns, LINE) and column.count()]
    if unused:
        listed = ", ".join(repr(name[:40]) for name in unused[:_MAX_LOGGED_COLUMNS])
        omitted_count = len(unused) - _MAX_LOGGED_COLUMNS
        logger.info(
            "Columns not used: %s%s.", listed, f" and {omitted_count} more" if omitted_count > 0 else ""
        )


def _read_file(
    path: Path,
    match_header: HeaderMatcher,
    others: bool,
    decode_errors: str,
    number_repeats: bool,
    skip_section_rows: bool,
) -> pl.DataFrame:
    try:
        if not path.is_file():
            raise InputError(f'There is no file "{path}". Give the path of a CSV or Parquet file.')
        if path.suffix.lower() in _UNSUPPORTED_SUFFIXES:
            raise InputError(f'Cannot read "{path}" as a table. Save it as CSV or Parquet.')
        if not is_text_file(path):
            return read_parquet(path, lambda header: others or bool(match_header(header)))
        limits.check_limit(limits.MAX_BYTES, path.stat().st_size, "bytes", path)
        text = path.read_text("utf-8-sig", decode_errors)
        return parse_text(text, path, match_header, number_repeats, skip_section_rows)
    except InputError:
        raise
    except UnicodeDecodeError as error:
        raise InputError(f'"{path}" is not UTF-8 text. Save it as "CSV UTF-8".') from error
    except (OSError, ValueError, csv.Error, pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        raise InputError(
            f'Cannot read "{path}": {describe_error(error)}. Save it again as CSV or Parquet.'
        ) from error


def _drop_repeated_headers(frame: pl.DataFrame) -> pl.DataFrame:
    """Concatenated files and long web tables repeat their header."""
    headers = [
        header
        for header, dtype in frame.schema.items()
        if dtype == pl.String and not header.startswith(("column_", "Unnamed: "))
    ]
    if len(headers) < 2:
        return frame
    is_header = pl.Series([True])
    for header in headers:
        column = frame[header]
        # The first cell of a concatenated file can keep its byte order mark.
        spellings = {header, _DUPLICATE_SUFFIX.sub("", header), f"\ufeff{header}"}
        is_header &= column.is_in(list(spellings)).fill_null(False)
        if not is_header.any():
            return frame
    return frame.filter(~is_header)


def _drop_section_rows(frame: pl.DataFrame) -> pl.DataFrame:
    cells = [pl.nth(index) for index in range(frame.width) if frame.columns[index] != LINE]
    if len(cells) < 2 or frame.dtypes[0] != pl.String or any(dtype.is_nested() for dtype in frame.dtypes):
        return frame
    heading = cells[0]
    repeats = (cell.is_null() | (cell.cast(pl.String) == heading) for cell in cells[1:])
    return frame.remove(pl.all_horizontal(~heading.str.contains(r"\d"), *repeats))


def _clean_text(column: pl.Series) -> pl.Series:
    """Trim cells and convert `_NULL_TEXTS`. The few distinct values show quickly whether that is needed."""
    distinct = column.unique().cast(pl.String)
    if not distinct.str.contains(_NEEDS_CLEANING).any():
        return column.cast(pl.String)
    text = pl.first().cast(pl.String).str.strip_chars().str.replace_all("\xa0", " ", literal=True)
    return column.to_frame().select(pl.when(~text.is_in(_NULL_TEXTS)).then(text)).to_series()
