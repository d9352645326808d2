"""Parsing one games table into typed rows with two sides, whatever its layout.

| column | meaning |
|---|---|
| `source`, `_line` | the row's location. `source` is null for a table in memory |
| `date`, `season`, `game_id` | `season` and `game_id` are null if the table lacks them |
| `nba_league` | the league code of an NBA-style game id, or null |
| `home`, `length` | as in `League.games` |
| `by_team` | whether the row is side A's view, so that side B may have a row for the same game |
| `named_by_file` | whether side A's name is from the file's name |
| `name_a`, `id_a`, `abbreviation_a`, `score_a`, `fgm_a` ... | and the same for side B |
"""

import os
import re
from pathlib import Path

import polars as pl

from tossup.basketball.data import nba
from tossup.basketball.data.games.columns import NAME_COLUMNS, read_game_columns
from tossup.basketball.data.games.skipped import SkippedRows, remove_non_games
from tossup.basketball.data.league import BOX, MAX_SCORE
from tossup.common.cells import YES, Cells
from tossup.common.names import fold
from tossup.common.tables import LINE

SIDE_COLUMNS = ("name", "id", "abbreviation", "score", *BOX)
_VENUES = {"h": 1, "home": 1, "vs": 1, "n": 0, "a": -1, "away": -1, "road": -1, "at": -1, "@": -1}
_OVERTIME_COUNTS = (
    YES | {"ot": 1} | {f"{count}{suffix}": count for count in range(1, 8) for suffix in ("", "ot")}
)
_OVERTIME_LENGTH = 5 / 40
_OVERTIME_PLAYER_MINUTES = 25
_MAX_UNPAIRED_SHARE = 0.05  # above it, the log is of some teams only
_POLL_RANK = r"\s*\(\d\d?\)$"  # as in "Kansas (5)"
_FILE_NAME_NOISE = re.compile(r"(?i)\b(\d+|schedule|results|games|gamelogs?)\b")


def read_game_rows(source: object, skipped: SkippedRows) -> pl.DataFrame:
    """Read the finished games of `source`, and record its other rows in `skipped`."""
    cells = _decode_nba_ids(read_game_columns(source))
    is_log = "matchup" in cells.table and "game_id" in cells.table
    by_team = "team_score" in cells.table
    sides = ("team",) if is_log else ("team", "opponent") if by_team else ("home", "away")
    cells = remove_non_games(cells, sides, skipped)
    if is_log:
        cells = _remove_unpaired_rows(cells, skipped)
    is_named_by_file = by_team and "team_name" not in cells.table and "team_id" not in cells.table
    if is_named_by_file:
        cells = _name_team_after_file(cells)
    rows = pl.DataFrame(
        {
            LINE: cells.table[LINE],
            "date": cells.dates("date"),
            "season": _parse_seasons(cells),
            "game_id": cells.text("game_id"),
            "nba_league": cells.table["nba_league"],
            "home": _parse_home(cells, sides[-1]),
            "length": _parse_length(cells),
            **{
                f"{name}_{letter}": column
                for letter, side in zip("ab", sides, strict=False)
                for name, column in _parse_side(cells, side).items()
            },
        }
    )
    return (_pair_rows(rows) if is_log else rows).with_columns(
        source=pl.lit(str(source) if isinstance(source, str | os.PathLike) else None, pl.String),
        by_team=by_team or "is_home" in cells.table,
        named_by_file=is_named_by_file,
    )


def normalise_key(text: str) -> str:
    """`fold`, but text that is all punctuation, such as "@", is kept."""
    return fold(text) or text


def _decode_nba_ids(cells: Cells) -> Cells:
    """Add `nba_league`, `nba_game_type` and `nba_start_year`, which are null unless the ids are the NBA's."""
    team_ids = cells.text("home_id" if "home_id" in cells.table else "team_id")
    is_nba_export = (
        "matchup" in cells.table
        or team_ids.str.contains(nba.TEAM_ID_PATTERN).any()
        or cells.text("season_id").str.contains(nba.SEASON_ID_PATTERN).any()
    )
    game_ids = cells.text("game_id") if is_nba_export else cells.text("game_id").clear(len(cells.table))
    decoded = nba.decode_game_ids(game_ids).select(pl.all().name.prefix("nba_"))
    if "matchup" in cells.table and not decoded["nba_league"].count():  # a log with renumbered games
        decoded = decoded.with_columns(pl.col("nba_league").fill_null(nba.NBA))
    return Cells(cells.table.hstack(decoded), cells.source)


def _remove_unpaired_rows(cells: Cells, skipped: SkippedRows) -> Cells:
    """Leave exactly two rows for each game of a team log."""
    team_column = "team_id" if "team_id" in cells.table else "team_name"
    cells.text("game_id", needed=True)
    is_repeat = cells.table.select(~pl.struct("game_id", team_column, "team_score").is_first_distinct())
    cells = skipped.remove(cells, is_repeat.to_series(), "repeated")
    row_counts, team_counts = cells.table.select(
        pl.len().over("game_id"), pl.col(team_column).n_unique().over("game_id")
    )
    is_unpaired = row_counts == 1
    is_invalid = (row_counts != 2) | (team_counts != 2)
    if is_unpaired.sum() <= _MAX_UNPAIRED_SHARE * len(is_unpaired):
        is_invalid &= ~is_unpaired
    cells.refuse(is_invalid, "this game does not have one row for each team. Export the whole league's log.")
    return skipped.remove(cells, is_unpaired, "no row for the opponent")


