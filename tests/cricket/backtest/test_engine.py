from dataclasses import replace

import polars as pl
import pytest
from polars.testing import assert_frame_equal

from tests.builder import match, random_match
from tests.league import backtest, score, store_league
from tests.replaying import day, replayed, stored
from tossup import cricket
from tossup.cricket.backtesting.engine_model import FittedEngine, FrozenEngine, ScoreOnly
from tossup.cricket.data.store import Store
from tossup.cricket.recipes.rows import features, rows_of
from tossup.cricket.training import fit
from tossup.cricket.training.fit import Plan


def later():
    """Ten matches that the built-in model may have seen, and six that it cannot have."""
    return {str(n): random_match(n, date=day(n), edge=0.3) for n in range(-9, 7)}


def test_a_trained_engine_scores_as_its_own_replay_does_and_sees_no_future():
    stored(later())
    replay = replayed({name: each for name, each in later().items() if int(name) > 0})
    results = backtest(
        {"builtin": "builtin", "file": replay}, train_until=day(0), validate_until=None, checks=True
    )
    for task, name in (("win", "log_loss"), ("next_ball", "log_loss"), ("first_total", "coverage")):
        assert score(results, "builtin", task)[name] == pytest.approx(
            score(results, "file", task)[name], abs=1e-4
        )
    assert (
        0
        < score(results, "builtin", "first_total")["crps"]
        < score(results, "builtin", "first_total")["absolute_error"]
    )
    assert [check.passed for check in results.checks if check.model == "builtin"] == [True]


def test_the_score_only_view_is_what_live_says_from_the_score_alone():
    stored(
        {"1": match("4*30 W 1*89", "1*120", date=day(1), teams=("India", "Nepal"), team_type="international")}
    )
    history, view = Store().load(), ScoreOnly(FrozenEngine(cricket.load_model("builtin")))
    view.follow(history)
    found = view.forecast(features(rows_of(history))).row(36, named=True)
    typed = cricket.live(score="125/1", overs=6, date=day(1))
    assert found["win_batting_first"] == pytest.approx(typed.win, abs=1e-4)
    assert found["total_p50"] == typed.total.quantile(0.5)


def test_each_plan_is_fitted_once_on_the_training_period(monkeypatch):
    stored(later())
    fitted = []

    def fit_model(tables, names, plan):
        fitted.append((tables.matches["end_date"].max(), plan.seed))
        return cricket.load_model("builtin")

    monkeypatch.setattr(fit, "fit_model", fit_model)
    models = ["engine", "engine:score-only", {"other": Plan(seed=5)}]
    first, again = (backtest(models, train_until=day(0), validate_until=None) for _ in range(2))
    assert fitted == [(day(0), 0), (day(0), 5)]
    assert_frame_equal(first.scores, again.scores)
    assert score(first, "engine", "win")["log_loss"] != score(first, "engine:score-only", "win")["log_loss"]


def test_the_engines_key_changes_with_its_settings_and_its_matches():
    store_league()
    history, plan = Store().load(), Plan()

    def key(plan, history):
        engine = FittedEngine(plan)
        engine.follow(history)
        return engine.signature()

    nudged = replace(plan, ratings=replace(plan.ratings, prior=plan.ratings.prior + 1e-6))
    fewer = history.filter(pl.col("match_id") != "m000")
    assert len({key(plan, history), key(Plan(), history), key(nudged, history), key(plan, fewer)}) == 3


def test_exported_tables_line_up_and_no_rating_sees_its_own_day(tmp_path):
    stored(later())
    dates = {"train_until": day(0), "validate_until": day(4), "since": day(-1)}
    tables = cricket.export(tmp_path, **dates)
    assert tables.splits["split"].to_list() == ["train"] * 2 + ["validation"] * 4 + ["test"] * 2
    keys = ["match_id", "innings", "delivery"]
    for name in ("ratings", "labels"):
        assert_frame_equal(
            pl.read_parquet(tmp_path / f"{name}.parquet").select(keys), tables.situations.select(keys)
        )
    assert set(tables.situations.columns) & set(tables.labels.columns) == set(keys)

    stored({"rout": match("6*120", "W*10", date=day(5))})
    again = cricket.export(**dates).ratings
    assert_frame_equal(again.filter(match_id="5"), tables.ratings.filter(match_id="5"), abs_tol=1e-5)
    assert (
        again.filter(match_id="6")["batting_runs"][0] > tables.ratings.filter(match_id="6")["batting_runs"][0]
    )
