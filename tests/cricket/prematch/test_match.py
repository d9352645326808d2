import json

import numpy as np
import polars as pl
import pytest
from typer.testing import CliRunner

from tests.builder import match, random_match
from tests.replaying import day, stored
from tossup import InputError, cricket
from tossup.cli import app
from tossup.cricket.prematch import closeness

SIDES = ("India", "Australia")
ELEVEN = (
    "Abhishek Sharma,Shubman Gill,Tilak Varma,SA Yadav,SV Samson,HH Pandya,S Dube,AR Patel,Kuldeep Yadav,"
    "JJ Bumrah,CV Varun"
)


@pytest.mark.parametrize("toss", [{}, {"toss_winner": "Australia", "toss_decision": "field"}])
def test_swapping_the_sides_mirrors_the_answer(toss):
    one = cricket.match(*SIDES, venue="Wankhede", eleven_a=ELEVEN, **toss)
    other = cricket.match(*SIDES[::-1], venue="Wankhede", eleven_b=ELEVEN, **toss)
    assert one.win == pytest.approx(1 - other.win)
    assert list(one.classes.values()) == pytest.approx(np.roll(list(other.classes.values()), 2))
    assert one.totals["A"].mean == pytest.approx(other.totals["B"].mean)


def test_winner_classes_and_margins_are_one_distribution():
    found = cricket.match(*SIDES, small_runs=9, small_wickets=2)
    ours = found.margins["A"]
    won = sum(sum(each.values()) for each in ours.values())
    small = sum(ours["runs"][at] for at in range(1, 10)) + ours["wickets"][1] + ours["wickets"][2]
    assert sum(found.classes.values()) == pytest.approx(1)
    assert found.win == pytest.approx(won + found.tie / 2, abs=1e-3)
    assert found.classes["A_small"] == pytest.approx(small / (1 - found.tie), abs=1e-3)


def test_before_the_toss_is_the_average_of_its_outcomes_by_the_habit():
    before = cricket.match(*SIDES, venue="Wankhede")
    rate = before.toss["batting_rate"]
    after = [
        chance * cricket.match(*SIDES, venue="Wankhede", toss_winner=team, toss_decision=choice).win / 2
        for team in SIDES
        for choice, chance in (("bat", rate), ("field", 1 - rate))
    ]
    assert before.win == pytest.approx(sum(after))


def test_after_the_toss_it_is_close_to_the_live_forecast_of_ball_zero():
    before = cricket.match("India", "Nepal", toss_winner="Nepal", toss_decision="field")
    assert before.win == pytest.approx(
        cricket.live(score="0/0", overs=0, batting="India", bowling="Nepal").win, abs=0.02
    )
    assert before.margins["A"]["wickets"] == before.margins["B"]["runs"] == {}


def test_womens_tosses_do_not_set_mens_habits():
    stored({"men": random_match(0, date=day(1))})
    asked = {"venue": "Green Park", "gender": "men", "date": day(20)}
    before = cricket.match("Reds", "Blues", **asked).toss["batting_rate"]
    women = {"gender": "female", "toss": {"winner": "Blues", "decision": "field"}}
    stored({str(n): random_match(n, date=day(n), **women) for n in range(2, 13)})
    assert cricket.match("Reds", "Blues", **asked).toss["batting_rate"] == before


def test_a_grounds_habit_and_the_ratings_come_from_earlier_days_only():
    toss = {"toss": {"winner": "Blues", "decision": "field"}}
    stored({str(n): random_match(n, date=day(n), edge=0.4 * (n > 1), **toss) for n in range(1, 13)})
    early, late = (cricket.match("Reds", "Blues", venue="Green Park", date=day(n)) for n in (2, 13))
    assert late.toss["batting_rate"] < 0.1 < early.toss["batting_rate"]
    assert late.win > early.win
    stored({str(n): match("W*10", "6", date=day(n)) for n in range(2, 13)})
    assert cricket.match("Reds", "Blues", venue="Green Park", date=day(2)).to_dict() == early.to_dict()


def test_an_eleven_counts():
    assert cricket.match(*SIDES[::-1], eleven_a=ELEVEN).win != pytest.approx(
        cricket.match(*SIDES[::-1]).win, abs=1e-3
    )


