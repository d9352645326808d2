"""Cricsheet's CSV files of one match: csv2's ID.csv with ID_info.csv, and the original format's single file.

Their rows are put into the columns and facts that the common readers take. An archive has thousands of
these small files, for which the csv module is several times as fast as a table library.
"""

import csv
import io
import re
from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from tossup.common.tables import LINE
from tossup.common.tables.headers import build_matcher
from tossup.cricket.data.layouts.columns import FACT_COLUMNS, Columns
from tossup.cricket.data.layouts.extras import EXTRA_KINDS
from tossup.cricket.data.layouts.facts import MatchFacts
from tossup.cricket.data.layouts.shapes import parse_count
from tossup.cricket.data.rejection import BadMatchError

_ROW_TYPES = ("version", "info", "ball", "penalty_runs")
_SEPARATOR = re.compile(r"[,;\t|]")
_NULL_TEXTS = {"", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "None"}
_FIRST_BALL_FIELDS = (
    *("innings", "ball", "batting_team", "batter", "non_striker", "bowler", "runs_off_bat", "extra_runs"),
)
_WICKET_FIELDS = ("wicket_type", "player_dismissed")
_match_fact = build_matcher({**FACT_COLUMNS, "overs": ()})


class Row(NamedTuple):
    line: int
    cells: list[str]


def parse_rows(content: bytes) -> list[Row]:
    """The rows that are not empty, split at the first separator in the text."""
    try:
        text = content.decode("utf-8-sig").replace("\xa0", " ")
    except UnicodeDecodeError:
        raise BadMatchError("bad_field", 'The file is not UTF-8 text. Save it as "CSV UTF-8"') from None
    separator = _SEPARATOR.search(text)
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=separator[0] if separator else ",", skipinitialspace=True
    )
    return [Row(reader.line_num, cells) for cells in reader if "".join(cells).strip()]


def convert_to_columns(names: Sequence[str | None], rows: Sequence[Row]) -> Columns:
    """Transpose `rows`. A column whose entry in `names` is None is dropped, and short rows are padded."""
    columns: Columns = {name: [None] * len(rows) for name in names if name}
    for name, cells in zip(names, zip_longest(*(row.cells for row in rows), fillvalue=""), strict=False):
        if name:
            cleaned = {cell: None if (text := cell.strip()) in _NULL_TEXTS else text for cell in set(cells)}
            columns[name] = list(map(cleaned.__getitem__, cells))
    return columns | {LINE: [row.line for row in rows]}


def read_ball_rows(rows: Sequence[Row]) -> Columns:
    """The `ball` rows of the original format, whose later versions have a field for each kind of extra."""
    balls = [row for row in rows if row.cells[0].strip().lower() == "ball"]
    start = 1 + len(_FIRST_BALL_FIELDS)
    has_kinds = any(
        cell.strip().isdigit() or (offset >= len(EXTRA_KINDS) and cell.strip())
        for row in balls
        for offset, cell in enumerate(row.cells[start:])
    )
    return convert_to_columns(
        [None, *_FIRST_BALL_FIELDS, *(EXTRA_KINDS if has_kinds else ()), *_WICKET_FIELDS], balls
    )


def read_info_rows(rows: Sequence[Row]) -> MatchFacts:
    # Cricsheet always states a rain rule, so an absent `method` row means that none applied.
    facts = MatchFacts({"method": None}, is_official=True)
    for line, cells in rows:
        row_type, *values = [text for cell in cells if (text := cell.strip())]
        if row_type.lower() not in _ROW_TYPES:
            raise BadMatchError(
                "bad_field",
                f'Line {line} of its facts begins "{row_type[:40]}", not "info". Download it again',
            )
        if row_type.lower() == "penalty_runs":
            _add_info(facts, "penalty_runs", values)
        elif row_type.lower() == "info" and len(values) > 1:
            _add_info(facts, values[0].lower(), values[1:])
    return facts


def _add_info(facts: MatchFacts, key: str, values: list[str]) -> None:
    match key, values:
        case "team", [team, *_]:
            facts.values["team2" if "team1" in facts.values else "team1"] = team
        case "date", [date, *_]:
            facts.dates.append(date)
        case "player" | "players", [team, name, *_]:
            facts.players.setdefault(team, []).append(name)
        case "registry", [_, name, player_id, *_]:
            facts.registry[name] = player_id
        case "target_runs" | "target_overs", [innings, value]:
            if parse_count(innings, f"The innings of {key}") == 2:
                facts.values[key] = value
        case "penalty_runs", [innings, ("pre" | "post") as when, runs]:
            fields = facts.innings_fields.setdefault(parse_count(innings, f"The innings of {key}"), {})
            fields.setdefault("penalty_runs", {})[when] = parse_count(runs, key)
        case "powerplay" | "powerplays", [innings, *details] if len(details) == 3:
            first_ball, last_ball, kind = sorted(details, key=lambda text: text[0].isalpha())
            fields = facts.innings_fields.setdefault(parse_count(innings, f"The innings of {key}"), {})
            fields.setdefault("powerplays", []).append({"from": first_ball, "to": last_ball, "type": kind})
        case _, [value, *surplus] if (fact := _match_fact(key)) and not facts.values.get(fact):
            if surplus and fact not in ("venue", "city", "event"):
                raise BadMatchError("bad_field", f"The info row {key} has {len(values)} values, not one")
            facts.values[fact] = ", ".join([value, *surplus])
