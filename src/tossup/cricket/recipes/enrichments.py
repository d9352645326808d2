"""Two corrections to the trees' next ball, for who is playing and for the conditions, with controls."""

from collections.abc import Callable
from functools import partial
from typing import ClassVar

import numpy as np
import polars as pl

from tossup.common.arrays import Array, softmax
from tossup.cricket.recipes.columns import NEXT_BALL
from tossup.cricket.recipes.recipe import FAMILY, Lesson, Recipe
from tossup.cricket.recipes.rung import frequencies
from tossup.cricket.recipes.simple import smoothed
from tossup.cricket.recipes.trees import StateTrees
from tossup.cricket.state.balls import RUNS
from tossup.evaluation.caching import digest, source_digest
from tossup.evaluation.protocol import Arrays, Examples, under
from tossup.evaluation.scores import FLOOR, class_log_loss
from tossup.evaluation.search import search

_ROLES = ("striker", "bowler")


class Enrichment(Recipe):
    """Offsets to the logits of trees that are fitted first, with one prior strength to choose."""

    strengths: ClassVar[tuple[float, ...]]

    def __init__(self, trees: StateTrees) -> None:
        super().__init__(trees.seed)
        self.trees = trees

    def signature(self) -> str:
        return digest(super().signature(), self.trees.signature(), source_digest(smoothed.__module__))

    def _state_chances(self, features: pl.DataFrame) -> Array:
        family = features.select(FAMILY.first()).item()
        return self.trees.next_ball(under(family, self.trees.learned), features)

    def _choose(self, offsets: Callable[[float], Array], chances: Array, held: Examples) -> Arrays:
        found = search(partial(_loss, offsets, chances, held.labels["ball"].to_numpy()), self.strengths)
        return {"strength": np.array([found.best]), "curve": np.array(found)}


def _shifted(chances: Array, offsets: Array) -> Array:
    return softmax(np.log(np.maximum(chances, FLOOR)) + offsets)


def _loss(offsets: Callable[[float], Array], chances: Array, happened: Array, strength: float) -> float:
    return float(class_log_loss(_shifted(chances, offsets(strength)), happened).mean())


def _columns(chances: Array, offsets: Array) -> Arrays:
    return dict(zip(NEXT_BALL, _shifted(chances, offsets).T, strict=True))


class Identity(Enrichment):
    """The striker and the bowler each add ln(own frequencies, shrunk / everyone's). A newcomer adds 0."""

    strengths: ClassVar[tuple[float, ...]] = (25, 50, 100, 200, 400, 800, 1600, 3200, 6400, 12800, 25600)

    def learn(self, lesson: Lesson) -> Arrays:
        counted, held = _count(lesson.head), lesson.held
        offsets = partial(_player_offsets, counted, self._places(counted, held.features, real=True))
        chosen = self._choose(offsets, self._state_chances(held.features), held)
        return chosen | (_count(lesson.whole) if lesson.whole else counted)

    def apply(self, learned: Arrays, features: pl.DataFrame) -> Arrays:
        offsets = _player_offsets(learned, self._places(learned, features), learned["strength"][0])
        return _columns(self._state_chances(features), offsets)

    def _places(self, counted: Arrays, features: pl.DataFrame, *, real: bool = False) -> list[Array]:
        """By role: each row's player in the counts, or the empty row after them."""
        return [
            features[role]
            .cast(pl.String)
            .replace_strict(ids.tolist(), range(len(ids)), default=len(ids), return_dtype=pl.Int32)
            .to_numpy()
            for role in _ROLES
            for ids in [counted[f"{role}_ids"]]
        ]


class Unshrunk(Identity):
    """A control: the prior is worth one ball, just enough to keep every class possible."""

    strengths = (1,)


class Shuffled(Identity):
    """A control: the offsets are fitted and tuned as usual, and then dealt to the players at random."""

    def _places(self, counted: Arrays, features: pl.DataFrame, *, real: bool = False) -> list[Array]:
        places = super()._places(counted, features)
        if real:
            return places
        rng = np.random.default_rng(self.seed)
        sizes = [len(counted[f"{role}_ids"]) for role in _ROLES]
        return [
            np.append(rng.permutation(size), size)[each] for size, each in zip(sizes, places, strict=True)
        ]


