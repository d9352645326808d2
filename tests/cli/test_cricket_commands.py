import json
import re
import shlex
import subprocess
import sys

import polars as pl
import pytest
from typer.main import get_command
from typer.testing import CliRunner

from tests.builder import match, random_match, write, write_zip
from tests.replaying import day, stored
from tossup import cricket
from tossup.cli import app
from tossup.cricket.state.balls import CLASSES

LIVE = "live --score 120/3 --overs 15.2"
LONG_NAMES = ("Royal Challengers Bengaluru", "Kolkata Knight Riders")


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")


def run(line, status=0):
    result = CliRunner().invoke(app, ["cricket", *shlex.split(line)], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def as_json(line):
    return json.loads(run(f"{line} --json").stdout)


def in_new_process(line, *flags):
    command = [sys.executable, *flags, "-m", "tossup", "cricket", *shlex.split(line)]
    return subprocess.run(command, capture_output=True, text=True, check=True)


@pytest.mark.parametrize("name", get_command(app).commands["cricket"].commands)
def test_every_command_has_help_with_an_example(name):
    assert f"Example: tossup cricket {name}" in run(f"{name} --help").stdout


def test_live_json_is_the_python_forecast():
    result = as_json(f"{LIVE} --target 181 --batting IND --bowling AUS --passing 170 --passing 175.5")
    forecast = cricket.live(score="120/3", overs=15.2, target=181, batting="India", bowling="Australia")
    assert result == forecast.to_dict([170, 175.5])
    assert list(result["total"]) == ["mean", "p10", "p50", "p90"]
    assert list(result["next_ball"]) == list(CLASSES)
    assert list(result["passing"]) == ["170", "175.5"]


@pytest.mark.parametrize(
    ("options", "shown", "hidden"),
    [
        ("--overs 15.2 --target 181", ["need 61 from 28 balls", "Next ball", "Ratings to"], "Reply"),
        ("--overs 15.2", ["batting first", "Reply", "a total of"], "need"),
        ("--overs 20", ["innings over", "Reply's first ball"], "More than"),
        ("--overs 15.2 --target 120", ["100%", "Batting side by 7 wickets"], "Next ball"),
        ("--overs 20 --target 122", ["Bowling side by 1 run"], "Tie"),
        (
            "--overs 2 --striker 'Suryakumar Yadav' --bowler zampa",
            ["Suryakumar Yadav (SA", "Adam Zampa"],
            "zampa",
        ),
    ],
)
def test_live_says_how_the_match_stands(options, shown, hidden):
    text = run(f"live --score 120/3 {options}").stdout
    assert [each for each in shown if each not in text] == []
    assert hidden not in text


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("live", "No score given"),
        ("live --out a.csv", "No score given"),
        ("live --score 120/3 --overs 10.7", "6 balls"),
        (f"{LIVE} --batting Indai", '"India"'),
        (f"{LIVE} --passing nan", "not a total"),
        (f"{LIVE} --passing -4 --json", "not a total"),
        (f"{LIVE} --model best", "no model"),
        (f"{LIVE} --out a.xlsx", ".csv or .parquet"),
        ("live missing.csv", "missing.csv"),
        ("live a.csv --out a.csv", "also the input"),
        ("replay missing.json", "missing.json"),
        ("replay broken.json", "not_json"),
        ("ingest broken.json", "not_json"),
        ("update", "Could not download"),
        ("train", "no stored matches"),
    ],
)
def test_bad_input_is_one_line_and_status_2(line, message):
    write("broken.json", b"{")
    result = run(line, status=2)
    (error,) = (each for each in result.stderr.splitlines() if not each.startswith("Building tables"))
    assert error.startswith("Error: ")
    assert message in error
    assert not result.stdout


@pytest.mark.parametrize(("name", "read"), [("out.csv", pl.read_csv), ("out.parquet", pl.read_parquet)])
def test_a_table_is_written_by_its_suffix(name, read):
    write("in.csv", b"score,overs,target\n120/3,15.2,181\n60/1,8,\n")
    assert f"Wrote 2 rows to {name}" in run(f"live in.csv --out {name}").stdout
    assert read(name)["win"].to_list() == pytest.approx([row["win"] for row in as_json("live in.csv")])


