"""Compiled loops. Numba keeps each on disk, and by itself fails where it cannot, as in a read-only image."""

import pickle
import zlib
from collections.abc import Callable
from contextlib import suppress
from typing import Any, cast

import numba
from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.core.serialize import dumps


def kernel[Loop: Callable[..., Any]](**options: Any) -> Callable[[Loop], Loop]:
    """As `numba.njit(cache=True)`, but a cache that is damaged or cannot be written costs only time."""

    def compiled(loop: Loop) -> Loop:
        dispatcher = numba.njit(**options)(loop)
        with suppress(RuntimeError):  # no folder can be written to
            dispatcher._cache = _Dispensable(loop)
        return cast(Loop, dispatcher)

    return compiled


class _ChecksummedFile(IndexDataCacheFile):
    """Damage inside an entry's machine code leaves a valid pickle, so each entry carries a checksum."""

    def save(self, key: Any, data: Any) -> None:
        payload = dumps(data)
        super().save(key, (_compute_checksum(key, payload), payload))

    def load(self, key: Any) -> Any:
        if (entry := super().load(key)) is None:
            return None
        checksum, payload = entry
        return pickle.loads(payload) if checksum == _compute_checksum(key, payload) else None


def _compute_checksum(key: Any, payload: bytes) -> int:
    """Covers `key` too, since a damaged index can name the file of another signature."""
    return zlib.crc32(payload, zlib.crc32(repr(key).encode()))


class _Dispensable(FunctionCache):
    def __init__(self, loop: Callable[..., Any]) -> None:
        super().__init__(loop)
        source_stamp = self._impl.locator.get_source_stamp()
        self._cache_file = _ChecksummedFile(self.cache_path, self._impl.filename_base, source_stamp)

    def load_overload(self, *what: Any) -> Any:
        try:
            return super().load_overload(*what)
        except Exception:  # a damaged pickle can raise anything
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, *what: Any) -> None:
        with suppress(Exception):  # it reads the index first
            super().save_overload(*what)
