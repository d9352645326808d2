"""Recipes that give a win chance and one projected total, and remember their fit from before the refit."""

from abc import abstractmethod
from copy import copy
from typing import NamedTuple, Self

import numpy as np
import polars as pl

from tossup.common.arrays import Array
from tossup.cricket.recipes.columns import WIN
from tossup.cricket.recipes.match_state import batting_side
from tossup.cricket.recipes.recipe import Lesson, Recipe
from tossup.evaluation.protocol import Arrays, Examples, prefixed, under


class Projection(NamedTuple):
    """A forecast, or what came to pass, with NaN where there is none."""

    win: Array  # the batting side's
    to_come: Array  # runs, in this innings

    @classmethod
    def happened(cls, examples: Examples) -> Self:
        won, total = examples.labels.select("batting_first_won", "total").cast(pl.Float64).to_numpy().T
        return cls(batting_side(won, examples.features), total - examples.features["runs"].to_numpy())

    def columns(self, features: pl.DataFrame) -> Arrays:
        """A chase's total is made to agree with its win chance."""
        runs, target = features.select("runs", "target").to_numpy().T
        total = np.rint(runs + self.to_come)
        total = np.where(target > 0, agreeing(total, self.win, target), total)
        return {WIN: batting_side(self.win, features), "total_p50": np.maximum(total, runs)}


def agreeing(total: Array, win: Array, target: Array) -> Array:
    """The target above 50%, one short at 50%, and below 50% two short if the projection had reached it."""
    return np.select([win > 0.5, win == 0.5, total >= target], [target, target - 1, target - 2], total)


class Projector(Recipe):
    @abstractmethod
    def train(self, examples: Examples, chosen: Arrays) -> Arrays:
        """Fit with the settings that `tune` left in `chosen`."""

    def tune(self, examples: Examples, held: Examples) -> Arrays:
        """Fit, choosing any settings on `held`."""
        return self.train(examples, {})

    @abstractmethod
    def project(self, fitted: Arrays, features: pl.DataFrame) -> Projection: ...

    def learn(self, lesson: Lesson) -> Arrays:
        tuned = self.tune(lesson.head, lesson.held)
        refitted = self.train(lesson.whole, tuned) if lesson.whole else {}
        return prefixed("tuned", tuned) | prefixed("refitted", refitted)

    def final(self, learned: Arrays, features: pl.DataFrame) -> Projection:
        return self.project(under("refitted", learned) or under("tuned", learned), features)

    def apply(self, learned: Arrays, features: pl.DataFrame) -> Arrays:
        return self.final(learned, features).columns(features)

    def before_refit(self) -> Self:
        """The recipe as it was before it was fitted on its held-out matches."""
        earlier = copy(self)
        earlier.learned = {name: each for name, each in self.learned.items() if ".refitted." not in name}
        return earlier
