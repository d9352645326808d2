import json

import numpy as np
import polars as pl
import pytest
from typer.testing import CliRunner

from tests.builder import match, random_match
from tests.odis import SCORED, TRAINED, odi, odis
from tests.replaying import stored
from tossup import InputError, cricket
from tossup.cli import app
from tossup.cricket.backtesting.engine_model import FittedEngine
from tossup.cricket.data.store import Store
from tossup.cricket.six_study import published
from tossup.cricket.six_study.scoring import scored


def test_each_rule_of_the_selection_drops_its_match():
    tie = match("1", "1", format="odi", teams=("India", "England"), date="2020-01-01")
    dropped = [random_match(0), odi(0, date="2022-02-01"), odi(0, teams=("India", "Kenya")), tie]
    stored({f"m{n}": each for n, each in enumerate([*dropped, odi(1, target=90), odi(0)])})
    tables, left = published.select(Store().load())
    assert left["matches"].to_list() == [5, 4, 3, 2, 1]
    assert tables.matches["match_id"].to_list() == ["m5"]


def test_a_split_deals_whole_matches_in_the_published_numbers():
    rows = pl.DataFrame({"match_id": [str(n // 2) for n in range(2 * 1359)]})
    dealt = published.split(rows, 0)
    assert [(len(each), each["match_id"].n_unique()) for each in dealt] == [
        (1520, 760),
        (518, 259),
        (680, 340),
    ]
    assert not dealt[2].equals(published.split(rows, 1)[2])


def test_intervals_resample_matches_and_gaps_are_paired():
    rows = pl.DataFrame({"match_id": range(40), "batting_first_won": [1, 1, 1, 0] * 10}).with_columns(
        innings=1, sure=0.9, same=0.9, wrong=0.1
    )
    once, often = (
        scored(pl.concat([rows] * times), ["sure", "same", "wrong"], ["innings"], 0, "sure")
        for times in (1, 9)
    )
    assert once["accuracy"].to_list() == [0.75, 0.75, 0.25]
    assert once["accuracy_gap"].to_list() == [None, 0, -0.5]
    assert once.select("log_loss_gap_low", "log_loss_gap_high").row(1) == (0, 0)
    assert often["accuracy_low"][0] == once["accuracy_low"][0] < 0.7


def test_the_command_gives_every_table_and_chart(quick, monkeypatch, tmp_path):
    def even(self, features):
        return {"win_batting_first": np.full(len(features), 0.5)}

    monkeypatch.setattr(FittedEngine, "fit", lambda *_: None)
    monkeypatch.setattr(FittedEngine, "forecast", even)
    stored(odis() | {"o000": odi(0, city="<b>Erewhon")})
    options = ["--splits", "1", "--walk-forward", "2020", "--no-cache", "--json"]
    result = CliRunner().invoke(
        app, ["cricket", "six-features", *options, "--html", str(tmp_path / "a.html")]
    )
    assert result.exit_code == 0, result.output
    study = json.loads(result.stdout)
    tables = {name: pl.DataFrame(rows) for name, rows in study["tables"].items()}
    assert study["unknown_places"] == ["Green Park, <b>Erewhon"]
    assert tables["selection"]["matches"][-1] >= TRAINED + SCORED - 2
    assert len(tables["accuracy"]) == 3 * 6
    assert tables["shap"].filter(feature="toss")["mean_abs_shap"].max() == 0  # A always won it
    assert tables["shap"].filter(feature="strength")["mean_abs_shap"].min() > 0
    ours = tables["forward"].filter(model="six-features")
    assert ours["log_loss_gap"].to_numpy() == pytest.approx(ours["log_loss"].to_numpy() - np.log(2), abs=1e-5)
    page = (tmp_path / "a.html").read_text("utf-8")
    assert (page.count("<svg"), "<b>" in page) == (7, False)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "needs men's ODIs"),
        ({"splits": 0}, "from 1 to 50"),
        ({"walk_forward": 2020, "until": "2019-01-05"}, "from 2020 to 2019-01-01"),
    ],
)
def test_what_cannot_be_studied_is_refused(options, message):
    stored(odis(range(2)))
    with pytest.raises(InputError, match=message):
        cricket.six_features(**options)
