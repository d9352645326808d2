import json
import subprocess
import sys

import polars as pl
import pytest
from typer.testing import CliRunner

from tossup import basketball
from tossup.basketball.opinions import MARKET_WEIGHT
from tossup.cli import app, basketball_options


def run(*words):
    return CliRunner().invoke(app, ["basketball", *map(str, words)])


@pytest.mark.parametrize(
    ("words", "shown", "key"),
    [
        (["ratings"], "Alder St", "teams"),
        (["match", "Alder St", "Elm St", "--explain"], "strength", "explanation"),
        (["submit", "--out", "out.csv"], "380 pairings", "one_sided"),
        (["bracket", "--gender", "women", "--simulate", "1000"], "Last 16", "games"),
        (
            ["pool", "--size", "10", "--simulations", "1000", "--png", "entry.png"],
            "best expected score",
            "picks",
        ),
        (["train", "--shap", "shap.svg"], "home women", "weights"),
        (["backtest", "--resamples", "100", "--first", "2025", "--html", "report.html"], "6 passed", "brier"),
    ],
)
def test_a_command_prints_text_or_json(folder, tmp_path, monkeypatch, words, shown, key):
    monkeypatch.chdir(tmp_path)
    line = [words[0], folder, *words[1:]]
    assert shown in run(*line).stdout
    assert json.loads(run(*line, "--json").stdout)[key]
    assert f"Example: tossup basketball {words[0]}" in run(words[0], "--help").stdout


def test_the_bracket_file_has_the_fixed_columns(folder, tmp_path):
    run("bracket", folder, "--season", 2026, "--gender", "men", "--out", tmp_path / "odds.csv")
    assert {"team_id", "team", "seed", "round_of_16", "round_of_2", "champion"} <= set(
        pl.read_csv(tmp_path / "odds.csv").columns
    )


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["bracket", "--season", "1900"], "from 2021 to 2026"),
        (["bracket", "--png", "picture.gif"], "End it in .png"),
        (["match", "Alder St", "Elm St", "--home", "Fir St"], "is not playing"),
        (["ratings", "--date", "1999-01-01"], "No game was played before"),
        (["pool", "--points", "1,2"], "or 4 with commas"),
        (["backtest", "--model", "magic"], 'No model "magic"'),
    ],
)
def test_bad_input_exits_2_with_the_remedy(folder, words, message):
    result = run(words[0], folder, *words[1:])
    assert result.exit_code == 2
    assert message in result.stderr


def test_the_command_line_and_the_library_trust_the_market_alike():
    assert basketball_options.MARKET_WEIGHT == MARKET_WEIGHT


def test_starting_the_command_line_loads_no_heavy_library():
    code = "import sys, tossup.cli; print({'polars', 'numba', 'scipy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_the_real_tournaments_are_forecast_better_than_by_seed(real_mania):
    pooled = (
        basketball.backtest(real_mania, first=2015, last=2025, resamples=500)
        .tables["brier"]
        .row(-1, named=True)
    )
    assert pooled["matches"] == 1259
    assert pooled["brier"] <= 0.157
    assert pooled["brier_gap_high"] < 0
    assert len(basketball.submit(real_mania).table) == 132_133


def test_the_real_player_files_and_leagues_are_read_as_they_are(real_data):
    for players in (real_data / "basketball" / "players").glob("*.csv"):
        for method in ("optimal", "rules"):
            assert basketball.lineup(players, method=method).players["player"].n_unique() == 5
    leagues = real_data / "basketball" / "leagues"
    assert [
        len(basketball.ratings(leagues / name)) for name in ("nba_team_games.csv", "euroleague_games.csv")
    ] == [30, 18]
