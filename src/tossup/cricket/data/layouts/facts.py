"""The one reader of match-level facts: from a match table, info rows or a ball table's own columns."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass, field

from rapidfuzz import fuzz

from tossup.common.dates import parse_date
from tossup.common.errors import InputError
from tossup.common.names import fold
from tossup.cricket.data import cricsheet
from tossup.cricket.data.layouts import results
from tossup.cricket.data.layouts.ball_table import read_innings
from tossup.cricket.data.layouts.columns import FACT_COLUMNS, Columns
from tossup.cricket.data.layouts.results import Facts
from tossup.cricket.data.layouts.shapes import IPL, Shape, parse_count
from tossup.cricket.data.rejection import BadMatchError
from tossup.cricket.formats import ODI, T20

_TEAM_FACTS = ("toss_winner", "winner", "super_over_winner", "bowl_out")
_MATCH_TYPES_BY_KEY = {fold(name): name for name in ("T20", "IT20", "ODI", "ODM", *cricsheet.MULTI_DAY)}
_GENDERS_BY_KEY = {
    **dict.fromkeys(("", "male", "men", "mens", "m"), "male"),
    **dict.fromkeys(("female", "women", "womens", "f", "w"), "female"),
}
_DECISIONS_BY_KEY = {
    **dict.fromkeys(("bat", "batting", "batfirst"), "bat"),
    **dict.fromkeys(("field", "fielding", "fieldfirst", "bowl", "bowling", "bowlfirst"), "field"),
}
_MAX_DAYS = 2  # of a limited-overs match with a reserve day
_MIN_NAME_SIMILARITY = 80


@dataclass
class MatchFacts:
    """What is known of a match apart from its ball table."""

    values: dict[str, str | None] = field(default_factory=dict)  # by the canonical names of `FACT_COLUMNS`
    dates: list[str] = field(default_factory=list)
    players: dict[str, list[str]] = field(default_factory=dict)  # by team
    registry: dict[str, str] = field(default_factory=dict)  # player ids by name
    innings_fields: dict[int, Shape] = field(default_factory=dict)  # by innings number, from 1
    is_official: bool = False  # from Cricsheet's info rows
    is_ipl: bool = False  # the file's name says so
    is_among_one_day_matches: bool = False
    may_be_truncated: bool = True  # no other match follows it in its file


def build_match(columns: Columns, match_facts: MatchFacts) -> Shape:
    """Join a match's ball rows and facts in the shape of Cricsheet's JSON. Raises `BadMatchError`."""
    repeated = {name: _get_repeated_fact(columns, name) for name in FACT_COLUMNS if name in columns}
    facts = repeated | {
        name: value for name, value in match_facts.values.items() if value or name not in repeated
    }
    if "batting_team" not in columns:
        columns = columns | {"batting_team": _derive_batting_teams(columns, facts)}
    innings, balls_per_over = read_innings(
        columns, parse_count(facts.get("balls_per_over"), "balls_per_over")
    )
    for number, one_innings in enumerate(innings, 1):
        one_innings |= match_facts.innings_fields.get(number, {})
    dates = _parse_dates(match_facts.dates, facts.get("date"), repeated.get("date"))
    match_type = _MATCH_TYPES_BY_KEY.get(fold(facts.get("match_type") or "")) or _infer_match_type(
        innings, len(dates), match_facts.is_among_one_day_matches
    )
    if match_type in cricsheet.MULTI_DAY:
        return {"info": {"match_type": match_type}}
    teams = _resolve_teams(columns, innings, facts)
    facts["winner_text"] = facts.get("winner")
    facts |= {name: _resolve_team(facts[name], teams) for name in _TEAM_FACTS if name in facts}
    scores = results.compute_scores(teams, innings, match_type, balls_per_over)
    results.check_innings_scores(facts, scores)
    outcome = results.build_outcome(
        facts, scores, may_be_truncated=match_facts.may_be_truncated, is_official=match_facts.is_official
    )
    if target := results.build_target(facts, scores, outcome):
        innings[1]["target"] = target
    is_ipl = match_facts.is_ipl or "bat_first" in facts or "ipl" in fold(facts.get("season") or "")
    gender, decision = facts.get("gender") or "", facts.get("toss_decision")
    info = {
        **{name: facts.get(name) for name in ("season", "venue", "city", "overs")},
        "event": facts.get("event") or (IPL["event"] if is_ipl and match_type == "T20" else None),
        "team_type": fold(facts.get("team_type") or "") or None,
        "gender": _GENDERS_BY_KEY.get(fold(gender), gender),
        "match_type": match_type,
        "balls_per_over": balls_per_over,
        "teams": teams,
        "dates": dates,
        "toss": {
            "winner": facts.get("toss_winner"),
            "decision": decision and _DECISIONS_BY_KEY.get(fold(decision), decision),
        },
        "outcome": outcome,
        "players": match_facts.players or _assign_team_lists(facts, innings, teams),
        "registry": {"people": match_facts.registry},
    }
    return {"info": info, "innings": innings}


def _get_repeated_fact(columns: Columns, name: str) -> str | None:
    """The first value in a column. A target is read from the chase, since a super over has its own."""
    cells = columns[name]
    if name in ("target_runs", "target_overs"):
        cells = [
            cell for cell, innings in zip(cells, columns["innings"], strict=True) if innings in ("2", "2.0")
        ]
    return next(filter(None, cells), None)


def _derive_batting_teams(columns: Columns, facts: Facts) -> list[str | None]:
    """The side that batted last goes first in a super over, so innings 1, 4 and 5 are `bat_first`'s."""
    teams = facts.get("bat_first"), facts.get("bat_second")
    return [teams[parse_count(text, "innings") // 2 % 2] for text in columns["innings"]]


def _parse_dates(listed: Sequence[str], stated: str | None, repeated: str | None) -> list[datetime.date]:
    """The ball table's date is used if the other file's is absent or ambiguous."""
    if not (listed or stated):
        raise BadMatchError("bad_field", "The match has no date")
    try:
        return [parse_date(text) for text in listed or [stated or ""]]
    except InputError:
        if not repeated:
            raise
        return [parse_date(repeated)]


def _infer_match_type(innings: Sequence[Shape], day_count: int, is_among_one_day_matches: bool) -> str:
    over_counts = [len(one_innings["overs"]) for one_innings in innings]
    if (
        day_count > _MAX_DAYS
        or max(over_counts, default=0) > ODI.overs
        or max(over_counts[2:], default=0) > 1
    ):
        return "MDM"
    if not over_counts:
        raise BadMatchError("unsupported_format", "With no match type and no ball, the format is unknown")
    return "ODM" if max(over_counts) > T20.overs or is_among_one_day_matches else "T20"


def _resolve_teams(columns: Columns, innings: Sequence[Shape], facts: Facts) -> list[str]:
    """The teams in batting order. A team that the ball table abbreviates gets its full name in `innings`."""
    stated = [name for key in ("team1", "team2") if (name := facts.get(key))]
    batting = [one_innings["team"] for one_innings in innings]
    others = (*columns.get("bowling_team", ()), facts.get("bat_second"))
    teams = list(dict.fromkeys([*batting, *filter(None, others)]))
    if len(teams) > 2:  # the bowling column may spell a team in another way
        teams = list(dict.fromkeys(batting))
    if any(team.isdigit() for team in teams):
        raise BadMatchError("bad_teams", f'The team "{teams[0]}" is a number. Replace team ids with names')
    if len(stated) == 2:
        matched = [_find_team(team, stated) for team in teams]
        if None in matched or len(set(matched)) < len(matched):
            raise BadMatchError(
                "bad_teams",
                f"The balls are of {' and '.join(teams)}, but the match is listed as {' v '.join(stated)}",
            )
        full_names = {
            team: name if name and team.isupper() and len(name) > len(team) else team
            for team, name in zip(teams, matched, strict=True)
        }
        for one_innings in innings:
            one_innings["team"] = full_names[one_innings["team"]]
        teams = [*full_names.values(), *(name for name in stated if name not in matched)]
    if len(teams) != 2:
        raise BadMatchError("bad_teams", f"A match has two teams, and this one has {', '.join(teams[:5])}")
    return teams


def _resolve_team(text: str | None, teams: Sequence[str]) -> str | None:
    """An unknown name is returned unchanged, and `flatten_match` refuses it."""
    if text is None or fold(text) in results.NON_TEAM_KEYS:
        return None
    return _find_team(text, teams) or text


def _find_team(text: str, teams: Sequence[str]) -> str | None:
    """The only one of `teams` that `text` equals, abbreviates or spells in another way."""
    if text in teams:
        return text
    for is_same in (_is_same_spelling, _has_initials, _is_abbreviation, _is_similar):
        candidates = [team for team in teams if is_same(text, team) or is_same(team, text)]
        if len(candidates) == 1:
            return candidates[0]
    return None


def _is_same_spelling(first: str, second: str) -> bool:
    return fold(first) == fold(second)


def _has_initials(short: str, full: str) -> bool:
    return fold(short) == fold("".join(word[0] for word in full.split()))


def _is_abbreviation(short: str, full: str) -> bool:
    """Whether the letters of `short` start `full` and occur in it in order, as PBKS does in Punjab Kings."""
    letters = iter(fold(full))
    return fold(short)[:1] == fold(full)[:1] and all(letter in letters for letter in fold(short))


def _is_similar(first: str, second: str) -> bool:
    return fuzz.ratio(fold(first), fold(second)) >= _MIN_NAME_SIMILARITY


def _assign_team_lists(facts: Facts, innings: Sequence[Shape], teams: Sequence[str]) -> dict[str, list[str]]:
    """Give each team the list that names most of its batters and bowlers, if one does."""
    team_lists = [
        [name for cell in text.split(",") if (name := cell.strip(" []'\""))]
        for key in ("team1_players", "team2_players")
        if (text := facts.get(key))
    ]
    players = {}
    for team in teams if team_lists else ():
        participants = {
            delivery["batter" if one_innings["team"] == team else "bowler"]
            for one_innings in innings
            for over in one_innings["overs"]
            for delivery in over["deliveries"]
        }
        for names in team_lists:
            if len(participants.intersection(names)) > len(participants) / 2:
                players[team] = names
    return players
