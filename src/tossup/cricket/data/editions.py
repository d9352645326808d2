"""Precedence between two copies of a match that share an id."""

import re
from typing import Any

from tossup.cricket.data.flatten import FlatMatch

LAYOUTS = ("aipl", "kaggle", "csv2", "yaml")
"""The `data_version` of a match from a file that is not JSON, the least informative first."""

RESULT = ("result", "winner", "by_runs", "by_wickets")

MAX_DATE_ERROR = 1  # days between a scored match and its official copy


def is_scored(facts: dict[str, Any]) -> bool:
    """Whether the `matches` row `facts` comes from a file that `Scoresheet` wrote."""
    return facts["revisions"] is not None


def keep_best(best: dict[str, FlatMatch], match: FlatMatch) -> None:
    """Add a match to those read so far, by id. Of two copies the later edition stays, else this one."""
    if held := best.get(match.facts["match_id"]):
        match.facts["match_id"] = own_id(match.facts, held.facts)
    match_id = match.facts["match_id"]
    if match_id not in best or not is_outdated(match.facts, best[match_id].facts):
        best[match_id] = match


def own_id(new: dict[str, Any], old: dict[str, Any]) -> str:
    """Of two `matches` rows with one id, that of `new`: with its date, if it is another match altogether.

    A correction may change the date, but not the sides or the result with it. A scoresheet's date
    never changes, and is within `MAX_DATE_ERROR` days of its official copy's.
    """
    ours, theirs = ({each["batting_first"], each["batting_second"]} for each in (new, old))
    other_result = new["result"] and old["result"] and any(new[name] != old[name] for name in RESULT)
    day_count = abs(new["date"] - old["date"]).days
    if is_scored(new) != is_scored(old):
        is_another = day_count > MAX_DATE_ERROR
    else:
        is_another = day_count > 0 and (ours != theirs or other_result or is_scored(new))
    return f"{new['match_id']}-{new['date']}" if is_another else str(new["match_id"])


def is_outdated(new: dict[str, Any], old: dict[str, Any]) -> bool:
    """Whether the `matches` row `new` is from an earlier edition than `old`. Unknown editions are not.

    A copy in a layout that says less counts as earlier, so JSON always takes the place of the others.
    A scored copy counts as earlier than any other.
    """
    ours, theirs = standing(new), standing(old)
    return ours < theirs and (ours[0] != theirs[0] or bool(new["data_version"] and old["data_version"]))


def standing(facts: dict[str, Any]) -> tuple[int, list[int], int]:
    """Of two copies of a match, the one in the richer layout or else of the later edition has the greater."""
    version = facts["data_version"]
    numbers = [int(part) for part in re.findall(r"\d+", version or "")]
    source_rank = -1 if is_scored(facts) else (*LAYOUTS, version).index(version)
    return source_rank, numbers, facts["revision"] or 0
