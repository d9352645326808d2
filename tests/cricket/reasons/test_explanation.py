import json
from itertools import permutations

import numpy as np
import pytest
from typer.testing import CliRunner

from tossup import cricket
from tossup.cli import app
from tossup.common import charts
from tossup.common.shapley import shapley
from tossup.cricket.reasons.explanation import Explanation

TEAMS = {"batting": "India", "bowling": "Australia", "venue": "Wankhede"}
PLAYERS = {"striker": "V Kohli", "bowler": "A Zampa", "to_bat": "RA Jadeja", "overs_left": "PJ Cummins=2"}
CHASE = {"score": "130/3", "overs": "15.2", "target": 181}


def test_a_shapley_value_is_the_average_gain_over_every_order():
    worth = np.random.default_rng(0).random(16)
    gains = np.zeros(4)
    for order in permutations(range(4)):
        joined = 0
        for player in order:
            gains[player] += (worth[joined + 2**player] - worth[joined]) / 24
            joined += 2**player
    assert shapley(worth) == pytest.approx(gains)


@pytest.mark.parametrize(
    "situation",
    [
        {"score": "0/0", "overs": 0},
        {"score": "170/3", "overs": 20, **TEAMS},
        {"score": "40/10", "overs": 9, "batting": "India"},
        {"score": "600/0", "overs": 19, **TEAMS},
        {"score": "20/9", "overs": 8, "target": 900, **TEAMS},
        {"score": "60/1", "overs": 8, "date": "1999-05-05", **TEAMS},
        CHASE | TEAMS | PLAYERS,
    ],
)
def test_the_factors_add_up_to_the_forecast(situation):
    for forecast in (cricket.live(**situation), cricket.live(**situation).after("wicket")):
        why = forecast.explain()
        assert why.base + sum(why.factors.values()) == pytest.approx(forecast.win, abs=1e-12)


def test_a_group_that_was_not_given_adds_nothing():
    factors = cricket.live(**CHASE, venue="Wankhede").explain().factors
    assert {name for name, value in factors.items() if value} == {"situation", "ground"}


def test_the_situation_alone_decides_a_finished_match():
    why = cricket.live(**CHASE | TEAMS | PLAYERS | {"score": "181/3"}).explain()
    assert {name: value for name, value in why.factors.items() if value} == {"situation": pytest.approx(0.5)}
    assert why.sentence == "India have won."


@pytest.mark.parametrize("target", [None, 160])
def test_team_strength_favours_the_stronger_side(target):
    def teams(batting, bowling):
        forecast = cricket.live(score="60/1", overs=8, target=target, batting=batting, bowling=bowling)
        return forecast.explain().factors["teams"]

    assert teams("India", "Nepal") > 0.1
    assert teams("Nepal", "India") < -0.1


def test_better_batters_and_bowlers_show_in_their_own_groups():
    def factors(**players):
        return cricket.live(**CHASE, **TEAMS, **players).explain().factors

    assert factors(striker="JJ Bumrah")["batters"] < 0 < factors(striker="SA Yadav")["batters"]
    assert factors(bowler="JR Hazlewood")["bowling"] < factors(bowler="MP Stoinis")["bowling"]


def test_the_sentence_names_the_largest_factors_each_way():
    given = {"situation": -0.01, "teams": 0.002, "ground": 0.08, "bowling": 0.031}
    assert Explanation("Reds", "Blues", 0.603, given).sentence == (
        "Reds are 60% to win: from even, up 8 points for the ground and 3 for the bowling left, "
        "but down 1 for the situation."
    )


def test_the_chart_has_a_bar_for_each_given_factor_and_keeps_names_as_text():
    why = Explanation("<b>Reds</b>", "Blues", 0.57, {"situation": -0.01, "ground": 0.08})
    drawn = charts.svg(why.chart(), "why")
    assert all(text in drawn for text in (">+8.0<", ">-1.0<", ">Ground<", "For &lt;b&gt;Reds"))
    assert "<b>" not in drawn
    assert "Team strength" not in drawn


def live(*options):
    return CliRunner().invoke(app, ["cricket", "live", "--score", "120/3", "--overs", "15.2", *options])


def test_the_command_explains_in_json_and_in_words():
    result = json.loads(live("--venue", "Wankhede", "--explain", "--json").stdout)
    why = result["explanation"]
    assert why["base"] + sum(why["factors"].values()) == pytest.approx(result["win"])
    assert "Ground" in live("--venue", "Wankhede", "--explain").stdout
    assert "explanation" not in json.loads(live("--json").stdout)


@pytest.mark.parametrize(
    ("options", "cause"), [(("--out", "x.csv"), "one forecast"), (("--model", "logistic"), "no reasons")]
)
def test_what_cannot_be_explained_is_refused(options, cause):
    result = live("--explain", *options)
    assert result.exit_code == 2
    assert cause in result.stderr


ELEVEN = (
    "RG Sharma,V Kohli,RR Pant,SA Yadav,S Dube,HH Pandya,RA Jadeja,AR Patel,"
    "Kuldeep Yadav,Arshdeep Singh,JJ Bumrah"
)


@pytest.mark.parametrize(
    "options",
    [{}, {"venue": "Wankhede", "toss_winner": "Australia", "toss_decision": "bat"}, {"eleven_a": ELEVEN}],
)
def test_the_factors_add_up_before_the_match(options):
    forecast = cricket.match("India", "Australia", **options)
    why = forecast.explain()
    assert why.base + sum(why.factors.values()) == pytest.approx(forecast.win, abs=1e-7)
    assert (abs(why.factors["home_and_toss"]) > 0.001) == ("venue" in options)


def test_swapping_the_teams_mirrors_the_reasons():
    def factors(*teams):
        result = CliRunner().invoke(
            app, ["cricket", "match", *teams, "--venue", "MCG", "--explain", "--json"]
        )
        return json.loads(result.stdout)["explanation"]["factors"]

    ours, theirs = factors("Nepal", "Australia"), factors("Australia", "Nepal")
    assert ours == pytest.approx({name: -value for name, value in theirs.items()}, abs=1e-7)
    assert ours["teams"] < ours["home_and_toss"] < 0
