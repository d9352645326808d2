"""Cricsheet's JSON, versions 1.0 to 1.2: the fields that forecasts need. All others are ignored."""

import codecs
import datetime
import re
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from tossup.cricket.data import limits
from tossup.cricket.data.rejection import BadMatchError

MULTI_DAY = ("Test", "MDM")

BallRuns = Annotated[int, Meta(ge=0, le=limits.MAX_RUNS_A_BALL)]
Penalty = Annotated[int, Meta(ge=0, le=limits.MAX_PENALTY)]
Total = Annotated[int, Meta(ge=0, le=limits.MAX_TOTAL)]


class Record(Struct, gc=False):
    """Decoded JSON holds no cycles, so the collector need not track its millions of objects."""


class Runs(Record):
    batter: BallRuns
    total: int
    extras: int | None = None


class Extras(Record):
    wides: BallRuns = 0
    noballs: BallRuns = 0
    byes: BallRuns = 0
    legbyes: BallRuns = 0
    penalty: Penalty = 0


class Wicket(Record):
    player_out: str
    kind: str


class Replacement(Record):
    team: str
    incoming: str = msgspec.field(name="in")
    outgoing: str = msgspec.field(name="out")


class Replacements(Record):
    match: tuple[Replacement, ...] = ()


class Delivery(Record):
    batter: str
    non_striker: str
    bowler: str
    runs: Runs
    extras: Extras | None = None
    wickets: list[Wicket] | None = None
    replacements: Replacements | None = None


class Over(Record):
    over: int
    deliveries: tuple[Delivery, ...] = ()


class Target(Record):
    runs: Annotated[int, Meta(ge=1, le=limits.MAX_TOTAL)] | None = None
    overs: Annotated[float, Meta(gt=0, le=100)] | None = None


class PenaltyRuns(Record):
    pre: Penalty = 0
    post: Penalty = 0


class Powerplay(Record):
    """Deliveries are written as over.ball, with overs counted from 0 and extras numbered."""

    start: float | None = msgspec.field(name="from", default=None)
    end: Annotated[float, Meta(ge=0, le=1000)] | None = msgspec.field(name="to", default=None)


class Innings(Record):
    team: str
    overs: tuple[Over, ...] = ()
    target: Target | None = None
    penalty_runs: PenaltyRuns | None = None
    powerplays: list[Powerplay] | None = None
    super_over: bool = False


class Margin(Record):
    runs: Total | None = None
    wickets: Annotated[int, Meta(ge=0, le=10)] | None = None


class Outcome(Record):
    winner: str | None = None
    result: Literal["tie", "no result"] | None = None
    by: Margin | None = None
    method: str | None = None
    eliminator: str | None = None
    bowl_out: str | None = None


class Toss(Record):
    winner: str | None = None
    decision: Literal["bat", "field"] | None = None


class Event(Record):
    name: str | None = None


class Registry(Record):
    people: dict[str, str] = {}


class Kind(Record):
    match_type: str


class Info(Kind):
    teams: tuple[str, str]
    dates: Annotated[list[datetime.date], Meta(min_length=1)]
    gender: Literal["male", "female"]
    balls_per_over: int = 6
    overs: Annotated[int, Meta(ge=1)] | None = None
    team_type: str | None = None
    event: Event | str | None = None
    season: str | int | None = None
    venue: str | None = None
    city: str | None = None
    toss: Toss | None = None
    outcome: Outcome | None = None
    players: dict[str, list[str]] | None = None
    registry: Registry | None = None


class Edition(Record):
    data_version: Annotated[str, Meta(max_length=40)] | float | None = None
    revision: Annotated[int, Meta(ge=0, lt=2**31)] | None = None


class Revision(Record, array_like=True):
    """The innings length and the target that are in force from one delivery of the match, counted from 0."""

    delivery: Annotated[int, Meta(ge=0, lt=2**15)]
    length: Annotated[int, Meta(ge=1, lt=2**15)]
    target: Total  # 0 in a first innings


class ScorerData(Record):
    """What tossup's scorer adds to a file."""

    revisions: Annotated[list[Revision], Meta(max_length=2**15)] = []


class Match(Record):
    info: Info
    innings: list[Innings] | None = None
    meta: Edition | None = None
    tossup: ScorerData | None = None


class Heading(Record):
    info: Kind


_MATCH_TYPE = re.compile(rb'"match_type"\s*:\s*"(\w*)"')


def decode(data: bytes) -> Match | None:
    """The match in a file's bytes, or None for a multi-day match."""
    data = data.removeprefix(codecs.BOM_UTF8)
    # A glance at the text spares building the innings of a multi-day match; the heading confirms it.
    glance = _MATCH_TYPE.search(data)
    if glance and glance[1].decode() in MULTI_DAY and _decode(data, Heading).info.match_type in MULTI_DAY:
        return None
    match = _decode(data, Match)
    return None if match.info.match_type in MULTI_DAY else match


def _decode[Shape](data: bytes, shape: type[Shape]) -> Shape:
    try:
        return msgspec.json.decode(data, type=shape)
    except msgspec.ValidationError as error:
        raise BadMatchError("bad_field", str(error)) from None
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise BadMatchError("not_json", f"The file is not whole, valid JSON: {error}") from None
