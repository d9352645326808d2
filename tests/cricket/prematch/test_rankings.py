import json

import pytest
from polars.testing import assert_frame_equal
from typer.testing import CliRunner

from tests.builder import match, random_match
from tests.replaying import day, stored
from tossup import InputError, cricket
from tossup.cli import app

LEAGUE = {"competition": "Colour League"}


def season(numbers, edge=0.45):
    """The Reds are much the better side."""
    stored({str(n): random_match(n, date=day(n), edge=edge) for n in numbers})


def test_the_better_side_and_its_players_rank_first():
    season(range(1, 31))
    teams = cricket.rank("teams", **LEAGUE)
    assert teams["name"].to_list() == ["Reds", "Blues"]
    assert teams["margin"][0] == pytest.approx(-teams["margin"][1])
    assert teams["runs_scored"][0] > teams["runs_scored"][1]
    for table in ("batters", "bowlers"):
        players = cricket.rank(table, **LEAGUE)
        assert players.filter(team="Reds")["worth"].mean() > players.filter(team="Blues")["worth"].mean()
    assert cricket.rank("grounds", **LEAGUE)["name"].to_list() == ["Green Park"]


def test_a_past_date_sees_nothing_later_and_is_less_sure():
    season(range(1, 9))
    then = cricket.rank(**LEAGUE)
    season(range(9, 31), edge=-0.45)
    assert_frame_equal(cricket.rank(date=day(9), **LEAGUE), then, rel_tol=1e-4)
    assert cricket.rank(**LEAGUE)["margin_sd"][0] < then["margin_sd"][0]


def test_a_ground_of_a_namesake_womens_side_is_not_one_of_the_competitions():
    season(range(1, 7))
    elsewhere = {"venue": "Eden Gardens", "gender": "female", "event": {"name": "Rainbow Cup"}}
    stored({f"w{n}": random_match(n, date=day(n), **elsewhere) for n in range(1, 7)})
    assert cricket.rank("grounds", **LEAGUE)["name"].to_list() == ["Green Park"]


def test_a_hot_streak_is_rated_far_below_its_face_value():
    season(range(1, 13), edge=0)
    streak = "6 . 6 1 " * 30  # the openers score 325 runs a hundred balls, and are never out
    stored({f"hot{n}": match(streak, "1*120", date=day(n)) for n in range(13, 16)})
    batters = cricket.rank("batters", **LEAGUE)
    assert batters["name"][0] in ("Reds 1", "Reds 2")
    assert 0 < batters["runs"][0] < (325 - batters["average_runs"][0]) / 2


def test_nobody_bowls_to_themselves():
    with pytest.raises(InputError, match="both the batter and the bowler"):
        cricket.matchup("V Kohli", "Virat Kohli")


def test_a_great_batter_scores_faster_and_lasts_longer_than_a_tailender():
    great, tail = (
        cricket.matchup(batter, "Rashid Khan", competition="IPL") for batter in ("V Kohli", "JJ Bumrah")
    )
    assert great["runs"] > tail["runs"]
    assert great["wickets"] < tail["wickets"]
    assert great["runs_sd"] < tail["runs_sd"]
    assert sum(great["next_ball"].values()) == pytest.approx(1)


@pytest.mark.parametrize(
    ("options", "message"), [({"table": "umpires"}, "Choose from"), ({"date": "1990-01-01"}, "date")]
)
def test_bad_input_names_its_remedy(options, message):
    with pytest.raises(InputError, match=message):
        cricket.rank(**options)


@pytest.mark.parametrize("table", ["teams", "batters", "bowlers", "grounds"])
def test_the_command_prints_the_ranking(table):
    shown, given = (
        CliRunner().invoke(app, ["cricket", "ratings", table, "--top", "3", *more])
        for more in ([], ["--json"])
    )
    rows = json.loads(given.stdout)
    assert [row["rank"] for row in rows] == [1, 2, 3]
    assert rows[0]["name"].split()[0] in shown.stdout
