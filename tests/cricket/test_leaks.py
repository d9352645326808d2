"""No forecast depends on anything that was not known before its ball."""

import copy
import json
import random
import zipfile

import polars as pl
import pytest

from tests.builder import deliveries, match, player_id, random_match
from tests.replaying import assert_same, day, gap, replayed, stored, truncated
from tossup import cricket

ROUT = {"first": "6*120", "second": "W*10"}


@pytest.fixture
def history():
    """Enough matches that the players' ratings differ from one another."""
    return {f"h{n}": random_match(n, date=day(n), edge=0.3) for n in range(1, 5)}


@pytest.fixture
def game():
    return random_match(99, date=day(10))


@pytest.mark.parametrize("format_", ["t20", "hundred", "odi"])
def test_truncating_a_match_changes_no_earlier_forecast(history, format_):
    game = random_match(5, date=day(10), format=format_)
    whole, first = replayed(history | {"m": game}, "m"), len(deliveries(game["innings"][0]))
    for balls in (1, 37, first, first + 1, len(whole) - 1):
        assert_same(replayed(history | {"m": truncated(game, balls)}, "m"), whole.head(balls))


def test_truncating_a_real_match_changes_no_earlier_forecast(real_data):
    """These have impact players, who are listed with the starters."""
    with zipfile.ZipFile(real_data / "cricket" / "ipl_json.zip") as files:
        for name in ("1473511", "1473505", "1426312"):
            game = json.loads(files.read(f"{name}.json"))
            whole = replayed({name: game})
            for balls in (20, 110, 150):
                assert_same(replayed({name: truncated(game, balls)}), whole.head(balls))


def test_a_ball_does_not_bear_on_its_own_forecast():
    six, out = (replayed({"m": match(f"1*20 {ball}", date=day(1))}) for ball in ("6", "W"))
    assert_same(six, out)


@pytest.mark.parametrize("other_id", ["a", "z"])
@pytest.mark.parametrize("days", [[10], [11], [500], [9, 10], [9, 11]], ids=str)
def test_a_match_that_had_not_ended_by_the_day_before_is_not_seen(history, game, other_id, days):
    other = {other_id: match(**ROUT, dates=[str(day(each)) for each in days])}
    alone = replayed(history | {"m": game}, "m")
    assert_same(replayed(history | other | {"m": game}, "m"), alone)
    stored(other)
    assert_same(replayed(history | {"m": game}, "m"), alone)


def test_a_match_of_the_day_before_is_seen(history, game):
    after_rout = replayed(history | {"a": match(**ROUT, date=day(9)), "m": game}, "m")
    assert after_rout["win"][0] > replayed(history | {"m": game}, "m")["win"][0]
    assert set(after_rout["ratings_date"]) == {day(9)}


def test_a_match_with_a_reserve_day_is_forecast_from_its_first_morning(history, game):
    longer = copy.deepcopy(game)
    longer["info"]["dates"].append(str(day(12)))
    between = {"a": match(**ROUT, date=day(11))}
    assert_same(replayed(history | between | {"m": longer}, "m"), replayed(history | {"m": game}, "m"))


@pytest.mark.parametrize(
    "outcome",
    [
        {"winner": "Reds", "by": {"runs": 100}},
        {"winner": "Blues", "by": {"wickets": 9}, "method": "D/L"},
        {"result": "no result"},
    ],
)
def test_the_result_is_not_seen(history, game, outcome):
    changed = copy.deepcopy(game)
    changed["info"]["outcome"] = outcome
    assert_same(replayed(history | {"m": changed}, "m"), replayed(history | {"m": game}, "m"))


def test_the_order_of_the_team_list_is_not_seen(history, game):
    shuffled = copy.deepcopy(game)
    for names in shuffled["info"]["players"].values():
        random.Random(1).shuffle(names)
    assert_same(replayed(history | {"m": shuffled}, "m"), replayed(history | {"m": game}, "m"))


def test_a_substitute_is_not_seen_until_coming_on(history):
    hitter = {
        "Reds": ["Star", *(f"Reds {n}" for n in range(2, 12))],
        "Blues": [f"Blues {n}" for n in range(1, 12)],
    }
    history |= {"star": match("6*120", "W*10", date=day(6), players=hitter)}
    game = match("1*60 W 1*59", "1*60", date=day(10), finished=False)
    changed = copy.deepcopy(game)
    changed["info"]["players"]["Reds"].append("Star")
    changed["info"]["registry"]["people"]["Star"] = player_id("Star")
    swap = {"in": "Star", "out": "Reds 11", "team": "Reds", "reason": "impact_player"}
    deliveries(changed["innings"][0])[50]["replacements"] = {"match": [swap]}
    for ball in deliveries(changed["innings"][1]):
        ball["bowler"] = ball["bowler"].replace("Reds 11", "Star")
    plain, with_star = (replayed(history | {"m": each}, "m") for each in (game, changed))
    assert_same(with_star.head(50), plain.head(50))
    assert gap(with_star[50:], plain[50:]) > 0


def test_a_first_innings_does_not_know_that_rain_will_cut_it_short():
    full = replayed({"m": match("1 4 . " * 40, "1*30", date=day(1))})
    cut = replayed({"m": match("1 4 . " * 20, "1*30", date=day(1), target=70, target_overs=5)})
    assert_same(cut.head(60), full.head(60))
    assert cut.filter(innings=2).select("revised_target", "target").unique().rows() == [(True, 70)]
    assert not cut.filter(innings=1)["revised_target"].any()


def test_a_typed_date_uses_only_earlier_stored_matches(history):
    def win(on):
        forecast = cricket.live(score="0/0", overs=0, batting="Reds", bowling="Blues", date=day(on))
        return forecast.win, forecast.ratings_date

    stored(history)
    before, _ = win(10)
    stored({"rout": match(**ROUT, date=day(10))})
    assert win(10) == (pytest.approx(before, abs=1e-6), day(4))
    assert win(11)[0] > before


def test_a_date_inside_the_training_period_gets_earlier_ratings():
    dates = pl.date_range(day(-1500), day(1), "1d", eager=True).to_frame("date")
    table = cricket.live(dates, score="0/0", overs=0, brief=True)
    assert (table["ratings_date"] < table["date"]).all()
    assert table["ratings_date"].n_unique() > 3
    assert table["in_training"].to_list() == [True] * 1501 + [False]
