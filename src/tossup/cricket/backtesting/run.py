"""The backtest, from the store to its results."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict
from datetime import date
from typing import TYPE_CHECKING, Any

import polars as pl

from tossup.common.cache import Shelf
from tossup.common.errors import InputError
from tossup.cricket.backtesting import before_match, during_match, questions
from tossup.cricket.backtesting.corpus import Corpus, Divided
from tossup.cricket.backtesting.entrants import ENGINE, Entrants, listed
from tossup.cricket.backtesting.market import read_prices
from tossup.cricket.backtesting.match_models import MARGINAL, PUBLISHED, Field
from tossup.cricket.backtesting.periods import Day, Periods, stored
from tossup.cricket.backtesting.stacks import is_stack
from tossup.cricket.backtesting.tabulation import Tabulation
from tossup.cricket.data import parts
from tossup.cricket.prematch.games import competition_among
from tossup.cricket.recipes.catalogue import TREES, TWO_STAGE
from tossup.cricket.recipes.recipe import FAMILIES
from tossup.evaluation import leaks, splits
from tossup.evaluation.bootstrap import RESAMPLES
from tossup.evaluation.results import Results, versions
from tossup.evaluation.splits import Fold

if TYPE_CHECKING:
    from tossup.cricket.training.fit import Plan

PROTOCOLS = ("held-out", "published")
CACHED_FITS = 200
_RESAMPLES = range(100, 100_001)
_LIBRARIES = (
    "tossup",
    "numpy",
    "scipy",
    "polars",
    "numba",
    "jax",
    "optax",
    "lightgbm",
    "scikit-learn",
    "catboost",
    "xgboost",
    "xgboost-cpu",
)


def backtest(
    models: Iterable[object] | Mapping[str, object] = (ENGINE,),
    *,
    baseline: str = TREES,
    train_until: Day | None = None,
    validate_until: Day | None = None,
    test: bool = False,
    walk_forward: int | None = None,
    since: Day | None = None,
    format: str | None = None,
    competition: str | None = None,
    pre_match: bool = False,
    protocol: str = PROTOCOLS[0],
    market: object = None,
    duckworth_lewis: object = None,
    plan: Plan | None = None,
    checks: bool = True,
    cache: bool = True,
    resamples: int = RESAMPLES,
    seed: int = 0,
) -> Results:
    """Fit models on the stored matches up to a date, and score them on the same later deliveries.

    A model is a name, "module:Class", a file or frame of forecasts, an object with `fit` and `forecast`,
    a scikit-learn estimator, a trained `Model` or a `Plan` for the engine; a dict gives them names.
    "stack:a+b" stacks any of them by name.
    Matches after `validate_until` are loaded and scored only with `test`. With `walk_forward`, every
    year from that one is scored by models fitted on the years before it. Folds and searches run through
    joblib, so `joblib.parallel_config` says where.

    With `pre_match`, which the two-stage recipe implies, the winner and margin class are scored before the
    first ball. `competition` keeps the recipes and the scoring to one; the engine still learns from all.
    """
    asked = listed(models)
    pre_match = pre_match or any(
        isinstance(each, str) and each.startswith(TWO_STAGE)
        for each in (baseline, *(model for model, _ in asked))
    )
    _refuse_bad_options(protocol, format, walk_forward, train_until, resamples, seed, pre_match)
    entrants = Entrants(seed, plan)

    def divide() -> tuple[Corpus, Divided]:
        periods = Periods.of(train_until, validate_until)
        history = stored(since, date.max if test else periods.validate_until)
        last: date = history.matches.select(pl.col("date").max()).item()
        folds = (
            [Fold(periods.train_until, last)]
            if walk_forward is None
            else splits.walk_forward(walk_forward, last)
        )
        within = None if competition is None else competition_among(competition, history.matches)
        shelf = Shelf("backtest", CACHED_FITS) if cache else None
        corpus = Corpus(history, periods, format, protocol, shelf, within)
        return corpus, corpus.divide(folds)

    if pre_match:
        if market is not None or duckworth_lewis is not None:
            raise InputError(
                "The market and Duckworth-Lewis are rivals during a match. Leave them out before one."
            )
        if any(is_stack(each) for each in (baseline, *(model for model, _ in asked))):
            raise InputError("A stack forecasts only during a match. Leave it out before one.")
        scoring = Tabulation(
            MARGINAL if baseline == TREES else baseline,
            resamples,
            seed,
            None,
            before_match.TASKS,
            before_match.SLICES,
        )
        field = Field(entrants)
        field.enter_all([*asked, *[(TWO_STAGE, None), (PUBLISHED, None)] * (protocol == "published")])
        field.enter_all([(scoring.baseline, None)] * (scoring.baseline not in field.summaries))
        corpus, divided = divide()
        rows, forecasts, ran = before_match.run(corpus, divided, field, seed if checks else None)
        scoring.notes += [before_match.PEEKED] * (PUBLISHED in field.contenders)
        about = _about(corpus, divided, rows, field.summaries, scoring) | before_match.ABOUT
        return _results(about, scoring.tables(rows, forecasts), ran, scoring)

    for model, label in asked:
        entrants.enter(model, label)
    if baseline not in entrants.summaries:
        entrants.enter(baseline)
    if baseline not in entrants.summaries:
        raise InputError(f'"{baseline}" is several models. Give one of them as the baseline.')
    if checks:
        entrants.add_controls()
    if duckworth_lewis is not None:
        entrants.add_duckworth_lewis(duckworth_lewis)
    tabulation = Tabulation(baseline, resamples, seed, None if market is None else read_prices(market))

    corpus, divided = divide()
    rows, forecasts, ran, learned = during_match.run(corpus, divided, entrants, seed if checks else None)
    found = tabulation.tables(rows, forecasts) | learned
    if protocol == "published":
        tabulation.notes.insert(
            0, "The recipes were tuned and calibrated on the validation rows, as published."
        )
    return _results(_about(corpus, divided, rows, entrants.summaries, tabulation), found, ran, tabulation)


def _results(
    about: dict[str, Any], found: dict[str, pl.DataFrame], ran: list[leaks.Check], tabulation: Tabulation
) -> Results:
    return Results(
        about, found.pop("scores"), found.pop("reliability", pl.DataFrame()), ran, found, tabulation.notes
    )


def _refuse_bad_options(
    protocol: str,
    format_: str | None,
    walk_forward: int | None,
    train_until: Day | None,
    resamples: int,
    seed: int,
    pre_match: bool,
) -> None:
    if protocol not in PROTOCOLS:
        raise InputError(f'No protocol "{protocol}". Choose {" or ".join(PROTOCOLS)}.')
    if format_ not in (None, *FAMILIES):
        raise InputError(f'No format "{format_}" to backtest. Choose t20, which has the Hundred, or odi.')
    if walk_forward is not None and (train_until or (protocol == "published" and not pre_match)):
        raise InputError(
            "Walking forward sets each year's training period itself. "
            "Leave out --train-until and --protocol published."
        )
    if resamples not in _RESAMPLES:
        raise InputError(
            f"Cannot use {resamples:,} resamples. Give from {_RESAMPLES[0]} to {_RESAMPLES[-1]:,}."
        )
    if seed < 0:
        raise InputError(f"The seed is {seed}. Give 0 or more.")


def _about(
    corpus: Corpus, divided: Divided, rows: pl.DataFrame, models: Mapping[str, str], tabulation: Tabulation
) -> dict[str, Any]:
    history = corpus.history
    spans = rows.group_by("period", maintain_order=True).agg(
        first=pl.col("date").min().cast(pl.String),
        last=pl.col("date").max().cast(pl.String),
        matches=pl.col("match_id").n_unique(),
        rows=pl.len(),
    )
    return {
        "title": "Cricket backtest",
        "credit": "Match data: Cricsheet (cricsheet.org).",
        "corpus": {
            "hash": parts.digest(history.matches),
            "matches": len(history),
            "first": str(history.matches["date"].min()),
            "last": str(history.matches["date"].max()),
        },
        "folds": [
            {name: str(day) for name, day in asdict(fold).items()}
            | {"trained": len(train), "scored": len(scored)}
            for fold, (train, scored) in divided.items()
        ],
        "periods": spans.to_dicts(),
        "groups": questions.GROUPS,
        "tasks": {task.name: task.title for task in questions.TASKS},
        "stages": questions.STAGES,
        "drawn_slices": questions.DRAWN_SLICES,
        "competition": corpus.competition,
        "models": models,
        "baseline": tabulation.baseline,
        "protocol": corpus.protocol,
        "seed": tabulation.seed,
        "resamples": tabulation.resamples,
        "versions": versions(*_LIBRARIES),
    }
