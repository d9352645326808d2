from dataclasses import dataclass

import numpy as np
import pytest

from tossup.common.arrays import Rows, chunks, groups, running_sums, softmax, stretches, windows


@dataclass(frozen=True)
class Pairs(Rows):
    one: np.ndarray
    two: np.ndarray


PAIRS = Pairs(np.array([1, 2]), np.array([[1, 1], [2, 2]]))


def test_the_fields_of_a_row_stay_together():
    joined = Pairs.concat([PAIRS, PAIRS.take(np.array([0]))])
    assert (len(joined), joined.one.tolist(), joined.two[2].tolist()) == (3, [1, 2, 1], [1, 1])


def test_where_chooses_whole_rows():
    mixed = PAIRS.where(np.array([True, False]), Pairs(-PAIRS.one, -PAIRS.two))
    assert (mixed.one.tolist(), mixed.two.tolist()) == ([1, -2], [[1, 1], [-2, -2]])


def test_chunks_cover_every_row_once():
    assert (chunks(5, 2), chunks(0, 2)) == ([slice(0, 2), slice(2, 4), slice(4, 5)], [])


def test_groups_come_in_order_of_key_and_keep_the_order_of_rows():
    assert [each.tolist() for each in groups(np.array([7, -1, 7, 3]))] == [[1], [3], [0, 2]]
    assert groups(np.array([])) == []


def test_softmax_does_not_overflow():
    np.testing.assert_allclose(softmax(np.array([[1000, 1000 + np.log(3)]])), [[0.25, 0.75]])


def test_stretches_end_where_the_key_changes():
    assert stretches(np.array([7, 7, 3, 7])) == [slice(0, 2), slice(2, 3), slice(3, 4)]


def test_windows_slide_along_each_row():
    assert windows(np.arange(6).reshape(2, 3), 2).tolist() == [[[0, 1], [1, 2]], [[3, 4], [4, 5]]]


@pytest.mark.parametrize("shape", [(1, 32), (40, 16), (40, 80), (40, 35)])
def test_running_sums_are_cumulative_sums_either_way(shape):
    values = np.random.default_rng(0).random(shape)
    kept = values.copy()
    np.testing.assert_allclose(running_sums(values), kept.cumsum(axis=1))
    np.testing.assert_allclose(running_sums(values, backwards=True), kept[:, ::-1].cumsum(axis=1)[:, ::-1])
    assert (values == kept).all()
