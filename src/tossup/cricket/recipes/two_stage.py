"""The two-stage recipe: margin classes before the match, by one blend after the toss and another before."""

from collections.abc import Mapping
from typing import ClassVar

import numpy as np
import polars as pl

from tossup.common.arrays import Array
from tossup.common.errors import InputError
from tossup.cricket.prematch import tosses
from tossup.cricket.prematch.games import swapped
from tossup.cricket.prematch.margins import MARGINS, MIRROR, as_columns, mirrored
from tossup.cricket.ratings.checkpoints import pack_texts, unpack_texts
from tossup.cricket.recipes import form, generations
from tossup.cricket.recipes.boosters import Sample
from tossup.cricket.recipes.recipe import Lesson, Recipe
from tossup.evaluation.caching import digest, source_digest
from tossup.evaluation.protocol import Arrays, Examples, prefixed, under

MIN_HELD_OUT = 30
LAST_SHARE = 0.15
_SOURCE = ("recipes.boosters", "recipes.form", "recipes.generations", "prematch.games", "prematch.margins")


class TwoStage(Recipe):
    """Its features are those of `form.with_form`. In those that it is fitted on, A bats first."""

    libraries: ClassVar[Mapping[str, str]] = {name: name for name in ("catboost", "lightgbm", "xgboost")}

    def held_out(self, features: pl.DataFrame) -> pl.Series:
        """The latest year, or the latest matches when that has too few or is most of them."""
        year = features["date"].dt.year()
        latest = year == year.max()
        if MIN_HELD_OUT <= latest.sum() <= len(latest) / 2:
            return latest
        return pl.Series(np.arange(len(features)) >= (1 - LAST_SHARE) * len(features))

    def learn(self, lesson: Lesson) -> Arrays:
        lesson = lesson.having("margin")
        if lesson.head.labels["margin"].n_unique() < len(MARGINS) or (
            (lesson.held.labels["margin"] // 2).n_unique() < 2
        ):
            raise InputError(
                "The two-stage recipe needs every margin class among its earlier matches, and wins by both "
                "the first and the second side among the latest. Give it more matches."
            )
        seen = (lesson.whole or lesson.head).features
        names = sorted({name for column in form.CATEGORIES for name in seen[column].drop_nulls()})
        learned = {"names": pack_texts(names)}
        for stage, mirror in (("after_toss", False), ("before_toss", True)):
            head, held = (_sample(part, names, mirror) for part in (lesson.head, lesson.held))
            whole = lesson.whole and _sample(lesson.whole, names, mirror)
            learned |= prefixed(stage, generations.learn(head, held, whole, self.seed))
        return learned

    def apply(self, learned: Arrays, features: pl.DataFrame) -> Arrays:
        names, chances = unpack_texts(learned["names"]), np.zeros((len(features), len(MARGINS)))

        def blend(stage: str, games: pl.DataFrame, swap: pl.Series) -> Array:
            given = generations.chances(under(stage, learned), _inputs(swapped(games, swap), names))
            return mirrored(given, swap.to_numpy())

        known = features["a_bats_first"].is_not_null()
        if len(tossed := features.filter(known)):
            chances[known.to_numpy()] = blend("after_toss", tossed, ~tossed["a_bats_first"])
        if len(waiting := features.filter(~known)):
            weights = tosses.outcome_chances(waiting, waiting["batting_rate"].to_numpy())
            games = tosses.after_toss(waiting, *np.indices(weights.shape).reshape(2, -1))
            # Trees fitted on mirrored rows are only nearly symmetric, so both orders are averaged.
            both = [blend("before_toss", games, games["a_bats_first"] == first) for first in (True, False)]
            by_outcome = np.mean(both, axis=0).reshape(*weights.shape, -1)
            chances[~known.to_numpy()] = np.einsum("no,noc->nc", weights, by_outcome)
        return as_columns(chances)

    def signature(self) -> str:
        return digest(super().signature(), source_digest(*(f"tossup.cricket.{name}" for name in _SOURCE)))


def _sample(examples: Examples, names: list[str], mirror: bool) -> Sample:
    games, margins = examples.features, examples.labels["margin"].to_numpy().astype(np.intp)
    if mirror:
        games, margins = pl.concat([games, swapped(games)]), np.concatenate([margins, MIRROR[margins]])
    return Sample(_inputs(games, names), margins)


def _inputs(games: pl.DataFrame, names: list[str]) -> Array:
    """Categories as codes from 1, with 0 for one not seen in training, and then the numbers."""
    codes = (
        pl.col(form.CATEGORIES).cast(pl.Enum(names), strict=False).to_physical().cast(pl.Int32) + 1
    ).fill_null(0)
    return games.select(codes, *form.NUMBERS).cast(pl.Float32).to_numpy()
