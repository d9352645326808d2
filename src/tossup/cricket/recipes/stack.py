"""The published stack: meta-learners over the LSTM and the linear models."""

import numpy as np
import polars as pl

from tossup.cricket.recipes import meta
from tossup.cricket.recipes.linear import Linear
from tossup.cricket.recipes.lstm import Lstm, t20_only
from tossup.cricket.recipes.projector import Projection
from tossup.cricket.recipes.recipe import Lesson, Recipe
from tossup.evaluation import stacking
from tossup.evaluation.caching import digest, source_digest
from tossup.evaluation.protocol import Arrays, Examples, prefixed, under


class Stack(Recipe):
    """Its LSTM is fitted first, on the same rows, and so held out the same matches."""

    libraries = Linear.libraries

    def __init__(self, lstm: Lstm) -> None:
        super().__init__(lstm.seed)
        self.lstm, self.linear = lstm, Linear(lstm.seed)

    def fit(self, features: pl.DataFrame, labels: pl.DataFrame, tuning: Examples | None = None) -> None:
        super().fit(*t20_only(features, labels), tuning)

    def learn(self, lesson: Lesson) -> Arrays:
        linear = self.linear.learn(lesson)
        unseen = [
            base.project(under("tuned", learned), lesson.held.features)._asdict()
            for base, learned in ((self.lstm, under("t20", self.lstm.learned)), (self.linear, linear))
        ]
        return prefixed("linear", linear) | prefixed("meta", meta.learn(lesson.held, unseen))

    def apply(self, learned: Arrays, features: pl.DataFrame) -> Arrays:
        opinions = [
            self.lstm.final(under("t20", self.lstm.learned), features)._asdict(),
            self.linear.final(under("linear", learned), features)._asdict(),
        ]
        combined, nothing = (
            meta.combine(under("meta", learned), features, opinions),
            np.full(len(features), np.nan),
        )
        return Projection(*(combined.get(task, nothing) for task in Projection._fields)).columns(features)

    def signature(self) -> str:
        source = source_digest(meta.__name__, stacking.__name__)
        return digest(super().signature(), self.lstm.signature(), self.linear.signature(), source)
