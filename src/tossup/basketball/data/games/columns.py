"""The synonyms of a games table's columns, and reading a table into their canonical names.

A row either describes a game (`home_*` and `away_*`) or one team's view of it (`team_*` and `opponent_*`).
"""

import re

import polars as pl

from tossup.basketball.data.league import BOX
from tossup.common.cells import Cells, year_first
from tossup.common.tables import LINE, read_table

_BOX_HEADERS = dict(zip(BOX, "fgm fga fg3m fg3a ftm fta oreb dreb ast tov stl blk".split(), strict=True))  # noqa: SIM905

# By canonical name: groups of space-separated headers, in order of precedence. A table may have a header
# from each group, and the first group wins. Two headers from one group are an error.
SYNONYMS: dict[str, tuple[str, ...]] = {
    "date": ("date game_date", "date_game game_date_est game_date_time_est", "day played"),
    "season": ("season season_code", "year_id"),
    "season_id": ("season_id",),
    "game_id": ("game_id",),
    "league": ("lg_id", "league"),
    "game_type": ("season_type", "game_type"),
    "phase": ("phase stage",),
    "status": ("game_status_text", "status"),
    "neutral": ("neutral neutral_site",),
    "venue": ("venue location site", "game_location"),
    "is_home": ("is_home",),
    "notes": ("notes", "note"),
    "overtime": ("overtime overtimes ot num_ot",),
    "overtime_score": ("score_extra_time_1_a",),
    "minutes": ("min",),
    "result": ("result", "final_score", "score"),
    "home_team": (
        "home_team home team_a team1 host home_neutral",
        "team_name_home home_team_name",
        "team_home home_name",
    ),
    "away_team": (
        "away_team away team_b team2 road visitor visitor_team visitor_neutral",
        "team_name_away away_team_name visitor_team_name",
        "team_away away_name",
    ),
    "home_score": (
        "home_score score_a score1 home_points home_pts pts_home hscore",
        "home_team_score score_home",
    ),
    "away_score": (
        "away_score score_b score2 away_points away_pts pts_away rscore visitor_pts",
        "away_team_score score_away visitor_team_score visitor_score visitor_points pts_visitor",
    ),
    "home_id": ("home_id team_id_a home_team_id", "team_id_home"),
    "away_id": ("away_id team_id_b away_team_id", "team_id_away", "visitor_team_id"),
    "home_abbreviation": ("team_abbreviation_home",),
    "away_abbreviation": ("team_abbreviation_away",),
    "team_name": ("team_name", "team school", "fran_id"),
    "opponent_name": ("opponent opponent_team_name opponent_name", "opp_fran", "opp"),
    "team_score": ("pts", "team_score", "tm"),
    "opponent_score": ("opp_pts opponent_score opp_score", "opp_2 opp_1", "opp"),
    "team_id": ("fran_id", "team_id"),
    "opponent_id": ("opp_fran", "opponent_id opponent_team_id", "opp_id"),
    "team_abbreviation": ("team_abbreviation", "team_id"),
    "opponent_abbreviation": ("opp_id",),
    "matchup": ("matchup",),
    "win_loss": ("wl",),
    "second_points": ("pts_2 pts_1",),  # a repeated PTS, as `read_table` and pandas rename it
    **{f"team_{stat}": (header,) for stat, header in _BOX_HEADERS.items()},
    **{
        f"{side}_{stat}": (f"{header}_{side}",)
        for stat, header in _BOX_HEADERS.items()
        for side in ("home", "away")
    },
}
NAME_COLUMNS = {"home": "home_team", "away": "away_team", "team": "team_name", "opponent": "opponent_name"}
_GROUPS = {group.split()[0]: group.split()[1:] for groups in SYNONYMS.values() for group in groups}
_UNUSED_HEADERS = ("reb_home", "reb_away")  # one letter from oreb_home and oreb_away
_REQUIRED = ("date", "home_team", "away_team", "home_score", "away_score")
_REQUIRED_IN_LOG = ("date", "game_id", "team_id", "team_name", "matchup", "pts")

# Sports Reference leaves these columns unnamed, so they are recognised by their values.
_UNNAMED_HEADER = re.compile(r"column_\d+|Unnamed: \d+|_\d+|")
_UNNAMED_VALUES = {"overtime": r"(?i)^\d?OT$", "venue": r"(?i)^[@N]$"}
_RESULT = r"^(?<home_score>\d+) *[-:\u2013] *(?<away_score>\d+)\b"


