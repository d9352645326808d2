"""How long work reports on itself without knowing who is watching."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Watcher = Callable[[str, float, float], None]

_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


def report(task: str, done: float, total: float) -> None:
    """Say that `done` of `total` parts of `task` are finished. A total of 0 means unknown."""
    if watcher := _watcher.get():
        watcher(task, done, total)


def counter(task: str, total: int) -> Callable[[int], None]:
    """A function to call with the size of each further piece of `task` that is finished."""
    done = 0

    def count(more: int) -> None:
        nonlocal done
        done += more
        report(task, done, total)

    return count


@contextmanager
def watching(watcher: Watcher) -> Iterator[None]:
    """Call `watcher(task, done, total)` with the progress of all work inside the block."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)
