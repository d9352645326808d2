"""The backtest before the first ball: who wins, and in which margin class."""

from collections.abc import Iterator, Mapping
from copy import deepcopy
from datetime import date
from typing import Any, NamedTuple

import polars as pl
from joblib import Parallel, delayed

from tossup.common.cache import Shelf
from tossup.common.progress import counter
from tossup.cricket.backtesting import questions
from tossup.cricket.backtesting.checks import rewrite_history
from tossup.cricket.backtesting.corpus import Corpus, Divided
from tossup.cricket.backtesting.jobs import Outcome, joined
from tossup.cricket.backtesting.match_models import PUBLISHED, Contender, Field, Round, forecasts_of
from tossup.cricket.data.schema import MatchTables
from tossup.cricket.prematch.games import LABELS, played
from tossup.cricket.prematch.margins import MARGINS
from tossup.evaluation import leaks
from tossup.evaluation.leaks import Check
from tossup.evaluation.tasks import Binary, Classes

TASKS = (
    Binary("winner", "Who wins, before the first ball", pl.col("a_won"), "win"),
    Classes("margin", "The margin class", pl.col("margin"), dict(zip(MARGINS, MARGINS, strict=True))),
)
SLICES = {name: questions.SLICES[name] for name in ("format", "gender", "sides", "year", "competition")}
ABOUT: dict[str, Any] = {
    "title": "Cricket backtest, before the match",
    "tasks": {task.name: task.title for task in TASKS},
    "stages": {},
}
PEEKED = (
    f"{PUBLISHED} chose its settings on the matches that score it. Its lead over two-stage is what that "
    "selection is worth, and would not last."
)
_OUTCOME_COLUMNS = (*LABELS, "by_runs", "by_wickets", "target_runs", "target_balls")


class Findings(NamedTuple):
    rows: pl.DataFrame
    forecasts: dict[str, pl.DataFrame]
    checks: list[Check]


def run(corpus: Corpus, divided: Divided, field: Field, check_seed: int | None) -> Findings:
    """Fit and forecast every fold. With a seed, check the last."""
    history = corpus.history
    games = played(history).with_columns(group=questions.GROUP, period=corpus.periods.scored_as)
    rounds = [
        Round(
            history.filter(fold.trains(pl.col("end_date"))),
            history.filter(pl.col("date") <= fold.score_until),
            *(games.join(each, "match_id", "semi", maintain_order="left") for each in matches),
        )
        for fold, matches in divided.items()
    ]
    jobs = [
        delayed(_play)(contender, each, corpus.shelf, check_seed if each is rounds[-1] else None)
        for each in rounds
        for contender in field.contenders.values()
    ]
    done, outcomes = counter("Fitting and forecasting", len(jobs)), []
    for outcome in Parallel(return_as="generator")(jobs):
        outcomes.append(outcome)
        done(1)
    rows, checks = pl.concat(each.scored for each in rounds), []
    if check_seed is not None:
        checks = [
            leaks.splits_are_apart(list(divided.values())),
            *(check for outcome in outcomes for check in outcome.checks),
        ]
    return Findings(rows, joined(outcomes), checks)


def _play(unfitted: Contender, fold: Round, shelf: Shelf | None, check_seed: int | None) -> Outcome:
    contender = deepcopy(unfitted)
    contender.fit(fold, shelf)
    forecasts = dict(forecasts_of(contender, fold.scored, fold.history))
    checks = []
    if check_seed is not None:
        checks = [
            _check_planted_outcome(contender, fold),
            *_future(contender, fold.scored, fold.history, forecasts, check_seed),
        ]
    return Outcome(len(fold.scored), forecasts, checks)


def _check_planted_outcome(contender: Contender, fold: Round) -> Check:
    """Check the tables that `contender` passes to its model, for fitting and for each view's forecast."""

    def build_model_inputs(games: pl.DataFrame) -> pl.DataFrame:
        views = [contender.build_view_features(name, games, fold.history)[0] for name in contender.views]
        return pl.concat([contender.build_features(games, fold.history), *views], how="diagonal_relaxed")

    check = leaks.outcome_cannot_reach(build_model_inputs, fold.scored, _OUTCOME_COLUMNS)
    return check._replace(model=next(iter(contender.views)))


def _future(
    contender: Contender,
    scored: pl.DataFrame,
    history: MatchTables,
    forecasts: Mapping[str, pl.DataFrame],
    seed: int,
) -> Iterator[Check]:
    """The forecasts of the busiest day must survive other results on that day and after it."""
    if contender.peeks:
        yield Check("no sight of the future", PUBLISHED, None, None, "It is tuned on the scored matches.")
        return
    day = scored["date"].mode().sort().last()
    assert isinstance(day, date)
    that_day = scored["date"] == day
    rewritten_history, _ = rewrite_history(history, day, seed, cut_innings=None)
    for name, after in forecasts_of(contender, scored.filter(that_day), rewritten_history).items():
        if forecasts[name].width:
            yield leaks.future_changes_nothing(name, forecasts[name].filter(that_day), after)
