"""From a request to a line-up."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import polars as pl

from tossup.basketball.lineups.optimiser import optimise
from tossup.basketball.lineups.players import GROUPS, POSITIONS, league_mean, read_players
from tossup.basketball.lineups.rules import by_rules
from tossup.common.errors import InputError
from tossup.common.names import ambiguous, checked, contains, fold, prefer, suggestions, unknown

METHODS = ("optimal", "rules")
MAX_SLOTS, MAX_PLAYERS = 15, 20_000
_REPLACEMENT = (
    15  # points per 100 possessions below average at which a team could use a player's plays anyway
)
_SHOWN = (
    "player",
    "team",
    "position",
    "games",
    "minutes",
    "salary",
    "offence",
    "defence",
    "rebounds",
    "turnover_rate",
    "pace",
    "shooting",
    "attack",
    "defend",
    "value",
)


@dataclass(frozen=True)
class Lineup:
    players: pl.DataFrame
    method: str
    candidates: int
    estimated: dict[str, str]  # by measure that the file lacks: what it was estimated from
    trade_off: pl.DataFrame | None  # the best line-up at each weight on offence

    def to_dict(self) -> dict[str, Any]:
        return {
            "method": self.method,
            "candidates": self.candidates,
            "players": self.players.to_dicts(),
            "totals": _totals(self.players),
            "estimated": self.estimated,
            "trade_off": None if self.trade_off is None else self.trade_off.to_dicts(),
        }


def lineup(
    source: object,
    *,
    method: str = METHODS[0],
    season: int | None = None,
    team: str | None = None,
    positions: Sequence[str] | str = POSITIONS,
    cap: float | None = None,
    min_minutes: float = 15,
    min_games: int = 10,
    lock: Sequence[str] = (),
    exclude: Sequence[str] = (),
    offence: float = 0.5,
    trade_off: bool = False,
) -> Lineup:
    """Choose players for the most value: 2 * (offence * attack + (1 - offence) * defend).

    `attack` and `defend` are points added per 100 team possessions. A lock overrides the minimums.
    """
    slots = (
        (positions.replace(",", " ") if isinstance(positions, str) else " ".join(positions)).upper().split()
    )
    _refuse_bad_options(method, slots, cap, offence)
    if method == "rules" and (
        cap is not None or lock or trade_off or tuple(slots) != POSITIONS or offence != 0.5
    ):
        raise InputError("The published rules take no cap, lock, positions or weight. Use --method optimal.")
    players, estimated = read_players(source, season)
    if len(players) > MAX_PLAYERS:
        raise InputError(
            f"The season has {len(players):,} players, and the limit is {MAX_PLAYERS:,}. Trim the file."
        )
    players = players.with_row_index("row").with_columns(
        attack=pl.col("usage") / 100 * (pl.col("offence") - league_mean(pl.col("offence")) + _REPLACEMENT)
        - _REPLACEMENT / 5,
        defend=league_mean(pl.col("defence")) - pl.col("defence"),
    )
    if "defence" not in estimated:  # a published rating is of all five players on the floor
        players = players.with_columns(pl.col("defend") / 5)
    on_team = pl.lit(True) if team is None else pl.col("team") == _team(players, team)
    locked, excluded = (
        [_row(players, on_team, name) for name in ([names] if isinstance(names, str) else names)]
        for names in (lock, exclude)
    )
    if both := set(locked) & set(excluded):
        raise InputError(f"{players['player'][min(both)]} is both locked and excluded. Choose one.")
    players = players.with_columns(locked=pl.col("row").is_in(locked))
    regular = (pl.col("minutes") >= min_minutes) & (pl.col("games") >= min_games).fill_null(True)
    filters = {
        "--team": on_team,
        "--min-minutes and --min-games": regular,
        "--exclude": ~pl.col("row").is_in(excluded),
    }
    players = _narrowed(players, filters, len(slots), cap is not None)

    def choose(weight: float) -> pl.DataFrame:
        valued = players.with_columns(value=2 * (weight * pl.col("attack") + (1 - weight) * pl.col("defend")))
        chosen = by_rules(valued) if method == "rules" else optimise(valued, slots, cap)
        roles = pl.DataFrame(chosen, {"role": pl.String, "row": pl.UInt32}, orient="row")
        return roles.join(valued, on="row", maintain_order="left").select("role", *_SHOWN)

    frontier = None
    if trade_off:
        tried = {weight: choose(weight) for weight in (0.0, 0.25, 0.5, 0.75, 1.0)}
        frontier = pl.DataFrame(
            {"weight": weight, **_totals(each), "players": ", ".join(each["player"])}
            for weight, each in tried.items()
        )
    return Lineup(choose(offence), method, len(players), estimated, frontier)


def _refuse_bad_options(method: str, slots: list[str], cap: float | None, offence: float) -> None:
    if method not in METHODS:
        raise InputError(f'No method "{method}". Choose {" or ".join(METHODS)}.')
    if not 1 <= len(slots) <= MAX_SLOTS or any(slot not in GROUPS for slot in slots):
        raise InputError(
            f'Cannot fill "{",".join(slots)[:60]}". Give up to {MAX_SLOTS} of {", ".join(GROUPS)}.'
        )
    if not 0 <= offence <= 1:
        raise InputError(f"The weight on offence is {offence}. Give from 0 to 1.")
    if cap is not None and not cap >= 0:
        raise InputError(f"The salary cap is {cap}. Give 0 or more.")


def _narrowed(players: pl.DataFrame, filters: dict[str, pl.Expr], needed: int, capped: bool) -> pl.DataFrame:
    if capped and not players["salary"].count():
        raise InputError(
            "A salary cap needs salaries, and the file has none. Add a salary column, or leave out --cap."
        )
    complete = pl.all_horizontal(pl.col("attack", "defend", *["salary"] * capped).is_not_null())
    if len(lacking := players.filter("locked", ~complete)):
        raise InputError(
            f"{lacking['player'][0]} is locked but has no rating or no salary. Fill it in, or unlock them."
        )
    filters = {"the need for complete figures": complete, **filters}
    for cause, keep in filters.items():
        players = players.filter(keep | pl.col("locked"))
        if len(players) < needed:
            raise InputError(
                f"After {cause}, {len(players)} players are left for {needed} places. Loosen it."
            )
    return players


def _totals(chosen: pl.DataFrame) -> dict[str, float | None]:
    return {
        name: float(chosen[name].sum()) if chosen[name].count() else None
        for name in ("salary", "attack", "defend")
    }


def _team(players: pl.DataFrame, text: str) -> str:
    teams: list[str] = players["team"].drop_nulls().unique().sort().to_list()
    if not teams:
        raise InputError("The players have no teams. Add a team column, or leave the team out.")
    for each in teams:
        if fold(each) == fold(checked("team", text)):
            return each
    like = suggestions(text, zip(teams, teams, strict=True)) or teams[:3]
    raise InputError(f'No team "{text}". Write it as the file does, such as {" or ".join(like)}.')


def _row(players: pl.DataFrame, on_team: pl.Expr, text: str) -> int:
    """By full name, "Name (Team)" or whole words of one name, preferring the chosen team's players."""
    name = checked("player", text)
    label = pl.format("{} ({})", "player", pl.col("team").fill_null(""))
    everyone = players.select("row", "player", label=label, own=on_team).to_dicts()
    exact = [each for each in everyone if fold(name) in (fold(each["player"]), fold(each["label"]))]
    found = prefer(
        exact or [each for each in everyone if contains(each["player"], name)], lambda each: each["own"]
    )
    if not found:
        raise unknown("player", name, ((each["player"], each["player"]) for each in everyone))
    if len(found) > 1:
        raise ambiguous("player", name, [each["label"] for each in found], "Give one as it is written here.")
    return int(found[0]["row"])
