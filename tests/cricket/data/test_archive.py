"""Cricsheet's own files, from the folder that TOSSUP_TEST_DATA names."""

import csv
import json
import zipfile
from types import SimpleNamespace

import polars as pl
import pytest

from tests.builder import deliveries
from tossup.cricket.data.ingest import ingest
from tossup.cricket.data.store import Store

RUNS = pl.sum_horizontal("batter_runs", "wides", "no_balls", "byes", "leg_byes", "penalty")
LEGAL = (pl.col("wides") == 0) & (pl.col("no_balls") == 0)


@pytest.fixture(scope="module")
def archive(tmp_path_factory, real_data):
    folder = real_data / "cricket"
    store = Store(tmp_path_factory.mktemp("store"))
    report = ingest(folder / "all_json.zip", store=store)
    with (folder / "awkward_matches.csv").open(encoding="utf-8") as file:
        cases = {row["case"]: row["example_ids"].split() for row in csv.DictReader(file)}
    awkward = {each for ids in cases.values() for each in ids}
    with zipfile.ZipFile(folder / "all_json.zip") as files:
        count = sum(name.endswith(".json") for name in files.namelist())
        raw = {each: json.loads(files.read(f"{each}.json")) for each in awkward}
    return SimpleNamespace(
        store=store, report=report, cases=cases, files=count, raw=raw, tables=store.load(awkward)
    )


def one(archive, match_id):
    tables = archive.tables.filter(pl.col("match_id") == match_id)
    return SimpleNamespace(**tables.matches.row(0, named=True), squads=tables.squads, balls=tables.deliveries)


def limited_overs(archive):
    return {key: raw for key, raw in archive.raw.items() if raw["info"]["match_type"] not in ("Test", "MDM")}


def test_no_double_header_is_taken_for_one_match(archive):
    report, same = (
        archive.report,
        ("date", "gender", "batting_first", "batting_second", "by_runs", "by_wickets"),
    )
    assert report.total == archive.files - report.multi_day
    assert archive.store.index().select(same).is_duplicated().any()


def test_every_limited_overs_match_loads(archive):
    assert archive.report.quarantined == []
    assert archive.report.added == archive.files - archive.report.multi_day > 18_000
    assert set(archive.tables.matches["match_id"]) == limited_overs(archive).keys()


def test_all_but_a_few_matches_agree_with_their_own_results(archive):
    disagreeing = set(archive.report.disagreements["match_id"])
    assert set(archive.cases["run_margin_differs_from_totals"]) <= disagreeing
    assert len(disagreeing) < archive.report.added / 1000
    assert archive.report.uncheckable < archive.report.added / 200


def test_every_awkward_match_reads_back_ball_for_ball(archive):
    for match_id, raw in limited_overs(archive).items():
        read = one(archive, match_id)
        name = {(side, slot): name for side, slot, name in read.squads.select("side", "slot", "name").rows()}
        teams = (read.batting_first, read.batting_second)
        ours = read.balls.select(
            "innings", "side", "over", "batter", "non_striker", "bowler", RUNS.alias("runs")
        )
        assert [
            (innings, teams[side], over, name[side, batter], name[side, other], name[1 - side, bowler], runs)
            for innings, side, over, batter, other, bowler, runs in ours.rows()
        ] == [
            (
                number,
                each["team"],
                over["over"],
                ball["batter"],
                ball["non_striker"],
                ball["bowler"],
                ball["runs"]["total"],
            )
            for number, each in enumerate(raw["innings"], 1)
            for over in each["overs"]
            for ball in over["deliveries"]
        ], match_id


def test_several_wickets_on_a_ball_all_count_but_for_retirements_hurt(archive):
    examples = archive.cases["multiple_wickets_one_ball"]
    assert examples
    for match_id in examples:
        written = [
            sum(out["kind"] != "retired hurt" for out in ball.get("wickets", ()))
            for innings in archive.raw[match_id]["innings"]
            for ball in deliveries(innings)
        ]
        assert one(archive, match_id).balls["wickets"].to_list() == written


