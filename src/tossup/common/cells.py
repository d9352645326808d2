"""Typed columns from a user's table. Each error points to the first cell that will not do."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from math import inf
from typing import Any, Self

import polars as pl

from tossup.common.dates import parse_date
from tossup.common.errors import InputError
from tossup.common.names import fold
from tossup.common.tables import LINE, locate, read_table

YES = {"1": 1, "true": 1, "yes": 1, "y": 1, "0": 0, "false": 0, "no": 0, "n": 0}

_GROUPED = r"^[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$"
_DOTTED = r"^[+-]?[1-9]\d{0,2}(\.\d{3})+(,\d*)?$"
_ONLY_DECIMAL_COMMA = r"^[+-]?(\d+,(\d\d?|\d{4,})|(0|\d{4,}),\d+)$|\.\d{3}[.,]"
_DRESSING = r"^\s*[$€£]\s*|\s*[$€£%]\s*$"
_LARGEST = 1e15
_EXACT = (pl.Float64, pl.Float32, pl.Int64, pl.Int32, pl.Int16, pl.Int8)
_SLASHED = r"^\d\d?/(1[3-9]|[23]\d)/\d{4}", r"^(1[3-9]|[23]\d)[/.-]\d\d?[/.-]\d{4}"


@dataclass(frozen=True)
class Cells:
    table: pl.DataFrame
    source: object

    @classmethod
    def read(
        cls,
        source: object,
        columns: Mapping[str, Sequence[str]],
        *required: str,
        ignored: Collection[str] = (),
        decode_errors: str = "strict",
        number_repeats: bool = False,
        skip_section_rows: bool = False,
    ) -> Self:
        """Read the known `columns` of `source`. `read_table` describes the parameters and errors."""
        table = read_table(
            source,
            columns,
            required,
            others=False,
            ignored=ignored,
            decode_errors=decode_errors,
            number_repeats=number_repeats,
            skip_section_rows=skip_section_rows,
        )
        return cls(table, source)

    def has(self, name: str) -> bool:
        return name in self.table and self.table[name].count() > 0

    def error(self, row: int, problem: str) -> InputError:
        return InputError(f"On {locate(self.source, self.table[LINE][row])}: {problem}")

    def refuse(self, wrong: pl.Series, problem: str) -> None:
        if wrong.any():
            raise self.error(wrong.arg_true()[0], problem)

    def text(self, name: str, *, needed: bool = False) -> pl.Series:
        """A column that is absent is all null."""
        if name not in self.table:
            column = pl.repeat(None, len(self.table), dtype=pl.String, eager=True).alias(name)
        elif self.table[name].dtype.is_nested():
            raise InputError(f'The column "{name}" holds lists. Give one value in each cell.')
        else:
            column = self.table[name].cast(pl.String)
        if needed:
            self.refuse(column.is_null(), f"{name} is blank or NA. Fill it in, or remove the row.")
        return column

    def numbers(self, name: str, low: float = -inf, high: float = inf, *, needed: bool = False) -> pl.Series:
        """Takes "1,250,000", "$30", a decimal comma, and "45%" as 0.45."""
        if name in self.table and self.table[name].dtype in _EXACT:
            given = self.table[name]
            values = given.cast(pl.Float64).fill_nan(None)
            absent = values.is_null()
        else:
            given = self.text(name, needed=needed)
            values, absent = _as_numbers(given), (given == "-").fill_null(True)
        wrong = ~(values.is_finite() & values.is_between(low, high)).fill_null(False) & (needed | ~absent)
        if wrong.any():
            row, span = wrong.arg_true()[0], f" from {low:.10g} to {high:.10g}" if high < _LARGEST else ""
            raise self.error(row, f'{name} is "{str(given[row])[:40]}". Give a number{span}.')
        return values

    def integers(
        self, name: str, low: float = 0, high: float = _LARGEST, *, needed: bool = True
    ) -> pl.Series:
        values = self.numbers(name, low, high, needed=needed)
        self.refuse(values != values.round(), f"{name} has a fraction. Give a whole number.")
        return values.cast(pl.Int64)

    def mapped(
        self, name: str, read: Callable[[str], Any], kind: type[pl.DataType] | pl.DataType
    ) -> pl.Series:
        """`read` is called once for each distinct text, and may raise `InputError`."""
        text, found = self.text(name), {}
        for each in text.drop_nulls().unique(maintain_order=True):
            try:
                found[each] = read(each)
            except InputError as error:
                raise self.error((text == each).arg_true()[0], str(error)) from None
        meanings = pl.Series(list(found.values()), dtype=kind)
        return meanings.gather(text.cast(pl.Enum(list(found))).to_physical()).alias(name)

    def choices(self, name: str, meanings: dict[str, int]) -> pl.Series:
        def read(text: str) -> int:
            if (key := fold(text.removesuffix(".0"))) not in meanings:
                raise InputError(f'{name} is "{text[:40]}". Give one of {", ".join(meanings)}.')
            return meanings[key]

        return self.mapped(name, read, pl.Int64)

    def dates(self, name: str) -> pl.Series:
        table = year_first(self.table.with_columns(self.text(name, needed=True)), name)
        return Cells(table, self.source).mapped(name, parse_date, pl.Date)


def _as_numbers(text: pl.Series) -> pl.Series:
    """Null where a cell is no number. If some can only have a decimal comma, then "1,250" has one too."""
    values = text.cast(pl.Float64, strict=False)
    if values.null_count() == text.null_count():
        return values
    bare = text.str.replace("\u2212", "-").str.replace_all(_DRESSING, "")
    bare = bare.str.replace_all(r"\s(\d{3})\b", "$1")
    comma = bare.str.contains(_ONLY_DECIMAL_COMMA).any()
    grouped, mark = (_DOTTED, ".") if comma else (_GROUPED, ",")
    bare = bare.str.replace_all(mark, "", literal=True).zip_with(bare.str.contains(grouped), bare)
    values = (bare.str.replace(",", ".") if comma else bare).cast(pl.Float64, strict=False)
    return (values / 100).zip_with(text.str.ends_with("%"), values)


def year_first(table: pl.DataFrame, name: str = "date") -> pl.DataFrame:
    """If some dates of a column can only be month first, or only day first, the rest are read that way."""
    if table.schema.get(name) != pl.String:
        return table
    month_first, day_first = (table[name].str.contains(pattern).any() for pattern in _SLASHED)
    if month_first == day_first:
        return table
    order = "$3-$1-$2" if month_first else "$3-$2-$1"
    return table.with_columns(pl.col(name).str.replace(r"^(\d\d?)[/.-](\d\d?)[/.-](\d{4})", order))
