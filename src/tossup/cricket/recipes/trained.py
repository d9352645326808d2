"""A fitted recipe in one file: a zip of arrays, with a description as JSON. Loading one never unpickles."""

import json
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np
import polars as pl

from tossup import __version__
from tossup.common.errors import InputError
from tossup.common.saved import SavedArrays, save_arrays
from tossup.cricket.data import parts
from tossup.cricket.data.schema import MatchTables
from tossup.cricket.formats import BY_NAME, ODI
from tossup.cricket.model import About, ModelName
from tossup.cricket.prematch.games import LABELS, played
from tossup.cricket.ratings.checkpoints import unpack_texts
from tossup.cricket.recipes.catalogue import RECIPES, TWO_STAGE, chain, recipe_path
from tossup.cricket.recipes.form import FORM, with_form
from tossup.cricket.recipes.recipe import FAMILIES, FAMILY, Recipe
from tossup.cricket.recipes.rows import DECIDED, examples, rows_of
from tossup.cricket.recipes.specialist import Specialist
from tossup.evaluation.caching import digest
from tossup.evaluation.protocol import Arrays, Examples, prefixed, under

FORMAT_VERSION = 2
"""Format 2 may add initial coefficients to trees, and omit a calibration. Format 1 is a subset of it."""


@dataclass(frozen=True)
class TrainedRecipe:
    name: str
    about: About
    steps: dict[str, Recipe]  # those that it rests on, and then itself

    def follow(self, tables: MatchTables) -> None:
        """Give it the matches whose rows it is about to forecast."""
        if isinstance(recipe := self.steps[self.name], Specialist):
            recipe.follow(tables)

    def forecast(self, features: pl.DataFrame) -> Arrays:
        if isinstance(recipe := self.steps[self.name], Specialist):
            recipe.require(features)
        for gender, format_ in features.select("gender", "format").unique(maintain_order=True).iter_rows():
            if RECIPES[self.name].sequence and format_ == ODI.name:
                raise InputError(
                    f"The {self.name} recipe forecasts only T20 and the Hundred. "
                    "Leave out the one-day matches, or use linear or the engine."
                )
            if f"{gender} {format_}" not in self.about.covers:
                raise InputError(
                    f"The {self.name} recipe has seen too few {gender}'s {BY_NAME[format_].title} matches "
                    "to forecast one. Ingest some and train it again."
                )
        return self.steps[self.name].forecast(features)

    def before_match(self, games: pl.DataFrame, history: MatchTables) -> Arrays:
        """The two-stage recipe's forecasts, with the sides' form read from `history`."""
        features = with_form(games, history)
        learned = self.steps[self.name].learned
        trained_on = {
            each for key in learned if key.endswith(".names") for each in unpack_texts(learned[key])
        }
        for game in features.iter_rows(named=True):
            if game["competition"] not in trained_on:
                raise InputError(
                    f"The {self.name} recipe was not trained on "
                    f"{game['competition'] or 'a competition of these sides'}. "
                    "Train it with that --competition, or use the engine."
                )
            for side in "ab":
                if game[f"{FORM[0]}_{side}"] is None:
                    raise InputError(
                        f"The {self.name} recipe needs the form of {game[f'team_{side}']}, "
                        f"and has no match of theirs in {game['competition']} before {game['date']}. "
                        "Ingest some, or use the engine."
                    )
        return self.forecast(features)

    def save(self, path: Path) -> None:
        header = {"format": FORMAT_VERSION, "recipe": self.name, "about": asdict(self.about)}
        arrays = {"header": np.frombuffer(json.dumps(header).encode(), np.uint8)}
        for name, recipe in self.steps.items():
            arrays |= prefixed(name, recipe.state())
        save_arrays(path, arrays)


def fit_recipe(name: str, history: MatchTables, seed: int) -> TrainedRecipe:
    steps, tables = chain(name, seed), history.filter(DECIDED)
    if tables.deliveries.is_empty():
        raise InputError("No stored match up to that date has a result. Ingest more, or give a later date.")
    if isinstance(specialist := steps[name], Specialist):
        specialist.follow(tables := tables.filter(specialist.scope))
        if tables.deliveries.is_empty():
            raise InputError(f"The {name} recipe learns from {specialist.scope_title}. Ingest some.")
    if name == TWO_STAGE:
        games = played(tables)
        taught = Examples(with_form(games, history), games.select(LABELS))
    else:
        taught = examples(rows_of(tables))
    for recipe in steps.values():
        recipe.fit(*taught)
    tables = tables.filter(FAMILY.is_in([each for each in FAMILIES if under(each, steps[name].learned)]))
    seen = tables.matches.select("gender", family=FAMILY).unique()
    kinds = pl.DataFrame({"format": list(BY_NAME)}).with_columns(family=FAMILY).join(seen, "family")
    covers = sorted(f"{gender} {format_}" for format_, _, gender in kinds.rows())
    first, last = tables.matches.select(pl.col("date").min(), pl.col("end_date").max()).row(0)
    about = About("", str(first), str(last), len(tables), covers, seed, __version__)
    mark = digest(steps[name].signature(), parts.digest(tables.matches))[:16]
    return TrainedRecipe(name, replace(about, id=mark), steps)


def load_recipe(name: ModelName, *, pre_match: bool = False) -> TrainedRecipe:
    """A recipe that `train` saved: by its name, or from a .recipe file."""
    if name in RECIPES:
        _require_stage(str(name), pre_match)
        chain(str(name))  # reports a missing library before a missing file
    path = recipe_path(str(name)) if name in RECIPES else Path(name).expanduser()
    if not path.is_file():
        raise InputError(
            f"The {name} recipe has not been trained. Run `tossup cricket train --model {name}`."
            if name in RECIPES
            else f'There is no file "{name}". Give a recipe\'s name, or a file that `train --out` saved.'
        )
    arrays = SavedArrays(path, "Train it again.")
    try:
        header = json.loads(arrays["header"].tobytes())
        version, kind, about = header["format"], header["recipe"], About(**header["about"])
    except json.JSONDecodeError, UnicodeError, KeyError, TypeError, RecursionError:
        version = None
    if version not in (1, FORMAT_VERSION):
        raise InputError(f'"{path}" is not a recipe that this tossup saved. Train it again.')
    _require_stage(kind, pre_match)
    steps = chain(kind, about.seed)
    for each, recipe in steps.items():
        recipe.restore(under(each, arrays))
    return TrainedRecipe(kind, about, steps)


def _require_stage(name: str, pre_match: bool) -> None:
    if pre_match and name != TWO_STAGE:
        raise InputError(f"The {name} recipe forecasts only during a match. Use the engine or {TWO_STAGE}.")
    if name == TWO_STAGE and not pre_match:
        raise InputError(f"The {name} recipe forecasts only before a match. Use it with `match` or `submit`.")
