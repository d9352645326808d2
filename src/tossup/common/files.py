"""The data directory, and writes that either happen whole or not at all."""

import os
import re
import tempfile
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import platformdirs

from tossup.common.errors import InputError, TossupError

_PAUSES = (0.01, 0.03, 0.1, 0.3)  # seconds


def home() -> Path:
    """The data directory: `TOSSUP_HOME`, or the platform's place for a user's data."""
    return Path(os.environ.get("TOSSUP_HOME") or platformdirs.user_data_dir("tossup")).expanduser()


def require_writable(path: Path) -> None:
    """Raise the `OSError` that writing `path` would meet, so that it comes before any long work."""
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if path.is_dir():
        raise OSError("it is a folder")
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise OSError(f'"{folder}" is not a folder that can be written to')


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn the system's refusal to write `path` into an error for the user."""
    try:
        yield
    except OSError as error:
        raise InputError(
            f'Cannot write "{path}": {error.strerror or error}. Choose another place.'
        ) from error


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a scratch path beside `path`, and move it into place if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{path.name}.{uuid.uuid4().hex}.tmp")
    try:
        yield scratch
        with scratch.open("r+b") as written:
            os.fsync(written.fileno())
        for pause in _PAUSES:  # Windows replaces no file while another program is reading it
            with suppress(PermissionError):
                scratch.replace(path)
                return
            time.sleep(pause)
        scratch.replace(path)
    finally:
        with suppress(OSError):  # it would hide the reason why the write failed
            scratch.unlink()


@contextmanager
def scratch_copy(content: bytes, name: str, label: str) -> Iterator[Path]:
    """A temporary file called much like `name`. An `InputError` raised meanwhile calls it `label`."""
    from tossup.common.temporary import create_temporary_directory

    with create_temporary_directory() as directory:
        path = directory / re.sub(r"[^\w. -]", "_", name)[-60:]
        try:
            path.write_bytes(content)
        except OSError as error:
            raise TossupError(
                f'Cannot unpack {label} into "{tempfile.gettempdir()}": {error.strerror}. '
                "Free some space there, or set TMPDIR to another folder."
            ) from error
        del content
        try:
            yield path
        except InputError as error:
            raise InputError(str(error).replace(str(path), label)) from None
