"""Reading the tables of store format 1 as those of the current format. The files are not rewritten."""

import polars as pl

from tossup.cricket.data.schema import MATCHES

_SCORER_DATA_VERSION = "1.1.0"
_MAX_OFFICIAL_REVISION = 9  # Cricsheet's highest is 6, and the scorer's revision counts its entries
_PLACEHOLDER_ID_LENGTH = 12


def migrate_table(table: str, rows: pl.LazyFrame) -> pl.LazyFrame:
    """Convert the format 1 `rows` of `table`: "matches", "squads" or "deliveries"."""
    if table == "matches":
        return rows.with_columns(
            powerplay_balls_1=None, powerplay_balls_2=None, revisions=pl.when(_is_scored()).then(pl.lit("[]"))
        ).select(pl.col(name).cast(dtype) for name, dtype in MATCHES.items())
    if table == "squads":
        has_generated_id = pl.col("player_id").str.len_bytes() == _PLACEHOLDER_ID_LENGTH
        is_placeholder = has_generated_id & pl.col("name").str.contains(r" no\. \d+$")
        return rows.with_columns(player_id=pl.when(~is_placeholder).then("player_id"))
    return rows


def _is_scored() -> pl.Expr:
    """Whether a match came from the scorer, which format 1 does not record.

    Every scored file has the same version, no city, and a single date whose year is its season. The few
    official files with those values also have a result, a toss, a venue, an event, a low revision and one of
    Cricsheet's ids.
    """
    revision = pl.col("revision").fill_null(0)
    lacks_official_fields = (
        pl.any_horizontal(pl.col("toss_winner", "venue", "event").is_null())
        | (pl.col("event") == "Internationals")
        | ~pl.col("match_id").str.contains(r"^(wi_)?\d+$")
    )
    return pl.all_horizontal(
        pl.col("data_version") == _SCORER_DATA_VERSION,
        pl.col("city").is_null(),
        pl.col("date") == pl.col("end_date"),
        pl.col("season") == pl.col("date").dt.year().cast(pl.String),
        pl.col("result").is_null()
        | (revision > _MAX_OFFICIAL_REVISION)
        | ((revision > 1) & lacks_official_fields),
    )
