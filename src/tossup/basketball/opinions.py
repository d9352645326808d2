"""What a user knows beyond the results: injuries, set probabilities and market lines."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import polars as pl
from scipy.special import expit

from tossup.basketball.data.kaggle import read_pairings
from tossup.basketball.data.league import Data, League, gender_of
from tossup.basketball.models.model import USUAL_SCALE
from tossup.common.cells import Cells
from tossup.common.errors import InputError

MARKET_WEIGHT = 0.7
MAX_POINTS = 60
MAX_ROWS = 200_000
_WHO = {"team": ("team_a", "team_id", "name"), "opponent": ("team_b", "against"), "gender": (), "season": ()}
_CHANCE = {"probability": ("chance", "win", "prob", "pred")}

Pairs = dict[tuple[int, int], float]
"""The first team's chance, with each pair both ways round."""


@dataclass
class Opinions:
    """For one league and season."""

    points: dict[int, float] = field(default_factory=dict)
    fixed: Pairs = field(default_factory=dict)
    market: Pairs = field(default_factory=dict)
    market_weight: float = MARKET_WEIGHT
    submitted: Pairs | None = None  # forecasts made elsewhere, which take the model's place


class Scope(NamedTuple):
    """What is being forecast. A row with no gender or season is for these leagues and the last season."""

    data: Data
    leagues: list[League]
    seasons: list[int]


def read_opinions(
    scope: Scope, adjustments: object = None, lines: object = None, market_weight: float = MARKET_WEIGHT
) -> Mapping[tuple[str, int], Opinions]:
    """By league and season."""
    if not 0 <= market_weight <= 1:
        raise InputError(f"The market's weight is {market_weight}. Give from 0 to 1.")
    found: dict[tuple[str, int], Opinions] = {}
    for source, columns, enter in (
        (adjustments, {"points": ("adjustment",)}, _adjust),
        (lines, {"spread": ("line",), "moneyline": (), "opponent_moneyline": ()}, _price),
    ):
        if source is None:
            continue
        cells = Cells.read(source, _WHO | _CHANCE | columns, "team")
        cells = of_seasons(cells, scope.seasons)
        for number, row in enumerate(_rows(cells)):
            try:
                league = _league(scope, row)
                team, other = (row[name] and league.team(row[name]) for name in ("team", "opponent"))
                if team == other:
                    raise InputError("a team plays itself. Name its opponent.")
                key = league.name, row["season"] or max(scope.seasons)
                enter(found.setdefault(key, Opinions(market_weight=market_weight)), team, other, row)
            except InputError as error:
                raise cells.error(number, str(error)) from None
    return found


def of_seasons(cells: Cells, seasons: list[int]) -> Cells:
    """The rows of these seasons or of none. A file that is all of other seasons is a mistake."""
    given = cells.integers("season", 1900, 2200, needed=False)
    wanted = given.is_in(seasons).fill_null(True)
    if len(wanted) and not wanted.any():
        raise cells.error(
            0,
            f"the season is {given[0]}, and no row is of {' or '.join(map(str, seasons))}. "
            "Give that season's file, or change the season.",
        )
    return Cells(cells.table.filter(wanted), cells.source)


def read_submission(source: object) -> dict[int, Pairs]:
    """By season."""
    pairs, cells = read_pairings(source)
    found: dict[int, Pairs] = {}
    for (season, a, b, _), chance in zip(pairs.rows(), cells.numbers("Pred", 0, 1, needed=True), strict=True):
        chances = found.setdefault(season, {})
        chances[a, b] = chance
        chances.setdefault((b, a), 1 - chance)
    return found


def _rows(cells: Cells) -> Iterator[dict[str, Any]]:
    if len(cells.table) > MAX_ROWS:
        raise cells.error(MAX_ROWS, f"the file passes the limit of {MAX_ROWS:,} rows. Trim it.")
    columns = [
        cells.text("team", needed=True),
        cells.text("opponent"),
        cells.text("gender"),
        cells.integers("season", 1900, 2200, needed=False),
        cells.numbers("probability", 0, 1),
        *(cells.numbers(name, -MAX_POINTS, MAX_POINTS) for name in ("points", "spread")),
        *(cells.numbers(name) for name in ("moneyline", "opponent_moneyline")),
    ]
    return pl.DataFrame(columns).iter_rows(named=True)


def _league(scope: Scope, row: Mapping[str, Any]) -> League:
    if row["gender"]:
        return scope.data.league(gender_of(row["gender"]))
    if league := scope.data.league_with(row["team"]):
        return league
    if len(scope.leagues) > 1:
        raise InputError(
            f'"{row["team"][:40]}" could be men or women. Add a gender column, or give the team\'s id.'
        )
    return scope.leagues[0]


def _adjust(opinions: Opinions, team: int, other: int | None, row: Mapping[str, Any]) -> None:
    given = row["points"] is not None, other is not None, row["probability"] is not None
    if given == (True, False, False):
        opinions.points[team] = opinions.points.get(team, 0) + row["points"]
    elif other is not None and given == (False, True, True):
        _set(opinions.fixed, team, other, row["probability"])
    else:
        raise InputError(
            "the row is neither kind of adjustment. Give points alone, or an opponent and a probability."
        )


def _price(opinions: Opinions, team: int, other: int | None, row: Mapping[str, Any]) -> None:
    odds = [row["moneyline"], row["opponent_moneyline"]]
    if other is None:
        raise InputError("a line needs two teams. Give the opponent.")
    if row["probability"] is not None:
        chance = row["probability"]
    elif None not in odds:
        if min(map(abs, odds)) < 100:
            raise InputError(
                "a moneyline is between -100 and 100. Give American odds, such as -150 and +130."
            )
        own, theirs = (100 / (100 + each) if each > 0 else each / (each - 100) for each in odds)
        chance = own / (own + theirs)
    elif row["spread"] is not None:
        chance = float(expit(-USUAL_SCALE * row["spread"]))
    else:
        raise InputError("there is no price. Give a spread, a probability or both moneylines.")
    _set(opinions.market, team, other, chance)


def _set(pairs: Pairs, team: int, other: int, chance: float) -> None:
    if (team, other) in pairs:
        raise InputError("this game is there twice. Keep one row for each.")
    pairs[team, other], pairs[other, team] = chance, 1 - chance
