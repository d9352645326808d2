"""Slips that forecasting tools are known for, tried through the public calls."""

import pytest

from tests.builder import match, random_match
from tests.replaying import day, replayed, stored
from tossup import InputError, cricket


def win(**options):
    return cricket.live(**{"score": "120/3", "overs": "15.2", "target": 161} | options).win


def test_overs_and_scores_mean_the_same_however_they_are_typed():
    assert win() == win(overs=15.2) == win(overs="15.2/20") == win(overs="92 balls") == win(score="120-3")


def test_a_shortened_chase_is_not_forecast_as_a_full_one():
    short, full = (
        replayed({"m": match("1*120", "1*30", target=100, target_overs=overs, date=day(1))}).filter(innings=2)
        for overs in (10, 20)
    )
    assert (short["balls_left"][0], full["balls_left"][0]) == (60, 120)
    assert short["win"][-1] < full["win"][-1] - 0.3
    assert win(overs="15.2/17") == win(max_overs=17) < win() - 0.3


def test_a_franchise_keeps_its_ratings_under_its_old_name():
    old = win(batting="Delhi Daredevils", bowling="Kings XI Punjab")
    assert old == win(batting="Delhi Capitals", bowling="Punjab Kings") != win(competition="IPL")


def test_a_team_newer_than_the_model_is_refused_until_its_matches_are_stored():
    sides = {"batting": "Zanzibar Zebras", "bowling": "Quito Quails"}
    with pytest.raises(InputError, match='No team "Zanzibar Zebras"'):
        win(**sides)
    teams = tuple(sides.values())
    stored({str(n): random_match(n, teams=teams, edge=0.5, date=day(n)) for n in range(1, 4)})
    assert win(**sides) > win(batting=teams[1], bowling=teams[0])


@pytest.mark.parametrize(("unambiguous_date", "is_february"), [("21/03/{}", True), ("03/21/{}", False)])
def test_one_unambiguous_date_sets_the_day_and_month_order_of_the_other_rows(unambiguous_date, is_february):
    """The output echoes dates as typed. Only 1 February, not 2 January, has ratings from 10 January."""
    match_date = day(1).replace(month=1, day=10)
    stored({"m": random_match(1, date=match_date)})
    dates = [template.format(match_date.year) for template in (unambiguous_date, "01/02/{}")]
    forecasts = cricket.live([{"score": "1/0", "overs": 1, "date": date} for date in dates], win_only=True)
    assert forecasts["ratings_date"].to_list() == [match_date, match_date if is_february else day(0)]
