"""Everything that a forecast may know. Typed input, replay and training all build this."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from tossup.common.arrays import Array, Rows
from tossup.cricket.ratings.cards import Cards
from tossup.cricket.ratings.traits import TRAITS
from tossup.cricket.state.scoreboard import NOBODY, Crease, Figures, Scoreboard

RECENT_BALLS = np.array([6, 18])
"""The spans of momentum: a delivery so long ago counts 1 / e as much as the last."""


@dataclass(frozen=True)
class Form(Rows):
    """How far this match's earlier balls have moved the ratings on its card, in traits."""

    known: Array
    pitch: Array  # the conditions, which both innings share
    innings: Array  # this batting side against this bowling side
    first_innings: Array  # in a chase, the same for the innings before
    duel: Array  # the striker and the bowler
    recent: Array  # not in traits: the runs and the wickets beyond those expected, in each span of momentum

    @classmethod
    def unknown(cls, rows: int) -> Self:
        none = np.zeros((rows, TRAITS), np.float32)
        return cls(
            np.zeros(rows, bool), none, none, none, none, np.zeros((rows, 2 * len(RECENT_BALLS)), np.float32)
        )


@dataclass(frozen=True)
class Situations:
    cards: Cards
    card: Array  # each situation's row of `cards`
    board: Scoreboard
    crease: Crease
    figures: Figures
    form: Form

    def __len__(self) -> int:
        return len(self.card)

    @cached_property
    def derived(self) -> dict[str, Array]:
        """Where readers keep what they work out from all but the score."""
        return {}

    def at(self, board: Scoreboard) -> Self:
        """The same situations at other scores of the same innings."""
        moved = type(self)(self.cards, self.card, board, self.crease, self.figures, self.form)
        vars(moved)["derived"] = self.derived
        return moved

    def take(self, rows: Array | slice) -> Self:
        parts = (self.board.take(rows), self.crease.take(rows), self.figures.take(rows), self.form.take(rows))
        return type(self)(self.cards, self.card[rows], *parts)

    def hiding(self, *, batters: Array, to_bat: Array, bowler: Array, to_bowl: Array, history: Array) -> Self:
        """The same situations as a user who knew less would give them."""
        rows, crease = len(self), self.crease
        return replace(
            self,
            crease=Crease(
                striker=np.where(batters, NOBODY, crease.striker),
                non_striker=np.where(batters, NOBODY, crease.non_striker),
                bowler=np.where(bowler, NOBODY, crease.bowler),
                to_bat=crease.to_bat * ~to_bat[:, None],
                to_bowl=crease.to_bowl * ~to_bowl[:, None],
            ),
            figures=self.figures.where(~history, Figures.unknown(rows)),
            form=self.form.where(~history, Form.unknown(rows)),
        )

    def after(self, ball: int | Array) -> Self:
        """The situations one delivery on. The ratings, and what this match has shown, stay fixed."""
        crease, swapped = self.crease.after(ball, self.board)
        figures = self.figures.after(ball, swapped)
        return type(self)(self.cards, self.card, self.board.after(ball), crease, figures, self.form)

    def at_the_break(self) -> Self:
        """Ball zero of the chase, as far as it can be foreseen from a first innings."""
        board, zero = self.board.at_the_break(), np.zeros_like(self.form.innings)
        crease = _opening(self.cards).take(self.card)
        return type(self)(
            self.cards,
            self.card,
            board,
            replace(crease, to_bowl=crease.to_bowl * board.quota[:, None].astype(np.float32)),
            Figures.unknown(len(self), first_innings_balls=self.figures.innings_balls),
            Form(self.form.known, self.form.pitch, zero, self.form.innings, zero, 0 * self.form.recent),
        )


def _opening(cards: Cards) -> Crease:
    """By card: who will likely open the chase and follow, and the share of a quota that each will bowl."""
    if "opening" not in cards.derived:
        nobody = np.full(len(cards), NOBODY)
        to_bat, to_bowl = cards.starters[:, 1] * cards.place[:, 1], cards.starters[:, 0] * cards.share[:, 0]
        striker, to_bat = Crease(nobody, nobody, nobody, to_bat, to_bowl).next_in()
        non_striker, to_bat = Crease(nobody, nobody, nobody, to_bat, to_bowl).next_in()
        cards.derived["opening"] = Crease(striker, non_striker, nobody, to_bat, to_bowl)
    opening: Crease = cards.derived["opening"]
    return opening
