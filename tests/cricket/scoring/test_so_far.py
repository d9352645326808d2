"""The forecast of a match in progress, and the choice of bowler."""

import copy

import pytest

from tests import builder
from tossup import InputError, cricket
from tossup.cricket.completion import Completer, latest_eleven
from tossup.cricket.knowledge import knowledge
from tossup.cricket.scoring import events as e

WHOLE = builder.random_match(3, date="2026-02-01")


def cut(innings, delivery):
    """The match before a delivery, and that delivery."""
    match = copy.deepcopy(WHOLE)
    del match["info"]["outcome"], match["innings"][innings:]
    overs, left = match["innings"][-1]["overs"], delivery - 1
    for over in overs:
        over["deliveries"], left = over["deliveries"][:left], max(left - len(over["deliveries"]), 0)
    return match, builder.deliveries(WHOLE["innings"][innings - 1])[delivery - 1]


@pytest.mark.parametrize(("innings", "delivery"), [(1, 1), (1, 40), (2, 1), (2, 33)])
def test_the_forecast_so_far_is_the_replays_before_the_next_ball(tmp_path, innings, delivery):
    replayed = cricket.replay(builder.write(tmp_path / "whole.json", WHOLE), brief=True)
    row = replayed.filter(innings=innings, delivery=delivery).row(0, named=True)
    match, ball = cut(innings, delivery)
    now = cricket.so_far(
        match, striker=ball["batter"], non_striker=ball["non_striker"], bowler=ball["bowler"]
    )
    assert now.forecast.win == pytest.approx(row["win"], abs=1e-6)
    assert now.forecast.next_ball["4"] == pytest.approx(row["next_4"], abs=1e-6)
    assert now.forecast.situation()["striker"] == ball["batter"]
    assert now.curve()[-1]["win_batting_first"] == pytest.approx(row["win_batting_first"], abs=1e-6)


def test_after_a_wicket_on_an_overs_last_ball_the_bowler_is_unknown_and_a_batter_comes_in():
    now = cricket.so_far(builder.match(". . . . . W", finished=False)).forecast.situation()
    assert (now["score"], now["overs"], now["striker"], now["bowler"]) == ("0/1", "1", "Reds 2", None)
    assert now["non_striker"] not in (None, "Reds 1", *now["to_bat"])


def test_a_finished_match_is_decided_and_an_abandoned_one_is_refused():
    assert cricket.so_far(WHOLE).forecast.win in (0, 1)
    awarded = builder.match("1 1 1 1 1 1", "6 6", overs=1, outcome={"winner": "Reds", "method": "Awarded"})
    for match in (builder.match("1 2 3"), awarded):
        with pytest.raises(InputError, match="did not settle it"):
            cricket.so_far(match)
    with pytest.raises(InputError, match="not among"):
        cricket.so_far(cut(1, 9)[0], bowler="Reds 1")


def test_rain_moves_the_forecast_and_leaves_the_earlier_ones_as_they_were():
    sheet = cricket.score().add(*[e.Ball(runs=1)] * 30)
    dry = sheet.so_far()
    wet = sheet.add(e.Rain(overs=10)).so_far()
    assert wet.curve()[:-1] == [pytest.approx(point) for point in dry.curve()[:-1]]
    assert wet.forecast.total.mean < dry.forecast.total.mean - 30


def test_the_better_bowler_is_the_better_choice_for_the_last_over():
    forecast = cricket.live(
        score="160/5", overs=19, target=172, batting="AUS", bowling="IND", overs_left="Shivam Dube=1,Bumrah=1"
    )
    best, other = cricket.next_bowlers(forecast)
    assert "Bumrah" in best["bowler"]
    assert best["runs"] < other["runs"]
    assert best["win"] > other["win"] + 0.03


def test_with_one_ball_left_a_choice_is_the_what_ifs_weighted_by_its_next_ball():
    forecast = cricket.live(score="170/5", overs="19.5", target=172, bowler="Bumrah", overs_left="Bumrah=0.1")
    expected = sum(chance * forecast.win_after[ball] for ball, chance in forecast.next_ball.items())
    assert cricket.next_bowlers(forecast)[0]["win"] == pytest.approx(1 - expected, abs=0.02)


def test_whoever_bowled_the_last_over_is_not_offered_the_next():
    known = knowledge(cricket.load_model())
    elevens = {
        f"{role}_eleven": latest_eleven(known, team)
        for role, team in (("batting", "AUS"), ("bowling", "IND"))
    }
    sheet = cricket.score(batting="AUS", bowling="IND", **elevens)
    first, *others = (each["bowler"] for each in sheet.so_far().next_bowlers())
    assert sheet.ball(bowler=first).so_far().next_bowlers() == []
    offered = [each["bowler"] for each in sheet.add(*[e.Ball()] * 5).so_far().next_bowlers()]
    assert len(offered) >= 4
    assert sorted(offered) == sorted(others)


@pytest.mark.parametrize(
    ("kind", "text", "name"),
    [
        ("team", "rcb", "Royal Challengers Bengaluru"),
        ("team", "india", "India"),
        ("ground", "wankh", "Wankhede Stadium"),
        ("competition", "ipl", "Indian Premier League"),
        ("player", "vir koh", "Virat Kohli"),
    ],
)
def test_a_half_typed_name_is_completed(kind, text, name):
    assert Completer(knowledge(cricket.load_model())).complete(kind, text, gender="men")[0]["name"] == name


def test_the_history_ends_with_todays_ratings():
    history = cricket.rating_history(competition="IPL")
    today = cricket.rank(competition="IPL")
    assert history["ratings_date"].is_sorted()
    assert history["ratings_date"].n_unique() > 10
    assert history.tail(len(today)).equals(today)


def test_with_both_elevens_named_the_scorers_curve_is_the_replay_of_its_file(tmp_path):
    known = knowledge(cricket.load_model())
    batters, bowlers = latest_eleven(known, "AUS"), latest_eleven(known, "IND")
    sheet = cricket.score(batting="AUS", bowling="IND", batting_eleven=batters, bowling_eleven=bowlers)
    for bowler in bowlers[-2:]:
        sheet.ball(4, bowler=bowler).ball(wicket="lbw").ball(wides=1).add(*[e.Ball(runs=1)] * 4)
    sheet.save(tmp_path / "scored.json")
    curve = [point["win_batting_first"] for point in sheet.so_far().curve()]
    assert cricket.replay(tmp_path / "scored.json")["win"].to_list() == pytest.approx(curve[:-1], abs=1e-6)
