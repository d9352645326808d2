import json
import logging
import zipfile
from pathlib import Path

import polars as pl
import pytest
from typer.testing import CliRunner

from tossup import InputError, cricket
from tossup.cli import app
from tossup.cricket.names.undecided import is_undecided_team

CASES = Path(__file__).parents[2] / "cases"
SCHEDULE = CASES / "fixtures-location-and-undecided" / "ipl-2027-UTC.csv"
FORECAST_COLUMNS = ["win", "total_a_mean"]


def assert_same_forecasts(rows, expected_rows):
    actual, expected = (cricket.match(table).select(FORECAST_COLUMNS) for table in (rows, expected_rows))
    assert actual.to_numpy() == pytest.approx(expected.to_numpy(), rel=1e-5)


def test_fixturedownload_schedule_uses_locations_and_keeps_undecided_rows(tmp_path):
    result = CliRunner().invoke(app, ["cricket", "match", str(SCHEDULE), "--out", str(tmp_path / "out.csv")])
    table = pl.read_csv(tmp_path / "out.csv")
    expected = [
        cricket.match(team_a, team_b, venue=venue, date=date).win
        for team_a, team_b, venue, date in (
            ("MI", "CSK", "Chinnaswamy", "2027-03-27"),
            ("RR", "DC", "Sawai Mansingh", "2027-03-28"),
            ("MI", "CSK", "Chepauk", "2027-04-03"),
            ("LSG", "RR", "Ekana Cricket Stadium", "2027-04-04"),
        )
    ]
    assert table["Match Number"].to_list() == [1, 2, 3, 4, 5, 6]
    assert table["win"].to_list() == pytest.approx([*expected, None, None], abs=1e-5)
    assert table["total_a_mean"][0] > table["total_a_mean"][2] + 5
    assert "2 of 6 fixtures" in result.stdout
    assert "Columns not used: 'Match Number', 'Round Number'.\n" in result.stderr


def test_json_output_has_null_forecasts_and_the_count_on_stderr():
    result = CliRunner().invoke(app, ["cricket", "match", str(SCHEDULE), "--json"])
    assert [row["win"] is None for row in json.loads(result.stdout)] == [False] * 4 + [True] * 2
    assert "2 of 6 fixtures" in result.stderr


def test_sex_is_read_as_gender():
    table = cricket.match(CASES / "misspelt-header" / "fixtures.csv")
    assert table["win"].to_list() == pytest.approx([0.656, 0.731], abs=5e-4)


@pytest.mark.parametrize(
    "row",
    [
        {"Team": "India", "Opposition": "v Nepal", "Ground": "Wankhede", "Match Type": "ODI"},
        {"Match": "India vs. Nepal, 1st ODI", "Stadium": "Wankhede", "Location": "Maharashtra"},
        {"Match": 3, "Fixture": "2nd ODI: India V Nepal", "Location": "Wankhede", "Date": "TBC"},
        {"Home": "India", "Away": "Nepal", "Match Desc": "3rd ODI", "Venue Name": "Wankhede"},
        {"team1": "India", "team2": "Nepal", "home_team": "Nepal", "venue": "Wankhede", "format": "odi"},
    ],
)
def test_layouts_give_the_same_forecast(row):
    assert_same_forecasts(
        [row], [{"team_a": "India", "team_b": "Nepal", "venue": "Wankhede", "format": "odi"}]
    )


def test_match_type_that_is_a_stage_is_logged_as_unused(caplog):
    teams = {"team1": "MI", "team2": "CSK"}
    with caplog.at_level(logging.INFO, "tossup"):
        assert_same_forecasts([teams | {"match_type": "Final", "venue": "TBC"}], [teams])
    assert caplog.messages == [
        "Fixtures forecast without a ground, which is not announced: 1.",
        "Columns not used: 'match_type'.",
    ]


def test_city_identifies_an_ambiguous_ground():
    teams = {"team1": "Sussex", "team2": "Surrey"}
    rows = [teams | {"venue": "County Ground", "City": "Hove"}]
    assert_same_forecasts(rows, [teams | {"venue": "County Ground, Hove"}])


@pytest.mark.parametrize(
    "name",
    [
        *("TBC", "T.B.A.", "tbd 2", "To Be Confirmed", "?", "Winner of Qualifier 1", "Loser Q1", "1st", "A1"),
        *("Winner SF2", "2nd Place", "Runner-up Group B", "Eliminator", "Semi-Final 1", "Winner of MI v CSK"),
    ],
)
def test_placeholder_is_undecided(name):
    assert is_undecided_team(name)


@pytest.mark.parametrize(
    "name", ["India A", "2nd XI", "Team A", "Super Kings", "Challengers", "Indai", "Total", "é²"]
)
def test_real_or_misspelt_name_is_not_undecided(name):
    assert not is_undecided_team(name)


def test_undecided_rows_keep_their_positions_and_the_schema():
    labels = ["1st v 2nd", "India v Nepal", "Final", None, "Nepal v India", "India v TBC"]
    table = cricket.match([{"match": label} for label in labels])
    win = cricket.match("India", "Nepal").win
    assert table["win"].to_list() == pytest.approx([None, win, None, None, 1 - win, None], abs=1e-5)
    assert cricket.match([{"match": "TBC v TBC"}]).schema == table.schema


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"team_a": "Indai", "team_b": "TBC"}, 'row 1 .*No team "Indai"'),
        ({"team_a": "India", "team_b": "Nepal", "Vneue": "Wankhede"}, '"Vneue".*"venue"'),
        ({"match": "India v England, 1st Test"}, 'No format "test"'),
        ({"match": "India v England v Nepal"}, "does not name two teams"),
        ({"team_a": "India", "against": "Nepal"}, 'no column "team_b"'),
    ],
)
def test_invalid_fixture_is_an_error(row, message):
    with pytest.raises(InputError, match=message):
        cricket.match([row])


def test_output_is_accepted_as_input():
    table = cricket.match(SCHEDULE)
    assert cricket.match(table)["win"].equals(table["win"])


def test_kaggle_matches_file_is_a_table_of_fixtures(real_data, tmp_path):
    with zipfile.ZipFile(real_data / "cricket" / "other-layouts" / "kaggle_ipl_2008_2024.zip") as archive:
        member = next(name for name in archive.namelist() if name.endswith("matches.csv"))
        matches = pl.read_csv(archive.read(member), infer_schema=False)
    table = cricket.match(matches.unique("venue"))
    assert table["win"].count() == matches["venue"].n_unique()
