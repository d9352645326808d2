"""A rung of the state ladder: one kind of classifier, fitted for the next ball and for the result."""

from abc import abstractmethod
from typing import ClassVar, NamedTuple

import numpy as np
import polars as pl

from tossup.common.arrays import Array
from tossup.cricket.recipes.columns import NEXT_BALL, WIN
from tossup.cricket.recipes.match_state import batting_side
from tossup.cricket.recipes.recipe import Lesson, Recipe
from tossup.evaluation.protocol import Arrays, Examples, prefixed, under
from tossup.evaluation.recalibration import fit_isotonic, fit_temperature, tempered


class Cases(NamedTuple):
    features: pl.DataFrame
    happened: Array  # each row's class
    classes: int


def balls(examples: Examples) -> Cases:
    return Cases(examples.features, examples.labels["ball"].to_numpy(), len(NEXT_BALL))


def wins(examples: Examples) -> Cases:
    first_won = examples.labels["batting_first_won"].to_numpy()
    return Cases(examples.features, batting_side(first_won, examples.features), 2)


def frequencies(happened: Array, classes: int) -> Array:
    """With half a case added to each class, so that none is impossible."""
    counts = np.bincount(happened, minlength=classes) + 0.5
    return np.asarray(counts / counts.sum())


class Rung(Recipe):
    calibrated: ClassVar[bool] = True

    @abstractmethod
    def train(self, cases: Cases, chosen: Arrays) -> Arrays:
        """Fit the classifier with the settings that `tune` left in `chosen`."""

    def tune(self, cases: Cases, held: Cases) -> Arrays:
        """Fit the classifier, choosing any settings on `held`."""
        return self.train(cases, {})

    @abstractmethod
    def chances(self, fitted: Arrays, features: pl.DataFrame) -> Array:
        """By row and class."""

    def learn(self, lesson: Lesson) -> Arrays:
        learned: Arrays = {}
        for task, cases, part in (("ball", balls, lesson), ("win", wins, lesson.having("batting_first_won"))):
            if not part.usable:
                continue
            held = cases(part.held)
            fitted = self.tune(cases(part.head), held)
            # An isotonic map overfits the results of a few held-out matches.
            calibrate = self.calibrated and not (task == "win" and lesson.is_small_sample)
            correction = self._correction(fitted, held) if calibrate else {}
            if part.whole:
                fitted |= self.train(cases(part.whole), fitted)
            learned |= prefixed(task, fitted | correction)
        return learned

    def _correction(self, fitted: Arrays, held: Cases) -> Arrays:
        chances = self.chances(fitted, held.features)
        if held.classes == 2:
            return {"knots": fit_isotonic(chances[:, 1], held.happened)}
        return {"temperature": np.array([fit_temperature(chances, held.happened)])}

    def next_ball(self, learned: Arrays, features: pl.DataFrame) -> Array:
        fitted = under("ball", learned)
        chances = self.chances(fitted, features)
        return tempered(chances, fitted["temperature"][0]) if "temperature" in fitted else chances

    def apply(self, learned: Arrays, features: pl.DataFrame) -> Arrays:
        columns = dict(zip(NEXT_BALL, self.next_ball(learned, features).T, strict=True))
        if fitted := under("win", learned):
            win = self.chances(fitted, features)[:, 1]
            columns[WIN] = batting_side(
                np.interp(win, *fitted["knots"]) if "knots" in fitted else win, features
            )
        return columns
