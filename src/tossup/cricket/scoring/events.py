"""What a scorer can write down. A match is its `Setup` and a list of these events."""

from dataclasses import dataclass
from typing import ClassVar, Literal

Dismissal = Literal[
    "bowled",
    "caught",
    "caught and bowled",
    "lbw",
    "stumped",
    "run out",
    "hit wicket",
    "obstructing the field",
    "hit the ball twice",
]


class Strict:
    """Where pydantic reads one of these from JSON, a misspelt field is an error."""

    __pydantic_config__: ClassVar = {"extra": "forbid"}


@dataclass(frozen=True, kw_only=True)
class Setup(Strict):
    """`batting` bats first. A name that starts with + is a newcomer's, and is taken as typed."""

    batting: str | None = None
    bowling: str | None = None
    batting_eleven: list[str] | str | None = None
    bowling_eleven: list[str] | str | None = None
    toss_winner: str | None = None
    format: str | None = None
    gender: str | None = None
    date: str | None = None
    competition: str | None = None
    venue: str | None = None
    max_overs: int | None = None
    g50: int | None = None


@dataclass(frozen=True, kw_only=True)
class Ball(Strict):
    """One delivery. `runs` are off the bat, and `wides` includes the one for the wide itself."""

    type: Literal["ball"] = "ball"
    runs: int = 0
    wides: int = 0
    no_balls: int = 0
    byes: int = 0
    leg_byes: int = 0
    wicket: Dismissal | None = None
    player_out: str | None = None  # by default the striker
    striker: str | None = None
    non_striker: str | None = None
    bowler: str | None = None
    ends_over: bool | None = None  # only when the umpire miscounts


@dataclass(frozen=True, kw_only=True)
class Players(Strict):
    """Who takes part in the next ball. Naming the non-striker as striker swaps the batters."""

    type: Literal["players"] = "players"
    striker: str | None = None
    non_striker: str | None = None
    bowler: str | None = None


@dataclass(frozen=True, kw_only=True)
class Retire(Strict):
    """A batter leaves between balls, and may come back unless `out`."""

    type: Literal["retire"] = "retire"
    player: str
    out: bool = False


@dataclass(frozen=True, kw_only=True)
class Substitute(Strict):
    """A replacement who may bat and bowl."""

    type: Literal["substitute"] = "substitute"
    team: str
    incoming: str
    outgoing: str
    reason: Literal["impact_player", "concussion_substitute", "injury_substitute"] = "impact_player"


@dataclass(frozen=True, kw_only=True)
class Penalty(Strict):
    """Runs awarded to either side."""

    type: Literal["penalty"] = "penalty"
    team: str
    runs: int = 5


@dataclass(frozen=True, kw_only=True)
class Rain(Strict):
    """The innings' new length, the officials' revised winning score, or both."""

    type: Literal["rain"] = "rain"
    overs: str | float | None = None
    target: int | None = None


@dataclass(frozen=True, kw_only=True)
class Close(Strict):
    """The innings ends because nobody else can bat."""

    type: Literal["close"] = "close"


@dataclass(frozen=True, kw_only=True)
class SuperOver(Strict):
    """A tie goes to a super over."""

    type: Literal["super_over"] = "super_over"


@dataclass(frozen=True, kw_only=True)
class Abandon(Strict):
    """The match ends with no result. A super over that is abandoned leaves the tie."""

    type: Literal["abandon"] = "abandon"


Event = Ball | Players | Retire | Substitute | Penalty | Rain | Close | SuperOver | Abandon
