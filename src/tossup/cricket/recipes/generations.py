"""The two-stage recipe's three generations, and their blend."""

from collections.abc import Callable, Mapping, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from tossup.common.arrays import Array
from tossup.common.progress import report
from tossup.cricket.prematch.margins import MARGINS
from tossup.cricket.recipes.boosters import Booster, CatBoost, LightGBM, Sample, XGBoost
from tossup.evaluation.protocol import Arrays
from tossup.evaluation.recalibration import fit_temperature, tempered
from tossup.evaluation.scores import class_log_loss

SETTINGS = (
    CatBoost(2, 0.035, 12, 2, 0.9, 900),
    CatBoost(2, 0.03, 18, 2.5, 1, 1000),
    CatBoost(3, 0.025, 10, 2, 0.8, 900),
)
WEIGHTS = [
    np.array([oldest, middle, 10 - oldest - middle]) / 10
    for oldest in (0, 1)
    for middle in range(11 - oldest)
]
GAMMAS = (1.6, 1.8, 2.0, 2.2, 2.4, 2.6)
ALPHAS = (1.0, 0.95, 0.9)
CLIP = 1e-4


class Member(NamedTuple):
    candidates: Sequence[Booster]  # of which the best on the held-out rows is kept
    classes: int
    target: Callable[[Array], Array]  # from the margin class
    won_by: int | None = None  # it learns from this side's wins alone

    def sample(self, margins: Sample) -> Sample:
        rows = slice(None) if self.won_by is None else _winner(margins.target) == self.won_by
        return Sample(margins.inputs[rows], self.target(margins.target[rows]))


def _winner(margin: Array) -> Array:
    return margin // 2


def _big(margin: Array) -> Array:
    return margin % 2


_DIRECT = {"catboost": SETTINGS[0], "lightgbm": LightGBM(), "xgboost": XGBoost()}
MEMBERS = {
    **{name: Member([booster], len(MARGINS), np.asarray) for name, booster in _DIRECT.items()},
    "winner": Member(SETTINGS[:1], 2, _winner),
    "size": Member(SETTINGS[:1], 2, _big),
    "best_winner": Member(SETTINGS, 2, _winner),
    "size_a": Member(SETTINGS, 2, _big, 0),
    "size_b": Member(SETTINGS, 2, _big, 1),
}


def learn(head: Sample, held: Sample, whole: Sample | None, seed: int) -> Arrays:
    """Choose rounds, settings, temperatures and the blend on `held`, then refit on any `whole`."""
    learned: Arrays = {"prior": _prior(head.target)}
    for done, (name, member) in enumerate(MEMBERS.items(), 1):
        train, check = member.sample(head), member.sample(held)
        grown = [each.grow(train, member.classes, check, seed) for each in member.candidates]
        losses = [
            class_log_loss(each.chances(trees.saved, check.inputs), check.target).mean()
            for each, trees in zip(member.candidates, grown, strict=True)
        ]
        best = int(np.argmin(losses))
        learned |= {
            f"{name}.trees": grown[best].saved,
            f"{name}.rounds": np.array(grown[best].rounds),
            f"{name}.setting": np.array(best),
        }
        report("Fitting the two-stage recipe", done, len(MEMBERS))

    raw = _generations(learned, held.inputs)
    learned["temperatures"] = np.array([fit_temperature(each, held.target) for each in raw])
    calibrated = np.stack(list(map(tempered, raw, learned["temperatures"], strict=True)))
    blends = (
        {"weights": weights, "gamma": np.array(gamma), "alpha": np.array(alpha), "prior": learned["prior"]}
        for weights, gamma, alpha in product(WEIGHTS, GAMMAS, ALPHAS)
    )
    learned |= min(blends, key=lambda blend: class_log_loss(_blended(calibrated, blend), held.target).mean())

    if whole is not None:
        learned["prior"] = _prior(whole.target)
        for name, member in MEMBERS.items():
            booster, rounds = (
                member.candidates[int(learned[f"{name}.setting"])],
                int(learned[f"{name}.rounds"]),
            )
            learned[f"{name}.trees"] = booster.grow(member.sample(whole), member.classes, rounds, seed).saved
    return learned


def chances(learned: Mapping[str, Array], inputs: Array) -> Array:
    """By row and margin class."""
    return _blended(
        np.stack(list(map(tempered, _generations(learned, inputs), learned["temperatures"], strict=True))),
        learned,
    )


def _prior(margins: Array) -> Array:
    return np.asarray(np.bincount(margins, minlength=len(MARGINS)) / len(margins))


def _generations(learned: Mapping[str, Array], inputs: Array) -> list[Array]:
    given = {
        name: member.candidates[int(learned[f"{name}.setting"])].chances(learned[f"{name}.trees"], inputs)
        for name, member in MEMBERS.items()
    }

    def times(winner: str, size_a: str, size_b: str) -> Array:
        return np.hstack([given[winner][:, :1] * given[size_a], given[winner][:, 1:] * given[size_b]])

    direct = np.mean([given[name] for name in _DIRECT], axis=0)
    return [direct, times("winner", "size", "size"), times("best_winner", "size_a", "size_b")]


def _blended(generations: Array, blend: Mapping[str, Array]) -> Array:
    sharpened = tempered(np.tensordot(blend["weights"], generations, 1), 1 / float(blend["gamma"]))
    mixed = np.clip(blend["alpha"] * sharpened + (1 - blend["alpha"]) * blend["prior"], CLIP, 1)
    return np.asarray(mixed / mixed.sum(axis=1, keepdims=True))
