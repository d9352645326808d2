"""Arrays that travel together."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

BLOCK = 16


@dataclass(frozen=True)
class Rows:
    """A dataclass whose fields are arrays with one entry a row along their first axis."""

    def columns(self) -> dict[str, Array]:
        return {name: getattr(self, name) for name in self.__dataclass_fields__}

    def __len__(self) -> int:
        return len(getattr(self, next(iter(self.__dataclass_fields__))))

    def take(self, rows: Array | slice) -> Self:
        columns = [getattr(self, name) for name in self.__dataclass_fields__]
        if isinstance(rows, np.ndarray) and rows.dtype.kind == "i":  # several times as fast as indexing
            return type(self)(*[column.take(rows, 0) for column in columns])
        return type(self)(*[column[rows] for column in columns])

    def where(self, keep: Array, other: Self) -> Self:
        """These rows where `keep` holds, and those of `other` elsewhere."""
        return replace(
            self,
            **{
                name: np.where(keep.reshape(-1, *[1] * (column.ndim - 1)), column, getattr(other, name))
                for name, column in self.columns().items()
            },
        )

    @classmethod
    def concat(cls, parts: Sequence[Self]) -> Self:
        names = cls.__dataclass_fields__
        return cls(**{name: np.concatenate([getattr(part, name) for part in parts]) for name in names})


def chunks(length: int, size: int) -> list[slice]:
    """Slices of at most `size` that cover `length` rows."""
    return [slice(start, min(start + size, length)) for start in range(0, length, size)]


def groups(keys: Array) -> list[Array]:
    """The row numbers that share each distinct key, in order of key."""
    order = keys.argsort(kind="stable")
    return [order[rows] for rows in stretches(keys[order])]


def stretches(keys: Array) -> list[slice]:
    """The runs of neighbouring rows with the same key."""
    changes = ((keys[1:] != keys[:-1]).nonzero()[0] + 1).tolist() if len(keys) > 1 else []
    return [slice(start, stop) for start, stop in pairwise([0, *changes, len(keys)]) if start < stop]


def windows(matrix: Array, width: int) -> Array:
    """A view of a contiguous matrix, by row, start and offset."""
    shape = (len(matrix), matrix.shape[1] - width + 1, width)
    return np.ndarray(shape, matrix.dtype, matrix, strides=(*matrix.strides, matrix.itemsize))


def running_sums(values: Array, *, backwards: bool = False) -> Array:
    """`cumsum` along each row of a matrix. For many rows of whole blocks, matrix products are far quicker."""
    along = slice(None, None, -1 if backwards else 1)
    if len(values) < BLOCK or values.shape[1] % BLOCK:
        return values[:, along].cumsum(axis=1)[:, along]
    blocks, steps = values.reshape(-1, BLOCK).copy(), np.tri(BLOCK, dtype=values.dtype)
    totals = (blocks @ steps[-1]).reshape(len(values), -1)[:, along]
    blocks.reshape(len(values), -1, BLOCK)[:, along, along][:, 1:, 0] += totals[:, :-1].cumsum(axis=1)
    return np.asarray(blocks @ (steps if backwards else steps.T)).reshape(values.shape)


def softmax(logits: Array) -> Array:
    weights: Array = np.exp(logits - logits.max(axis=-1, keepdims=True))
    weights /= weights.sum(axis=-1, keepdims=True)
    return weights
