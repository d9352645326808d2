"""The commands that judge models, and that hand the same tables to those who model elsewhere."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer

from tossup import cricket
from tossup.cli.shell import Json, Seed, print_json, working
from tossup.common.errors import InputError
from tossup.common.extras import require_extra

LEAK_FOUND = 1
_CONNECT_SECONDS = 10


def _date(help: str) -> Any:
    return typer.Option(metavar="DATE", help=help)


TrainUntil = Annotated[str | None, _date("The last day of training. By default 2024-11-02.")]
ValidateUntil = Annotated[str | None, _date("The last day of validation. By default 2025-08-29.")]
Since = Annotated[str | None, _date("Leave out matches before this day.")]


def backtest(
    model: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="engine (the default), engine:score-only, a recipe, ladder, a model file, module:Class or "
            "a file of forecasts. stack:A+B stacks any of them. Can be repeated.",
        ),
    ] = None,
    baseline: Annotated[
        str, typer.Option(metavar="NAME", help="Gains are over this model. Before the match, marginal.")
    ] = "state-trees",
    train_until: TrainUntil = None,
    validate_until: ValidateUntil = None,
    test: Annotated[bool, typer.Option("--test", help="Also score the matches after validation.")] = False,
    walk_forward: Annotated[
        int | None,
        typer.Option(metavar="YEAR", help="Refit for each year from this one, and score them all."),
    ] = None,
    since: Since = None,
    format: Annotated[str | None, typer.Option(metavar="NAME", help="Only t20 or only odi.")] = None,
    competition: Annotated[str | None, typer.Option(metavar="NAME", help="Only one, such as IPL.")] = None,
    pre_match: Annotated[
        bool, typer.Option("--pre-match", help="Score the winner and margin class before the first ball.")
    ] = False,
    protocol: Annotated[
        str, typer.Option(metavar="NAME", help="held-out, or published to tune the recipes on validation.")
    ] = "held-out",
    market: Annotated[
        Path | None, typer.Option(metavar="PATH", help="Betfair's Big Bash match odds: a file or a folder.")
    ] = None,
    duckworth_lewis: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The resource table, as a rival for totals.")
    ] = None,
    slice: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Also print a slice, such as gender or third.")
    ] = None,
    checks: Annotated[bool, typer.Option(help="Run the leak checks.")] = True,
    cache: Annotated[bool, typer.Option(help="Reuse and keep fitted models.")] = True,
    resamples: Annotated[int, typer.Option(help="Of matches, for the intervals.")] = 10_000,
    seed: Seed = 0,
    jobs: Annotated[int, typer.Option(min=1, max=256, help="Processes that fit at once.")] = 1,
    cluster: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="A Dask scheduler to fit on.")
    ] = None,
    html: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the report, with charts.")] = None,
    as_json: Json = False,
) -> None:
    """Fit models on earlier matches and score them on the same later ones.

    Exits with status 1 if a leak check fails.

    Example: tossup cricket backtest --model engine --model ladder --html report.html
    """
    from tossup.cli import backtest_view
    from tossup.cricket.backtesting.questions import SLICES
    from tossup.evaluation.report import check_report_path

    with working():
        if unknown := [name for name in slice or () if name not in SLICES]:
            raise InputError(f'No slice "{unknown[0]}". Choose from {", ".join(SLICES)}.')
        if html:
            check_report_path(html)
        with _workers(jobs, cluster):
            results = cricket.backtest(
                model or ["engine"],
                baseline=baseline,
                train_until=train_until,
                validate_until=validate_until,
                test=test,
                walk_forward=walk_forward,
                since=since,
                format=format,
                competition=competition,
                pre_match=pre_match,
                protocol=protocol,
                market=market,
                duckworth_lewis=duckworth_lewis,
                checks=checks,
                cache=cache,
                resamples=resamples,
                seed=seed,
            )
        if html:
            results.write_html(html)
    if as_json:
        print_json(results.to_dict())
    else:
        backtest_view.show(results, slice or [], html)
    if not results.passed:
        raise typer.Exit(LEAK_FOUND)


def export(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="Where the four tables go.")],
    csv: Annotated[bool, typer.Option("--csv", help="Write CSV in place of Parquet.")] = False,
    since: Since = None,
    train_until: TrainUntil = None,
    validate_until: ValidateUntil = None,
    model: Annotated[
        str | None, typer.Option(metavar="NAME", help="Whose ratings: builtin, trained or a model file.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Write the situations, ratings, labels and splits of the stored matches.

    Example: tossup cricket export tables --since 2020-01-01
    """
    with working():
        tables = cricket.export(
            folder, csv=csv, since=since, train_until=train_until, validate_until=validate_until, model=model
        )
    if as_json:
        print_json(
            {name: {"rows": len(each), "columns": each.columns} for name, each in tables._asdict().items()}
        )
        return
    for name, table in tables._asdict().items():
        print(f"Wrote {name} to {folder}: {len(table):,} rows, {table.width} columns.")


@contextmanager
def _workers(jobs: int, cluster: str | None) -> Iterator[None]:
    from joblib import parallel_config

    with ExitStack() as stack:
        if cluster:
            require_extra("cluster", "A Dask cluster", "distributed")
            from distributed import Client

            try:
                stack.enter_context(Client(cluster, timeout=_CONNECT_SECONDS))  # type: ignore[no-untyped-call]
            except (OSError, ValueError) as error:
                raise InputError(
                    f'No Dask scheduler answers at "{cluster}". Start one, or leave out --cluster.'
                ) from error
        stack.enter_context(parallel_config(backend="dask") if cluster else parallel_config(n_jobs=jobs))
        yield