def _pair_rows(rows: pl.DataFrame) -> pl.DataFrame:
    """Join the two rows of each game. If both are marked away, the court was neutral."""
    is_first = pl.col("game_id").is_first_distinct()
    opponents = rows.filter(~is_first).select(
        "game_id", *(pl.col(f"{name}_a").alias(f"{name}_b") for name in SIDE_COLUMNS), opponent_home="home"
    )
    games = rows.filter(is_first).join(opponents, on="game_id", maintain_order="left")
    return games.with_columns(home=(pl.col("home") - pl.col("opponent_home")).sign()).drop("opponent_home")


def _name_team_after_file(cells: Cells) -> Cells:
    """A Sports Reference team schedule does not name its own team. "duke-2024-schedule.csv" gives "duke"."""
    stem = Path(cells.source).stem if isinstance(cells.source, str | os.PathLike) else ""
    name = " ".join(_FILE_NAME_NOISE.sub("", re.sub(r"[_-]", " ", stem)).split())
    cells.refuse(
        pl.repeat(not name, len(cells.table), eager=True),
        'the row names only the opponent. Add a "team" column, or name the file after the team.',
    )
    return Cells(cells.table.with_columns(team_name=pl.lit(name)), cells.source)


def _parse_side(cells: Cells, side: str) -> dict[str, pl.Series]:
    """The `SIDE_COLUMNS` of one side. A table of NBA team ids alone gets the franchises' names."""
    team_ids = cells.text(f"{side}_id", needed=cells.has(f"{side}_id")).str.strip_suffix(".0")
    if NAME_COLUMNS[side] in cells.table:
        names = cells.text(NAME_COLUMNS[side], needed=True)
    else:
        names = cells.mapped(
            f"{side}_id", lambda text: nba.get_franchise_name(text.removesuffix(".0")), pl.String
        )
        names = names.fill_null(cells.text(f"{side}_abbreviation"))
        names = names.fill_null(cells.text(f"{side}_id", needed=True))
    return {
        "name": names.str.replace(_POLL_RANK, "") if side == "opponent" else names,
        "id": team_ids,
        "abbreviation": cells.text(f"{side}_abbreviation"),
        "score": cells.integers(f"{side}_score", 0, MAX_SCORE),
        **{stat: cells.numbers(f"{side}_{stat}", 0, MAX_SCORE) for stat in BOX},
    }


def _parse_seasons(cells: Cells) -> pl.Series:
    """The year in which each season ends. The NBA's ids give the year in which it starts."""
    start_years = cells.text("season_id").str.extract(nba.SEASON_ID_PATTERN).cast(pl.Int64)
    start_years = start_years.fill_null(cells.table["nba_start_year"])
    if not start_years.has_nulls():
        return start_years + (cells.table["nba_league"] != nba.WNBA).fill_null(True).cast(pl.Int64)
    seasons = cells.text("season", needed=cells.has("season"))
    years = seasons.str.extract(r"(\d{4})").cast(pl.Int64)
    cells.refuse(
        years.is_null() & seasons.is_not_null(), "the season has no year. Write it as in 2025 or 2024-25."
    )
    return years + seasons.str.contains(r"\d{4}[-/]\d\d").cast(pl.Int64)


def _parse_home(cells: Cells, second_side: str) -> pl.Series:
    """1 if the first side is at home, -1 if it is away, and 0 on a neutral court."""
    if "matchup" in cells.table:
        home = 2 * cells.text("matchup", needed=True).str.contains(r"(?i)\bvs\b").cast(pl.Int64) - 1
    else:
        home = _parse_venues(cells, second_side).fill_null(2 * cells.choices("is_home", YES) - 1).fill_null(1)
    is_final_four = cells.mapped("phase", lambda text: fold(text) == "finalfour", pl.Boolean).fill_null(False)
    is_relocated = cells.text("notes").str.contains(r"(?i)^at ").fill_null(False)  # "at London, England"
    return home * (1 - cells.choices("neutral", YES).fill_null((is_final_four | is_relocated).cast(pl.Int64)))


def _parse_venues(cells: Cells, second_side: str) -> pl.Series:
    """A venue is a keyword of `_VENUES` or the second side's name. Any other, such as an arena, is null."""
    venues, second_names = (
        cells.mapped(name, normalise_key, pl.String) for name in ("venue", NAME_COLUMNS[second_side])
    )
    keywords = _VENUES | ({"a": 1, "b": -1} if "b" in venues else {})
    home = pl.select(
        pl.when(venues == second_names)
        .then(-1)
        .when(venues.str.contains("neutral"))
        .then(0)
        .otherwise(venues.replace_strict(keywords, default=None, return_dtype=pl.Int64))
    ).to_series()
    if venues.is_in(["h", "home"]).any():  # then the column holds keywords, and any other value is a typo
        cells.refuse(
            home.is_null() & venues.is_not_null(),
            "the venue is not home, away or neutral. Give one of them.",
        )
    return home


def _parse_length(cells: Cells) -> pl.Series:
    """The duration as a multiple of regulation time."""
    if cells.has("minutes") and cells.has("nba_league"):
        # The sum of the players' minutes is rounded player by player, so regulation time can be 238 to 243.
        minutes = cells.numbers("minutes", 0).fill_null(0)
        minutes = minutes.zip_with(minutes > 100, 5 * minutes)  # some exports give the game's minutes
        regulation = 240 if (minutes > 235).sum() * 2 >= (minutes > 0).sum() else 200
        overtime_counts = ((minutes - regulation) / _OVERTIME_PLAYER_MINUTES).round().clip(lower_bound=0)
        return 1 + overtime_counts * _OVERTIME_PLAYER_MINUTES / regulation
    has_overtime_score = cells.text("overtime_score").is_not_null().cast(pl.Int64)
    return 1 + _OVERTIME_LENGTH * cells.choices("overtime", _OVERTIME_COUNTS).fill_null(has_overtime_score)
