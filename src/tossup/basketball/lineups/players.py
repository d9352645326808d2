"""A table of player seasons, with an estimate wherever it lacks a measure."""

import re
from typing import NamedTuple

import polars as pl

from tossup.basketball.strength.measures import FREE_THROW
from tossup.common.cells import Cells
from tossup.common.errors import InputError

POSITIONS = ("PG", "SG", "SF", "PF", "C")
GROUPS = {"G": ("PG", "SG"), "F": ("SF", "PF"), "ANY": POSITIONS, **{each: (each,) for each in POSITIONS}}
_ROLES = {
    "PURE PG": "PG",
    "SCORING PG": "PG",
    "COMBO G": "PG SG",
    "WING G": "SG SF",
    "WING F": "SF PF",
    "STRETCH 4": "PF",
    "GUARD": "G",
    "FORWARD": "F",
    "CENTER": "C",
    "CENTRE": "C",
}
_TEXT = {"player": ("player_name", "name"), "team": ("tm", "school"), "position": ("pos", "role")}
_NUMBERS = {
    "season": ("year",),
    "games": ("g", "gp"),
    "minutes": ("mp", "min", "mpg"),
    "salary": (),
    "offence": ("ortg", "off_rating", "offensive_rating"),
    "defence": ("drtg", "def_rating", "defensive_rating"),
    "usage": ("usg", "usg_pct"),
    "pace": (),
    "turnover_rate": ("to_per", "tov_pct"),
    "shooting": ("efg", "efg_pct"),
    "three_point_rate": ("tp_per", "fg3_pct", "3p_pct"),
    "rebounds": ("trb", "treb", "reb"),
    "steals": ("stl",),
    "blocks": ("blk",),
    "assists": ("ast",),
    "points": ("pts",),
    "tov": (),
    "fga": (),
    "fta": (),
    "drb": ("dreb",),
}
# Named only so that Basketball Reference's "AST%" is not taken for "AST".
_RATES = dict.fromkeys(("ast_pct", "trb_pct", "drb_pct", "stl_pct", "blk_pct", "min_pct"), ())
_USUAL_RANGE, _RANGES = (0, 10_000), {"salary": (0, 1e12), "offence": (-1000, 1000), "defence": (-1000, 1000)}
_POSSESSIONS = 80  # of a team in 40 minutes
_STOP = 1.1  # points that a stop saves
_ASSIST = 0.5  # of a possession, which yields two points


def _per_40(value: pl.Expr) -> pl.Expr:
    return 40 * value / pl.col("minutes")


def league_mean(value: pl.Expr) -> pl.Expr:
    """Weighted by minutes played."""
    weight = pl.when(value.is_finite()).then(pl.col("minutes") * pl.col("games").fill_null(1))
    return (value * weight).sum() / weight.sum()


_PLAYS = pl.col("fga") + FREE_THROW * pl.col("fta") + pl.col("tov")
_STOPS = _per_40(pl.col("steals") + 0.6 * pl.col("blocks") + 0.25 * pl.col("drb"))
_ESTIMATES = {
    "offence": (
        100 * (pl.col("points") + 2 * _ASSIST * pl.col("assists")) / (_PLAYS + _ASSIST * pl.col("assists")),
        "points and assists for each play used",
    ),
    "defence": (
        league_mean(pl.col("offence")) - 100 * _STOP * (_STOPS - league_mean(_STOPS)) / _POSSESSIONS,
        "steals, blocks and defensive rebounds",
    ),
    "usage": (20 * _per_40(_PLAYS) / league_mean(_per_40(_PLAYS)), "plays used a minute"),
    "turnover_rate": (100 * pl.col("tov") / _PLAYS, "turnovers for each play used"),
    "pace": (
        pl.col("usage") / 100 * _POSSESSIONS + _per_40(pl.col("assists")),
        "plays used or assisted in 40 minutes",
    ),
}


class Players(NamedTuple):
    table: pl.DataFrame
    estimated: dict[str, str]  # by measure: what it was estimated from


def read_players(source: object, season: int | None) -> Players:
    """One season's players, by default the latest's. Counts are per game."""
    cells = Cells.read(source, _TEXT | _NUMBERS | _RATES, "player")
    table = pl.DataFrame(
        [
            cells.text("player", needed=True),
            cells.text("team"),
            cells.text("position"),
            cells.mapped("position", _eligible, pl.String).alias("eligible"),
            cells.integers("season", 1900, 2200, needed=False),
            *(cells.numbers(name, *_RANGES.get(name, _USUAL_RANGE)) for name in _NUMBERS if name != "season"),
        ]
    )
    if not cells.has("minutes"):
        raise InputError("The players have no minutes. Add a column of minutes a game, named minutes or MP.")
    seasons = table["season"].drop_nulls().unique().cast(pl.Int64).to_list()
    if season is not None and season not in seasons:
        span = f"Give one from {min(seasons)} to {max(seasons)}" if seasons else "Leave the season out"
        raise InputError(f"There are no players of season {season}. {span}.")
    if seasons:
        table = table.filter(season=season or max(seasons))
    combined = pl.col("team").str.contains(r"^(TOT|\dTM)$").fill_null(False)  # a traded player's whole season
    table = table.filter(combined | ~combined.any().over("player")).unique(
        ["player", "team"], keep="first", maintain_order=True
    )
    estimated = {}
    for name, (estimate, basis) in _ESTIMATES.items():
        if not table[name].count():
            table = table.with_columns(pl.when(estimate.is_finite()).then(estimate).alias(name))
            if not table[name].count():
                lacking = [
                    each for each in dict.fromkeys(estimate.meta.root_names()) if not table[each].count()
                ]
                raise InputError(
                    f"The players have no {name}, nor {', '.join(lacking)} to estimate it from. Add either."
                )
            estimated[name] = basis
    if table.select(pl.col("usage").max() <= 1).item():
        table = table.with_columns(pl.col("usage") * 100)
    return Players(table, estimated)


def _eligible(position: str) -> str:
    """The positions that a player can fill, with spaces between."""
    parts = _ROLES.get(position.upper()) or " ".join(
        _ROLES.get(each, each) for each in re.split(r"\W+", position.upper())
    )
    if strange := [each for each in parts.split() if each not in GROUPS]:
        raise InputError(
            f'No position "{strange[0][:40]}". Give {", ".join(POSITIONS)}, G or F, or several as in PG-SG.'
        )
    return " ".join(each for part in parts.split() for each in GROUPS[part])
