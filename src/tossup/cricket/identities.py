"""Completing matches from CSV and YAML files with the teams and players that a model already knows."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache

import polars as pl

from tossup.common.errors import InputError
from tossup.cricket.data.editions import LAYOUTS
from tossup.cricket.data.schema import MatchTables
from tossup.cricket.knowledge import knowledge
from tossup.cricket.model import Model, load_model
from tossup.cricket.names import canonical
from tossup.cricket.names.directory import Directory
from tossup.cricket.prematch.games import named

_FROM_CSV_OR_YAML = pl.col("data_version").is_in(LAYOUTS).fill_null(False)
_FROM_TABLE = pl.col("data_version").is_in(["aipl", "kaggle"])  # the layouts that are not Cricsheet's
_TEAM_COLUMNS = ("batting_first", "batting_second", "toss_winner", "winner")
_MAX_ABBREVIATION_LENGTH = 5
_MIN_SURNAME_COUNT = 3  # of one-word names in a match, for its file to be one that shortens names


def identified(tables: MatchTables, model: Model | None = None) -> MatchTables:
    """Fill in what CSV and YAML files omit, where the model's names determine it.

    That is the id of a named player, the team that an abbreviation stands for, whether a match is an
    international, and a table's gender and competition.
    """
    incomplete = tables.filter(_FROM_CSV_OR_YAML)
    if not len(incomplete):
        return tables
    complete = tables.filter(~_FROM_CSV_OR_YAML)
    names = knowledge(model or load_model()).names
    names = names.extended(complete.matches, complete.squads) if len(complete) else names
    matches = _infer_genders(incomplete.matches, incomplete.squads, names)
    matches = _infer_events(_mark_internationals(_expand_teams(matches, names), names), names)
    squads = _assign_player_ids(incomplete.squads, matches, names)
    return MatchTables.concat([complete, replace(incomplete, matches=matches, squads=squads)])


def _infer_genders(matches: pl.DataFrame, squads: pl.DataFrame, names: Directory) -> pl.DataFrame:
    """A table with no gender is read as men's. A match is women's if most of its players are known women."""
    players = squads.join(matches.filter(_FROM_TABLE), "match_id", "semi")
    women = [name for name in players["name"].unique() if names.on_scorecard(name, gender="women", team="")]
    shares = players.group_by("match_id").agg(share=pl.col("name").is_in(women).mean())
    is_womens = pl.col("match_id").is_in(shares.filter(pl.col("share") > 0.5)["match_id"].implode())
    return matches.with_columns(gender=pl.when(is_womens).then(pl.lit("women")).otherwise("gender"))


def _expand_teams(matches: pl.DataFrame, names: Directory) -> pl.DataFrame:
    """Replace abbreviations, such as CSK, with names. A pair that does not resolve stays as written."""

    @cache
    def map_teams(first: str, second: str, gender: str, format_: str) -> dict[str, str]:
        is_short = [team.isupper() and len(team) <= _MAX_ABBREVIATION_LENGTH for team in (first, second)]
        if any(is_short):
            with suppress(InputError):
                resolved = names.teams(first, second, gender=gender, format=format_)
                pairs = zip((first, second), resolved, is_short, strict=True)
                return {team: name for team, name, should_expand in pairs if should_expand}
        return {}

    keys = matches.select("batting_first", "batting_second", "gender", "format").rows()
    mappings = [map_teams(*key) for key in keys]
    return matches.with_columns(
        pl.Series(
            column,
            [mapping.get(team, team) for mapping, team in zip(mappings, matches[column], strict=True)],
            matches.schema[column],
        )
        for column in _TEAM_COLUMNS
    )


def _mark_internationals(matches: pl.DataFrame, names: Directory) -> pl.DataFrame:
    nations = {
        team
        for gender in ("men", "women")
        for format_ in ("t20", "odi")
        for team in names.teams_in(canonical.INTERNATIONALS, gender=gender, format=format_)
    }
    between_nations = [
        all(canonical.team(team, canonical.INTERNATIONALS) in nations for team in teams)
        for teams in matches.select("batting_first", "batting_second").rows()
    ]
    return matches.with_columns(international=pl.col("international") | pl.Series(between_nations))


def _infer_events(matches: pl.DataFrame, names: Directory) -> pl.DataFrame:
    """A club match from a table that names no event belongs to the competition that its teams share."""

    @cache
    def find_competition(first: str, second: str, gender: str, format_: str) -> str | None:
        first, second = canonical.team(first, None), canonical.team(second, None)
        return names.usual_competition(first, second, gender=gender, format=format_)

    keys = matches.select("batting_first", "batting_second", "gender", "format").rows()
    competitions = pl.Series([find_competition(*key) for key in keys], dtype=pl.String)
    inferred = pl.when(_FROM_TABLE & ~pl.col("international")).then(competitions)
    return matches.with_columns(event=pl.coalesce("event", inferred))


def _assign_player_ids(squads: pl.DataFrame, matches: pl.DataFrame, names: Directory) -> pl.DataFrame:
    """Give an id to each player whose id is their name, if the name fits exactly one known player."""
    sides = named(matches).select(
        "match_id", "gender", "batting_first", "batting_second", is_table=_FROM_TABLE
    )
    surname_count = (~pl.col("name").str.contains(" ")).sum().over("match_id")
    players = squads.join(sides, "match_id", maintain_order="left").with_columns(
        team=pl.when(pl.col("side") == 0).then("batting_first").otherwise("batting_second"),
        is_shortened=pl.col("is_table") & (surname_count >= _MIN_SURNAME_COUNT),
    )
    people = players.select("name", "gender", "team", "is_shortened").unique()
    ids = pl.Series(_find_player_ids(people.rows(), names), dtype=pl.String)
    # Two names of one side that resolve to one player cannot both be right.
    is_unique = pl.len().over("match_id", "side", "known_id") == 1
    is_unidentified = pl.col("player_id") == pl.col("name")
    return (
        players.join(people.with_columns(known_id=ids), people.columns, maintain_order="left")
        .with_columns(
            player_id=pl.coalesce(pl.when(is_unidentified & is_unique).then("known_id"), "player_id")
        )
        .select(squads.columns)
    )


def _find_player_ids(people: Sequence[tuple[str, str, str, bool]], names: Directory) -> list[str | None]:
    """Look up each name, gender and team. A shortened name ("Kohli") is sought among the team's players."""
    get_careers = cache(names.careers)

    def find_id(name: str, gender: str, team: str, is_shortened: bool) -> str | None:
        scorecard_id = names.on_scorecard(name, gender=gender, team=team)
        if not is_shortened or (scorecard_id and team in get_careers(gender)[scorecard_id]):
            return scorecard_id
        with suppress(InputError):
            player_id = names.player(name, gender=gender, team=team).id
            if team in get_careers(gender)[player_id]:
                return player_id
        return scorecard_id if " " in name else None

    return [find_id(*person) for person in people]
