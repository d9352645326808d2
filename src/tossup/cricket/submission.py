"""An entry to the AIPL competition, from the organiser's files."""

import datetime
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from tossup.common.dates import parse_date
from tossup.common.errors import InputError
from tossup.common.extras import require_extra
from tossup.common.tables import check_output, write_table
from tossup.cricket.bundle import read_bundle
from tossup.cricket.data.layouts.shapes import IPL
from tossup.cricket.data.schema import MatchTables
from tossup.cricket.data.sources import PathLike
from tossup.cricket.data.store import Store
from tossup.cricket.data.twins import twins
from tossup.cricket.identities import identified
from tossup.cricket.knowledge import Knowledge, cards_along, knowledge
from tossup.cricket.matches import by_engine, by_recipe
from tossup.cricket.model import Model, ModelName, load_model
from tossup.cricket.names import canonical
from tossup.cricket.names.directory import Directory
from tossup.cricket.prematch import entry
from tossup.cricket.prematch.games import played, swapped
from tossup.cricket.prematch.margins import MARGINS, Small, frequencies
from tossup.cricket.recipes import catalogue

if TYPE_CHECKING:
    from tossup.cricket.recipes.trained import TrainedRecipe

MOST_LEFT_OUT = 10
"""More broken matches than this mean a damaged file, and an entry that rests on part of the history."""

_SETTING = {"format": "t20", "gender": "men", "competition": IPL["event"]}


@dataclass(frozen=True)
class Submission:
    table: pl.DataFrame  # in the sample's shape
    rows: pl.DataFrame  # for each: who A and B are, the classes, and what the forecast rests on
    model: str
    trained_until: str
    notes: list[str]

    def to_dict(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("model", "trained_until", "notes")} | {
            "rows": self.rows.to_dicts()
        }


def submit(
    path: PathLike,
    out: PathLike | None = None,
    *,
    model: ModelName | Model | None = None,
    refit: bool = False,
    seed: int = 0,
) -> Submission:
    """Forecast every row of the sample submission in the bundle at `path`, and write them to `out`.

    With the toss known A bats first, and before it A is `team_a`. With `refit` the engine is trained on
    the bundle alone, as the two-stage recipe always is unless `model` is a file of it.
    """
    _check(path, out, model, refit, seed)
    bundle = read_bundle(path)
    history, rejected = bundle.reading.tables, bundle.reading.rejected
    if len(rejected) > MOST_LEFT_OUT or not len(history):
        raise InputError(
            f"{len(rejected):,} of the bundle's {len(rejected) + len(history):,} matches cannot be read. "
            f"{rejected[0].source}: {rejected[0].detail.rstrip('.')}. Mend the file, or download it again."
        )
    loaded = None if refit or catalogue.is_recipe(model) else load_model(model)
    names = (
        knowledge(loaded).names
        if loaded
        else Directory.build(history.matches.clear(), history.squads.clear())
    )
    history = identified(history, loaded) if loaded else history
    names = names.extended(history.matches, history.squads)
    with entry.teams_needed():
        listed = [_game(fixture, names) for fixture in bundle.fixtures]
    games = entry.frame(listed)
    games = swapped(games, ~games["a_bats_first"].fill_null(True))
    paired = games.drop_nulls(["team_a", "team_b"])
    if paired.is_empty():
        raise InputError("No fixture of the bundle has two teams. Download it again.")

    used: Model | TrainedRecipe
    if catalogue.is_recipe(model):
        used = _recipe(str(model), history, seed)
        given = by_recipe(used, paired, history)
    else:
        used = loaded or _refitted(history, names, seed)
        given = _by_engine(used, paired, history, alone=refit)
    rows = _filled(games, paired.select("match_id").hstack(given), played(history))
    table = bundle.sample.with_columns(rows[name].alias(header) for header, name in bundle.classes.items())
    if out is not None:
        write_table(table, out)
    notes = _notes(rows, listed, used) + [
        f"Left out {each.source}: {each.detail} ({each.code})." for each in rejected
    ]
    if bundle.unused_files:
        notes.append(f"Files not used: {', '.join(bundle.unused_files)}.")
    return Submission(table, rows, used.name, used.about.trained_until, notes)


def _check(path: PathLike, out: PathLike | None, model: object, refit: bool, seed: int) -> None:
    if (
        out is not None
        and "sample" in check_output(out).name.lower()
        and Path(out).resolve().is_relative_to(Path(path).resolve())
    ):
        raise InputError(
            f'"{out}" would be taken for the bundle\'s sample submission. Give --out another name.'
        )
    if refit and model not in (None, "engine", catalogue.TWO_STAGE):
        raise InputError(
            "--refit trains a new model, so it cannot use a trained one. Leave out --model or --refit."
        )
    if seed < 0:
        raise InputError(f"The seed is {seed}. Give 0 or more.")
    if model == catalogue.TWO_STAGE:
        catalogue.make(catalogue.TWO_STAGE)  # refuses a missing extra
    elif refit:
        require_extra("train", "Refitting the engine", "jax", "optax")


