"""Cached arrays that are too large to checksum whole on each run.

A block is `array[row, column]`. Each is copied into memory and checked when first read, so damage to the
file, before or during a run, never reaches a result. A block that fails its checksum rebuilds the set.
"""

import math
import mmap
import os
import threading
import weakref
import zlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from tossup.common.arrays import Array
from tossup.common.cache import Shelf

_BLOCK_AXES = 2
_LOAD_LOCK = threading.RLock()  # shared, so that threads that meet damage in two arrays rebuild once


class BlockArray:
    """An array that is read by its first two indices. This one is wholly in memory."""

    def __init__(self, values: Array) -> None:
        self._values = values
        self.shape: tuple[int, ...] = values.shape

    def load_blocks(self, rows: Array | int, columns: Array | int) -> Array:
        """The whole array, of which only the blocks `[rows, columns]` are sure to be valid."""
        return self._values

    def __getitem__(self, index: tuple[Any, ...]) -> Array:
        return np.asarray(self.load_blocks(index[0], index[1])[index])

    def __reduce__(self) -> tuple[Any, ...]:
        rows, columns = np.indices(self.shape[:_BLOCK_AXES])
        return BlockArray, (self.load_blocks(rows, columns),)


class _FileBlockArray(BlockArray):
    """`template` is an empty array of blocks. `rebuild` returns the right values of the whole array."""

    def __init__(self, path: Path, checksums: Array, template: Array, rebuild: Callable[[], Array]) -> None:
        shape = (*checksums.shape, *template.shape[1:])
        byte_count = math.prod(shape) * template.itemsize
        memory = mmap.mmap(-1, byte_count, access=mmap.ACCESS_COPY)  # only the pages written take memory
        super().__init__(np.frombuffer(memory, template.dtype).reshape(shape))
        self._checksums, self._rebuild = checksums, rebuild
        self._is_loaded = np.zeros(checksums.shape, bool)
        self._file = path.open("rb", buffering=0)  # kept open, since the set can be evicted meanwhile
        weakref.finalize(self, self._file.close)
        self._data_offset = self._file.seek(0, os.SEEK_END) - byte_count

    def load_blocks(self, rows: Array | int, columns: Array | int) -> Array:
        is_loaded = self._is_loaded[rows, columns]
        if not (is_loaded.all() if is_loaded.size != 1 else is_loaded):  # `all` is slow for one value
            with _LOAD_LOCK:
                is_requested = np.zeros_like(self._is_loaded)
                is_requested[rows, columns] = True
                missing = np.argwhere(is_requested & ~self._is_loaded).tolist()
                if not all(self._read_block(row, column) for row, column in missing):
                    self._values = self._rebuild()
                    self._is_loaded[:] = True
        return self._values

    def _read_block(self, row: int, column: int) -> bool:
        """Copy one block from the file. Returns whether it has the expected checksum."""
        block = self._values[row, column]
        try:
            self._file.seek(self._data_offset + (row * self.shape[1] + column) * block.nbytes)
            self._file.readinto(block.data)
        except OSError:
            return False
        self._is_loaded[row, column] = is_valid = zlib.crc32(block.data) == self._checksums[row, column]
        return bool(is_valid)


def load_or_build(shelf: Shelf, name: str, build: Callable[[], Mapping[str, Array]]) -> dict[str, Any]:
    """The arrays of the set `name`, from `shelf` or else from `build`, whose result is then cached.

    `build` must be deterministic, and return C-contiguous arrays. Those with more than two axes come back
    as `BlockArray`s, and the others as they are.
    """

    @cache
    def build_and_save() -> Mapping[str, Array]:
        arrays = build()
        large = {key: array for key, array in arrays.items() if array.ndim > _BLOCK_AXES}
        small = {key: array for key, array in arrays.items() if key not in large}
        for key, array in large.items():
            checksums = [[zlib.crc32(block.data) for block in row] for row in array]
            small |= {f"{key}.checksums": np.array(checksums, np.uint32), f"{key}.template": array[0, :0]}
        shelf.put(name, small, unlisted=large)
        return arrays

    def open_array(key: str, small: dict[str, Array]) -> BlockArray:
        checksums, template = small.pop(f"{key}.checksums"), small.pop(f"{key}.template")
        return _FileBlockArray(
            shelf.get_array_path(name, key), checksums, template, lambda: build_and_save()[key]
        )

    if cached := shelf.get(name):
        large_keys = [key.removesuffix(".checksums") for key in cached if key.endswith(".checksums")]
        with suppress(OSError):
            opened = {key: open_array(key, cached) for key in large_keys}
            return {**cached, **opened}
    return wrap_arrays(build_and_save())


def wrap_arrays(arrays: Mapping[str, Array]) -> dict[str, Any]:
    """Arrays in memory, in the form that `load_or_build` returns."""
    return {key: BlockArray(array) if array.ndim > _BLOCK_AXES else array for key, array in arrays.items()}
