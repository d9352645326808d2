"""Writing tables."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import polars as pl

from tossup.common.errors import InputError
from tossup.common.files import atomic, require_writable
from tossup.common.tables.frames import get_text_columns
from tossup.common.tables.locations import describe_error, quote_names

# Text that already has the escaping apostrophe gets another, so that it too reads back as it was.
_FORMULA = r"'*(?:\s*[=+\-@\uff1d\uff0b\uff0d\uff20]|[\t\r])"
ESCAPED_FORMULA = f"^'({_FORMULA})"
_NUMBER = r"^[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?$"


def beside(table: pl.DataFrame, added: pl.DataFrame) -> pl.DataFrame:
    """A user's table with forecasts added."""
    # A column of the user's own with a forecast's name, such as the real result under "win", is kept.
    for name in added.columns:
        if name in table:
            kept = f"{name}_given"
            while kept in table:
                kept += "_given"
            table = table.rename({name: kept})
    return table.hstack(added)


def check_output(path: str | os.PathLike[str]) -> Path:
    """Refuse a path at which `write_table` would fail, before any long work."""
    path = Path(path).expanduser()
    if path.suffix.lower() not in (".csv", ".parquet"):
        raise InputError(f'Cannot tell what kind of file "{path}" should be. End it in .csv or .parquet.')
    with _report_write_errors(path):
        require_writable(path)
    return path


def write_table(frame: pl.DataFrame, path: str | os.PathLike[str]) -> None:
    """Write CSV or Parquet, by suffix, atomically."""
    path = check_output(path)
    with _report_write_errors(path), atomic(path) as temporary_path:
        if path.suffix.lower() == ".parquet":
            frame.write_parquet(temporary_path)
        else:
            _escape_formulas(frame).write_csv(temporary_path)


@contextmanager
def _report_write_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except (OSError, pl.exceptions.ComputeError) as error:
        raise InputError(f'Cannot write "{path}": {describe_error(error)}. Choose another path.') from error


def _escape_formulas(frame: pl.DataFrame) -> pl.DataFrame:
    """Put an apostrophe before any text, headers too, that a spreadsheet would run as a formula."""

    def escape_column(name: str) -> pl.Expr:
        text = pl.col(name).cast(pl.String)
        is_formula = text.str.contains(f"^{_FORMULA}") & ~text.str.contains(_NUMBER)
        return pl.when(is_formula).then("'" + text).otherwise(text).alias(name)

    if nested := [name for name, kind in frame.schema.items() if kind.is_nested()]:
        raise InputError(f"CSV cannot hold the lists in {quote_names(nested)}. Write a .parquet file.")
    headers = pl.DataFrame({"header": frame.columns}, {"header": pl.String}).select(escape_column("header"))
    safe = frame.with_columns(escape_column(name) for name in get_text_columns(frame))
    return safe.rename(dict(zip(frame.columns, headers["header"], strict=True)))
