"""The words around the charts, which the picture and the page share."""

from typing import TYPE_CHECKING, Any, NamedTuple

from tossup.common.pictures import percent
from tossup.cricket.formats import HUNDRED
from tossup.cricket.reels.moments import WIN
from tossup.cricket.reels.story import counted, score
from tossup.cricket.state.balls import ALL_OUT
from tossup.cricket.state.notation import overs_text
from tossup.cricket.summaries import precedes_revision

if TYPE_CHECKING:
    from tossup.cricket.reels.reel import Reel


class Line(NamedTuple):
    """One side on the scoreboard."""

    team: str
    score: str
    overs: str
    chance: str


def fixture(reel: Reel) -> str:
    return " v ".join(reel.teams)


def headline(reel: Reel) -> str:
    """The result, or how the match stands."""
    match, now = reel.match, reel.moments.row(-1, named=True)
    if match["finished"]:
        return str(match["result"]) if match["winner"] else f"{fixture(reel)}: {match['result'].lower()}"
    if now["target"] and now["runs"] < now["target"] and now["balls_left"] and now["wickets"] < ALL_OUT:
        return (
            f"{now['batting']} need {now['target'] - now['runs']} from {counted(now['balls_left'], 'ball')}"
        )
    return fixture(reel)


def setting(reel: Reel) -> str:
    match = reel.match
    date = f"{match['date'].day} {match['date']:%B %Y}"
    return " · ".join(filter(None, (match["event"], match["venue"], date)))


def scoreboard(reel: Reel, moment: int = -1) -> list[Line]:
    """Both sides at one moment. The last shows no chances once the match is finished."""
    moments, now = reel.moments, reel.moments.row(moment, named=True)
    win = None if moment == -1 and reel.match["finished"] else now[WIN]
    chances = ("", "") if win is None else (percent(win), percent(1 - win))
    first = now if now["innings"] == 1 else moments.row(moments["innings"].search_sorted(2) - 1, named=True)
    return [
        Line(team, score(at) if at else "", overs(reel, at) if at else "", chance)
        for team, at, chance in zip(reel.teams, (first, now["innings"] == 2 and now), chances, strict=True)
    ]


def overs(reel: Reel, moment: dict[str, Any]) -> str:
    if reel.format is HUNDRED:
        return counted(moment["bowled"], "ball")
    return f"{overs_text(moment['bowled'], reel.format).removesuffix('.0')} ov"


def effect(reel: Reel, point: dict[str, Any]) -> str:
    """When a turning point came, the score that it left, and what it did for the side that it favoured."""
    ours = [
        point[name] if point["favours"] == reel.teams[0] else 1 - point[name] for name in ("before", "after")
    ]
    return f"{point['when']} · {point['score']} · {point['favours']} {' to '.join(map(percent, ours))}"


def account(reel: Reel) -> str:
    """How the players' parts add up."""
    if not (sums := reel.account):
        return ""
    other = f", and {100 * sums['other']:+z.0f} from rain or a ruling" * (abs(sums["other"]) >= 0.005)
    return (
        f"{reel.teams[0]} went from {percent(sums['start'])} to {percent(sums['end'])}: "
        f"{100 * sums['players']:+z.0f} from their players{other}."
    )


def caveat(reel: Reel) -> str:
    """How rain changed the chase, and what the file does not show of it. Empty if it changed nothing."""
    if not (reel.match["revised_target"] or reel.match["uncertain_target"]):
        return ""
    chase = reel.moments.filter(innings=2)
    if chase.is_empty():
        return ""

    def format_balls(ball_count: int) -> str:
        text = overs(reel, {"bowled": ball_count})
        return "1 over" if text == "1 ov" else text.replace(" ov", " overs")

    def format_terms(moment: dict[str, Any]) -> str:
        return f"{moment['target']} in {format_balls(moment['bowled'] + moment['balls_left'])}"

    first, last = chase.row(0, named=True), chase.row(-1, named=True)
    recorded = reel.tables.matches.row(0, named=True)
    is_estimate = first["uncertain_target"] and first["revised_target"]
    initial = f"{'an estimated' if is_estimate else 'the'} target of {format_terms(first)}"
    revisions = chase.filter(precedes_revision().shift(1))
    if len(revisions):
        revision = revisions.row(-1, named=True)
        when = f"after {format_balls(revision['bowled'])}"
        text = f"Rain revised {initial} to {format_terms(revision)}"
        if revision["uncertain_target"]:
            return f"{text}. The file does not say when: it is applied {when}, the earliest possible."
        return f"{text} {when}."
    if (recorded["target_balls"] or 0) == last["bowled"] and last["balls_left"] and recorded["target_runs"]:
        ending = f"the chase after {format_balls(last['bowled'])}, with par at {recorded['target_runs'] - 1}"
        if last["uncertain_target"] and last["runs"] < recorded["target_runs"]:
            return f"Rain probably ended {ending}; the file does not say. The forecasts use {initial}."
        return f"Rain ended {ending}. The forecasts use {initial}."
    if not reel.match["revised_target"]:
        return f"Rain decided the match. The file has no revised target, so {format_terms(first)} is used."
    if first["uncertain_target"] and not last["uncertain_target"]:
        return (
            f"The target was revised to {format_terms(first)} by the end of the powerplay. "
            "It is applied from the first ball of the chase."
        )
    if first["uncertain_target"]:
        return (
            f"The target was revised to {format_terms(first)}. The file does not say when: "
            "it is applied from the first ball of the chase."
        )
    return f"The target was revised to {format_terms(first)} before the chase."


def credit(reel: Reel) -> str:
    model = "" if reel.model == "builtin" else f" ({reel.model})"
    return f"Forecasts: tossup{model} · Data: Cricsheet (cricsheet.org)"


def how_to_read_totals(reel: Reel) -> str:
    reply = ". Dashed: the reply" if reel.moments["chase_total_p50"].count() else ""
    wickets = "/wickets" if reel.replayed["wickets_mean"].count() else ""
    band = ", with the 80% range shaded" if reel.replayed["total_p10"].count() else ""
    return f"Runs{wickets} at the end{band}{reply}"
