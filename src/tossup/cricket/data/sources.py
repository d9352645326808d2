"""Finding the match files under some paths, and getting their bytes."""

import functools
import os
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from tossup.common import zips
from tossup.common.errors import InputError
from tossup.cricket.data import limits
from tossup.cricket.data.rejection import BadMatchError, Rejected

PathLike = str | os.PathLike[str]
_OTHER_LAYOUTS = (".csv", ".yaml", ".yml")
INFO_SUFFIX = "_info"  # of the stem of csv2's file of match facts


class Source(NamedTuple):
    """A match file on disk, or a member of the zip at `path`."""

    match_id: str
    path: str
    size: int
    member: str | None = None
    crc32: int | None = None

    @property
    def label(self) -> str:
        return _printable(self.path if self.member is None else f"{Path(self.path).name}/{self.member}")

    @property
    def disk_directory(self) -> str:
        """The directory of the file, or of the zip that holds it."""
        return str(Path(self.path).parent)

    @property
    def directory(self) -> str:
        """The directory of the file, within its zip if it is in one."""
        return (
            self.disk_directory if self.member is None else f"{self.path}/{PurePosixPath(self.member).parent}"
        )


@dataclass
class Found:
    copies: dict[str, list[Source]] = field(default_factory=dict)  # by match id, in the order given
    others: list[Source] = field(default_factory=list)  # CSV and YAML files, which may hold matches
    zips: list[str] = field(default_factory=list)  # the names of those that opened
    rejected: list[Rejected] = field(default_factory=list)


def find(paths: Iterable[PathLike], *, allow_empty: bool = False) -> Found:
    """List the match files in files, directories and zips, without reading any.

    One file of a csv2 pair, ID.csv or ID_info.csv, brings the other from beside it.
    """
    found = Found()
    for path in map(Path, paths):
        try:
            files = _files_under(path) if path.is_dir() else [path, *_find_csv2_partner(path)]
            entries = sum(_add_file(found, file) for file in files)
        except OSError as error:
            raise InputError(
                f'Cannot read "{error.filename}": {error.strerror}. '
                "Give a Cricsheet JSON file, a folder or a zip."
            ) from None
        if not entries and not allow_empty:
            raise InputError(
                f'No match files in "{path}". Give Cricsheet\'s JSON files, such as those in ipl_json.zip.'
            )
    found.others = list(dict.fromkeys(found.others))
    return found


def _find_csv2_partner(path: Path) -> list[Path]:
    if path.suffix.lower() != ".csv":
        return []
    stem = path.stem.removesuffix(INFO_SUFFIX) if path.stem.endswith(INFO_SUFFIX) else path.stem + INFO_SUFFIX
    partner = path.with_name(stem + path.suffix)
    return [partner] if partner.is_file() else []


def find_sibling_match_tables(balls: Source) -> Iterator[Source]:
    """The CSV files beside a ball table, zipped or not, with "match" in their names."""
    for path in sorted(Path(balls.disk_directory).glob("*match*", case_sensitive=False)):
        if _is_named(path.name, ".csv", ".zip") and path.is_file():
            siblings = Found()
            _add_file(siblings, path)
            for record in siblings.rejected:
                raise InputError(f'Cannot read "{record.source}": {record.detail}. Download it again.')
            yield from (
                source
                for source in siblings.others
                if "match" in source.match_id.lower() and source.label.lower().endswith(".csv")
            )


def _files_under(folder: Path) -> list[Path]:
    return sorted(
        path
        for path in folder.rglob("*")
        if _is_named(path.name, ".json", ".zip", *_OTHER_LAYOUTS) and path.is_file()
    )


def _is_named(name: str, *suffixes: str) -> bool:
    """Hidden files are left out: macOS puts a `._` twin beside each file that it archives."""
    return name.lower().endswith(suffixes) and not name.startswith(".")


def _add_file(found: Found, path: Path) -> int:
    """Add what one file holds, and count it."""
    if path.suffix.lower() != ".zip":
        sources = [Source(_printable(path.stem), str(path.absolute()), path.stat().st_size)]
    else:
        name = _printable(path.name)
        try:
            sources = _members(path)
        except BadMatchError as error:
            found.rejected.append(Rejected(name, error.code, error.detail, name))
            return 1
        found.zips.append(name)
    for source in sources:
        if source.label.lower().endswith(_OTHER_LAYOUTS):
            found.others.append(source)
        else:
            found.copies.setdefault(source.match_id, []).append(source)
    return len(sources)


def zips_inside(path: Path) -> list[Source]:
    """The zips that a zip holds. Anything else holds none."""
    return _members(path, (".zip",)) if zipfile.is_zipfile(path) else []


def _members(path: Path, suffixes: tuple[str, ...] = (".json", *_OTHER_LAYOUTS)) -> list[Source]:
    try:
        members = zips.members(path)
    except zips.BadZipError as error:
        raise BadMatchError("bad_zip", str(error)) from None
    where = str(path.absolute())
    return [
        Source(name.rpartition(".")[0], where, member.file_size, member.filename, member.CRC)
        for member in members
        if _is_named(name := member.filename.replace("\\", "/").rpartition("/")[2], *suffixes)
    ]


def _printable(name: str) -> str:
    """A file name that is not valid Unicode could not be stored."""
    return name.encode(errors="backslashreplace").decode()


class Opener:
    """Reads sources, keeping recent zips open: listing a large zip costs as much as 500 matches."""

    def __init__(self) -> None:
        self._zip = functools.lru_cache(maxsize=32)(zipfile.ZipFile)

    def read(self, source: Source, limit: int | None = None) -> bytes:
        limit = limit or limits.MAX_FILE_BYTES
        _check_size(source.size, limit)
        data = self.head(source, source.size or limit + 1)  # a pipe has no size
        _check_size(len(data), limit)
        return data

    def head(self, source: Source, size: int) -> bytes:
        """The first `size` bytes."""
        try:
            if source.member is not None:
                return zips.inflate(self._zip(source.path), source.member, size)
            with Path(source.path).open("rb") as file:
                return file.read(size)
        except OSError as error:
            raise BadMatchError("unreadable", f"The file cannot be read: {error.strerror}") from None
        except (zips.BadZipError, *zips.FAULTS) as error:
            raise BadMatchError("bad_zip", str(error)) from None


def read_file(path: PathLike) -> bytes:
    """The bytes of one match file, within the limit on its size."""
    try:
        return Opener().read(Source("", os.fspath(path), Path(path).stat().st_size))
    except OSError as error:
        raise InputError(f'Cannot read "{path}": {error.strerror}. Check its name.') from None


def _check_size(size: int, limit: int) -> None:
    if size > limit:
        raise BadMatchError("too_large", f"The file is past the limit of {limit:,} bytes")
