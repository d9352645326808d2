"""Parsing delimited text: the header line, the separator, quoting and line numbers."""

import csv
import io
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import polars as pl

from tossup.common.errors import InputError
from tossup.common.tables import limits
from tossup.common.tables.headers import HeaderMatcher, check_duplicates, number_duplicates
from tossup.common.tables.locations import LINE, locate
from tossup.common.tables.write import ESCAPED_FORMULA

_HEADER_LINES = 50  # how far down the header may be
_HEADER_CHARACTERS = 100_000
_BLOCK_CHARACTERS, _BLOCK_ROWS = 4_000_000, 100_000
_SEPARATORS = ",;\t|"
_CELL_SEPARATOR = "\0"  # separates cells once their quotes are gone


def parse_text(
    text: str, path: Path, match_header: HeaderMatcher, number_repeats: bool, skip_section_rows: bool
) -> pl.DataFrame:
    """Parse `text`, the content of `path`, into text columns and `LINE`. See `read_table`."""
    if not text or text.isspace():
        raise InputError(f'"{path}" is empty. It needs a header row and a row for each entry.')
    limits.check_limit(limits.MAX_ROWS, text.count("\n"), "rows", path)
    if _CELL_SEPARATOR in text:
        line = text.count("\n", 0, text.index(_CELL_SEPARATOR)) + 1
        raise InputError(
            f"There is a zero byte on {locate(path, line)}, so the file is damaged or is not UTF-8 text. "
            'Save it again as "CSV UTF-8".'
        )
    header_line, separator, headers = _find_header(text, path, match_header)
    headers = pl.Series(headers, dtype=pl.String).str.replace(ESCAPED_FORMULA, "$1").to_list()
    limits.check_limit(limits.MAX_COLUMNS, len(headers), "columns", path)
    if not headers:
        raise InputError(f'"{path}" has no header row. Name the columns in its first line.')
    if len(text) > _HEADER_CHARACTERS and text.count("\n", 0, _HEADER_CHARACTERS) < header_line:
        raise InputError(f'The header of "{path}" is past the limit of {_HEADER_CHARACTERS:,} characters.')
    names = [header or f"column_{position}" for position, header in enumerate(headers, 1)]
    names = number_duplicates(names) if number_repeats else names
    check_duplicates(str(path), names, names)

    start = sum(len(line) + 1 for line in text[:_HEADER_CHARACTERS].split("\n")[:header_line])
    if text.find('"', start) >= 0:
        blocks, separator = (
            _parse_quoted_rows(_split_blocks(text, start), separator, header_line, path),
            _CELL_SEPARATOR,
        )
    else:
        blocks = _split_lines(_split_blocks(text, start), header_line)
    limits.check_limit(limits.MAX_CELLS, text.count("\n", start) * len(names), "cells", path)
    if skip_section_rows and len(names) > 1:  # a heading without separators would be refused as too short
        has_data = pl.col("row").str.contains_any([separator, *"0123456789"])
        blocks = (rows.filter(has_data) for rows in blocks)
    texts = [pl.nth(position).str.strip_chars().replace("", None) for position in range(len(names))]
    if "'" in text:
        texts = [cell.str.replace(ESCAPED_FORMULA, "$1") for cell in texts]
    named = [
        *(cell.alias(name) for cell, name in zip(texts, names, strict=True)),
        pl.col(LINE).cast(pl.Int64),
    ]
    frame = pl.concat(_split_cells(rows, separator, len(names), path).select(named) for rows in blocks)
    unused = [
        name for name, header in zip(names, headers, strict=True) if not (header or frame[name].count())
    ]
    return frame.drop(unused)


def _split_blocks(text: str, start: int) -> Iterator[str]:
    """Whole lines without the last one's end, a few at a time: parsing takes many times their size."""
    while (end := text.find("\n", start + _BLOCK_CHARACTERS)) >= 0:
        yield text[start:end]
        start = end + 1
    yield text[start:]


