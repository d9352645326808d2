"""The conventions that the ball-table reader infers, and the errors that it raises."""

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from tests import editions, layouts
from tests.builder import match, random_match
from tests.layouts import written
from tossup import InputError
from tossup.cricket.data.read import read_match, read_matches
from tossup.cricket.identities import identified
from tossup.cricket.recipes.rows import rows_of

RESULT = ("date", "batting_first", "result", "winner", "by_runs", "by_wickets", "method")
STATE = ("innings", "runs", "wickets", "balls_bowled", "balls_left", "target", "ball", "striker", "bowler")
DEFENDED = match("1 wd nb4 lb b2 W 1*115", "1*120", date="2025-04-21")


@pytest.fixture
def read_files(tmp_path):
    return lambda files: read_matches(written(tmp_path / "files", files))


def replace_once(files, name, old, new):
    assert old in files[name]
    return files | {name: files[name].replace(old, new, 1)}


def read_json(game):
    """Without ids, as a ball table has none."""
    return read_match(game | {"info": game["info"] | {"registry": None}})


def get_rejection(reading):
    (rejected,) = reading.rejected
    assert not len(reading.tables)
    return rejected.detail


def rename_players(files, names):
    for old, new in names.items():
        files = {
            name: content.replace(f"{old},".encode(), f"{new},".encode()) for name, content in files.items()
        }
    return files


@pytest.mark.parametrize(
    "write",
    [
        editions.write_runs_of_bat,
        editions.write_single_table,
        editions.write_column_per_extra,
        editions.write_camel_case,
        editions.write_all_matches,
    ],
)
def test_edition_has_states_and_results_of_json(write, read_files):
    shortened = match("2*48", "1*48", target=97, target_overs=8, date="2025-04-05")
    del shortened["info"]["outcome"]["method"]
    matches = {
        "1": random_match(1, date="2025-04-01", edge=0.4),
        "2": match("1*120", "1*120", super_overs=("6 .*5", "4 .*5"), date="2025-04-03"),
        "3": match("1 wd*5 nb4 lb b2 RH W 1*114", "6*22", date="2025-04-04"),
        "4": shortened,
        "5": DEFENDED,
    }
    reading = read_files(write(matches))
    assert reading.rejected == []
    for match_id, expected_match in matches.items():
        actual = reading.tables.filter(pl.col("match_id") == match_id)
        expected = read_json(expected_match)
        assert_frame_equal(actual.matches.select(RESULT), expected.matches.select(RESULT))
        assert rows_of(actual).select(STATE).rows() == rows_of(expected).select(STATE).rows()


def test_absent_non_striker_is_inferred(read_files):
    game = match(". . 1 W . 1 1 2*113", "1*120")
    tables = read_files(editions.write_runs_of_bat({"1": game}, has_non_striker=False)).tables
    assert rows_of(tables)["non_striker"].to_list() == rows_of(read_json(game))["non_striker"].to_list()


def test_non_striker_who_is_never_named_is_a_placeholder(read_files):
    game = match("1*120", "6*5 W 6*16")
    tables = read_files(editions.write_runs_of_bat({"1": game}, has_non_striker=False)).tables
    assert not (tables.deliveries["batter"] == tables.deliveries["non_striker"]).any()
    short = read_files(editions.write_runs_of_bat({"2": match(".*120", "6")}, has_non_striker=False)).tables
    assert "Blues no. 11" in short.squads.filter(short.squads["player_id"].is_null())["name"]


def test_absent_kinds_of_extra_are_inferred_from_change_of_ends(read_files):
    files = editions.write_original_version_1({"1": match("lb . wd nb4 1*4 lb 1*113", "6*21")})
    deliveries = read_files(files).tables.deliveries
    assert deliveries.select("wides", "no_balls", "leg_byes")[[0, 2, 3, 8]].rows() == [
        *((0, 0, 1), (1, 0, 0), (0, 1, 0), (0, 0, 1))
    ]


