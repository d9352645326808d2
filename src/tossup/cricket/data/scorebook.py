"""A match's deliveries as rows of bytes, checked against the laws as they are written down.

This is the loop that every ball of an archive passes through. The columns that all balls need are
filled an innings at a time, and only the one ball in eight with extras or a wicket is visited singly.
"""

from collections.abc import Sequence

from tossup.cricket.data import limits
from tossup.cricket.data.cricsheet import Delivery, Extras, Innings, Replacement
from tossup.cricket.data.rejection import BadMatchError, Code
from tossup.cricket.data.squad import Squad

COLUMNS = (
    *("innings", "side", "over", "batter", "non_striker", "bowler", "batter_runs"),
    *("wides", "no_balls", "byes", "leg_byes", "penalty", "wickets", "player_out"),
)
WIDTH = len(COLUMNS)
NOBODY = 127  # in `player_out`
NOT_OUT = ("retired hurt", "retired not out")

_SIDE, _OVER, _BATTER, _NON_STRIKER, _BOWLER, _RUNS, _EXTRAS, _WICKETS, _PLAYER_OUT = map(
    COLUMNS.index,
    ("side", "over", "batter", "non_striker", "bowler", "batter_runs", "wides", "wickets", "player_out"),
)
_NO_EXTRAS = Extras()
_OVER_NUMBERS = [bytes([number]) for number in range(128)]


class Scorebook:
    def __init__(self, squads: Sequence[Squad], balls_per_over: int) -> None:
        self.rows = bytearray()
        self.dismissals: list[str] = []  # one for each row with a `player_out`
        self._squads = squads
        self._sides = {squad.team: side for side, squad in enumerate(squads)}
        self._balls_per_over = balls_per_over
        self._number = 0
        self._substitutions = 0

    def add(self, innings: Innings) -> None:
        """Write down the next innings."""
        self._number += 1
        side = self._side(innings.team)
        balls: list[Delivery] = []
        overs = bytearray()
        for number, over in enumerate(innings.overs):
            balls += over.deliveries
            overs += _OVER_NUMBERS[number] * len(over.deliveries)
        rows = bytearray((self._number, side, *bytes(WIDTH - 3), NOBODY)) * len(balls)
        rows[_OVER::WIDTH] = overs
        rows[_RUNS::WIDTH] = [ball.runs.batter for ball in balls]
        try:
            self._write_players(rows, balls, side)
        except KeyError:
            self._enrol_unlisted(balls, side)
            self._write_players(rows, balls, side)
        self._write_events(rows, balls, side)
        self._check_over_lengths(innings)
        self.rows += rows

    def _side(self, team: str) -> int:
        if team not in self._sides:
            raise BadMatchError("bad_teams", f'Innings {self._number} names "{team}", who are not playing')
        return self._sides[team]

    def _write_players(self, rows: bytearray, balls: list[Delivery], side: int) -> None:
        batters, bowlers = self._squads[side].slots, self._squads[1 - side].slots
        rows[_BATTER::WIDTH] = [batters[ball.batter] for ball in balls]
        rows[_NON_STRIKER::WIDTH] = [batters[ball.non_striker] for ball in balls]
        rows[_BOWLER::WIDTH] = [bowlers[ball.bowler] for ball in balls]

    def _enrol_unlisted(self, balls: list[Delivery], side: int) -> None:
        for index, ball in enumerate(balls, len(self.rows) // WIDTH):
            self._squads[side].enrol(ball.batter, index)
            self._squads[side].enrol(ball.non_striker, index)
            self._squads[1 - side].enrol(ball.bowler, index)

    def _write_events(self, rows: bytearray, balls: list[Delivery], side: int) -> None:
        """Fill in extras, wickets and substitutions."""
        earlier = len(self.rows) // WIDTH
        fallen = 0
        for index, ball in enumerate(balls):
            runs = ball.runs
            if ball.extras is not None or runs.total != runs.batter or runs.extras:
                given = ball.extras or _NO_EXTRAS
                extras = (given.wides, given.noballs, given.byes, given.legbyes, given.penalty)
                conceded = sum(extras)
                if runs.total != runs.batter + conceded or runs.extras not in (conceded, None):
                    raise self._fault("bad_runs", index, "the runs do not add up to their total")
                start = index * WIDTH + _EXTRAS
                rows[start : start + len(extras)] = extras
            if ball.wickets:
                out = [wicket for wicket in ball.wickets if wicket.kind not in NOT_OUT]
                fallen += len(out)
                if fallen > 10:
                    raise self._fault("bad_wickets", index, "more than 10 wickets have fallen")
                if fallen == 10 and index + 1 < len(balls):
                    raise self._fault("bad_wickets", index, "play goes on after the tenth wicket")
                rows[index * WIDTH + _WICKETS] = len(out)
                first = (out or ball.wickets)[0]
                rows[index * WIDTH + _PLAYER_OUT] = self._squads[side].enrol(
                    first.player_out, earlier + index
                )
                self.dismissals.append(first.kind)
            if ball.replacements is not None:
                self._substitutions += len(ball.replacements.match)
                if self._substitutions > limits.MAX_SUBSTITUTIONS:
                    raise self._fault("bad_squad", index, "there have been too many substitutions")
                for change in ball.replacements.match:
                    self._substitute(change, self.rows + rows[: index * WIDTH])

    def _substitute(self, change: Replacement, so_far: bytearray) -> None:
        """Some files record a substitution after the substitute has batted or bowled."""
        side = self._side(change.team)
        squad = self._squads[side]
        squad.replace(change.outgoing, change.incoming, len(so_far) // WIDTH)
        slot = squad.slots[change.incoming]
        for start in range(0, len(so_far), WIDTH):
            roles = (_BATTER, _NON_STRIKER) if so_far[start + _SIDE] == side else (_BOWLER,)
            if slot in [so_far[start + role] for role in roles]:
                squad.seen(change.incoming, start // WIDTH)
                return

    def _check_over_lengths(self, innings: Innings) -> None:
        most = self._balls_per_over + limits.MAX_MISCOUNT
        for over in innings.overs:
            if len(over.deliveries) > most:
                legal = sum(map(_is_legal, over.deliveries))
                if legal > most or len(over.deliveries) > limits.MAX_DELIVERIES_AN_OVER:
                    raise BadMatchError(
                        "bad_overs",
                        f"Innings {self._number}, over {over.over} has {len(over.deliveries)} deliveries, "
                        f"{legal} of them legal",
                    )

    def _fault(self, code: Code, index: int, what: str) -> BadMatchError:
        return BadMatchError(code, f"Innings {self._number}, delivery {index + 1}: {what}")


def _is_legal(ball: Delivery) -> bool:
    return ball.extras is None or not (ball.extras.wides or ball.extras.noballs)
