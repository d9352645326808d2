"""Columns with many repeats, held so that each distinct value is worked on once."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from tossup.common.arrays import Array


class Coded(NamedTuple):
    values: Sequence[Any]
    code: Array  # each row's place among the values, all of which are used

    @classmethod
    def of(cls, cells: Iterable[Hashable]) -> Self:
        places: dict[Hashable, int] = {}
        code = np.array([places.setdefault(cell, len(places)) for cell in cells], np.intp)
        return cls(list(places), code)


def together(*columns: Coded) -> Coded:
    """The columns as one, of tuples."""
    varying = [each.code for each in columns if len(each.values) > 1]
    if len(varying) < 2:
        count = max(len(each.values) for each in columns)
        repeated = (each.values if len(each.values) > 1 else [each.values[0]] * count for each in columns)
        return Coded(list(zip(*repeated, strict=True)), varying[0] if varying else columns[0].code)
    rows, code = distinct(*varying)
    cells = ([each.values[place] for place in each.code[rows].tolist()] for each in columns)
    return Coded(list(zip(*cells, strict=True)), code)


def distinct(*keys: Array) -> tuple[Array, Array]:
    """A row for each combination of some small whole numbers, sorted by them, and each row's place there."""
    code, size = np.array(keys[0], np.intp, copy=len(keys) > 1 or None), int(keys[0].max()) + 1
    for key in keys[1:]:
        if (span := int(key.max()) + 1) == 1:
            continue
        if size * span > 2**62:
            code = _ranked(code, size)[1]
            size = int(code.max()) + 1
        code *= span
        code += key
        size *= span
    return _ranked(code, size)


def _ranked(code: Array, size: int) -> tuple[Array, Array]:
    if size > 4 * len(code):  # too sparse to count into
        _, rows, place = np.unique(code, return_index=True, return_inverse=True)
        return rows, place
    row = np.full(size, -1, np.int32)
    row[code] = np.arange(len(code), dtype=np.int32)
    used = np.flatnonzero(row >= 0)
    place = np.empty(size, np.intp)
    place[used] = np.arange(len(used))
    return row[used], place.take(code)
