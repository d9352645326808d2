"""What all recipes share: a model for each length of game, tuned on held-out matches, saved as arrays."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from importlib import import_module
from typing import ClassVar, NamedTuple

import numpy as np
import polars as pl

from tossup.common.arrays import Array
from tossup.common.errors import InputError
from tossup.common.extras import require_extra
from tossup.evaluation.caching import digest, source_digest
from tossup.evaluation.protocol import Arrays, Examples, prefixed, under

FAMILIES = ("t20", "odi")
FAMILY = pl.when(pl.col("format") == "odi").then(pl.lit("odi")).otherwise(pl.lit("t20"))
"""The Hundred is modelled with T20."""

MIN_MATCHES = 10
HELD_OUT = 0.1
"""The share of the training matches, the latest, on which settings are chosen."""

LARGE_SAMPLE = 3_000
"""The training match count from which the ladder's published tree settings and isotonic calibration apply."""

_SHARED_SOURCE = (
    *(f"tossup.cricket.state.{name}" for name in ("balls", "labels", "scoreboard", "scorer")),
    *("tossup.cricket.formats", "tossup.cricket.recipes.rows", "tossup.cricket.recipes.match_state"),
    *("tossup.evaluation.recalibration", "tossup.evaluation.search"),
)


class Lesson(NamedTuple):
    """Settings are chosen by fitting `head` and scoring `held`. Then, if there is `whole`, it is fitted."""

    head: Examples
    held: Examples
    whole: Examples | None

    def having(self, label: str) -> Lesson:
        """Without the rows in which that label does not exist."""

        def some(part: Examples) -> Examples:
            return part.filter(part.labels[label].is_not_null())

        return Lesson(some(self.head), some(self.held), self.whole and some(self.whole))

    @property
    def is_small_sample(self) -> bool:
        return (self.whole or self.head).features["match_id"].n_unique() < LARGE_SAMPLE

    @property
    def usable(self) -> bool:
        return bool(len(self.head.labels) and len(self.held.labels))


class Recipe(ABC):
    libraries: ClassVar[Mapping[str, str]] = {}
    """The modules that it imports from the `recipes` extra, and their distributions."""

    def __init__(self, seed: int = 0) -> None:
        require_extra("recipes", "This recipe", *self.libraries)
        self.seed = seed
        self.learned: Arrays = {}

    @abstractmethod
    def learn(self, lesson: Lesson) -> Arrays:
        """Fit one family's matches."""

    @abstractmethod
    def apply(self, learned: Arrays, features: pl.DataFrame) -> Arrays:
        """The forecast columns for one family's rows."""

    def held_out(self, features: pl.DataFrame) -> pl.Series:
        """The training rows on which settings are chosen."""
        matches = features["match_id"].unique(maintain_order=True)
        return features["match_id"].is_in(matches.tail(int(HELD_OUT * len(matches))).implode())

    def fit(self, features: pl.DataFrame, labels: pl.DataFrame, tuning: Examples | None = None) -> None:
        """Choose settings on `tuning`, or else on the latest matches given, which are then fitted too."""
        self.learned = {}
        for family in FAMILIES:
            train = Examples(features, labels).filter(_within(features, family))
            if train.features["match_id"].n_unique() < MIN_MATCHES:
                continue
            if tuning and (held := tuning.filter(_within(tuning.features, family))).labels.height:
                lesson = Lesson(train, held, None)
            else:
                late = self.held_out(train.features)
                lesson = Lesson(train.filter(~late), train.filter(late), train)
            self.learned |= prefixed(family, self.learn(lesson))
        if not self.learned:
            raise InputError(
                f"A recipe needs at least {MIN_MATCHES} finished T20 or one-day matches to train on. "
                "Ingest more, or train to a later date."
            )

    def forecast(self, features: pl.DataFrame) -> Arrays:
        """NaN in the rows of a family that it was not fitted on."""
        columns: Arrays = {}
        for family in FAMILIES:
            rows, learned = _within(features, family), under(family, self.learned)
            if learned and rows.any():
                for name, values in self.apply(learned, features.filter(rows)).items():
                    columns.setdefault(name, np.full(len(features), np.nan))[rows.to_numpy()] = values
        return columns

    def signature(self) -> str:
        own = [each.__module__ for each in type(self).__mro__ if issubclass(each, Recipe)]
        versions = [import_module(each).__version__ for each in self.libraries]
        return digest(type(self).__name__, self.seed, source_digest(*own, *_SHARED_SOURCE), versions)

    def state(self) -> Arrays:
        return self.learned

    def restore(self, state: Mapping[str, Array]) -> None:
        self.learned = dict(state)


def _within(features: pl.DataFrame, family: str) -> pl.Series:
    return features.select(FAMILY).to_series() == family
