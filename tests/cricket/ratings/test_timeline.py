"""The ratings depend on which matches there are, and not on when they came or on what is cached."""

import pytest

from tests.builder import match, random_match
from tests.replaying import day, stored
from tossup import cricket

SEASONS = {str(n): random_match(n, date=day(30 * n + 1), edge=0.2) for n in range(12)}


def outlook(**options):
    forecast = cricket.live(
        score="30/1",
        overs=4,
        batting="Reds",
        bowling="Blues",
        venue="Green Park",
        striker="Reds 2",
        **options,
    )
    return forecast.win, forecast.total.mean, *forecast.next_ball.values()


def same(one, other):
    return one == pytest.approx(other, rel=1e-5)


@pytest.fixture
def at_once(new_home):
    stored(SEASONS)
    expected = outlook()
    new_home()
    return expected


def test_matches_added_one_by_one_give_the_ratings_of_all_at_once(at_once):
    for name, game in SEASONS.items():
        stored({name: game})
        latest = outlook()
    assert same(latest, at_once)


@pytest.mark.parametrize("late", ["0", "6", "10"])
def test_a_late_match_gives_the_ratings_that_it_would_have_on_time(at_once, late):
    stored({name: game for name, game in SEASONS.items() if name != late})
    assert not same(outlook(), at_once)
    stored({late: SEASONS[late]})
    assert same(outlook(), at_once)


def test_a_corrected_match_leaves_no_trace_of_its_first_edition(at_once):
    stored(SEASONS | {"3": match("W*10", "6", date=day(91), revision=0)})
    assert not same(outlook(), at_once)
    stored(SEASONS)
    assert same(outlook(), at_once)


def test_a_second_match_of_the_same_day_may_arrive_after_the_first_was_rated(new_home):
    twin = {"twin": random_match(50, date=day(331))}
    stored(SEASONS | twin)
    expected = outlook()
    new_home()
    stored(SEASONS)
    outlook()
    stored(twin)
    assert same(outlook(), expected)


def test_a_past_date_gets_the_ratings_of_a_store_that_ended_then():
    stored({name: SEASONS[name] for name in "012345"})
    then = outlook(date=day(181))
    stored(SEASONS)
    assert same(outlook(date=day(181)), then)


def test_a_match_older_than_the_model_still_counts():
    stored({"old": match("6*120", "W*10", date=day(-400))})
    wins = [
        cricket.live(score="0/0", overs=0, batting="Reds", bowling="Blues", date=day(on)).win
        for on in (-400, 1)
    ]
    assert wins[1] > wins[0]


def test_a_table_of_dates_is_each_date_on_its_own():
    stored(SEASONS)
    options = {"score": "0/0", "overs": 0, "batting": "Reds", "bowling": "Blues"}
    dates = [day(on) for on in (500, -800, 31, 32, 300, 10, -3)]
    table = cricket.live([{"date": each} for each in dates], **options)
    singles = [cricket.live(date=each, **options) for each in dates]
    assert table["win"].to_list() == pytest.approx([each.win for each in singles], abs=1e-5)
    assert table["ratings_date"].to_list() == [each.ratings_date for each in singles]
