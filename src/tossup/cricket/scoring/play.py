"""How a match stands after each event. Names here are already resolved."""

from dataclasses import dataclass, field

from tossup.common.errors import InputError
from tossup.cricket.data import limits
from tossup.cricket.data.scorebook import NOT_OUT
from tossup.cricket.formats import BY_NAME
from tossup.cricket.placeholders import format_placeholder
from tossup.cricket.prematch.entry import ELEVEN
from tossup.cricket.scoring import events, laws
from tossup.cricket.scoring.heading import Heading
from tossup.cricket.scoring.innings import Innings, Json
from tossup.cricket.state import notation
from tossup.cricket.state.balls import ALL_OUT, BOWLERS
from tossup.cricket.state.par import Par, resources

MAX_PLAYERS = limits.MAX_SQUAD - 2
"""For one side. A forecast needs two more places, for batters who are not yet known."""


@dataclass
class Side:
    team: str
    listed: bool  # the eleven was given
    players: list[str]  # all who are known to be in the match
    replaced: set[str] = field(default_factory=set)
    penalty: int = 0  # awarded before it bats

    @property
    def on_field(self) -> list[str]:
        return [each for each in self.players if each not in self.replaced]

    @property
    def unnamed(self) -> list[str]:
        """What stands in the book for players whom the scorer does not name."""
        return (
            [] if self.listed else [format_placeholder(self.team, number) for number in range(1, ELEVEN + 1)]
        )

    def enrol(self, player: str) -> None:
        if player not in self.players:
            if len(self.players) == MAX_PLAYERS:
                raise InputError(
                    f"{self.team} already have {MAX_PLAYERS} players in the book. Name one of them."
                )
            self.players.append(player)


