"""Forecasts before every ball of recorded matches."""

import os
import re
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import polars as pl

from tossup.common.arrays import Array
from tossup.common.errors import InputError
from tossup.common.progress import counter
from tossup.common.streams import through_parquet
from tossup.common.tables import check_output, write_table
from tossup.common.threads import ahead
from tossup.cricket import frames
from tossup.cricket.data.read import Reading, read_matches
from tossup.cricket.data.schema import MatchTables
from tossup.cricket.data.sources import PathLike
from tossup.cricket.data.store import Store
from tossup.cricket.engine import forecasts
from tossup.cricket.identities import identified
from tossup.cricket.knowledge import knowledge
from tossup.cricket.model import Model, ModelName, load_model
from tossup.cricket.ratings.recorded import Recorded
from tossup.cricket.ratings.situations import Situations
from tossup.cricket.ratings.timeline import Period, Timeline
from tossup.cricket.recipes.catalogue import is_recipe
from tossup.cricket.state.balls import CLASSES
from tossup.cricket.state.scoreboard import BALLS_PER_OVER
from tossup.cricket.summaries import SUMMARISED

_NAMED = 5
LONG_REPLAY = 500_000  # balls


class SkippedFilesWarning(UserWarning):
    """Some of the files given were not replayed."""


@dataclass(frozen=True)
class Stretch:
    """Some matches' deliveries, with all that could be known before each."""

    recorded: Recorded
    rows: Array  # of `recorded`, in order of date and delivery
    situations: Situations
    rated_through: Array  # by row


def stretches(timeline: Timeline, matches: pl.DataFrame) -> Iterator[Stretch]:
    """The deliveries of `matches`, which the timeline holds, at most a year at a time."""
    matches = matches.sort("date", "match_id")
    for period in timeline.periods(matches["date"].to_physical().to_numpy()):
        stretch = _stretch(timeline, period, matches["match_id"].gather(period.rows))
        if len(stretch.rows):
            yield stretch


def _stretch(timeline: Timeline, period: Period, match_ids: pl.Series) -> Stretch:
    recorded = period.recorded
    assert recorded is not None
    scored = recorded.scorecards
    wanted = scored.matches["match_id"].is_in(match_ids.implode()).to_numpy()
    passage = timeline.through(period, recorded.fixtures.take(wanted))
    assert passage.cards is not None
    rows = np.flatnonzero(wanted[scored.match])
    card = (np.cumsum(wanted) - 1)[scored.match[rows]]
    form = passage.form if wanted.all() else passage.form.take(rows)
    return Stretch(
        recorded, rows, recorded.situations(rows, passage.cards, card, form), period.rated_through[card]
    )


def replay(
    *paths: PathLike,
    model: ModelName | Model | None = None,
    brief: bool = False,
    passing: Sequence[float] = (),
) -> pl.DataFrame:
    """A row before each delivery of the matches in Cricsheet's JSON files, folders and zips,
    or of stored matches given by id.

    Ratings move forward through the matches in order of date, and nothing is stored. With `brief`, only
    the win chance, total and next ball are forecast. Files that give no rows raise a warning.
    """
    reading = read_playable(paths)
    if notes := left_out(reading):
        warnings.warn(" ".join(notes), SkippedFilesWarning, stacklevel=2)
    return replay_any(reading.tables, model, brief=brief, passing=passing)


def replay_any(
    tables: MatchTables, model: ModelName | Model | None, *, brief: bool, passing: Sequence[float]
) -> pl.DataFrame:
    if is_recipe(model):
        return replay_recipe(tables, str(model), brief=brief, passing=passing)
    return replay_tables(tables, load_model(model), brief=brief, passing=passing)


def left_out(reading: Reading) -> list[str]:
    """A sentence for each kind of file that gives no rows, naming the first few."""
    unplayed = reading.tables.matches.join(reading.tables.deliveries, on="match_id", how="anti")
    kinds = {
        "broken": [f"{each.source} ({each.code}: {each.detail.rstrip('.')})" for each in reading.rejected],
        "multi-day": reading.multi_day,
        "with no ball bowled": [*unplayed["match_id"], *reading.unplayed],
    }
    return [
        f"Left out {len(names):,} {kind}: {', '.join(names[:_NAMED])}{' and others' * (len(names) > _NAMED)}."
        for kind, names in kinds.items()
        if names
    ]


def read_playable(paths: Sequence[PathLike]) -> Reading:
    """Read the files, and fail with the cause if not one ball in them can be replayed."""
    if not paths:
        raise InputError("Nothing to replay. Give a Cricsheet JSON file, a folder or a zip.")
    return playable(_stored(paths) or read_matches(paths))


def _stored(paths: Sequence[PathLike]) -> Reading | None:
    """The stored matches, if every path is no file but an id."""
    ids = {os.fspath(path) for path in paths}
    if not all(re.fullmatch(r"[\w-]{1,100}", each) and not Path(each).exists() for each in ids):
        return None
    tables = Store().load(ids)
    if missing := ids.difference(tables.matches["match_id"]):
        raise InputError(f'No file or stored match "{min(missing)}". Give a match file, or ingest it first.')
    return Reading(tables, [], [])