def _game(fixture: dict[str, Any], names: Directory) -> entry.Game:
    try:
        if fixture["date"] is None or fixture["team_a"] is None:
            raise InputError("The fixture needs a date and a team_a. Fill them in.")
        game: entry.Game = _SETTING | {"match_id": fixture["match_id"], "date": parse_date(fixture["date"])}
        if fixture["team_b"] is None:
            tossed = fixture["toss_winner"] is not None or None
            return game | {"team_a": names.team(fixture["team_a"], **_SETTING), "a_bats_first": tossed}
        game["team_a"], game["team_b"] = names.teams(fixture["team_a"], fixture["team_b"], **_SETTING)
        if venue := fixture["venue"]:
            key = canonical.ground_key(venue, fixture["city"])
            game["ground"] = key if key in dict(names.grounds()) else names.ground(venue).key
        return game | entry.toss(fixture["toss_winner"], fixture["toss_decision"], game, names)
    except InputError as error:
        raise type(error)(f"On {fixture['where']}: {error}") from None


def _recipe(model: str, history: MatchTables, seed: int) -> TrainedRecipe:
    from tossup.cricket.recipes.trained import fit_recipe, load_recipe

    return (
        fit_recipe(model, history, seed)
        if model == catalogue.TWO_STAGE
        else load_recipe(model, pre_match=True)
    )


def _refitted(history: MatchTables, names: Directory, seed: int) -> Model:
    from tossup.cricket.training.fit import Plan, fit_model

    return replace(fit_model(history, names, Plan(seed)), name="refitted")


def _by_engine(model: Model, games: pl.DataFrame, history: MatchTables, *, alone: bool) -> pl.DataFrame:
    """Unless the bundle is to stand `alone`, stored matches count too, and take the place of its copies."""
    model.require(_SETTING["gender"], _SETTING["format"])
    with TemporaryDirectory() as nowhere:
        store = Store(nowhere if alone else None)
        given = history.filter(~pl.col("match_id").is_in(store.index()["match_id"].implode()))
        copies = twins(given, store)
        stored = copies.keys() - set(given.matches["match_id"])
        given = given.filter(~pl.col("match_id").is_in([*copies, *(copies[each] for each in stored)]))
        timeline = Knowledge(model, store, store.digest()).timeline(given)
        return by_engine(model, partial(cards_along, timeline), games, timeline.matches, Small())[0]


def _filled(games: pl.DataFrame, given: pl.DataFrame, past: pl.DataFrame) -> pl.DataFrame:
    """A game with no opponent gets the class frequencies of earlier matches."""

    def usual(day: datetime.date, a_bats_first: bool | None) -> Any:
        return frequencies(past.filter(pl.col("end_date") < day)["margin"], toss_known=bool(a_bats_first))

    fallback = np.array([usual(*row) for row in games.select("date", "a_bats_first").rows()])
    rows = games.join(given, "match_id", "left", maintain_order="left")
    return rows.select(
        "match_id",
        "date",
        "team_a",
        "team_b",
        pl.col("a_bats_first").is_not_null().alias("toss_known"),
        *(
            pl.col(name).fill_null(pl.Series(column))
            for name, column in zip(MARGINS, fallback.T, strict=True)
        ),
        "ratings_date",
        pl.col("in_training").fill_null(False),
    )


def _notes(rows: pl.DataFrame, listed: list[entry.Game], used: Model | TrainedRecipe) -> list[str]:
    notes = []
    if len(alone := rows.filter(pl.col("team_b").is_null())["match_id"]):
        notes.append(f"With no opponent, these got the class frequencies: {', '.join(alone)}.")
    if nowhere := [game["match_id"] for game in listed if game.get("team_b") and not game.get("ground")]:
        notes.append(f"With no venue, these were forecast for a usual ground: {', '.join(nowhere)}.")
    if len(seen := rows.filter("in_training")):
        notes.append(
            f"{len(seen)} of {len(rows)} rows, from {seen['date'].min()!s} to {seen['date'].max()!s}, are "
            f"within the {used.name} model's training period, which ends on {used.about.trained_until}. "
            "Their ratings and features are from earlier days, but the fit may have seen their results. "
            + (
                ""
                if used.name in ("refitted", catalogue.TWO_STAGE)
                else "--refit trains on the bundle alone."
            )
        )
    return [note.strip() for note in notes]
