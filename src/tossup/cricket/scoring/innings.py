"""The running tally of one innings, kept from deliveries in Cricsheet's layout."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from tossup.cricket.data.scorebook import NOT_OUT
from tossup.cricket.formats import HUNDRED, Format
from tossup.cricket.state.balls import ALL_OUT, BOWLERS
from tossup.cricket.state.notation import overs_text

Json = dict[str, Any]

BOWLERS_WICKETS = ("bowled", "caught", "caught and bowled", "lbw", "stumped", "hit wicket")
_SHORT = {"wides": "wd", "noballs": "nb", "byes": "b", "legbyes": "lb", "penalty": "p"}


@dataclass
class Batting:
    runs: int = 0
    balls: int = 0
    fours: int = 0
    sixes: int = 0
    how_out: str | None = None


@dataclass
class Bowling:
    balls: int = 0
    runs: int = 0
    wickets: int = 0


class Mark(NamedTuple):
    """How the innings stood before a delivery, with the length and target that were in force then."""

    runs: int
    wickets: int
    balls: int
    length: int
    target: int  # 0 when setting one


@dataclass
class Innings:
    team: str
    format: Format
    length: int  # legal balls
    target: int = 0
    super_over: bool = False
    penalties: dict[str, int] = field(default_factory=lambda: {"pre": 0, "post": 0})
    overs: list[list[Json]] = field(default_factory=list)
    marks: list[Mark] = field(default_factory=list)
    batting: dict[str, Batting] = field(default_factory=lambda: defaultdict(Batting))
    bowling: dict[str, Bowling] = field(default_factory=lambda: defaultdict(Bowling))
    striker: str | None = None
    non_striker: str | None = None
    bowler: str | None = None
    scored: int = 0
    wickets: int = 0
    over_balls: int = 0
    over_open: bool = False
    free_hit: bool = False
    closed: bool = False

    @property
    def runs(self) -> int:
        return self.scored + sum(self.penalties.values())

    @property
    def balls(self) -> int:
        """Legal balls as the umpire counts them: an over that has been called is a whole one."""
        over = self.format.balls_per_over
        return (len(self.overs) - self.over_open) * over + min(self.over_balls, over - 1)

    @property
    def balls_left(self) -> int:
        return max(self.length - self.balls, 0)

    @property
    def all_out(self) -> bool:
        return self.closed or self.wickets >= (2 if self.super_over else ALL_OUT)

    @property
    def ended(self) -> bool:
        return self.all_out or not self.balls_left or 0 < self.target <= self.runs

    @property
    def mark(self) -> Mark:
        return Mark(self.runs, self.wickets, self.balls, self.length, self.target)

    @property
    def resting(self) -> set[str]:
        """Who may not bowl this over. In the Hundred a bowler may take two in a row."""
        done = self.overs[: len(self.overs) - self.over_open]
        run = 2 if self.format is HUNDRED else 1
        bowled = [{ball["bowler"] for ball in over} for over in done[-run:]]
        return set.intersection(*bowled) if len(bowled) == run else set()

    def quota_left(self, bowler: str) -> int:
        over = self.format.balls_per_over
        quota = -(-self.length // (BOWLERS * over)) * over
        return max(quota - self.bowling.get(bowler, Bowling()).balls, 0)

    def record(self, ball: Json, ends_over: bool | None = None) -> None:
        """Add a delivery, and move the batters as its runs and the end of the over would."""
        self.marks.append(self.mark)
        if not self.over_open:
            self.overs.append([])
        self.overs[-1].append(ball)
        extras, hit = defaultdict(int, ball.get("extras") or {}), ball["runs"]["batter"]
        legal = not (extras["wides"] or extras["noballs"])
        self.scored += ball["runs"]["total"]
        self.over_balls += legal
        self.free_hit = bool(extras["noballs"]) or (self.free_hit and not legal)

        batter, bowler = self.batting[ball["batter"]], self.bowling[ball["bowler"]]
        batter.how_out = self.batting[ball["non_striker"]].how_out = None  # one who retired may be back
        batter.runs += hit
        batter.balls += not extras["wides"]
        batter.fours += hit == 4
        batter.sixes += hit == 6
        bowler.balls += legal
        bowler.runs += hit + extras["wides"] + extras["noballs"]

        if ends_over is None:
            ends_over = legal and self.over_balls >= self.format.balls_per_over
        # The Hundred changes ends every ten balls, and the other formats every over.
        change_ends = ends_over and (self.format is not HUNDRED or len(self.overs) % 2 == 0)
        crossed = (hit + extras["byes"] + extras["legbyes"] + max(extras["wides"] - 1, 0)) % 2 == 1
        pair = ball["batter"], ball["non_striker"]
        self.striker, self.non_striker = pair[::-1] if crossed != change_ends else pair
        self.bowler = None if ends_over else ball["bowler"]
        self.over_open, self.over_balls = not ends_over, 0 if ends_over else self.over_balls
        for wicket in ball.get("wickets") or ():
            self.dismiss(wicket["player_out"], wicket["kind"])
            bowler.wickets += wicket["kind"] in BOWLERS_WICKETS

    def dismiss(self, player: str, kind: str) -> None:
        self.batting[player].how_out = kind
        self.wickets += kind not in NOT_OUT
        self.leave(player)

    def leave(self, player: str) -> None:
        self.striker, self.non_striker, self.bowler = (
            None if each == player else each for each in (self.striker, self.non_striker, self.bowler)
        )

    def to_file(self, pending: Json | None = None) -> Json:
        """As a match file has it, with one more delivery if `pending`."""
        overs = list(self.overs)
        if pending:
            overs.append([*(overs.pop() if self.over_open else ()), pending])
        written: Json = {
            "team": self.team,
            "overs": [{"over": number, "deliveries": balls} for number, balls in enumerate(overs)],
        }
        if self.super_over:
            written["super_over"] = True
        elif self.target:
            overs_allowed = float(overs_text(self.length, self.format))
            written["target"] = {"runs": self.target, "overs": overs_allowed}
        if awarded := {when: runs for when, runs in self.penalties.items() if runs}:
            written["penalty_runs"] = awarded
        return written


def list_revisions(innings: Sequence[Innings]) -> list[list[int]]:
    """[delivery, length, target] for the first delivery of the match and for each at which they changed."""
    terms = ([mark.length, mark.target] for played in innings for mark in played.marks)
    revisions: list[list[int]] = []
    for delivery, current in enumerate(terms):
        if not revisions or revisions[-1][1:] != current:
            revisions.append([delivery, *current])
    return revisions


def label(ball: Json) -> str:
    """A delivery as a scorer's shorthand: 0, 4, W, 2wd, 1nb+4."""
    extras = ball.get("extras") or {}
    parts = [f"{extras[kind]}{short}" for kind, short in _SHORT.items() if extras.get(kind)]
    if ball["runs"]["batter"]:
        parts.append(str(ball["runs"]["batter"]))
    if any(wicket["kind"] not in NOT_OUT for wicket in ball.get("wickets") or ()):
        parts.append("W")
    return "+".join(parts) or "0"
