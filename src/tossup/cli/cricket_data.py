"""The commands that fill the store and train on it."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from tossup import cricket
from tossup.cli.shell import Json, Out, Seed, print_json, working
from tossup.common.errors import InputError

if TYPE_CHECKING:
    from tossup.cricket.data.ingest import IngestReport

Paths = Annotated[list[Path], typer.Argument(metavar="PATH...", help="Match files, folders or zips.")]
_LISTED = 10


def ingest(paths: Paths, as_json: Json = False) -> None:
    """Store match files: Cricsheet's JSON, CSV or YAML, or any CSV table with a row for each ball.

    Example: tossup cricket ingest all_json.zip
    """
    with working():
        report = cricket.ingest(*paths)
        usable = report.added + report.replaced + report.unchanged + report.outdated + report.multi_day
        if report.quarantined and not usable:
            first = report.quarantined[0]
            raise InputError(
                f"No match could be read, and {len(report.quarantined):,} quarantined. {first.source}: "
                f"{first.detail.rstrip('.')} ({first.code}). Mend or replace the file."
            )
    if as_json:
        print_json(_as_dict(report))
    else:
        _show(report)


def update(
    url: Annotated[
        str | None, typer.Option(help="The folder with Cricsheet's zips. Also TOSSUP_CRICSHEET_URL.")
    ] = None,
    everything: Annotated[bool, typer.Option("--everything", help="Fetch the whole archive again.")] = False,
    as_json: Json = False,
) -> None:
    """Download new matches from Cricsheet and bring the ratings up to date.

    Example: tossup cricket update
    """
    with working():
        report = cricket.update(url=url, everything=everything)
    fetched = report.download
    if as_json:
        where = {"archive": fetched.archive, "url": fetched.url, "bytes": fetched.size}
        print_json(where | _as_dict(fetched.ingested) | {"ratings_date": report.ratings_date})
    else:
        print(f"Downloaded {fetched.archive} ({fetched.size / 1e6:.1f} MB).")
        _show(fetched.ingested)
        print(f"The ratings run to {report.ratings_date}.")


def remove(
    match_ids: Annotated[list[str], typer.Argument(metavar="MATCH_ID...", help="Ids of stored matches.")],
    out: Out = None,
    as_json: Json = False,
) -> None:
    """Remove matches from the store. Forecasts are then as if they had never been stored.

    If any id is unknown, nothing is removed.

    Example: tossup cricket remove 1600001
    """
    from tossup.common.tables import check_output, write_table

    with working():
        if out is not None:
            check_output(out)
        removed = cricket.remove(*match_ids)
        if out is not None:
            try:
                write_table(removed, out)
            except InputError as error:
                raise InputError(f"The matches were removed, but not listed. {error}") from error
    if as_json:
        print_json(removed.to_dicts())
        return
    print(f"Matches: {len(removed):,} removed.")
    for row in removed.head(_LISTED).to_dicts():
        print("  {match_id}: {batting_first} v {batting_second}, {date}".format_map(row))
    if len(removed) > _LISTED:
        print(f"  and {len(removed) - _LISTED:,} more")


def train(
    model: Annotated[
        str, typer.Option(metavar="NAME", help="engine, or a recipe such as state-trees.")
    ] = "engine",
    until: Annotated[str | None, typer.Option(metavar="DATE", help="Use no match after this day.")] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save it here, and leave the default model as it is.")
    ] = None,
    register: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="With Cricsheet's people.csv and names.csv.")
    ] = None,
    competition: Annotated[
        str | None, typer.Option(metavar="NAME", help="Use only its matches, such as IPL.")
    ] = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Train a model on the stored matches.

    The engine takes the place of the built-in model, which --model builtin still gives.

    Example: tossup cricket train --until 2024-11-02
    """
    from tossup.cricket.upkeep import destination

    with working():
        about = cricket.train(
            model=model, until=until, out=out, register=register, competition=competition, seed=seed
        ).about
    path = destination(model, out)
    if as_json:
        print_json(asdict(about) | {"path": path})
        return
    print(f"Trained on {about.matches:,} matches from {about.trained_from} to {about.trained_until}.")
    print(f"Saved model {about.id} as {path}.")
    print(
        f"Use it with --model {out or model}."
        if out or model != "engine"
        else "It is now the default. Delete it to go back to the built-in model."
    )


def _as_dict(report: IngestReport) -> dict[str, Any]:
    listed = {
        "quarantined": list(map(asdict, report.quarantined)),
        "disagreements": report.disagreements.to_dicts(),
    }
    return vars(report) | listed


def _show(report: IngestReport) -> None:
    counts = {
        "added": report.added,
        "replaced": report.replaced,
        "unchanged": report.unchanged,
        "older than the stored copy": report.outdated,
        "multi-day skipped": report.multi_day,
        "listed with no ball": report.unplayed,
        "quarantined": len(report.quarantined),
    }
    print(
        "Matches:",
        ", ".join(f"{count:,} {name}" for name, count in counts.items() if count or name == "added") + ".",
    )
    for each in report.quarantined[:_LISTED]:
        print(f"  {each.source}: {each.code}: {each.detail}")
    if len(report.quarantined) > _LISTED:
        print(f"  and {len(report.quarantined) - _LISTED:,} more, which --json lists")
    if disagreeing := report.disagreements["match_id"].n_unique():
        print(
            f"In {disagreeing:,}, the balls disagree with the file's own target or result. --json lists them."
        )
    print(
        f"The store holds {report.total:,}" + (f", the latest on {report.newest}." if report.newest else ".")
    )
