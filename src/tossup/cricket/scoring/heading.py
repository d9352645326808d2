"""Who is playing what, and where: a `Setup` with its names resolved."""

import datetime
import hashlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from tossup.common import names
from tossup.common.errors import InputError
from tossup.common.names import UnresolvedNameError, fold
from tossup.cricket.context import Context, Typed, as_text, items
from tossup.cricket.knowledge import Knowledge
from tossup.cricket.names.canonical import INTERNATIONALS
from tossup.cricket.names.directory import Directory, Player
from tossup.cricket.names.players import NAMESAKE_NUMBER
from tossup.cricket.placeholders import PLACEHOLDER_TEAMS
from tossup.cricket.prematch.entry import ELEVEN
from tossup.cricket.scoring.events import Setup
from tossup.cricket.state.notation import MAX_RUNS, parse_progress
from tossup.cricket.state.par import G50

NEW = "+"


@dataclass
class Heading:
    teams: list[str]  # in batting order
    elevens: list[list[str]]  # empty where not given
    toss_winner: str | None
    format: str
    gender: str
    date: str
    competition: str | None
    venue: str | None
    overs: int
    g50: int
    newcomers: list[str] = field(default_factory=list)  # names that the ratings do not know
    ids: dict[str, str] = field(default_factory=dict)  # of every player named so far

    @property
    def international(self) -> bool:
        return self.competition == INTERNATIONALS

    def side(self, text: str, directory: Directory) -> int:
        """Which of the two teams a typed name means."""
        for side, team in enumerate(self.teams):
            if fold(text) == fold(team):
                return side
        for side, team in enumerate(self.teams):
            with suppress(InputError):
                if directory.team(text, gender=self.gender, competition=self.competition) == team:
                    return side
        raise InputError(f'"{text[:60]}" is not playing. Give {self.teams[0]} or {self.teams[1]}.')

    def player(self, text: str, side: int, squad: Sequence[str], directory: Directory) -> str:
        """The name under which a player is scored. Those already in `squad` come first."""
        typed, team = names.checked("player", text.strip().removeprefix(NEW)), self.teams[side]
        if found := [each for each in squad if fold(each) == fold(typed)]:
            return found[0]
        # "Imran Khan" is no short form of "Imran Khan (2)": the number is there to tell two players apart.
        partly = [
            each
            for each in squad
            if names.contains(each, typed) and fold(NAMESAKE_NUMBER.sub("", each)) != fold(typed)
        ]
        if len(partly) == 1 and not _is_new(text):
            return partly[0]
        new = _is_new(text) or team in self.newcomers
        if new:
            player = Player(made_up_id(self.gender, team, fold(typed)), typed)
        else:
            player = _or_new(lambda: directory.player(typed, gender=self.gender, team=team))
        name, namesakes = player.name, 1
        while self.ids.setdefault(name, player.id) != player.id:
            namesakes += 1
            name = f"{player.name} ({namesakes})"
        if new and name not in self.newcomers:
            self.newcomers.append(name)
        return name


def made_up_id(*parts: str) -> str:
    """Longer than Cricsheet's ids, so never one of them."""
    return hashlib.sha256("\n".join(parts).encode()).hexdigest()[:12]


def resolve(setup: Setup, known: Knowledge) -> Heading:
    typed = {
        "batting": setup.batting or NEW + PLACEHOLDER_TEAMS[0],
        "bowling": setup.bowling or NEW + PLACEHOLDER_TEAMS[1],
        "venue": setup.venue,
        "competition": setup.competition,
    }
    new = {
        field_: names.checked("team or place", text.strip().removeprefix(NEW))
        for field_, text in typed.items()
        if text and _is_new(text)
    }
    rated = {name: text for name, text in typed.items() if name not in new}
    date = setup.date or datetime.date.today()
    context = _or_new(lambda: Context.resolve(Typed(setup.format, setup.gender, date, **rated), known))
    teams = [new.get("batting") or str(context.batting), new.get("bowling") or str(context.bowling)]
    if fold(teams[0]) == fold(teams[1]):
        raise InputError(f'Both teams are "{teams[0]}". Name two different teams.')
    if setup.g50 is not None and not 0 < setup.g50 <= MAX_RUNS:
        raise InputError(f"G50 cannot be {setup.g50}. Give the average total of a 50-over innings.")
    heading = Heading(
        teams=teams,
        elevens=[[], []],
        toss_winner=None,
        format=context.format.name,
        gender=context.gender,
        date=context.date.isoformat(),
        competition=new.get("competition") or context.competition,
        venue=new.get("venue") or (context.venue.name if context.venue else None),
        overs=parse_progress(0, setup.max_overs, context.format)[1] // context.format.balls_per_over,
        g50=setup.g50 or G50[context.gender],
        newcomers=list(new.values()),
    )
    if setup.toss_winner:
        heading.toss_winner = teams[heading.side(setup.toss_winner, known.names)]
    for side, eleven in enumerate((setup.batting_eleven, setup.bowling_eleven)):
        listed = items(as_text(eleven))
        if len(listed) not in (0, ELEVEN):
            raise InputError(
                f"{len(listed)} players are named for {teams[side]}. Give all {ELEVEN} starters, "
                "or none and name them as they take part."
            )
        heading.elevens[side] = [heading.player(each, side, (), known.names) for each in listed]
    named = heading.elevens[0] + heading.elevens[1]
    if twice := [each for each in named if named.count(each) > 1]:
        raise InputError(f"{twice[0]} is named twice. Give each player one place.")
    return heading


def _is_new(text: str) -> bool:
    return text.strip().startswith(NEW)


def _or_new[Result](find: Callable[[], Result]) -> Result:
    try:
        return find()
    except UnresolvedNameError as error:
        raise UnresolvedNameError(f"{error} For a newcomer, put {NEW} before the name.") from None
