"""Two matches under one id: each season's final.json, or tables that all number their matches from 1."""

import polars as pl

from tossup.common.errors import InputError
from tossup.cricket.data.editions import own_id
from tossup.cricket.data.schema import MatchTables


def apart(new: MatchTables, held: pl.DataFrame) -> MatchTables:
    """`new`, with another id for each match whose id the `matches` table `held` gives to a different one."""
    ours = new.matches.join(held.select("match_id", "date"), "match_id").filter(
        pl.col("date") != pl.col("date_right")
    )
    theirs = ours.select("match_id").join(held, "match_id", maintain_order="left")
    pairs = zip(ours.to_dicts(), theirs.to_dicts(), strict=True)
    if ids := {each["match_id"]: own_id(each, other) for each, other in pairs}:
        renamed = pl.col("match_id").replace(ids)
        new = MatchTables(*(each.with_columns(renamed) for each in (new.matches, new.squads, new.deliveries)))
    return distinct(new)


def distinct(tables: MatchTables) -> MatchTables:
    """Refuses a file that happens to be called what a namesake was given for an id."""
    ids = tables.matches["match_id"]
    if len(twice := ids.filter(ids.is_duplicated())):
        raise InputError(f'Two files would have the id "{twice[0]}". Rename the one that is called so.')
    return tables
