"""The engine before the first ball: its forecast at ball zero, averaged over the outcomes of the toss."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from tossup.common.arrays import Array, Rows, chunks
from tossup.common.distribution import Distributions
from tossup.common.progress import counter
from tossup.cricket.data.limits import MAX_SQUAD, MAX_TOTAL
from tossup.cricket.engine import forecasts
from tossup.cricket.formats import BY_NAME, FORMATS, ODI
from tossup.cricket.model import Model
from tossup.cricket.prematch import closeness, tosses
from tossup.cricket.prematch.games import swapped
from tossup.cricket.prematch.margins import Small, as_columns
from tossup.cricket.ratings.cards import Cards
from tossup.cricket.ratings.fixtures import UNKNOWN, Fixture, Fixtures
from tossup.cricket.ratings.situations import Form, Situations
from tossup.cricket.state.balls import ALL_OUT
from tossup.cricket.state.scoreboard import FULL_BALLS, Crease, Figures, Scoreboard

Reader = Callable[[Fixtures], tuple[Cards, Array]]
"""Gives each fixture's card, and the last day that its ratings have seen."""

_CHUNK = 256


@dataclass(frozen=True)
class Prospects(Rows):
    """A row a game. A second axis of two is by side, A and then B."""

    win: Array  # A's chance, a tie counting half
    tie: Array
    by_runs: Array  # by side and margin: the chance of winning by that many
    by_wickets: Array
    total: Array  # by side and runs
    win_after_toss: Array  # A's, by outcome of the toss; NaN for one that was not worked out
    batting_rate: Array
    rated_through: Array

    def classes(self, small: Small) -> Array:
        """By game and margin class, given that there is no tie."""
        parts = [
            self.by_runs[..., runs].sum(axis=-1) + self.by_wickets[..., wickets].sum(axis=-1)
            for runs, wickets in (
                (slice(small.runs + 1), slice(small.wickets + 1)),
                (slice(small.runs + 1, None), slice(small.wickets + 1, None)),
            )
        ]
        chances = np.stack(parts, axis=-1).reshape(len(self), -1)
        return np.asarray(chances / chances.sum(axis=1, keepdims=True))

    @property
    def batting_edge(self) -> Array:
        """How much more often the toss winner wins by batting than by fielding, averaged over the sides."""
        return np.asarray(self.win_after_toss @ np.where(tosses.A_BATS_FIRST, 0.5, -0.5))

    def columns_for(self, small: Small) -> forecasts.Columns:
        columns = as_columns(self.classes(small)) | {"win": self.win, "tie": self.tie}
        for side, name in enumerate("ab"):
            total = Distributions(np.zeros(len(self), int), self.total[:, side])
            columns[f"total_{name}_mean"] = total.mean
            columns |= {f"total_{name}_p{level}": total.quantile(level / 100) for level in (10, 50, 90)}
        return columns | {"batting_edge": self.batting_edge}


def fixtures_of(games: pl.DataFrame) -> Fixtures:
    """Games in which A bats first."""
    players = np.full((len(games), 2, MAX_SQUAD), UNKNOWN, object)
    listed = []
    for squads, game in zip(players, games.iter_rows(named=True), strict=True):
        for squad, eleven in zip(squads, (game["eleven_a"] or [], game["eleven_b"] or []), strict=True):
            squad[: len(eleven)] = sorted(eleven)
        listed.append(
            Fixture(
                date=game["date"],
                format=FORMATS.index(BY_NAME[game["format"]]),
                gender=game["gender"],
                competition=game["competition"],
                ground=game["ground"],
                teams=(game["team_a"], game["team_b"]),
            )
        )
    return Fixtures.of(listed, players, players != UNKNOWN)


