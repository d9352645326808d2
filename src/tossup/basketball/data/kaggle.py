"""Kaggle's March Machine Learning Mania files."""

from collections.abc import Iterable
from datetime import date, timedelta
from functools import cache, partial
from pathlib import Path

import polars as pl

from tossup.basketball.data.bundle import Bundle
from tossup.basketball.data.kaggle_files import (
    COLUMN_SYNONYMS,
    PREFIXES,
    find_samples,
    find_slot_tables,
    find_table,
)
from tossup.basketball.data.league import BOX, MAX_SCORE, Data, League, games_table
from tossup.common.cells import Cells
from tossup.common.errors import InputError
from tossup.common.progress import report
from tossup.common.tables import MAX_BYTES
from tossup.common.tables.locations import describe_source

MAX_PAIRINGS = 3_000_000
_BOX = dict(zip(BOX, "FGM FGA FGM3 FGA3 FTM FTA OR DR Ast TO Stl Blk".split(), strict=True))  # noqa: SIM905
_RESULT = ("Season", "DayNum", "WTeamID", "LTeamID", "WScore", "LScore", "WLoc")
_GAME = ["season", "day", "team_a", "team_b"]
_EVE = 133  # the day after Selection Sunday, in days from a season's day zero
_OVERTIME = 5 / 40
_BRACKET_FORMAT = ("RowId", "Tournament", "Bracket", "Slot", "Team")

# By name: the file, and what its columns are called here. Those in `_TEXT` stay text.
_TEAM = {"Season": "season", "TeamID": "team"}
_EXTRAS = {
    "teams": ("Teams", {"TeamID": "team", "TeamName": "name"}),
    "spellings": ("TeamSpellings", {"TeamNameSpelling": "name", "TeamID": "team"}),
    "seeds": ("NCAATourneySeeds", {**_TEAM, "Seed": "seed"}),
    "conferences": ("TeamConferences", {**_TEAM, "ConfAbbrev": "name"}),
    "coaches": ("TeamCoaches", {**_TEAM, "FirstDayNum": "day", "CoachName": "name"}),
    "massey": (
        "MasseyOrdinals",
        {**_TEAM, "RankingDayNum": "day", "SystemName": "name", "OrdinalRank": "rank"},
    ),
    "sites": (
        "GameCities",
        {"Season": "season", "DayNum": "day", "WTeamID": "team", "LTeamID": "other", "CityID": "city"},
    ),
    "cities": ("Cities", {"CityID": "city", "State": "name"}),
}
_SLOT_COLUMNS = {"Slot": "slot", "StrongSeed": "strong", "WeakSeed": "weak"}
_MASSEY_HEAD = b"Season,RankingDayNum,"
_TEXT = ("name", "seed")


def is_kaggle(bundle: Bundle) -> bool:
    return any(_has_games(bundle, prefix) for prefix in PREFIXES.values())


def read_kaggle(bundle: Bundle) -> Data:
    leagues = {name: _league(bundle, name) for name, prefix in PREFIXES.items() if _has_games(bundle, prefix)}
    return Data(leagues, partial(_read_sample, bundle))


def read_pairings(source: object) -> tuple[pl.DataFrame, Cells]:
    """The `ID`, `season`, `team_a` and `team_b` of each row of a submission."""
    cells = Cells.read(source, dict.fromkeys(("ID", "Pred", *_BRACKET_FORMAT), ()))
    if "ID" not in cells.table:
        if all(name in cells.table for name in _BRACKET_FORMAT[1:]):
            raise InputError(
                f"The header of {describe_source(source)} is Kaggle's 2024 bracket format "
                f"({','.join(_BRACKET_FORMAT)}), which it used in that year only. tossup reads and writes "
                "ID,Pred. Run `submit` with --season 2024 to forecast every pairing as ID,Pred, or "
                "`bracket` without --submission for the bracket's odds."
            )
        Cells.read(source, {"ID": (), "Pred": ()}, "ID")  # raises the error for a missing column
    if len(cells.table) > MAX_PAIRINGS:
        raise cells.error(MAX_PAIRINGS, f"the file passes the limit of {MAX_PAIRINGS:,} rows. Trim it.")
    ids = cells.text("ID", needed=True)
    parts = ids.str.extract_groups(
        r"^(?<season>\d{4})_(?<team_a>\d{1,9})_(?<team_b>\d{1,9})$"
    ).struct.unnest()
    cells.refuse(
        parts["season"].is_null(), "the ID is not Season_TeamID_TeamID. Write it as in 2026_1101_1102."
    )
    cells.refuse(parts["team_a"] == parts["team_b"], "a team plays itself. Remove the row.")
    cells.refuse(~ids.is_first_distinct(), "this ID is there twice. Keep one row for each.")
    return parts.cast(pl.Int64).with_columns(ids), cells


