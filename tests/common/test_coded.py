import numpy as np
import pytest

from tossup.common.coded import Coded, distinct, together


@pytest.mark.parametrize("span", [3, 1000, 2**40])
def test_rows_share_a_place_exactly_when_all_their_keys_agree(span):
    keys = np.random.default_rng(0).integers(0, 3, (3, 200)) * (span // 3)
    rows, place = distinct(*keys)
    assert keys[:, rows].T.tolist() == np.unique(keys.T, axis=0).tolist()
    assert (keys[:, rows[place]] == keys).all()


def test_columns_together_give_each_rows_own_cells():
    cells = [("a", None, 1), ("b", None, 1), ("a", None, 2), ("b", None, 1)]
    values, code = together(*map(Coded.of, zip(*cells, strict=True)))
    assert len(values) == 3
    assert [values[place] for place in code] == cells


def test_one_varying_column_goes_with_constant_ones():
    values, code = together(Coded.of("xxx"), Coded.of("aba"))
    assert [values[place] for place in code] == [("x", "a"), ("x", "b"), ("x", "a")]