def test_a_table_gives_each_rows_own_forecast_and_keeps_the_users_columns():
    rows = [
        {"Team 1": "India", "Team 2": "Nepal", "win": "yes"},
        {"Team 1": "CSK", "Team 2": "MI", "venue": "Chepauk"},
    ]
    table = cricket.match(rows, venue="Wankhede")
    each = cricket.match("India", "Nepal", venue="Wankhede"), cricket.match("CSK", "MI", venue="Chepauk")
    assert table["win"].to_list() == pytest.approx([one.win for one in each], abs=1e-5)
    assert table["win_given"].to_list() == ["yes", None]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"toss_winner": "India"}, "both its winner and the decision"),
        ({"toss_winner": "Nepal", "toss_decision": "bat"}, "Give India or Australia"),
        ({"toss_winner": "India", "toss_decision": "run"}, "bat or field"),
        ({"eleven_a": ["JJ Bumrah"]}, "Give all 11"),
        ({"eleven_a": ELEVEN, "eleven_b": ELEVEN}, "named twice"),
        ({"small_wickets": 10}, "from 1 to 9"),
        ({"venue": "Nowhere Park"}, "No ground"),
        ({"model": "state-trees"}, "only during a match"),
    ],
)
def test_bad_input_names_its_remedy(options, message):
    with pytest.raises(InputError, match=message):
        cricket.match(*SIDES, **options)


def test_an_unknown_team_in_a_table_is_an_error_that_names_its_row():
    with pytest.raises(InputError, match=r"row 2.*Did you mean"):
        cricket.match(pl.DataFrame({"team_a": ["India", "Indai"], "team_b": ["Nepal", "Nepal"]}))


def test_an_unknown_team_is_not_met_with_advice_to_leave_it_out():
    with pytest.raises(InputError, match=r"Check the spelling\.$"):
        cricket.match("Qwxz", "Nepal")


def test_sides_that_meet_only_in_the_hundred_play_it():
    game = cricket.match("Trent Rockets", "Welsh Fire").game
    assert (game["format"], game["competition"]) == ("hundred", "The Hundred")
    assert cricket.match("Trent Rockets", "Welsh Fire", format="t20").game["format"] == "t20"


def test_one_date_that_can_only_be_day_first_settles_the_rest():
    def rated(*dates):
        return cricket.match([{"date": each, "team_a": "CSK", "team_b": "MI"} for each in dates])

    typed = rated("03/04/2025", "25/04/2025", None)
    assert typed.drop("date").equals(rated("2025-04-03", "2025-04-25", None).drop("date"))
    assert typed["date"][0] == "03/04/2025"
    with pytest.raises(InputError, match="day or its month first"):
        rated("03/04/2025")


def test_the_command_prints_the_forecast():
    shown, given = (CliRunner().invoke(app, ["cricket", "match", *SIDES, *more]) for more in ([], ["--json"]))
    result = json.loads(given.stdout)
    assert list(result["classes"]) == ["A_small", "A_big", "B_small", "B_big"]
    assert f"{result['win']:.1%}" in shown.stdout
    assert CliRunner().invoke(app, ["cricket", "match", "India"]).exit_code == 2


def test_narrowing_learns_closer_finishes_and_keeps_the_chance_of_winning():
    margins = np.arange(200)
    wide = np.tile(np.exp(-margins / 40) * (margins > 0) / 80, (2000, 1))
    seen = np.random.default_rng(0).geometric(1 / 20, len(wide))
    narrow = closeness.narrowed(wide, closeness.RUNS, closeness.fit(wide, closeness.RUNS, seen))[0]
    assert narrow.sum() == pytest.approx(wide[0].sum())
    assert narrow @ margins / narrow.sum() == pytest.approx(seen.mean(), abs=1)


def test_a_womens_fixture_in_a_table_is_told_of_the_column_and_not_of_the_option():
    rows = [{"team_a": "India", "team_b": "Australia"}, {"team_a": "England Women", "team_b": "India Women"}]
    with pytest.raises(InputError, match=r'row 2 .* Put "women" in a column called gender'):
        cricket.match(rows)
