"""Building a league from the parsed rows of one or more games tables."""

import numpy as np
import polars as pl

from tossup.basketball.data import nba
from tossup.basketball.data.games.rows import normalise_key
from tossup.basketball.data.games.skipped import SkippedRows
from tossup.basketball.data.league import League, games_table
from tossup.common.errors import InputError
from tossup.common.names import words
from tossup.common.tables import LINE, locate

_MAX_DAYS_FROM_MIDSEASON = 300
_FIRST_OF_MAY = 120  # if the off-season is later in the year, a season is named for the year of its end


def build_league(rows: pl.DataFrame, name: str, skipped: SkippedRows) -> League:
    """Identify the teams and seasons in `rows`, the output of `read_game_rows`, and count each game once."""
    if rows.is_empty():
        raise InputError(
            " ".join([f"{name} holds no finished game. Give some with scores.", *skipped.format_notes()])
        )
    rows = _assign_team_ids(rows)
    _refuse_rows(rows, pl.col("team_a") == pl.col("team_b"), "a team plays itself. Check the names.")
    is_level = pl.col("score_a") == pl.col("score_b")
    rows = _skip_rows(rows, is_level & pl.col("nba_league").is_not_null(), "unplayed or unfinished", skipped)
    _refuse_rows(rows, is_level, "the scores are level. Give the final score, after overtime.")
    _check_file_names(rows)
    teams, spellings = _collect_names(rows)
    games = _remove_repeats(rows, skipped)
    if _is_nba(games, name, teams):
        games = games.with_columns(
            pl.col("season").fill_null(nba.infer_season(pl.col("date"))),
            home=pl.when(pl.col("date").is_between(*nba.BUBBLE_DATES)).then(0).otherwise("home"),
        )
        spellings |= {
            (full_name, team) for team, text in teams.items() if (full_name := nba.get_franchise_name(text))
        }
        name = "nba" if games["nba_league"].count() else name
    elif games["season"].has_nulls():
        games = games.with_columns(pl.col("season").fill_null(_infer_seasons(games["date"])))
    day = pl.col("date").cast(pl.Int32)
    is_misdated = (day - day.median().over("season")).abs() > _MAX_DAYS_FROM_MIDSEASON
    reason = f"dated over {_MAX_DAYS_FROM_MIDSEASON} days from the middle of the season"
    games = _skip_rows(games, is_misdated, reason, skipped).with_columns(tournament=False)
    return League(name, teams, games_table(games), sorted(spellings), notes=skipped.format_notes())


def _locate_first(rows: pl.DataFrame) -> str:
    return locate(rows["source"][0], rows[LINE][0])


def _refuse_rows(rows: pl.DataFrame, condition: pl.Expr, problem: str) -> None:
    if len(invalid_rows := rows.filter(condition)):
        raise InputError(f"On {_locate_first(invalid_rows)}: {problem}")


def _skip_rows(rows: pl.DataFrame, condition: pl.Expr, reason: str, skipped: SkippedRows) -> pl.DataFrame:
    if len(removed_rows := rows.filter(condition)):
        skipped.record(reason, len(removed_rows), _locate_first(removed_rows))
        return rows.remove(condition)
    return rows


def _assign_team_ids(rows: pl.DataFrame) -> pl.DataFrame:
    """Add `team_a` and `team_b`. The tables' ids are preferred to names, which change with sponsors."""
    key_column = "name" if rows["id_a"].has_nulls() or rows["id_b"].has_nulls() else "id"
    texts = pl.concat([rows[f"{key_column}_a"], rows[f"{key_column}_b"]]).unique()
    has_own_numbers = rows["by_team"].all() or rows["nba_league"].count()
    if key_column == "id" and has_own_numbers and texts.str.contains(r"^[0-9]{1,18}$").all():
        team_ids = {text: int(text) for text in texts}
    else:
        keys = {text: normalise_key(text) for text in texts}
        numbers = {key: number for number, key in enumerate(sorted(set(keys.values())), 1)}
        team_ids = {text: numbers[key] for text, key in keys.items()}
    return rows.with_columns(
        pl.col(f"{key_column}_{side}").replace_strict(team_ids, return_dtype=pl.Int64).alias(f"team_{side}")
        for side in "ab"
    )