def _count(examples: Examples) -> Arrays:
    ball, classes = examples.labels["ball"].to_numpy(), len(NEXT_BALL)
    counted = {"prior": frequencies(ball, classes)}
    for role in _ROLES:
        named = examples.features[role].cast(pl.String)
        ids = named.unique().sort()
        cell = (named.rank("dense").to_numpy().astype(np.intp) - 1) * classes + ball
        counted[f"{role}_ids"] = np.array(ids.to_list(), str)
        counted[role] = np.bincount(cell, minlength=(len(ids) + 1) * classes).reshape(-1, classes)
    return counted


def _player_offsets(counted: Arrays, places: list[Array], strength: float) -> Array:
    striker, bowler = (
        np.log(smoothed(counted[role], counted["prior"], strength) / counted["prior"])[each]
        for role, each in zip(_ROLES, places, strict=True)
    )
    return np.asarray(striker + bowler)


class Conditions(Enrichment):
    """One number a match: the earlier balls' runs above the trees' expectation / (balls + strength).

    It tilts each class by exp(slope x its runs), with the slope that moves the mean by that much.
    """

    strengths = (30, 60, 125, 250, 500, 1000, 2000, 4000, 8000)
    shared_by: ClassVar[tuple[str, ...]] = ("match_id",)

    def learn(self, lesson: Lesson) -> Arrays:
        ball, runs = (lesson.head.labels[name].to_numpy() for name in ("ball", "ball_runs"))
        worth = (np.bincount(ball, runs, len(RUNS)) + RUNS) / (np.bincount(ball, minlength=len(RUNS)) + 1)
        chances = self._state_chances(lesson.held.features)
        evidence = self._evidence(lesson.held.features, chances @ worth)
        return {"worth": worth} | self._choose(
            partial(_tilts, evidence, chances, worth), chances, lesson.held
        )

    def apply(self, learned: Arrays, features: pl.DataFrame) -> Arrays:
        chances, worth = self._state_chances(features), learned["worth"]
        evidence = self._used(self._evidence(features, chances @ worth))
        return _columns(chances, _tilts(evidence, chances, worth, learned["strength"][0]))

    def _evidence(self, features: pl.DataFrame, expected: Array) -> pl.DataFrame:
        """The surplus runs and the balls seen so far. A ball's runs are read off the next score."""
        last_ball = (pl.col("runs").diff() - pl.col("expected").shift()).over("match_id", "innings")
        return (
            features.with_columns(expected=expected)
            .with_columns(last_ball=last_ball)
            .select(
                "match_id",
                surplus=pl.col("last_ball").fill_null(0).cum_sum().over(self.shared_by),
                balls=pl.col("last_ball").cum_count().over(self.shared_by),
            )
        )

    def _used(self, evidence: pl.DataFrame) -> pl.DataFrame:
        return evidence


class InningsConditions(Conditions):
    """A variant that starts again at the break."""

    shared_by = ("match_id", "innings")


class BorrowedConditions(Conditions):
    """A control: each match is given the conditions of another, drawn at random, after as many balls."""

    def _used(self, evidence: pl.DataFrame) -> pl.DataFrame:
        placed = evidence.with_columns(row=pl.row_index().over("match_id"))
        order = placed["match_id"].unique().sort().shuffle(self.seed).to_list()
        lent = placed.with_columns(pl.col("match_id").replace(order, [*order[1:], ""]))
        place = ["match_id", "row"]
        return placed.select(place).join(lent, place, "left", maintain_order="left").fill_null(0)


def _tilts(evidence: pl.DataFrame, chances: Array, worth: Array, strength: float) -> Array:
    shift = evidence["surplus"].to_numpy() / (evidence["balls"].to_numpy() + strength)
    variance = chances @ worth**2 - (chances @ worth) ** 2
    return np.outer(shift / variance, worth)
