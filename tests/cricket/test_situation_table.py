from pathlib import Path

import pytest
from typer.testing import CliRunner

from tossup import InputError, cricket
from tossup.cli import app

MISSPELT = Path(__file__).parents[1] / "cases" / "misspelt-header" / "situations.csv"


def test_misspelt_target_is_an_error_with_a_suggestion():
    result = CliRunner().invoke(app, ["cricket", "live", str(MISSPELT)])
    assert result.exit_code == 2
    assert 'Unknown column "traget"' in result.stderr
    assert 'Did you mean "target"?' in result.stderr


def test_corrected_header_gives_the_chase_forecasts(tmp_path):
    (path := tmp_path / "situations.csv").write_text(MISSPELT.read_text().replace("traget", "target"))
    assert cricket.live(path)["win"].to_list() == pytest.approx([0.315, 0.992, 0], abs=1e-3)


@pytest.mark.parametrize(
    "row",
    [
        {"Current Score": "96/4", "Overs Completed": 12.3, "Revised Target": 171, "Sex": "F"},
        {"current_score": 96, "wickets_left": 6, "over": 12.3, "runs_left": 75, "rrr": 10, "gender": "women"},
        {"runs": 96, "wkts": 4, "balls": 75, "Runs Needed": "75", "inning": 2, "gender": "women"},
    ],
)
def test_layouts_give_the_same_forecast(row):
    expected = cricket.live(score="96/4", overs=12.3, target=171, gender="women").win
    assert cricket.live([row])["win"].item() == pytest.approx(expected)


def test_required_rate_without_a_target_is_an_error():
    with pytest.raises(InputError, match=r"row 1 .*no target"):
        cricket.live([{"score": "96/4", "overs": 12.3, "RRR": 10}])


def test_command_lists_unused_columns_with_control_characters_escaped(tmp_path):
    (path := tmp_path / "situations.csv").write_text("score,overs,chasing,\x1b[2Jnote\n96/4,12.3,171,a\n")
    result = CliRunner().invoke(app, ["cricket", "live", str(path), "--json"])
    assert "Columns not used: 'chasing', '\\x1b[2Jnote'.\n" in result.stderr
