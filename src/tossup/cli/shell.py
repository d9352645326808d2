"""What every command shares: its common options, progress, errors and JSON."""

import json
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tossup.common.errors import TossupError
from tossup.common.progress import watching

if TYPE_CHECKING:
    from rich.console import Console
    from rich.progress import Progress, TaskID

Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Out = Annotated[Path | None, typer.Option(metavar="FILE", help="Write the table to a .csv or .parquet file.")]
Seed = Annotated[int, typer.Option(max=10**9, help="The same input and seed give the same numbers.")]

MAX_TOP = 10**9
BAD_INPUT = 2
_CONTROLS = {code: f"\\x{code:02x}" for code in (*range(32), *range(127, 160)) if code != ord("\n")}
_PATIENCE_SECONDS = 0.3
_LINE_EVERY_SECONDS = 10


def console() -> Console:
    """Names come from users and files, so nothing printed is read as markup."""
    from rich.console import Console

    return Console(markup=False, emoji=False, highlight=False)


def print_json(result: object) -> None:
    print(json.dumps(result, indent=2, default=str))


@contextmanager
def working() -> Iterator[None]:
    """Show the progress of long work on standard error, and turn what stops it into exit status 2."""
    try:
        with ExitStack() as stack, watching(_Bar(stack) if sys.stderr.isatty() else _Lines()):
            yield
    except BrokenPipeError:  # the reader has had enough, and Typer ends quietly
        raise
    except (TossupError, OSError, MemoryError) as error:
        complain(error)
        raise typer.Exit(BAD_INPUT) from None


def complain(error: BaseException) -> None:
    """A message can quote a file, whose control characters must not reach the terminal."""
    message = str(error)
    if isinstance(error, MemoryError):
        message = "There is not enough memory. Give less at a time, or free some."
    elif isinstance(error, OSError):
        where = f' at "{error.filename}"' if error.filename else ""
        message = f"{error.strerror or error}{where}. Check the path, its permissions and the free space."
    print(f"Error: {message.translate(_CONTROLS)}", file=sys.stderr)


class _Lines:
    """For logs: a line when a task has run for a moment, and its share done now and then while it lasts."""

    def __init__(self) -> None:
        self._began: dict[str, float] = {}
        self._printed: dict[str, float] = {}

    def __call__(self, task: str, done: float, total: float) -> None:
        now = time.monotonic()
        began = self._began.setdefault(task, now)
        if 0 < total <= done:  # the same task may come again, and is then timed afresh
            del self._began[task]
        elif task not in self._printed:
            if now - began >= _PATIENCE_SECONDS or not total:
                self._print(task, "...", now)
        elif now - max(began, self._printed[task]) >= _LINE_EVERY_SECONDS:
            self._print(task, f": {done / total:.0%}" if total else "...", now)

    def _print(self, task: str, ending: str, now: float) -> None:
        self._printed[task] = now
        print(task + ending, file=sys.stderr)


class _Bar:
    """For terminals: bars that appear once the work has run for a moment, and vanish at its end."""

    def __init__(self, stack: ExitStack) -> None:
        self._stack, self._due = stack, time.monotonic() + _PATIENCE_SECONDS
        self._progress: Progress | None = None
        self._tasks: dict[str, TaskID] = {}

    def __call__(self, task: str, done: float, total: float) -> None:
        if total and time.monotonic() < self._due:
            return
        if self._progress is None:
            from rich.console import Console
            from rich.progress import Progress

            self._progress = self._stack.enter_context(Progress(console=Console(stderr=True), transient=True))
        if task not in self._tasks:
            self._tasks[task] = self._progress.add_task(task, total=total or None)
        self._progress.update(
            self._tasks[task], completed=done, total=total or None, visible=not total or done < total
        )