def read_game_columns(source: object) -> Cells:
    """Read `source` into the canonical names of `SYNONYMS`, keeping the columns of one layout.

    Raises:
        InputError: If the table has the required columns of no layout.
    """
    raw = Cells.read(source, _GROUPS, ignored=_UNUSED_HEADERS, number_repeats=True, skip_section_rows=True)
    headers = {
        name: present[0]
        for name, groups in SYNONYMS.items()
        if (present := [header for group in groups if (header := group.split()[0]) in raw.table])
    }
    headers = _find_unnamed_columns(raw) | headers
    _assign_repeated_points(headers, raw.table.columns)
    if headers.get("opponent_score") == headers.get("opponent_name"):  # a single Opp column is the name
        headers.pop("opponent_score", None)
    table = year_first(raw.table.select(LINE, **{name: pl.col(header) for name, header in headers.items()}))
    cells = Cells(table, source)
    if "result" in table and "home_score" not in table and _has_sides(table, "home", "away"):
        cells = _split_result(cells)
    if "date" in table and _has_scored_sides(cells.table, "home", "away"):
        return Cells(cells.table.select(pl.exclude("matchup", "win_loss", r"^(team|opponent)_.*$")), source)
    if "date" in table and (_is_team_log(table) or _is_team_schedule(table)):
        # Beside `team_score`, a column called `home` is a flag.
        is_home = {"is_home": pl.col("home_team")} if "home_team" in table and "is_home" not in table else {}
        return Cells(table.with_columns(**is_home).select(pl.exclude(r"^(home|away)_.*$")), source)
    required = _REQUIRED_IN_LOG if "matchup" in table else _REQUIRED
    read_table(
        source, _GROUPS, required, ignored=_UNUSED_HEADERS, number_repeats=True, skip_section_rows=True
    )
    raise AssertionError("read_table reports the missing columns")


def _has_sides(table: pl.DataFrame, *sides: str) -> bool:
    return all(NAME_COLUMNS[side] in table or f"{side}_id" in table for side in sides)


def _has_scored_sides(table: pl.DataFrame, *sides: str) -> bool:
    return _has_sides(table, *sides) and all(f"{side}_score" in table for side in sides)


def _is_team_log(table: pl.DataFrame) -> bool:
    """Whether each game has two rows that are joined by `game_id`."""
    return _has_scored_sides(table, "team") and "game_id" in table and "matchup" in table


def _is_team_schedule(table: pl.DataFrame) -> bool:
    """Whether each row has a team's score, its opponent and the opponent's score."""
    return _has_scored_sides(table, "opponent") and "team_score" in table


def _find_unnamed_columns(raw: Cells) -> dict[str, str]:
    """The header of each column of `_UNNAMED_VALUES` that the table has."""
    headers = {}
    for header in filter(_UNNAMED_HEADER.fullmatch, raw.table.columns):
        values = raw.text(header).drop_nulls()
        for name, pattern in _UNNAMED_VALUES.items():
            if values.str.contains(pattern).any():
                headers[name] = header
    return headers


def _assign_repeated_points(headers: dict[str, str], column_order: list[str]) -> None:
    """Basketball-Reference heads both scores PTS. They are in the same order as the teams."""
    if {"home_team", "away_team", "team_score", "second_points"} <= headers.keys():
        first, second = sorted(("home", "away"), key=lambda side: column_order.index(headers[f"{side}_team"]))
        headers.setdefault(f"{first}_score", headers["team_score"])
        headers.setdefault(f"{second}_score", headers["second_points"])
    else:
        headers.pop("notes", None)  # only that layout's notes are known to mark a neutral court


def _split_result(cells: Cells) -> Cells:
    """Add the scores from a `result` such as "109 - 123", which gives the home team's first."""
    result = cells.text("result")
    scores = result.str.extract_groups(_RESULT).struct.unnest()
    cells.refuse(
        scores["home_score"].is_null() & result.str.contains(r"\d"),
        'the result is not two scores. Write the home score and then the away score, as in "109 - 123".',
    )
    return Cells(cells.table.with_columns(scores), cells.source)
