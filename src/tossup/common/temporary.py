"""Temporary directories that do not outlast a killed process."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

_PREFIX = "tossup-"
_LOCK_FILE = "tossup.lock"
_CONTENT_DIRECTORY = "content"


@contextmanager
def create_temporary_directory() -> Iterator[Path]:
    """An empty directory, deleted when the block ends. If the process is killed, the next call deletes it."""
    _remove_abandoned_directories()
    with tempfile.TemporaryDirectory(prefix=_PREFIX) as root, FileLock(Path(root, _LOCK_FILE)):
        directory = Path(root, _CONTENT_DIRECTORY)
        directory.mkdir()  # after the lock is held, so that a directory being set up is not deleted
        yield directory


@contextmanager
def create_monitored_directory() -> Iterator[Path]:
    """As `create_temporary_directory`, with a helper process that deletes it as soon as this one is killed.

    Starting the helper takes tens of milliseconds, so this is for long work on large files.
    """
    from loky.backend import resource_tracker  # type: ignore[import-untyped]

    with create_temporary_directory() as directory:
        resource_tracker.register(str(directory.parent), "folder")
        try:
            yield directory
        finally:
            resource_tracker.unregister(str(directory.parent), "folder")


def _remove_abandoned_directories() -> None:
    """Delete the directories whose lock is free: the system releases a killed process's locks."""
    for content in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*/{_CONTENT_DIRECTORY}"):
        root = content.parent
        with suppress(OSError):  # `Timeout` is one: the directory is in use
            if _is_private_directory(root) and (root / _LOCK_FILE).is_file():
                FileLock(root / _LOCK_FILE).acquire(timeout=0).lock.release()
                shutil.rmtree(root)


def _is_private_directory(path: Path) -> bool:
    """Whether `path` is this user's and no link. Anyone can create an entry in the temporary directory."""
    return not path.is_symlink() and (sys.platform == "win32" or path.stat().st_uid == os.getuid())
