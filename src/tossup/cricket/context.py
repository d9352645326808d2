"""All that a user can say about a match besides its score, with the names resolved."""

import datetime
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

from tossup.common.dates import parse_date
from tossup.common.errors import InputError
from tossup.common.names import words
from tossup.cricket.data.limits import MAX_SQUAD
from tossup.cricket.formats import BY_NAME, ODI, T20, Format
from tossup.cricket.knowledge import Knowledge
from tossup.cricket.names.directory import Ground, Player
from tossup.cricket.ratings.fixtures import YEAR, date_of, day_number
from tossup.cricket.state import notation
from tossup.cricket.state.balls import ALL_OUT, BOWLERS

MAX_YEARS_AHEAD = 20
"""Further past the ratings than this, a date is a slip, and their drift is beyond any seen in training."""


class Typed(NamedTuple):
    """As the user gave it. Lists are text, "A, B" and "A=2, B=1", so that equal rows are found equal."""

    format: Any = None
    gender: Any = None
    date: Any = None
    competition: Any = None
    venue: Any = None
    batting: Any = None
    bowling: Any = None
    striker: Any = None
    non_striker: Any = None
    bowler: Any = None
    to_bat: Any = None
    overs_left: Any = None


def as_text(value: object) -> object:
    """A list of names, or a mapping of names to overs, as it would be typed."""
    if value is None or isinstance(value, str | bytes):
        return value
    if isinstance(value, Mapping):
        return ",".join(f"{name}={overs}" for name, overs in value.items() if overs is not None)
    if isinstance(value, Iterable):
        return ",".join(map(str, value))
    return value


@dataclass(frozen=True)
class Context:
    format: Format
    gender: str
    date: datetime.date
    competition: str | None
    venue: Ground | None
    batting: str | None
    bowling: str | None
    striker: Player | None
    non_striker: Player | None
    bowler: Player | None
    to_bat: tuple[Player, ...]
    balls_left: Mapping[Player, int]  # of each bowler's quota
    typed_as: Mapping[Player, str]

    @classmethod
    def resolve(cls, typed: Typed, known: Knowledge) -> Self:
        gender = "men" if typed.gender is None else notation.parse_gender(typed.gender)
        competition = (
            None
            if typed.competition is None
            else known.recall(known.names.competition, typed.competition, gender=gender)
        )
        format_ = _format(typed, competition, gender, known)
        known.model.require(gender, format_.name)
        batting, bowling = _teams(typed, known, gender=gender, format=format_.name, competition=competition)
        if competition is None and (named := batting or bowling):
            other = bowling if batting else None
            competition = known.names.usual_competition(named, other, gender=gender, format=format_.name)

        typed_as: dict[Player, str] = {}

        def find(text: str, team: str | None) -> Player:
            found = known.recall(known.names.player, text, gender=gender, team=team)
            typed_as[found] = " ".join(str(text).split())
            return found

        def player(text: str | None, team: str | None) -> Player | None:
            return None if text is None else find(text, team)

        context = cls(
            format=format_,
            gender=gender,
            date=_date(typed.date, known),
            competition=competition,
            venue=None if typed.venue is None else known.recall(known.names.ground, typed.venue),
            batting=batting,
            bowling=bowling,
            striker=player(typed.striker, batting),
            non_striker=player(typed.non_striker, batting),
            bowler=player(typed.bowler, bowling),
            to_bat=tuple(find(each, batting) for each in items(typed.to_bat)),
            balls_left=_balls_left(typed.overs_left, lambda text: find(text, bowling), format_),
            typed_as=typed_as,
        )
        context._check_players()
        return context

    @property
    def batters(self) -> list[Player]:
        return [each for each in (self.striker, self.non_striker, *self.to_bat) if each]

    @property
    def bowlers(self) -> list[Player]:
        return [each for each in dict.fromkeys((self.bowler, *self.balls_left)) if each]

    def at_the_break(self) -> Self:
        """The sides change places, and who will open is not known."""
        nobody: dict[str, Any] = dict.fromkeys(("striker", "non_striker", "bowler"))
        return replace(self, batting=self.bowling, bowling=self.batting, to_bat=(), balls_left={}, **nobody)

    def _check_players(self) -> None:
        named = [*self.batters, *self.bowlers]
        for player in named:
            if named.count(player) > 1:
                raise InputError(
                    f"{player.name} is named twice. A player can have only one place in a situation."
                )
        if len(self.to_bat) >= ALL_OUT or len(self.bowlers) > MAX_SQUAD:
            raise InputError(
                "More players are named than a side has. Give at most 9 to bat, and one side's bowlers."
            )


def _date(typed: object, known: Knowledge) -> datetime.date:
    date = date_of(known.through + 1) if typed is None else parse_date(typed)
    if day_number(date) > known.through + MAX_YEARS_AHEAD * YEAR:
        raise InputError(
            f"{date} is more than {MAX_YEARS_AHEAD} years after the ratings, which run to "
            f"{date_of(known.through)}. Check the year, or leave the date out."
        )
    return date


def _format(typed: Typed, competition: str | None, gender: str, known: Knowledge) -> Format:
    """The one given, else the competition's if it has only one, else T20."""
    played = known.names.formats(competition, gender) if competition else ()
    if competition and {"odi", "odis", "wodi"} & set(words(typed.competition)):
        played = (ODI.name,)
    if typed.format is None:
        return BY_NAME[played[0]] if len(played) == 1 else T20
    format_ = notation.parse_format(typed.format)
    if played and format_.name not in played:
        raise InputError(
            f'"{typed.competition}" is played as {" and ".join(played)}, not {format_.name}. '
            "Change the format, or leave the competition out."
        )
    return format_


def _teams(typed: Typed, known: Knowledge, **among: Any) -> tuple[str | None, str | None]:
    if typed.batting is not None and typed.bowling is not None:
        return known.recall(known.names.teams, typed.batting, typed.bowling, **among)
    batting, bowling = (
        None if each is None else known.recall(known.names.team, each, **among)
        for each in (typed.batting, typed.bowling)
    )
    return batting, bowling


def items(text: object) -> list[str]:
    items = [] if text is None else [each.strip() for each in re.split("[,;|]", str(text)) if each.strip()]
    if len(items) > MAX_SQUAD:
        raise InputError(f"{len(items)} players are listed, which is more than a side has. Give one side's.")
    return items


def _balls_left(text: object, find: Callable[[str], Player], format_: Format) -> dict[Player, int]:
    left: dict[Player, int] = {}
    for item in items(text):
        name, equals, overs = item.partition("=")
        if not equals:
            raise InputError(f'"{item}" does not say how many overs are left. Write it as "{name}=2".')
        player, balls = find(name), notation.parse_overs(overs, format_)
        if player in left:
            raise InputError(f"{player.name} has overs left twice over. Name each bowler once.")
        if balls > format_.balls // BOWLERS:
            raise InputError(
                f"{player.name} cannot have {overs.strip()} overs left. "
                f"Give at most {format_.overs // BOWLERS}."
            )
        left[player] = balls
    return left
