"""From what the user asks for to models that are ready to be fitted."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from tossup.common.errors import InputError
from tossup.common.extras import require_extra
from tossup.common.names import suggestions
from tossup.cricket.backtesting.duckworth_lewis import DuckworthLewis, ProRata, read_resources
from tossup.cricket.backtesting.engine_model import FittedEngine, FrozenEngine, ScoreOnly
from tossup.cricket.backtesting.outside import Estimator, ForecastFile, imported
from tossup.cricket.backtesting.stacks import PREFIX, Stacked, is_stack
from tossup.cricket.model import Model, load_model
from tossup.cricket.recipes import catalogue
from tossup.cricket.recipes.catalogue import LADDER, LADDER_RECIPES, RECIPES, TWO_STAGE
from tossup.cricket.recipes.recipe import Recipe
from tossup.evaluation.protocol import Forecaster

if TYPE_CHECKING:
    from tossup.cricket.training.fit import Plan

ENGINE, SCORE_ONLY = "engine", "engine:score-only"
_NAMED = (ENGINE, SCORE_ONLY, "builtin", "trained", LADDER, *RECIPES)

Team = dict[str, Forecaster]
"""Models that share one fit, the one that the others rest on first."""


def listed(models: Iterable[object] | Mapping[str, object]) -> list[tuple[object, str | None]]:
    """Each model, and its name if it was given one."""
    return [
        (model, name)
        for each in ([models] if isinstance(models, Mapping | str | os.PathLike) else models)
        for name, model in (each.items() if isinstance(each, Mapping) else [(None, each)])
    ]


@dataclass
class Entrants:
    seed: int
    plan: Plan | None = None
    teams: dict[str, Team] = field(default_factory=dict)
    stacks: dict[str, Stacked] = field(default_factory=dict)
    summaries: dict[str, str] = field(default_factory=dict)  # of the models to score, in order

    def enter_all(self, models: Iterable[object] | Mapping[str, object]) -> None:
        """Each item is a model, or a mapping from names to models."""
        for model, name in listed(models):
            self.enter(model, name)

    def enter(self, model: object, name: str | None = None) -> None:
        if isinstance(model, str) and model == LADDER:
            self.enter_all(LADDER_RECIPES)
        elif isinstance(model, str) and model in RECIPES:
            self._recipe(model)
            self.summaries[model] = RECIPES[model].summary
        elif isinstance(model, str) and model in (ENGINE, SCORE_ONLY):
            self._engine(model)
        elif is_stack(model):
            self._stack(str(model), name or str(model))
        else:
            label = name or (str(model) if isinstance(model, str | os.PathLike) else type(model).__name__)
            if label in self.summaries or (label in _NAMED and not isinstance(model, str)):
                raise InputError(f'Two models are called "{label}". Give each once, or name them in a dict.')
            forecaster, self.summaries[label] = _outsider(model)
            self.teams[label] = {label: forecaster}

    def add_controls(self) -> None:
        self.enter_all([name for name, entry in RECIPES.items() if entry.control_of in self.summaries])

    def add_duckworth_lewis(self, source: object) -> None:
        resources = read_resources(source)
        for name, model, summary in (
            ("duckworth-lewis", DuckworthLewis(resources), "The score, plus resources left times par."),
            ("duckworth-lewis:pro-rata", ProRata(resources), "The score divided by resources used."),
        ):
            self.teams[name], self.summaries[name] = {name: model}, summary

    def _recipe(self, name: str) -> tuple[Recipe, Team]:
        below = RECIPES[name].rests_on
        base, team = self._recipe(below) if below else (None, self.teams.setdefault(name, {}))
        recipe = team.setdefault(name, catalogue.make(name, self.seed, base))
        assert isinstance(recipe, Recipe)
        return recipe, team

    def _stack(self, text: str, name: str) -> None:
        """Its members are scored too, and so is the first of them stacked alone."""
        stack = Stacked.parse(text)
        for member in stack.members:
            if member in (LADDER, TWO_STAGE, *self.stacks):
                raise InputError(f'Cannot stack "{member}". List single models that forecast during a match.')
            if member not in self.summaries:
                self.enter(member)
        for label, each in ((PREFIX + stack.members[0], Stacked(stack.members[:1])), (name, stack)):
            self.stacks[label], self.summaries[label] = each, each.summary

    def _engine(self, name: str) -> None:
        team = self.teams.setdefault(ENGINE, {})
        engine = team.setdefault(ENGINE, FittedEngine(self.plan or _plan_type()(seed=self.seed)))
        assert isinstance(engine, FittedEngine)
        if name == SCORE_ONLY:
            team[name] = ScoreOnly(engine)
        self.summaries[name] = (
            "The engine told only the format, gender, date, score, overs and target."
            if name == SCORE_ONLY
            else "The nets stay as fitted, and the ratings move on day by day."
        )


def _plan_type() -> type[Plan]:
    require_extra("train", "Fitting the engine", "jax", "optax")
    from tossup.cricket.training.fit import Plan

    return Plan


def _outsider(model: object) -> tuple[Forecaster, str]:
    """The model behind the protocol, and a line about it."""
    if isinstance(model, str | os.PathLike):
        model = _found(str(model))
    if isinstance(model, Model):
        return FrozenEngine(
            model
        ), f"The engine as trained to {model.about.trained_until} ({model.about.id})."
    if isinstance(model, ForecastFile):
        return model, "Forecasts made elsewhere."
    if isinstance(model, pl.DataFrame) or hasattr(model, "iloc"):
        return _outsider(ForecastFile(model))
    if isinstance(model, Forecaster) and not isinstance(model, type):
        return model, "The user's own model."
    if hasattr(model, "fit") and hasattr(model, "predict") and not isinstance(model, type):
        return Estimator(
            model, "win" if hasattr(model, "predict_proba") else "total"
        ), "An estimator on the state."
    if type(model).__name__ == "Plan" and isinstance(model, _plan_type()):
        return FittedEngine(model), "The engine, fitted to another plan."
    raise InputError(
        f"Cannot backtest this {type(model).__name__}. "
        "Give an object with fit(features, labels) and forecast(features), or a scikit-learn estimator."
    )


def _found(text: str) -> object:
    path, (module, _, name) = Path(text).expanduser(), text.partition(":")
    if catalogue.is_recipe(text):
        raise InputError(f'The backtest fits a recipe itself. Give its name in place of "{text}".')
    if text in ("builtin", "trained") or path.suffix == ".npz":
        return load_model(text)
    if name.isidentifier() and all(map(str.isidentifier, module.split("."))) and module not in _NAMED:
        return imported(text)
    if path.suffix or path.is_file():
        return ForecastFile(path)
    near = "".join(
        f'Did you mean "{each}"? ' for each in suggestions(text, zip(_NAMED, _NAMED, strict=True))[:1]
    )
    raise InputError(
        f'No model "{text}". {near}Give one of {", ".join(_NAMED)}; module:Class; or a file of forecasts.'
    )
