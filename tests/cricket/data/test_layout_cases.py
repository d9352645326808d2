"""One made-up match in each public layout."""

import datetime
from dataclasses import replace
from pathlib import Path

import polars as pl
import pytest

from tossup import cricket
from tossup.cricket.data.read import read_matches
from tossup.cricket.data.schema import RUNS
from tossup.cricket.data.store import Store

CASES = Path(__file__).parents[2] / "cases"
EVERY_CASE = pytest.mark.parametrize(
    "case",
    [
        *("csv2-current-target", "csv2-deliveries-with-matches", "csv2-all-matches-alone"),
        *("kaggle-ipl-2019", "kaggle-ipl-2020", "kaggle-ipl-2022"),
        *("kaggle-pair-zipped-apart", "kaggle-old-margin-columns"),
        *("cricsheet-original-csv/version-1", "cricsheet-original-csv/version-1.8.0"),
    ],
)


@EVERY_CASE
def test_case_has_expected_scorecard(case):
    tables = read_matches(CASES / case).tables
    deliveries = tables.deliveries.with_columns(
        score=pl.sum_horizontal(pl.col(RUNS).cast(pl.Int32)).cum_sum().over("innings"),
        is_illegal=(pl.col("wides") > 0) | (pl.col("no_balls") > 0),
    )
    by_innings = deliveries.group_by("innings", maintain_order=True).agg(
        pl.len(),
        pl.col("is_illegal").sum(),
        pl.col("score").last() - pl.col("batter_runs").cast(pl.Int32).sum(),
        *(
            pl.col("score").filter(pl.col("over") < overs).last().alias(str(overs))
            for overs in (5, 10, 15, 20)
        ),
        fall_of_wickets=pl.col("score").filter(pl.col("wickets") > 0),
    )
    assert by_innings.rows() == [
        (1, 122, 2, 4, 41, 97, 129, 169, [47, 89, 115, 146]),
        (2, 122, 2, 3, 32, 81, 123, 158, [26, 68, 113, 124, 152, 153]),
    ]
    assert deliveries.filter("is_illegal").select("innings", "over").rows() == [
        (1, 0),
        (1, 2),
        (2, 1),
        (2, 11),
    ]
    assert deliveries["dismissal"].drop_nulls().to_list() == [
        *("caught", "bowled", "run out", "caught"),
        *("caught", "lbw", "run out", "caught", "bowled", "caught"),
    ]
    assert tables.matches.select("date", "format", "batting_first", "winner", "by_runs", "method").rows() == [
        (datetime.date(2019, 4, 23), "t20", "Alder Hawks", "Alder Hawks", 11, None)
    ]
    expected_toss = (None, None) if case == "csv2-all-matches-alone" else ("Brindle Foxes", "field")
    assert tables.matches.select("toss_winner", "toss_decision").row(0) == expected_toss


@EVERY_CASE
def test_case_replays_in_ball_order_and_ingests_without_disagreement(case):
    rows = cricket.replay(CASES / case, brief=True)
    state = ("innings", "overs", "runs", "wickets", "striker", "non_striker", "bowler")
    assert (
        rows.select(state).rows()
        == cricket.replay(CASES / "csv2-current-target", brief=True).select(state).rows()
    )
    assert len(rows) == 244
    assert rows.filter(innings=2).select("target", "balls_left", "revised_target").row(0) == (170, 120, False)
    report = cricket.ingest(CASES / case)
    assert (report.added, report.quarantined, len(report.disagreements), report.uncheckable) == (1, [], 0, 0)


def test_team_lists_give_both_elevens():
    squads = read_matches(CASES / "kaggle-ipl-2022").tables.squads
    assert squads["side"].to_list() == [0] * 11 + [1] * 11
    assert "RS Kelmor" in squads.filter(side=0)["name"]


@pytest.mark.parametrize(
    "path",
    [
        "csv2-current-target/9900001.csv",
        "csv2-current-target/9900001_info.csv",
        "csv2-deliveries-with-matches/deliveries.csv",
        "kaggle-ipl-2020/IPL Ball-by-Ball 2008-2020.csv",
        "kaggle-pair-zipped-apart/deliveries.csv.zip",
    ],
)
def test_one_file_finds_its_companion(path):
    assert read_matches(CASES / path).tables.matches["toss_winner"].to_list() == ["Brindle Foxes"]


def test_ingest_replaces_stored_match_with_misread_target():
    """An earlier release read `info,target_runs,2,170` as a target of 2 runs in 2 overs."""
    store, directory = Store(), CASES / "csv2-current-target"
    misread = read_matches(directory).tables
    changes = {"target_runs": 2, "target_balls": 12, "fingerprint": 1}
    matches = misread.matches.with_columns(
        pl.lit(value, misread.matches.schema[name]).alias(name) for name, value in changes.items()
    )
    with store.writing():
        store.commit(replace(misread, matches=matches), [])
    assert cricket.ingest(directory).replaced == 1
    assert Store().index().select("target_runs", "target_balls").rows() == [(170, 120)]
