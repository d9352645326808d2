"""The default baselines must not lose to a trivial model when few matches are stored."""

from datetime import date, timedelta

import numpy as np
import polars as pl
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from tests.builder import match, random_match
from tests.league import backtest, score
from tests.replaying import stored
from tossup import cricket
from tossup.cricket.backtesting.match_models import Marginal
from tossup.cricket.data.store import Store
from tossup.cricket.prematch.margins import as_columns, frequencies
from tossup.cricket.recipes import recipe
from tossup.cricket.recipes.rows import examples, features, rows_of
from tossup.cricket.recipes.trees import StateTrees


def get_match_date(index):
    """The first 20 matches are in the test league's training period."""
    return date(2023, 1, 1) + timedelta(3 * (index - 20))


def build_rivals():
    return {"plain": make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000)), "linear": "linear"}


def get_best_rival_gain(results, task):
    return results.headline.filter(task=task)["gain"].max()


def test_trees_fitted_on_20_matches_are_as_good_as_linear_models():
    stored({str(seed): random_match(seed, date=get_match_date(seed)) for seed in range(80)})
    results = backtest(build_rivals() | {"logistic": "logistic"}, baseline="state-trees", validate_until=None)
    assert results.about["folds"][0]["trained"] == 20
    for task in ("win", "next_ball", "first_total", "chase_total"):
        assert get_best_rival_gain(results, task) < 0.02, task
    assert 0.7 < score(results, "state-trees", "first_total")["coverage"] < 0.9


@pytest.mark.parametrize("since", ["2021-01-01", "2024-05-07"], ids=["four seasons", "20 matches"])
def test_no_linear_model_is_justified_over_the_trees_on_the_ipl(real_data, since):
    cricket.ingest(real_data / "cricket" / "ipl_json.zip")
    results = cricket.backtest(build_rivals(), since=since, checks=False, resamples=200)
    assert score(results, "state-trees", "win")["log_loss"] < 0.55
    assert "JUSTIFIED" not in results.headline["verdict"]


def test_a_ball_class_absent_from_training_stays_possible():
    stored({str(index): match("1 . " * 60, ".*120", date=get_match_date(index)) for index in range(10)})
    rows, trees = rows_of(Store().load()), StateTrees()
    trees.fit(*examples(rows))
    assert trees.forecast(features(rows))["next_6"].min() > 1e-5


@pytest.mark.parametrize(("large_sample", "is_published"), [(12, True), (13, False)])
def test_the_published_method_applies_from_the_large_sample_size(monkeypatch, large_sample, is_published):
    monkeypatch.setattr(recipe, "LARGE_SAMPLE", large_sample)
    stored({str(seed): random_match(seed, date=get_match_date(seed)) for seed in range(12)})
    trees = StateTrees()
    trees.fit(*examples(rows_of(Store().load())))
    assert ("t20.win.knots" in trees.learned) == is_published
    assert ("t20.win.coefficients" in trees.learned) != is_published


def forecast_class_frequencies(margins):
    games, model = pl.DataFrame({"format": ["t20"] * len(margins), "a_bats_first": True}), Marginal()
    model.fit(games, pl.DataFrame({"margin": margins}))
    return model.forecast(games.head(1))


def test_the_pre_match_baseline_stays_near_a_coin_after_15_wins_in_20():
    forecast = forecast_class_frequencies([1] * 15 + [3] * 5)
    assert 0.5 < forecast["win"][0] < 0.52
    assert forecast["A_big"][0] > 2 * forecast["A_small"][0]


def test_the_pre_match_baseline_is_the_class_frequencies_from_500_matches():
    margins = np.repeat([0, 1, 2, 3], [100, 250, 50, 100])
    expected = as_columns(frequencies(pl.Series(margins))[None])
    np.testing.assert_allclose(pl.DataFrame(forecast_class_frequencies(margins)), pl.DataFrame(expected))
