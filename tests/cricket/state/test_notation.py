import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tossup import InputError
from tossup.cricket.formats import FORMATS, HUNDRED, ODI, T20
from tossup.cricket.state import notation


@pytest.mark.parametrize(
    "text", ["120/3", "120-3", " 120 / 3 ", "120 for 3", "120\u20133", "\uff11\uff12\uff10/3"]
)
def test_a_score_can_be_written_in_several_ways(text):
    assert notation.parse_score(text) == (120, 3)


def test_all_out_is_ten_wickets():
    assert notation.parse_score("120 All Out") == (120, 10)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("3/120", "runs first: 120/3"),
        ("120/11", "0 to 10"),
        ("120", "not a score"),
        ("-5/3", "not a score"),
        ("1000/1", "limit"),
    ],
)
def test_a_bad_score_comes_with_its_remedy(text, message):
    with pytest.raises(InputError, match=message):
        notation.parse_score(text)


@pytest.mark.parametrize(
    ("overs", "most", "format_", "expected"),
    [
        (15.2, None, T20, (92, 120)),
        ("15,2", None, T20, (92, 120)),
        ("92 balls", None, T20, (92, 120)),
        ("15.2/17", None, T20, (92, 102)),
        ("15.2/17", 17, T20, (92, 102)),
        ("15.6", None, T20, (96, 120)),
        ("15.2", None, HUNDRED, (77, 100)),
        ("15.2 overs", "35.1", ODI, (92, 211)),
    ],
)
def test_overs_count_balls_after_the_point(overs, most, format_, expected):
    assert notation.parse_progress(overs, most, format_) == expected


@pytest.mark.parametrize(
    ("overs", "most", "format_", "message"),
    [
        ("10.7", None, T20, "After 10.5 comes 11.0"),
        ("10.6", None, HUNDRED, "has 5 balls"),
        ("15.33", None, T20, "One digit"),
        ("-1", None, T20, "not a number of overs"),
        ("N/A", None, T20, '"n/a" is not'),
        ("35", None, T20, "format odi"),
        ("92", None, T20, '"92 balls"'),
        ("5/17", 18, T20, "disagree"),
        ("0", 0, T20, "Check the maximum"),
        ("5", 50, T20, "format odi"),
    ],
)
def test_impossible_overs_come_with_their_remedy(overs, most, format_, message):
    with pytest.raises(InputError, match=message):
        notation.parse_progress(overs, most, format_)


@pytest.mark.parametrize("format_", FORMATS)
def test_written_overs_read_back_the_same(format_):
    counts = list(range(format_.balls + 1))
    assert [notation.parse_overs(notation.overs_text(each, format_), format_) for each in counts] == counts


@pytest.mark.parametrize("value", [0, -1, 180.5, 1001, "", "1.000"])
def test_a_target_is_a_whole_number_of_runs(value):
    with pytest.raises(InputError, match="not a target"):
        notation.parse_target(value)


@settings(derandomize=True, database=None, max_examples=500, deadline=None)
@given(st.from_regex(r"[0-9\u00b2\u0663 ./,-]{0,7}(b|/20)?", fullmatch=True))
def test_any_text_is_a_possible_stage_or_a_clear_error(text):
    try:
        bowled, length = notation.parse_progress(text, None, T20)
    except InputError:
        return
    assert 0 <= bowled <= length <= T20.balls
