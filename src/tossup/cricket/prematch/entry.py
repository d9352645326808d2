"""From a fixture as a user types it to a game in canonical names."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

import polars as pl

from tossup.common.errors import InputError
from tossup.common.names import UnresolvedNameError, fold
from tossup.cricket.context import Context, Typed, items
from tossup.cricket.formats import BY_NAME
from tossup.cricket.knowledge import Knowledge
from tossup.cricket.names.directory import Directory
from tossup.cricket.prematch.games import GAMES

ELEVEN = 11
_BATS = {"bat": True, "batting": True, "batfirst": True}
_BATS |= dict.fromkeys(("field", "fielding", "fieldfirst", "bowl", "bowling", "bowlfirst"), False)
_LEAVE_OUT = re.compile(r", or leave the team out| Leave the teams out[^.]*\.")

Game = dict[str, Any]
"""A row of `GAMES`, and the ground's name as `venue`."""


def frame(games: list[Game]) -> pl.DataFrame:
    return pl.DataFrame([{name: game.get(name) for name in GAMES} for game in games], GAMES)


@contextmanager
def teams_needed() -> Iterator[None]:
    """During a match a team can be left out, and the error for an unknown one says so. Here it cannot."""
    try:
        yield
    except UnresolvedNameError as error:
        raise UnresolvedNameError(_LEAVE_OUT.sub("", str(error))) from None


def resolve(typed: Mapping[str, Any], known: Knowledge) -> Game:
    """`typed` has the keys of `FIXTURE_COLUMNS`."""
    if typed["team_a"] is None or typed["team_b"] is None:
        raise InputError("A match needs two teams. Give both, such as India and Australia.")
    shared = {name: typed[name] for name in ("format", "gender", "date", "competition", "venue")}
    with teams_needed():
        context = _context(Typed(batting=typed["team_a"], bowling=typed["team_b"], **shared), known)
    game: Game = {
        "date": context.date,
        "format": context.format.name,
        "gender": context.gender,
        "competition": context.competition,
        "ground": context.venue and context.venue.key,
        "venue": context.venue and context.venue.name,
        "team_a": context.batting,
        "team_b": context.bowling,
    }
    for side in "ab":
        game[f"eleven_{side}"] = _eleven(
            typed[f"eleven_{side}"], game[f"team_{side}"], context.gender, known.names
        )
    named = (game["eleven_a"] or []) + (game["eleven_b"] or [])
    if twice := [each for each in named if named.count(each) > 1]:
        raise InputError(f"{known.names.player_name(twice[0])} is named twice. Give each player one place.")
    return game | toss(typed["toss_winner"], typed["toss_decision"], game, known.names)


def check_team(team: object, typed: Mapping[str, Any], known: Knowledge) -> None:
    """Raise `InputError` if `team`, whose opponent is undecided, is unknown in the fixture `typed`."""
    with teams_needed():
        Context.resolve(Typed(batting=team, gender=typed["gender"], competition=typed["competition"]), known)


def _context(typed: Typed, known: Knowledge) -> Context:
    """Left to the default, two sides that meet only in another format than T20 play that one."""
    context = Context.resolve(typed, known)
    if typed.format is None and context.competition is None and context.batting:
        for name in BY_NAME:
            shared = known.names.usual_competition(
                context.batting, context.bowling, gender=context.gender, format=name
            )
            if shared:
                return Context.resolve(typed._replace(format=name), known)
    return context


def toss(winner: str | None, decision: str | None, game: Game, names: Directory) -> Game:
    """Who won the game's toss and who bats first, or nothing before it."""
    if winner is None and decision is None:
        return {"a_won_toss": None, "a_bats_first": None}
    if winner is None or decision is None:
        raise InputError(
            "A toss needs both its winner and the decision, bat or field. Give both, or neither."
        )
    if (bats := _BATS.get(fold(str(decision)))) is None:
        raise InputError(f'"{decision}" is not a decision at the toss. Give bat or field.')
    teams = game["team_a"], game["team_b"]
    among = {name: game[name] for name in ("gender", "format", "competition")}
    for a_won, (ours, theirs) in ((True, teams), (False, teams[::-1])):
        with suppress(InputError):
            if names.team(winner, opponent=theirs, **among) == ours:
                return {"a_won_toss": a_won, "a_bats_first": a_won == bats}
    raise InputError(f'"{winner}" cannot have won this toss. Give {teams[0]} or {teams[1]}.')


def _eleven(text: object, team: str, gender: str, names: Directory) -> list[str] | None:
    if not (listed := items(text)):
        return None
    if len(listed) != ELEVEN:
        raise InputError(
            f"{len(listed)} players are named for {team}. Give all {ELEVEN} starters, or none for the "
            "side's recent players."
        )
    return [names.player(each, gender=gender, team=team).id for each in listed]
