"""The tables in a directory or a zip, by name."""

import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath

from tossup.common import zips
from tossup.common.errors import InputError
from tossup.common.files import scratch_copy
from tossup.common.tables import MAX_BYTES

_TABLE_SUFFIXES = (".csv", ".tsv", ".parquet")
# These are indexed too, so that a request for one reports its format instead of finding no file.
_OTHER_SUFFIXES = (".txt", ".xlsx", ".xlsm", ".xls", ".ods", ".numbers", ".json", ".zip", ".gz")


class Bundle:
    """Names are file stems in lower case, without punctuation. Files may be in a subdirectory.

    Of files with one name, a table is preferred to another format, then the shallowest path, and then the
    last in alphabetical order: Kaggle's `Stage2` directory supersedes its `Stage1`.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        if path.is_dir():
            members = [
                file.relative_to(path).as_posix() for depth in ("*", "*/*") for file in path.glob(depth)
            ]
        else:
            with self._unzipping():
                members = [member.filename for member in zips.members(path)]
        members = sorted(
            member
            for member in members
            if member.lower().endswith(_TABLE_SUFFIXES + _OTHER_SUFFIXES)
            and "__MACOSX" not in member
            and not PurePosixPath(member).name.startswith((".", "~$"))
        )
        self.tables = [member for member in members if member.lower().endswith(_TABLE_SUFFIXES)]
        self.other_files = [member for member in members if member.lower().endswith(_OTHER_SUFFIXES)]
        members.sort(key=lambda member: (member.lower().endswith(_TABLE_SUFFIXES), -member.count("/")))
        self.members = {_normalise_name(member): member for member in members}

    def __contains__(self, name: str) -> bool:
        return name in self.members

    def find_names(self, pattern: str) -> list[str]:
        """The names that match the regular expression `pattern` in full, sorted."""
        return sorted(name for name in self.members if re.fullmatch(pattern, name))

    @contextmanager
    def open_table(self, name: str) -> Iterator[Path]:
        """As `open_member`, for the preferred member with this `name`."""
        with self.open_member(self.members[name]) as path:
            yield path

    @contextmanager
    def open_member(self, member: str) -> Iterator[Path]:
        """Yield a path for `member`. Errors raised meanwhile name the zip, not the temporary copy."""
        if self.path.is_dir():
            yield self.path / member
            return
        with scratch_copy(
            self._inflated(member), PurePosixPath(member).name, f"{self.path}/{member}"
        ) as copy:
            yield copy

    def _inflated(self, member: str) -> bytes:
        with self._unzipping(), zipfile.ZipFile(self.path) as archive:
            if (size := archive.getinfo(member).file_size) > MAX_BYTES:
                raise InputError(f'"{member}" has {size:,} bytes, and the limit is {MAX_BYTES:,}. Trim it.')
            return zips.inflate(archive, member, MAX_BYTES)

    @contextmanager
    def _unzipping(self) -> Iterator[None]:
        try:
            yield
        except (zips.BadZipError, zipfile.BadZipFile, OSError, KeyError) as error:
            raise InputError(f'Cannot read "{self.path}". {error}. Download it again.') from None


def _normalise_name(member: str) -> str:
    """Both `tourney_seeds.csv` and `TourneySeeds.csv.zip` give "tourneyseeds"."""
    stem = PurePosixPath(member.lower()).stem.removesuffix(".csv")
    return re.sub(r"[\W_]", "", stem)
