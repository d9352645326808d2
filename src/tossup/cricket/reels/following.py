"""Keeping up with a match file that is still being written."""

import time
from collections.abc import Callable, Iterator
from pathlib import Path

from tossup.common.errors import InputError
from tossup.cricket.data.read import read_matches
from tossup.cricket.data.sources import PathLike
from tossup.cricket.model import Model, ModelName
from tossup.cricket.reels.reel import Reel, reel
from tossup.cricket.replays import playable


def follow(
    path: PathLike,
    *,
    model: ModelName | Model | None = None,
    seconds: float = 0.25,
    waiting: Callable[[str], None] = lambda cause: None,
) -> Iterator[Reel]:
    """The reel of a Cricsheet JSON file now and after each change, until the file has a result.

    The file is looked at every so many `seconds`. A version that is half-written, missing or without a ball
    is waited out, and if it lasts until the next look, `waiting` hears the cause once.
    """
    path = Path(path)
    if path.suffix.lower() != ".json" or not path.is_file():
        raise InputError(f'Cannot follow "{path}". Give one Cricsheet JSON file that already exists.')
    seen, fingerprint, cause = None, None, None
    while True:
        if (version := _version(path)) != seen:
            seen, cause, reading = version, None, None
            try:
                reading = read_matches(path)
                tables = playable(reading).tables
            except InputError as error:
                if reading and (reading.multi_day or reading.tables.matches["result"].count()):
                    raise
                cause = str(error)
            else:
                if tables.matches["fingerprint"][0] != fingerprint:
                    fingerprint, latest = tables.matches["fingerprint"][0], reel(tables, model=model)
                    yield latest
                    if latest.match["finished"]:
                        return
        elif cause:
            waiting(cause)
            cause = None
        time.sleep(seconds)


def _version(path: Path) -> tuple[int, ...]:
    try:
        stat = path.stat()
    except OSError:  # some editors remove a file before they write it
        return ()
    return stat.st_ino, stat.st_mtime_ns, stat.st_size
