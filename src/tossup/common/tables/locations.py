"""Descriptions of tables, rows and columns for error messages."""

import os
from collections.abc import Iterable
from pathlib import Path

LINE = "_line"


def locate(source: object, line: int) -> str:
    """Describe a row's location: "line 7 of situations.csv" or "row 6 of the table"."""
    return f"{'line' if is_text_file(source) else 'row'} {line} of {describe_source(source)}"


def is_text_file(source: object) -> bool:
    return isinstance(source, str | os.PathLike) and Path(source).suffix.lower() not in (".parquet", ".pq")


def describe_source(source: object) -> str:
    return str(source) if isinstance(source, str | os.PathLike) else "the table"


def describe_error(error: BaseException) -> str:
    return getattr(error, "strerror", None) or str(error).partition("\n")[0]


def quote_names(names: Iterable[str]) -> str:
    return ", ".join(f'"{name[:40]}"' for name in names) or "none"
