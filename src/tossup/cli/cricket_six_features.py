"""The command that repeats the six-features study."""

from pathlib import Path
from typing import Annotated

import typer

from tossup import cricket
from tossup.cli.shell import Json, Seed, console, print_json, working


def six_features(
    splits: Annotated[int, typer.Option(help="Random splits of the published selection.")] = 5,
    walk_forward: Annotated[
        int | None,
        typer.Option(metavar="YEAR", help="Also refit it and the engine for each year from this one."),
    ] = None,
    until: Annotated[str | None, typer.Option(metavar="DATE", help="Leave out later matches.")] = None,
    cache: Annotated[bool, typer.Option(help="Reuse and keep fitted models.")] = True,
    seed: Seed = 0,
    html: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the tables and charts.")] = None,
    as_json: Json = False,
) -> None:
    """Repeat the published six-features study of men's ODIs.

    Example: tossup cricket six-features --html six.html
    """
    from rich.table import Column, Table

    from tossup.evaluation.report import check_report_path

    with working():
        if html:
            check_report_path(html)
        study = cricket.six_features(
            splits=splits, walk_forward=walk_forward, until=until, cache=cache, seed=seed
        )
        if html:
            study.write_html(html)
    if as_json:
        print_json(study.to_dict())
        return
    out = console()
    for title, cells in study.summaries():
        first, *numbers = cells.columns
        table = Table(first, *(Column(name, justify="right") for name in numbers), box=None, pad_edge=False)
        for row in cells.rows():
            table.add_row(*row)
        out.print(title, style="bold")
        out.print(table, "")
    out.print(study.places_note)
    more = f"Wrote {html}." if html else "--html FILE draws the charts, and --json has every number."
    out.print(f"Intervals are 95%.{' Gaps are to the engine.' * bool(walk_forward)} {more}", style="dim")
