"""What the filters make of a new club, of unnamed elevens and of the last few balls."""

import numpy as np
import pytest

from tests import layouts
from tests.builder import match, random_match
from tests.replaying import day, stored
from tossup import cricket
from tossup.cricket.data.store import Store
from tossup.cricket.ratings.advance import advance
from tossup.cricket.ratings.recorded import Recorded
from tossup.cricket.ratings.settings import Settings
from tossup.cricket.ratings.table import Ratings


def passage(matches):
    stored(matches)
    return through(Store().load(matches))


def through(tables):
    recorded = Recorded.of(tables)
    baseline = cricket.load_model("builtin").engine.baseline_logits
    return advance(Ratings.neutral(Settings.tuned()), recorded, baseline, recorded.fixtures)


def test_one_rout_says_less_of_a_club_drafted_from_known_players_than_of_strangers(new_home):
    past = {str(n): random_match(n, date=day(n)) for n in range(1, 13)}

    def after_a_rout(*names):
        new_home()
        sides = {"Golds": names[0], "Greys": names[1]}
        players = {side: [f"{name} {n}" for n in range(1, 12)] for side, name in sides.items()}
        new = {"teams": tuple(sides), "players": players, "event": {"name": "Metal Cup"}}
        games = {f"{names[0]}{n}": random_match(n, date=day(n), edge=0.5, **new) for n in (20, 21)}
        cards = passage(past | games).cards
        return cards.team_strength[-1] @ [1, -1], np.abs(cards.sides[-1]).sum()

    drafted, strangers = after_a_rout("Reds", "Blues"), after_a_rout("Ones", "Others")
    assert 0 < 4 * drafted[0] < strangers[0]
    assert 2 * drafted[1] < strangers[1]


def test_a_sides_recent_players_are_learnt_from_a_table_that_names_no_elevens(tmp_path):
    season = {str(n): random_match(n, date=day(n), edge=0.4) for n in range(1, 9)}
    cricket.ingest(layouts.written(tmp_path / "files", layouts.aipl(season)))
    unnamed = through(Store().load()).cards
    named = passage(season).cards
    assert not unnamed.starters.any()
    assert np.corrcoef(unnamed.usual_eleven[-1].ravel(), named.usual_eleven[-1].ravel())[0, 1] > 0.9


def test_momentum_tells_the_order_of_the_same_balls_and_starts_afresh_in_the_chase():
    def momentum(name, balls):
        return passage({name: match(balls, ". .", date=day(1))}).form.recent

    late, early = momentum("late", "W .*16 6 ."), momentum("early", "6 .*16 W .")
    runs, wickets = (late - early)[18].reshape(-1, 2).T
    assert (runs > 0).all()
    assert (wickets < 0).all()
    assert late[[0, 19]] == pytest.approx(0)
