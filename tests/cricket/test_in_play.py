import json

import pandas as pd
import polars as pl
import pytest

from tossup import InputError, cricket

STATE = {"score": "120/3", "overs": "15.2"}
TEAMS = {"batting": "India", "bowling": "Australia"}


def live(**options):
    return cricket.live(**STATE | options)


@pytest.mark.parametrize(
    "more",
    [
        {"batting": "Nepal"},
        {"venue": "Chinnaswamy"},
        {"competition": "World Cup", "batting": None, "bowling": None},
        {"gender": "women"},
        {"max_overs": 17},
        {"striker": "Bumrah"},
        {"non_striker": "Bumrah"},
        {"bowler": "Zampa"},
        {"to_bat": ["Bumrah", "Kohli"]},
        {"overs_left": {"Zampa": 2, "Cummins": 1}},
        {"date": "2012-06-01"},
    ],
    ids=lambda more: next(iter(more)),
)
def test_each_thing_that_is_known_moves_the_forecast(more):
    assert abs(live(**TEAMS | more).total.mean - live(**TEAMS).total.mean) > 1e-3


def test_the_stronger_side_is_favoured_whichever_bats_first():
    start = {"score": "0/0", "overs": 0}
    assert live(**start, batting="India", bowling="Nepal").win > 0.75
    assert live(**start, batting="Nepal", bowling="India").win < 0.25


def test_names_are_taken_as_people_type_them():
    typed = live(
        batting="rcb", bowling="Kings XI Punjab", venue="feroz shah kotla", striker="kohli"
    ).situation()
    assert [typed[name] for name in ("batting", "bowling", "competition", "venue", "striker")] == [
        "Royal Challengers Bengaluru",
        "Punjab Kings",
        "Indian Premier League",
        "Arun Jaitley Stadium",
        "Virat Kohli",
    ]


def test_a_competition_with_one_format_sets_it():
    assert live(competition="The Hundred").situation()["balls_left"] == 23


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"overs": "10.7"}, "an over has 6 balls"),
        ({"score": "120/11"}, "only 10"),
        ({"overs": 21}, "more than the innings"),
        ({"max_overs": 12}, "more than the innings"),
        ({"score": None}, "No score given"),
        ({"target": ""}, "not a target"),
        ({"target": float("nan")}, "not a target"),
        ({"batting": ""}, "not the name of a team"),
        ({"batting": "Mumbay Indians"}, 'Did you mean "Mumbai Indians"'),
        ({"batting": "India", "bowling": "IND"}, "India"),
        ({"striker": "Sharma"}, "fuller name"),
        ({"striker": "Virat Kohli", "non_striker": "V Kohli"}, "named twice"),
        ({"score": "120/9", "to_bat": "Bumrah"}, "0 can be left to bat"),
        ({"overs_left": "Bumrah=5"}, "at most 4"),
        ({"overs_left": "Bumrah"}, "Bumrah=2"),
        ({"competition": "IPL", "format": "odi"}, "played as t20"),
        ({"date": "2205-01-01"}, "Check the year"),
        ({"passing": [180]}, "forecast.total.passing"),
    ],
)
def test_an_impossible_situation_is_an_error_that_says_why(options, message):
    with pytest.raises(InputError, match=message):
        live(**options)


def test_a_misspelt_option_is_not_ignored():
    with pytest.raises(TypeError, match="traget"):
        live(traget=181)


def test_a_target_already_passed_is_a_win_that_no_ball_changes():
    forecast = live(target=100)
    assert (forecast.win, forecast.tie, forecast.decided, forecast.after("wicket").win) == (1, 0, True, 1)
    assert forecast.margin.wickets.chances() == pytest.approx({7: 1})


def test_a_date_before_every_rating_starts_level():
    forecast = live(score="0/0", overs=0, batting="India", bowling="Nepal", date="1990-01-01")
    assert forecast.ratings_date is None
    assert 0.4 < forecast.win < 0.6


def test_what_ifs_follow_the_players_and_cross_the_break():
    crease = {"striker": "Virat Kohli", "non_striker": "Rohit Sharma", "to_bat": "Hardik Pandya"}
    forecast = live(**TEAMS, **crease, overs="19.4")
    assert forecast.after(1).situation()["striker"] == "Rohit Sharma"
    assert forecast.after("wicket").situation()["striker"] == "Hardik Pandya"
    chase = forecast.after(6).after("dot").after("no-ball").situation()
    assert (chase["batting"], chase["score"], chase["target"], chase["striker"]) == (
        "Australia",
        "1/0",
        127,
        None,
    )
    with pytest.raises(InputError, match='No ball "7"'):
        forecast.after(7)


