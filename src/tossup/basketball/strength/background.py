"""What the optional files say of each team on a morning. NaN where they say nothing."""

import numpy as np
import polars as pl

from tossup.basketball.data.league import League
from tossup.basketball.strength.timeline import Snapshot
from tossup.common.arrays import Array

SEED_NUMBER = pl.col("seed").str.extract(r"(\d+)").cast(pl.Int64)
_FRESH_DAYS = 14  # a ranking system that has been silent for longer is left out


def seeds(now: Snapshot) -> Array:
    league = now.timeline.league
    if (table := league.extra("seeds")) is None or now.day < league.eves.get(now.season, now.day.max):
        return _by_team(league, None)
    return _by_team(league, table.filter(season=now.season).select("team", SEED_NUMBER))


def massey(now: Snapshot) -> Array:
    """The mean over systems of the log of the latest rank. A day's ranks are out before its games."""
    league = now.timeline.league
    if (table := league.extra("massey")) is None:
        return _by_team(league, None)
    ranks = table.filter(pl.col("date") <= now.day, season=now.season)
    day = pl.col("day")
    latest = ranks.filter(day == day.max().over("name"), day + _FRESH_DAYS >= day.max())
    return _by_team(league, latest.group_by("team").agg(pl.col("rank").log().mean()))


def coach_wins(now: Snapshot) -> Array:
    """ln(1 + the coach's wins in earlier tournaments, with any team)."""
    league = now.timeline.league
    if (table := league.extra("coaches")) is None:
        return _by_team(league, None)
    in_charge = table.filter(pl.col("date") < now.day).sort("day").unique(["season", "team"], keep="last")
    winners = league.games.filter("tournament", pl.col("season") < now.season).select(
        "season", team=pl.when(pl.col("score_a") > pl.col("score_b")).then("team_a").otherwise("team_b")
    )
    wins = winners.join(in_charge, on=["season", "team"]).group_by("name").len()
    present = in_charge.filter(season=now.season).join(wins, on="name", how="left")
    return _by_team(league, present.select("team", pl.col("len").fill_null(0).log1p()))


def in_own_state(now: Snapshot, games: pl.DataFrame) -> Array:
    """1 if only A plays in the state of its home games, -1 if only B. The files have no coordinates."""
    league = now.timeline.league
    sites, cities = league.extra("sites"), league.extra("cities")
    if sites is None or cities is None:
        return np.full(len(games), np.nan)
    pair = pl.col("team"), pl.col("other")
    states = sites.filter(season=now.season).join(cities, on="city")
    states = states.select("date", "name", team_a=pl.min_horizontal(pair), team_b=pl.max_horizontal(pair))
    keys = ["date", "team_a", "team_b"]
    hosted = league.games[now.rows].filter(pl.col("home") != 0).join(states, on=keys)
    host = pl.when(pl.col("home") > 0).then("team_a").otherwise("team_b").alias("team")
    own = dict(hosted.group_by(host).agg(pl.col("name").mode().min()).iter_rows())
    placed = games.join(states.unique(keys), on=keys, how="left", maintain_order="left")
    local = [
        (
            pl.col(f"team_{side}").replace_strict(own, default=None, return_dtype=pl.String) == pl.col("name")
        ).cast(pl.Float64)
        for side in "ab"
    ]
    return placed.select(local[0] - local[1]).to_series().to_numpy()


def _by_team(league: League, table: pl.DataFrame | None) -> Array:
    """From a table of ids and values."""
    values = np.full(len(league.ids), np.nan)
    if table is not None:
        table = table.filter(pl.col("team").is_in(league.teams))
        values[league.places(table["team"])] = table.to_series(1).to_numpy()
    return values
