import numpy as np
import polars as pl
import pytest

from tests.builder import match, player_id
from tossup.cricket.data.read import read_match
from tossup.cricket.recipes.rows import rows_of
from tossup.cricket.recipes.six_features import inputs, players
from tossup.cricket.recipes.six_features.hosts import host
from tossup.cricket.recipes.six_features.players import ALL_ROUNDER, BATTER, BOWLER, Players


def played(first="4 wd 1 . . . . W 6", second="1 1 . . . . W", **info):
    return read_match(match(first, second, format="odi", **{"teams": ("India", "England")} | info))


def test_a_career_counts_balls_runs_and_wickets_as_a_scorer_does():
    totals = players.careers(played("4 wd nb2 lb1 RO RH W", "."))
    by_id = totals.rows_by_key("player_id", named=True, unique=True)
    batter, bowler = by_id[player_id("India 1")], by_id[player_id("England 11")]
    assert (batter["runs"], batter["faced"], batter["dismissals"]) == (6, 3, 1)
    assert (bowler["bowled"], bowler["conceded"], bowler["wickets"]) == (5, 8, 1)
    assert by_id[player_id("India 2")]["dismissals"] == 0


@pytest.mark.parametrize(
    ("career", "batting", "bowling"),
    [
        ({"runs": 400, "faced": 400, "dismissals": 4}, 100 * 100, 0),
        ({"runs": 300, "faced": 300, "dismissals": 3}, 25 * 100, 0),
        ({"runs": 100, "faced": 50, "dismissals": 5}, 20 * 80, 0),
        ({"runs": 10, "faced": 20}, 10 * 50, 0),
        ({"bowled": 36, "conceded": 12, "wickets": 3}, 0, 1 / (2 * 12)),
        ({"bowled": 35, "conceded": 12, "wickets": 3}, 0, 1 / (5 * 45)),
        ({"bowled": 60, "conceded": 50}, 0, 0),
    ],
)
def test_a_player_seen_little_is_capped_and_an_unused_skill_is_worth_nothing(career, batting, bowling):
    empty = dict.fromkeys(("runs", "faced", "dismissals", "bowled", "conceded", "wickets"), 0)
    found = players.valued(pl.DataFrame([empty | career | {"matches": 1}]))
    assert found.select("batting", "bowling").row(0) == pytest.approx((batting, bowling))


def test_an_unseen_player_takes_the_role_that_the_eleven_is_short_of():
    known = Players(
        np.frombuffer(b"bat\0both\0bowl\0", np.uint8),
        worth=np.zeros(3),
        role=np.array([BATTER, ALL_ROUNDER, BOWLER]),
        unseen_worth=np.array([1, 10, 100]),
        usual_roles=np.ones(3),
    )
    elevens = pl.Series([["both", "bowl", "new"], ["bat", "both", "new"], ["bowl", "new", "newer"]])
    assert known.strength(elevens).tolist() == [1, 100, 11]


@pytest.mark.parametrize(
    ("venue", "city", "side"),
    [
        ("Sophia Gardens", "Cardiff", "England"),
        ("Harare Sports Club", None, "Zimbabwe"),
        ("New Oval, BRIDGETOWN, Barbados", None, "West Indies"),
        ("Niaz Stadium", "Hyderabad", "Pakistan"),
        ("Green Park", "Greenville", None),
        (None, None, None),
    ],
)
def test_the_host_comes_from_the_ground_its_city_or_its_address(venue, city, side):
    assert host(venue, city) == side


@pytest.mark.parametrize(("city", "home"), [("London", 1), ("Mumbai", 0), ("Sharjah", 0.5), ("Erewhon", 0.5)])
def test_home_is_the_second_sides_and_an_unknown_place_is_listed(city, home):
    games = inputs.fixtures(played(city=city))
    assert games.select("home", "toss").row(0) == (home, 0)
    assert inputs.unknown_places(games) == ["Green Park, Erewhon"] * (city == "Erewhon")


def test_the_features_before_each_over_under_both_readings_of_the_lead():
    tables = played(toss={"winner": "England", "decision": "field"})
    rows, games = rows_of(tables).filter(inputs.STARTS_OVER), inputs.fixtures(tables)
    found = inputs.six(rows, games, Players.of(tables), inputs.LEAD)
    assert found.select("balls_left", "lead", "wickets_left", "toss").rows() == [
        (300, 0, 10, 1),
        (294, 6, 10, 1),
        (300, 12, 10, 1),
        (294, 10, 10, 1),
    ]
    assert (found["strength"] < 0).all()
    assert rows.select(inputs.SAME_OVER_LEAD).to_series().to_list() == [0, 6, 0, 4]
