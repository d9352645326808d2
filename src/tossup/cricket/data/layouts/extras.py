"""A delivery's runs and extras, from whichever columns a ball table has for them."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from tossup.common.cells import YES
from tossup.cricket.data.layouts.shapes import Shape, is_legal, parse_count
from tossup.cricket.data.rejection import BadMatchError

EXTRA_KINDS = ("wides", "noballs", "byes", "legbyes", "penalty")
RUN_COLUMNS = ("runs_off_bat", "extra_runs", "runs_total", "extras_type", "valid_ball", *EXTRA_KINDS)
_UNKNOWN_KIND = "unknown"
_PENALTY_RUNS = 5
_KIND_ABBREVIATIONS = {"w": "wide", "wd": "wide", "nb": "noball", "b": "bye", "lb": "legbye"}


class BallRuns(NamedTuple):
    """Instances are cached and shared between deliveries, so their dicts must not be mutated."""

    runs: Shape
    extras: dict[str, int] | None


def parse_flag(text: str | None, name: str) -> int:
    """Parse a count that may be written as a boolean."""
    return YES[text.lower()] if text and text.lower() in YES else parse_count(text, name)


@lru_cache(maxsize=4096)
def parse_runs(cells: tuple[str | None, ...], has_kinds: bool, includes_extras: bool = False) -> BallRuns:
    """Parse the `RUN_COLUMNS` cells of one delivery, and check them against each other.

    Args:
        cells: The text of each column, or None if it is blank or absent.
        has_kinds: Whether the table states kinds of extras. If not, `infer_extra_kinds` must follow.
        includes_extras: Whether `runs_off_bat` includes the extras.
    """
    batter_text, extras_text, total_text, kind_text, valid_text, *kind_cells = cells
    batter_runs = parse_count(batter_text, "runs_off_bat")
    by_kind = {
        kind: runs
        for kind, text in zip(EXTRA_KINDS, kind_cells, strict=True)
        if (runs := parse_flag(text, kind))
    }
    total = parse_count(total_text, "runs_total") if total_text else None
    if extras_text:
        extra_runs = parse_count(extras_text, "extra_runs")
    else:
        extra_runs = sum(by_kind.values()) if total is None else max(total - batter_runs, 0)
    if total not in (None, batter_runs + extra_runs) and not (includes_extras and total == batter_runs):
        raise BadMatchError(
            "bad_runs",
            f"runs_total is {total}, but runs_off_bat is {batter_runs} and extras are {extra_runs}",
        )
    if sum(by_kind.values()) == extra_runs:
        extras = by_kind
    elif not extra_runs or max(by_kind.values(), default=0) > 1:
        raise BadMatchError("bad_runs", f"extra_runs is {extra_runs}, but the extras by kind are {by_kind}")
    elif has_kinds:  # the kinds are named, or their columns are flags
        extras = split_extras(" ".join(by_kind) or kind_text, extra_runs)
    else:
        extras = {_UNKNOWN_KIND: extra_runs}
    if valid_text and not parse_flag(valid_text, "valid_ball") and is_legal({"extras": extras}):
        if not extra_runs:
            raise BadMatchError("bad_runs", "valid_ball is false, but there is no wide or no-ball")
        extras = _convert_to_no_ball(extras) if has_kinds or batter_runs else {"wides": extra_runs}
    elif valid_text and _UNKNOWN_KIND in extras:
        extras = {"legbyes": extra_runs}
    batter_runs -= extra_runs * includes_extras
    return BallRuns({"batter": batter_runs, "total": batter_runs + extra_runs}, extras or None)


def split_extras(kinds: str | None, runs: int) -> dict[str, int]:
    """Divide `runs` among the kinds that the text `kinds` names. A no-ball itself is one run."""
    if not runs:
        return {}
    text = "".join(filter(str.isalpha, (kinds or "").lower()))
    text = _KIND_ABBREVIATIONS.get(text, text).replace("legbye", "leg")
    if not text and runs == _PENALTY_RUNS:  # some editions have a column for every kind but this one
        return {"penalty": runs}
    is_wide, is_no_ball = "wide" in text, "noball" in text
    extras = {"penalty": min(_PENALTY_RUNS, runs - is_wide - is_no_ball)} if "penalty" in text else {}
    if is_no_ball:
        extras["noballs"] = 1
    main_kind = "wides" if is_wide else "legbyes" if "leg" in text else "byes" if "bye" in text else None
    if not (main_kind := main_kind or next(reversed(extras), None)):
        raise BadMatchError("bad_runs", f'{runs} extras have the unknown kind "{(kinds or "")[:40]}"')
    extras[main_kind] = extras.get(main_kind, 0) + runs - sum(extras.values())
    return extras


def batter_runs_include_extras(deliveries: Sequence[BallRuns]) -> bool:
    """Whether a match credits every extra to the batter too, who cannot score off a wide or a bye."""
    with_extras = [(runs["batter"], extras) for runs, extras in deliveries if extras]
    return all(batter_runs >= sum(extras.values()) for batter_runs, extras in with_extras) and any(
        extras.keys() & {"wides", "byes", "legbyes"} for _, extras in with_extras
    )


def restore_no_ball(over: Sequence[Shape], balls_per_over: int) -> None:
    """In a table with one kind of extra a ball, a no-ball with byes shows only as a surplus legal ball."""
    if len(over) <= balls_per_over:
        return
    legal = list(filter(is_legal, over))
    candidates = [
        delivery
        for delivery in legal
        if any((delivery["extras"] or {}).get(kind, 0) > 1 for kind in ("byes", "legbyes"))
    ]
    if len(legal) > balls_per_over and len(candidates) == 1:
        candidates[0]["extras"] = _convert_to_no_ball(candidates[0]["extras"])


def _convert_to_no_ball(extras: dict[str, int]) -> dict[str, int]:
    return split_extras(f"noballs {' '.join(extras)}", sum(extras.values()))


def infer_extra_kinds(over: Sequence[Shape], balls_per_over: int, is_last_over: bool) -> None:
    """Give a kind to each extra of an over whose table states none.

    A complete over has as many wides and no-balls as it has surplus deliveries. The others are leg byes,
    which are several times as common as byes.
    """
    scores = {
        index: _score_illegality(delivery, following, is_last_over)
        for index, (delivery, following) in enumerate(pairwise([*over, None]))
        if delivery and _UNKNOWN_KIND in (delivery["extras"] or ())
    }
    illegal_count = len(over) - balls_per_over - sum(not is_legal(delivery) for delivery in over)
    if is_last_over:
        illegal_count = max(illegal_count, sum(score > 0 for score in scores.values()))
    for rank, index in enumerate(sorted(scores, key=lambda index: -scores[index])):
        delivery = over[index]
        runs = delivery["extras"][_UNKNOWN_KIND]
        if delivery["runs"]["batter"]:
            kind = "noballs" if rank < illegal_count or runs < _PENALTY_RUNS else "penalty"
        else:
            kind = "wides" if rank < illegal_count else "legbyes"
        delivery["extras"] = {kind: runs}


def _score_illegality(delivery: Shape, following: Shape | None, is_last_over: bool) -> int:
    """Positive if the evidence is for a wide or a no-ball, and negative if it is for a legal ball."""
    if delivery["runs"]["batter"]:
        return 2
    if following is None:
        return 0 if is_last_over else -2
    if delivery["wickets"]:
        return 0
    # The batters run every bye, but all except one of the runs of a wide.
    changed_ends = following["batter"] != delivery["batter"]
    return -1 if changed_ends == bool(delivery["runs"]["total"] % 2) else 1
