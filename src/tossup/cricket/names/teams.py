"""Which team a typed name means."""

from collections.abc import Sequence
from functools import cached_property
from itertools import product
from typing import NamedTuple, TypedDict

from tossup.common import names
from tossup.common.names import UnresolvedNameError, fold, prefer
from tossup.cricket.names import canonical, genders

_TOO_COMMON = {"and", "of", "the", "xi", "st", "club", "cricket", "sports"}


class TeamRecord(TypedDict):
    spellings: list[str]
    played: dict[str, dict[str, str]]  # competition -> format -> date of the last match


class _Candidate(NamedTuple):
    name: str
    played: dict[str, dict[str, str]]
    exact: bool  # a whole name or its usual short form, as against some of its words
    current: bool = True  # false when the words are only in a former name

    def plays(self, format: str | None) -> bool:
        return any(format in formats for formats in self.played.values())

    @property
    def latest(self) -> tuple[str, str]:
        """The date and the competition of the last match."""
        return max((max(formats.values()), name) for name, formats in self.played.items())


class Teams:
    """The known teams, by gender and then by today's name."""

    def __init__(self, records: dict[str, dict[str, TeamRecord]]) -> None:
        self._records = records

    def resolve(
        self, texts: Sequence[str], gender: str, format: str | None, competition: str | None
    ) -> list[str]:
        """One team, or two opponents, each of which can settle what the other means."""
        texts = [names.checked("team", text) for text in texts]
        sides = [prefer(self._candidates(text, gender), lambda t: competition in t.played) for text in texts]
        options: Sequence[tuple[_Candidate, ...]] = [
            option for option in product(*sides) if len({team.name for team in option}) == len(texts)
        ]
        if not options:
            raise UnresolvedNameError(
                f'"{texts[0]}" and "{texts[1]}" are both {sides[0][0].name}. Name two different teams.'
            )
        options = prefer(options, lambda option: set.intersection(*(set(team.played) for team in option)))
        most_exact = max(sum(team.exact for team in option) for option in options)
        options = prefer(options, lambda option: sum(team.exact for team in option) == most_exact)
        options = prefer(options, lambda option: all(team.plays(format) for team in option))
        options = prefer(options, lambda option: all(team.current for team in option))
        for text, side in zip(texts, zip(*options, strict=True), strict=True):
            if len(teams := {team.name: team.latest for team in side}) > 1:
                latest_first = sorted(teams.items(), key=lambda team: team[1], reverse=True)
                listed = [f'"{name}" ({event}, {day[:4]})' for name, (day, event) in latest_first]
                raise names.ambiguous("team", text, listed, "Give the full name, or the competition.")
        return [team.name for team in options[0]]

    def usual_competition(self, teams: Sequence[str], gender: str, format: str) -> str | None:
        """The latest competition in `format` that all the teams have played in."""
        known = self._records[gender]
        if not teams or any(team not in known for team in teams):
            return None
        played = [known[team]["played"] for team in teams]
        shared = set.intersection(*map(set, played))
        last = {name: min(each[name].get(format, "") for each in played) for name in sorted(shared)}
        if any(last.values()):
            return max(last, key=last.__getitem__)
        return canonical.INTERNATIONALS if canonical.INTERNATIONALS in shared else None

    def last_match(self, gender: str, team: str) -> str:
        """The date of a known team's latest match."""
        return _Candidate(team, self._records[gender][team]["played"], exact=True).latest[0]

    @cached_property
    def _spellings(self) -> dict[str, list[str]]:
        """Whole names of the teams in the matches and of those in the tables, by today's name."""
        found = {name: [name] for name in canonical.short_forms("teams")} | canonical.spellings("teams")
        for records in self._records.values():
            for name, record in records.items():
                found[name] = list(dict.fromkeys([name, *found.get(name, []), *record["spellings"]]))
        return found

    @cached_property
    def _by_spelling(self) -> dict[str, set[str]]:
        found: dict[str, set[str]] = {}
        for name, spellings in self._spellings.items():
            for each in (*spellings, *canonical.short_forms("teams").get(name, ())):
                found.setdefault(fold(each), set()).add(name)
        return found

    def _candidates(self, text: str, gender: str) -> list[_Candidate]:
        other, bare = genders.other(gender), genders.unmarked(text, gender)
        if found := self._fitting(bare, gender):
            return found
        if self._fitting(bare, other):
            raise genders.belongs_to_other(text, gender)
        if listed := self._by_spelling.get(fold(bare)):
            raise UnresolvedNameError(
                f"No matches of {min(listed)} are known. Leave the teams out to forecast without them."
            )
        pairs = ((each, name) for name in self._records[gender] for each in self._spellings[name])
        raise names.unknown("team", text, pairs)

    def _fitting(self, text: str, gender: str) -> list[_Candidate]:
        records, key = self._records[gender], fold(text)
        exact = self._by_spelling.get(key, set())
        found = [_Candidate(name, records[name]["played"], True) for name in sorted(exact & records.keys())]
        # "Mumbai" can be Mumbai Indians, but "Australia" is never South Australia.
        is_a_country = any(self._plays_no_club_cricket(name) and fold(name) == key for name in exact)
        if is_a_country or set(names.words(text)) <= _TOO_COMMON:
            return found
        local = canonical.short_forms("local_teams")
        return found + [
            _Candidate(name, record["played"], False, names.contains(name, text))
            for name, record in records.items()
            if name not in exact
            and (
                any(names.contains(each, text) for each in self._spellings[name])
                or key in map(fold, local.get(name, ()))
            )
        ]

    def _plays_no_club_cricket(self, name: str) -> bool:
        records = (each[name] for each in self._records.values() if name in each)
        return all(set(record["played"]) == {canonical.INTERNATIONALS} for record in records)
