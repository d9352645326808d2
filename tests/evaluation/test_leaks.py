import polars as pl
import pytest

from tossup.evaluation import leaks


@pytest.mark.parametrize(("match_count", "expected_limit"), [(3, 0.1), (75, 0.02), (300, 0.01), (9000, 0.01)])
def test_the_gain_limit_follows_the_sample_size(match_count, expected_limit):
    assert leaks.compute_gain_limit(match_count) == pytest.approx(expected_limit)


@pytest.mark.parametrize(
    ("before", "after", "expected_status"),
    [
        ([0.5], [0.5], True),
        ([0.5], [0.6], False),
        ([None], [0.5], False),
        ([None], [None], None),
        ([], [], None),
    ],
)
def test_the_future_check_passes_only_if_it_compared_a_forecast(before, after, expected_status):
    frames = (pl.DataFrame({"win": values}, {"win": pl.Float64}) for values in (before, after))
    assert leaks.future_changes_nothing("model", *frames).passed is expected_status
