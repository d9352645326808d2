"""Finding scored matches that duplicate another match.

A scorer can mistype the date, a team or a ball, miss a ball, or stop after two. Copies are therefore
compared by the edit distance between their sequences of deliveries, and the better their dates and teams
agree, the less evidence the deliveries must give.
"""

import datetime
from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

import polars as pl

from tossup.common.names import fold, words
from tossup.cricket.data.editions import MAX_DATE_ERROR, is_scored
from tossup.cricket.data.schema import RUNS

_EDITS_PER_EVENT = 0.2  # unrelated matches differ by about 0.9
_EDITS_PER_DELIVERY = 0.1
_SAME_DAY_EXTRA_EDITS = 2
_MIN_EVENTS_FOR_OTHER_TEAMS = 20
_MIN_TEAM_SIMILARITY = 85  # percent


@dataclass(frozen=True)
class _Candidate:
    match_id: str
    date: datetime.date
    teams: tuple[str, str]  # in batting order
    is_scored: bool
    is_finished: bool
    innings: tuple[bytes, bytes]  # a byte per delivery: 2 * runs, plus 1 for a wicket

    @property
    def delivery_count(self) -> int:
        return sum(map(len, self.innings))

    @property
    def event_count(self) -> int:
        """Deliveries other than dot balls, which agree by chance too often to be evidence."""
        return self.delivery_count - sum(innings.count(0) for innings in self.innings)


def select_scored(matches: pl.DataFrame) -> pl.DataFrame:
    """The rows of the `matches` table that come from the scorer."""
    return matches.filter(pl.col("revisions").is_not_null())


def find_scored_copies(
    matches: pl.DataFrame,
    load_deliveries: Callable[[list[str]], pl.DataFrame],
    new_ids: Collection[str] | None = None,
) -> dict[str, str]:
    """Map the id of each scored match in `matches` that duplicates another to the id that supersedes it.

    `load_deliveries` returns the `deliveries` rows of the given ids. With `new_ids`, only pairs that
    include one of those ids are compared. Of two scored copies, the finished or else the longer is kept.
    """
    scored = select_scored(matches)
    if scored.is_empty():
        return {}
    new = matches if new_ids is None else matches.filter(pl.col("match_id").is_in(list(new_ids)))
    rows = _select_nearby(matches, _select_nearby(scored, new)).to_dicts()
    if len(rows) < 2:
        return {}
    sequences = _encode_innings(load_deliveries([row["match_id"] for row in rows]))
    compared_ids = set(new["match_id"])

    def get_preference(row: dict[str, Any]) -> tuple[object, ...]:
        match = candidates[row["match_id"]]
        progress = match.is_finished, match.delivery_count, row["revision"] or 0
        return not match.is_scored, progress, -len(match.match_id), match.match_id

    candidates = {row["match_id"]: _build_candidate(row, sequences) for row in rows}
    kept: defaultdict[tuple[str, datetime.date], list[_Candidate]] = defaultdict(list)
    copies = {}
    for row in sorted(rows, key=get_preference, reverse=True):
        match = candidates[row["match_id"]]
        originals = [
            (other.is_scored, distance, abs(other.date - match.date), other.match_id)
            for date in (_list_nearby_dates(match.date) if match.is_scored else ())
            for other in kept[row["gender"], date]
            if match.match_id in compared_ids or other.match_id in compared_ids
            if (distance := _compute_distance(match, other)) <= _compute_tolerance(match, other)
        ]
        if originals:
            copies[match.match_id] = min(originals)[-1]
        else:
            kept[row["gender"], match.date].append(match)
    return copies


def _list_nearby_dates(date: datetime.date) -> list[datetime.date]:
    first = max(date.toordinal() - MAX_DATE_ERROR, 1)
    last = min(date.toordinal() + MAX_DATE_ERROR, datetime.date.max.toordinal())
    return [datetime.date.fromordinal(ordinal) for ordinal in range(first, last + 1)]


def _select_nearby(matches: pl.DataFrame, others: pl.DataFrame) -> pl.DataFrame:
    """The rows of `matches` within `MAX_DATE_ERROR` days of a row of `others` with the same gender."""
    offsets = range(-MAX_DATE_ERROR, MAX_DATE_ERROR + 1)
    days = pl.concat(others.select("gender", pl.col("date") + pl.duration(days=offset)) for offset in offsets)
    return matches.join(days, ["gender", "date"], "semi")


def _encode_innings(deliveries: pl.DataFrame) -> dict[tuple[str, int], bytes]:
    code = 2 * pl.sum_horizontal(pl.col(RUNS).cast(pl.Int16)) + (pl.col("wickets") > 0)
    grouped = deliveries.group_by("match_id", "innings").agg(code.clip(0, 255).alias("codes"))
    return {(match_id, innings): bytes(codes) for match_id, innings, codes in grouped.iter_rows()}


def _build_candidate(row: dict[str, Any], sequences: dict[tuple[str, int], bytes]) -> _Candidate:
    match_id = row["match_id"]
    return _Candidate(
        match_id=match_id,
        date=row["date"],
        teams=(row["batting_first"], row["batting_second"]),
        is_scored=is_scored(row),
        is_finished=row["result"] is not None,
        innings=(sequences.get((match_id, 1), b""), sequences.get((match_id, 2), b"")),
    )


def _compute_distance(copy: _Candidate, original: _Candidate) -> int:
    """The edits that turn each innings of `copy` into the start of the same innings of `original`."""
    from rapidfuzz.distance import Levenshtein

    distance = 0
    for copied, recorded in zip(copy.innings, original.innings, strict=True):
        # A file saved during play can end before `copy` does.
        length = len(copied) if original.is_finished else min(len(copied), len(recorded))
        prefixes = (recorded[: max(length + shift, 0)] for shift in (-1, 0, 1))  # a ball missed or repeated
        distance += min(Levenshtein.distance(copied[:length], prefix) for prefix in prefixes)
    return distance


def _compute_tolerance(copy: _Candidate, original: _Candidate) -> int:
    """The greatest distance at which `copy` duplicates `original`. Negative if none does."""
    shorter = copy if original.is_finished or copy.delivery_count <= original.delivery_count else original
    event_count = shorter.event_count
    tolerance = int(_EDITS_PER_EVENT * event_count + _EDITS_PER_DELIVERY * shorter.delivery_count)
    agreeing_teams = sum(map(_is_same_team, copy.teams, original.teams, strict=True))
    is_order_swapped = all(map(_is_same_team, copy.teams, original.teams[::-1], strict=True))
    is_same_day = copy.date == original.date
    if original.is_scored:  # neither is authoritative, so a short copy must agree in everything
        is_identified = is_same_day and agreeing_teams == 2
    elif is_same_day and (agreeing_teams == 2 or is_order_swapped):
        return tolerance + _SAME_DAY_EXTRA_EDITS
    else:
        is_identified = agreeing_teams + is_same_day >= 2
    return tolerance if is_identified or event_count >= _MIN_EVENTS_FOR_OTHER_TEAMS else -1


def _is_same_team(name: str, other_name: str) -> bool:
    """Whether one name is the other misspelt, shortened ("Aus"), abbreviated ("RCB") or extended."""
    from rapidfuzz.fuzz import ratio

    short, long = sorted((name, other_name), key=lambda text: len(fold(text)))
    return (
        fold(long).startswith(fold(short))
        or set(words(short)) <= set(words(long))
        or fold(short) == "".join(word[0] for word in words(long))
        or ratio(fold(short), fold(long)) >= _MIN_TEAM_SIMILARITY
    )
