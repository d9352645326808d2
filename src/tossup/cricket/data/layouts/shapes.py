"""The parts from which the readers build a match in the shape of Cricsheet's JSON."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple

from tossup.cricket.data.rejection import BadMatchError
from tossup.cricket.data.scorebook import NOT_OUT

type Shape = dict[str, Any]

IPL = {"event": "Indian Premier League"}


class PendingMatch(NamedTuple):
    """A match that is built on demand, so that an error in it affects no other match."""

    match_id: str
    layout: str  # one of `editions.LAYOUTS`
    build: Callable[[], Shape]


class Ball(NamedTuple):
    innings: int
    team: str
    over: int
    number: int  # within the over; 0 if the file does not number its balls
    delivery: Shape


class InningsTotal(NamedTuple):
    runs: int
    wickets: int
    overs: int  # started
    last_over_balls: int  # legal
    last_ball_runs: int

    @property
    def may_be_all_out(self) -> bool:
        """A side with a batter absent or hurt is all out for nine."""
        return self.wickets >= 9


def compute_total(innings: Shape) -> InningsTotal:
    deliveries = [delivery for over in innings["overs"] for delivery in over["deliveries"]]
    runs = [int(delivery["runs"]["total"]) for delivery in deliveries]
    return InningsTotal(
        sum(runs) + sum(map(int, (innings.get("penalty_runs") or {}).values())),
        sum(wicket["kind"] not in NOT_OUT for delivery in deliveries for wicket in delivery["wickets"]),
        len(innings["overs"]),
        sum(map(is_legal, innings["overs"][-1]["deliveries"])) if deliveries else 0,
        runs[-1] if deliveries else 0,
    )


def is_legal(delivery: Shape) -> bool:
    extras = delivery.get("extras")
    return not extras or not ("wides" in extras or "noballs" in extras)


@lru_cache(maxsize=1024)
def parse_count(text: str | None, name: str) -> int:
    """Parse a non-negative integer. An empty cell is 0, and `name` identifies the value in an error."""
    try:
        number = float((text or "0").removesuffix(",0"))
    except ValueError:
        number = -1.0
    if number < 0 or not number.is_integer():
        raise BadMatchError("bad_field", f'{name} is "{str(text)[:40]}", which is not a whole number')
    return int(number)


def group_innings(balls: Iterable[Ball]) -> list[Shape]:
    """Group balls into innings and overs, in stable order. Any innings after the second is a super over."""
    innings: list[Shape] = []
    ordered = sorted(balls, key=attrgetter("innings", "over"))
    for (_, team), innings_balls in groupby(ordered, attrgetter("innings", "team")):
        overs = [
            {"over": number, "deliveries": [ball.delivery for ball in over_balls]}
            for number, over_balls in groupby(innings_balls, attrgetter("over"))
        ]
        innings.append({"team": team, "overs": overs, "super_over": len(innings) >= 2})
    return innings
