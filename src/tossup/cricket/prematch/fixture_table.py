"""Reading a user's table of fixtures."""

import logging
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import polars as pl

from tossup.common.cells import Cells, year_first
from tossup.common.errors import InputError
from tossup.common.names import UnresolvedNameError, fold
from tossup.common.tables import LINE, locate, log_unused_columns, read_table
from tossup.cricket.context import as_text
from tossup.cricket.knowledge import Knowledge
from tossup.cricket.names.undecided import is_unannounced, is_undecided_team
from tossup.cricket.prematch import entry
from tossup.cricket.synonyms import FIXTURE_COLUMNS

logger = logging.getLogger(__name__)

_TEAM_COLUMNS = ("team_a", "team_b")
# Columns whose content varies by source: "India v Australia", "1st ODI", "Final" or a match number.
_LABEL_HEADERS = (
    *("match", "fixture", "teams", "matchup", "game", "match name", "match title", "match details"),
    *("match desc", "match description", "description", "title", "name", "match type", "type"),
)
_LABEL_KEYS = frozenset(map(fold, _LABEL_HEADERS))
_VERSUS = r"(?i)\s(?:vs?\.?|v/s|versus)\s"
_LABEL_SEPARATOR = re.compile(r"[,:|]|\s[-\u2013\u2014]\s")
_LEADING_VERSUS = re.compile(r"^vs?\.? ")  # Statsguru's opposition is "v India"
_FORMAT_IN_LABEL = (
    r"(?i)\b(w?odi|odm|[wi]?t20i?|twenty20)\b|(?:^|(?:\d(?:st|nd|rd|th)|only) )(test|mdm)(?:$|,|:| match)"
)


@dataclass(frozen=True)
class FixtureTable:
    table: pl.DataFrame  # the user's columns, with `team_a` and `team_b`
    games: list[entry.Game | None]  # one for each row, None if a team is undecided


def read_fixtures(source: object, options: Mapping[str, Any], known: Knowledge) -> FixtureTable:
    """Read and resolve the fixtures in `source`. `options`, keyed as `FIXTURE_COLUMNS`, fill blank cells."""
    table = read_table(source, FIXTURE_COLUMNS, ignored=_LABEL_HEADERS, prefer_first=True)
    if table.is_empty():
        raise InputError("The table has no fixtures. Give at least one row under its header.")
    labels = [
        name for name, dtype in table.schema.items() if fold(name) in _LABEL_KEYS and dtype == pl.String
    ]
    used_columns = set(FIXTURE_COLUMNS)
    if not all(name in table for name in _TEAM_COLUMNS):
        matchup_column = _find_matchup_column(table, labels, source)
        table = table.with_columns(_split_matchups(Cells(table, source), matchup_column))
        used_columns.add(matchup_column)

    inputs = year_first(table)
    if "format" not in table:
        formats = [column for name in labels if (column := _extract_formats(table[name])).count()]
        if formats:
            inputs = inputs.with_columns(format=pl.coalesce(formats))
            used_columns.update(column.name for column in formats)
    city_column = next((name for name in table.columns if fold(name) == "city"), None)
    if city_column and "venue" in table:
        inputs = inputs.with_columns(city=table[city_column])
        used_columns.add(city_column)
    games = _resolve_rows(source, inputs, options, known)
    log_unused_columns(table, used_columns)
    return FixtureTable(table.drop(LINE), games)


def _find_matchup_column(table: pl.DataFrame, labels: list[str], source: object) -> str:
    for name in labels:
        if table[name].str.contains(_VERSUS).any():
            return name
    missing = " or ".join(f'"{name}"' for name in _TEAM_COLUMNS if name not in table)
    raise InputError(
        f"Found no column {missing} among the columns {', '.join(table.drop(LINE).columns[:20])}. "
        'A table of fixtures needs "team_a" and "team_b", or a column "match" such as "India v Australia".'
    )


def _split_matchups(cells: Cells, column_name: str) -> list[pl.Series]:
    teams = cells.mapped(column_name, _parse_matchup, pl.List(pl.String))
    return [teams.list.get(index).alias(name) for index, name in enumerate(_TEAM_COLUMNS)]


def _parse_matchup(text: str) -> list[str]:
    """Return the teams of "India v Australia" or "Match 3: India vs Australia, 1st ODI"."""
    parts = _LABEL_SEPARATOR.split(text)
    matchups = [teams for part in parts if len(teams := re.split(_VERSUS, part)) > 1]
    if len(matchups) == 1 and len(matchups[0]) == len(_TEAM_COLUMNS):
        return [team.strip() for team in matchups[0]]
    if all(map(is_undecided_team, parts)):  # "Final", or "Qualifier 1: TBC"
        return [parts[-1].strip()] * len(_TEAM_COLUMNS)
    raise InputError(f'"{text[:80]}" does not name two teams. Write it as "India v Australia".')


def _extract_formats(labels: pl.Series) -> pl.Series:
    """Null where a label names no format. "1st Test" is extracted, so it is refused later."""
    limited_overs, multi_day = labels.str.extract_groups(_FORMAT_IN_LABEL).struct.unnest()
    return limited_overs.fill_null(multi_day).alias(labels.name)


def _qualify_venue(venue: str, city: str, known: Knowledge) -> str:
    """Append `city` to a `venue` that only its city identifies, such as "County Ground"."""
    for name in (venue, f"{venue}, {city}"):
        with suppress(UnresolvedNameError):
            known.recall(known.names.ground, name)
            return name
    return venue


def _resolve_rows(
    source: object, table: pl.DataFrame, options: Mapping[str, Any], known: Knowledge
) -> list[entry.Game | None]:
    games, unannounced_count = [], 0
    for row in table.select(LINE, *(name for name in (*options, "city") if name in table)).iter_rows(
        named=True
    ):
        unannounced = {name for name, cell in row.items() if is_unannounced(cell)}
        typed = {
            name: default if row.get(name) is None or name in unannounced else as_text(row[name])
            for name, default in options.items()
        }
        if row.get("venue") and row.get("city") and "venue" not in unannounced:
            typed["venue"] = _qualify_venue(str(row["venue"]), row["city"], known)
        try:
            games.append(game := _resolve_fixture(typed, known))
        except InputError as error:
            # The option would also turn the table's other rows into the other gender's matches.
            cause = re.sub(r"Pass --gender (\w+)", r'Put "\1" in a column called gender', str(error))
            raise InputError(f"On {locate(source, row[LINE])}: {cause}") from None
        unannounced_count += game is not None and "venue" in unannounced and typed["venue"] is None
    if unannounced_count:
        logger.info("Fixtures forecast without a ground, which is not announced: %d.", unannounced_count)
    return games


def _resolve_fixture(typed: dict[str, Any], known: Knowledge) -> entry.Game | None:
    """Return None if a team is blank or a placeholder. The other team's name must still be known."""
    if isinstance(typed["team_b"], str):
        typed["team_b"] = _LEADING_VERSUS.sub("", typed["team_b"])
    teams = [typed[name] for name in _TEAM_COLUMNS]
    decided = [
        team for team in teams if team is not None and not (isinstance(team, str) and is_undecided_team(team))
    ]
    if len(decided) == len(teams):
        return entry.resolve(typed, known)
    for team in decided:
        entry.check_team(team, typed, known)
    return None
