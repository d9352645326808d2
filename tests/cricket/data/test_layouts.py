import shutil
import zipfile

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from tests import layouts
from tests.builder import match, player_id, random_match
from tests.layouts import written
from tests.replaying import stored
from tossup import InputError, cricket
from tossup.cricket.data.layouts.extras import split_extras
from tossup.cricket.data.read import read_match, read_matches
from tossup.cricket.data.schema import MatchTables
from tossup.cricket.data.store import Store
from tossup.cricket.identities import identified
from tossup.cricket.recipes.rows import rows_of

EVERY = pytest.mark.parametrize(
    "layout", [layouts.aipl, layouts.kaggle, layouts.csv2, layouts.cricsheet_yaml]
)
RESULT = (
    "match_id",
    "date",
    "format",
    "batting_first",
    "toss_winner",
    "result",
    "winner",
    "by_runs",
    "by_wickets",
)
STATE = ("runs", "wickets", "balls_bowled", "balls_left", "target", "ball", "striker", "bowler", "total")


def season():
    return {
        "1": random_match(1, date="2026-04-01", edge=0.4),
        "2": random_match(2, date="2026-04-02", edge=-0.4),
        "3": match("1*120", "1*120", super_overs=("6 .*5", "4 .*5"), date="2026-04-03"),
        "4": match("1 wd nb4 lb b2 RH W 1*114", "6*21", date="2026-04-04"),
        "5": match("1*30", date="2026-04-05"),
    }


def states(tables, *keys):
    return rows_of(tables).select(*keys, *STATE).cast({"striker": pl.String, "bowler": pl.String})


@EVERY
def test_a_match_has_the_states_and_result_of_its_json(layout, tmp_path):
    stored(season())
    reading = read_matches(written(tmp_path / "files", layout(season())))
    ours, theirs = identified(reading.tables), Store().load()
    assert reading.rejected == []
    assert_frame_equal(ours.matches.select(RESULT).sort("match_id"), theirs.matches.select(RESULT))
    assert_frame_equal(states(ours), states(theirs))


@EVERY
def test_json_takes_the_place_of_another_copy_and_keeps_it(layout, tmp_path):
    folder = written(tmp_path / "files", layout(season()))
    assert cricket.ingest(folder).added == 5
    assert cricket.ingest(folder).unchanged == 5
    assert stored(season()).replaced == 5
    again = cricket.ingest(shutil.make_archive(tmp_path / "files", "zip", folder))
    assert (again.outdated, again.total) == (5, 5)
    assert set(Store().index()["data_version"]) == {"1.1.0"}


def test_a_stored_match_under_another_id_is_not_stored_again(tmp_path):
    stored(season())
    renumbered = {f"kaggle{name}": each for name, each in season().items()}
    report = cricket.ingest(written(tmp_path / "files", layouts.kaggle(renumbered)))
    assert (report.added, report.outdated, report.total) == (0, 5, 5)


def test_a_name_joins_a_rating_only_if_it_fits_one_player(tmp_path):
    namesakes = [match("1", teams=(team, "Golds"), date="2026-01-01") for team in ("Greens", "Pinks")]
    for each, key in zip(namesakes, ("first", "second"), strict=True):
        each["info"]["players"][each["info"]["teams"][0]][-1] = "Reds 2"
        each["info"]["players"]["Golds"][0] = "Reds 1"
        each["info"]["registry"]["people"] |= {"Reds 2": key, "Reds 1": player_id("Reds 1")}
    stored(dict(zip("ab", namesakes, strict=True)))
    cricket.ingest(written(tmp_path / "files", layouts.aipl({"1": season()["1"]})))
    ids = dict(Store().load(["1"]).squads.select("name", "player_id").rows())
    assert (ids["Reds 1"], ids["Reds 2"], ids["Reds 3"]) == (player_id("Reds 1"), "Reds 2", "Reds 3")


def test_an_aipl_winner_whom_the_balls_do_not_bear_out_won_by_the_rain_rule(tmp_path):
    rain = {
        "1": match("1*120", "2*30", target=60, target_overs=5),
        "2": match("1*120", ".*30", target=60, target_overs=5, date="2024-03-01"),
    }
    found = read_matches(written(tmp_path / "files", layouts.aipl(rain))).tables.matches
    assert found.select("winner", "method", "by_runs", "by_wickets").rows() == [
        ("Blues", "D/L", None, None),
        ("Reds", "D/L", None, None),
    ]


def test_a_match_shortened_before_it_began_gets_its_length(tmp_path):
    found = read_matches(written(tmp_path / "files", layouts.aipl({"1": match("2*48", "1*48")}))).tables
    assert found.matches.select("target_runs", "target_balls", "by_runs").row(0) == (97, 48, 48)


@pytest.mark.parametrize(
    ("kinds", "runs", "extras"),
    [
        ("['byes', 'noballs']", 5, {"noballs": 1, "byes": 4}),
        ("Leg-Byes", 2, {"legbyes": 2}),
        ("['penalty', 'wides']", 6, {"penalty": 5, "wides": 1}),
        ("no balls", 2, {"noballs": 2}),
    ],
)
def test_one_figure_for_extras_is_shared_among_their_kinds(kinds, runs, extras):
    assert split_extras(kinds, runs) == extras


def test_kaggles_seventh_ball_is_the_no_ball_that_went_for_byes(tmp_path):
    files = layouts.kaggle({"1": match("1 nb4 1*5 lb2 1*113", "6*22")})
    files["deliveries.csv"] = files["deliveries.csv"].replace(b"4,1,noballs", b"0,5,byes")
    balls = read_matches(written(tmp_path / "files", files)).tables.deliveries
    assert balls.select("no_balls", "byes", "leg_byes")[[1, 7]].rows() == [(1, 4, 0), (0, 0, 2)]


