"""The commands that forecast."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from tossup import cricket
from tossup.cli.shell import Json, Out, print_json, working
from tossup.common.errors import InputError
from tossup.cricket.recipes.catalogue import is_recipe

if TYPE_CHECKING:
    import polars as pl

Text = str | None
ModelOption = Annotated[
    Text,
    typer.Option(
        metavar="NAME",
        help="builtin, trained, a trained recipe or a model file. By default trained, if there is one.",
    ),
]
Passing = Annotated[
    list[float] | None,
    typer.Option(metavar="RUNS", help="The chance of more than this total. Can be repeated."),
]
Brief = Annotated[bool, typer.Option("--brief", help="In a table, only the win chance, total and next ball.")]
Explain = Annotated[bool, typer.Option("--explain", help="Say what each group of inputs adds to the chance.")]


def option(metavar: str, help: str) -> Any:
    return typer.Option(metavar=metavar, help=help)


def live(
    table: Annotated[
        Path | None,
        typer.Argument(metavar="[FILE]", help="A table of situations, with these options as columns."),
    ] = None,
    score: Annotated[Text, option("RUNS/WICKETS", "Such as 120/3.")] = None,
    overs: Annotated[Text, option("N.B", 'Overs bowled, such as 15.2 or "92 balls".')] = None,
    target: Annotated[Text, option("RUNS", "The winning score, in a chase.")] = None,
    max_overs: Annotated[Text, option("N", "The length of a shortened innings.")] = None,
    format: Annotated[Text, option("NAME", "t20 (the default), odi or hundred.")] = None,
    gender: Annotated[Text, option("NAME", "men (the default) or women.")] = None,
    date: Annotated[Text, option("YYYY-MM-DD", "Use only ratings from before this day.")] = None,
    competition: Annotated[
        Text, option("NAME", "Such as IPL. By default, where the teams last played.")
    ] = None,
    venue: Annotated[Text, option("NAME", "The ground.")] = None,
    batting: Annotated[Text, option("TEAM", "The side batting now.")] = None,
    bowling: Annotated[Text, option("TEAM", "The side in the field.")] = None,
    striker: Annotated[Text, option("PLAYER", "The batter on strike.")] = None,
    non_striker: Annotated[Text, option("PLAYER", "The other batter.")] = None,
    bowler: Annotated[Text, option("PLAYER", "Who bowls the next ball.")] = None,
    to_bat: Annotated[Text, option("P,P", "The batters to come, in order.")] = None,
    overs_left: Annotated[Text, option("P=2,P=1", "The overs that each bowler has left.")] = None,
    explain: Explain = False,
    passing: Passing = None,
    brief: Brief = False,
    win_only: Annotated[bool, typer.Option("--win-only", help="In a table, only the win chance.")] = False,
    model: ModelOption = None,
    out: Out = None,
    as_json: Json = False,
) -> None:
    """Forecast one situation, or a table of them.

    Example: tossup cricket live --score 120/3 --overs 15.2 --target 181
    """
    options: dict[str, Any] = {
        "score": score,
        "overs": overs,
        "target": target,
        "max_overs": max_overs,
        "format": format,
        "gender": gender,
        "date": date,
        "competition": competition,
        "venue": venue,
        "batting": batting,
        "bowling": bowling,
        "striker": striker,
        "non_striker": non_striker,
        "bowler": bowler,
        "to_bat": to_bat,
        "overs_left": overs_left,
    }
    view = import_module("tossup.cli.recipe_view" if is_recipe(model) else "tossup.cli.live_view")
    if explain:
        check_explainable(model, one=table is None and out is None)
    if table is None and out is None:
        with working():
            forecast = cricket.live(model=model, **options)
            result = forecast.to_dict(passing or ())
            if explain and isinstance(forecast, cricket.Forecast):
                result["explanation"] = forecast.explain().to_dict()
        (print_json if as_json else view.show)(result)
        return
    with working(), print_notes():
        check_out(out, [table] if table else [])
        one_row = [
            {
                name: value
                for name, value in options.items()
                if value is not None or name in ("score", "overs")
            }
        ]
        name = model if is_recipe(model) else cricket.load_model(model).name
        frame = cricket.live(
            table or one_row, model=model, brief=brief, win_only=win_only, passing=passing or (), **options
        )
        write_out(frame, out)
    if as_json:
        _print_rows(frame)
    else:
        view.show_table(frame, name, out)


def replay(
    paths: Annotated[
        list[Path],
        typer.Argument(metavar="PATH...", help="Match files, folders or zips, or stored matches' ids."),
    ],
    html: Annotated[Path | None, option("FILE", "Write the match's reel as one interactive page.")] = None,
    png: Annotated[Path | None, option("FILE", "Write it as a picture.")] = None,
    gif: Annotated[Path | None, option("FILE", "Write it as an animation, over by over.")] = None,
    explain: Annotated[
        bool, typer.Option("--explain", help="The turning points, each player's part and the reasons.")
    ] = False,
    follow: Annotated[
        bool, typer.Option("--follow", help="Keep up with a file that is being written, until its result.")
    ] = False,
    passing: Passing = None,
    brief: Brief = False,
    model: ModelOption = None,
    out: Out = None,
    as_json: Json = False,
) -> None:
    """Forecast before every ball of finished or unfinished matches.

    Example: tossup cricket replay 1473511.json --out final.csv --html final.html
    """
    pictures = {suffix: path for suffix, path in ((".html", html), (".png", png), (".gif", gif)) if path}
    if pictures or explain or follow:
        from tossup.cli.cricket_reel import Request

        with working():
            check_out(out, paths)
        request = Request(paths, pictures, model, out, brief, passing or [], explain, as_json)
        (request.follow if follow else request.once)()
        return

    from tossup.cli import replay_view
    from tossup.cricket.replays import left_out, read_playable, replay_recipe, replay_tables, replay_to
    from tossup.cricket.summaries import summarise

    with working():
        check_out(out, paths)
        loaded = None if is_recipe(model) else cricket.load_model(model)
        reading = read_playable(paths)
        if loaded and out:
            frame = replay_to(out, reading.tables, loaded, brief=brief, passing=passing or ())
        elif loaded:
            # With nowhere to put them, the other columns would be worked out for nothing.
            frame = replay_tables(reading.tables, loaded, brief=brief or not as_json, passing=passing or ())
        else:
            frame = replay_recipe(reading.tables, str(model), brief=brief, passing=passing or ())
            write_out(frame, out)
    for note in left_out(reading):
        print(note, file=sys.stderr)
    if as_json and out is None:
        _print_rows(frame)
    elif as_json:
        _print_rows(summarise(frame, reading.tables))
    elif loaded:
        replay_view.show(frame, summarise(frame, reading.tables), loaded, out)
    else:
        from tossup.cli import recipe_view

        recipe_view.show_table(frame, str(model), out)


def check_explainable(model: str | None, *, one: bool) -> None:
    with working():
        if not one:
            raise InputError("--explain is for one forecast. Leave out the table and --out.")
        if is_recipe(model):
            raise InputError(f'The recipe "{model}" gives no reasons. Leave out --model or --explain.')


@contextmanager
def print_notes() -> Iterator[None]:
    """Print the library's INFO log, such as a table's unused columns, on standard error."""
    logger, handler = logging.getLogger("tossup"), logging.StreamHandler(sys.stderr)
    previous_level = logger.level
    logger.setLevel(logging.INFO)
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)
        logger.setLevel(previous_level)


def check_out(out: Path | None, inputs: list[Path]) -> None:
    from tossup.common.tables import check_output

    if out and check_output(out).resolve() in [path.resolve() for path in inputs]:
        raise InputError(f'"{out}" is also the input, which would be lost. Give --out another name.')


def write_out(frame: pl.DataFrame, out: Path | None) -> None:
    from tossup.common.tables import write_table

    if out:
        write_table(frame, out)


def _print_rows(frame: pl.DataFrame) -> None:
    print(frame.write_json())