class Play:
    def __init__(self, heading: Heading) -> None:
        self.heading, self.format = heading, BY_NAME[heading.format]
        self.sides = [
            Side(team, bool(eleven), list(eleven))
            for team, eleven in zip(heading.teams, heading.elevens, strict=True)
        ]
        self.scheduled = heading.overs * self.format.balls_per_over
        self.innings = [Innings(heading.teams[0], self.format, self.scheduled)]
        self.resources = [resources(self.scheduled, 0), 0.0]  # each side's, less what rain has taken
        self.awaiting_target = self.revised = self.abandoned = self.rained_off = False
        self.substitutions: list[Json] = []  # to be written on the next delivery
        self._settle()

    @property
    def now(self) -> Innings:
        return self.innings[-1]

    @property
    def side(self) -> int:
        """The batting side."""
        return self.heading.teams.index(self.now.team)

    @property
    def finished(self) -> bool:
        return self.abandoned or (self.now.ended and not self.awaiting_target)

    @property
    def tied(self) -> bool:
        return self.finished and not self.abandoned and self.now.runs == self.now.target - 1

    @property
    def par(self) -> Par | None:
        """During the chase."""
        if len(self.innings) != 2:
            return None
        return Par(self.innings[0].runs, self.resources[0], self.resources[1], self.heading.g50)

    @property
    def outcome(self) -> Json | None:
        """As a match file has it, or None while the match goes on."""
        now, tie_break = self.now, self.now.super_over
        if not (self.finished or tie_break):
            return None
        if self.abandoned and not tie_break:
            return {"result": "no result"}
        method = {"method": "D/L"} if self.revised else {}
        if self.tied or self.abandoned or not self.finished:
            return {"result": "tie", **method}
        chased = now.runs >= now.target
        winner = now.team if chased else self.heading.teams[1 - self.side]
        if tie_break:
            return {"result": "tie", "eliminator": winner, **method}
        by_wickets = chased and not self.rained_off
        by = {"wickets": ALL_OUT - now.wickets} if by_wickets else {"runs": abs(now.target - 1 - now.runs)}
        return {"winner": winner, "by": by, **method}

    def can_bat(self) -> list[str]:
        """Who could come in, in order: those yet to bat, and then any who retired hurt."""
        now, side = self.now, self.sides[self.side]
        known = side.on_field if side.listed else side.unnamed[len(now.batting) :] + side.on_field
        waiting = [each for each in dict.fromkeys(known) if each not in (now.striker, now.non_striker)]
        back = [each for each in waiting if each in now.batting and now.batting[each].how_out in NOT_OUT]
        return [each for each in waiting if each not in now.batting] + back

    def apply(self, event: events.Event) -> None:
        """Raises `InputError` for what cannot happen, and the play may then be half changed."""
        if self.finished and not isinstance(event, events.SuperOver):
            tie = " or start a super over" * self.tied
            raise InputError(f"The match is over. Undo the last entry{tie}.")
        match event:
            case events.Ball():
                self._place(event)
                self._bowl(event)
            case events.Players():
                self._place(event)
            case events.Retire():
                self._retire(event)
            case events.Substitute():
                self._substitute(event)
            case events.Penalty():
                self._award(event)
            case events.Rain():
                self._rain(event)
            case events.Close():
                self._require_play("close the innings")
                self.now.closed = True
            case events.SuperOver():
                self._start_super_over()
            case events.Abandon():
                self.abandoned = True
        if self.now.runs >= notation.MAX_RUNS:
            raise InputError(f"The score is past the limit of {notation.MAX_RUNS - 1} runs. Check it.")
        self._settle()

    def _settle(self) -> None:
        """Start the reply when it is due, and fill the empty places at the crease."""
        if self.now.ended and not self.now.target and not self.abandoned:
            self._start_reply()
        now, fielding = self.now, self.sides[1 - self.side]
        if self.awaiting_target and (par := self.par):
            now.target = min(par.target, notation.MAX_RUNS)
        if self.finished:
            return
        for end in ("striker", "non_striker"):
            if getattr(now, end) is None:
                setattr(now, end, next((each for each in self.can_bat() if each not in now.batting), None))
        if now.bowler is None and set(fielding.players) <= set(fielding.unnamed):
            now.bowler = fielding.unnamed[-1 - (len(now.overs) - now.over_open) % BOWLERS]

    def _start_reply(self) -> None:
        first, chasing = self.now, self.sides[1 - self.side]
        reply = Innings(chasing.team, self.format, first.length, first.runs + 1, first.super_over)
        self.innings.append(reply)
        if not first.super_over:
            reply.penalties["pre"] = chasing.penalty
            self.resources[1] = resources(reply.length, 0)
            self.awaiting_target = first.length < self.scheduled

    def _start_super_over(self) -> None:
        if not self.tied:
            raise InputError("Only a tie goes to a super over. Finish the match first.")
        if len(self.innings) + 2 > limits.MAX_INNINGS:
            raise InputError("A match file holds at most ten super overs. Leave the match as a tie.")
        # Whoever batted last bats first.
        self.innings.append(Innings(self.now.team, self.format, self.format.balls_per_over, super_over=True))

    def _require_play(self, action: str) -> None:
        if not self.now.overs:
            raise InputError(f"No ball of this innings has been bowled, so it is too soon to {action}.")

    def _check_member(self, player: str, side: int) -> None:
        ours, theirs = self.sides[side], self.sides[1 - side]
        if player in theirs.players:
            raise InputError(f"{player} is playing for {theirs.team}. Name a player of {ours.team}.")
        if player in ours.replaced:
            raise InputError(f"{player} has been replaced. Name another player.")
        if ours.listed and player not in ours.players:
            raise InputError(f"{player} is not in the {ours.team} eleven. Bring them on as a substitute.")

    def _place(self, named: events.Ball | events.Players) -> None:
        now = self.now
        for batter in filter(None, (named.striker, named.non_striker)):
            self._check_member(batter, self.side)
            if batter in now.batting and now.batting[batter].how_out not in (None, *NOT_OUT):
                raise InputError(f"{batter} is out. Name another batter.")
        if given := [each for each in (named.striker, named.non_striker) if each]:
            here = [each for each in (now.striker, now.non_striker) if each not in given]
            staying = [each for each in here if self._is_in(each)]
            if len(given) + len(staying) > 2:
                raise InputError(f"{staying[0]} is still batting. Record the wicket or retirement first.")
            if named.striker == named.non_striker:
                raise InputError(f"{named.striker} cannot be at both ends. Name two batters.")
            # One who has not yet taken part in a ball was only expected, and gives way.
            partner = next(iter(staying or (here[::-1] if named.striker else here)), None)
            now.striker, now.non_striker = named.striker or partner, named.non_striker or partner
        if named.bowler and named.bowler != now.bowler:
            self._check_member(named.bowler, 1 - self.side)
            laws.check_bowler(named.bowler, now)
            now.bowler = named.bowler

    def _is_in(self, batter: str | None) -> bool:
        return batter in self.now.batting and not self.now.batting[str(batter)].how_out

    def _bowl(self, ball: events.Ball) -> None:
        now = self.now
        if self.awaiting_target:
            raise InputError("Rain has changed the target. Enter the officials' revised target first.")
        if now.striker is None or now.non_striker is None:
            raise InputError("A batter is missing. Name one, or close the innings if nobody can bat.")
        if now.bowler is None:
            raise InputError(f"Over {now.balls // self.format.balls_per_over + 1} has no bowler. Name one.")
        written = laws.delivery(ball, now)
        self.sides[self.side].enrol(now.striker)
        self.sides[self.side].enrol(now.non_striker)
        self.sides[1 - self.side].enrol(now.bowler)
        if self.substitutions:
            written["replacements"], self.substitutions = {"match": self.substitutions}, []
        now.record(written, ball.ends_over)

    def _retire(self, event: events.Retire) -> None:
        now, kind = self.now, "retired out" if event.out else "retired hurt"
        self._require_play("retire a batter")
        if event.player not in (now.striker, now.non_striker):
            raise InputError(f"{event.player} is not batting. Give {now.striker} or {now.non_striker}.")
        self.sides[self.side].enrol(event.player)
        now.overs[-1][-1].setdefault("wickets", []).append({"player_out": event.player, "kind": kind})
        now.dismiss(event.player, kind)

    def _substitute(self, event: events.Substitute) -> None:
        now, number = self.now, self.heading.teams.index(event.team)
        side = self.sides[number]
        self._check_member(event.outgoing, number)
        if event.incoming == event.outgoing or any(event.incoming in each.players for each in self.sides):
            raise InputError(f"{event.incoming} is already in this match. Name the substitute.")
        if self._is_in(event.outgoing):
            raise InputError(f"{event.outgoing} is batting. Record the wicket or retirement first.")
        side.enrol(event.outgoing)
        side.enrol(event.incoming)
        side.players.insert(side.players.index(event.outgoing), side.players.pop())
        side.replaced.add(event.outgoing)
        now.leave(event.outgoing)
        self.substitutions.append(
            {"in": event.incoming, "out": event.outgoing, "reason": event.reason, "team": event.team}
        )

    def _award(self, event: events.Penalty) -> None:
        now, runs = self.now, event.runs
        if event.team == now.team and now.overs:
            last = now.overs[-1][-1]
            last["runs"] = {name: n + runs * (name != "batter") for name, n in last["runs"].items()}
            extras = last.setdefault("extras", {})
            awarded = extras["penalty"] = extras.get("penalty", 0) + runs
            now.scored += runs
        elif event.team == now.team:
            awarded = now.penalties["pre"] = now.penalties["pre"] + runs
        elif now.target:
            first = self.innings[-2].penalties
            awarded = first["post"] = first["post"] + runs
            now.target += runs
        elif now.super_over:
            raise InputError(f"Award the penalty to {event.team} when their super over starts.")
        else:
            awarded = self.sides[1].penalty = self.sides[1].penalty + runs
        if runs < 1 or awarded > limits.MAX_PENALTY or now.target > notation.MAX_RUNS:
            raise InputError(f"A penalty cannot be {runs} runs here. Give 1 to {limits.MAX_PENALTY} in all.")

    def _rain(self, event: events.Rain) -> None:
        now = self.now
        if now.super_over:
            raise InputError("A super over is not shortened. Finish it, or abandon it and leave the tie.")
        if event.overs is None and event.target is None:
            raise InputError("Give the innings' new length in overs, the revised target, or both.")
        if event.overs is not None:
            self._cut(notation.parse_progress(f"{now.balls} balls", event.overs, self.format)[1])
        if event.target is not None:
            if not now.target:
                raise InputError("A first innings has no target. Give it at the break.")
            now.target = notation.parse_target(event.target)
            self.awaiting_target, self.revised = False, True

    def _cut(self, length: int) -> None:
        now = self.now
        # At the break the officials set the chase's length afresh.
        most = now.length if now.overs else self.scheduled
        if length > most:
            raise InputError(
                f"Rain cannot lengthen an innings of {notation.overs_text(most, self.format)} overs. "
                "Give fewer, or undo the earlier cut."
            )
        if not (now.overs or now.target):
            if length % self.format.balls_per_over:
                raise InputError("Before the first ball, a match is cut by whole overs. Give a whole number.")
            self.scheduled = length
        lost = resources(now.balls_left, now.wickets) - resources(length - now.balls, now.wickets)
        self.resources[self.side] -= lost
        self.awaiting_target |= bool(now.target) and length != now.length
        now.length = length
        self.rained_off = bool(now.target) and not now.balls_left
