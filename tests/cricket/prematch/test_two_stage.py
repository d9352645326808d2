import datetime
import sys
from dataclasses import replace

import numpy as np
import pytest

from tests.builder import match, random_match
from tests.league import Constant, backtest, league, score, store_league
from tests.replaying import day, stored
from tossup import InputError, cricket
from tossup.cricket.data.store import Store
from tossup.cricket.prematch.games import played
from tossup.cricket.recipes import boosters, generations
from tossup.cricket.recipes.form import with_form

requires_catboost = pytest.mark.skipif(
    sys.version_info >= (3, 15), reason="CatBoost has no build for Python 3.15"
)


@pytest.fixture(autouse=True)
def impatient(monkeypatch):
    """The better side here is so plain that the trees would use every round."""
    monkeypatch.setattr(boosters, "_ROUNDS", 20)
    for name, member in generations.MEMBERS.items():
        quick = [
            replace(each, iterations=20, learning_rate=0.3) if isinstance(each, boosters.CatBoost) else each
            for each in member.candidates
        ]
        monkeypatch.setitem(generations.MEMBERS, name, member._replace(candidates=quick))


def test_a_margin_is_small_up_to_twenty_runs_or_five_wickets():
    chases = ("1*100 .*20", "1*99 .*21", "W*5 6*21", "W*4 6*21", "1*120", None)
    stored({str(at): match("1*120", chase) for at, chase in enumerate(chases)})
    assert played(Store().load())["margin"].to_list() == [0, 1, 2, 3, None, None]


def test_form_is_worked_out_from_earlier_dates_only():
    days = ("2024-01-01", "2024-01-02", "2024-01-02")
    innings = (("4*36 1*84", "1*120"), ("6*120", ".*120"), (".*120", "1"))
    stored({str(at): match(*innings[at], date=days[at]) for at in range(3)})
    history = Store().load()
    first, *later = with_form(played(history), history).to_dicts()
    assert first["run_rate_all_5_a"] is first["head_to_head_a"] is None
    for row in later:
        assert (row["run_rate_powerplay_5_a"], row["strike_rate_death_20_a"], row["run_rate_all_10_b"]) == (
            4,
            1,
            1,
        )
        assert (row["boundary_rate_all_5_a"], row["first_innings_average"]) == (0.3, 228)
        assert (row["head_to_head_a"], row["head_to_head_b"], row["chase_success"]) == (1, 0, 0)


@requires_catboost
def test_the_trained_recipe_is_saved_finds_the_better_side_and_mirrors():
    store_league()
    cricket.train(model="two-stage", competition="Colour League")
    for toss in ({}, {"toss_winner": "Blues", "toss_decision": "bat"}):
        one, other = (
            cricket.match(*sides, model="two-stage", **toss)
            for sides in (("Reds", "Blues"), ("Blues", "Reds"))
        )
        assert one.win > 0.6
        assert list(one.classes.values()) == pytest.approx(np.roll(list(other.classes.values()), 2))
        assert one.to_dict()["totals"] is None
    with pytest.raises(InputError, match="not trained on Internationals"):
        cricket.match("India", "Nepal", model="two-stage")
    with pytest.raises(InputError, match="only before a match"):
        cricket.live(score="0/0", overs=0, model="two-stage")


@requires_catboost
def test_the_published_protocol_is_shown_beside_the_honest_one_and_flagged():
    store_league()
    results = backtest(["two-stage"], protocol="published", checks=True)
    assert set(results.headline["model"]) == {"two-stage", "two-stage:published", "marginal"}
    future = {check.model: check.passed for check in results.checks if "future" in check.check}
    assert future == {"two-stage": True, "two-stage:published": None, "marginal": True}
    assert score(results, "two-stage:published", "margin")["gain"] > 0


def test_the_engine_is_scored_on_its_own_match_forecasts_and_sees_no_future():
    stored({str(n): random_match(n, date=day(n), edge=0.3) for n in range(-3, 7)})
    dates = {"train_until": day(0), "validate_until": None}
    results = backtest(["builtin:no-elevens", "coin"], pre_match=True, checks=True, **dates)
    toss = {"venue": "Green Park", "toss_winner": "Reds", "toss_decision": "bat"}
    games = played(Store().load()).tail(6)
    wins = np.array([cricket.match("Reds", "Blues", date=each, **toss).win for each in games["date"]])
    loss = -np.log(np.where(games["a_won"], wins, 1 - wins)).mean()
    assert score(results, "builtin:no-elevens", "winner")["log_loss"] == pytest.approx(loss, abs=1e-3)
    assert score(results, "coin", "margin")["log_loss"] == pytest.approx(np.log(4))
    assert results.passed


class Peeker(Constant):
    def follow(self, history):
        self.won = dict(played(history).select("match_id", "a_won").rows())

    def forecast(self, features):
        return {"win": [0.1 + 0.8 * self.won[each] for each in features["match_id"]]}


def test_a_model_that_reads_the_result_fails_the_check():
    store_league()
    results = backtest([Peeker()], pre_match=True, checks=True)
    assert [check.model for check in results.checks if check.passed is False] == ["Peeker"]


def test_before_the_toss_the_order_of_the_sides_gives_nothing_away():
    start = datetime.date(2022, 12, 1)
    sides = [("Reds", "Blues"), ("Blues", "Reds")]
    stored(
        {
            str(n): match("1*120", ".*120", teams=sides[n % 2], date=start + datetime.timedelta(n))
            for n in range(61)
        }
    )
    results = backtest(["marginal:before-toss"], pre_match=True)
    assert score(results, "marginal", "winner")["log_loss"] < np.log(2) - 0.05
    assert score(results, "marginal:before-toss", "winner")["log_loss"] == pytest.approx(np.log(2))


def test_one_competition_can_be_scored_alone():
    stored(
        league()
        | league(range(80, 86), event={"name": "Shape Cup"})
        | league(range(4), event={"name": "Shape Cup"})
    )
    assert (
        score(backtest(["coin"], pre_match=True, competition="shape cup"), "coin", "winner")["matches"] == 6
    )


def test_a_model_for_play_is_refused_before_the_match():
    with pytest.raises(InputError, match="only during a match"):
        backtest(["logistic"], pre_match=True)
