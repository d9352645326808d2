"""Which player a typed name means."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from datetime import date
from functools import cached_property
from typing import NamedTuple, TypedDict

from tossup.common import names
from tossup.common.names import fold, prefer, words
from tossup.cricket.names import genders

RECENT_DAYS = 550  # a team's last two seasons, counted back from its latest match
_SHORTLIST, _UNLIKE = 100, 70  # for suggestions: how many spellings, and the least likeness out of 100
NAMESAKE_NUMBER = re.compile(r" \(\d+\)$")  # Cricsheet's "Imran Khan (2)"
_INITIALS = re.compile(r"(?:[A-Z]{1,6} )+")


class Player(NamedTuple):
    id: str
    name: str


class PlayerColumns(TypedDict):
    """A row for each player. Lists are joined by tabs, so that only the rows in question are parsed."""

    id: list[str]
    gender: list[str]
    scorecard: list[str]  # names in match files, the latest first
    register: list[str]  # other spellings
    teams: list[str]  # "2025-06-03 Punjab Kings": the last match for each team


def split(cell: str) -> list[str]:
    """The list in one cell of `PlayerColumns`."""
    return cell.split("\t") if cell else []


def last_matches(cell: str) -> dict[str, str]:
    """The date of a player's last match for each team, from a cell of the `teams` column."""
    return {team: day for day, team in (each.split(" ", 1) for each in split(cell))}


class Name(NamedTuple):
    """One spelling, as its initials, if it starts with any, and its other words."""

    initials: str
    words: list[str]

    @classmethod
    def of(cls, spelling: str) -> Name:
        start = _INITIALS.match(spelling)
        return cls(fold(start[0]) if start else "", words(spelling[start.end() if start else 0 :]))

    @property
    def letters(self) -> str:
        """The first letter of every part."""
        return self.initials + "".join(word[0] for word in self.words)


class _Person:
    def __init__(self, columns: PlayerColumns, row: int) -> None:
        self.id, self.gender = columns["id"][row], columns["gender"][row]
        written = split(columns["scorecard"][row]) + split(columns["register"][row])
        self.spellings = [NAMESAKE_NUMBER.sub("", each) for each in written]
        self.keys = {fold(each) for each in {*written, *self.spellings}}
        self.teams = last_matches(columns["teams"][row])

    @cached_property
    def names(self) -> list[Name]:
        return [Name.of(each) for each in self.spellings]

    @property
    def fullest(self) -> str:
        """The scorecard's name, with its initials spelled out if the register can."""
        current = self.names[0]
        full = [
            spelling
            for spelling, name in zip(self.spellings, self.names, strict=True)
            if current.initials and not name.initials and name.words[-1:] == current.words[-1:]
        ]
        return max(full, key=len, default=self.spellings[0])

    @property
    def latest(self) -> tuple[str, str]:
        """The date and the team of the last match."""
        return max((day, team) for team, day in self.teams.items())

    def is_called(self, typed: list[str]) -> bool:
        """Whether the words are part of this name: a surname, or a first name alone."""
        key = "".join(typed)
        return any(
            key in name.words or any("".join(name.words[at:]) == key for at in range(len(name.words)))
            for name in self.names
        )

    def fits(self, typed: list[str]) -> bool:
        """Whether the words are this surname, after first names or initials that could be this player's."""
        return any(
            self._could_be(typed[:at], name)
            for at in range(1, len(typed))
            for name in self.names
            if "".join(name.words if name.initials else name.words[1:]) == "".join(typed[at:])
        )

    def _could_be(self, given: list[str], name: Name) -> bool:
        if all(len(word) == 1 for word in given):
            return (name.initials or name.letters[:1]).startswith("".join(given))
        if not name.initials:
            return False
        if first_names := [each.words[0] for each in self.names if not each.initials and len(each.words) > 1]:
            # Nat can be Natalie, but Vikram is not Virat, and "Vira" is a slip.
            known = any(_shortens(given[0], first) for first in first_names)
            return known and bool(self.names[0].initials) and _in_order(given[1:], name.initials[1:])
        # With three or more initials, the name that a player goes by is often not the first.
        starts = len(name.initials) >= 3 or given[0][0] == name.initials[0]
        return starts and _in_order(given, name.initials)


def _shortens(typed: str, name: str) -> bool:
    return typed == name or (3 <= len(typed) <= len(name) - 2 and name.startswith(typed))


def _in_order(given: list[str], initials: str) -> bool:
    remaining = iter(initials)
    return all(word[0] in remaining for word in given)


