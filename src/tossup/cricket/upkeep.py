"""Training a model on the stored matches, and keeping its ratings up to date."""

import datetime
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from tossup.common.dates import parse_date
from tossup.common.errors import InputError
from tossup.common.extras import require_extra
from tossup.cricket.data import ingest as storing
from tossup.cricket.data.sources import PathLike
from tossup.cricket.data.store import Store
from tossup.cricket.identities import identified
from tossup.cricket.knowledge import knowledge
from tossup.cricket.model import BUILT_IN, Model, ModelName, check_destination, load_model, trained_path
from tossup.cricket.names.directory import Directory
from tossup.cricket.prematch.games import competition_among, named
from tossup.cricket.ratings.fixtures import date_of
from tossup.cricket.recipes import catalogue

if TYPE_CHECKING:
    from tossup.cricket.data.download import DownloadReport
    from tossup.cricket.recipes.trained import TrainedRecipe


def ingest(*paths: PathLike, store: Store | None = None) -> storing.IngestReport:
    """Store the limited-overs matches in files, folders and zips, in any layout that tossup reads."""
    return storing.ingest(*paths, store=store, identify=identified)


def destination(model: str, out: PathLike | None) -> Path:
    """Where `train` saves the engine or a recipe."""
    if out is not None:
        return Path(out).expanduser()
    return trained_path() if model == "engine" else catalogue.recipe_path(model)


def train(
    *,
    model: str = "engine",
    until: datetime.date | str | None = None,
    out: PathLike | None = None,
    register: PathLike | None = None,
    competition: str | None = None,
    seed: int = 0,
) -> Model | TrainedRecipe:
    """Fit a model to the stored matches that ended on or before `until`, and save it.

    Without `out` it becomes the default model. `register` is a folder with Cricsheet's people.csv and
    names.csv; without it, players keep the full names that the built-in model knows. If `model` names a
    recipe, that is fitted instead, and is afterwards found by its name or in the .recipe file `out`.
    With `competition`, only its matches are used.
    """
    recipe = None if model == "engine" else model
    if recipe:
        catalogue.chain(recipe)  # refuses an unknown name or a missing extra
    else:
        require_extra("train", "Training", "jax", "optax")
    last = datetime.date.max if until is None else parse_date(until)
    path = destination(model, out)
    if bool(recipe) != (path.suffix == catalogue.SUFFIX):
        raise InputError(
            f'Cannot save {model} as "{path}". End it in {catalogue.SUFFIX if recipe else ".npz"}.'
        )
    check_destination(path)
    if seed < 0:
        raise InputError(f"The seed is {seed}. Give 0 or more.")
    store = Store()
    index = store.index()
    if competition is not None and len(index):
        index = named(index).filter(competition=competition_among(competition, index))
    wanted = index.filter(pl.col("end_date") <= last)["match_id"]
    if wanted.is_empty():
        raise InputError(
            f"There are no stored matches{f' up to {last}' if until else ''} to train on. "
            "Run `tossup cricket update`, or `tossup cricket ingest PATH`."
        )
    tables = store.load(wanted)
    if recipe:
        from tossup.cricket.recipes.trained import fit_recipe

        fitted = fit_recipe(recipe, tables, seed)
        fitted.save(path)
        return fitted
    from tossup.cricket.training.fit import Plan, fit_model

    names = Directory.build(tables.matches, tables.squads, None if register is None else Path(register))
    if register is None and BUILT_IN.exists():
        names = names.with_spellings_of(load_model("builtin").names)
    engine = fit_model(tables, names, Plan(seed))
    engine.save(path)
    return replace(engine, name="trained" if out is None else str(out))


@dataclass(frozen=True)
class UpdateReport:
    download: DownloadReport
    ratings_date: datetime.date


def update(
    *, url: str | None = None, everything: bool = False, model: ModelName | Model | None = None
) -> UpdateReport:
    """Download and store what is new on Cricsheet, and bring the model's ratings up to date."""
    from tossup.cricket.data.download import download

    loaded = load_model(model)
    downloaded = download(url=url, everything=everything)
    return UpdateReport(downloaded, date_of(knowledge(loaded).through))
