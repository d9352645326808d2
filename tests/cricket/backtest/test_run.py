import json
import os
from typing import ClassVar

import joblib
import numpy as np
import polars as pl
import pytest
from distributed import Client, LocalCluster, get_task_stream
from sklearn.linear_model import LinearRegression, LogisticRegression

from tests.builder import match, random_match
from tests.league import (
    DATES,
    TESTED,
    TRAINED,
    VALIDATED,
    Constant,
    backtest,
    league,
    on,
    score,
    store_league,
)
from tests.replaying import stored
from tossup import InputError, TossupError, cricket
from tossup.common import extras
from tossup.cricket.recipes.rows import FEATURES, LABELS
from tossup.cricket.recipes.simple import Table


@pytest.fixture(autouse=True)
def _league(home):
    store_league()


class Spy(Constant):
    calls: ClassVar = []

    def fit(self, features, labels):
        self.calls.append((features, labels))

    def forecast(self, features):
        self.calls.append((features, None))
        return super().forecast(features)


@pytest.fixture
def calls():
    Spy.calls.clear()
    return Spy.calls


def test_a_model_gets_labels_apart_and_only_for_training(calls):
    results = backtest([Spy()], protocol="published")
    (train, labels), (scored, _) = calls
    assert (tuple(train.columns), tuple(scored.columns), tuple(labels.columns)) == (
        FEATURES,
        FEATURES,
        LABELS,
    )
    assert (train["match_id"].n_unique(), scored["match_id"].n_unique()) == (TRAINED, VALIDATED)
    assert score(results, "Spy", "win")["log_loss"] == pytest.approx(np.log(2), abs=1e-6)


def test_the_test_period_is_scored_only_when_asked_for():
    plain, full = backtest([]), backtest([], test=True)
    assert plain.about["corpus"]["last"] <= DATES["validate_until"]
    assert plain.scores["period"].unique().to_list() == ["validation"]
    parts = [score(full, "marginal", "next_ball", period=each) for each in ("validation", "test", "pooled")]
    assert [each["matches"] for each in parts] == [VALIDATED, TESTED, VALIDATED + TESTED]
    assert parts[0] == score(plain, "marginal", "next_ball")
    pooled = np.average(
        [each["log_loss"] for each in parts[:2]], weights=[each["rows"] for each in parts[:2]]
    )
    assert parts[2]["log_loss"] == pytest.approx(pooled, abs=1e-5)


def test_walking_forward_refits_before_each_year(calls):
    stored({f"old{n}": random_match(n, date=f"2021-06-{n + 1:02}") for n in range(12)})
    results = backtest([Spy()], train_until=None, walk_forward=2022)
    assert [(each["date"].min().year, each["date"].max().year) for each, _ in calls] == [
        *((2021, 2021), (2022, 2022)),
        *((2021, 2022), (2023, 2023)),
    ]
    assert score(results, "marginal", "next_ball", slice="year", level="2022")["matches"] == TRAINED


def test_each_task_keeps_only_the_rows_that_have_its_label():
    tie, later = ("1*120", "1*120"), {"date": "2024-01-01"}
    stored(
        {
            "abandoned": match("1*30", **later),
            "tied": match(*tie, **later),
            "super over": match(*tie, super_overs=("6*6", "1*6"), **later),
            "rain": match("1*60", "2*26", target=52, target_overs=10, **later),
            "overnight": match(*tie, dates=["2023-12-31", "2024-01-01"]),
        }
    )
    model = Constant(win_batting_first=0.25, total_p50=100)
    results = backtest([model], train_until="2023-12-31", validate_until="2024-12-31")
    assert score(results, "marginal", "next_ball")["rows"] == 240 + 240 + 86
    assert score(results, "Constant", "win")["rows"] == 240 + 86
    assert score(results, "Constant", "win", slice="play", level="uninterrupted")[
        "log_loss"
    ] == pytest.approx(-np.log(0.75), abs=1e-6)
    for task in ("first_total", "chase_total"):
        found = score(results, "Constant", task)
        assert (found["rows"], found["absolute_error"], found["bias"], found["crps"]) == (240, 20, -20, None)


def test_every_slice_adds_up_to_the_whole():
    scores = backtest([]).scores.filter(task="next_ball")
    overs = pl.col("slice").str.replace(".*_over", "over")
    sums = scores.group_by(overs).agg(loss=(pl.col("log_loss") * pl.col("rows")).sum() / pl.col("rows").sum())
    assert {"all", "format", "gender", "sides", "competition", "year", "innings", "over"} <= set(
        sums["slice"]
    )
    assert sums["loss"].max() - sums["loss"].min() < 1e-5


def test_estimators_plug_in_for_each_task():
    teams = cricket.Estimator(LinearRegression(), "total", ["balls_left"])
    ball = cricket.Estimator(LogisticRegression(max_iter=1000), "next_ball", ["wickets"])
    results = backtest({"wins": LogisticRegression(solver="liblinear"), "runs": teams, "ball": ball})
    assert score(results, "wins", "win")["gain"] > 0.1
    assert score(results, "runs", "first_total", slice="third", level="3")["absolute_error"] < 15
    assert abs(score(results, "ball", "next_ball")["gain"]) < 0.01


