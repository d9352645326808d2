"""Finding one match under two ids: a renamed file, or a table that numbers its matches in its own way.

Teams and date are not enough, since sides meet twice in a day and can win both by one margin. Nor are
names and results, which layouts give differently. The runs of each over are the same in every layout.
"""

from collections.abc import Callable

import numpy as np
import polars as pl

from tossup.common.arrays import Array
from tossup.cricket.data.editions import LAYOUTS, RESULT, standing
from tossup.cricket.data.schema import RUNS, MatchTables
from tossup.cricket.data.scored_copies import find_scored_copies, select_scored
from tossup.cricket.data.store import Store
from tossup.cricket.formats import ODI

_DAY = ("date", "gender")
_TEAMS = ("batting_first", "batting_second")
_ALIKE = 0.75  # the share of overs that agree, leaving room for corrections. By chance a tenth do.
_FEWEST_OVERS = 3
_FEWEST_UNDER_OTHER_NAMES = 10
_NOT_BOWLED = -1


def twins(new: MatchTables, store: Store | None = None) -> dict[str, str]:
    """For each copy, new or stored, that gives way to another: that other's id.

    A finished match is preferred, then the richer layout, the later edition, an id that is a number
    as Cricsheet's are, the stored copy, and the shorter id, as "123" is to "123 (1)". A scored match
    gives way to any other copy: see `find_scored_copies`.
    """
    new_ids = set(new.matches["match_id"])
    is_new = pl.col("match_id").is_in(new.matches["match_id"].implode())
    pool = pl.concat([store.index().filter(~is_new), new.matches]) if store else new.matches

    def load_deliveries(match_ids: list[str]) -> pl.DataFrame:
        stored = [store.load(set(match_ids) - new_ids).deliveries] if store else []
        return pl.concat([new.deliveries.filter(pl.col("match_id").is_in(match_ids)), *stored])

    copies = _find_copies_by_over(pool.join(select_scored(pool), "match_id", "anti"), is_new, load_deliveries)
    remaining = pool.filter(~pl.col("match_id").is_in(list(copies)))
    return copies | find_scored_copies(remaining, load_deliveries, new_ids)


def _find_copies_by_over(
    pool: pl.DataFrame, is_new: pl.Expr, load_deliveries: Callable[[list[str]], pl.DataFrame]
) -> dict[str, str]:
    other_layout = pl.col("data_version").is_in(LAYOUTS).fill_null(False)
    suspects = pool.filter(
        ((pl.len() > 1) & is_new.any()).over(*_DAY, *_TEAMS)
        | ((pl.len() > 1) & is_new.any() & other_layout.any()).over(_DAY)
    ).with_columns(new=is_new)
    if suspects.is_empty():
        return {}
    runs = _runs_by_over(suspects, load_deliveries(suspects["match_id"].to_list()))
    found: dict[str, str] = {}
    for day in suspects.with_row_index("row").partition_by(_DAY):
        found |= _on_one_day(day, runs[day["row"].to_numpy()])
    return found


def _runs_by_over(matches: pl.DataFrame, deliveries: pl.DataFrame) -> Array:
    """By match, and by over of the two innings."""
    overs = (
        deliveries.lazy()
        .join(matches.lazy().select("match_id").with_row_index("row"), "match_id")
        .filter(pl.col("innings") <= 2)
        .group_by("row", "innings", "over")
        .agg(runs=pl.sum_horizontal(RUNS).sum())
        .collect()
    )
    row, innings, over, runs = overs.to_numpy().T
    found = np.full((len(matches), 2, ODI.overs), _NOT_BOWLED, np.int16)
    found[row, innings - 1, over] = runs
    return found.reshape(len(matches), -1)


def _on_one_day(matches: pl.DataFrame, runs: Array) -> dict[str, str]:
    rows, bowled = matches.to_dicts(), (runs != _NOT_BOWLED).sum(axis=1)
    ranks = (pl.struct(columns).rank("dense") for columns in (_TEAMS, RESULT))
    teams, results = matches.select(ranks).to_numpy().T
    fingerprints = matches["fingerprint"].to_numpy()

    def preference(at: int) -> tuple[object, ...]:
        row = rows[at]
        progress = bowled[at] if row["result"] is None else np.inf
        name = row["match_id"]
        return progress, standing(row), name.isdigit(), not row["new"], -len(name), name

    kept, found = np.zeros(0, np.intp), {}
    for at in sorted(range(len(rows)), key=preference, reverse=True):
        agreeing = ((runs[kept] == runs[at]) & (runs[at] != _NOT_BOWLED)).sum(axis=1)
        # An unfinished copy need agree only as far as it goes.
        overs = bowled[at] if rows[at]["result"] is None else np.maximum(bowled[at], bowled[kept])
        fewest = np.where(teams[kept] == teams[at], _FEWEST_OVERS, _FEWEST_UNDER_OTHER_NAMES)
        alike = agreeing >= np.maximum(_ALIKE * overs, fewest)
        if rows[at]["data_version"] not in LAYOUTS:  # JSON has the true names and result
            alike &= (teams[kept] == teams[at]) & ((results[kept] == results[at]) | (not rows[at]["result"]))
        if len(same := kept[alike | (fingerprints[kept] == fingerprints[at])]):
            found[rows[at]["match_id"]] = rows[same[0]]["match_id"]
        else:
            kept = np.append(kept, at)
    return found