@pytest.mark.parametrize(
    ("write", "name", "old", "new", "expected_detail"),
    [
        (
            editions.write_column_per_extra,
            "matches.csv",
            b"Reds,5,0",
            b"Reds,9,0",
            "margin is 9, but the balls give 5",
        ),
        (editions.write_column_per_extra, "matches.csv", b"Reds,5,0", b"Blues,0,4", "stated winner is Blues"),
        (
            editions.write_column_per_extra,
            "matches.csv",
            b"Reds,Blues",
            b"Golds,Pinks",
            "listed as Golds v Pinks",
        ),
        (editions.write_column_per_extra, "deliveries.csv", b",0,0,1,1,", b",0,0,1,3,", "runs_total is 3"),
        (editions.write_runs_of_bat, "matches.csv", b",125,", b",130,", "innings1_score is 130"),
        (editions.write_runs_of_bat, "deliveries.csv", b",1,3.2,", b",1,3.1,", "are both ball 1 of over 3"),
        (
            editions.write_single_table,
            "IPL.csv",
            b",126.0,",
            b",135.0,",
            "target is 135, but the balls give 126",
        ),
        (editions.write_single_table, "IPL.csv", b",0,125,", b",0,129,", "innings total of 129"),
        (
            layouts.csv2,
            "1_info.csv",
            b"winner_runs,5",
            b"winner_runs,24",
            "margin is 24, but the balls give 5",
        ),
    ],
)
def test_contradiction_rejects_match(write, name, old, new, expected_detail, read_files):
    assert expected_detail in get_rejection(read_files(replace_once(write({"1": DEFENDED}), name, old, new)))


def test_invalid_cell_is_reported_with_its_line(read_files):
    files = replace_once(editions.write_all_matches({"1": DEFENDED}), "all_matches.csv", b",0.3,", b",three,")
    assert get_rejection(read_files(files)).startswith('Line 4: over is "three"')


def test_missing_ball_rejects_match(read_files):
    lines = editions.write_all_matches({"1": DEFENDED})["all_matches.csv"].splitlines(keepends=True)
    del lines[11]
    assert "has no ball 3" in get_rejection(read_files({"all_matches.csv": b"".join(lines)}))


def test_unfinished_chase_is_rain_only_if_file_continues(read_files):
    rain = match("1*120", "1*60", target=71, target_overs=10, date="2025-04-22")
    reading = read_files(editions.write_runs_of_bat({"1": rain, "2": DEFENDED, "3": rain}))
    assert reading.tables.matches.select("match_id", "by_runs", "method").rows() == [
        ("1", 10, "D/L"),
        ("2", 5, None),
    ]
    assert [rejected.name for rejected in reading.rejected] == ["3"]


@pytest.mark.parametrize("write", [editions.write_column_per_extra, editions.write_single_table])
def test_rain_result_gives_revised_target(write, read_files):
    files = write({"1": match("1*120", "1*60", target=71, target_overs=10)})
    assert read_files(files).tables.matches.select("target_runs", "target_balls").rows() == [(71, 60)]


def test_unfinished_chase_without_facts_has_no_result(read_files):
    files = editions.write_all_matches({"1": match("1*120", "1*60", target=71, target_overs=10)})
    assert read_files(files).tables.matches.select("result", "winner").rows() == [(None, None)]


@pytest.mark.parametrize(
    ("write", "name", "old", "new"),
    [
        (editions.write_runs_of_bat, "deliveries.csv", "player_dismissed", "player_dismised"),
        (editions.write_runs_of_bat, "deliveries.csv", "bowler", "bolwer"),
        (editions.write_runs_of_bat, "matches.csv", "toss_winner", "toss_winer"),
        (editions.write_single_table, "IPL.csv", "runs_target", "runs_traget"),
    ],
)
def test_misspelt_header_raises_with_suggestion(write, name, old, new, read_files):
    with pytest.raises(InputError, match=f'"{new}".*Did you mean "{old}"'):
        read_files(replace_once(write({"1": DEFENDED}), name, old.encode(), new.encode()))


def test_misspelt_csv2_header_rejects_match_with_suggestion(read_files):
    files = replace_once(layouts.csv2({"1": DEFENDED}), "1.csv", b"noballs", b"nobals")
    assert "Did you mean" in get_rejection(read_files(files))


