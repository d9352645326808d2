"""The file of a saved model: a zip of NumPy arrays. Loading one never unpickles."""

import io
import zipfile
from collections.abc import Iterator, Mapping
from copy import copy
from pathlib import Path
from typing import Self

import numpy as np

from tossup.common import zips
from tossup.common.arrays import Array
from tossup.common.errors import InputError
from tossup.common.files import atomic, writing

MAX_BYTES = 1 << 30  # as it is, and expanded


def save_arrays(path: Path, arrays: Mapping[str, Array]) -> None:
    with writing(path), atomic(path) as scratch, scratch.open("wb") as file:
        np.savez_compressed(file, allow_pickle=False, **arrays)


class SavedArrays(Mapping[str, Array]):
    """The arrays in a model's file, each inflated when first asked for. `remedy` ends any error."""

    def __init__(self, path: Path, remedy: str) -> None:
        self._damaged = f'"{path}" is not a whole tossup model. {remedy}'
        self._prefix = ""
        self._read: dict[str, Array] = {}
        too_large = InputError(f'"{path}" is past the limit of {MAX_BYTES:,} bytes for a model. {remedy}')
        if path.stat().st_size > MAX_BYTES:
            raise too_large
        # Held in memory, so that the file can be replaced while this model is in use.
        content = path.read_bytes()
        try:
            self._archive = zipfile.ZipFile(io.BytesIO(content))
        except zips.FAULTS:
            raise self.damaged() from None
        listed = self._archive.infolist()
        if sum(member.file_size for member in listed) > MAX_BYTES:
            raise too_large
        # No checksum covers the directory, and an array that went missing from it might not be missed.
        # Each name stands again before its member, and the number of members at the very end.
        if len(listed) != int.from_bytes(content[-12:-10], "little") or not all(
            content.startswith(member.filename.encode(), member.header_offset + 30) for member in listed
        ):
            raise self.damaged()

    def damaged(self) -> InputError:
        return InputError(self._damaged)

    def under(self, prefix: str) -> Self:
        part = copy(self)
        part._prefix, part._read = prefix, {}
        return part

    def __getitem__(self, name: str) -> Array:
        if name not in self._read:
            try:
                content = zips.inflate(self._archive, f"{self._prefix}{name}.npy", MAX_BYTES)
                self._read[name] = np.lib.format.read_array(io.BytesIO(content))
            except zips.BadZipError, ValueError, MemoryError:  # an array's header can claim any size
                raise self.damaged() from None
        return self._read[name]

    def __iter__(self) -> Iterator[str]:
        names = (name for name in self._archive.namelist() if name.startswith(self._prefix))
        return (name.removeprefix(self._prefix).removesuffix(".npy") for name in names)

    def __len__(self) -> int:
        return sum(1 for _ in self)