@pytest.mark.parametrize("target", [None, 1, 121, 1000])
@pytest.mark.parametrize(
    ("score", "overs"), [("0/0", 0), ("0/10", 2), ("120/9", 20), ("999/0", 1), ("0/9", 19.5)]
)
def test_every_extreme_gives_plain_json(score, overs, target):
    result = json.loads(json.dumps(live(score=score, overs=overs, target=target).to_dict(), allow_nan=False))
    assert 0 <= result["win"] <= 1
    assert int(score.partition("/")[0]) <= result["total"]["p10"] <= result["total"]["p90"]


@pytest.mark.parametrize("total", [float("nan"), float("inf"), -5, "many"])
def test_a_total_to_pass_must_be_a_number_of_runs(total):
    with pytest.raises(InputError, match="not a total to pass"):
        live().to_dict([total])
    with pytest.raises(InputError, match="not a total to pass"):
        cricket.live([STATE], passing=[total])


ROWS = [STATE | {"target": 181, "note": "a"}, {"score": "60-1", "overs": "8", "target": None, "note": "b"}]


@pytest.mark.parametrize(
    "table",
    [
        ROWS,
        pd.DataFrame(ROWS),
        pl.DataFrame(ROWS).with_columns(pl.col("overs").cast(pl.Float32)),
        pl.DataFrame({"Runs": [120, 60], "Wkts": [3, 1], "Balls": [92, 48], "Target": [181, None]}),
        pl.DataFrame(ROWS).with_columns(overs=pl.Series([15.2, None]), balls=pl.Series([None, 48])),
    ],
    ids=["dicts", "pandas", "single precision", "runs, wickets and balls", "overs or balls"],
)
def test_a_table_can_come_in_any_form(table):
    expected = [live(target=181).win, live(score="60/1", overs=8).win]
    assert cricket.live(table)["win"].to_list() == pytest.approx(expected)


def test_an_option_fills_the_cells_that_a_table_lacks():
    table = cricket.live([STATE | {"batting": "Nepal"}, STATE], **TEAMS)
    assert table["win"].to_list() == pytest.approx(
        [live(**TEAMS | {"batting": "Nepal"}).win, live(**TEAMS).win], abs=1e-6
    )


def test_formats_and_innings_can_be_mixed_and_keep_their_order():
    rows = [
        STATE | {"format": name, "target": target}
        for target in (181, None)
        for name in ("odi", "t20", "hundred")
    ]
    assert cricket.live(rows)["win"].to_list() == pytest.approx([cricket.live(**row).win for row in rows])


def test_the_users_own_columns_survive_even_a_second_pass():
    twice = cricket.live(cricket.live([STATE | {"win": "yes"}], brief=True), brief=True)
    assert twice.select("win_given", "win_given_given").row(0) == ("yes", twice["win"][0])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("score,overs\n1/0,1\n1/0,10.7\n", "line 3 .*10.7"),
        ("score,overs\n1/0,1\nTotal,1\n", 'line 3 .*"total" is not a score'),
        ("score,overs\n12-Mar,1\n", "spreadsheet"),
        ("score,overs,batting\n1/0,1,India\n1/0,1,Indai\n", "line 3 .*Indai"),
        ("score,overs,balls\n120/3,15,2\n", 'line 2 .*"balls" has 2, but by the overs it is 90'),
        ("score,wickets,overs\n120/3,5,15\n", '"wickets" has 5'),
        ("innings,score,overs\n2,120/3,15\n", '"innings" has 2'),
        ("innings,score,overs,target\n1,120/3,15,181\n", '"innings" has 1'),
        ("score\n1/0\n", "no overs"),
        ("score,overs\n", "no situations"),
    ],
)
def test_a_bad_row_is_named_by_its_line(tmp_path, text, message):
    (tmp_path / "situations.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        cricket.live(tmp_path / "situations.csv")


def test_win_chances_alone_are_those_of_the_full_forecast():
    rows = [
        {"score": score, "overs": overs, "target": target, "max_overs": length, "batting": team}
        for score in ("0/0", "120/3", "120/10", "150/4")
        for overs, length in ((3, None), (15.2, None), (20, None), (12, 12), (3, 12))
        for target in (None, 121, 150, 200)
        for team in (None, "India", "Nepal")
    ]
    alone, brief = cricket.live(rows, win_only=True), cricket.live(rows, brief=True)
    assert alone.columns == [*rows[0], "win", "ratings_date", "in_training"]
    assert alone["win"].to_list() == pytest.approx(brief["win"].to_list(), abs=1e-6)
    with pytest.raises(InputError, match="not among win chances alone"):
        cricket.live(rows, win_only=True, passing=[150])
