import pytest

from tossup.common.cells import Cells
from tossup.common.errors import InputError


def numbers(*texts):
    return Cells.read([{"n": each} for each in texts], {"n": ()}).numbers("n").to_list()


@pytest.mark.parametrize(
    ("texts", "values"),
    [
        (("1,250,000", "$30", "1,250", "45%", "-", "NA"), [1250000, 30, 1250, 0.45, None, None]),
        (("2,5", "1,250", "\u22120,5"), [2.5, 1.25, -0.5]),
        (("23.034.375", "950.000", "1.200,5 €"), [23034375, 950000, 1200.5]),
        (("1 250 000", "12,5 %"), [1250000, 0.125]),
    ],
)
def test_a_column_has_one_way_of_writing_numbers(texts, values):
    assert numbers(*texts) == values


@pytest.mark.parametrize("texts", [("1 2",), ("5%5",), ("inf",), ("2,5", "1,250,000")])
def test_what_is_nearly_a_number_is_refused(texts):
    with pytest.raises(InputError, match=f'row {len(texts)} of the table: n is "{texts[-1]}"'):
        numbers(*texts)
