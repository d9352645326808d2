import numpy as np
import pytest

from tossup import InputError
from tossup.common.distribution import Distribution, Distributions, tilted

SPREAD = Distribution(Distributions(np.array([10]), np.array([[0, 0.25, 0, 0.25, 0.5, 0]])))


def test_the_values_count_from_the_lowest():
    assert SPREAD.chances() == {11: 0.25, 13: 0.25, 14: 0.5}
    assert SPREAD.summary() == {"mean": 13, "p10": 11, "p50": 13, "p90": 14}


def test_the_extreme_quantiles_are_possible_values():
    assert (SPREAD.quantile(0), SPREAD.quantile(1)) == (11, 14)


def test_passing_means_strictly_more():
    assert [SPREAD.passing(each) for each in (-1, 10, 11, 12.5, 13, 14, 99)] == [1, 1, 0.75, 0.75, 0.5, 0, 0]


@pytest.mark.parametrize(("question", "value"), [("quantile", 90), ("quantile", np.nan), ("passing", np.nan)])
def test_a_meaningless_question_is_an_error(question, value):
    with pytest.raises(InputError):
        getattr(SPREAD, question)(value)


def test_tilting_reaches_the_mean_and_keeps_the_impossible_impossible():
    means = np.array([0.3, 2.0, 3.7])
    chances = tilted(np.tile([0.4, 0, 0.3, 0.2, 0.1], (3, 1)), means[:, None], np.ones((3, 1)))
    np.testing.assert_allclose(chances @ np.arange(5), means, atol=1e-6)
    np.testing.assert_allclose(chances.sum(axis=1), 1)
    assert not chances[:, 1].any()


def test_tilts_are_summed_by_their_weights():
    fair, odds = np.array([[0.25, 0.5, 0.25]]), np.array([[0.1, 0.7]])
    binomials = np.stack([(1 - odds) ** 2, 2 * odds * (1 - odds), odds**2], axis=-1)
    summed = tilted(fair, 2 * odds, np.array([[0.2, 0.3]]))
    np.testing.assert_allclose(summed, [0.2, 0.3] @ binomials, atol=1e-4)
