"""Tables that already have typed columns: Parquet files, frames and lists of dicts."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import polars as pl

from tossup.common import footer
from tossup.common.errors import InputError
from tossup.common.tables import limits
from tossup.common.tables.headers import check_duplicates, number_duplicates
from tossup.common.tables.locations import LINE, describe_source


def read_parquet(path: Path, is_needed: Callable[[str], bool]) -> pl.DataFrame:
    """A few kilobytes can stand for gigabytes, so the limits are on what the needed columns expand to."""
    chunks = footer.chunks(path)
    scan = pl.scan_parquet(path, glob=False)
    headers = scan.collect_schema().names()
    limits.check_limit(limits.MAX_COLUMNS, len(headers), "columns", path)
    limits.check_limit(limits.MAX_ROWS, scan.select(pl.len()).collect().item(), "rows", path)
    skipped = {header for header in headers if not is_needed(header)}
    chunks = [chunk for chunk in chunks if chunk.column not in skipped]
    limits.check_limit(limits.MAX_CELLS, sum(chunk.values for chunk in chunks), "cells", path)
    limits.check_limit(limits.MAX_BYTES, sum(chunk.size for chunk in chunks), "bytes expanded", path)
    frame = scan.with_columns(pl.lit(None).alias(header) for header in skipped).collect()
    # A repeated text is stored once, and takes its full size only when it is processed.
    texts = sum(_count_text_bytes(frame[name]) for name in get_text_columns(frame))
    limits.check_limit(limits.MAX_BYTES, texts, "bytes expanded", path)
    return _add_row_numbers(frame)


def _count_text_bytes(column: pl.Series) -> int:
    if column.dtype == pl.String:
        return int(column.str.len_bytes().cast(pl.Int64).sum())
    texts, counts = column.alias("text").value_counts()
    return int((texts.cast(pl.String).str.len_bytes().cast(pl.Int64) * counts).sum())


def convert_to_frame(source: object, number_repeats: bool) -> pl.DataFrame:
    """Convert a Polars or pandas frame or a list of dicts, and add `LINE`."""
    return _add_row_numbers(_convert_rows(source, number_repeats))


def _convert_rows(source: Any, number_repeats: bool) -> pl.DataFrame:
    if isinstance(source, pl.DataFrame | pl.LazyFrame):
        return source.lazy().collect()
    if hasattr(source, "iloc") and hasattr(source, "columns"):
        headers = [str(header) for header in source.columns]
        headers = number_duplicates(headers) if number_repeats else headers
        check_duplicates(describe_source(source), headers, headers)
        return pl.DataFrame(
            [_convert_pandas_column(header, source.iloc[:, index]) for index, header in enumerate(headers)]
        )
    if isinstance(source, Sequence) and all(isinstance(row, Mapping) for row in source):
        keys = dict.fromkeys(key for row in source for key in row)
        return pl.DataFrame([_build_series(str(key), [row.get(key) for row in source]) for key in keys])
    raise InputError(
        f"Cannot read a table from this {type(source).__name__}. "
        "Give a file's path, a Polars or pandas frame, or a list of dicts."
    )


def _convert_pandas_column(name: str, column: Any) -> pl.Series:
    """Convert without `pl.from_pandas`, which needs pyarrow for text."""
    values = column.to_numpy()
    if values.dtype.kind in "biuf":
        return pl.Series(name, values, nan_to_null=True)
    return _build_series(name, column.astype(object).where(column.notna(), None).tolist())


def _build_series(name: str, values: list[Any]) -> pl.Series:
    """A column of one type. Values of mixed types become text, so that none is lost."""
    values = [None if isinstance(value, float) and value != value else value for value in values]
    kinds = set(map(type, values)) - {type(None)}
    if len(kinds) > 1 and kinds != {int, float}:
        values = [None if value is None else str(value) for value in values]
    return pl.Series(name, values, strict=False)


def _add_row_numbers(frame: pl.DataFrame) -> pl.DataFrame:
    return frame.with_columns(pl.int_range(1, pl.len() + 1, dtype=pl.Int64).alias(LINE))


def get_text_columns(frame: pl.DataFrame) -> list[str]:
    return [name for name, kind in frame.schema.items() if kind in (pl.String, pl.Categorical, pl.Enum)]