@pytest.mark.parametrize("name", ["deliveries.csv", "matches.csv"])
@pytest.mark.parametrize("damage", [lambda _: b"", lambda content: content.decode().encode("utf-16")])
def test_unreadable_table_raises(name, damage, read_files):
    files = layouts.csv2({"7": DEFENDED}) | editions.write_runs_of_bat({"1": DEFENDED})
    with pytest.raises(InputError, match=name):
        read_files(files | {name: damage(files[name])})


def test_matches_without_balls_are_counted_and_skipped(read_files):
    files = editions.write_runs_of_bat({"1": DEFENDED})
    files["matches.csv"] += b"2,April 22 2025,Reds,Blues,,,,,,abandoned,,,\n"
    files["deliveries.csv"] += b"3" + b"," * files["deliveries.csv"].partition(b"\n")[0].count(b",") + b"\n"
    reading = read_files(files)
    assert (len(reading.tables), reading.rejected, reading.unplayed) == (1, [], ["2", "3"])


def test_seasons_that_share_ids_join_their_own_match_tables(read_files):
    seasons = {"a": DEFENDED, "b": match("1*120", "6*21", date="2024-04-21")}
    files = {
        f"{season}_{name}": content
        for season, game in seasons.items()
        for name, content in editions.write_column_per_extra({"1": game}).items()
    }
    assert read_files(files).tables.matches.sort("date")["winner"].to_list() == ["Blues", "Reds"]


def test_ambiguous_match_tables_raise(read_files):
    files = editions.write_column_per_extra({"1": DEFENDED})
    listing = files.pop("matches.csv")
    with pytest.raises(InputError, match="fits both"):
        read_files(files | {"matches1.csv": listing, "matches2.csv": listing.replace(b"/25", b"/24")})


def test_abbreviated_teams_join_full_names_of_match_table(read_files):
    game = match("1*120", "6*21", teams=("Punjab Kings", "Delhi Capitals"))
    files = editions.write_runs_of_bat({"1": game})
    balls = rename_players(files, {"Punjab Kings": "PBKS", "Delhi Capitals": "DC"})["deliveries.csv"]
    matches = read_files(files | {"deliveries.csv": balls}).tables.matches
    assert matches.select("batting_first", "winner").rows() == [("Punjab Kings", "Delhi Capitals")]


def test_model_completes_abbreviations_competition_and_surnames(read_files):
    files = editions.write_all_matches({"1": match("1*120", "6*21", teams=("RCB", "MI"))})
    names = {"RCB 1": "Kohli", "RCB 2": "Patidar", "MI 1": "Zzyzx"}
    tables = identified(read_files(rename_players(files, names)).tables)
    assert tables.matches.select("batting_first", "winner", "event", "gender").rows() == [
        ("Royal Challengers Bengaluru", "Mumbai Indians", "Indian Premier League", "men")
    ]
    ids = dict(tables.squads.select("name", "player_id").rows())
    assert (ids["Kohli"], ids["Zzyzx"]) == ("ba607b88", "Zzyzx")


def test_model_infers_gender_and_international(read_files):
    files = editions.write_all_matches({"1": match("1*3", teams=("India", "Australia"), finished=False)})
    tables = identified(
        read_files(rename_players(files, {"India 1": "S Mandhana", "India 2": "H Kaur"})).tables
    )
    assert tables.matches.select("gender", "international", "event").rows() == [("women", True, None)]


def test_info_rows_give_chase_target_and_penalty_runs(read_files):
    files = layouts.csv2({"1": match("1*120", "1*110 .*10")})
    files = replace_once(files, "1_info.csv", b"winner_runs,10", b"winner_runs,15")
    files["1_info.csv"] += b"info,target_runs,2,126\ninfo,target_overs,2,20\ninfo,target_runs,4,9\n"
    files["1_info.csv"] += b"info,penalty_runs,1,post,5\n"
    assert read_files(files).tables.matches.select("target_runs", "penalty_after_1").rows() == [(126, 5)]
