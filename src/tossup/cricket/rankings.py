"""The ratings as tables that people can read: runs and wickets against a competition's average."""

import datetime
from typing import Any

import numpy as np
import polars as pl

from tossup.common.arrays import Array
from tossup.common.errors import InputError
from tossup.cricket.context import Context, Typed
from tossup.cricket.formats import ODI
from tossup.cricket.knowledge import knowledge
from tossup.cricket.model import Model, ModelName, load_model
from tossup.cricket.names.canonical import INTERNATIONALS
from tossup.cricket.prematch.standing import MIN_MATCHES, Rated, Standing
from tossup.cricket.prematch.yardstick import AROUND, Rates, offsets_of
from tossup.cricket.ratings.fixtures import UNKNOWN, YEAR
from tossup.cricket.ratings.strength import CUSHION, LONGEST_GAP
from tossup.cricket.ratings.table import BATTING, BOWLING
from tossup.cricket.ratings.traits import TRAITS
from tossup.cricket.state.balls import CLASSES

TABLES = ("teams", "batters", "bowlers", "grounds")
MIN_BALLS = 300


def rank(
    table: str = "teams",
    *,
    competition: str | None = None,
    format: str | None = None,
    gender: str | None = None,
    date: datetime.date | str | None = None,
    model: ModelName | Model | None = None,
) -> pl.DataFrame:
    """Rank teams, batters, bowlers or grounds on the morning of `date`, against a competition's average.

    The default is internationals. Runs and wickets are for each hundred legal balls, except for a team's
    `margin`, which is in runs a match. Columns that end in `_sd` are standard deviations.
    """
    if table not in TABLES:
        raise InputError(f'There is no table of "{table}". Choose from {", ".join(TABLES)}.')
    now = _standing(Typed(format, gender, date, competition), model)
    found = _teams(now) if table == "teams" else _grounds(now) if table == "grounds" else _players(now, table)
    if found.is_empty():
        raise InputError(
            f"No {table} of {now.competition} had {MIN_MATCHES} matches rated by {now.context.date}. "
            "Give a later date, or another competition or format."
        )
    return found.with_row_index("rank", 1).with_columns(
        **{name: pl.lit(each) for name, each in now.about().items()}
    )


def matchup(
    batter: str,
    bowler: str,
    *,
    competition: str | None = None,
    format: str | None = None,
    gender: str | None = None,
    date: datetime.date | str | None = None,
    model: ModelName | Model | None = None,
) -> dict[str, Any]:
    """Any batter against any bowler, over the stages of an ordinary innings, whether or not they have met."""
    now = _standing(Typed(format, gender, date, competition), model)
    offsets, variances = np.zeros((2, 1, AROUND + 1, TRAITS))
    named: dict[str, Any] = {}
    players = {"batter": now.player(batter), "bowler": now.player(bowler)}
    if players["batter"] == players["bowler"]:
        raise InputError(f"{players['batter'].name} is both the batter and the bowler. Name two players.")
    for role, (name, player) in enumerate(players.items()):
        career = now.careers[player.id]
        team = now.team_of(career) or max(career, key=career.__getitem__)
        rated, rows = now.players([player.id], [team], role)
        if not now.ratings.entries.played[rows[0]]:
            raise InputError(f"{player.name} has no match before {now.context.date}. Give a later date.")
        offsets, variances = offsets + rated.offsets, variances + rated.variances
        named |= {
            name: player.name,
            f"{name}_team": team,
            f"{name}_balls": int(now.ratings.entries.balls[rows[0], role]),
        }
    rates, doubt = now.yardstick.rates(offsets), now.yardstick.doubt(offsets, variances)
    return {
        **named,
        **{
            name: float(values[0])
            for name, values in _with_doubt(rates, doubt).items()
            if "worth" not in name
        },
        "balls_a_wicket": float(100 / rates.wickets[0]),
        "next_ball": dict(zip(CLASSES, now.yardstick.chances(offsets)[0].tolist(), strict=True)),
        **now.about(),
    }


