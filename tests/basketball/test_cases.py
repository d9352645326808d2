"""The made-up files of tests/cases, each in the layout of a public download."""

import re
import shutil
from datetime import date
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from typer.testing import CliRunner

from tests import hoops
from tossup import InputError, basketball
from tossup.basketball.backtesting.benchmarks import read_benchmarks
from tossup.basketball.pick_rates import read_pick_rates
from tossup.cli import app

CASES = Path(__file__).parents[1] / "cases"
ESPN_MANIA = CASES / "espn-who-picked-whom" / "mania"
ESPN_PICKS = CASES / "espn-who-picked-whom" / "WhoPickedWhom.csv"
STAGES = ["round_of_32", "round_of_16", "round_of_8", "round_of_4", "round_of_2", "champion"]


@pytest.fixture(scope="module")
def field():
    return basketball.bracket(ESPN_MANIA)


def read_rates(field, source):
    return read_pick_rates(field, field.unplayed, source)


def test_gamefinder_log_counts_only_competitive_nba_games():
    data = basketball.load(CASES / "nba-gamefinder-mixed" / "nba_games.csv")
    league = data.league(None)
    regular_season = league.games.filter(pl.col("date") < date(2024, 2, 27))
    game_counts = pl.concat([regular_season["team_a"], regular_season["team_b"]]).value_counts()
    assert game_counts["count"].to_list() == [20] * 6
    assert len(league.games) == 60 + 3  # a play-in game and two playoff games
    assert len(basketball.ratings(data)) == 6
    assert hoops.get_skipped_counts(league) == {"G League": 14, "preseason": 7, "All-Star": 2}


@pytest.mark.parametrize("command", ["ratings", "train"])
def test_commands_report_skipped_rows(command, tmp_path):
    games = hoops.plain_games()
    pl.concat([games, games[:2].with_columns(home_score=None, away_score=None)]).write_csv(tmp_path / "a.csv")
    result = CliRunner().invoke(app, ["basketball", command, str(tmp_path / "a.csv")])
    assert result.exit_code == 0
    assert f"Skipped 2 rows (unplayed or unfinished), the first on line {len(games) + 2}" in result.stderr


def test_basketball_reference_schedule_lists_the_visitor_first():
    data = basketball.load(CASES / "basketball-reference-schedule" / "leagues_NBA_2014_games_games.csv")
    ratings, games = basketball.ratings(data), hoops.list_games(data)
    assert ratings["games"].to_list() == [20] * 6
    assert (ratings["team"][0], ratings["team"][-1]) == ("Alderport Herons", "Elsford Lynx")
    assert games[0] == (2014, "2013-10-28", "Alderport Herons", 112, "Dunmere Comets", 99, 1)
    assert [game[1] for game in games if game[-1] == 0] == ["2014-01-12"]  # "at Kelmor Island"
    lengths = dict(data.league(None).games.select("date", "length").rows())
    assert [lengths[date(2013, *day)] for day in ((10, 28), (11, 11), (12, 29))] == [1, 1.125, 1.25]


def test_fixturedownload_result_gives_the_home_score_first():
    data = basketball.load(CASES / "fixturedownload-results" / "nba-2024-UTC.csv")
    teams, games = basketball.ratings(data)["team"], hoops.list_games(data)
    assert (len(teams), teams[0], teams[-1]) == (6, "Alderport Herons", "Farnhaven Pilots")
    assert len(games) == 48
    assert games[0] == (2025, "2024-10-23", "Alderport Herons", 123, "Dunmere Comets", 109, -1)
    assert hoops.get_skipped_counts(data.league(None)) == {"unplayed or unfinished": 12}


def test_mens_files_need_no_prefix(field):
    table = basketball.bracket(CASES / "mania-2019-men").table
    assert (len(table), table["team"][0]) == (68, "Moromere")
    assert table.equals(field.table)


@pytest.mark.parametrize("snake_case", [False, True])
def test_editions_before_2018_give_the_same_bracket(field, tmp_path, snake_case):
    for file in (CASES / "mania-2019-men").iterdir():
        header, body = file.read_text().split("\n", 1)
        header = header.replace("TeamID", "Team_Id" if file.stem == "Teams" else "Team").title()
        name = file.name.replace("NCAA", "")
        name = re.sub(r"(?<!^)(?=[A-Z])", "_", name).lower() if snake_case else name
        (tmp_path / name).write_text(f"{header}\n{body}")
    assert basketball.bracket(tmp_path).table.equals(field.table)


