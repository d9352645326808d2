import codecs
import datetime
import json

import polars as pl
import pytest

from tests.builder import deliveries, match, player_id, random_match
from tossup.common.errors import InputError
from tossup.cricket.data.read import read_match
from tossup.cricket.data.schema import DELIVERIES, MATCHES, SQUADS


def facts(content):
    return read_match(content).matches.row(0, named=True)


def names(tables, column, side=0):
    squad = dict(tables.squads.filter(side=side).select("slot", "name").iter_rows())
    return [squad.get(slot) for slot in tables.deliveries[column]]


def stay(content, name):
    return read_match(content).squads.filter(name=name).select("joined", "left").row(0)


def substitute(ball, incoming, outgoing, team="Reds"):
    ball["replacements"] = {"match": [{"in": incoming, "out": outgoing, "team": team, "reason": "unknown"}]}


def test_the_tables_have_the_canonical_schemas():
    tables = read_match(random_match(1))
    assert (tables.matches.schema, tables.squads.schema) == (MATCHES, SQUADS)
    assert tables.deliveries.schema == DELIVERIES


def test_each_kind_of_run_has_its_own_column():
    balls = read_match(match("4 wd5 nb2 b1 lb3 p5")).deliveries
    assert balls.select("batter_runs", "wides", "no_balls", "byes", "leg_byes", "penalty").rows() == [
        (4, 0, 0, 0, 0, 0),
        (0, 5, 0, 0, 0, 0),
        (2, 0, 1, 0, 0, 0),
        (0, 0, 0, 1, 0, 0),
        (0, 0, 0, 0, 3, 0),
        (0, 0, 0, 0, 0, 5),
    ]


def test_slots_lead_back_to_the_players():
    tables = read_match(match("1 . W . . . RO"))
    assert names(tables, "batter") == [f"Reds {n}" for n in (1, 2, 2, 3, 3, 3, 1)]
    assert names(tables, "bowler", side=1) == ["Blues 11"] * 6 + ["Blues 10"]
    assert names(tables, "player_out") == [None, None, "Reds 2", None, None, None, "Reds 3"]


def test_slots_do_not_reveal_the_listed_order():
    content = match("1")
    before = read_match(content).squads
    content["info"]["players"]["Reds"].reverse()
    assert read_match(content).squads.equals(before)
    assert before.filter(side=0)["player_id"].is_sorted()


def test_retired_hurt_leaves_the_crease_but_is_no_wicket():
    balls = read_match(match("RH . W")).deliveries
    assert balls.select("wickets", "dismissal").rows() == [(0, "retired hurt"), (0, None), (1, "bowled")]


def test_a_dismissal_outranks_a_retirement_on_the_same_ball():
    content = match("W")
    deliveries(content["innings"][0])[0]["wickets"].insert(
        0, {"kind": "retired hurt", "player_out": "Reds 2"}
    )
    tables = read_match(content)
    assert tables.deliveries.select("wickets", "dismissal").rows() == [(1, "bowled")]
    assert names(tables, "player_out") == ["Reds 1"]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, ("t20", 120)),
        ({"match_type": "IT20", "overs": 50}, ("t20", 120)),
        ({"overs": None}, ("t20", 120)),
        ({"format": "hundred"}, ("hundred", 100)),
        ({"format": "odi"}, ("odi", 300)),
        ({"format": "odi", "match_type": "ODM", "overs": 40}, ("odi", 240)),
        ({"target": 30, "target_overs": 5}, ("t20", 120)),
    ],
)
def test_format_and_length_come_from_the_schedule(options, expected):
    row = facts(match("1", "1", **options))
    assert (row["format"], row["scheduled_balls"]) == expected


@pytest.mark.parametrize(
    ("format", "overs", "balls"), [("odi", 35.1, 211), ("hundred", 8.4, 44), ("t20", 50, 120)]
)
def test_a_targets_overs_are_in_cricket_notation(format, overs, balls):
    assert facts(match("1", "1", format=format, target_overs=overs))["target_balls"] == balls


def test_a_super_over_names_the_winner_of_a_tie():
    tables = read_match(match("4", "4", super_overs=("6", "1")))
    assert tables.matches.select("result", "winner").row(0) == ("tie", "Blues")
    assert tables.deliveries.select("innings", "side").rows() == [(1, 0), (2, 1), (3, 1), (4, 0)]


@pytest.mark.parametrize(
    ("first", "second", "balls"), [(None, None, 0), ("", None, 0), ("1 2", None, 2), ("1", "", 1)]
)
@pytest.mark.parametrize("outcome", [None, {}])
def test_an_unfinished_match_has_no_result(first, second, balls, outcome):
    tables = read_match(match(first, second, outcome=outcome))
    assert tables.matches.select("result", "winner").row(0) == (None, None)
    assert (tables.deliveries.height, tables.squads.height) == (balls, 22)


