import json

import polars as pl
import pytest

from tests.builder import match, random_match, write
from tossup import InputError, cricket
from tossup.cricket.reasons.factors import FACTORS
from tossup.cricket.reels import captions

STEADY = "1*114 6*6"  # 150
DAY = {"date": "2026-03-01"}


def added(reel, team):
    return reel.players.filter(team=team)["added"].sum()


@pytest.mark.parametrize(
    ("chase", "result"), [("1*119 W", 1.0), ("2*76", 0.0), (STEADY, 0.5), ("W*10", 1.0)], ids=str
)
def test_each_sides_players_add_up_to_the_result(chase, result):
    reel = cricket.reel(match(STEADY, chase, **DAY))
    start = reel.balls["win_batting_first"][0]
    assert start + added(reel, "Reds") == pytest.approx(result)
    assert 1 - start + added(reel, "Blues") == pytest.approx(1 - result)
    assert reel.account == pytest.approx(
        {"start": start, "players": result - start, "other": 0, "end": result}
    )


def test_a_revised_target_is_no_players_doing():
    reel = cricket.reel(match(STEADY, "1*30", target=140, target_overs=5, **DAY))
    account = reel.account
    assert account["other"] > 0.2
    assert account["start"] + added(reel, "Reds") + account["other"] == pytest.approx(1)
    assert reel.balls["swing"][119] < 0.1
    assert "140 in 5 overs" in captions.caveat(reel)


def test_a_result_by_a_rain_rule_is_not_put_down_to_the_last_ball():
    outcome = {"winner": "Blues", "by": {"runs": 3}, "method": "D/L"}
    reel = cricket.reel(match(STEADY, "1*60", outcome=outcome, **DAY))
    assert abs(reel.balls["swing"][-1]) < 0.05
    assert reel.account["end"] == 0
    assert reel.account["other"] == pytest.approx(-reel.latest["win_batting_first"])


def test_a_run_out_is_charged_to_the_batter_who_was_out():
    players = cricket.reel(match("RO", finished=False, **DAY)).players
    assert dict(players.select("player", pl.col("added").sign()).rows()) == {"Blues 11": 1, "Reds 2": -1}


def test_an_unfinished_match_is_forecast_after_its_latest_ball():
    now = cricket.reel(match(STEADY, "1*90 6 nb4", finished=False, **DAY))
    later = cricket.reel(match(STEADY, "1*90 6 nb4 .", finished=False, **DAY))
    assert [now.latest[name] for name in ("runs", "overs", "result")] == [101, "15.1", None]
    assert now.latest["win_batting_first"] == pytest.approx(later.balls["win_batting_first"][-1], abs=0.02)
    assert now.balls["swing"][-1] < -0.04
    assert captions.headline(now) == "Blues need 50 from 29 balls"


def test_an_abandoned_innings_keeps_its_projection():
    reel = cricket.reel(match("1*30", **DAY))
    assert reel.latest["total_p10"] > 60
    assert captions.headline(reel) == "Reds v Blues: no result"


def test_a_turning_point_is_a_ball_if_one_ball_made_it_and_else_an_over():
    reel = cricket.reel(match(STEADY, "1*96 6*6 1*12 .*5 6", **DAY))
    points = {point["when"]: point for point in reel.turning_points}
    assert points["Over 17"]["text"] == "36 runs off Reds 10"
    assert points["Over 17"]["favours"] == "Blues"
    assert points["19.6"]["text"].endswith("scores six off Reds 7")
    assert points["19.6"]["after"] == 0.5
    assert list(points)[-1] == "19.6"


def test_leverage_is_the_expected_swing_and_peaks_in_a_close_finish():
    balls = cricket.reel(match(STEADY, "1*90 2*29 4", **DAY)).balls
    last = balls.row(-1, named=True)
    classes = [name.removeprefix("next_") for name in last if name.startswith("next_")]
    expected = sum(last[f"next_{name}"] * abs(last[f"win_after_{name}"] - last["win"]) for name in classes)
    assert last["leverage"] == pytest.approx(expected)
    assert balls["leverage"].arg_max() == len(balls) - 1


def test_the_reasons_add_up_to_the_chance_before_every_over():
    reasons = cricket.reel(
        match(STEADY, "1*120", teams=("India", "Nepal"), team_type="international", **DAY)
    ).reasons
    total = 0.5 + reasons.select(pl.sum_horizontal(*FACTORS)).to_series()
    assert total.to_list() == pytest.approx(reasons["win_batting_first"].to_list())
    assert len(reasons) == 41
    assert abs(reasons["pitch"][0]) < 1e-9 < abs(reasons["pitch"][10])
    assert reasons["teams"][0] > reasons["teams"][-1] >= 0


def test_a_file_a_stored_match_and_its_json_give_one_story(tmp_path):
    played = random_match(1, **DAY)
    path = write(tmp_path / "77.json", played)
    story = json.dumps(cricket.reel(path).to_dict(), allow_nan=False)
    assert json.dumps(cricket.reel(played).to_dict()).replace('_id": "match"', '_id": "77"') == story
    with pytest.raises(InputError, match='No file or stored match "77"'):
        cricket.reel(77)
    cricket.ingest(path)
    assert json.dumps(cricket.reel(77).to_dict()) == story


def test_a_reel_is_of_one_match(tmp_path):
    for name, ball in (("a", "1"), ("b", "4")):
        write(tmp_path / f"{name}.json", match(ball, **DAY))
    with pytest.raises(InputError, match="2 were given"):
        cricket.reel(tmp_path)