def odd_over(m):
    return (
        m.balls.group_by("innings", "over")
        .agg(legal=LEGAL.sum())
        .filter(
            pl.col("legal") != (5 if m.format == "hundred" else 6),
            (pl.col("over") < pl.col("over").max().over("innings")) | (pl.col("legal") > 6),
        )
        .height
    )


def substituted(m):
    return m.squads["joined"].count() > 0 and m.squads["left"].count() > 0


def dismissed(m, kind):
    rows = m.balls.filter(dismissal=kind)
    if kind == "timed out":  # it shares its ball with a catch
        return m.balls["wickets"].max() == 2
    return rows.height and (rows["wickets"] > 0).all() == (kind not in ("retired hurt", "retired not out"))


# What shows that a case was understood, given the match as read and the text after "=" in its name.
# Cases that concern only fields which are not kept are proved by reading back ball for ball.
CASES = {
    "T20_with_overs": lambda m, _: m.scheduled_balls == 120,
    "balls_per_over": lambda m, _: (m.format, m.scheduled_balls) == ("hundred", 100),
    "batter_runs>6": lambda m, _: m.balls["batter_runs"].max() > 6,
    "bowl_out": lambda m, _: m.result == "tie" and m.winner,
    "chase_without_target": lambda m, _: m.target_runs is None and m.balls["innings"].max() >= 2,
    "eliminator": lambda m, _: m.result == "tie" and m.winner,
    "limited_overs_multiple_dates": lambda m, _: m.end_date > m.date,
    "method": lambda m, method: m.method == method,
    "miscounted_overs": lambda m, _: odd_over(m),
    "no_city": lambda m, _: m.city is None,
    "no_event": lambda m, _: m.event is None,
    "noball_worth_2": lambda m, _: m.balls["no_balls"].max() >= 2,
    "odd_length_over_not_flagged": lambda m, _: odd_over(m),
    "penalty_on_delivery": lambda m, _: m.balls["penalty"].sum() > 0,
    "penalty_runs_post": lambda m, _: m.penalty_after_1 + m.penalty_after_2 > 0,
    "penalty_runs_pre": lambda m, _: m.penalty_before_1 + m.penalty_before_2 > 0,
    "players_listed": lambda m, size: int(size) in m.squads["side"].unique_counts(),
    "regular_innings": lambda m, _: m.balls["innings"].max() == 1,
    "replacement": lambda m, _: substituted(m),
    "result": lambda m, result: m.result == result,
    "revised_target_without_method": lambda m, _: m.method is None and m.target_runs,
    "revised_target_without_method_no_result": lambda m, _: m.result == "no result" and m.target_runs,
    "same_name_both_teams": lambda m, _: m.squads["name"].n_unique() < m.squads.height,
    "season_is_int": lambda m, _: m.season.isdigit(),
    "shortened_without_method": lambda m, _: m.method is None and m.target_balls < m.scheduled_balls,
    "super_over_innings": lambda m, count: m.balls["innings"].max() == 2 + int(count),
    "supersubs": lambda m, _: 12 in m.squads["side"].unique_counts(),
    "target_overs_fractional": lambda m, _: m.target_balls % 6,
    "tie_unbroken": lambda m, _: (m.result, m.winner) == ("tie", None),
    "toss_uncontested": lambda m, _: m.toss_winner and m.toss_decision,
    "wicket": dismissed,
    "winner_without_margin": lambda m, _: m.winner and (m.by_runs, m.by_wickets) == (None, None),
}


@pytest.mark.parametrize("kind", CASES)
def test_each_awkward_case_is_understood(archive, kind):
    examples = [
        (match_id, case.partition("=")[2])
        for case, ids in archive.cases.items()
        for match_id in ids
        if case.partition("=")[0] == kind and match_id in limited_overs(archive)
    ]
    assert examples
    assert [each for each in examples if not CASES[kind](one(archive, each[0]), each[1])] == []
