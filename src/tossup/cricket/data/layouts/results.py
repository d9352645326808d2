"""A match's result and target: as its file states them, and from the balls where it does not."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from tossup.common.names import fold
from tossup.cricket.data.check import RAIN_RULES
from tossup.cricket.data.layouts.shapes import InningsTotal, Shape, compute_total, parse_count
from tossup.cricket.data.rejection import BadMatchError
from tossup.cricket.formats import ODI, T20

type Facts = Mapping[str, str | None]
"""Match-level values by the names in `FACT_COLUMNS`. A key is absent if the file has no such column."""

_MARGIN = re.compile(r"(\d+) *(run|wicket|wkt)", re.IGNORECASE)
_TIE_KEYS = {"tie", "tied", "matchtied", "superover"}
_NO_RESULT_KEYS = {"noresult", "noresults", "nr", "abandoned", "matchabandoned", "washout", "cancelled"}
NON_TEAM_KEYS = {
    "",
    "unknown",
    "na",
    "y",
    "n",
    "yes",
    "no",
    "true",
    "false",
    "draw",
    *_TIE_KEYS,
    *_NO_RESULT_KEYS,
}
"""What tables write in a column of team names where there is no team."""
_METHODS_BY_KEY = {
    **dict.fromkeys(("dl", "dls", "dlsmethod", "duckworthlewis", "1", "10", "true", "y", "yes"), "D/L"),
    "vjd": "VJD",
    "awarded": "Awarded",
    "lostfewerwickets": "Lost fewer wickets",
}
_RAIN_RULE = re.compile(r"\b(d/l|dls)\b", re.IGNORECASE)
_MAX_OMITTED_PENALTY_RUNS = 10


@dataclass(frozen=True)
class Scores:
    """What the balls of a match show."""

    teams: Sequence[str]  # in batting order
    totals: Sequence[InningsTotal]
    super_over_winner: str | None
    scheduled_overs: int
    balls_per_over: int

    @property
    def chase_overs(self) -> int:
        """The overs allotted to the chase, if rain did not change them after the first innings."""
        first = self.totals[0]
        return self.scheduled_overs if first.may_be_all_out else first.overs


def compute_scores(
    teams: Sequence[str], innings: Sequence[Shape], match_type: str, balls_per_over: int
) -> Scores:
    totals = list(map(compute_total, innings))
    super_over_winner = None
    if len(totals) > 3 and len(totals) % 2 == 0 and totals[-2].runs != totals[-1].runs:
        super_over_winner = innings[-2 if totals[-2].runs > totals[-1].runs else -1]["team"]
    return Scores(teams, totals, super_over_winner, _get_scheduled_overs(match_type), balls_per_over)


def _get_scheduled_overs(match_type: str) -> int:
    return (T20 if "T20" in match_type else ODI).overs


def build_outcome(facts: Facts, scores: Scores, *, may_be_truncated: bool, is_official: bool) -> Shape:
    """Build Cricsheet's `outcome`. What `facts` states is kept, for `check` to compare with the balls.

    Args:
        facts: The match-level values, with team names as in `scores`.
        scores: What the balls show.
        may_be_truncated: Whether the match is the last in its file. An unfinished chase that contradicts
            the stated margin is then not attributed to rain, since a truncated file looks the same.
        is_official: Whether the file is Cricsheet's own. Its older editions omit penalty runs between balls.

    Raises:
        BadMatchError: If the balls contradict the stated winner.
    """
    winner, method, margin = facts.get("winner"), _parse_method(facts), _parse_margin(facts)
    result_keys = {fold(facts.get(name) or "") for name in ("result", "won_by", "winner_text")}
    if result_keys & _NO_RESULT_KEYS:
        return {"result": "no result", "method": method}
    derived = _derive_outcome(scores, is_finished=bool(winner))
    is_level = derived.get("result") == "tie" and not (margin or method)
    if result_keys & _TIE_KEYS or len(scores.totals) > 2 or is_level:
        eliminator = facts.get("super_over_winner") or winner or scores.super_over_winner
        is_rain = not method and "method" not in facts and not is_level and _is_shortened(scores)
        method = "D/L" if is_rain else method
        return {
            "result": "tie",
            "method": method,
            "eliminator": eliminator,
            "bowl_out": facts.get("bowl_out"),
        }
    if not winner:
        return {} if method else derived or ({"result": "no result"} if "winner" in facts else {})
    if method:
        return {"winner": winner, "by": margin, "method": method}
    if derived.get("winner") == winner and margin in (None, derived["by"]):
        return derived
    lead = scores.totals[0].runs - scores.totals[1].runs if len(scores.totals) > 1 else None
    if winner == scores.teams[0] and margin == {"runs": lead}:  # all out with batters absent
        return {"winner": winner, "by": margin}
    can_be_rain = "method" not in facts and not (margin and may_be_truncated and not derived)
    if can_be_rain and _is_shortened(scores):
        if winner == scores.teams[1] and lead and lead < 0:
            margin = margin or {"wickets": 10 - scores.totals[1].wickets}
        return {"winner": winner, "by": margin, "method": "D/L"}
    if is_official and lead is not None and not facts.get("target_runs"):
        is_consistent = (-lead if winner == scores.teams[0] else lead) <= _MAX_OMITTED_PENALTY_RUNS
    elif lead is not None and facts.get("target_runs"):
        has_reached_target = scores.totals[1].runs >= parse_count(facts["target_runs"], "target_runs")
        is_consistent = has_reached_target == (winner == scores.teams[1]) and bool(margin or derived)
    else:
        is_consistent = derived.get("winner") == winner
    if not is_consistent and winner in scores.teams:
        raise BadMatchError(
            "bad_runs",
            f"The stated winner is {winner}, but the balls give {_describe_totals(scores)}. "
            "If rain decided the match, give it the method D/L",
        )
    return {"winner": winner, "by": margin}


def _describe_totals(scores: Scores) -> str:
    return ", ".join(
        f"{team} {total.runs}/{total.wickets} in over {total.overs}"
        for team, total in zip(scores.teams, scores.totals, strict=False)
    )


def _parse_method(facts: Facts) -> str | None:
    if any(_RAIN_RULE.search(facts.get(name) or "") for name in ("result", "margin", "won_by")):
        return "D/L"
    return _METHODS_BY_KEY.get(fold(facts.get("method") or ""))


def _parse_margin(facts: Facts) -> dict[str, int] | None:
    """The margin, from a column for each unit, from text such as "11 runs", or from a number and a unit."""
    for unit in ("runs", "wickets"):
        if (text := facts.get(f"winner_{unit}")) != "-" and (count := parse_count(text, f"winner_{unit}")):
            return {unit: count}
    number = (facts.get("margin") or "").removesuffix(".0")
    for text in (number, *(f"{number} {facts.get(name)}" for name in ("won_by", "result"))):
        if match := _MARGIN.search(text.replace(" by ", " ")):
            return {"runs" if match[2].lower() == "run" else "wickets": int(match[1])}
    return None


def _derive_outcome(scores: Scores, is_finished: bool) -> Shape:
    """The outcome if no rain rule applied, or {} if the balls do not end in one.

    If the match `is_finished`, nine wickets or a miscounted last over can have ended the chase.
    """
    if len(scores.totals) < 2:
        return {}
    first, chase = scores.totals[:2]
    if chase.overs > scores.chase_overs:
        return {}
    if chase.runs > first.runs:
        if chase.runs - chase.last_ball_runs > first.runs:  # play continued, so the target was higher
            return {}
        return {"winner": scores.teams[1], "by": {"wickets": 10 - chase.wickets}}
    has_no_balls_left = chase.overs == scores.chase_overs and (
        chase.last_over_balls >= scores.balls_per_over - is_finished
    )
    has_absent_batter = is_finished and chase.may_be_all_out and scores.chase_overs == scores.scheduled_overs
    if not (has_no_balls_left or chase.wickets == 10 or has_absent_batter):
        return {}
    if chase.runs == first.runs:
        return {"result": "tie"}
    return {"winner": scores.teams[0], "by": {"runs": first.runs - chase.runs}}


def _is_shortened(scores: Scores) -> bool:
    """Whether an innings ended with overs and wickets left, other than by passing the first total."""
    if len(scores.totals) < 2:
        return False
    first, chase = scores.totals[:2]
    if first.overs < scores.scheduled_overs and first.wickets < 10:
        return True
    return chase.overs < scores.scheduled_overs and chase.wickets < 10 and chase.runs <= first.runs


def build_target(facts: Facts, scores: Scores, outcome: Shape) -> Shape | None:
    """The chase's target as stated, or as implied by a rain result. None if neither gives one."""
    if len(scores.totals) < 2:
        return None
    first, chase = scores.totals[:2]
    runs, overs = parse_count(facts.get("target_runs"), "target_runs"), facts.get("target_overs")
    if runs and overs:
        return {"runs": runs, "overs": overs.replace(",", ".")}
    if runs == first.runs + 1 and not _parse_method(facts):  # some tables write this even after rain
        runs = 0
    if outcome.get("method") not in RAIN_RULES:
        return {"runs": runs} if runs else None
    margin = (outcome.get("by") or {}).get("runs")
    if not runs and margin:  # the margin is measured from the par score
        runs = chase.runs + 1 + (margin if outcome["winner"] == scores.teams[0] else -margin)
    if runs <= 0:
        return None
    if (margin or chase.runs < runs) and chase.wickets < 10:  # the chase had no more balls
        complete_overs, balls = divmod(chase.last_over_balls, scores.balls_per_over)
        return {"runs": runs, "overs": f"{chase.overs - 1 + complete_overs}.{0 if complete_overs else balls}"}
    return {"runs": runs, "overs": max(chase.overs, scores.chase_overs)}


def check_innings_scores(facts: Facts, scores: Scores) -> None:
    """Compare the balls with the innings totals, if the match table has them."""
    for number, total in enumerate(scores.totals[:2], 1):
        name = f"innings{number}_score"
        text = (facts.get(name) or "").partition("/")[0]
        if text not in ("", "-") and (stated := parse_count(text, name)) != total.runs:
            raise BadMatchError(
                "bad_runs", f"{name} is {stated}, but that innings' balls sum to {total.runs}"
            )


def mark_shortened(match: Shape) -> None:
    """Give a chase with no target and no rain rule the length of the first innings, if that was cut short."""
    innings, info = match["innings"], match["info"]
    if len(innings) < 2 or innings[1].get("target") or (info.get("outcome") or {}).get("method"):
        return
    if 0 < len(innings[1]["overs"]) <= len(innings[0]["overs"]) < _get_scheduled_overs(info["match_type"]):
        first = compute_total(innings[0])
        if not first.may_be_all_out:
            innings[1]["target"] = {"runs": first.runs + 1, "overs": first.overs}