@pytest.mark.parametrize(
    ("layout", "old", "new"),
    [
        (layouts.aipl, b"\n1,", b"\n1.0,"),
        (layouts.aipl, b",bat,", b",BAT,"),
        (layouts.kaggle, b"Reds 1,", "Reds\xa01,".encode()),
        (layouts.csv2, b"\n", b"\r,,,\r \r"),
    ],
)
def test_a_file_saved_another_way_reads_the_same(layout, old, new, tmp_path):
    files = layout({"1": season()["1"]})
    saved = {name: text.replace(old, new) for name, text in files.items()}
    ours, theirs = (
        read_matches(written(tmp_path / str(n), each)).tables for n, each in enumerate((saved, files))
    )
    assert saved != files
    assert_frame_equal(ours.matches, theirs.matches)
    assert_frame_equal(ours.squads, theirs.squads)


def test_csv2_saved_again_by_a_spreadsheet_reads_the_same(tmp_path):
    files = layouts.csv2({"1": match("1 4", "6", date="2026-04-21")})
    padded = files["1_info.csv"].replace(b"\n", b",,\r\n").replace(b"2026/04/21", b"21/04/2026")
    ours, theirs = (
        read_matches(written(tmp_path / str(n), each)).tables
        for n, each in enumerate((files | {"1_info.csv": padded}, files))
    )
    assert_frame_equal(ours.matches, theirs.matches)


@EVERY
def test_extras_numbered_past_the_sixth_ball_stay_in_their_over_and_in_order(layout, tmp_path):
    """The tenth delivery is ball 0.10, which is not ball 0.1."""
    files = layout({"1": match("1 wd*5 2 3 . 4 6 1", "1")})
    balls = read_matches(written(tmp_path / "files", files)).tables.deliveries.filter(innings=1)
    assert balls["over"].to_list() == [0] * 11 + [1]
    assert balls["batter_runs"].to_list() == [1, 0, 0, 0, 0, 0, 2, 3, 0, 4, 6, 1]


def test_a_blank_for_a_balls_runs_is_not_taken_for_a_dot(tmp_path):
    game = match("1 4", "6")
    game["innings"][0]["overs"][0]["deliveries"][1]["runs"]["batter"] = None
    (rejected,) = read_matches(written(tmp_path / "files", layouts.aipl({"1": game}))).rejected
    assert rejected.detail == "Line 3 has a blank for runs_off_bat"


def test_a_bad_match_in_a_table_costs_no_other(tmp_path):
    matches = season()
    matches["2"]["innings"][0]["overs"][0]["deliveries"][0]["runs"]["batter"] = "four"
    reading = read_matches(written(tmp_path / "files", layouts.aipl(matches)))
    assert len(reading.tables) == 4
    assert [(each.name, each.code) for each in reading.rejected] == [("2", "bad_field")]


@pytest.mark.parametrize("content", [b"", b"- 1", b"info: [", b"info: {teams: [A, B]}", b"\xff\xfe\x00"])
def test_a_yaml_file_that_is_no_match_is_set_aside(content, tmp_path):
    assert [each.code for each in read_matches(written(tmp_path / "f", {"1.yaml": content})).rejected] == [
        "bad_field"
    ]


def test_half_of_a_pair_names_the_other_half(tmp_path):
    files = layouts.kaggle(season()) | layouts.csv2(season())
    directory = written(tmp_path / "files", {name: files[name] for name in ("deliveries.csv", "1_info.csv")})
    with pytest.raises(InputError, match=r"matches\.csv"):
        read_matches(directory / "deliveries.csv")
    assert "1.csv" in read_matches(directory / "1_info.csv").rejected[0].detail


def test_a_table_of_something_else_is_refused(tmp_path):
    with pytest.raises(InputError, match="No match files"):
        read_matches(written(tmp_path / "files", {"people.csv": b"identifier,name\n1,A\n"}))


@pytest.mark.parametrize(
    ("name", "count", "same_result", "other_states"),
    [("aipl", 1145, 1125, 18), ("other-layouts/kaggle_ipl_2008_2024.zip", 1095, 1095, 4)],
)
def test_real_tables_have_the_results_and_states_of_the_archive(
    real_data, name, count, same_result, other_states
):
    ours = identified(read_matches(real_data / "cricket" / name).tables)
    theirs = read_matches(real_data / "cricket" / "ipl_json.zip").tables
    assert len(ours) == count
    assert len(ours.matches.join(theirs.matches, RESULT, nulls_equal=True)) == same_result
    keyed = [states(each, "match_id", "innings", "delivery") for each in (ours, theirs)]
    differing = keyed[0].join(keyed[1], keyed[0].columns, "anti", nulls_equal=True)
    assert differing["match_id"].n_unique() == other_states


@pytest.mark.parametrize(("name", "count"), [("cricsheet_csv2.zip", 36), ("cricsheet_yaml.zip", 40)])
def test_real_match_files_have_the_results_and_balls_of_the_archive(real_data, name, count):
    ours = read_matches(real_data / "cricket" / "other-layouts" / name).tables
    with zipfile.ZipFile(real_data / "cricket" / "all_json.zip") as archive:
        theirs = MatchTables.concat(
            [read_match(archive.read(f"{each}.json"), each) for each in ours.matches["match_id"]]
        )
    assert len(ours) == count
    assert_frame_equal(ours.matches.select(RESULT), theirs.matches.select(RESULT))
    balls = ("match_id", "innings", "wickets", "balls_bowled", "ball", "ball_runs")
    assert_frame_equal(rows_of(ours).select(balls), rows_of(theirs).select(balls))
