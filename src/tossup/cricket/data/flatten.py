"""One Cricsheet file as plain rows. Worker processes run this, so it imports no table library."""

import zlib
from collections.abc import Sequence
from typing import Any, NamedTuple

import msgspec

from tossup.cricket import formats
from tossup.cricket.data import cricsheet, limits
from tossup.cricket.data.cricsheet import Info, Innings, Outcome, Toss
from tossup.cricket.data.rejection import BadMatchError
from tossup.cricket.data.scorebook import WIDTH, Scorebook
from tossup.cricket.data.squad import Squad, SquadRow

_FORMATS = {
    ("T20", 6): formats.T20,
    ("IT20", 6): formats.T20,
    ("T20", 5): formats.HUNDRED,
    ("IT20", 5): formats.HUNDRED,
    ("ODI", 6): formats.ODI,
    ("ODM", 6): formats.ODI,
}


class FlatMatch(NamedTuple):
    facts: dict[str, Any]  # its row of `matches`
    players: list[SquadRow]
    deliveries: bytearray  # rows of `scorebook.COLUMNS`
    dismissals: list[str]


class Packed(NamedTuple):
    """Matches by column, which is far cheaper than by row to pass between processes."""

    facts: dict[str, list[Any]]
    players: list[tuple[Any, ...]]
    player_counts: list[int]
    deliveries: bytes
    delivery_counts: list[int]
    dismissals: list[str]


