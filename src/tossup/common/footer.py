"""How large a Parquet file's columns are once expanded. Its footer says, but Polars does not pass that on.

The footer is in Thrift's compact protocol, in which fields are known by number.
"""

import io
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

MAX_BYTES = 16 * 2**20
_MAGIC = b"PAR1"
_ROW_GROUPS, _COLUMNS, _ABOUT, _PATH, _VALUES, _EXPANDED = 4, 1, 3, 3, 5, 6
_TRUE, _FALSE, _BYTE, _SHORT, _INT, _LONG, _DOUBLE, _BINARY, _LIST, _STRUCT = *range(1, 10), 12
_LONG_LIST = 15


class Chunk(NamedTuple):
    """One column's share of one group of rows."""

    column: str
    values: int  # each item of a list counts
    size: int  # bytes


def chunks(path: Path) -> list[Chunk]:
    """Raises `ValueError` if the footer cannot be read."""
    with path.open("rb") as file:
        end = file.seek(max(file.seek(0, os.SEEK_END) - 8, 0))
        length = int.from_bytes(file.read(4), "little")
        if file.read() != _MAGIC or length > end:
            raise ValueError("it is not Parquet, or is cut off")
        if length > MAX_BYTES:
            raise ValueError(f"its footer is past the limit of {MAX_BYTES:,} bytes")
        file.seek(end - length)
        footer = io.BytesIO(file.read(length))
    try:
        groups = _value(footer, _STRUCT)[_ROW_GROUPS]
        listed = [column[_ABOUT] for group in groups for column in group[_COLUMNS]]
        return [Chunk(each[_PATH][0].decode(), abs(each[_VALUES]), abs(each[_EXPANDED])) for each in listed]
    except LookupError, TypeError, AttributeError, OverflowError, RecursionError, UnicodeError:
        raise ValueError("its footer is damaged") from None


def _value(stream: io.BytesIO, kind: int) -> Any:
    if kind in (_SHORT, _INT, _LONG):
        number = _varint(stream)
        return number >> 1 ^ -(number & 1)
    if kind == _STRUCT:
        return dict(_fields(stream))
    if kind == _BINARY:
        return stream.read(_varint(stream))
    if kind == _LIST:
        count, inner = divmod(stream.read(1)[0], 16)
        return [_value(stream, inner) for _ in range(_varint(stream) if count == _LONG_LIST else count)]
    return stream.read({_TRUE: 1, _FALSE: 1, _BYTE: 1, _DOUBLE: 8}[kind])[0]


def _fields(stream: io.BytesIO) -> Iterator[tuple[int, Any]]:
    number = 0
    while head := stream.read(1)[0]:
        step, kind = divmod(head, 16)
        number = number + step if step else _value(stream, _SHORT)
        yield number, kind == _TRUE if kind in (_TRUE, _FALSE) else _value(stream, kind)


def _varint(stream: io.BytesIO) -> int:
    number = 0
    for shift in range(0, 70, 7):
        byte = stream.read(1)[0]
        number |= (byte & 127) << shift
        if byte < 128:
            return number
    raise OverflowError
