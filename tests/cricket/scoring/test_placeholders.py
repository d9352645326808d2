"""Unnamed players and teams identify nobody, and a scored match replays as it was scored."""

import pytest

from tossup import cricket
from tossup.common.names import UnresolvedNameError
from tossup.cricket.data.store import Store
from tossup.cricket.scoring.events import Penalty, Rain

DATE = "2026-03-01"
INDIA_AUSTRALIA = {"batting": "India", "bowling": "Australia", "date": DATE}


def add_balls(sheet, runs, wicket_every=17):
    for index, value in enumerate(runs, 1):
        sheet.ball(value) if index % wicket_every else sheet.ball(wicket="bowled")
    return sheet


def ingest_sheet(sheet, directory):
    sheet.save(directory / "scored.json")
    assert cricket.ingest(directory / "scored.json").added == 1


def forecast_india_england():
    return cricket.match("India", "England", date="2026-03-02").win


@pytest.mark.parametrize("players", [{}, {"striker": "Bumrah", "non_striker": "Arshdeep", "bowler": "Zampa"}])
def test_two_balls_do_not_replace_usual_eleven(players, tmp_path):
    expected = forecast_india_england()
    ingest_sheet(cricket.score(**INDIA_AUSTRALIA).ball(1, **players).ball(1), tmp_path)
    assert forecast_india_england() == pytest.approx(expected, abs=0.005)


def test_whole_unnamed_match_adds_no_players(tmp_path):
    expected = forecast_india_england()
    sheet = add_balls(add_balls(cricket.score(**INDIA_AUSTRALIA), [1, 2, 1] * 40), [1, 2, 1] * 39 + [0] * 3)
    assert sheet.play.finished
    ingest_sheet(sheet, tmp_path)
    assert Store().load().squads["player_id"].count() == 0
    assert forecast_india_england() == pytest.approx(expected, abs=0.03)
    with pytest.raises(UnresolvedNameError):
        cricket.live(score="1/0", overs=1, batting="India", striker="India no. 1")


def test_match_between_unnamed_teams_changes_no_rating(tmp_path):
    def forecast_new_sheet():
        return cricket.score(date="2026-03-02").ball(1).so_far().forecast.win

    expected = forecast_new_sheet(), forecast_india_england()
    ingest_sheet(add_balls(add_balls(cricket.score(date=DATE), [6] * 120), [0] * 120), tmp_path)
    assert (forecast_new_sheet(), forecast_india_england()) == expected
    with pytest.raises(UnresolvedNameError):
        cricket.match("Team A", "India")


def test_misdated_copy_of_match_in_builtin_ratings_changes_no_forecast(tmp_path):
    expected = forecast_india_england()
    sheet = cricket.score(batting="India", bowling="South Africa", date="2024-06-30")  # played on the 29th
    ingest_sheet(add_balls(add_balls(sheet, [0] * 120), [6]), tmp_path)
    assert forecast_india_england() == expected


def score_unnamed():
    return add_balls(cricket.score(**INDIA_AUSTRALIA), [1, 4, 0] * 45)


def score_partly_named():
    return add_balls(cricket.score(**INDIA_AUSTRALIA).ball(4, striker="Rohit Sharma"), [1, 4, 0] * 10)


def score_interrupted():
    sheet = add_balls(cricket.score(date=DATE), [1, 4, 0] * 10).add(Rain(overs=15))
    add_balls(sheet, [1, 2] * 30).add(Rain(target=150))
    add_balls(sheet, [1, 2] * 6).add(Penalty(team="Team A"))
    add_balls(sheet, [1, 2] * 6).add(Rain(overs=10, target=111))
    return add_balls(sheet, [1, 2] * 6)


@pytest.mark.parametrize("build_sheet", [score_unnamed, score_partly_named, score_interrupted])
def test_replay_equals_scorer(build_sheet, tmp_path):
    sheet = build_sheet()
    expected = sheet.so_far().forecast.win
    sheet.ball(1).save(tmp_path / "scored.json")
    balls = cricket.replay(tmp_path / "scored.json")
    assert balls["win"][-1] == pytest.approx(expected, abs=1e-6)
    marks = [mark for innings in sheet.play.innings for mark in innings.marks]
    assert balls["target"].fill_null(0).to_list() == [mark.target for mark in marks]
    assert balls["balls_left"].to_list() == [mark.length - mark.balls for mark in marks]
    assert not balls["uncertain_target"].any()
