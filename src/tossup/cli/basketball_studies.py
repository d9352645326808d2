"""The commands that choose players, and that fit and judge models."""

from pathlib import Path
from typing import Annotated

import typer

from tossup import basketball
from tossup.cli import basketball_options as options
from tossup.cli.cricket_backtest import LEAK_FOUND
from tossup.cli.shell import Json, Out, Seed, print_json, working
from tossup.common.errors import InputError


def lineup(
    path: Annotated[Path, typer.Argument(metavar="FILE", help="Player seasons, with counts per game.")],
    method: Annotated[
        str, typer.Option(metavar="NAME", help="optimal, or rules for the published ones.")
    ] = "optimal",
    season: options.Season = None,
    team: Annotated[str | None, typer.Option(metavar="NAME", help="Only this team's players.")] = None,
    positions: Annotated[
        str, typer.Option(metavar="LIST", help="Slots, from PG SG SF PF C G F ANY.")
    ] = "PG,SG,SF,PF,C",
    cap: Annotated[
        float | None, typer.Option(metavar="AMOUNT", help="The most that salaries may sum to.")
    ] = None,
    min_minutes: Annotated[float, typer.Option(metavar="N", help="A game.")] = 15,
    min_games: Annotated[int, typer.Option(metavar="N", help="In the season.")] = 10,
    lock: Annotated[
        list[str] | None, typer.Option(metavar="PLAYER", help="Must play. Can be repeated.")
    ] = None,
    exclude: Annotated[
        list[str] | None, typer.Option(metavar="PLAYER", help="Must not. Can be repeated.")
    ] = None,
    offence: Annotated[
        float, typer.Option(metavar="SHARE", help="1 counts only offence, and 0 only defence.")
    ] = 0.5,
    trade_off: Annotated[
        bool, typer.Option("--trade-off", help="Also show the best five at other weights.")
    ] = False,
    out: Out = None,
    as_json: Json = False,
) -> None:
    """Choose a line-up, exactly under your constraints or by the published rules.

    Example: tossup basketball lineup players.csv --cap 80000000 --lock "Stephen Curry"
    """
    from tossup.cli import basketball_view
    from tossup.common.tables import write_table

    with working():
        chosen = basketball.lineup(
            path,
            method=method,
            season=season,
            team=team,
            positions=positions,
            cap=cap,
            min_minutes=min_minutes,
            min_games=min_games,
            lock=lock or (),
            exclude=exclude or (),
            offence=offence,
            trade_off=trade_off,
        )
        if out:
            write_table(chosen.players, out)
    if as_json:
        print_json(chosen.to_dict())
    else:
        basketball_view.lineup(chosen)
        basketball_view.wrote(out)


def train(
    path: options.Games,
    model: Annotated[
        str, typer.Option(metavar="NAME", help="ratings, efficiency-ensemble or another.")
    ] = "ratings",
    season: Annotated[
        int | None,
        typer.Option(metavar="YEAR", help="Fit on the seasons before this. By default the latest."),
    ] = None,
    out: Annotated[Path | None, options.file_option("Save the model as .npz, for --model.")] = None,
    shap: Annotated[Path | None, options.file_option("Draw its SHAP values as .png, .svg or .html.")] = None,
    as_json: Json = False,
) -> None:
    """Fit a model, show its weights and keep it. Other commands fit what they need by themselves.

    Example: tossup basketball train mania.zip --model efficiency-ensemble --out model.npz --shap shap.png
    """
    from tossup.cli import basketball_view
    from tossup.common.pictures import check_picture

    with working():
        picture = shap and check_picture(shap, ".html", ".png", ".svg")
        trained = basketball.train(options.load_games(path), out, model=model, season=season)
        if picture:
            trained.draw_shap(picture)
    fitted = trained.fitted
    if as_json:
        about = {"model": fitted.name, "games": fitted.games, "trained_until": fitted.trained_until}
        print_json(about | {"weights": fitted.model.weights()})
        return
    print(f"Fitted {fitted.name} on {fitted.games:,} games, up to season {fitted.trained_until}.")
    for name, weight in fitted.model.weights().items():
        print(f"  {name.replace('_', ' '):<18}{weight:8.3f}")
    basketball_view.wrote(out, shap)


def backtest(
    path: options.Games,
    model: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="A model's name, a saved model, module:Class or a submission file. Can be repeated.",
        ),
    ] = None,
    baseline: Annotated[
        str | None, typer.Option(metavar="NAME", help="By default seeds, or else elo.")
    ] = None,
    first: Annotated[
        int | None, typer.Option(metavar="YEAR", help="The first season to score. By default ten are.")
    ] = None,
    last: Annotated[int | None, typer.Option(metavar="YEAR", help="The last season to score.")] = None,
    gender: Annotated[str | None, typer.Option(metavar="NAME", help="Score only men or only women.")] = None,
    regular_season: Annotated[
        bool, typer.Option("--regular-season", help="Score college's other games too.")
    ] = False,
    benchmark: Annotated[
        list[Path] | None,
        typer.Option(metavar="PATH", help="FiveThirtyEight's forecasts or spreads: a file or a folder."),
    ] = None,
    slice: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Also print season, league, court or stage.")
    ] = None,
    checks: Annotated[bool, typer.Option(help="Run the leak checks.")] = True,
    resamples: Annotated[int, typer.Option(help="Of games, for the intervals.")] = 10_000,
    seed: Seed = 0,
    html: Annotated[Path | None, options.file_option("Write the report, with charts.")] = None,
    as_json: Json = False,
) -> None:
    """Score models season by season, each time fitted on the seasons before.

    Exits with status 1 if a leak check fails.

    Example: tossup basketball backtest mania.zip --model ratings --model strength --html report.html
    """
    from tossup.basketball.backtesting.run import SLICES
    from tossup.cli import backtest_view
    from tossup.evaluation.report import check_report_path

    with working():
        if not SLICES.keys() >= set(slice or ()):
            raise InputError(f"Cannot slice by {', '.join(slice or ())}. Choose from {', '.join(SLICES)}.")
        page = html and check_report_path(html)
        results = basketball.backtest(
            path,
            model or ["ratings"],
            baseline=baseline,
            first=first,
            last=last,
            gender=gender,
            regular_season=regular_season,
            benchmarks=benchmark or (),
            checks=checks,
            resamples=resamples,
            seed=seed,
        )
        if page:
            results.write_html(page)
    if as_json:
        print_json(results.to_dict())
    else:
        backtest_view.show(results, slice or [], html)
    raise typer.Exit(0 if results.passed else LEAK_FOUND)
