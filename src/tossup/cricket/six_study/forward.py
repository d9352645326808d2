"""The recipe and the engine, refitted each year, on the same overs of later men's ODIs."""

from dataclasses import replace
from functools import partial

import polars as pl

from tossup.common.cache import Shelf
from tossup.common.errors import InputError
from tossup.common.progress import counter
from tossup.cricket.backtesting.corpus import Corpus
from tossup.cricket.backtesting.engine_model import FittedEngine
from tossup.cricket.backtesting.entrants import ENGINE, Entrants, Team
from tossup.cricket.backtesting.periods import Periods
from tossup.cricket.data.schema import MatchTables
from tossup.cricket.recipes.columns import WIN
from tossup.cricket.recipes.rows import examples, features
from tossup.cricket.recipes.six_features import SixFeatures
from tossup.cricket.recipes.six_features.classifiers import CLASSIFIERS
from tossup.cricket.recipes.six_features.inputs import OVER, STARTS_OVER, fixtures
from tossup.cricket.six_study.published import NO_RAIN_RULE, TEN_TEAMS, WON
from tossup.cricket.six_study.scoring import scored
from tossup.evaluation import splits
from tossup.evaluation.caching import fit_once

RECIPE = "six-features"
EVERY, AS_PUBLISHED = "all men's ODIs", "ten teams, no rain rule"


def walk(history: MatchTables, first_year: int, seed: int, shelf: Shelf | None) -> dict[str, pl.DataFrame]:
    """The folds and fits are those of the backtest, scored before each over."""
    corpus = Corpus(history, Periods.of(None, None), "odi", "held-out", shelf)
    divided = corpus.divide(splits.walk_forward(first_year, history.matches.select(pl.max("date")).item()))
    entrants, recipe = Entrants(seed), SixFeatures(seed)
    entrants.enter(ENGINE)
    engine = entrants.teams[ENGINE][ENGINE]
    assert isinstance(engine, FittedEngine)
    listed = pl.col("match_id").is_in(fixtures(history)["match_id"].implode())
    years, done = [], counter("Walking forward", len(divided))
    for fold, (train, later) in divided.items():
        if len(ours := later.filter(listed, pl.col("winner").is_not_null())):
            trial = corpus.trial(fold, train, ours)
            trial = replace(trial, scored=trial.scored.filter(STARTS_OVER))
            trial.fit({RECIPE: recipe})
            # The engine's signature has the matches that it learns from, whichever are scored.
            engine.follow(history.filter(fold.trains(pl.col("end_date"))))
            fit_once(engine, partial(engine.fit, *examples(trial.train)), shelf, "")
            team: Team = {RECIPE: recipe, ENGINE: engine}
            chances = {name: trial.forecast(name, model)[WIN] for name, model in team.items()}
            asked = trial.scored.select("match_id", "innings", OVER, "batting_first_won")
            years.append(asked.with_columns(**chances, **recipe.by_classifier(features(trial.scored))))
        done(1)
    if not years:
        raise InputError(f"No men's ODI from {first_year} is stored. Ingest some, or give an earlier year.")
    rows = pl.concat(years)
    theirs = rows.join(history.matches.filter(TEN_TEAMS, WON, NO_RAIN_RULE), "match_id", "semi")
    rows = pl.concat(
        some.with_columns(among=pl.lit(name)) for name, some in ((EVERY, rows), (AS_PUBLISHED, theirs))
    )
    return {
        "forward": scored(rows, [ENGINE, RECIPE, *CLASSIFIERS], ["among", "innings"], seed, ENGINE),
        "forward_by_over": scored(rows, [ENGINE, RECIPE], ["among", "innings", "over"], seed, ENGINE),
    }
