"""The backtest: each season forecast by models fitted on those before it."""

import hashlib
import os
from collections.abc import Iterable, Mapping
from datetime import timedelta
from typing import Any

import numpy as np
import polars as pl

from tossup.basketball.backtesting import appendices
from tossup.basketball.backtesting import checks as leak_checks
from tossup.basketball.backtesting.benchmarks import read_benchmarks
from tossup.basketball.backtesting.entrants import entrants
from tossup.basketball.data.league import CANCELLED, Data
from tossup.basketball.data.read import load
from tossup.basketball.history import LABELS, History, examples, history_of
from tossup.basketball.models.catalogue import DEFAULT
from tossup.common.arrays import Array
from tossup.common.errors import InputError
from tossup.common.progress import counter, report
from tossup.evaluation import leaks
from tossup.evaluation.bootstrap import RESAMPLES
from tossup.evaluation.comparison import Comparison
from tossup.evaluation.results import Results, stacked, versions
from tossup.evaluation.tasks import Binary

WIN = Binary("win", "Who wins", pl.col("won"), "win")
SLICES = {
    "season": pl.col("season"),
    "league": pl.col("league"),
    "court": pl.when(pl.col("home") == 0).then(pl.lit("neutral")).otherwise(pl.lit("home")),
    "stage": pl.when("tournament").then(pl.lit("tournament")).otherwise(pl.lit("regular season")),
}
_SEASONS = 10  # scored by default
_GROUP = "games"
_Path = str | os.PathLike[str]


def backtest(
    source: object,
    models: Iterable[object] | Mapping[str, object] = (DEFAULT,),
    *,
    baseline: str | None = None,
    first: int | None = None,
    last: int | None = None,
    gender: str | None = None,
    regular_season: bool = False,
    benchmarks: Iterable[_Path] | _Path = (),
    checks: bool = True,
    resamples: int = RESAMPLES,
    seed: int = 0,
) -> Results:
    """Score models on the same games of the seasons `first` to `last`, by default the latest ten.

    A model is a name, a saved file, "module:Class", a submission, an object with `fit` and `forecast`, or a
    scikit-learn classifier; a dict gives them names. College games are those of the tournaments' main draws.
    """
    if not 100 <= resamples <= 100_000 or seed < 0:
        raise InputError(
            f"Cannot use {resamples:,} resamples with seed {seed}. Give 100 to 100,000, and a seed from 0."
        )
    data = load(source)
    history, notes = history_of(data), [*data.league(None).notes]
    seeded = history.college and not regular_season and data.league(gender).extra("seeds") is not None
    baseline = baseline or ("seeds" if seeded else "elo")
    entered = entrants(models, history, seed)
    if baseline not in entered:
        entered |= entrants([baseline], history, seed)
    others = read_benchmarks(
        data, [benchmarks] if isinstance(benchmarks, str | os.PathLike) else benchmarks, notes
    )
    columns = tuple(dict.fromkeys(name for each in entered.values() for name in each.columns))
    wanted = ~pl.col("play_in") & (
        pl.lit(True) if gender is None else pl.col("league") == data.league(gender).name
    )

    seasons = _seasons(data, first, last, history.college and not regular_season)
    folds, made = [], {name: list[Array]() for name in entered}
    done = counter("Fitting and forecasting", len(seasons) * len(entered))
    for season in seasons:
        training = history.training(season, columns)
        scored = history.rows([season], columns, regular=regular_season).filter(wanted)
        for name, model in entered.items():
            if len(scored):
                model.require(pl.concat([training, scored]))
                made[name].append(model.forecast(season, training, scored))
            done(1)
        folds += [(training, scored)] * bool(len(scored))
    if not folds:
        raise InputError("Those seasons have no game to score. Choose others.")
    rows = pl.concat(scored for _, scored in folds)
    forecasts = {name: np.concatenate(parts) for name, parts in made.items()}
    periods = _periods(history, rows)
    tables = _tables(rows, forecasts, periods, baseline, notes, resamples, seed)
    tables["benchmarks"] = appendices.against(
        others,
        rows,
        {name: win for name, win in forecasts.items() if name != baseline or len(forecasts) == 1},
        resamples,
        seed,
    )
    if others and tables["benchmarks"].is_empty():
        notes.append("The benchmarks forecast none of the scored games.")
    if history.college and DEFAULT in entered:
        tables["rounds"] = appendices.rounds(data, rows, resamples, seed)
    tables = {name: stacked([table]) for name, table in tables.items() if len(table)}

    ran = []
    if checks:
        report("Checking for leaks", 0, 0)
        dated = [(training.with_columns(end_date="date"), scored) for training, scored in folds]
        ran = [
            leaks.splits_are_apart(dated),
            leaks.outcome_cannot_reach(lambda some: examples(some).features, rows, LABELS),
            *leak_checks.future(history, entered, folds[-1][1], regular_season),
            *(
                leak_checks.shuffled_targets(each, *folds[-1], seed)
                for each in entered.values()
                if each.learns
            ),
        ]
    about = _about(data, folds, periods, rows) | {
        "groups": {_GROUP: "Main draws" if history.college and not regular_season else "All games"},
        "models": {name: each.summary for name, each in entered.items()},
        "appendices": {name: text for name, text in appendices.TITLES.items() if name in tables},
        "baseline": baseline,
        "seed": seed,
        "resamples": resamples,
    }
    return Results(about, tables.pop("scores"), tables.pop("reliability"), ran, tables, notes)


