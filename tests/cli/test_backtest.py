import json
import shlex
import sys
from pathlib import Path

import polars as pl
import pytest
from distributed import LocalCluster
from typer.testing import CliRunner

from tests.builder import random_match, write
from tests.league import backtest, store_league
from tossup.cli import app

DATES = "--train-until 2022-12-31 --validate-until 2023-03-31"
BACKTEST = f"backtest {DATES} --baseline marginal --resamples 200"
PEEKING = """
import polars as pl

class Peeking:
    def fit(self, features, labels): ...
    def forecast(self, features):
        return features.select(total_p50=pl.col("runs").last().over("match_id", "innings"))
"""


@pytest.fixture(autouse=True)
def _league(home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setattr(sys, "path", [*sys.path])
    store_league()


def run(line, status=0):
    result = CliRunner().invoke(app, ["cricket", *shlex.split(line)], catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def test_json_holds_what_python_finds_whatever_the_number_of_jobs():
    printed = json.loads(run(f"{BACKTEST} --model table --jobs 2 --no-cache --json").stdout)
    assert printed == backtest(["table"], checks=True).to_dict()
    assert {"corpus", "folds", "seed", "versions"} <= printed["about"].keys()


def test_a_cluster_is_given_the_fitting():
    with LocalCluster(
        n_workers=1, processes=False, protocol="tcp", host="127.0.0.1", dashboard_address=None
    ) as cluster:
        assert "next ball" in run(f"{BACKTEST} --no-checks --cluster {cluster.scheduler_address}").stdout
        assert cluster.workers[0].state.executed_count > 0


def test_the_table_and_the_report_show_the_whole_ladder():
    shown = run(f"{BACKTEST} --model ladder --test --no-checks --slice third --html report.html").stdout
    for part in ("T20 and the Hundred, pooled: who wins", "By third", "conditions:innings", "were not run"):
        assert part in shown
    page = Path("report.html").read_text(encoding="utf-8")
    for title in ("The ladder", "Effects against the 1% bar", "Calibration by class", "How far to shrink"):
        assert title in page


def test_a_leak_in_a_module_of_the_users_fails_the_command():
    Path("my_peeking_model.py").write_text(PEEKING)
    shown = run(f"{BACKTEST} --model my_peeking_model:Peeking", status=1).stdout
    assert "FAILED: no sight of the future" in shown


@pytest.mark.parametrize(
    ("options", "message"),
    [("--html report.pdf", ".html"), ("--slice weather", "Choose from"), ("--market nowhere.csv", "no file")],
)
def test_bad_options_exit_2_before_any_fitting(options, message, home):
    assert message in run(f"{BACKTEST} --model table {options}", status=2).stderr
    assert not (home / "cache" / "backtest").exists()


def test_export_writes_four_tables():
    listed = json.loads(run(f"export tables --csv --since 2023-06-01 {DATES} --json").stdout)
    assert list(listed) == ["situations", "ratings", "labels", "splits"]
    for name, about in listed.items():
        assert pl.read_csv(f"tables/{name}.csv").shape == (about["rows"], len(about["columns"]))


@pytest.mark.parametrize(("name", "has_win"), [("state-trees", True), ("conditions", False)])
def test_a_recipe_trains_replays_and_answers_live(name, has_win):
    assert f"--model {name}" in run(f"train --model {name}").stdout
    live = f"live --score 120/3 --overs 15.2 --model {name}"
    assert ("Win" in run(live).stdout) == has_win
    assert (json.loads(run(f"{live} --json").stdout)["win"] is not None) == has_win
    assert "Wrote 1 row" in run(f"{live} --out one.csv").stdout
    write("match.json", random_match(500))
    assert f"Recipe: {name}" in run(f"replay match.json --model {name} --out balls.parquet").stdout
    assert pl.read_parquet("balls.parquet")["win_batting_first"].is_not_null().all() == has_win
    (summary,) = json.loads(run(f"replay match.json --model {name} --out balls.csv --json").stdout)
    assert (summary["log_loss"] is not None) == has_win