def _read_sample(bundle: Bundle) -> pl.DataFrame | None:
    samples = []
    for name in find_samples(bundle):
        with bundle.open_table(name) as path:
            samples.append(read_pairings(path)[0])
    return pl.concat(samples).unique("ID", maintain_order=True) if samples else None


def _has_games(bundle: Bundle, prefix: str) -> bool:
    return any(find_table(bundle, prefix, f"RegularSeason{kind}Results") for kind in ("Compact", "Detailed"))


def _get_synonyms(columns: Iterable[str]) -> dict[str, tuple[str, ...]]:
    return {column: COLUMN_SYNONYMS.get(column, ()) for column in columns}


def _league(bundle: Bundle, name: str) -> League:
    prefix = PREFIXES[name]
    report("Reading the games", 0, 0)
    stages = (
        table.with_columns(tournament=stage == "NCAATourney")
        for stage in ("RegularSeason", "NCAATourney")
        for kind in ("Detailed", "Compact")
        if (table := _results(bundle, find_table(bundle, prefix, f"{stage}{kind}Results"))) is not None
    )
    games = pl.concat(stages, how="diagonal").unique(_GAME, keep="first", maintain_order=True)
    zeros = _day_zeros(bundle, prefix, games["season"].unique().to_list())
    dated = (
        pl.col("season").replace_strict(zeros, default=None, return_dtype=pl.Date) + pl.duration(days="day")
    ).alias("date")

    @cache
    def extra(kind: str) -> pl.DataFrame | None:
        if kind == "slots":
            return _read_slots(bundle, prefix, list(zeros))
        table = _extra(bundle, prefix, kind)
        return table.with_columns(dated) if table is not None and "day" in table else table

    teams = {team: str(team) for team in pl.concat([games["team_a"], games["team_b"]]).unique()}
    if (named := extra("teams")) is not None:
        teams |= dict(named.iter_rows())
    return League(
        name,
        teams,
        games_table(games.with_columns(dated)),
        [] if (spellings := extra("spellings")) is None else spellings.rows(),
        {season: zero + timedelta(_EVE) for season, zero in zeros.items()},
        extra,
    )


def _results(bundle: Bundle, name: str | None) -> pl.DataFrame | None:
    if name is None:
        return None
    box = {
        f"{stat}_{side}": letter + theirs for stat, theirs in _BOX.items() for side, letter in ("aW", "bL")
    }
    with bundle.open_table(name) as path:
        cells = Cells.read(path, _get_synonyms((*_RESULT, "NumOT", *box.values())), *_RESULT)
        venue = cells.text("WLoc", needed=True).str.to_uppercase()
        cells.refuse(~venue.is_in(["H", "A", "N"]), "WLoc is not H, A or N. Give one of them.")
        games = pl.DataFrame(
            {
                "season": cells.integers("Season", 1900, 2200),
                "day": cells.integers("DayNum", 0, 366),
                "team_a": cells.integers("WTeamID"),
                "team_b": cells.integers("LTeamID"),
                "score_a": cells.integers("WScore", 0, MAX_SCORE),
                "score_b": cells.integers("LScore", 0, MAX_SCORE),
                "home": (venue == "H").cast(pl.Int64) - (venue == "A").cast(pl.Int64),
                "length": 1 + _OVERTIME * cells.numbers("NumOT", 0, 20).fill_null(0),
                **{
                    ours: cells.numbers(theirs, 0, MAX_SCORE)
                    for ours, theirs in box.items()
                    if cells.has(theirs)
                },
            }
        )
        cells.refuse(
            games["score_a"] <= games["score_b"], "WScore is not above LScore. Put the winner first."
        )
        cells.refuse(games["team_a"] == games["team_b"], "a team plays itself. Check the ids.")
    return games


