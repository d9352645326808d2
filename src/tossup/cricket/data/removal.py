"""Removing matches from the store."""

import polars as pl

from tossup.common.errors import InputError
from tossup.cricket.data.schema import MatchTables
from tossup.cricket.data.store import Store

_COLUMNS = ("match_id", "date", "batting_first", "batting_second", "event", "gender", "format")
_MAX_LISTED_IDS = 5
_MAX_QUOTED_LENGTH = 100
_MIN_ID_SIMILARITY = 70  # percent


class UnknownMatchError(InputError):
    """Some ids are not in the store. `suggestions` has the stored ids nearest to the first of `match_ids`."""

    def __init__(self, message: str, match_ids: list[str], suggestions: list[str]) -> None:
        super().__init__(message)
        self.match_ids, self.suggestions = match_ids, suggestions


def remove(*match_ids: str | int, store: Store | None = None) -> pl.DataFrame:
    """Remove matches from the store, all or none. Forecasts are then as if they had never been stored.

    Returns a row per removed match: `match_id`, `date`, `batting_first`, `batting_second`, `event`,
    `gender` and `format`. Raises `UnknownMatchError`, and removes nothing, if an id is not stored.

    Example: `cricket.remove("1473511")`
    """
    if not match_ids:
        raise InputError("No match id given. Give the id of each stored match to remove.")
    store, unique_ids = store or Store(), list(dict.fromkeys(map(str, match_ids)))
    _select_matches(store, unique_ids)  # so that an unknown id creates no store
    with store.writing():
        removed = _select_matches(store, unique_ids)
        store.commit(MatchTables.concat([]), store.quarantine(), removed_ids=unique_ids)
    return removed


def _select_matches(store: Store, match_ids: list[str]) -> pl.DataFrame:
    index = store.index(include_excluded=True)
    stored_ids = set(index["match_id"])
    if unknown_ids := [match_id for match_id in match_ids if match_id not in stored_ids]:
        raise _build_unknown_error(unknown_ids, index)
    return pl.DataFrame({"match_id": match_ids}).join(index, "match_id", maintain_order="left")[:, _COLUMNS]


def _build_unknown_error(unknown_ids: list[str], index: pl.DataFrame) -> UnknownMatchError:
    from rapidfuzz import fuzz, process, utils

    shortened_ids = [match_id[:_MAX_QUOTED_LENGTH] for match_id in unknown_ids[:_MAX_LISTED_IDS]]
    latest_first = index.sort("date", "match_id", descending=True)
    nearest = process.extract(
        shortened_ids[0],
        latest_first["match_id"].to_list(),
        scorer=fuzz.WRatio,
        processor=utils.default_process,
        limit=3,
        score_cutoff=_MIN_ID_SIMILARITY,
    )
    rows = [latest_first.row(row_index, named=True) for _, _, row_index in nearest]
    suggested = " or ".join(
        '"{match_id}" ({batting_first} v {batting_second}, {date})'.format_map(row) for row in rows
    )
    listed = ", ".join(f'"{match_id}"' for match_id in shortened_ids)
    if unlisted_count := len(unknown_ids) - len(shortened_ids):
        listed += f" and {unlisted_count:,} more"
    remedy = f"Did you mean {suggested}?" if rows else "A match's id is its file's name without the suffix."
    return UnknownMatchError(
        f"No stored match has the id {listed}, so nothing was removed. {remedy}",
        unknown_ids,
        [row["match_id"] for row in rows],
    )
