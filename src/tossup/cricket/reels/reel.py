"""The reel of one match."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import polars as pl

from tossup.common.errors import InputError
from tossup.common.files import atomic, writing
from tossup.common.pictures import check_picture
from tossup.cricket.data.read import Reading, read_match
from tossup.cricket.data.schema import MatchTables
from tossup.cricket.data.sources import PathLike
from tossup.cricket.engine import forecasts
from tossup.cricket.formats import BY_NAME, Format
from tossup.cricket.model import Model, ModelName, load_model
from tossup.cricket.reasons import factors
from tossup.cricket.recipes.catalogue import is_recipe
from tossup.cricket.reels import story
from tossup.cricket.reels.moments import WIN, moments_of
from tossup.cricket.replays import (
    Stretch,
    playable,
    read_playable,
    replay_recipe,
    replay_stretch,
    stretches_of,
)
from tossup.cricket.state.notation import overs_text
from tossup.cricket.summaries import summarise

if TYPE_CHECKING:
    import altair as alt

KINDS = (".html", ".png", ".svg", ".gif")
_FACTS = (
    *("match_id", "date", "format", "event", "venue", "batting_first", "batting_second"),
    *("first_score", "second_score", "winner", "result", "finished", "revised_target", "uncertain_target"),
)
_LATEST = (
    *("innings", "batting", "runs", "wickets", "balls_left", "target"),
    *(WIN, "total_p10", "total_p50", "total_p90", "wickets_mean"),
)
_BALLS = (
    *("innings", "delivery", "overs", "runs", "wickets", "striker", "bowler", "outcome", "outcome_runs"),
    *(WIN, "swing", "leverage", "total_p10", "total_p50", "total_p90", "wickets_mean"),
)


@dataclass(frozen=True, repr=False)
class Reel:
    """Chances and swings are those of the side batting first. What a recipe does not forecast is empty."""

    match: dict[str, Any]
    model: str
    replayed: pl.DataFrame  # as `replay` gives it
    moments: pl.DataFrame
    tables: MatchTables
    _engine: tuple[Model, Stretch] | None

    @property
    def teams(self) -> tuple[str, str]:
        return self.match["batting_first"], self.match["batting_second"]

    @property
    def format(self) -> Format:
        return BY_NAME[self.match["format"]]

    @property
    def balls(self) -> pl.DataFrame:
        """A row before each delivery, with its `leverage` and the `swing` that it made."""
        return self.replayed.with_columns(self.moments.drop_nulls("outcome")["swing"])

    @cached_property
    def turning_points(self) -> list[dict[str, Any]]:
        return story.turning_points(self.moments, self.format)

    @cached_property
    def players(self) -> pl.DataFrame:
        """Win probability added, to the player's own side: `batting`, `bowling` and their sum, `added`."""
        return story.players(self.moments, self.tables.squads, self.teams)

    @property
    def account(self) -> dict[str, float] | None:
        """`start`, plus what the `players` added, plus what was no ball's doing, is the `end`.

        That is the result, a tie counting half, or else the latest chance.
        """
        wins = self.moments[WIN].drop_nulls()
        if wins.is_empty():
            return None
        start, played = wins[0], float(self.moments["swing"].sum())
        end = wins[-1] if self.match["result_value"] is None else self.match["result_value"]
        return {"start": start, "players": played, "other": round(end - start - played, 12) + 0.0, "end": end}

    @cached_property
    def reasons(self) -> pl.DataFrame:
        """Before each over and the last ball: each group's Shapley value. With 0.5 they sum to the chance."""
        over = pl.col("overs").floor()
        wanted = pl.struct("innings", over).is_first_distinct() | (pl.row_index() == pl.len() - 1)
        rows = np.flatnonzero(self.replayed.select(wanted).to_series())
        where = self.replayed[rows].select("innings", "delivery", "overs", WIN)
        if self._engine is None:
            return where.clear()
        model, stretch = self._engine
        situations, recorded = stretch.situations.take(rows), stretch.recorded
        usual = factors.usual_cards(
            model, recorded.fixtures.take(recorded.scorecards.match[stretch.rows[:1]])
        )
        values = factors.in_play(model.engine, situations, usual, self.replayed["win"].to_numpy()[rows])
        sign = np.where(situations.board.chasing, -1.0, 1.0)
        return where.with_columns(**{name: sign * values.get(name, 0) for name in factors.FACTORS})

    @property
    def latest(self) -> dict[str, Any]:
        """The score and forecast after the latest ball, as `replay --follow --json` prints them."""
        ball, now = self.moments.tail(2).to_dicts()
        return {name: now[name] for name in _LATEST} | {
            "overs": overs_text(now["bowled"], self.format),
            "last_ball": story.commentary(ball),
            "result": self.match["result"] if self.match["finished"] else None,
        }

    def to_dict(self) -> dict[str, Any]:
        """As `replay --explain --json` prints it."""
        ratings_date = self.match["ratings_date"]
        return {
            "match": {name: self.match[name] for name in _FACTS} | {"date": str(self.match["date"])},
            "latest": self.latest,
            "account": self.account,
            "turning_points": self.turning_points,
            "players": self.players.to_dicts(),
            "reasons": self.reasons.to_dicts(),
            "balls": self.balls.select(_BALLS).to_dicts(),
            "model": self.model,
            "ratings_date": ratings_date and str(ratings_date),
            "in_training": self.match["in_training"],
        }

    def chart(self) -> alt.ConcatChart:
        """The picture that `save` writes as PNG or SVG."""
        from tossup.cricket.reels.poster import Poster

        return Poster(self).chart()

    def html(self, *, refresh: bool = False) -> str:
        """One page that needs nothing else. With `refresh`, it reloads itself while the match is on."""
        from tossup.cricket.reels.page import page

        return page(self, refresh=refresh and not self.match["finished"])

    def save(self, path: PathLike, *, refresh: bool = False) -> Path:
        """Write a .html, .png, .svg or .gif file."""
        target = check_picture(path, *KINDS)
        kind = target.suffix.lower()
        content = self.html(refresh=refresh).encode() if kind == ".html" else self._picture(kind)
        with writing(target), atomic(target) as scratch:
            scratch.write_bytes(content)
        return target

    def _picture(self, kind: str) -> bytes:
        from tossup.common import charts
        from tossup.cricket.reels.poster import Poster

        poster = Poster(self)
        if kind == ".gif":
            from tossup.cricket.reels.film import gif

            return gif(poster)
        return (
            charts.png(poster.spec(), 1.5) if kind == ".png" else charts.svg(poster.spec(), "reel").encode()
        )

    def __repr__(self) -> str:
        return f"Reel({' v '.join(self.teams)}, {self.match['date']}: {self.match['result']})"


