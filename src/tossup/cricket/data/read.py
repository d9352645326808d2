"""Match files as the canonical tables."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import msgspec
import numpy as np
import polars as pl

from tossup.common.errors import InputError
from tossup.cricket.data import scorebook
from tossup.cricket.data.batches import read_batches
from tossup.cricket.data.check import check
from tossup.cricket.data.flatten import Packed, flatten, pack
from tossup.cricket.data.namesakes import apart, distinct
from tossup.cricket.data.rejection import Rejected
from tossup.cricket.data.schema import DELIVERIES, MATCHES, SQUADS, MatchTables
from tossup.cricket.data.sources import Found, PathLike, find
from tossup.cricket.data.twins import twins

__all__ = ["Reading", "Rejected", "read_found", "read_match", "read_matches"]

_ROW = np.dtype([(name, np.int8) for name in scorebook.COLUMNS])
_SOURCE_ERROR_RUNS = (1, 5, 10)


@dataclass(frozen=True)
class Reading:
    tables: MatchTables
    multi_day: list[str]  # the ids of matches skipped
    rejected: list[Rejected]
    unplayed: list[str] = field(default_factory=list)  # the ids of matches that a table lists with no ball


def read_matches(paths: PathLike | Iterable[PathLike]) -> Reading:
    """Read files, folders and zips. A file that cannot be used is listed in `rejected`.

    A match's id is its file's stem. Of two copies, under one id or two, the better is kept.
    """
    reading = read_found(find([paths] if isinstance(paths, str | os.PathLike) else paths))
    copies = list(twins(reading.tables))
    return replace(reading, tables=reading.tables.filter(~pl.col("match_id").is_in(copies)))


def read_found(found: Found, *, known: bool = False) -> Reading:
    """Read the files that `sources.find` listed. With `known`, others among them were already stored."""
    parts, multi_day, rejected = [], [], list(found.rejected)
    for batch in read_batches(found.copies):
        if batch.matches:
            parts.append(_tables(batch.matches))
        multi_day += batch.multi_day
        rejected += batch.rejected
    tables = distinct(MatchTables.concat(parts))
    unplayed: list[str] = []
    if found.others:
        from tossup.cricket.data.layouts.gather import read_layouts

        batch = read_layouts(found.others)
        if not (batch.matches or batch.multi_day or batch.rejected or found.copies or rejected or known):
            raise InputError(
                f'No match files in "{found.others[0].label}". Give Cricsheet\'s JSON, CSV or YAML, '
                "or a table with a row for each ball, such as deliveries.csv with its matches.csv."
            )
        if batch.matches:
            consistent, inconsistent = _reject_inconsistent(_tables(batch.matches), batch.labels)
            rejected += inconsistent
            others = apart(consistent, tables.matches).filter(
                ~pl.col("match_id").is_in(tables.matches["match_id"].implode())
            )
            tables = MatchTables.concat([tables, others])
        multi_day += batch.multi_day
        rejected += batch.rejected
        unplayed = batch.unplayed
    return Reading(tables, multi_day, rejected, unplayed)


def _reject_inconsistent(
    tables: MatchTables, labels: Mapping[str, str]
) -> tuple[MatchTables, list[Rejected]]:
    """Remove the matches from CSV files whose balls contradict their own target, winner or margin.

    Their conventions were inferred, so a contradiction may be a misread. Cricsheet's own files can be
    one run out, or omit penalty runs between balls: `ingest` only reports those, as it does for JSON.
    """
    difference = pl.col("recorded").cast(pl.Int64, strict=False) - pl.col("replayed").cast(
        pl.Int64, strict=False
    )
    is_source_error = (pl.col("data_version") == "csv2") & (
        (pl.col("kind") == "winner")  # `build_outcome` has refused any that a penalty does not explain
        | (pl.col("kind").is_in(["target", "run_margin"]) & difference.abs().is_in(_SOURCE_ERROR_RUNS))
    )
    disagreements = (
        check(tables)
        .disagreements.join(
            tables.matches.select("match_id", "data_version"), "match_id", maintain_order="left"
        )
        .filter(pl.col("data_version") != "yaml", ~is_source_error)
        .sort(pl.col("kind") != "target", maintain_order=True)  # a wrong target also changes the margin
        .unique("match_id", keep="first", maintain_order=True)
    )
    rejected = [
        Rejected(
            labels[match_id],
            "bad_target" if kind == "target" else "bad_runs",
            f"The stated {kind.replace('_', ' ')} is {recorded}, but the balls give {replayed}",
            match_id,
        )
        for match_id, kind, recorded, replayed, _ in disagreements.rows()
    ]
    return tables.filter(~pl.col("match_id").is_in(disagreements["match_id"].implode())), rejected


def read_match(match: bytes | Mapping[str, Any], match_id: str = "match") -> MatchTables:
    """Read one match from a file's bytes or from its decoded JSON. A bad one is an `InputError`."""
    try:
        data = match if isinstance(match, bytes) else msgspec.json.encode(match)
    except (TypeError, ValueError, RecursionError) as error:
        raise InputError(f"The match is not JSON data: {error}. Give what `json.load` returns.") from None
    flat = flatten(match_id, data)
    if flat is None:
        raise InputError("This is a multi-day match. Give a T20, Hundred or one-day match.")
    return _tables(pack([flat]))


def _tables(packed: Packed) -> MatchTables:
    matches = pl.DataFrame({name: packed.facts[name] for name in MATCHES}, MATCHES)
    ids = matches["match_id"]
    return MatchTables(matches, _squads(ids, packed), _deliveries(ids, packed))


def _repeat(ids: pl.Series, counts: Sequence[int]) -> pl.Series:
    return ids.gather(np.repeat(np.arange(len(ids), dtype=np.uint32), counts))


def _squads(ids: pl.Series, packed: Packed) -> pl.DataFrame:
    if not packed.players:
        return SQUADS.to_frame()
    columns = [_repeat(ids, packed.player_counts), *packed.players]
    return pl.DataFrame(dict(zip(SQUADS, columns, strict=True)), SQUADS)


def _deliveries(ids: pl.Series, packed: Packed) -> pl.DataFrame:
    rows = np.frombuffer(packed.deliveries, _ROW)
    columns = {name: pl.Series(np.ascontiguousarray(rows[name])) for name in scorebook.COLUMNS}
    somebody = rows["player_out"] != scorebook.NOBODY
    kinds = pl.Series([None, *packed.dismissals], dtype=pl.String)
    columns["match_id"] = _repeat(ids, packed.delivery_counts)
    columns["player_out"] = pl.select(pl.when(pl.Series(somebody)).then(columns["player_out"])).to_series()
    columns["dismissal"] = kinds.gather(somebody.cumsum(dtype=np.uint32) * somebody)
    return pl.DataFrame({name: columns[name] for name in DELIVERIES}, DELIVERIES)
