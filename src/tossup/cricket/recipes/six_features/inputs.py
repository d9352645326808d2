"""The six features. A bats first, and what is forecast is that B wins."""

import polars as pl

from tossup.cricket.data.schema import MatchTables
from tossup.cricket.formats import BY_NAME
from tossup.cricket.prematch.games import played
from tossup.cricket.recipes.match_state import CHASING
from tossup.cricket.recipes.six_features.hosts import host
from tossup.cricket.recipes.six_features.players import Players
from tossup.cricket.state.balls import ALL_OUT

SIX = ("balls_left", "lead", "wickets_left", "strength", "home", "toss")
NEUTRAL = 0.5

MENS_ODI = (pl.col("match_type") == "ODI") & (pl.col("gender") == "men")
OVER = (pl.col("balls_bowled") // BY_NAME["odi"].balls_per_over + 1).alias("over")
STARTS_OVER = pl.struct("match_id", "innings", OVER).is_first_distinct()

LEAD = pl.when(CHASING).then(pl.col("target") - 1 - pl.col("runs")).otherwise("runs")
"""A's runs less B's, with a revised target in place of A's total."""

_A_THEN = pl.col("runs").filter(~CHASING).first().over("match_id", "balls_bowled")
SAME_OVER_LEAD = pl.when(CHASING).then(_A_THEN - pl.col("runs")).fill_null(LEAD)
"""A's runs after as many balls, less B's. It needs both innings' rows."""


def fixtures(tables: MatchTables) -> pl.DataFrame:
    """What is known at the toss of each men's ODI that lists its elevens. `host` is null if unknown."""
    tables = tables.filter(MENS_ODI)
    places = tables.matches.select("match_id", "venue", "city")
    places = places.with_columns(
        host=pl.Series(map(host, places["venue"], places["city"], strict=True), dtype=pl.String)
    )
    games = played(tables).drop("venue", "city").drop_nulls(["eleven_a", "eleven_b"])
    return games.join(places, "match_id", maintain_order="left").select(
        *places.columns,
        "eleven_a",
        "eleven_b",
        home=pl.when(host=pl.col("team_b")).then(1).when(host=pl.col("team_a")).then(0).otherwise(NEUTRAL),
        toss=(~pl.col("a_won_toss")).cast(pl.Float64).fill_null(NEUTRAL),
    )


def unknown_places(games: pl.DataFrame) -> list[str]:
    """The grounds of those fixtures whose country is not known, and which therefore count as neutral."""
    places = games.filter(pl.col("host").is_null()).select("venue", "city").rows()
    return sorted({", ".join(filter(None, place)) or "an unnamed ground" for place in places})


def six(rows: pl.DataFrame, games: pl.DataFrame, players: Players, lead: pl.Expr) -> pl.DataFrame:
    """The features of rows whose matches are among the fixtures."""
    games = games.join(rows.select("match_id"), "match_id", "semi")
    strength = players.strength(games["eleven_b"]) - players.strength(games["eleven_a"])
    known = games.select("match_id", "home", "toss", strength=strength)
    return (
        rows.join(known, "match_id", "left", maintain_order="left")
        .with_columns(lead=lead, wickets_left=ALL_OUT - pl.col("wickets"))
        .select(pl.col(SIX).cast(pl.Float64))
    )