def test_a_file_that_covers_some_rows_restricts_every_model_to_them(tmp_path):
    rows = pl.DataFrame(
        {"match_id": f"m{TRAINED:03}", "innings": 1, "delivery": [1, 2], "win_batting_first": 0.5}
    )
    rows.write_csv(tmp_path / "mine.csv")
    results = backtest({"mine": tmp_path / "mine.csv"})
    assert [score(results, name, "win")["rows"] for name in ("mine", "marginal")] == [2, 2]
    assert score(results, "marginal", "next_ball")["matches"] == VALIDATED
    assert '"mine" did not forecast' in results.notes[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("match_id,innings,delivery,odds\nm074,1,1,2", "no forecasts among"),
        ("match_id,innings,win_batting_first\nm074,1,0.5", 'no column "delivery"'),
        ("match_id,innings,delivery,total_p50\nm074,1,1,lots", 'line 2 .* is "lots"'),
        ("match_id,innings,delivery,total_p50\nm074,1,1,9\nm074,1,1,9", "line 3 .* twice"),
        ("match_id,innings,delivery,win_batting_first\nm074,1,1,55", "from 0 to 1"),
        ("match_id,innings,delivery,next_dot\nm074,1,1,1", 'no "next_1"'),
        ("match_id,innings,delivery,total_p10,total_p50\nm074,1,1,9,5", "in order"),
        ("match_id,innings,delivery,total_p50\nelsewhere,1,1,9", "no forecast to score"),
    ],
)
def test_a_bad_file_of_forecasts_is_refused_with_the_cause(tmp_path, text, message):
    (tmp_path / "mine.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        backtest([tmp_path / "mine.csv"])


class Short(Constant):
    def forecast(self, features):
        return {"win_batting_first": [0.5]}


@pytest.mark.parametrize(
    ("models", "options", "message"),
    [
        (["state-tree"], {}, 'Did you mean "state-trees"'),
        (["no_such_module:Model"], {}, "Cannot load"),
        ([object()], {}, "fit.features, labels"),
        ([Constant(), Constant()], {}, "Two models"),
        ([Short()], {}, "one value for each"),
        (["builtin"], {}, "has seen the scored period"),
        ([], {"protocol": "kind"}, "held-out or published"),
        ([], {"format": "test"}, "t20"),
        ([], {"walk_forward": 2023}, "Leave out --train-until"),
        ([], {"train_until": "2020-01-01"}, "nothing to train on"),
        ([], {"train_until": "2023-04-01"}, "left to score"),
        ([], {"since": "2030-01-01"}, "no stored matches"),
        ([], {"resamples": 1}, "resamples"),
    ],
)
def test_a_bad_request_is_refused_with_a_remedy(models, options, message):
    with pytest.raises(InputError, match=message):
        backtest(models, **options)


def test_a_missing_extra_names_its_install_command(monkeypatch):
    monkeypatch.setattr(extras, "find_spec", lambda module: None)
    with pytest.raises(TossupError, match=r'`recipes` extra\. Run: .* -m pip install .*"lightgbm>='):
        backtest(["state-trees"])


def test_a_fit_is_reused_until_its_matches_or_settings_change(monkeypatch):
    fits, learn = [], Table.learn
    monkeypatch.setattr(Table, "learn", lambda self, lesson: fits.append(1) or learn(self, lesson))
    assert backtest(["table"]).to_dict() == backtest(["table"]).to_dict()
    assert len(fits) == 1
    backtest(["table"], protocol="published")
    backtest(["table"], cache=False)
    stored({"late": random_match(999, date=on(3))})
    backtest(["table"])
    assert len(fits) == 4


def test_the_seed_moves_the_intervals_but_not_the_scores():
    one, other = (score(backtest([], seed=seed), "marginal", "next_ball") for seed in (0, 1))
    assert one["log_loss"] == other["log_loss"]
    assert one["log_loss_low"] != other["log_loss_low"]


class Elsewhere(Constant):
    def __init__(self):
        super().__init__()
        self.caller = os.getpid()

    def fit(self, features, labels):
        assert os.getpid() != self.caller


def test_a_dask_cluster_takes_folds_and_searches_and_gives_the_same_numbers():
    stored({f"old{n}": random_match(n, date=f"2021-06-{n + 1:02}") for n in range(12)})
    options = {"train_until": None, "walk_forward": 2022, "cache": False}
    here = backtest({"table": "table", "coin": Constant()}, **options)
    with (
        LocalCluster(n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address=None) as cluster,
        Client(cluster),
        joblib.parallel_config(backend="dask"),
    ):
        there = backtest({"table": "table", "coin": Elsewhere()}, **options)
        with get_task_stream() as searched:
            cricket.train(model="table")
    assert json.dumps(there.to_dict()) == json.dumps(here.to_dict())
    assert any("_table_loss" in str(task["key"]) for task in searched.data)


def test_the_report_is_one_inert_file_that_is_the_same_each_time(tmp_path):
    name = "<script>alert(1)</script>"
    stored(league(range(TRAINED, TRAINED + 10), event={"name": name}, revision=2))
    for page in ("one.html", "two.html"):
        backtest({name: Constant()}, checks=True).write_html(tmp_path / page)
    page = (tmp_path / "one.html").read_text(encoding="utf-8")
    assert page == (tmp_path / "two.html").read_text(encoding="utf-8")
    assert "&lt;script&gt;" in page
    assert [each for each in ("<script", " src=", 'href="http', "@import") if each in page] == []
    assert page.count("<svg") == page.count("<figure") >= 8
    assert backtest([]).about["corpus"]["hash"] in page
