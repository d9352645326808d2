"""A row's forecast does not depend on what else is asked, before it or beside it."""

import gc

import loky
import numpy as np
import polars as pl
import pytest

from tests.cricket.test_laws import KNOWN, Setting
from tossup import cricket
from tossup.common.threads import FEW_ROWS
from tossup.cricket.engine.outlook import Outlook
from tossup.cricket.formats import T20

SETTING = Setting(T20, KNOWN["players"])


@pytest.fixture
def states():
    """Enough for threads, and for several batches of each innings."""
    return pl.concat(SETTING.states(chasing=each, rows=FEW_ROWS // 2 + 1) for each in (False, True))


@pytest.mark.parametrize("options", [{}, {"win_only": True}], ids=["every column", "win only"])
def test_the_number_of_threads_changes_nothing(states, options, monkeypatch):
    found = []
    for cores in (2, 3):
        monkeypatch.setattr(loky, "cpu_count", lambda cores=cores: cores)
        found.append(SETTING.table(states, **options))
    assert found[0].equals(found[1])


def test_a_row_of_a_large_table_is_the_single_forecast(states):
    table = SETTING.table(states)
    np.testing.assert_allclose(SETTING.table(states, win_only=True)["win"], table["win"], atol=1e-9)
    for row in table[::100].iter_rows(named=True):
        one = SETTING.one(row)
        assert row["win"] == pytest.approx(one.win, abs=1e-7)
        assert row["even_score"] == one.even_score
        chances = {
            "tie": one.tie,
            **{f"next_{name}": chance for name, chance in one.next_ball.items()},
            **{f"win_after_{name}": chance for name, chance in one.win_after.items()},
        }
        assert {name: row[name] for name in chances} == pytest.approx(chances, abs=2e-6)
        assert row["chase_total_mean"] == pytest.approx(one.chase_total.mean, abs=1e-4)
        for level in (10, 50, 90):
            near = (one.chase_total.quantile(level / 100 + slack) for slack in (-1e-6, 1e-6))
            assert row[f"chase_total_p{level}"] in near


def test_a_what_if_with_more_runs_is_never_worse(states):
    table = SETTING.table(states)
    for same_end in (("dot", "2", "4", "6"), ("1", "3", "other_runs")):
        after = table.select(f"win_after_{name}" for name in same_end).to_numpy()
        assert np.diff(after).min() > -1e-6
        assert np.mean(np.diff(after) > 0) > 0.3


@pytest.mark.parametrize("target", [None, 150])
def test_an_earlier_forecast_of_the_same_match_changes_no_later_one(target):
    asked = [("10/0", 1, 20), ("90/2", 9.5, 20), ("90/2", 9.5, 12), ("130/10", 11, 12), ("140/4", 17, 20)]
    rows = [{"score": score, "overs": overs, "max_overs": length} for score, overs, length in asked]
    table = cricket.live(rows, target=target, **KNOWN["players"])
    for row, expected in zip(rows, table.iter_rows(named=True), strict=True):
        one = cricket.live(**row, target=target, **KNOWN["players"])
        assert (one.win, one.next_ball["4"], one.win_after["1"]) == pytest.approx(
            (expected["win"], expected["next_4"], expected["win_after_1"]), abs=2e-6
        )


def test_a_tables_batches_are_freed_without_the_garbage_collector(states):
    def outlooks():
        return sum(isinstance(each, Outlook) for each in gc.get_objects())

    gc.collect()
    gc.disable()
    try:
        before = outlooks()
        SETTING.table(states[::50])
        assert outlooks() == before
    finally:
        gc.enable()
