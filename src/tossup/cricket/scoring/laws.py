"""What one delivery can be, and how a match file writes it."""

from typing import get_args

from tossup.common.errors import InputError
from tossup.cricket.data.limits import MAX_DELIVERIES_AN_OVER, MAX_MISCOUNT, MAX_RUNS_A_BALL
from tossup.cricket.scoring.events import Ball, Dismissal
from tossup.cricket.scoring.innings import BOWLERS_WICKETS, Innings, Json
from tossup.cricket.state.balls import BOWLERS
from tossup.cricket.state.notation import overs_text

_EITHER_BATTER = ("run out", "obstructing the field")
_OFF_A_WIDE = (*_EITHER_BATTER, "stumped", "hit wicket")


def delivery(ball: Ball, innings: Innings) -> Json:
    """The ball, bowled to those now at the crease. Raises if the laws do not allow it."""
    extras = {"wides": ball.wides, "noballs": ball.no_balls, "byes": ball.byes, "legbyes": ball.leg_byes}
    for runs in (ball.runs, *extras.values()):
        if not isinstance(runs, int) or not 0 <= runs <= MAX_RUNS_A_BALL:
            raise InputError(f"A ball cannot have {runs!r} runs of one kind. Give 0 to {MAX_RUNS_A_BALL}.")
    if sum(map(bool, (ball.runs, ball.wides, ball.byes, ball.leg_byes))) > 1 or (
        ball.wides and ball.no_balls
    ):
        raise InputError(
            "A ball's runs are off the bat, byes, leg-byes or wides, and a no-ball is never a wide. "
            "Give one kind: all that is run off a wide counts as wides."
        )
    _check_over(ball, innings)
    conceded = sum(extras.values())
    written: Json = {
        "batter": innings.striker,
        "bowler": innings.bowler,
        "non_striker": innings.non_striker,
        "runs": {"batter": ball.runs, "extras": conceded, "total": ball.runs + conceded},
    }
    if conceded:
        written["extras"] = {kind: runs for kind, runs in extras.items() if runs}
    if ball.wicket or ball.player_out:
        written["wickets"] = [{"player_out": _dismissed(ball, innings), "kind": ball.wicket}]
    return written


def check_bowler(bowler: str, innings: Innings) -> None:
    """The quota is the format's, since rain can leave a bowler past a fifth of the shortened innings."""
    quota = innings.format.balls // BOWLERS
    if bowler in innings.resting:
        raise InputError(f"{bowler} has just bowled, and must rest for an over. Name another bowler.")
    if (
        bowler in innings.bowling
        and innings.bowling[bowler].balls > quota - innings.format.balls_per_over / 2
    ):
        raise InputError(
            f"{bowler} has had the most that one bowler may, {overs_text(quota, innings.format)} overs. "
            "Name another bowler."
        )


def _check_over(ball: Ball, innings: Innings) -> None:
    legal = innings.over_balls + (not (ball.wides or ball.no_balls))
    miscount = legal - innings.format.balls_per_over
    if (ball.ends_over and miscount < -MAX_MISCOUNT) or (
        ball.ends_over is False and miscount >= MAX_MISCOUNT
    ):
        raise InputError(
            f"An over cannot be miscounted by more than {MAX_MISCOUNT} balls. Leave out ends_over."
        )
    if innings.over_open and len(innings.overs[-1]) >= MAX_DELIVERIES_AN_OVER:
        raise InputError(f"An over cannot have more than {MAX_DELIVERIES_AN_OVER} deliveries. Undo some.")


def _dismissed(ball: Ball, innings: Innings) -> str | None:
    kind, out = ball.wicket, ball.player_out or innings.striker
    if kind not in get_args(Dismissal):
        raise InputError(f"Say how the wicket fell: {', '.join(get_args(Dismissal))}.")
    if out not in (innings.striker, innings.non_striker):
        raise InputError(f"{out} is not batting. Give {innings.striker} or {innings.non_striker}.")
    if out != innings.striker and kind not in _EITHER_BATTER:
        raise InputError(f'Only the striker can be out "{kind}". Swap the batters, or change the dismissal.')
    if (ball.wides and kind not in _OFF_A_WIDE) or (ball.no_balls and kind in BOWLERS_WICKETS):
        extra = "wide" if ball.wides else "no-ball"
        raise InputError(f'Nobody can be out "{kind}" off a {extra}. Change the dismissal or the extra.')
    if kind in BOWLERS_WICKETS and (ball.runs or ball.byes or ball.leg_byes):
        raise InputError(f'No runs count when a batter is out "{kind}". Leave them out.')
    return out
