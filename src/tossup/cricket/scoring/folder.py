"""The matches scored on this machine, a file each. Writers take turns, and readers never wait."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from filelock import FileLock

from tossup.common.errors import InputError
from tossup.common.files import home, writing
from tossup.common.names import words
from tossup.cricket.model import Model
from tossup.cricket.scoring.sheet import Scoresheet

_ID = re.compile(r"[a-z0-9][a-z0-9-]{0,99}")


class NoSuchMatchError(InputError):
    """No match has that id."""


class ChangedError(InputError):
    """The match is no longer as the writer last saw it."""


@dataclass(frozen=True)
class Folder:
    model: Model
    path: Path = field(default_factory=lambda: home() / "cricket" / "scored")

    def ids(self) -> list[str]:
        """The latest to have changed comes first."""
        files = [each for each in self.path.glob("*.json") if _ID.fullmatch(each.stem)]
        return [each.stem for each in sorted(files, key=lambda each: -each.stat().st_mtime_ns)]

    def file(self, match_id: str) -> Path:
        if _ID.fullmatch(match_id) and (path := self.path / f"{match_id}.json").is_file():
            return path
        raise NoSuchMatchError(f'No scored match "{match_id[:100]}". Check the address.')

    def version(self, match_id: str) -> str:
        """Changes whenever the file does, and costs no reading."""
        stat = self.file(match_id).stat()
        return f"{stat.st_mtime_ns:x}-{stat.st_size:x}-{stat.st_ino:x}"

    def read(self, match_id: str) -> Scoresheet:
        return Scoresheet.load(self.file(match_id), self.model)

    def create(self, sheet: Scoresheet) -> str:
        teams = (re.sub("[^a-z0-9-]", "", "-".join(words(team)))[:30] for team in sheet.heading.teams)
        match_id = "-".join((sheet.heading.date, *filter(None, teams), sheet.key[:8]))
        sheet.save(self.path / f"{match_id}.json")
        return match_id

    @contextmanager
    def changing(self, match_id: str, revision: int | None = None) -> Iterator[Scoresheet]:
        """The sheet, saved if the block succeeds. With `revision`, only if nobody has changed it since."""
        path = self.file(match_id)
        with writing(path), FileLock(self.path / ".lock"):
            sheet = self.read(match_id)
            if revision not in (None, sheet.revision):
                raise ChangedError(
                    f"The match is at revision {sheet.revision}, not {revision}. Check the score, and "
                    "enter this again if it is missing."
                )
            yield sheet
            sheet.save(path)