def _day_zeros(bundle: Bundle, prefix: str, seasons: list[int]) -> dict[int, date]:
    """Without the seasons file: 154 days before the first Monday after 1 April, the men's final."""
    finals = {season: date(season, 4, 2) + timedelta(-date(season, 4, 2).weekday() % 7) for season in seasons}
    zeros = {season: final - timedelta(154) for season, final in finals.items()}
    if name := find_table(bundle, prefix, "Seasons"):
        with bundle.open_table(name) as path:
            cells = Cells.read(path, {"Season": (), "DayZero": ()}, "Season", "DayZero")
            american = pl.col("DayZero").cast(pl.String).str.replace(r"^(1[01])/(\d+)/(\d{4})", "$3-$1-$2")
            days = Cells(cells.table.with_columns(american), path).dates("DayZero")
            zeros |= dict(zip(cells.integers("Season"), days, strict=True))
    return zeros


def _published_ranks(path: Path) -> pl.DataFrame | None:
    """Kaggle's six million ranks, read as narrow numbers in a tenth of the memory that text would take.

    None if the file has been edited, when `Cells` reads it or points to the fault.
    """
    kinds = {name: pl.UInt16() for name in _EXTRAS["massey"][1]} | {"SystemName": pl.Categorical()}
    try:
        with path.open("rb") as file:  # Polars would expand a compressed file, whatever its name
            if file.read(len(_MASSEY_HEAD)) != _MASSEY_HEAD or path.stat().st_size > MAX_BYTES:
                return None
        ranks = pl.read_csv(path, columns=list(kinds), schema_overrides=kinds, glob=False)
    except OSError, pl.exceptions.PolarsError:
        return None
    return None if any(ranks.null_count().row(0)) else ranks


def _extra(bundle: Bundle, prefix: str, kind: str) -> pl.DataFrame | None:
    table_name, columns = _EXTRAS[kind]
    if (name := find_table(bundle, prefix, table_name)) is None:
        return None
    with bundle.open_table(name) as path:
        if kind == "massey" and (ranks := _published_ranks(path)) is not None:
            return ranks.rename(columns)
        # Kaggle's spellings have some Windows-1252 punctuation, which name matching ignores.
        decode_errors = "replace" if kind == "spellings" else "strict"
        cells = Cells.read(path, _get_synonyms(columns), *columns, decode_errors=decode_errors)
        return pl.DataFrame(
            {
                ours: cells.text(theirs, needed=kind != "cities") if ours in _TEXT else cells.integers(theirs)
                for theirs, ours in columns.items()
            }
        )


def _read_slots(bundle: Bundle, prefix: str, all_seasons: list[int]) -> pl.DataFrame | None:
    """A file without a `Season` column applies to the seasons in its name, or else to every season."""
    tables: list[pl.DataFrame] = []
    for name, named_seasons in find_slot_tables(bundle, prefix).items():
        with bundle.open_table(name) as path:
            cells = Cells.read(path, _get_synonyms(("Season", *_SLOT_COLUMNS)), *_SLOT_COLUMNS)
            slots = pl.DataFrame(
                {column: cells.text(header, needed=True) for header, column in _SLOT_COLUMNS.items()}
            )
            if "Season" in cells.table:
                slots = slots.with_columns(season=cells.integers("Season"))
            else:
                slots = slots.join(pl.DataFrame({"season": list(named_seasons or all_seasons)}), how="cross")
        for earlier_slots in tables:
            slots = slots.join(earlier_slots, on="season", how="anti", maintain_order="left")
        tables.append(slots)
    return pl.concat(tables) if tables else None
