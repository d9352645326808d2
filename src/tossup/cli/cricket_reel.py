"""`replay` for one match: its pictures, its reasons, and following it as it is played."""

import json
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from tossup.cli import replay_view
from tossup.cli.shell import print_json, working
from tossup.common.errors import InputError
from tossup.common.pictures import check_picture
from tossup.common.tables import write_table
from tossup.cricket.reels.following import follow
from tossup.cricket.reels.reel import Reel, reel
from tossup.cricket.replays import replay_any


@dataclass(frozen=True)
class Request:
    paths: list[Path]
    pictures: dict[str, Path]  # by suffix
    model: str | None
    out: Path | None
    brief: bool
    passing: list[float]
    explain: bool
    as_json: bool

    def once(self) -> None:
        with working():
            made = reel(self._checked(), model=self.model)
            table = self._write(made, self.pictures)
        if self.as_json and self.explain:
            print_json(made.to_dict())
        elif self.as_json:
            print((table if self.out is None else pl.DataFrame([made.match])).write_json())
        else:
            replay_view.show_reel(made, self.out, list(self.pictures.values()), explain=self.explain)

    def follow(self) -> None:
        """Until the result or Ctrl-C. A GIF is slow to make, so it waits until then."""
        stills = {suffix: path for suffix, path in self.pictures.items() if suffix != ".gif"}
        made, said = None, None
        with working():
            with suppress(KeyboardInterrupt):
                for made in follow(self._checked(), model=self.model, waiting=_say_waiting):
                    if self.as_json:
                        print(json.dumps(made.to_dict() if self.explain else made.latest), flush=True)
                    else:
                        said = replay_view.show_new_balls(made, said)
                    self._write(made, stills, refresh=True)
            if made and (not made.match["finished"] or self.pictures != stills):
                self._write(made, self.pictures)
        if made and self.explain and not self.as_json:
            replay_view.show_reel(made, self.out, list(self.pictures.values()), explain=True)

    def _checked(self) -> Path:
        if len(self.paths) > 1:
            raise InputError(
                f"--html, --png, --gif, --explain and --follow are for one match, not {len(self.paths)}. "
                "Give one file."
            )
        for suffix, path in self.pictures.items():
            check_picture(path, suffix)
        return self.paths[0]

    def _write(self, made: Reel, pictures: dict[str, Path], *, refresh: bool = False) -> pl.DataFrame:
        table = made.balls if self.explain else made.replayed
        if self.brief or self.passing:
            table = replay_any(made.tables, self.model, brief=self.brief, passing=self.passing)
        if self.out:
            write_table(table, self.out)
        for path in pictures.values():
            made.save(path, refresh=refresh)
        return table


def _say_waiting(cause: str) -> None:
    print(f"Waiting for the file to change. {cause}", file=sys.stderr)
