import numpy as np
import pytest
from scipy.special import expit

from tossup.common.arrays import softmax
from tossup.evaluation.scores import class_log_loss, log_loss
from tossup.evaluation.stacking import Amount, Chance, Chances, Evidence, fit_stack, stacked_forecast

ROWS = 4000
FITTED, LATER = np.arange(ROWS // 2), np.arange(ROWS // 2, ROWS)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def stack(link, members, actual, stage=None, signals=None, match=FITTED):
    """The later rows' forecasts, from a stack fitted on the others."""
    evidence = Evidence(
        np.stack([each.reshape(ROWS, -1) for each in members], axis=-1),
        np.ones((ROWS, 1)) if stage is None else stage,
        np.empty((ROWS, 0)) if signals is None else signals,
    )
    fitted = fit_stack(link, evidence.take(FITTED), actual[FITTED], match)
    return stacked_forecast(link, fitted, evidence.take(LATER)).squeeze()


def test_two_members_that_each_know_half_make_the_whole(rng):
    one, other = rng.normal(size=(2, ROWS))
    won = rng.random(ROWS) < expit(one + other)
    found = stack(Chance(), [expit(one), expit(other)], won)
    assert np.abs(found - expit(one + other)[LATER]).mean() < 0.03


def test_each_member_is_trusted_in_the_stage_where_it_is_right(rng):
    actual, noise = rng.normal(100, 20, ROWS), rng.normal(0, 20, ROWS)
    late = rng.random(ROWS) < 0.5
    members = [actual + noise * late, actual + noise * ~late]
    found = stack(Amount(), members, actual, stage=np.column_stack([late, ~late]) * 1.0)
    assert np.abs(found - actual[LATER]).mean() < 1


def test_a_signal_moves_the_class_that_it_bears_on(rng):
    logits, signal = rng.normal(size=(ROWS, 3)), rng.normal(size=(ROWS, 1))
    truth = softmax(logits + signal * [1, 0, 0])
    happened = (rng.random((ROWS, 1)) > truth.cumsum(axis=1)).sum(axis=1)
    found = stack(Chances(), [softmax(logits)], happened, signals=signal)
    best = class_log_loss(truth[LATER], happened[LATER]).mean()
    assert class_log_loss(found, happened[LATER]).mean() == pytest.approx(best, abs=0.01)


def test_many_rows_of_a_few_matches_do_not_pass_for_evidence(rng):
    match = np.arange(ROWS) // 50
    chance, signals = expit(rng.normal(size=80))[match], rng.normal(size=(80, 20))[match]
    won = rng.random(80)[match] < chance
    found = stack(Chance(), [chance], won, signals=signals, match=match[FITTED])
    assert log_loss(found, won[LATER]).mean() < log_loss(chance[LATER], won[LATER]).mean() + 0.03


def test_a_member_that_is_certain_and_wrong_does_no_harm(rng):
    chance = expit(rng.normal(size=ROWS))
    found = stack(Chance(), [rng.integers(2, size=ROWS) * 1.0, chance], rng.random(ROWS) < chance)
    assert np.abs(found - chance[LATER]).max() < 0.1
