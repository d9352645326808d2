import numpy as np
from numpy.testing import assert_allclose

from tossup.evaluation import scores


def test_log_loss_scores_the_chance_of_what_happened():
    losses = scores.log_loss(np.full(4, 0.8), np.array([1, 0, 0.5, np.nan]))
    assert_allclose(losses, -np.log([0.8, 0.2, 0.4, np.nan]))


def test_a_certain_miss_is_large_but_finite():
    assert_allclose(scores.log_loss(np.array([0.0, 1, 1]), np.array([1, 0, 1])), -np.log([1e-15, 1e-15, 1]))


def test_class_log_loss_picks_each_rows_own_class():
    chances = np.array([[0.1, 0.9], [0.0, 1.0]])
    assert_allclose(scores.class_log_loss(chances, np.array([1, 0])), -np.log([0.9, 1e-15]))


def test_brier_is_the_squared_gap():
    assert_allclose(scores.brier(np.array([0.8, 0.8]), np.array([1, 0])), [0.04, 0.64])


def test_absolute_error_does_not_wrap_around_in_small_integers():
    assert scores.absolute_error(np.array([5], np.uint8), np.array([200], np.uint8)).tolist() == [195]


def test_an_interval_includes_its_ends():
    assert scores.covered(1, 3, np.arange(5)).tolist() == [False, True, True, True, False]