def _split_lines(blocks: Iterable[str], lines_above: int) -> Iterator[pl.DataFrame]:
    for block in blocks:
        lines = pl.Series("row", block.split("\n"), pl.String)
        yield lines.to_frame().with_row_index(LINE, lines_above + 1)
        lines_above += len(lines)


def _split_cells(rows: pl.DataFrame, separator: str, width: int, path: Path) -> pl.DataFrame:
    """The cells of the rows that are not empty, and then their `LINE`."""
    rows = rows.filter(pl.col("row").str.strip_chars(f"{separator} \t\xa0") != "")
    ragged = rows["row"].str.count_matches(separator, literal=True) < width - 1
    if not ragged.any():
        cells = rows["row"].str.splitn(separator, width + 1).struct.unnest()
        ragged = (cells.to_series(-1).str.strip_chars(f"{separator} \t") != "").fill_null(False)
    if ragged.any():
        row = rows.filter(ragged).row(0, named=True)
        raise InputError(
            f"The header has {width} cells but {locate(path, row[LINE])} has "
            f"{row['row'].count(separator) + 1}. Give every column a cell, even an empty one, "
            "and put quotes around text that contains the separator."
        )
    return cells.with_columns(rows[LINE])


def _find_header(text: str, path: Path, match_header: HeaderMatcher) -> tuple[int, str, list[str]]:
    """The line number, separator and cells of the early line that names most known columns."""
    options, lines = [], text[:_HEADER_CHARACTERS].split("\n")[:_HEADER_LINES]
    for number, line in enumerate(lines, 1):
        for separator in _SEPARATORS:
            cells = _parse_line(line, separator)
            while cells and not cells[-1]:
                cells.pop()
            known = set(map(match_header, cells)) - {None}
            options.append(((len(known), len(cells) > 1, bool(cells), -number), (number, separator, cells)))
    header_line, separator, headers = max(options, key=lambda option: option[0])[1]
    # A title or a note fills few cells. Sorting a sheet with its header leaves whole rows above it.
    above = _parse_line(lines[header_line - 2], separator) if header_line > 1 else []
    if len(above) >= len(headers) and max(len(headers) / 2, 1) < sum(map(bool, above)) <= len(headers):
        raise InputError(
            f"The header is on line {header_line}, and {locate(path, header_line - 1)} looks like a row of "
            "the table. Put the header first, or leave an empty line above it."
        )
    return header_line, separator, headers


def _parse_line(line: str, separator: str) -> list[str]:
    return [cell.strip() for cell in next(csv.reader([line], **_get_dialect(separator)))]


def _parse_quoted_rows(
    blocks: Iterable[str], separator: str, lines_above: int, path: Path
) -> Iterator[pl.DataFrame]:
    """Rows joined by `_CELL_SEPARATOR`, with their first line numbers: a quoted cell can span lines."""
    lines = (line for block in blocks for line in io.StringIO(block + "\n"))
    reader = csv.reader(lines, strict=True, **_get_dialect(separator))
    rows, starts = [], [lines_above + 1]
    try:
        for cells in reader:
            rows.append(_CELL_SEPARATOR.join(cells))
            starts.append(lines_above + reader.line_num + 1)
            if len(rows) == _BLOCK_ROWS:
                yield pl.DataFrame({LINE: starts[:-1], "row": rows})
                rows, starts = [], starts[-1:]
    except csv.Error as error:
        raise InputError(
            f"A quoted cell on {locate(path, starts[-1])} does not end properly. "
            "Close its quotes just before the separator, and double any quote inside it."
        ) from error
    yield pl.DataFrame({LINE: starts[:-1], "row": rows}, {LINE: pl.Int64, "row": pl.String})


def _get_dialect(separator: str) -> dict[str, Any]:
    return {"delimiter": separator, "skipinitialspace": True}
