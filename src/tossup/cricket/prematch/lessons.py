"""What a model learns for forecasts before the match, beside its nets and ratings."""

import numpy as np
import polars as pl

from tossup.common.arrays import Array
from tossup.cricket.engine import forecasts
from tossup.cricket.engine.engine import Engine
from tossup.cricket.formats import ODI
from tossup.cricket.prematch import closeness, tosses
from tossup.cricket.prematch.prospects import first_ball
from tossup.cricket.ratings.cards import Cards
from tossup.cricket.ratings.recorded import Recorded

LATEST_WINS = 3000
"""Of each kind and length of game, on which the closeness of finishes is fitted."""

_WIDEST = 500  # runs


def learn(engine: Engine, recorded: Recorded, cards: Cards) -> dict[str, Array]:
    """The tosses, and the weights of `closeness` by length of game and kind of margin.

    `cards` begins with each recorded match's own.
    """
    matches = recorded.scorecards.matches.with_row_index("row")
    weights = np.zeros((2, 2, closeness.TERMS))
    kinds = (
        (closeness.RUNS, "batting_first", "by_runs"),
        (closeness.WICKETS, "batting_second", "by_wickets"),
    )
    for one_day in (0, 1):
        for kind, winner, margin in kinds:
            wins = matches.filter(
                (pl.col("format") == ODI.name) == bool(one_day),
                pl.col("winner") == pl.col(winner),
                pl.col(margin) > 0,
            ).tail(LATEST_WINS)
            if len(wins):
                rows = wins["row"].to_numpy()
                chances = _margins(engine, cards.take(rows), recorded.fixtures.setting.format[rows], kind)
                weights[one_day, kind] = closeness.fit(chances, kind, wins[margin].to_numpy())
    return {"tosses": tosses.pack(matches), "closeness": weights}


def _margins(engine: Engine, cards: Cards, formats: Array, kind: int) -> Array:
    chances = np.zeros((len(cards), _WIDEST))
    for rows, batch in forecasts.batches(engine, first_ball(cards, formats)):
        finish = batch.outlook.finish
        some = finish.margin_runs[:, :_WIDEST] if kind == closeness.RUNS else finish.margin_wickets
        chances[rows, : some.shape[1]] = some
    return chances[:, : np.flatnonzero(chances.any(axis=0)).max(initial=0) + 1]
