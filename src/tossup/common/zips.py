"""Reading zips within limits. Cricsheet's archives, Kaggle's bundles and saved models all come this way."""

import io
import zipfile
import zlib
from pathlib import Path

from tossup.common.errors import InputError

MAX_BYTES = 2 * 2**30
MAX_EXPANDED_BYTES = 32 * 2**30
MAX_MEMBERS = 250_000
MAX_DIRECTORY_BYTES = 32 * 2**20
MAX_RATIO = 200  # Cricsheet's JSON expands 30 times, and Deflate can reach 1,000
_SMALL_BYTES = 64 * 2**20  # below this, any ratio is harmless

# What `zipfile` raises for damage, encryption and features that it lacks.
FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError, OverflowError)


class BadZipError(Exception):
    """A zip or a member that cannot be read. The caller says what the user should do."""


def members(path: Path) -> list[zipfile.ZipInfo]:
    """What a zip lists. One that is past a limit is an `InputError`, before anything is inflated."""
    size = path.stat().st_size
    _refuse_past(path, size, MAX_BYTES, "bytes")
    try:
        with _SmallReads(io.FileIO(path)) as file, zipfile.ZipFile(file) as archive:
            listed = archive.infolist()
    except InputError:
        raise
    except FAULTS as error:
        raise BadZipError(f"The zip cannot be opened: {error}") from None
    _refuse_past(path, len(listed), MAX_MEMBERS, "files")
    expanded = sum(member.file_size for member in listed)
    _refuse_past(path, expanded, MAX_EXPANDED_BYTES, "bytes expanded")
    if expanded > max(_SMALL_BYTES, MAX_RATIO * size):
        raise InputError(
            f'"{path}" expands to {expanded // size:,} times its size, past the limit of {MAX_RATIO}. '
            "Download it again, or unzip it yourself if you trust it."
        )
    return listed


def inflate(archive: zipfile.ZipFile, name: str, most: int) -> bytes:
    """A member's first `most` bytes, checked if they are all that it has."""
    try:
        member = archive.getinfo(name)
        # Other methods expand without bound, whatever size the directory states.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise zipfile.BadZipFile("its compression method is not Deflate")
        with archive.open(member) as file:
            return file.read(min(most, member.file_size + 1))
    except (*FAULTS, KeyError) as error:
        raise BadZipError(f"The file cannot be taken out of its zip: {error}") from None


class _SmallReads(io.BufferedReader):
    """`zipfile` reads a directory in one call, so this refuses a huge one before it fills memory."""

    def read(self, size: int | None = -1, /) -> bytes:
        _refuse_past(Path(self.name), size or 0, MAX_DIRECTORY_BYTES, "bytes of directory")
        return super().read(size)


def _refuse_past(path: Path, amount: int, limit: int, unit: str) -> None:
    if amount > limit:
        raise InputError(f'"{path}" has {amount:,} {unit}, past the limit of {limit:,}. Split the zip.')
