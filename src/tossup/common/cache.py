"""Files that can be recomputed. A cache that is damaged or cannot be written costs only time."""

import io
import json
import os
import shutil
import time
import zlib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import numpy as np

from tossup.common.arrays import Array
from tossup.common.files import atomic, home

_CHECKSUMS_FILE = "checksums.json"
_STALE_SECONDS = 60  # a temporary file unmodified for this long was left by a killed process


class Shelf:
    """Named sets of arrays, of which the `keep` most recently used stay."""

    def __init__(self, kind: str, keep: int) -> None:
        self.path, self.keep = home() / "cache" / kind, keep

    def names(self) -> list[str]:
        return [entry.name for entry in self.path.glob("*")]

    def get_array_path(self, name: str, key: str) -> Path:
        return self.path / name / f"{key}.npy"

    def get(self, name: str) -> dict[str, Array] | None:
        """The arrays of the set `name`, read-only. None if any is missing or fails its checksum."""
        arrays = {}
        try:
            for key, checksum in json.loads((self.path / name / _CHECKSUMS_FILE).read_bytes()).items():
                content = self.get_array_path(name, key).read_bytes()
                if zlib.crc32(content) != checksum:
                    return None
                arrays[key] = np.lib.format.read_array(io.BytesIO(content))
                arrays[key].flags.writeable = False
        except OSError, ValueError, AttributeError, RecursionError:
            return None
        with suppress(OSError):
            os.utime(self.path / name)
        return arrays

    def put(
        self, name: str, arrays: Mapping[str, Array], unlisted: Mapping[str, Array] | None = None
    ) -> None:
        """Save `arrays` as the set `name`, and beside them `unlisted` arrays, which `get` does not read."""
        try:
            for key, array in (unlisted or {}).items():
                with atomic(self.get_array_path(name, key)) as scratch, scratch.open("wb") as file:
                    np.save(file, array)
            checksums = {}
            for key, array in arrays.items():
                buffer = io.BytesIO()
                np.save(buffer, array)
                checksums[key] = zlib.crc32(buffer.getbuffer())
                with atomic(self.get_array_path(name, key)) as scratch:
                    scratch.write_bytes(buffer.getbuffer())
            with atomic(self.path / name / _CHECKSUMS_FILE) as scratch:  # last, so no partial set is read
                scratch.write_text(json.dumps(checksums), "utf-8")
        except OSError:  # a full disk gets its space back
            shutil.rmtree(self.path / name, ignore_errors=True)
        with suppress(OSError):
            self._remove_stale_files()

    def _remove_stale_files(self) -> None:
        for stale in sorted(self.path.iterdir(), key=lambda entry: -entry.stat().st_mtime)[self.keep :]:
            shutil.rmtree(stale, ignore_errors=True)  # Windows keeps an open file, until a later put
        for temporary in self.path.glob("*/.*.tmp"):
            if time.time() - temporary.stat().st_mtime > _STALE_SECONDS:
                temporary.unlink()
