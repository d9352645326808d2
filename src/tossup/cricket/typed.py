"""From typed situations to `Situations`. Each distinct value is read once, however many rows have it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from tossup.common.arrays import Array
from tossup.common.coded import Coded, together
from tossup.common.errors import InputError
from tossup.cricket.context import Context, Typed
from tossup.cricket.data.limits import MAX_SQUAD
from tossup.cricket.formats import FORMATS
from tossup.cricket.knowledge import Knowledge
from tossup.cricket.ratings.cards import Cards
from tossup.cricket.ratings.fixtures import UNKNOWN, Fixture, Fixtures
from tossup.cricket.ratings.situations import Form, Situations
from tossup.cricket.state import notation
from tossup.cricket.state.balls import ALL_OUT
from tossup.cricket.state.scoreboard import NOBODY, Crease, Figures, Scoreboard, likely_share

_MOST_ERRORS = 20  # an unknown name costs a search for suggestions


class RowError(InputError):
    def __init__(self, message: str, row: int) -> None:
        super().__init__(message)
        self.row = row


@dataclass(frozen=True)
class Asked:
    board: Scoreboard
    card: Array  # each row's place in the fields below
    contexts: list[Context]
    cards: Cards
    crease: Crease
    rated_through: Array  # the last day that the card's ratings have seen

    def take(self, rows: Array | slice) -> Situations:
        card = self.card[rows]
        unknown = Figures.unknown(len(card)), Form.unknown(len(card))
        return Situations(self.cards, card, self.board.take(rows), self.crease.take(card), *unknown)

    @cached_property
    def situations(self) -> Situations:
        return self.take(slice(None))


def ask(columns: Mapping[str, Coded], known: Knowledge) -> Asked:
    """`columns` has `score` and `overs`, and any of `target`, `max_overs` and the fields of `Typed`."""
    blank = Coded([None], np.zeros_like(columns["score"].code))
    target, max_overs = (columns.get(name, blank) for name in ("target", "max_overs"))
    given = [name for name in Typed._fields if name in columns]

    scores, score = _read(columns["score"], _required("score", notation.parse_score))
    targets, chase = _read(target, lambda each: 0 if each is None else notation.parse_target(each))
    sides = Coded.of(each > 0 for each in targets)
    matches, card = _read(
        together(Coded(sides.values, sides.code[chase]), *(columns[name] for name in given)),
        lambda key: known.recall(_match, known, key[0], Typed(**dict(zip(given, key[1:], strict=True)))),
    )
    contexts = [match.context for match in matches]
    formats = Coded.of(FORMATS.index(context.format) for context in contexts)
    formats = Coded(formats.values, formats.code[card])
    stages, stage = _read(
        together(columns["overs"], max_overs, formats),
        lambda key: _required("overs", lambda overs: notation.parse_progress(overs, key[1], FORMATS[key[2]]))(
            key[0]
        ),
    )
    (runs, wickets), (bowled, length) = _spread(scores, score), _spread(stages, stage)
    format_, needs = _spread(formats.values, formats.code), _spread(targets, chase)
    board = Scoreboard(format_, runs, wickets, bowled, length - bowled, needs)

    waiting = _spread([len(context.to_bat) for context in contexts], card)
    for row in np.flatnonzero(waiting > np.maximum(ALL_OUT - 1 - wickets, 0))[:1]:
        most = max(ALL_OUT - 1 - wickets[row], 0)
        raise RowError(
            f"With {wickets[row]} down, {most} can be left to bat, not {waiting[row]}. Check the list.", row
        )

    return Asked(board, card, contexts, *(matches[0].rated if len(matches) == 1 else _rated(matches)))


def _spread(values: Sequence[Any], code: Array) -> Array:
    """Small whole numbers, or tuples of them, with a column for each row."""
    return np.array(values, np.int16).T.take(code, -1)


@dataclass(frozen=True)
class _Match:
    """All of a situation but its score."""

    known: Knowledge
    chasing: bool
    context: Context

    @cached_property
    def rated(self) -> tuple[Cards, Crease, Array]:
        return _rated([self])


def _match(known: Knowledge, chasing: bool, typed: Typed) -> _Match:
    return _Match(known, chasing, Context.resolve(typed, known))


def _rated(matches: Sequence[_Match]) -> tuple[Cards, Crease, Array]:
    """Each match's card and crease, and the last day that its ratings have seen."""
    contexts, sides = (
        [each.context for each in matches],
        np.array([each.chasing for each in matches], np.intp),
    )
    cards, through = matches[0].known.cards(_fixtures(contexts, sides))
    return cards, _crease(contexts, cards.share[np.arange(len(sides)), 1 - sides]), through


def _read(column: Coded, read: Callable[[Any], object]) -> Coded:
    """What each distinct value means. An error names the earliest row of those found to have none."""
    meanings, errors = [], {}
    for place, value in enumerate(column.values):
        try:
            meanings.append(read(value))
        except InputError as error:
            errors[place] = error
            if len(errors) == _MOST_ERRORS:
                break
    if errors:
        row = int(np.isin(column.code, list(errors)).argmax())
        raise RowError(str(errors[column.code[row]]), row) from errors[column.code[row]]
    return Coded(meanings, column.code)


def _required[Value](name: str, read: Callable[[object], Value]) -> Callable[[object], Value]:
    def checked(value: object) -> Value:
        if value is None:
            raise InputError(f"No {name} given. A situation needs a score and overs, such as 120/3 and 15.2.")
        return read(value)

    return checked


def _fixtures(contexts: Sequence[Context], sides: Array) -> Fixtures:
    """Batters take their side's slots in the order named, and so do bowlers."""
    players = np.full((len(contexts), 2, MAX_SQUAD), UNKNOWN, object)
    listed = []
    for squads, context, side in zip(players, contexts, sides, strict=True):
        for squad, named in ((squads[side], context.batters), (squads[1 - side], context.bowlers)):
            squad[: len(named)] = [player.id for player in named]
        listed.append(
            Fixture(
                date=context.date,
                format=FORMATS.index(context.format),
                gender=context.gender,
                competition=context.competition,
                ground=context.venue.key if context.venue else None,
                teams=(context.bowling, context.batting) if side else (context.batting, context.bowling),
            )
        )
    return Fixtures.of(listed, players, np.zeros(players.shape, bool))


def _crease(contexts: Sequence[Context], usual_share: Array) -> Crease:
    slots = np.full((3, len(contexts)), NOBODY, np.int8)
    to_bat, to_bowl = np.zeros((2, len(contexts), MAX_SQUAD), np.float32)
    for card, context in enumerate(contexts):
        batters, bowlers = context.batters, context.bowlers
        for role, (player, side) in enumerate(
            ((context.striker, batters), (context.non_striker, batters), (context.bowler, bowlers))
        ):
            if player:
                slots[role, card] = side.index(player)
        to_bat[card, len(batters) - len(context.to_bat) : len(batters)] = np.arange(len(context.to_bat)) + 1
        to_bowl[card, : len(bowlers)] = [context.balls_left.get(player, 0) for player in bowlers]
    return Crease(slots[0], slots[1], slots[2], to_bat, to_bowl * likely_share(usual_share))
