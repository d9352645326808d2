"""Recorded matches, set out as the ratings need them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np
import polars as pl

from tossup.common.arrays import Array, Rows
from tossup.cricket.data.limits import MAX_SQUAD
from tossup.cricket.data.schema import MatchTables
from tossup.cricket.names import canonical
from tossup.cricket.placeholders import PLACEHOLDER_TEAMS
from tossup.cricket.ratings import strength
from tossup.cricket.ratings.cards import Cards
from tossup.cricket.ratings.fixtures import Fixture, Fixtures
from tossup.cricket.ratings.situations import Form, Situations
from tossup.cricket.state.balls import BOWLERS
from tossup.cricket.state.labels import Results, results
from tossup.cricket.state.scoreboard import Scoreboard
from tossup.cricket.state.scorer import NEVER, Scorecards, format_codes, score

Baseline = Callable[[Scoreboard], Array]
"""The logits of the ball classes, from the state of the match alone."""


@dataclass(frozen=True)
class Parts(Rows):
    """The part that each side and player took in each finished match."""

    margin: Array  # NaN with no result
    balls: Array  # by side, slot and role
    place: Array  # by side and slot: in the batting order; 0 for one who did not bat
    batters: Array  # by side: how many batted
    quota: Array  # by side: a fifth of the balls that it bowled


@dataclass(frozen=True)
class Recorded:
    scorecards: Scorecards
    fixtures: Fixtures
    results: Results
    parts: Parts
    last_day: Array

    @classmethod
    def of(cls, tables: MatchTables) -> Self:
        cards = score(tables)
        outcome = results(cards)
        last_day = cards.matches["end_date"].to_physical().to_numpy()
        return cls(cards, _fixtures(cards), outcome, _parts(cards, outcome), last_day)

    def situations(self, rows: Array, cards: Cards, card: Array, form: Form) -> Situations:
        """The situations before the deliveries at `rows`, given each one's card and form."""
        scored = self.scorecards
        board = scored.board.take(rows)
        crease = scored.crease(rows, cards.place[card, board.side], cards.share[card, 1 - board.side])
        return Situations(cards, card, board, crease, scored.figures.take(rows), form)


def _fixtures(cards: Scorecards) -> Fixtures:
    listed = []
    for match, format_ in zip(cards.matches.iter_rows(named=True), format_codes(cards.matches), strict=True):
        competition = canonical.competition(match["event"], match["international"])
        teams = [match["batting_first"], match["batting_second"]]
        listed.append(
            Fixture(
                date=match["date"],
                format=format_,
                gender=match["gender"],
                competition=competition,
                ground=canonical.ground_key(match["venue"], match["city"]) if match["venue"] else None,
                teams=[
                    None if team in PLACEHOLDER_TEAMS else canonical.team(team, competition) for team in teams
                ],
            )
        )
    return Fixtures.of(listed, cards.squads.player_id, cards.squads.starters)


def _parts(cards: Scorecards, outcome: Results) -> Parts:
    count, side = len(cards.matches), cards.board.side

    def balls_of(team: Array, slot: Array) -> Array:
        cell = (2 * cards.match + team) * MAX_SQUAD + slot
        return np.bincount(cell, cards.outcomes.legal, 2 * count * MAX_SQUAD).reshape(count, 2, MAX_SQUAD)

    came_in = cards.squads.came_in
    batted = came_in < NEVER
    place = (came_in[..., None] >= came_in[..., None, :]).sum(axis=-1) * batted

    decided = cards.matches.select(pl.col("result").is_in(["win", "tie"]).fill_null(False)).to_series()
    chased = np.flatnonzero(decided.to_numpy() & (outcome.balls[:, 1] > 0))
    runs, wickets, balls = (each[chased, 1] for each in (outcome.runs, outcome.wickets, outcome.balls))
    balls_left = np.maximum(outcome.chase_length[chased] - balls, 0)
    margin = np.full(count, np.nan)
    margin[chased] = strength.margins(outcome.target[chased], runs, wickets, balls, balls_left)
    return Parts(
        margin=margin,
        balls=np.stack([balls_of(side, cards.striker), balls_of(1 - side, cards.bowler)], axis=-1),
        place=place,
        batters=batted.sum(axis=-1),
        quota=outcome.balls[:, ::-1] / BOWLERS,
    )
