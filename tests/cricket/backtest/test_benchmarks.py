import datetime

import numpy as np
import polars as pl
import pytest

from tests.builder import match
from tests.league import Constant, backtest, score
from tests.replaying import stored
from tossup import InputError
from tossup.cricket.backtesting.duckworth_lewis import read_resources
from tossup.cricket.backtesting.market import CHECKPOINTS, read_prices


@pytest.fixture(autouse=True)
def _matches(home):
    """The Reds bat first, score one a ball and win: in training, and once on each of twelve days."""
    days = {f"old{n}": f"2022-06-{n + 1:02}" for n in range(12)} | {f"new{n}": day(n) for n in range(12)}
    stored({name: match("1*120", ".*120", date=date) for name, date in days.items()})


def day(number):
    return datetime.date(2023, 1, 1) + datetime.timedelta(5 * number)


def market(date, odds=(1.25, 5), suffix="", **changed):
    rows = []
    for team, price in zip(("Blues", "Reds"), odds[::-1], strict=True):
        row = {
            "EVENT_DATE": f"{date} 00:00:00.000 Z",
            "MARKET_ID": f"{date}{suffix}",
            "RUNNER_NAME": team + suffix,
        }
        for number, point in enumerate(CHECKPOINTS, 1):
            row |= {
                f"BEST_BACK_{point}": price,
                f"BEST_LAY_{point}": price,
                f"MATCHED_VOLUME_{point}": number,
            }
        rows.append(row | changed)
    return rows


def test_the_market_is_compared_on_scored_matches_found_by_date_teams_and_gender():
    prices = [row for n in range(11) for row in market(day(n) + datetime.timedelta(n % 2))]
    prices += market("2022-06-01", (5, 1.25)) + market(day(11), (5, 1.25), " WBBL")
    prices += market(day(11) + datetime.timedelta(2), (5, 1.25))
    found = (
        backtest([Constant()], market=prices)
        .tables["market"]
        .filter(model="Constant", gender="men", play="all")
    )
    assert found["checkpoint"].to_list() == [*(name for name, _, _ in CHECKPOINTS.values()), "mean"]
    assert set(found["matches"]) == {11}
    for column in ("gap", "gap_low", "gap_high"):
        assert found[column].to_list() == pytest.approx([np.log(0.8 / 0.5)] * 11, abs=1e-5)


class Clock(Constant):
    def forecast(self, features):
        return features.select(
            win_batting_first=(120 * pl.col("innings").cast(int) + pl.col("balls_bowled")) / 400
        )


def test_a_checkpoint_is_the_forecast_made_when_those_overs_had_been_bowled():
    found = (
        backtest([Clock()], market=market(day(0)))
        .tables["market"]
        .filter(model="Clock", gender="men", play="all")
    )
    balls = [0, 24, 36, 60, 90, 120, 144, 156, 180, 210]
    losses = -np.log((120 + np.array(balls)) / 400)
    assert found["log_loss"].to_list() == pytest.approx([*losses, losses.mean()], abs=1e-5)


@pytest.mark.parametrize(
    ("changed", "status"),
    [
        ({"BEST_LAY": None}, "used"),
        ({"BEST_BACK": None, "BEST_LAY": None}, "absent"),
        ({"MATCHED_VOLUME": 2}, "stale"),
        ({"BEST_BACK": 1.5, "BEST_LAY": 1.5}, "inconsistent"),
    ],
)
def test_a_price_is_dropped_only_for_a_stated_reason(changed, status):
    rows = market(day(0), **{f"{name}_FIRST_INN_SIX_OV": value for name, value in changed.items()})
    found = read_prices(rows).filter(team="reds")["status"].to_list()
    assert found == ["used", "used", status, *["used"] * 7]


def test_a_market_with_no_scored_match_is_noted():
    results = backtest([], market=market("2022-06-01"))
    assert "market" not in results.tables
    assert "no usable price" in results.notes[0]


def resources(overs):
    return [{"overs_left": n, **{str(lost): 2 * n * (1 - lost / 10) for lost in range(10)}} for n in overs]


def test_resources_in_proportion_to_overs_project_a_steady_innings_exactly():
    results = backtest([], duckworth_lewis=resources(range(50, 0, -1)))
    for name in ("duckworth-lewis", "duckworth-lewis:pro-rata"):
        assert score(results, name, "first_total")["absolute_error"] == 0
    assert "chase_total" not in results.scores["task"]
    assert read_resources(resources(range(51)))[63, 5] == pytest.approx(10.5)


def test_part_of_a_resource_table_is_refused():
    with pytest.raises(InputError, match="up to 50 overs"):
        read_resources(resources(range(21)))


def test_betfairs_own_files_are_read(real_data):
    prices = read_prices(real_data / "cricket" / "market")
    assert (prices["team"].n_unique(), set(prices["gender"])) == (8, {"men", "women"})
    # Some women's seasons have a price at the first ball only.
    for some in (prices.filter(gender="men"), prices.filter(point=0)):
        assert (some["status"] == "used").mean() > 0.9