def test_stage_2_supersedes_stage_1(field, tmp_path):
    for stage in (1, 2):
        shutil.copytree(ESPN_MANIA, tmp_path / f"MDataFiles_Stage{stage}")
    for file in (tmp_path / "MDataFiles_Stage1").glob("*Results.csv"):
        pl.read_csv(file).filter(Season=2018).write_csv(file)
    assert basketball.bracket(tmp_path).table.equals(field.table)


def test_slots_without_a_season_apply_to_every_season():
    data = basketball.load(CASES / "mania-2019-women-slots")
    table = basketball.bracket(data, gender="women").table
    assert (len(table), table["team"][0]) == (64, "Ostewick")
    assert dict(data.league("women").extra("slots")["season"].value_counts().rows()) == {2018: 63, 2019: 63}


def test_slots_files_apply_to_the_seasons_in_their_names(tmp_path):
    directory = shutil.copytree(CASES / "mania-2019-women-slots", tmp_path / "mania")
    slots = (directory / "WNCAATourneySlots.csv").rename(directory / "WNCAATourneySlots2019.csv")
    pl.read_csv(slots).head(3).write_csv(directory / "WNCAATourneySlots2017thru2018.csv")
    seasons = basketball.load(directory).league("women").extra("slots")["season"]
    assert dict(seasons.value_counts().rows()) == {2017: 3, 2018: 3, 2019: 63}


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-8-sig"])
def test_spellings_file_is_read(tmp_path, encoding):
    directory = shutil.copytree(CASES / "mania-spellings-not-utf8", tmp_path / "mania")
    file = directory / "WTeamSpellings.csv"
    file.write_bytes(file.read_bytes().decode("cp1252").encode(encoding))
    game = basketball.match(directory, "UAldo", "Saint Pelavon's", gender="women")
    assert (game.team_a, game.team_b) == ("Aldomere", "St Pelavon's")
    assert game.win == pytest.approx(0.705, abs=0.005)


def test_accented_utf8_spelling_is_matched(tmp_path):
    directory = shutil.copytree(CASES / "mania-spellings-not-utf8", tmp_path / "mania")
    with (directory / "WTeamSpellings.csv").open("a", encoding="utf-8") as file:
        file.write("émeutes,3161\n")
    assert basketball.match(directory, "UAldo", "Émeutes", gender="women").team_b == "St Pelavon's"


@pytest.mark.parametrize("name", ["MTeamSpellings.csv", "MTeamSpellings.xlsx", "MTeamSpellings.csv.zip"])
def test_unreadable_optional_file_is_an_error(tmp_path, name):
    directory = shutil.copytree(ESPN_MANIA, tmp_path / "mania")
    (directory / "MTeamSpellings.csv").unlink()
    (directory / name).write_bytes(b"\x81\x00")
    with pytest.raises(InputError, match=name):
        basketball.load(directory)


def test_unused_benchmark_files_are_reported(tmp_path):
    for name in ("men.CSV", "women.csv", "spreads.xlsx"):
        (tmp_path / name).write_text("date,home,road,line\n2019-03-21,Aldavon,Aldewick,3\n")
    notes = []
    assert len(read_benchmarks(basketball.load(ESPN_MANIA), [tmp_path], notes)) == 1
    assert len(notes) == 2
    assert "spreads.xlsx" in notes[0]
    assert "women.csv" in notes[1]


def test_samples_of_both_genders_are_joined(changed):
    samples = {
        "MSampleSubmissionStage1": pl.DataFrame({"ID": ["2025_1101_1102"]}),
        "MSampleSubmissionStage2": pl.DataFrame({"ID": ["2026_1101_1102"]}),
        "WSampleSubmissionStage2": pl.DataFrame({"ID": ["2026_3101_3102"]}),
    }
    assert basketball.load(changed(**samples)).sample()["ID"].to_list() == [
        "2026_1101_1102",
        "2026_3101_3102",
    ]