def first_ball(cards: Cards, formats: Array) -> Situations:
    """Ball zero of each card's match. A known eleven bats in its usual order."""
    rows = len(cards)
    zero = np.zeros(rows, np.int16)
    board = Scoreboard(formats, zero, zero, zero, FULL_BALLS[formats], zero)
    blank = Situations(
        cards, np.arange(rows), board, Crease.unknown(rows), Figures.unknown(rows), Form.unknown(rows)
    )
    # The side batting first takes the crease just as it would at the break, were it batting second.
    other_way = {name: getattr(cards, name)[:, ::-1] for name in ("starters", "place", "share")}
    crease = replace(blank, cards=replace(cards, **other_way)).at_the_break().crease
    return replace(blank, crease=crease, form=replace(blank.form, known=cards.eleven_known.sum(axis=1) == 2))


def prospects(
    model: Model, read: Reader, games: pl.DataFrame, earlier: pl.DataFrame, *, every_toss: bool = True
) -> Iterator[Prospects]:
    """The games' prospects, some at a time and in order. `earlier` holds the tosses that set the habits.

    Without `every_toss`, outcomes of the toss that did not happen are not worked out.
    """
    rate = tosses.batting_rate(games, earlier)
    chances = tosses.outcome_chances(games, rate)
    game, outcome = np.nonzero((chances > 0) | every_toss)
    tossed = tosses.after_toss(games, game, outcome)
    fixtures = fixtures_of(swapped(tossed, ~tossed["a_bats_first"]))
    cards, through = read(fixtures)
    weights = model.before_match["closeness"] if model.before_match else np.zeros((2, 2, closeness.TERMS))
    done = counter("Forecasting matches", len(games))
    for some in chunks(len(games), _CHUNK):
        rows = np.flatnonzero((some.start <= game) & (game < some.stop))
        found = _blank(rate[some])
        found.rated_through[game[rows] - some.start] = through[rows]
        situations = first_ball(cards.take(rows), fixtures.setting.format[rows])
        for alike, batch in forecasts.batches(model.engine, situations):
            at = rows[alike]
            one_day = int(FORMATS[batch.outlook.board.format[0]] is ODI)
            _add(
                found,
                batch,
                weights[one_day],
                game[at] - some.start,
                outcome[at],
                chances[game[at], outcome[at]],
            )
        done(len(found))
        yield found


def _blank(rate: Array) -> Prospects:
    rows = len(rate)
    return Prospects(
        win=np.zeros(rows),
        tie=np.zeros(rows),
        by_runs=np.zeros((rows, 2, MAX_TOTAL)),
        by_wickets=np.zeros((rows, 2, ALL_OUT + 1)),
        total=np.zeros((rows, 2, MAX_TOTAL)),
        win_after_toss=np.full((rows, len(tosses.A_BATS_FIRST)), np.nan),
        batting_rate=rate,
        rated_through=np.zeros(rows, np.int32),
    )


def _add(
    found: Prospects, batch: forecasts.Batch, weights: Array, game: Array, outcome: Array, chance: Array
) -> None:
    """Add each situation's forecast to its game's, weighted by the chance of its toss."""
    now, finish = batch.outlook, batch.outlook.finish
    first = (~tosses.A_BATS_FIRST[outcome]).astype(np.intp)
    found.win_after_toss[game, outcome] = np.where(first, 1 - now.win, now.win)
    np.add.at(found.win, game, chance * found.win_after_toss[game, outcome])
    np.add.at(found.tie, game, chance * finish.tie)
    for sums, side, values in (
        (
            found.by_runs,
            first,
            closeness.narrowed(finish.margin_runs, closeness.RUNS, weights[closeness.RUNS]),
        ),
        (
            found.by_wickets,
            1 - first,
            closeness.narrowed(finish.margin_wickets, closeness.WICKETS, weights[closeness.WICKETS]),
        ),
        (found.total, first, now.total.chances),
        (found.total, 1 - first, finish.chase_total.chances),
    ):
        np.add.at(sums[..., : values.shape[1]], (game, side), chance[:, None] * values)