def _standing(typed: Typed, model: ModelName | Model | None) -> Standing:
    known = knowledge(load_model(model))
    now = Standing(known, Context.resolve(typed, known))
    if not now.teams or not now.ratings.entries.played.any():
        raise InputError(
            f"No {now.context.gender}'s {now.context.format.title} match of {now.competition} is rated "
            f"around {now.context.date}. Give another date, competition or format."
        )
    return now


def _with_doubt(rates: Rates, doubt: Rates) -> dict[str, Array]:
    return {
        f"{name}{suffix}": getattr(each, name)
        for name in ("worth", "runs", "wickets")
        for suffix, each in (("", rates), ("_sd", doubt))
    }


def _measured(now: Standing, rated: Rated, listed: Array) -> dict[str, Array]:
    offsets, variances = rated.offsets[listed], rated.variances[listed]
    return _with_doubt(now.yardstick.above_average(offsets), now.yardstick.doubt(offsets, variances))


def _players(now: Standing, table: str) -> pl.DataFrame:
    names, role = now.known.names, BATTING if table == "batters" else BOWLING
    teams = {key: team for key, career in now.careers.items() if (team := now.team_of(career))}
    if not teams:
        return pl.DataFrame()
    rated, rows = now.players(list(teams), list(teams.values()), role)
    balls = now.ratings.entries.balls[rows, role].astype(int)
    if not (listed := now.active(rows) & (balls >= MIN_BALLS)).any():
        return pl.DataFrame()
    columns = _measured(now, rated, listed)
    columns["worth"] *= 1 if role == BATTING else -1
    found = pl.DataFrame({"id": list(teams), "team": list(teams.values())}).filter(listed)
    found = found.with_columns(**columns, balls=balls[listed], **now.seen(rows[listed]))
    found = found.sort("worth", "id", descending=True)
    return found.insert_column(0, pl.Series("name", list(map(names.player_name, found["id"])), pl.String))


def _grounds(now: Standing) -> pl.DataFrame:
    """Those at which the competition's teams have played, lately."""
    grounds = now.known.names.grounds()
    cards, keys = now.read([None] * len(grounds), [each.key for each in grounds], [UNKNOWN] * len(grounds))
    rated = Rated.of(AROUND, cards.ground - now.average.ground, now.variance(keys.ground, BATTING, "ground"))
    if not (listed := now.active(keys.ground) & [each.key in now.visited for each in grounds]).any():
        return pl.DataFrame()
    found = pl.DataFrame({"name": [each.name for each in grounds]}).filter(listed)
    found = found.with_columns(**_measured(now, rated, listed), **now.seen(keys.ground[listed]))
    return found.sort("worth", "name", descending=True)


def _teams(now: Standing) -> pl.DataFrame:
    count, table = len(now.teams), now.ratings
    cards, keys = now.read(now.teams, [None] * count, [UNKNOWN] * count)
    rows, tuned = keys.teams[:, 0], table.settings.strength
    if not (listed := now.active(rows)).any():
        return pl.DataFrame()
    share = listed / listed.sum()
    strength = (cards.team_strength + cards.eleven_strength)[:, 0]
    years = np.minimum((now.day - table.entries.day[rows]) / YEAR, LONGEST_GAP)
    drift = tuned.nation_drift if now.competition == INTERNATIONALS else tuned.club_drift
    covariance = table.covariance[np.ix_(*[table.team_numbers(rows)] * 2)] + np.diag(years * drift**2)
    variance = np.diag(covariance) - 2 * covariance @ share + share @ covariance @ share
    runs = (now.yardstick.total + CUSHION) * (tuned.one_day if now.context.format is ODI else 1)
    batting, bowling = (
        now.yardstick.above_average(
            offsets_of((cards.sides + cards.eleven)[:, 0, role] - now.usual(role), AROUND)
        )
        for role in (BATTING, BOWLING)
    )
    columns = {
        "name": now.teams,
        "margin": runs * (strength - strength @ share),
        "margin_sd": runs * np.sqrt(np.maximum(variance, 0)),
        "runs_scored": batting.runs,
        "wickets_lost": batting.wickets,
        "runs_conceded": bowling.runs,
        "wickets_taken": bowling.wickets,
    }
    return pl.DataFrame(columns | now.seen(rows)).filter(listed).sort("margin", "name", descending=True)
