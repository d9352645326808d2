"""The command line: parse, call the library, show."""

import atexit
import gc
import io
import os
import signal
import sys
import warnings
from typing import Annotated

import typer

from tossup import __version__
from tossup.cli import (
    basketball_commands,
    cricket_backtest,
    cricket_data,
    cricket_forecasts,
    cricket_prematch,
    cricket_six_features,
    serve,
)
from tossup.cli.shell import BAD_INPUT, complain

app = typer.Typer(
    help="Sports forecasts that can be trusted.\n\nExample: tossup cricket live --score 120/3 --overs 15.2",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
cricket = typer.Typer(
    help="T20, the Hundred and one-day cricket.\n\nExample: tossup cricket live --score 120/3 --overs 15.2",
    no_args_is_help=True,
)
app.add_typer(cricket, name="cricket")
for command in (
    cricket_forecasts.live,
    cricket_prematch.match,
    cricket_forecasts.replay,
    cricket_prematch.ratings,
    cricket_prematch.submit,
    cricket_data.ingest,
    cricket_data.update,
    cricket_data.remove,
    cricket_data.train,
    cricket_backtest.backtest,
    cricket_backtest.export,
    cricket_six_features.six_features,
):
    cricket.command()(command)
app.add_typer(basketball_commands.app, name="basketball")
app.command()(serve.serve)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"tossup {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    pass


def _exit_on_signal(signal_number: int, _frame: object) -> None:
    """Unwind the stack, so that temporary files are deleted and worker processes are stopped."""
    sys.exit(128 + signal_number)


def main() -> None:
    signal.signal(signal.SIGTERM, _exit_on_signal)
    atexit.register(gc.freeze)  # collecting the libraries' objects on the way out takes up to 0.3 s
    warnings.formatwarning = lambda message, *_, **__: f"Warning: {message}\n"
    if isinstance(sys.stdout, io.TextIOWrapper):  # Windows gives a pipe a code page, which lacks many names
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="replace")
    try:
        try:
            app(prog_name="tossup")
        finally:
            sys.stdout.flush()
    except OSError as error:  # in printing the result, as to a full disk
        if not isinstance(error, BrokenPipeError):
            complain(error)
        os._exit(BAD_INPUT)  # an ordinary exit would try to print it again
