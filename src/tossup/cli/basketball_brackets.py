"""The commands for a whole tournament."""

from pathlib import Path
from typing import Annotated, Any

import typer

from tossup import basketball
from tossup.cli import basketball_options as options
from tossup.cli.shell import Json, Out, Seed, print_json, working


def _pictures(out: Path | None, html: Path | None, png: Path | None) -> list[Path]:
    """Every output is checked before the work begins."""
    from tossup.common.pictures import check_picture
    from tossup.common.tables import check_output

    if out:
        check_output(out)
    return [check_picture(path, kind) for path, kind in ((html, ".html"), (png, ".png")) if path]


def bracket(
    path: options.Kaggle,
    season: options.Season = None,
    gender: options.Gender = None,
    results: options.Results = None,
    date: options.Day = None,
    model: options.Model = "ratings",
    submission: options.Submission = None,
    adjustments: options.Adjustments = None,
    lines: options.Lines = None,
    market_weight: options.MarketWeight = options.MARKET_WEIGHT,
    simulate: Annotated[
        int | None, typer.Option(metavar="N", help="Check the odds against N simulations.")
    ] = None,
    top: options.Top = 0,
    out: Out = None,
    html: options.Html = None,
    png: options.Png = None,
    as_json: Json = False,
) -> None:
    """Each team's exact chance of reaching each round.

    Example: tossup basketball bracket mania.zip --season 2026 --gender men --png bracket.png
    """
    from tossup.cli import basketball_view
    from tossup.common.tables import write_table

    with working():
        pictures = _pictures(out, html, png)
        field = basketball.bracket(
            path,
            season=season,
            gender=gender,
            results=results,
            date=date,
            model=model,
            submission=submission,
            adjustments=adjustments,
            lines=lines,
            market_weight=market_weight,
        )
        gap = None if simulate is None else field.simulation_gap(simulate)
        if out:
            write_table(field.table, out)
        for picture in pictures:
            field.draw(picture)
    if as_json:
        print_json(field.to_dict() | {"simulation_gap": gap})
    else:
        basketball_view.bracket(field, top)
        if gap is not None:
            print(f"In {simulate:,} simulations the widest gap was {100 * gap:.2f} percentage points.")
        basketball_view.wrote(out, *pictures)


def _by_round(help: str) -> Any:
    return typer.Option(metavar="N,N,...", help=f"{help} One number, or one a round.")


def pool(
    path: options.Kaggle,
    season: options.Season = None,
    gender: options.Gender = None,
    size: Annotated[
        int | None, typer.Option(metavar="N", help="Entries in the pool, yours too. Plays to win it.")
    ] = None,
    entries: Annotated[int, typer.Option(metavar="N", help="How many of them are yours.")] = 1,
    points: Annotated[str | None, _by_round("For a right pick. By default 1,2,4,8,16,32.")] = None,
    seed_bonus: Annotated[str, _by_round("Further points, times the winner's seed.")] = "0",
    upset_bonus: Annotated[str, _by_round("Further points, times an upset's gap in seeds.")] = "0",
    pick_rates: Annotated[
        Path | None,
        options.file_option(
            "The public's picks: team, round_of_32 ... champion, or ESPN's or FiveThirtyEight's table."
        ),
    ] = None,
    results: options.Results = None,
    date: options.Day = None,
    model: options.Model = "ratings",
    submission: options.Submission = None,
    adjustments: options.Adjustments = None,
    lines: options.Lines = None,
    market_weight: options.MarketWeight = options.MARKET_WEIGHT,
    simulations: Annotated[
        int | None, typer.Option(metavar="N", help="To search on, and as many again to judge.")
    ] = None,
    seed: Seed = 0,
    out: Out = None,
    html: options.Html = None,
    png: options.Png = None,
    as_json: Json = False,
) -> None:
    """Fill in a bracket for your pool: for the best expected score, or with --size to win it.

    Example: tossup basketball pool mania.zip --size 100 --entries 2 --png entry.png
    """
    from tossup.cli import basketball_view
    from tossup.common.tables import write_table

    with working():
        pictures = _pictures(out, html, png)
        made = basketball.pool(
            path,
            size=size,
            entries=entries,
            points=points,
            seed_bonus=seed_bonus,
            upset_bonus=upset_bonus,
            pick_rates=pick_rates,
            simulations=simulations,
            seed=seed,
            season=season,
            gender=gender,
            results=results,
            date=date,
            model=model,
            submission=submission,
            adjustments=adjustments,
            lines=lines,
            market_weight=market_weight,
        )
        if out:
            write_table(made.picks, out)
        for picture in pictures:
            made.draw(picture)
    if as_json:
        print_json(made.to_dict())
    else:
        basketball_view.pool(made, assumed=pick_rates is None)
        basketball_view.wrote(out, *pictures)
