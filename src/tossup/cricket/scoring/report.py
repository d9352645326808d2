"""All that a scoreboard shows of a match being scored, as plain data."""

from dataclasses import asdict
from typing import Any

from tossup.cricket.scoring.innings import Innings, Json, label
from tossup.cricket.scoring.play import Play
from tossup.cricket.scoring.sheet import Scoresheet
from tossup.cricket.state.notation import overs_text


def summary(sheet: Scoresheet) -> Json:
    """The scores and the result, with no forecast."""
    heading, play = sheet.heading, sheet.play
    return {
        "revision": sheet.revision,
        "match": {
            name: getattr(heading, name)
            for name in ("teams", "format", "gender", "date", "competition", "venue", "toss_winner")
        },
        "innings": [_card(each) for each in play.innings],
        "finished": play.finished,
        "outcome": play.outcome,
        "result": _result(play),
    }


def report(sheet: Scoresheet, *, explain: bool = False) -> Json:
    """The summary, with who is in, the par, the forecast and its history, and the choices of bowler."""
    play, so_far = sheet.play, sheet.so_far()
    now, par, fielding = play.now, play.par, play.sides[1 - play.side]
    # The engine has learnt nothing of super overs, and does not guess at them.
    forecast = None if now.super_over or play.abandoned else so_far.forecast
    if play.awaiting_target and now.ended:
        forecast = None  # the result is the officials' to give
    figures: Any = forecast and forecast.to_dict()
    if forecast and explain and not forecast.decided:
        figures["explanation"] = forecast.explain().to_dict()
    named = {name for side in play.sides for name in side.players} | {
        now.striker,
        now.non_striker,
        now.bowler,
    }
    unused = set(sheet.heading.ids) - named
    return summary(sheet) | {
        "entries": len(sheet.events),
        "tied": play.tied,
        "awaiting_target": play.awaiting_target,
        "revised_target": play.revised,
        "par_estimate": None
        if par is None or play.finished
        else {"score": par.score(now.balls_left, now.wickets), "target": par.target},
        "crease": {name: getattr(now, name) for name in ("striker", "non_striker", "bowler", "free_hit")},
        "can_bat": play.can_bat(),
        "can_bowl": [name for name in fielding.on_field if name not in now.resting],
        "squads": [
            {"team": side.team, "listed": side.listed, "players": side.on_field} for side in play.sides
        ],
        "newcomers": [name for name in sheet.heading.newcomers if name not in unused],
        "forecast": figures,
        "curve": so_far.curve(),
        "next_bowlers": so_far.next_bowlers() if forecast else [],
    }


def _card(innings: Innings) -> Json:
    format_ = innings.format
    return {
        "team": innings.team,
        "runs": innings.runs,
        "wickets": innings.wickets,
        "overs": overs_text(min(innings.balls, innings.length), format_),
        "max_overs": overs_text(innings.length, format_),
        "balls": min(innings.balls, innings.length),
        "balls_left": innings.balls_left,
        "target": innings.target or None,
        "super_over": innings.super_over,
        "extras": innings.runs - sum(each.runs for each in innings.batting.values()),
        "batting": [{"name": name, **asdict(each)} for name, each in innings.batting.items()],
        "bowling": [
            {"name": name, **asdict(each), "overs": overs_text(each.balls, format_)}
            for name, each in innings.bowling.items()
        ],
        "recent": [list(map(label, over)) for over in innings.overs[-2:]],
    }


def _result(play: Play) -> str | None:
    if not play.finished or not (outcome := play.outcome):
        return None
    revised = " (revised target)" * play.revised
    if "eliminator" in outcome:
        return f"Match tied: {outcome['eliminator']} won the super over"
    if "winner" not in outcome:
        return f"Match tied{revised}" if outcome["result"] == "tie" else "No result"
    ((unit, count),) = outcome["by"].items()
    return f"{outcome['winner']} won by {count} {unit[:-1] if count == 1 else unit}{revised}"