def test_replay_writes_a_row_a_ball_and_prints_a_row_a_match():
    write("m.json", match("4 wd W", "1 1", date=day(1)))
    (summary,) = as_json("replay m.json --out balls.csv")
    balls = pl.read_csv("balls.csv")
    assert (summary["result"], len(balls)) == ("Reds won by 3 runs", 5)
    assert [row["win_batting_first"] for row in as_json("replay m.json")] == pytest.approx(
        balls["win_batting_first"].to_list()
    )


@pytest.mark.parametrize("count", [1, 5])
def test_long_team_names_stay_whole_in_80_columns(count):
    players = {team: [f"{team[0]} Player{n}" for n in range(11)] for team in LONG_NAMES}
    write_zip(
        "m.zip", {n: random_match(n, teams=LONG_NAMES, players=players, date=day(1)) for n in range(count)}
    )
    text = run("replay m.zip").stdout
    assert max(map(len, text.splitlines())) <= 80
    assert text.count("Royal") == text.count(LONG_NAMES[0]) >= count


def test_replay_shows_an_unfinished_match_and_names_what_it_left_out():
    write_zip("m.zip", {"now": match("1", finished=False, date=day(1)), "washout": match()})
    result = run("replay m.zip")
    assert "Unfinished" in result.stdout
    assert "no ball bowled: washout" in result.stderr


def test_ingest_and_update_report_what_they_did(server):
    server.files["all_json.zip"] = write_zip(
        "m.zip", {n: match("1", "4", date=day(n)) for n in (1, 2)}
    ).read_bytes()
    write("1.json", match("1", "4", date=day(1)))
    assert "1 added" in run("ingest 1.json").stdout
    report = as_json("update")
    assert (report["added"], report["unchanged"], report["ratings_date"]) == (1, 1, str(day(2)))


@pytest.mark.parametrize("with_store", [False, True])
def test_a_warm_live_imports_no_heavy_library(with_store):
    if with_store:
        stored({"m": random_match(1, date=day(1))})
    line = f"{LIVE} --batting IND --bowling AUS --venue MCG --striker Kohli"
    run(line)
    report = in_new_process(line, "-X", "importtime").stderr
    imported = {each.rpartition("|")[2].strip() for each in report.splitlines()}
    assert "numpy" in imported
    assert not imported & {"polars", "numba", "jax", "scipy", "httpx"}


def test_a_damaged_cache_is_built_again(tmp_path, monkeypatch):
    monkeypatch.setenv("TOSSUP_HOME", str(tmp_path / "cold"))
    stored({"m": random_match(1, date=day(1))})
    line = f"{LIVE} --format hundred --batting Reds --bowling Blues --json"
    first = in_new_process(line)
    for file in (tmp_path / "cold" / "cache").rglob("*.npy"):
        if file.name != "contents.npy":
            with file.open("r+b") as damaged:
                damaged.seek(file.stat().st_size // 2)
                damaged.write(bytes(file.stat().st_size // 2))
    assert in_new_process(line).stdout == first.stdout


def test_a_data_directory_that_cannot_be_written_still_forecasts(monkeypatch):
    """A path under a file stops even an administrator, as permissions do not."""
    expected = as_json(f"{LIVE} --format hundred")
    monkeypatch.setenv("TOSSUP_HOME", str(write("file", b"").absolute() / "home"))
    assert json.loads(in_new_process(f"{LIVE} --format hundred --json").stdout) == expected
    write("m.json", match("1"))
    assert "TOSSUP_HOME" in run("ingest m.json", status=2).stderr


def test_a_total_to_pass_stays_on_one_line_with_its_chance(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    text = run(LIVE + "".join(f" --passing {total}" for total in range(160, 166))).stdout
    assert len(re.findall(r"\d+: [\d.]+%", text)) == 6
