"""The reasons for a forecast before the first ball."""

import numpy as np
import polars as pl

from tossup.cricket.knowledge import Knowledge
from tossup.cricket.prematch import entry
from tossup.cricket.prematch.games import swapped
from tossup.cricket.prematch.prospects import first_ball, fixtures_of
from tossup.cricket.reasons import factors
from tossup.cricket.reasons.explanation import Explanation


def explain_match(known: Knowledge, game: entry.Game, win: float) -> Explanation:
    """`win` is the chance of the game's team A."""
    fixtures = fixtures_of(swapped(entry.frame([game, game]), pl.Series([False, True])))
    ways = first_ball(known.cards(fixtures)[0], fixtures.setting.format)
    a_first = 0.5 if game["a_bats_first"] is None else float(game["a_bats_first"])
    usual = factors.usual_cards(known.model, fixtures)
    values = factors.before_match(known.model.engine, ways, usual, np.array([a_first, 1 - a_first]))
    return Explanation(game["team_a"], game["team_b"], win, values)