def _seasons(data: Data, first: int | None, last: int | None, tournaments: bool) -> list[int]:
    """Those with something to score, but for the files' first, which has nothing to learn from."""
    games = pl.concat(league.games.select("season", "tournament") for league in data.leagues.values())
    later = games.filter(pl.col("season") > pl.col("season").min(), pl.col("tournament") | (not tournaments))
    if not (known := later["season"].unique().sort().to_list()):
        raise InputError(
            "A backtest needs two seasons of results, and for college their tournaments'. Add them."
        )
    seasons = [each for each in known if (first or each) <= each <= (last or each)]
    if not seasons:
        why = f": the {CANCELLED} tournaments were cancelled" * (tournaments and first == last == CANCELLED)
        raise InputError(
            f"There is no season to score in that range{why}. Choose from {known[0]} to {known[-1]}."
        )
    return seasons if first else seasons[-_SEASONS:]


def _periods(history: History, rows: pl.DataFrame) -> dict[str, Array]:
    """The seasons that chose the default settings, those that came after, and both."""
    season = rows["season"].to_numpy()
    tuned = season <= history.settings.tuned_until
    spans = (some for some in (tuned, ~tuned, tuned | ~tuned) if some.any())
    return {"-".join(map(str, np.unique([season[some].min(), season[some].max()]))): some for some in spans}


def _tables(
    rows: pl.DataFrame,
    forecasts: Mapping[str, Array],
    periods: Mapping[str, Array],
    baseline: str,
    notes: list[str],
    resamples: int,
    seed: int,
) -> dict[str, pl.DataFrame]:
    for name, win in forecasts.items():
        if np.isnan(win).all():
            raise InputError(
                f'"{name}" has no forecast for the games of {list(periods)[-1]}. '
                "Give its seasons with --first and --last. The files must hold their results."
            )
        if ((win < 0) | (win > 1)).any():
            raise InputError(f'"{name}" gave a chance outside 0 to 1. Give probabilities.')
        if missed := int(np.isnan(win).sum()):
            notes.append(f'"{name}" did not forecast {missed:,} games, so no model is scored on them.')
    shared = np.isfinite(list(forecasts.values())).all(axis=0)
    if not shared.any():
        raise InputError("No game was forecast by every model. Compare them on seasons that they share.")
    scores, curves, briers = [], list[pl.DataFrame](), list[dict[str, object]]()
    for period, inside in periods.items():
        if not (keep := inside & shared).any():
            continue
        some = {name: win[keep] for name, win in forecasts.items()}
        compared = Comparison.of(
            WIN, rows.filter(keep), {name: win[:, None] for name, win in some.items()}, baseline
        )
        where = pl.lit(period).alias("period"), pl.lit(_GROUP).alias("group"), pl.lit(WIN.name).alias("task")
        scores.append(compared.scores(SLICES, resamples, seed).select(*where, pl.all()))
        curves += [curve.select(*where, pl.all()) for curve in compared.reliability()]
        briers += [
            {"level": period, **row}
            for row in appendices.paired(compared.rows, some, some[baseline], resamples, seed)
        ]
    return {"scores": stacked(scores), "reliability": stacked(curves), "brier": pl.DataFrame(briers)}


def _about(
    data: Data,
    folds: list[tuple[pl.DataFrame, pl.DataFrame]],
    periods: Mapping[str, Array],
    rows: pl.DataFrame,
) -> dict[str, Any]:
    def span(games: pl.DataFrame) -> dict[str, Any]:
        return {"matches": len(games), "first": str(games["date"].min()), "last": str(games["date"].max())}

    games = pl.concat(league.games for league in data.leagues.values())
    return {
        "title": "Basketball backtest",
        "credit": f"Games: {', '.join(data.leagues)}.",
        "corpus": span(games) | {"hash": hashlib.sha256(games.write_csv().encode()).hexdigest()[:16]},
        "folds": [
            {
                "train_until": str(training["date"].max() or scored["as_of"].sort()[0] - timedelta(1)),
                "score_until": span(scored)["last"],
                "trained": len(training),
                "scored": len(scored),
            }
            for training, scored in folds
        ],
        "periods": [{"period": name, **span(rows.filter(some))} for name, some in periods.items()],
        "tasks": {WIN.name: WIN.title},
        "stages": {},
        "drawn_slices": {"By season": ["season"], "By league, court and stage": ["league", "court", "stage"]},
        "protocol": "walk-forward",
        "versions": versions("tossup", "numpy", "scipy", "polars", "scikit-learn", "xgboost", "xgboost-cpu"),
    }
