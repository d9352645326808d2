"""Splitting a ball table into matches, and joining each to its row of a match table."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product
from typing import Any, NamedTuple

import polars as pl
from rapidfuzz import fuzz

from tossup.common.errors import InputError
from tossup.common.names import fold, words
from tossup.common.progress import report
from tossup.common.tables import LINE
from tossup.cricket.data.layouts.columns import FACT_COLUMNS, KEY_COLUMNS
from tossup.cricket.data.layouts.facts import MatchFacts, build_match
from tossup.cricket.data.layouts.shapes import PendingMatch, Shape
from tossup.cricket.data.rejection import BadMatchError
from tossup.cricket.data.sources import Source

_MAX_T20_DELIVERIES = 320
_MIN_ONE_DAY_SHARE = 0.75  # of a table's matches, for its shortened matches to be one-day too
_ROLE_WORDS = re.compile(r"deliveries|ballbyball|matches")  # what differs between the names of a pair
_MARGIN_COLUMNS = {"margin", "winner_runs", "winner_wickets"}


class Table(NamedTuple):
    source: Source
    rows: pl.DataFrame


class Join(NamedTuple):
    """A match table, and the key columns by which a ball table refers to it."""

    matches: Table
    ball_key: str
    match_key: str


def choose_join(balls: Table, candidates: Sequence[Table]) -> Join | None:
    """The join that finds most of the ball table's matches, and then has the most similar file name.

    Raises:
        InputError: If two match tables with different contents fit equally well.
    """
    ball_keys = {
        name: set(balls.rows[name].drop_nulls().unique()) for name in KEY_COLUMNS if name in balls.rows
    }
    ranked: list[tuple[tuple[float, ...], Join]] = []
    for matches, ball_key, match_key in product(candidates, ball_keys, KEY_COLUMNS):
        if match_key in matches.rows and (
            shared := ball_keys[ball_key].intersection(matches.rows[match_key])
        ):
            # Ids are trusted over match numbers, which restart each season and omit the play-offs.
            id_count = [ball_key, match_key].count("match_id")
            similarity = fuzz.ratio(
                *(_ROLE_WORDS.sub("", fold(table.source.match_id)) for table in (balls, matches))
            )
            shares_dates = _share_dates(balls.rows, matches.rows)
            rank = (shares_dates, id_count, len(shared) / len(ball_keys[ball_key]), similarity)
            ranked.append((rank, Join(matches, ball_key, match_key)))
    if not ranked:
        return None
    best_rank, best = max(ranked, key=lambda entry: entry[0])
    for other_rank, other in ranked:
        if other_rank == best_rank and not other.matches.rows.equals(best.matches.rows):
            raise InputError(
                f'"{balls.source.label}" fits both "{best.matches.source.label}" and '
                f'"{other.matches.source.label}". Give it with only one of them.'
            )
    return best


def _share_dates(balls: pl.DataFrame, matches: pl.DataFrame) -> bool:
    return (
        "date" in balls and "date" in matches and not set(balls["date"].unique()).isdisjoint(matches["date"])
    )


def split_matches(balls: Table, join: Join | None, unplayed: list[str]) -> Iterator[PendingMatch]:
    """Yield the matches of a ball table, and append to `unplayed` the ids of those listed with no ball."""
    rows = balls.rows
    id_column = next((name for name in KEY_COLUMNS if name in rows), None)
    ids = pl.col(id_column) if id_column else pl.lit(balls.source.match_id)
    rows = rows.with_columns(_id=ids)
    is_stub = pl.all_horizontal(pl.col("batter", "bowler").is_null())  # or a row of totals or units
    stub_ids, rows = rows.filter(is_stub)["_id"].drop_nulls(), rows.filter(~is_stub)
    for line in rows.filter(pl.col("_id").is_null())[LINE].head(1):
        raise InputError(f"There is no match id on line {line} of {balls.source.label}. Give every row one.")
    listed = _index_rows(join) if join else {}
    played_keys = set(rows[join.ball_key].unique()) if join else set()
    unplayed += sorted((set(stub_ids) - set(rows["_id"].unique())) | (listed.keys() - played_keys))
    # A table of several seasons may number each from 1.
    matches = rows.partition_by("_id", *({"season"} & set(rows.columns) if id_column != "match_id" else ()))
    one_day_count = sum(len(match) > _MAX_T20_DELIVERIES for match in matches)
    is_ipl = "ipl" in words(balls.source.match_id.replace("_", " "))
    layout = "kaggle" if join or _MARGIN_COLUMNS & set(rows.columns) else "aipl"
    for count, match in enumerate(matches, 1):
        facts = MatchFacts(
            is_ipl=is_ipl,
            is_among_one_day_matches=one_day_count >= _MIN_ONE_DAY_SHARE * len(matches),
            may_be_truncated=count == len(matches),
        )
        match_rows = listed.get(match[join.ball_key][0], []) if join else None
        yield PendingMatch(match["_id"][0], layout, partial(_build_listed_match, match, match_rows, facts))
        report(f"Reading {balls.source.match_id}.csv", count, len(matches))


def _index_rows(join: Join) -> dict[str, list[dict[str, Any]]]:
    listed: dict[str, list[dict[str, Any]]] = {}
    for row in join.matches.rows.iter_rows(named=True):
        key = row[join.match_key] or f"line {row[LINE]} of {join.matches.source.label}"
        listed.setdefault(key, []).append(row)
    return listed


def _build_listed_match(
    balls: pl.DataFrame, match_rows: list[dict[str, Any]] | None, facts: MatchFacts
) -> Shape:
    if match_rows == [] and "date" not in balls:
        raise BadMatchError("bad_field", "The match has deliveries but no row in the table of matches")
    if match_rows:
        for name in ("season", "date"):
            if len(match_rows) > 1 and name in balls:
                match_rows = [row for row in match_rows if row.get(name) == balls[name][0]] or match_rows
        first, *others = ({name: row[name] for name in FACT_COLUMNS if name in row} for row in match_rows)
        if any(other != first for other in others):
            lines = " and ".join(str(row[LINE]) for row in match_rows[:5])
            raise BadMatchError("bad_field", f"Lines {lines} of the table of matches have one id, and differ")
        facts.values = first
    return build_match(balls.to_dict(as_series=False), facts)