def pack(matches: Sequence[FlatMatch]) -> Packed:
    """Join one or more matches."""
    return Packed(
        {name: [each.facts[name] for each in matches] for name in matches[0].facts},
        list(zip(*(row for each in matches for row in each.players), strict=True)),
        [len(each.players) for each in matches],
        b"".join(each.deliveries for each in matches),
        [len(each.deliveries) // WIDTH for each in matches],
        [kind for each in matches for kind in each.dismissals],
    )


def fingerprint(size: int, crc32: int) -> int:
    """Identifies a file's bytes by what a zip's directory already records."""
    return size << 32 | crc32


def flatten(match_id: str, data: bytes, crc32: int | None = None) -> FlatMatch | None:
    """The rows of the match in `data`, or None for a multi-day match. Raises `BadMatchError`."""
    match = cricsheet.decode(data)
    if match is None:
        return None
    return flatten_match(
        match_id, match, fingerprint(len(data), zlib.crc32(data) if crc32 is None else crc32)
    )


def flatten_match(match_id: str, match: cricsheet.Match, mark: int) -> FlatMatch:
    """The rows of a decoded match whose fingerprint is `mark`. Raises `BadMatchError`."""
    info, innings = match.info, match.innings or []
    format_ = _format(info)
    overs = min(info.overs or format_.overs, format_.overs)
    teams = _batting_order(info, innings)
    _check_innings(innings)
    _check_over_numbers(innings, overs)

    ids = info.registry.people if info.registry else {}
    squads = [Squad(team, (info.players or {}).get(team, ()), ids) for team in teams]
    book = Scorebook(squads, format_.balls_per_over)
    for each in innings:
        book.add(each)

    meta = match.meta or cricsheet.Edition()
    facts = {
        "match_id": match_id,
        "format": format_.name,
        "batting_first": teams[0],
        "batting_second": teams[1],
        "scheduled_balls": overs * format_.balls_per_over,
        **_setting(info),
        **_target(innings, overs, format_.balls_per_over),
        **_count_powerplay_balls(innings, format_),
        "revisions": msgspec.json.encode(match.tossup.revisions).decode() if match.tossup else None,
        **_penalties(innings),
        **_result(info.outcome or Outcome()),
        "data_version": _text(meta.data_version),
        "revision": meta.revision,
        "fingerprint": mark,
    }
    return FlatMatch(facts, squads[0].rows(0) + squads[1].rows(1), book.rows, book.dismissals)


def _format(info: Info) -> formats.Format:
    if format_ := _FORMATS.get((info.match_type, info.balls_per_over)):
        return format_
    raise BadMatchError(
        "unsupported_format",
        f'"{info.match_type}" with {info.balls_per_over}-ball overs is not T20, the Hundred or one-day',
    )


def _batting_order(info: Info, innings: Sequence[Innings]) -> tuple[str, str]:
    """The teams, first to bat first: by the innings, else by the toss, else as listed."""
    first, second = info.teams
    if first == second:
        raise BadMatchError("bad_teams", f'Both teams are "{first}"')
    toss, outcome = info.toss or Toss(), info.outcome or Outcome()
    for team in (toss.winner, outcome.winner, outcome.eliminator, outcome.bowl_out, *(info.players or ())):
        if team is not None and team not in info.teams:
            raise BadMatchError("bad_teams", f'"{team}" is named in a match between {first} and {second}')
    if innings:
        swap = innings[0].team == second
    else:
        swap = (toss.winner, toss.decision) in ((first, "field"), (second, "bat"))
    return (second, first) if swap else (first, second)


def _check_innings(innings: Sequence[Innings]) -> None:
    if len(innings) > limits.MAX_INNINGS:
        raise BadMatchError("bad_innings", f"The match has {len(innings)} innings")
    if any(each.super_over != (index >= 2) for index, each in enumerate(innings)):
        raise BadMatchError("bad_innings", "A match has two innings, and only super overs after them")
    if len(innings) > 1 and innings[0].team == innings[1].team:
        raise BadMatchError("bad_innings", f"{innings[0].team} bat in both innings")


def _check_over_numbers(innings: Sequence[Innings], scheduled: int) -> None:
    """Overs must run on from 0, or from 1 if both innings count that way."""
    start = int(all(each.overs[0].over == 1 for each in innings[:2] if each.overs))
    for number, each in enumerate(innings, 1):
        most = 1 if each.super_over else scheduled
        if len(each.overs) > most:
            raise BadMatchError(
                "bad_overs", f"Innings {number} has {len(each.overs)} overs, and the most is {most}"
            )
        for expected, over in enumerate(() if each.super_over else each.overs, start):
            if over.over != expected:
                raise BadMatchError(
                    "bad_overs", f"Innings {number} has over {over.over} where over {expected} should be"
                )


def _setting(info: Info) -> dict[str, Any]:
    toss = info.toss or Toss()
    return {
        "date": min(info.dates),
        "end_date": max(info.dates),
        "match_type": info.match_type,
        "gender": "men" if info.gender == "male" else "women",
        "international": (
            info.team_type == "international" if info.team_type else info.match_type in ("IT20", "ODI")
        ),
        "event": info.event.name if isinstance(info.event, cricsheet.Event) else info.event,
        "season": _text(info.season),
        "venue": info.venue,
        "city": info.city,
        "toss_winner": toss.winner,
        "toss_decision": toss.decision,
    }


def _target(innings: Sequence[Innings], scheduled: int, balls_per_over: int) -> dict[str, Any]:
    target = (innings[1].target if len(innings) > 1 else None) or cricsheet.Target()
    balls = None
    if target.overs is not None:
        overs, part = divmod(round(target.overs * 10), 10)
        if part >= balls_per_over or round(target.overs, 1) != target.overs:
            raise BadMatchError("bad_target", f"The target's {target.overs} overs are not overs and balls")
        balls = min(overs * balls_per_over + part, scheduled * balls_per_over)
    return {"target_runs": target.runs, "target_balls": balls}


def _count_powerplay_balls(innings: Sequence[Innings], format_: formats.Format) -> dict[str, int]:
    """The legal balls of each innings' opening powerplay, or 0 where none is recorded."""
    counts = {"powerplay_balls_1": 0, "powerplay_balls_2": 0}
    for column, played in zip(counts, innings, strict=False):
        opening = played.powerplays[0] if played.powerplays else None
        if opening and opening.end and (opening.start or 0) < 1 and played.overs:
            over, tenths = divmod(round(opening.end * 10), 10)
            deliveries = played.overs[over].deliveries if over < len(played.overs) else ()
            # The number 5.1 is also how JSON writes the tenth delivery, 5.10.
            is_whole_over = tenths >= format_.balls_per_over or (tenths == 1 and len(deliveries) == 10)
            balls = format_.balls_per_over if is_whole_over else tenths
            counts[column] = min(over * format_.balls_per_over + balls, format_.balls)
    return counts


def _penalties(innings: Sequence[Innings]) -> dict[str, Any]:
    first, second, *_ = (*(each.penalty_runs for each in innings), None, None)
    return {
        "penalty_before_1": first.pre if first else 0,
        "penalty_after_1": first.post if first else 0,
        "penalty_before_2": second.pre if second else 0,
        "penalty_after_2": second.post if second else 0,
    }


def _result(outcome: Outcome) -> dict[str, Any]:
    result: str | None = outcome.result or ("win" if outcome.winner else None)
    tie_break = (outcome.eliminator or outcome.bowl_out) if result == "tie" else None
    margin = outcome.by or cricsheet.Margin()
    return {
        "result": result,
        "winner": outcome.winner or tie_break,
        "by_runs": margin.runs,
        "by_wickets": margin.wickets,
        "method": outcome.method,
    }


def _text(value: str | float | None) -> str | None:
    return None if value is None else str(value)
