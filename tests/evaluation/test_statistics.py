from datetime import date

import numpy as np
import polars as pl
import pytest
from scipy.stats import norm
from sklearn.metrics import roc_auc_score

from tossup import InputError
from tossup.common.arrays import softmax
from tossup.evaluation import scores
from tossup.evaluation.bootstrap import mean_of
from tossup.evaluation.calibration import Ranking
from tossup.evaluation.comparison import Comparison
from tossup.evaluation.recalibration import fit_isotonic, fit_temperature
from tossup.evaluation.search import search
from tossup.evaluation.splits import Fold, walk_forward
from tossup.evaluation.tasks import Binary
from tossup.evaluation.verdicts import verdict


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def test_crps_from_quantiles_matches_the_normal_formula(rng):
    levels, actual = np.arange(1, 20) / 20, rng.normal(size=2000)
    exact = actual * (2 * norm.cdf(actual) - 1) + 2 * norm.pdf(actual) - np.pi**-0.5
    found = scores.crps(np.tile(norm.ppf(levels), (len(actual), 1)), levels, actual)
    assert found.mean() == pytest.approx(exact.mean(), rel=0.01)


def test_brier_over_classes_sums_the_squared_gaps():
    assert scores.class_brier(np.array([[0.5, 0.3, 0.2]]), np.array([1])) == pytest.approx(
        [0.25 + 0.49 + 0.04]
    )


def test_auc_agrees_with_scikit_learn_even_with_ties(rng):
    chance = rng.random(500).round(1)
    happened = rng.random(500) < chance
    assert Ranking.of(chance, happened).auc == pytest.approx(roc_auc_score(happened, chance))


def test_calibration_error_measures_a_known_bias_in_equal_bins(rng):
    chance = rng.uniform(0.2, 0.8, 200_000)
    happened = rng.random(len(chance)) < chance
    assert Ranking.of(chance, happened).calibration_error < 0.006
    assert Ranking.of(chance + 0.1, happened).calibration_error == pytest.approx(0.1, abs=0.005)
    assert Ranking.of(chance, happened).reliability()["rows"].tolist() == [10_000] * 20


def test_a_constant_forecast_has_one_bin_whatever_the_order_of_results():
    assert Ranking.of(np.full(100, 0.5), np.arange(100) < 50).calibration_error == 0


def test_temperature_undoes_overconfidence(rng):
    logits = rng.normal(size=(20_000, 4))
    happened = (logits + rng.gumbel(size=logits.shape)).argmax(axis=1)
    assert fit_temperature(softmax(2 * logits), happened) == pytest.approx(2, abs=0.06)


def test_isotonic_finds_the_true_curve_and_is_never_certain(rng):
    chance = rng.random(50_000)
    knots = fit_isotonic(chance, rng.random(len(chance)) < chance**2)
    assert np.interp([0.3, 0.7], *knots) == pytest.approx([0.09, 0.49], abs=0.03)
    mapped = np.interp([0.01, 0.99], *fit_isotonic(chance, chance > 0.5))
    assert 0 < mapped[0] < mapped[1] < 1


def test_repeating_a_matchs_rows_does_not_narrow_its_interval(rng):
    values, ids = rng.normal(size=400), np.arange(400)
    once, often = mean_of(values, ids, 2000), mean_of(values.repeat(50), ids.repeat(50), 2000)
    assert np.array(often) == pytest.approx(np.array(once))
    assert once.high - once.low == pytest.approx(2 * 1.96 * values.std() / 20, rel=0.1)


def test_a_few_matches_get_no_interval():
    found = mean_of(np.arange(9.0), np.arange(9))
    assert (found.value, np.isnan(found.low), np.isnan(found.high)) == (4, True, True)


@pytest.mark.parametrize(
    ("gain", "low", "expected"),
    [
        (0.01, 0.001, "JUSTIFIED"),
        (0.0099, 0.001, "AMBIGUOUS"),
        (0.003, 0.001, "AMBIGUOUS"),
        (0.0029, 0.001, "KILL"),
        (0.05, -0.001, "KILL"),
        (-0.05, -0.06, "KILL"),
        (0.05, np.nan, None),
    ],
)
def test_a_verdict_needs_both_size_and_an_interval_clear_of_zero(gain, low, expected):
    assert verdict(gain, low) == expected


def test_a_paired_interval_finds_a_gain_that_separate_intervals_hide(rng):
    given, won = rng.uniform(0.1, 0.9, 60), rng.integers(2, size=60)
    rows = pl.DataFrame({"match_id": np.arange(60), "won": won})
    forecasts = {
        name: np.where(won, chance, 1 - chance)[:, None]
        for name, chance in (("old", given), ("new", given * 1.05))
    }
    compared = Comparison.of(Binary("win", "", pl.col("won"), ""), rows, forecasts, "old")
    old, new = compared.scores({}, 1000, 0).to_dicts()
    assert new["log_loss_high"] > old["log_loss"]
    assert new["difference_high"] == pytest.approx(-np.log(1.05))
    assert (new["gain"], new["verdict"]) == (pytest.approx(np.log(1.05) / old["log_loss"]), "JUSTIFIED")


def test_walking_forward_scores_each_year_from_the_years_before():
    assert walk_forward(2024, date(2025, 8, 29)) == [
        Fold(date(2023, 12, 31), date(2024, 12, 31)),
        Fold(date(2024, 12, 31), date(2025, 8, 29)),
    ]
    with pytest.raises(InputError, match="a year up to 2025"):
        walk_forward(2026, date(2025, 8, 29))


def test_a_search_keeps_its_curve_and_picks_the_least_loss():
    found = search(lambda each: (each - 3) ** 2, [1, 3, 6])
    assert (found.best, found.losses.tolist()) == (3, [4, 0, 9])
