"""The recipes by name. A recipe's libraries are imported only when it is made."""

import os
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from tossup.common.errors import InputError
from tossup.common.files import home

if TYPE_CHECKING:
    from tossup.cricket.recipes.recipe import Recipe


class Entry(NamedTuple):
    home: str  # module.Class within this package
    summary: str
    rests_on: str | None = None  # a recipe that is fitted first and handed to this one
    control_of: str | None = None
    sequence: bool = False  # it reads a T20 match from its first ball, and forecasts nothing else


SUFFIX = ".recipe"
TREES, TWO_STAGE = "state-trees", "two-stage"
RECIPES = {
    "marginal": Entry("simple.Marginal", "Class frequencies."),
    "table": Entry("simple.Table", "A smoothed table by over, wickets and required rate."),
    "logistic": Entry("simple.Logistic", "Regularised logistic regression on the state."),
    TREES: Entry(
        "trees.StateTrees",
        "Boosted trees on the state. Like the engine, they know the figures of whoever is on strike, "
        "even after a wicket.",
    ),
    "identity": Entry(
        "enrichments.Identity", "The trees, with shrunk offsets for striker and bowler.", TREES
    ),
    "identity:unshrunk": Entry("enrichments.Unshrunk", "Control: no shrinkage.", TREES, "identity"),
    "identity:shuffled": Entry("enrichments.Shuffled", "Control: other players' offsets.", TREES, "identity"),
    "conditions": Entry("enrichments.Conditions", "The trees, tilted by how this match has scored.", TREES),
    "conditions:innings": Entry("enrichments.InningsConditions", "The same, restarted at the break.", TREES),
    "conditions:borrowed": Entry(
        "enrichments.BorrowedConditions", "Control: another match's conditions.", TREES, "conditions"
    ),
    "lstm": Entry("lstm.Lstm", "An LSTM with two heads that reads a T20 match ball by ball.", sequence=True),
    "lstm:deep": Entry("lstm.DeepLstm", "The same with two layers.", sequence=True),
    "linear": Entry("linear.Linear", "Logistic and linear regression on the state, for each innings."),
    "stack": Entry("stack.Stack", "Meta-learners on lstm, linear and the stage.", "lstm", sequence=True),
    "six-features": Entry(
        "six_features.SixFeatures", "Men's ODIs: the best of six classifiers on six features, by innings."
    ),
    TWO_STAGE: Entry("two_stage.TwoStage", "Before the match: a winner model times big-or-small models."),
}
LADDER = "ladder"
"""Stands for the whole of the state ladder."""

LADDER_RECIPES = ("marginal", "table", "logistic", TREES, "identity", "conditions", "conditions:innings")


def is_recipe(model: object) -> bool:
    """Whether `--model` names a recipe, or the file of one."""
    return isinstance(model, str | os.PathLike) and (model in RECIPES or Path(model).suffix == SUFFIX)


def recipe_path(name: str) -> Path:
    """Where `train` puts a recipe by default."""
    return home() / "cricket" / "recipes" / f"{name.replace(':', '-')}{SUFFIX}"


def make(name: str, seed: int = 0, base: Recipe | None = None) -> Recipe:
    """An unfitted recipe. One that rests on another takes that as `base`."""
    if name not in RECIPES:
        raise InputError(f'No recipe "{name}". Choose from {", ".join(RECIPES)}.')
    module, _, kind = RECIPES[name].home.partition(".")
    recipe: Recipe = getattr(import_module(f"{__package__}.{module}"), kind)(base or seed)
    return recipe


def chain(name: str, seed: int = 0) -> dict[str, Recipe]:
    """A recipe after those that it rests on, in the order in which to fit them."""
    below = RECIPES[name].rests_on if name in RECIPES else None
    earlier = chain(below, seed) if below else {}
    return earlier | {name: make(name, seed, earlier.get(below or ""))}