class Players:
    """The known players. `last_match(gender, team)` gives the date of a team's latest match."""

    def __init__(self, columns: PlayerColumns, last_match: Callable[[str, str], str]) -> None:
        self._columns = columns
        self._last_match = last_match
        self._people: dict[int, _Person] = {}

    def name(self, player_id: str) -> str:
        """The fullest known spelling, or the id itself for a stranger."""
        row = self._rows.get(player_id)
        return player_id if row is None else self._person(row).fullest

    def resolve(self, text: str, gender: str, team: str | None) -> Player:
        text = names.checked("player", text)
        other = genders.other(gender)
        exact, loose = self._matching(text)
        if not (exact or loose):
            raise names.unknown("player", text, self._spellings_like(text, gender, team))
        if all(person.gender == other for person in exact or loose):
            raise genders.belongs_to_other(text, gender)
        exact, loose = ([each for each in people if each.gender == gender] for people in (exact, loose))
        found: Sequence[_Person]
        if not exact or any(team in person.teams for person in exact):
            found = self._of_team(exact or loose, gender, team)
        else:  # a newcomer to the team, or one of its own players?
            found = [person for person in loose if self._is_recent(person, gender, team)] + exact
        if len(found) > 1:
            latest_first = sorted(found, key=lambda person: person.latest, reverse=True)
            listed = [f"{p.fullest} ({p.latest[1]}, {p.latest[0][:4]}, id {p.id})" for p in latest_first]
            remedy = "Give a fuller name or the id." if team else "Give the teams, a fuller name or the id."
            raise names.ambiguous("player", text, listed, remedy)
        return Player(found[0].id, found[0].fullest)

    def on_scorecard(self, name: str, gender: str, team: str) -> str | None:
        people = [self._person(row) for row in self._scorecard_rows.get((gender, name), ())]
        # Someone whose id is their name came from a file with no ids, and may be one of the others.
        found = prefer([each for each in people if each.id != name], lambda person: team in person.teams)
        return found[0].id if len(found) == 1 else None

    @cached_property
    def _scorecard_rows(self) -> dict[tuple[str, str], list[int]]:
        rows: dict[tuple[str, str], list[int]] = {}
        for row, gender in enumerate(self._columns["gender"]):
            for name in split(self._columns["scorecard"][row]):
                rows.setdefault((gender, name), []).append(row)
        return rows

    def _matching(self, text: str) -> tuple[list[_Person], list[_Person]]:
        """Those who have this id or whole name, and those whom it could mean."""
        if ids := {text, text.lower()} & self._rows.keys():
            rows = [row for row, each in enumerate(self._columns["id"]) if each in ids]
            return [self._person(row) for row in rows], []
        typed = words(text)
        near = [self._person(row) for row, line in enumerate(self._searchable) if typed[-1] in line]
        key = "".join(typed)
        # One word is no more a whole name than a surname: "Rahul" is both.
        exact = [person for person in near if key in person.keys and len(typed) > 1]
        spelled = [*typed[0], *typed[1:]] if _are_initials(text, typed) else typed
        loose = [
            person
            for person in near
            if person not in exact and (key in person.keys or person.is_called(typed) or person.fits(spelled))
        ]
        return exact, loose

    def _of_team(self, people: Sequence[_Person], gender: str, team: str | None) -> Sequence[_Person]:
        people = prefer(people, lambda person: team in person.teams)
        return prefer(people, lambda person: self._is_recent(person, gender, team))

    def _is_recent(self, person: _Person, gender: str, team: str | None) -> bool:
        if team is None or team not in person.teams:
            return False
        away = date.fromisoformat(self._last_match(gender, team)) - date.fromisoformat(person.teams[team])
        return away.days <= RECENT_DAYS

    def _spellings_like(self, text: str, gender: str, team: str | None) -> list[tuple[str, str]]:
        """(spelling, fullest name) pairs, the team's players first, to win ties among suggestions.

        One rough pass in C spares reading the thousands of players who are nothing like it.
        """
        from rapidfuzz import fuzz, process

        rows, spellings = self._spellings[gender]
        near = {
            rows[at]
            for scorer in (fuzz.ratio, fuzz.partial_ratio)
            for _, _, at in process.extract(
                fold(text), spellings, scorer=scorer, limit=_SHORTLIST, score_cutoff=_UNLIKE
            )
        }
        people = [self._person(row) for row in sorted(near)]
        people.sort(key=lambda person: (team in person.teams, len(person.teams), person.latest), reverse=True)
        return [(each, name) for person in people for name in [person.fullest] for each in person.spellings]

    def _person(self, row: int) -> _Person:
        if row not in self._people:
            self._people[row] = _Person(self._columns, row)
        return self._people[row]

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {each: row for row, each in enumerate(self._columns["id"])}

    @cached_property
    def _spellings(self) -> dict[str, tuple[list[int], list[str]]]:
        """By gender: every spelling run together, and the row of each."""
        found: dict[str, tuple[list[int], list[str]]] = defaultdict(lambda: ([], []))
        for row, (gender, line) in enumerate(zip(self._columns["gender"], self._searchable, strict=True)):
            spellings = line.split()
            found[gender][0].extend([row] * len(spellings))
            found[gender][1].extend(spellings)
        return found

    @cached_property
    def _searchable(self) -> list[str]:
        """Each player's spellings run together. One pass over them all is far quicker than one each."""
        rows = map("\t".join, zip(self._columns["scorecard"], self._columns["register"], strict=True))
        return names.plain("\n".join(rows)).replace(" ", "").replace("-", "").replace(".", "").split("\n")


def _are_initials(text: str, typed: list[str]) -> bool:
    """Whether the first word is initials: capitals before a name that is not, or a word with no vowel."""
    return bool(_INITIALS.match(text) and not text.isupper()) or set(typed[0]).isdisjoint("aeiouy")
