"""The store's Parquet files: reading, adding and merging them."""

import hashlib
import io
import uuid
import zlib
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import polars as pl

from tossup.common.files import atomic
from tossup.cricket.data.manifest import FOLDER, FORMAT, Part, damaged
from tossup.cricket.data.migrations import migrate_table
from tossup.cricket.data.schema import MATCHES, MatchTables

TABLES = ("matches", "squads", "deliveries")


def index(store: Path, parts: Sequence[Part]) -> pl.DataFrame:
    return pl.concat([MATCHES.to_frame(), *(_read(store, part, "matches") for part in parts)])


def load(store: Path, parts: Sequence[Part], match_ids: Collection[str] | None = None) -> MatchTables:
    loaded = []
    for part in parts:
        matches = _read(store, part, "matches", match_ids)
        if matches.height:
            wanted = None if matches.height == part.matches else matches["match_id"].to_list()
            squads, deliveries = (_read(store, part, table, wanted) for table in TABLES[1:])
            loaded.append(MatchTables(matches, squads, deliveries))
    return MatchTables.concat(loaded)


def remove_matches(store: Path, parts: Sequence[Part], match_ids: Collection[str]) -> tuple[Part, ...]:
    """The parts with `match_ids` marked as superseded, less any part that is then empty."""
    return tuple(rest for part in parts if (rest := _without(store, part, match_ids)).matches)


def add(store: Path, parts: Sequence[Part], tables: MatchTables) -> tuple[Part, ...]:
    """Write `tables` as a new part, and return the parts that then make up the store.

    The new part swallows each latest part that is under twice its size. Sizes therefore halve along
    the list, which keeps it logarithmic in length, and a small addition rewrites only small parts.
    """
    kept = list(remove_matches(store, parts, tables.matches["match_id"].to_list()))
    while kept and kept[-1].matches < 2 * len(tables):
        tables = MatchTables.concat([load(store, [kept.pop()]), tables])
    name = uuid.uuid4().hex
    checksums = {table: _write(_path(store, name, table), getattr(tables, table)) for table in TABLES}
    return (*kept, Part(name, len(tables), checksums, format=FORMAT))


def digest(matches: pl.DataFrame) -> str | None:
    """A hash of the set of (match id, fingerprint), or None if it is empty."""
    pairs = sorted(matches.select("match_id", "fingerprint").iter_rows())
    return hashlib.sha256(ascii(pairs).encode()).hexdigest()[:32] if pairs else None


def remove_others(store: Path, parts: Sequence[Part]) -> None:
    """Delete what merges and killed runs left behind."""
    needed = {_path(store, part.name, table) for part in parts for table in TABLES}
    for path in {*store.glob(f"{FOLDER}/*.parquet"), *store.rglob(".*.tmp")} - needed:
        with suppress(OSError):  # Windows keeps a file that a reader has open: the next run takes it
            path.unlink()


def _without(store: Path, part: Part, match_ids: Collection[str]) -> Part:
    replaced = _read(store, part, "matches", match_ids)["match_id"].to_list()
    return replace(part, matches=part.matches - len(replaced), superseded=part.superseded + replaced)


def _path(store: Path, name: str, table: str) -> Path:
    return store / FOLDER / f"{name}.{table}.parquet"


def _read(store: Path, part: Part, table: str, match_ids: Collection[str] | None = None) -> pl.DataFrame:
    path = _path(store, part.name, table)
    try:
        data = path.read_bytes()
    except FileNotFoundError:
        raise damaged(store, f"{path.name} is missing") from None
    if zlib.crc32(data) != part.checksums[table]:
        raise damaged(store, f"{path.name} fails its checksum")
    rows = pl.scan_parquet(io.BytesIO(data))
    if part.format < FORMAT:
        rows = migrate_table(table, rows)
    if part.superseded:
        rows = rows.filter(~_among(part.superseded))
    if match_ids is not None:
        rows = rows.filter(_among(match_ids))
    return rows.collect()


def _among(match_ids: Collection[str]) -> pl.Expr:
    return pl.col("match_id").is_in(pl.Series(list(match_ids), dtype=pl.String).implode())


def _write(path: Path, frame: pl.DataFrame) -> int:
    buffer = io.BytesIO()
    frame.write_parquet(buffer)
    with atomic(path) as scratch:
        scratch.write_bytes(buffer.getbuffer())
    return zlib.crc32(buffer.getbuffer())