def test_2024_bracket_format_is_named_with_a_remedy_that_works():
    directory = CASES / "mania-2024-bracket-format"
    data = basketball.load(directory)
    with pytest.raises(InputError, match=r"2024 bracket format.*--season 2024"):
        basketball.submit(data)
    with pytest.raises(InputError, match=r"2024 bracket format.*without --submission"):
        basketball.bracket(data, submission=directory / "sample_submission.csv")
    assert len(basketball.submit(data, season=2024).table) == 2 * 68 * 67 // 2


def test_who_picked_whom_equals_a_table_of_teams(field):
    rows = {}
    for stage, column in zip(STAGES, pl.read_csv(ESPN_PICKS), strict=True):
        for cell in column:
            name, share = cell.lstrip("0123456789").rsplit("-", 1)
            rows.setdefault(name, {"team": name})[stage] = share
    rates = read_rates(field, ESPN_PICKS)
    np.testing.assert_array_equal(rates, read_rates(field, list(rows.values())))
    team = field.place("Brinomere")
    assert rates[field.tree.path(team), team] == pytest.approx([0.964, 0.807, 0.56, 0.346, 0.214, 0.136])


def test_who_picked_whom_abbreviations_are_resolved_only_if_unambiguous(field, tmp_path):
    text = ESPN_PICKS.read_text().replace("1Brinomere", "1UBR").replace("Iskomere/Haluvale State", "ISK/HSU")
    text = text.replace("Pelavon's", "Pelavon\u2019s", 1)
    text = text.replace("1Farnewick", "1XYZ")  # the only 1 seed left
    (file := tmp_path / "picks.csv").write_text(text, encoding="utf-8")
    np.testing.assert_array_equal(read_rates(field, file), read_rates(field, ESPN_PICKS))
    file.write_text(text.replace("1Moromere", "1ABC"), encoding="utf-8")
    with pytest.raises(InputError, match=r'line 3 .*"ABC".* 1 seeds are: .*Moromere'):
        read_rates(field, file)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("1Brinomere", "2Brinomere", "has seed 2, but 1"),
        ("-96.4%", "", "R64 is not a seed, a team and a share"),
    ],
)
def test_invalid_who_picked_whom_cell_is_refused(field, tmp_path, old, new, message):
    (file := tmp_path / "picks.csv").write_text(ESPN_PICKS.read_text().replace(old, new))
    with pytest.raises(InputError, match=message):
        read_rates(field, file)


def test_fivethirtyeight_rates_come_from_the_first_forecast_of_this_tournament(field):
    rounds = {f"rd{number}_win": stage for number, stage in enumerate(["round_of_64", *STAGES], 1)}
    first = field.table.select(
        gender=pl.lit("mens"), forecast_date=pl.lit("2019-03-17"), playin_flag=0, **rounds, team_name="team"
    ).with_columns(team_alive=1, team_id=7, team_rating=90.0, team_region=pl.lit("East"), team_seed=1)
    other = first.with_columns(pl.col(*rounds) * 0)
    forecasts = pl.concat(
        [
            other.with_columns(forecast_date=pl.lit("2019-03-21")),
            other.with_columns(forecast_date=pl.lit("2018-03-11")),
            other.with_columns(gender=pl.lit("womens"), forecast_date=pl.lit("2019-03-16")),
            first,
        ]
    )
    rates = read_rates(field, forecasts)
    for index, game in enumerate(field.tree.games):
        assert rates[index, game.teams] == pytest.approx(field.by_game[index, game.teams])
    with pytest.raises(InputError, match="no row is of 2019"):
        read_rates(field, forecasts.filter(forecast_date="2018-03-11"))
    with pytest.raises(InputError, match="no row is of the 2019 men's"):
        read_rates(field, forecasts.filter(gender="womens"))


@pytest.mark.parametrize(("gender", "season"), [("men", 2015), ("women", 2015), ("women", 2022)])
def test_real_fivethirtyeight_rates_sum_to_one_in_every_game(real_mania, real_data, gender, season):
    field = basketball.bracket(real_mania, season=season, gender=gender)
    rates = read_rates(field, real_data / "basketball" / "market" / f"fivethirtyeight_{gender}.csv")
    totals = [rates[index, game.teams].sum() for index, game in enumerate(field.tree.games)]
    assert totals == pytest.approx([1] * len(totals), abs=0.01)
    assert rates[-1].max() < 0.8  # the final's result is not known yet
