"""Fitting every model in every fold, and forecasting each scored delivery."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import polars as pl
from joblib import Parallel, delayed

from tossup.common.progress import counter
from tossup.cricket.backtesting import checks as leak_checks
from tossup.cricket.backtesting.corpus import Corpus, Divided
from tossup.cricket.backtesting.entrants import Entrants
from tossup.cricket.backtesting.jobs import Outcome, joined, run_stacks, run_team
from tossup.cricket.recipes import rows as gate
from tossup.evaluation import leaks
from tossup.evaluation.results import stacked


class Findings(NamedTuple):
    rows: pl.DataFrame
    forecasts: dict[str, pl.DataFrame]
    checks: list[leaks.Check]
    learned: dict[str, pl.DataFrame]  # settings, searches and training curves


def run(corpus: Corpus, divided: Divided, entrants: Entrants, check_seed: int | None) -> Findings:
    """With a seed, the last fold is checked for leaks."""
    folds, names, teams = list(divided), list(entrants.summaries), len(entrants.teams)
    seeds = dict.fromkeys(folds) | {folds[-1]: check_seed}
    members = {name for stack in entrants.stacks.values() for name in stack.members}
    jobs = (
        delayed(run_team)(trial, team, names, members, seeds[trial.fold])
        for trial in (corpus.trial(fold, *matches) for fold, matches in divided.items())
        for team in entrants.teams.values()
    )
    outcomes = _finished("Fitting and forecasting", jobs, len(folds) * teams)
    if entrants.stacks:
        jobs = (
            delayed(run_stacks)(
                corpus.trial(fold, *divided[fold]),
                entrants.stacks,
                outcomes[at * teams :][:teams],
                seeds[fold],
            )
            for at, fold in enumerate(folds)
        )
        outcomes += _finished("Stacking", jobs, len(folds))

    rows = pl.concat(corpus.scored(*matches) for matches in divided.values())
    forecasts, checks = joined(outcomes), []
    if check_seed is not None:
        checks = [
            leaks.splits_are_apart(list(divided.values())),
            leaks.outcome_cannot_reach(gate.features, rows, (*gate.LABELS, "interrupted")),
            *(check for outcome in outcomes for check in outcome.checks),
            *leak_checks.controls(rows, forecasts, len(divided[folds[0]][0]), check_seed),
        ]
    learned = {
        name: stacked(tables)
        for name in ("settings", "searches", "training")
        if (tables := [table for outcome in outcomes for table in getattr(outcome, name)])
    }
    return Findings(rows, {name: forecasts[name] for name in names}, checks, learned)


def _finished(task: str, jobs: Iterable[Any], count: int) -> list[Outcome]:
    done, outcomes = counter(task, count), []
    for outcome in Parallel(return_as="generator")(jobs):
        outcomes.append(outcome)
        done(1)
    return outcomes