def test_an_over_about_to_start_adds_no_row():
    content = match("1*6", finished=False)
    content["innings"][0]["overs"] += [{"over": 1, "deliveries": []}]
    assert read_match(content).deliveries.height == 6


@pytest.mark.parametrize(
    ("winner", "decision", "first"),
    [
        ("Reds", "bat", "Reds"),
        ("Reds", "field", "Blues"),
        ("Blues", "bat", "Blues"),
        ("Blues", "field", "Reds"),
    ],
)
def test_before_the_first_ball_the_toss_says_who_bats(winner, decision, first):
    assert (
        facts(match(finished=False, toss={"winner": winner, "decision": decision}))["batting_first"] == first
    )


def test_the_innings_say_who_batted_first_whatever_the_order_of_teams():
    content = match("1", "4")
    content["info"]["teams"].reverse()
    assert facts(content)["batting_first"] == "Reds"


def test_a_bare_file_reads_with_names_as_ids():
    content = match("1", "4")
    del content["meta"]
    content["info"] = {key: content["info"][key] for key in ("teams", "dates", "gender", "match_type")}
    tables = read_match(content)
    assert tables.squads["player_id"].to_list() == tables.squads["name"].to_list()
    assert names(tables, "batter")[0] == "Reds 1"
    assert tables.matches.select("venue", "revision", "scheduled_balls").row(0) == (None, None, 120)


def test_key_order_unknown_fields_and_a_byte_order_mark_change_nothing():
    def scramble(value):
        if isinstance(value, list):
            return [scramble(each) for each in value]
        if not isinstance(value, dict):
            return value
        extra = {"actual_delivery": "0.1"} if "batter" in value else {}
        return extra | {key: scramble(value[key]) for key in reversed(value)}

    content = random_match(2)
    decoy = {"previous": {"match_type": "Test"}}
    plain = read_match(content)
    odd = read_match(codecs.BOM_UTF8 + json.dumps(decoy | scramble(content)).encode())
    assert odd.deliveries.equals(plain.deliveries)
    assert odd.matches.drop("fingerprint").equals(plain.matches.drop("fingerprint"))


def test_a_reserve_day_and_a_numeric_season_are_kept():
    row = facts(match("1", dates=["2024-05-28", "2024-05-29"], season=2024, gender="female"))
    assert (row["date"], row["end_date"]) == (datetime.date(2024, 5, 28), datetime.date(2024, 5, 29))
    assert (row["season"], row["gender"]) == ("2024", "women")


def test_overs_counted_from_one_are_shifted():
    content = random_match(3)
    expected = read_match(content).deliveries
    for innings in content["innings"]:
        for over in innings["overs"]:
            over["over"] += 1
    assert read_match(content).deliveries.equals(expected)


def test_one_name_can_play_for_both_sides():
    players = {team: ["A Khan", *(f"{team} {n}" for n in range(2, 12))] for team in ("Reds", "Blues")}
    tables = read_match(match("1", "1", players=players))
    assert tables.squads.filter(name="A Khan")["side"].to_list() == [0, 1]
    assert (names(tables, "batter", 0)[0], names(tables, "batter", 1)[1]) == ("A Khan", "A Khan")


def test_an_unlisted_player_joins_at_their_first_delivery_after_the_listed():
    content = match("1*3", ". . .")
    deliveries(content["innings"][1])[1]["bowler"] = "Stranger"
    stranger = read_match(content).squads.filter(name="Stranger")
    assert stranger.select("side", "slot", "player_id", "joined").row(0) == (0, 11, "Stranger", 4)


@pytest.mark.parametrize("listed", [True, False])
def test_a_substitution_is_dated_by_its_delivery_in_the_match(listed):
    content = match("1*3", ". . .")
    content["info"]["players"]["Reds"] += ["Sub"] * listed
    chase = deliveries(content["innings"][1])
    substitute(chase[1], "Sub", "Reds 1")
    chase[2]["bowler"] = "Sub"
    assert (stay(content, "Sub"), stay(content, "Reds 1")) == ((4, None), (None, 4))


def test_a_player_who_goes_out_and_comes_back_is_a_starter_who_stays():
    content = match(".*5")
    balls = deliveries(content["innings"][0])
    substitute(balls[1], "Sub", "Reds 9")
    substitute(balls[3], "Reds 9", "Sub")
    assert (stay(content, "Reds 9"), stay(content, "Sub")) == ((None, None), (1, 3))


def test_a_substitution_recorded_late_dates_from_the_first_ball_played():
    content = match(". W . .", ". .")
    substitute(deliveries(content["innings"][1])[1], "Reds 3", "Reds 9")
    assert stay(content, "Reds 3") == (2, None)


def test_players_take_their_ids_from_the_registry():
    squads = read_match(match("1")).squads
    assert squads.filter(pl.col("name") == "Blues 4")["player_id"].item() == player_id("Blues 4")


def test_one_multi_day_match_is_refused_by_name():
    with pytest.raises(InputError, match="multi-day"):
        read_match(match("1", match_type="Test"))