def playable(reading: Reading) -> Reading:
    if reading.tables.deliveries.is_empty():
        if reading.rejected:
            first = reading.rejected[0]
            raise InputError(
                f"Cannot replay {first.source}: {first.detail.rstrip('.')} ({first.code}). "
                "Mend or replace the file."
            )
        if reading.multi_day:
            raise InputError(
                f"{reading.multi_day[0]} is a multi-day match. Give a T20, Hundred or one-day match."
            )
        raise InputError(
            "No ball has been bowled yet. For the start of a match, use `live` with a score of 0/0."
        )
    return replace(reading, tables=identified(reading.tables))


def replay_tables(
    tables: MatchTables, model: Model, *, brief: bool = False, passing: Sequence[float] = ()
) -> pl.DataFrame:
    return pl.concat(_pieces(tables, model, brief, passing))


def replay_to(
    path: Path, tables: MatchTables, model: Model, *, brief: bool, passing: Sequence[float]
) -> pl.DataFrame:
    """Write a replay, and return it. Of a long one in Parquet, only what a summary reads is ever held."""
    pieces, path = _pieces(tables, model, brief, passing), check_output(path)
    if path.suffix.lower() == ".parquet" and len(tables.deliveries) > LONG_REPLAY:
        with closing(through_parquet(pieces, path)) as written:
            return pl.concat(each.select(SUMMARISED) for each in written)
    write_table(whole := pl.concat(pieces), path)
    return whole


def _pieces(
    tables: MatchTables, model: Model, brief: bool, passing: Sequence[float]
) -> Iterator[pl.DataFrame]:
    parts = frames.parts(brief=brief, passing=passing)
    done = counter("Forecasting", int((tables.deliveries["innings"] <= 2).sum()))
    return (replay_stretch(each, model, parts, done) for each in ahead(stretches_of(tables, model)))


def stretches_of(tables: MatchTables, model: Model) -> Iterator[Stretch]:
    played = tables.matches.join(tables.deliveries, on="match_id", how="semi")
    for gender, format_ in played.select("gender", "format").unique().sort(pl.all()).iter_rows():
        model.require(gender, format_)
    return stretches(knowledge(model).timeline(tables), played)


def replay_stretch(
    stretch: Stretch, model: Model, parts: Sequence[forecasts.Part], done: Callable[[int], None]
) -> pl.DataFrame:
    columns = forecasts.columns(model.engine, stretch.situations, parts, done)
    day = stretch.recorded.fixtures.setting.day[stretch.recorded.scorecards.match[stretch.rows]]
    win = columns["win"]
    columns = {"win_batting_first": np.where(stretch.situations.board.chasing, 1 - win, win), **columns}
    before, then = _described(stretch.recorded, stretch.rows)
    return _with_leverage(before.hstack(frames.frame(columns, model, day, stretch.rated_through))).hstack(
        then
    )


def _with_leverage(balls: pl.DataFrame) -> pl.DataFrame:
    """How far each ball is expected to move the win chance, either way. It needs the what-ifs."""
    if "win_after_dot" not in balls:
        return balls
    moves = (pl.col(f"next_{name}") * (pl.col(f"win_after_{name}") - pl.col("win")).abs() for name in CLASSES)
    return balls.with_columns(leverage=sum(moves))  # unlike sum_horizontal, always in the same order


def replay_recipe(tables: MatchTables, name: str, *, brief: bool, passing: Sequence[float]) -> pl.DataFrame:
    from tossup.cricket import recipe_forecasts
    from tossup.cricket.recipes.rows import features, rows_of
    from tossup.cricket.recipes.trained import load_recipe

    recipe, known = load_recipe(name), features(rows_of(tables))
    recipe.follow(tables)
    before, then = _described(Recorded.of(tables), np.arange(len(known)))
    added = recipe_forecasts.frame(recipe, known, recipe.forecast(known), brief=brief, passing=passing)
    return _with_leverage(before.hstack(added)).hstack(then)


def _described(recorded: Recorded, rows: Array) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The columns that say where each row is, and those that say what came of it."""
    scored = recorded.scorecards
    board = scored.board.take(rows)
    match, side = scored.match[rows], board.side
    matches = scored.matches
    teams = pl.concat([matches["batting_first"], matches["batting_second"]]).cast(pl.Categorical)
    names = pl.Series(scored.squads.name.ravel(), dtype=pl.String).cast(pl.Categorical)

    def player(team: Array, slot: Array) -> pl.Series:
        return names.gather(np.ravel_multi_index((match, team, slot[rows]), scored.squads.name.shape))

    over, ball = np.divmod(board.balls_bowled, BALLS_PER_OVER[board.format])
    before = pl.DataFrame(
        {
            "match_id": matches["match_id"].gather(match),
            "innings": (side + 1).astype(np.int8),
            "delivery": scored.figures.innings_balls[rows] + 1,
            "date": matches["date"].gather(match),
            "batting": teams.gather(match + side * len(matches)),
            "bowling": teams.gather(match + (1 - side) * len(matches)),
            "overs": np.round(over + ball / 10, 1),
            "runs": board.runs,
            "wickets": board.wickets,
            "balls_left": board.balls_left,
            "target": pl.Series(board.target).replace(0, None),
            "striker": player(side, scored.striker),
            "non_striker": player(side, scored.non_striker),
            "bowler": player(1 - side, scored.bowler),
        }
    )
    then = pl.DataFrame(
        {
            "revised_target": scored.terms.revised[rows],
            "uncertain_target": scored.terms.uncertain[rows],
            "outcome": pl.Series(CLASSES, dtype=pl.Enum(CLASSES)).gather(scored.outcomes.ball[rows]),
            "outcome_runs": scored.outcomes.runs[rows],
        }
    )
    return before, then