def reel(
    match: PathLike | int | bytes | Mapping[str, Any] | MatchTables, *, model: ModelName | Model | None = None
) -> Reel:
    """The story of one match, finished or not.

    `match` is a file, the id of a stored match, or a Cricsheet file's bytes or decoded JSON.
    """
    tables = _read(match).tables
    if len(tables) > 1:
        raise InputError(
            f"A reel is of one match, and {len(tables):,} were given. Give one file, or a stored match's id."
        )
    if is_recipe(model):
        name, engine = Path(str(model)).name, None
        replayed = replay_recipe(tables, str(model), brief=False, passing=())
    else:
        loaded = load_model(model)
        (stretch,) = stretches_of(tables, loaded)
        name, engine = loaded.name, (loaded, stretch)
        replayed = replay_stretch(stretch, loaded, forecasts.EVERYTHING, lambda rows: None)
    facts = summarise(replayed, tables).row(0, named=True)
    return Reel(facts, name, replayed, moments_of(replayed, tables, facts, engine), tables, engine)


def _read(match: PathLike | int | bytes | Mapping[str, Any] | MatchTables) -> Reading:
    if isinstance(match, bytes | Mapping):
        match = read_match(match)
    if isinstance(match, MatchTables):
        return playable(Reading(match, [], []))
    return read_playable([str(match) if isinstance(match, int) else match])
