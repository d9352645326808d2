"""The commands that rate teams and forecast games."""

from pathlib import Path
from typing import Annotated

import typer

from tossup import basketball
from tossup.cli import basketball_options as options
from tossup.cli.shell import MAX_TOP, Json, Out, print_json, working


def ratings(
    path: options.Games,
    date: options.Day = None,
    gender: options.Gender = None,
    top: options.Top = 25,
    out: Out = None,
    as_json: Json = False,
) -> None:
    """Rate every team: strength, offence, defence, pace and the four factors.

    Example: tossup basketball ratings mania.zip --gender women --date 2026-02-01
    """
    from tossup.cli import basketball_view
    from tossup.common.tables import write_table

    with working():
        table = basketball.ratings(options.load_games(path), date=date, gender=gender)
        if out:
            write_table(table, out)
    if as_json:
        print_json({"teams": table.to_dicts()})
    else:
        basketball_view.ratings(table, top)
        basketball_view.wrote(out)


def match(
    path: options.Games,
    team_a: Annotated[str, typer.Argument(metavar="TEAM_A")],
    team_b: Annotated[str, typer.Argument(metavar="TEAM_B")],
    home: Annotated[
        str | None, typer.Option(metavar="TEAM", help="The host. By default the court is neutral.")
    ] = None,
    date: options.Day = None,
    gender: options.Gender = None,
    model: options.Model = "ratings",
    adjustments: options.Adjustments = None,
    lines: options.Lines = None,
    market_weight: options.MarketWeight = options.MARKET_WEIGHT,
    explain: Annotated[bool, typer.Option("--explain", help="Show what makes up the chance.")] = False,
    as_json: Json = False,
) -> None:
    """Forecast one game: TEAM_A's chance, the spread and the total.

    Example: tossup basketball match mania.zip Duke Houston --home Duke --explain
    """
    from tossup.cli import basketball_view

    with working():
        game = basketball.match(
            options.load_games(path),
            team_a,
            team_b,
            home=home,
            date=date,
            gender=gender,
            model=model,
            adjustments=adjustments,
            lines=lines,
            market_weight=market_weight,
        )
        found = game.to_dict() | ({"explanation": game.explain()} if explain else {})
    if as_json:
        print_json(found)
    else:
        basketball_view.match(found)


def submit(
    path: options.Kaggle,
    out: Annotated[Path, options.file_option("The submission, as .csv or .parquet.")],
    sample: Annotated[
        Path | None, options.file_option("The pairings. By default the sample in PATH, if any.")
    ] = None,
    season: Annotated[
        int | None, typer.Option(metavar="YEAR", help="Every pairing of this season, not a sample's.")
    ] = None,
    model: options.Model = "ratings",
    adjustments: options.Adjustments = None,
    lines: options.Lines = None,
    market_weight: options.MarketWeight = options.MARKET_WEIGHT,
    top: Annotated[int, typer.Option(min=0, max=MAX_TOP, metavar="N", help="One-sided games to list.")] = 10,
    as_json: Json = False,
) -> None:
    """Write a Kaggle submission with every pairing, men's and women's.

    Example: tossup basketball submit mania.zip --out submission.csv
    """
    from tossup.cli import basketball_view

    with working():
        made = basketball.submit(
            path,
            out,
            sample=sample,
            season=season,
            model=model,
            adjustments=adjustments,
            lines=lines,
            market_weight=market_weight,
        )
    if as_json:
        seasons = made.games["season"].unique().sort().to_list()
        about = {"out": out, "rows": len(made.games), "seasons": seasons, "from_sample": made.from_sample}
        print_json(about | {"one_sided": made.one_sided(top).to_dicts()})
    else:
        basketball_view.submission(made, out, top)
