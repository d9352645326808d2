import numpy as np
import polars as pl
import pytest

from tests.builder import match, random_match
from tests.league import TRAINED, Constant, backtest, score, store_league
from tests.replaying import day, stored
from tossup import InputError, cricket
from tossup.cricket.data.store import Store
from tossup.cricket.recipes import meta
from tossup.cricket.recipes.rows import rows_of
from tossup.cricket.training import fit


class Memoriser(Constant):
    """Right about the matches that it was fitted on, and wrong about all others."""

    def follow(self, history):
        self.first_won = history.matches.select("match_id", won=pl.col("winner") == pl.col("batting_first"))

    def forecast(self, features):
        seen = pl.col("match_id").is_in(self.trained_on["match_id"].implode())
        rows = features.join(self.first_won, "match_id", "left", maintain_order="left")
        return rows.select(win_batting_first=0.4 + 0.2 * (pl.col("won") == seen))


def test_a_stack_learns_from_forecasts_made_out_of_sample():
    store_league()
    results = backtest([{"mine": Memoriser()}, "stack:mine"])
    assert score(results, "mine", "win")["accuracy"] == 0
    assert score(results, "stack:mine", "win")["accuracy"] == 1


def test_a_stack_brings_its_members_and_its_control_and_has_the_tasks_that_they_share():
    store_league()
    results = backtest(["stack:linear+table+momentum"], checks=True)
    tasks = dict(results.headline.group_by("model").agg("task").rows())
    assert tasks.keys() == {"linear", "table", "stack:linear", "stack:linear+table+momentum", "marginal"}
    assert tasks["stack:linear+table+momentum"] == ["win"]
    assert tasks["stack:linear"] == ["win", "first_total", "chase_total"]
    assert results.passed


def test_momentum_that_reads_the_next_ball_fails_the_check_on_the_future(monkeypatch):
    store_league()
    monkeypatch.setattr(
        meta, "momentum", lambda rows: rows.select(pl.col("runs").diff(-1).clip(-6, 0).fill_null(0))
    )
    results = backtest(["stack:marginal+momentum"], checks=True)
    assert score(results, "stack:marginal+momentum", "next_ball")["gain"] > 0.05
    assert [check.model for check in results.checks if not check.passed] == ["stack:marginal+momentum"]


def test_momentum_is_only_the_order_of_the_balls():
    stored({"even": match("1*120", "1"), "late": match(".*60 2*60", "1")})
    rows = rows_of(Store().load())
    found = meta.momentum(rows)
    np.testing.assert_allclose(found.filter(rows["match_id"] == "even"), 0, atol=1e-9)
    late = found.filter(rows["match_id"] == "late")
    assert late["runs_6"][80] == 12 - 40 * 6 / 80
    assert late["finish"][:120].abs().sum() == 0
    assert late.row(120) == (0, 0, 0, 0, 0, 0, -late["runs_12"][119])


def test_the_engine_is_refitted_on_earlier_matches_to_be_stacked(monkeypatch):
    stored({f"m{n:02}": random_match(n, date=day(n), overs=5) for n in range(1, 24)})
    fitted = []

    def fit_model(tables, names, plan):
        fitted.append(tables.matches["end_date"].max())
        return cricket.load_model("builtin")

    monkeypatch.setattr(fit, "fit_model", fit_model)
    results = backtest(["stack:engine+linear"], train_until=day(20), validate_until=None)
    assert fitted == [day(20), day(18)]
    assert score(results, "stack:engine+linear", "win")["matches"] == 3


def test_a_file_of_later_forecasts_is_stacked_on_validation():
    store_league()
    rows = rows_of(Store().load()).filter(pl.col("match_id") >= f"m{TRAINED:03}")
    models = [
        {"file": rows.select("match_id", "innings", "delivery", total_p50=pl.col("total") + 30)},
        "stack:file",
    ]
    with pytest.raises(InputError, match="--protocol published"):
        backtest(models)
    results = backtest(models, protocol="published", test=True)
    assert score(results, "file", "first_total", period="test")["rmse"] == 30
    assert score(results, "stack:file", "first_total", period="test")["rmse"] < 1


@pytest.mark.parametrize(
    ("model", "options", "message"),
    [
        ("stack:", {}, "List each model once"),
        ("stack:table+table", {}, "List each model once"),
        ("stack:momentum", {}, "List each model once"),
        ("stack:table+tabel", {}, 'Did you mean "table"'),
        ("stack:table+ladder", {}, "single models"),
        ("stack:engine+table", {"pre_match": True}, "only during a match"),
    ],
)
def test_a_bad_stack_is_refused(model, options, message):
    with pytest.raises(InputError, match=message):
        backtest([model], **options)