def _check_file_names(rows: pl.DataFrame) -> None:
    """Among several schedules, a file name that is no opponent's spelling would split a team in two."""
    if rows["source"].n_unique() > 1:
        _refuse_rows(
            rows,
            pl.col("named_by_file") & ~pl.col("team_a").is_in(pl.col("team_b").implode()),
            "the team is named after the file, and no other file has an opponent of that name. Rename the "
            'file as the other files spell the team, or add a "team" column.',
        )


def _collect_names(rows: pl.DataFrame) -> tuple[dict[int, str], set[tuple[str, int]]]:
    """Each team's latest name by id, and every (spelling, id). A file name ranks below any other name."""
    sides = pl.concat(
        rows.select(
            "date",
            is_in_cell=~pl.col("named_by_file") | (side == "b"),
            **{column: f"{column}_{side}" for column in ("team", "name", "id", "abbreviation")},
        )
        for side in "ab"
    )
    latest = sides.sort("is_in_cell", "date", "name").unique("team", keep="last", maintain_order=True)
    spellings = {
        spelling
        for column in ("name", "id", "abbreviation")
        for spelling in sides.select(column, "team").drop_nulls().unique().rows()
    }
    return dict(latest.select("team", "name").rows()), spellings


def _remove_repeats(rows: pl.DataFrame, skipped: SkippedRows) -> pl.DataFrame:
    """Keep one row for each game. A repeat within a file is an error unless a game id confirms it."""
    is_ordered = pl.col("team_a") < pl.col("team_b")
    game = [
        pl.col("date"),
        *(
            pl.when(is_ordered)
            .then(f"{column}_{side}")
            .otherwise(f"{column}_{other}")
            .alias(f"{column}_{side}")
            for column in ("team", "score")
            for side, other in ("ab", "ba")
        ),
    ]
    viewpoint = pl.when("by_team").then("team_a").alias("viewpoint")
    has_same_id = (
        pl.col("game_id").is_not_null() & ~pl.struct(*game, viewpoint, "game_id").is_first_distinct()
    )
    rows = _skip_rows(rows, has_same_id, "repeated", skipped)
    is_repeat_in_file = ~pl.struct(*game, viewpoint, "source").is_first_distinct()
    _refuse_rows(rows, is_repeat_in_file, "this game is there twice. Keep one row for each.")
    rows = _skip_rows(rows, ~pl.struct(*game, viewpoint).is_first_distinct(), "repeated", skipped)
    return rows.filter(pl.struct(*game).is_first_distinct())  # the opponent's view of the same game


def _is_nba(games: pl.DataFrame, name: str, teams: dict[int, str]) -> bool:
    """By the game ids if they say, and otherwise by the file's name or the names of the recent teams."""
    if games["nba_league"].count():
        return nba.NBA in games["nba_league"]
    recent_games = games.filter(pl.col("date") > pl.col("date").max().dt.offset_by("-1y"))
    recent_teams = pl.concat([recent_games["team_a"], recent_games["team_b"]]).unique()
    franchise_count = sum(nba.get_franchise_name(teams[team]) is not None for team in recent_teams)
    return "nba" in words(name) or franchise_count > 0.75 * len(recent_teams)


def _infer_seasons(dates: pl.Series) -> pl.Series:
    """Years that begin in the middle of the longest gap in the calendar."""
    days = dates.dt.ordinal_day().cast(pl.Int64)
    game_days = days.unique().sort().to_numpy()
    gaps = np.diff(game_days, append=game_days[0] + 365)
    boundary = int(game_days[gaps.argmax()] + gaps.max() // 2) % 365
    return dates.dt.year().cast(pl.Int64) + (days > boundary).cast(pl.Int64) - int(boundary <= _FIRST_OF_MAY)
