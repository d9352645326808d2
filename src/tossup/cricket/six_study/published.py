"""The published protocol: its selection of matches, split at random, and what it measured."""

from datetime import date
from functools import partial

import numpy as np
import polars as pl

from tossup.common.cache import Shelf
from tossup.common.errors import InputError
from tossup.common.progress import counter
from tossup.cricket.data import parts
from tossup.cricket.data.schema import MatchTables
from tossup.cricket.recipes.recipe import MIN_MATCHES
from tossup.cricket.recipes.rows import examples, features, rows_of
from tossup.cricket.recipes.six_features.classifiers import CLASSIFIERS
from tossup.cricket.recipes.six_features.inputs import MENS_ODI, OVER, SIX, STARTS_OVER
from tossup.cricket.recipes.six_features.recipe import SameOver, SixFeatures
from tossup.cricket.six_study.scoring import scored
from tossup.evaluation.caching import digest, fit_once

TEAMS = (
    *("India", "Pakistan", "Bangladesh", "Sri Lanka", "Zimbabwe"),
    *("South Africa", "Australia", "New Zealand", "England", "West Indies"),
)
TEN_TEAMS = pl.col("batting_first").is_in(TEAMS) & pl.col("batting_second").is_in(TEAMS)
WON = (pl.col("result") == "win").fill_null(False)
NO_RAIN_RULE = pl.col("method").is_null()
SELECTION = {
    "Men's ODIs": MENS_ODI,
    "January 2004 to January 2022": pl.col("date").is_between(date(2004, 1, 1), date(2022, 1, 31)),
    "Among the ten teams": TEN_TEAMS,
    "No tie or no-result": WON,
    "No rain rule": NO_RAIN_RULE,
}
SPLIT = (760, 259, 340)
"""Training, validation and test matches. Another number of matches is split in these proportions."""

TOTAL, SAME_OVER = "A's total", "A's same over"
READINGS = {TOTAL: SixFeatures, SAME_OVER: SameOver}
"""What B's score is taken from in a chase, to give A's lead."""

_BIN_WIDTHS = dict(zip(SIX, (60.0, 40.0, 1.0, 0.5, 0.5, 0.5), strict=True))


def select(tables: MatchTables) -> tuple[MatchTables, pl.DataFrame]:
    """The publication's matches, and how many each rule leaves."""
    left = []
    for rule in SELECTION.values():
        tables = tables.filter(rule)
        left.append(len(tables))
    return tables, pl.DataFrame({"rule": list(SELECTION), "matches": left})


def split(rows: pl.DataFrame, seed: int) -> list[pl.DataFrame]:
    """Whole matches, at random, for training, validation and test."""
    ids = rows["match_id"].unique().sort().to_numpy()
    ends = np.rint(np.cumsum(SPLIT[:-1]) * len(ids) / sum(SPLIT)).astype(int)
    dealt = np.split(np.random.default_rng(seed).permutation(ids), ends)
    return [rows.filter(pl.col("match_id").is_in(some.tolist())) for some in dealt]


def reproduce(tables: MatchTables, splits: int, seed: int, shelf: Shelf | None) -> dict[str, pl.DataFrame]:
    """Accuracy is pooled over the splits' test matches. The other tables are of the first split."""
    tables, selection = select(tables)
    listed = SixFeatures()
    listed.follow(tables)
    tables = tables.filter(pl.col("match_id").is_in(listed.games["match_id"].implode()))
    if len(tables) < 2 * MIN_MATCHES:
        raise InputError(
            f"The study needs men's ODIs of 2004 to 2022 with team lists, and the store has {len(tables)} of "
            "its selection. Run `tossup cricket update`, or `tossup cricket ingest PATH`."
        )
    rows = rows_of(tables).filter(STARTS_OVER)
    found, tested, done = {"selection": selection}, [], counter("Random splits", splits * len(READINGS))
    for number in range(splits):
        train, validation, test = split(rows, seed + number)
        for reading, kind in READINGS.items():
            recipe = kind(seed + number)
            recipe.follow(tables)
            fit = partial(recipe.fit, *examples(train), examples(validation))
            fit_once(recipe, fit, shelf, digest(parts.digest(tables.matches), SPLIT))
            lead = pl.lit(reading, pl.Enum(list(READINGS)))
            asked = test.select("match_id", "innings", OVER, "batting_first_won", lead=lead, split=number + 1)
            tested.append(asked.with_columns(**recipe.by_classifier(features(test))))
            if len(tested) == 1:
                found |= _described(recipe, train) | _explained(recipe, test)
            done(1)
    pooled = pl.concat(tested).filter((pl.col("lead") == TOTAL) | (pl.col("innings") == 2))
    return found | {
        "accuracy": scored(pooled, list(CLASSIFIERS), ["innings", "lead"], seed),
        "by_split": scored(pooled, list(CLASSIFIERS), ["innings", "lead", "split"], seed),
        "by_over": scored(pooled, list(CLASSIFIERS), ["innings", "lead", "over"], seed),
    }


def _explained(recipe: SixFeatures, test: pl.DataFrame) -> dict[str, pl.DataFrame]:
    sizes = recipe.shap(features(test)).select(pl.all().abs()).hstack(test.select("innings", OVER))
    means = sizes.group_by("innings", "over").mean().sort("innings", "over")
    shap = means.unpivot(SIX, index=["innings", "over"], variable_name="feature", value_name="mean_abs_shap")
    return {"shap": shap, "settings": recipe.settings()}


def _described(recipe: SixFeatures, train: pl.DataFrame) -> dict[str, pl.DataFrame]:
    """The training overs' features: their histograms by result, and their correlations."""
    inputs = recipe.inputs(features(train)).with_columns(
        train["innings"], b_won=1 - train["batting_first_won"]
    )
    panel = ("innings", "feature")
    width = pl.col("feature").replace_strict(_BIN_WIDTHS, return_dtype=pl.Float64)
    histograms = (
        inputs.unpivot(SIX, index=["innings", "b_won"], variable_name="feature")
        .group_by(*panel, "b_won", (pl.col("value") / width).ceil() * width + 0.0)
        .len("share")
        .with_columns(pl.col("share") / pl.col("share").sum().over(*panel, "b_won"))
        .sort(*panel, "b_won", "value")
    )
    names = (*SIX, "b_won")
    correlations = pl.concat(
        inputs.group_by("innings", maintain_order=True).agg(
            feature=pl.lit(one), other=pl.lit(other), correlation=pl.corr(one, other)
        )
        for place, one in enumerate(names)
        for other in names[:place]
    )
    return {"by_result": histograms, "correlations": correlations}
