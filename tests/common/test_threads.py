import threading

import pytest

from tossup.common.threads import FEW_ROWS, ahead, in_threads


def test_results_come_in_the_order_of_the_jobs():
    assert list(in_threads(abs, range(0, -50, -1), FEW_ROWS + 1)) == list(range(50))


def test_a_few_rows_start_no_thread():
    assert set(in_threads(lambda _: threading.get_ident(), range(4), FEW_ROWS)) == {threading.get_ident()}


def test_a_failed_job_raises_its_own_error():
    with pytest.raises(ZeroDivisionError):
        list(in_threads(lambda job: 1 / job, [2, 1, 0], FEW_ROWS + 1))


def test_the_next_item_is_made_while_one_is_in_use():
    made = threading.Event()

    def items():
        yield None
        made.set()
        yield 2
        raise KeyError

    stream = ahead(items())
    assert next(stream) is None
    assert made.wait(30)
    assert next(stream) == 2
    with pytest.raises(KeyError):
        next(stream)


def test_no_items_give_none():
    assert list(ahead(iter(()))) == []
