"""Who should bowl the next over: each choice played out ball by ball, and the match forecast from there."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from tossup.common.arrays import Array
from tossup.cricket.engine import forecasts
from tossup.cricket.engine.engine import Engine
from tossup.cricket.forecast import Forecast
from tossup.cricket.formats import FORMATS
from tossup.cricket.ratings.situations import Situations
from tossup.cricket.state.balls import CLASSES
from tossup.cricket.state.notation import overs_text
from tossup.cricket.state.scoreboard import likely_share
from tossup.cricket.together import joined

_NEGLIGIBLE = 1e-6


class Choice(NamedTuple):
    slot: int
    name: str
    balls_left: int  # of the quota
    runs: int = 0  # today's figures
    balls: int = 0
    wickets: int = 0


def next_bowlers(forecast: Forecast) -> list[dict[str, Any]]:
    """Compare the bowlers in a typed situation's `overs_left` for the rest of this over, the best first."""
    context, situation = forecast.context, forecast._situation
    choices = [
        Choice(slot, player.name, left)
        for slot, player in enumerate(context.bowlers)
        if (left := context.balls_left.get(player))
    ]
    return compare(forecast.model.engine, situation, choices)


def compare(engine: Engine, situation: Situations, choices: Sequence[Choice]) -> list[dict[str, Any]]:
    """For each choice: the over's `runs`, the chance of a `wicket` in it, and the bowling side's `win`.

    An over bowled now is one fewer for later, and `win` counts that cost.
    """
    board = situation.board
    if not choices or board.innings_over[0]:
        return []
    format_ = FORMATS[board.format[0]]
    due = format_.balls_per_over - int(board.balls_bowled[0]) % format_.balls_per_over
    ends, choice, chance = _play_out(engine, _starts(situation, choices, due), board.balls_bowled[0] + due)

    def mean(values: Array) -> list[float]:
        return list(map(float, np.bincount(choice, chance * values) / np.bincount(choice, chance)))

    win = mean(1 - forecasts.columns(engine, ends, [forecasts.win])["win"])
    runs, wicket = mean(ends.board.runs - board.runs), mean(ends.board.wickets > board.wickets)
    return [
        {
            "bowler": choices[at].name,
            "overs_left": overs_text(choices[at].balls_left, format_),
            "runs": runs[at],
            "wicket": wicket[at],
            "win": win[at],
        }
        for at in np.argsort(np.negative(win), kind="stable")
    ]


def _starts(situation: Situations, choices: Sequence[Choice], due: int) -> Situations:
    each = situation.take(np.zeros(len(choices), np.intp))
    slot, left, runs, balls, wickets = np.array([(one.slot, *one[2:]) for one in choices]).T
    share = likely_share(each.cards.share[each.card, 1 - each.board.side, slot])
    to_bowl = each.crease.to_bowl.copy()
    to_bowl[np.arange(len(slot)), slot] = due + np.maximum(left - due, 0) * share
    return replace(
        each,
        crease=replace(each.crease, bowler=slot, to_bowl=to_bowl),
        figures=replace(each.figures, bowler_runs=runs, bowler_balls=balls, bowler_wickets=wickets),
        # It holds one bowler's form today, which is not the others'.
        form=replace(each.form, duel=np.zeros_like(each.form.duel)),
    )


def _play_out(engine: Engine, live: Situations, until: int) -> tuple[Situations, Array, Array]:
    """Every way that the over can end, with the row that it came from and its chance."""
    choice, chance, ended = np.arange(len(live)), np.ones(len(live)), []
    while len(live):
        chance = (chance[:, None] * engine.ball_chances(live)).T.ravel()
        live = joined([live.after(ball) for ball in range(len(CLASSES))])
        live, choice, chance = _merged(live, np.tile(choice, len(CLASSES)), chance)
        over = live.board.innings_over | (live.board.balls_bowled == until)
        ended.append((live.take(over), choice[over], chance[over]))
        going = ~over & (chance > _NEGLIGIBLE)
        live, choice, chance = live.take(going), choice[going], chance[going]
    parts, choices, chances = zip(*ended, strict=True)
    return _merged(joined(parts), np.concatenate(choices), np.concatenate(chances))


def _merged(situations: Situations, choice: Array, chance: Array) -> tuple[Situations, Array, Array]:
    """Paths that reach the same score with the same striker become one."""
    board = situations.board
    parts = (choice, board.runs, board.wickets, board.balls_bowled, situations.crease.striker + 1)
    key = np.ravel_multi_index(parts, [int(each.max()) + 1 for each in parts])
    _, first, group = np.unique(key, return_index=True, return_inverse=True)
    return situations.take(first), choice[first], np.bincount(group, chance)
