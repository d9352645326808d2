"""The commands for before a match: its forecast, the ratings and a competition entry."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from tossup import cricket
from tossup.cli.cricket_forecasts import (
    Explain,
    ModelOption,
    Text,
    check_explainable,
    check_out,
    option,
    print_notes,
    write_out,
)
from tossup.cli.live_view import show_explanation
from tossup.cli.shell import MAX_TOP, Json, Out, Seed, console, print_json, working
from tossup.common.errors import InputError

Format = Annotated[Text, option("NAME", "t20 (the default), odi or hundred.")]
Gender = Annotated[Text, option("NAME", "men (the default) or women.")]
Date = Annotated[Text, option("YYYY-MM-DD", "Use only ratings from before this day.")]


def match(
    team_a: Annotated[str, typer.Argument(metavar="TEAM_A", help="A team, or a table of fixtures.")],
    team_b: Annotated[Text, typer.Argument(metavar="[TEAM_B]", help="The other team.")] = None,
    venue: Annotated[Text, option("NAME", "The ground.")] = None,
    toss_winner: Annotated[Text, option("TEAM", "Who won the toss.")] = None,
    toss_decision: Annotated[Text, option("bat|field", "What they chose.")] = None,
    eleven_a: Annotated[Text, option("P,P", "TEAM_A's starters. By default its recent players.")] = None,
    eleven_b: Annotated[Text, option("P,P", "TEAM_B's starters.")] = None,
    format: Format = None,
    gender: Gender = None,
    date: Date = None,
    competition: Annotated[
        Text, option("NAME", "Such as IPL. By default, where the teams last played.")
    ] = None,
    small_runs: Annotated[int, option("N", "The most runs of a small win.")] = 20,
    small_wickets: Annotated[int, option("N", "The most wickets of a small win.")] = 5,
    explain: Explain = False,
    model: ModelOption = None,
    out: Out = None,
    as_json: Json = False,
) -> None:
    """Forecast a match before its first ball, or a table of fixtures.

    Example: tossup cricket match India Australia --venue Wankhede
    """
    from tossup.cli import prematch_view

    options: dict[str, Any] = {
        "venue": venue,
        "toss_winner": toss_winner,
        "toss_decision": toss_decision,
        "eleven_a": eleven_a,
        "eleven_b": eleven_b,
        "format": format,
        "gender": gender,
        "date": date,
        "competition": competition,
        "small_runs": small_runs,
        "small_wickets": small_wickets,
        "model": model,
    }
    if explain:
        check_explainable(model, one=team_b is not None and out is None)
    if team_b is not None and out is None:
        with working():
            forecast = cricket.match(team_a, team_b, **options)
            result = forecast.to_dict() | ({"explanation": forecast.explain().to_dict()} if explain else {})
        (print_json if as_json else prematch_view.show_match)(result)
        if explain and not as_json:
            show_explanation(result["explanation"], console())
        return
    with working(), print_notes():
        if team_b is None and not (Path(team_a).suffix or Path(team_a).exists()):
            raise InputError(f'"{team_a}" has no opponent. Give two teams, or a file of fixtures.')
        check_out(out, [Path(team_a)])
        frame = cricket.match(team_a if team_b is None else [{"team_a": team_a, "team_b": team_b}], **options)
        if team_b is not None and frame["win"].has_nulls():
            raise InputError(f'"{team_a}" v "{team_b}" is undecided. Give the names of two teams.')
        write_out(frame, out)
    if as_json:
        print(frame.write_json())
        if note := prematch_view.describe_undecided(frame):
            print(note, file=sys.stderr)
    else:
        prematch_view.show_fixtures(frame, out)


def ratings(
    table: Annotated[
        str, typer.Argument(metavar="[TABLE]", help="teams, batters, bowlers or grounds.")
    ] = "teams",
    batter: Annotated[Text, option("PLAYER", "With --bowler: one against the other.")] = None,
    bowler: Annotated[Text, option("PLAYER", "With --batter.")] = None,
    competition: Annotated[Text, option("NAME", "Such as IPL. By default, internationals.")] = None,
    format: Format = None,
    gender: Gender = None,
    date: Date = None,
    top: Annotated[
        int | None, typer.Option(min=1, max=MAX_TOP, metavar="N", help="How many. On screen, 20 by default.")
    ] = None,
    model: Annotated[Text, option("NAME", "builtin, trained or a model file.")] = None,
    out: Out = None,
    as_json: Json = False,
) -> None:
    """Rank teams, batters, bowlers or grounds, or set any batter against any bowler.

    Example: tossup cricket ratings batters --competition IPL --date 2025-03-01
    """
    from tossup.cli import prematch_view

    options: dict[str, Any] = {
        "competition": competition,
        "format": format,
        "gender": gender,
        "date": date,
        "model": model,
    }
    if batter or bowler:
        with working():
            if not (batter and bowler) or out:
                raise InputError("A matchup needs both --batter and --bowler, and has no table for --out.")
            result = cricket.matchup(batter, bowler, **options)
        (print_json if as_json else prematch_view.show_matchup)(result)
        return
    with working():
        check_out(out, [])
        frame = cricket.rank(table, **options)
        write_out(frame[:top], out)
    if as_json:
        print(frame[:top].write_json())
    else:
        prematch_view.show_ratings(table, frame, top, out)


def submit(
    path: Annotated[Path, typer.Argument(metavar="PATH", help="The AIPL bundle: a folder or a zip.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="Where the submission goes.")],
    model: Annotated[Text, option("NAME", "builtin, trained, two-stage or a model file.")] = None,
    refit: Annotated[bool, typer.Option("--refit", help="Train on the bundle alone.")] = False,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Make an entry to the AIPL competition from the organiser's files.

    Example: tossup cricket submit aipl.zip --out submission.csv
    """
    from tossup.cli import prematch_view

    with working():
        submission = cricket.submit(path, out, model=model, refit=refit, seed=seed)
    if as_json:
        print_json(submission.to_dict() | {"out": out})
    else:
        prematch_view.show_submission(submission, out)
