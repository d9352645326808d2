"""A replay dates a revised target from the evidence in the file, and marks what it cannot date."""

import json
import zipfile

import polars as pl
import pytest

from tests.builder import match
from tossup import cricket
from tossup.cricket.data.read import read_match
from tossup.cricket.reels import captions
from tossup.cricket.state.scorer import score

FULL_INNINGS = "1 2 1 " * 40  # 160 for 0, so the original target is 161 in 120 balls
ORIGINAL = (120, 161)


def build_match(chase, target, overs, *, first=FULL_INNINGS, powerplays=(5.6, 5.6), **info):
    file = match(first, chase, target=target, target_overs=overs, date="2026-03-01", **info)
    for innings, end in zip(file["innings"], powerplays, strict=False):
        innings["powerplays"] = [{"from": 0.1, "to": end, "type": "mandatory"}]
    return file


def build_rain_result(winner, runs):
    return {"winner": winner, "by": {"runs": runs}, "method": "D/L"}


def list_chase_spans(file):
    """(ball count, (length, target), uncertain) for each run of equal terms in the chase."""
    scorecards = score(read_match(file))
    chase = pl.DataFrame(scorecards.terms.columns()).filter(scorecards.board.chasing)
    spans = chase.select(pl.struct("length", "target", "uncertain").rle()).to_series()
    return [
        (span["len"], (span["value"]["length"], span["value"]["target"]), span["value"]["uncertain"])
        for span in spans
    ]


CASES = {
    "rain ends a chase that is ahead of par": (
        build_match("2*60", 64, 10, outcome=build_rain_result("Blues", 57)),
        [(60, ORIGINAL, False)],
    ),
    "rain ends a chase within an over": (
        build_match("1*50", 54, 8.2),
        [(50, ORIGINAL, False)],
    ),
    "a chase stops behind par after a whole over": (
        build_match("1*60", 70, 10),
        [(36, ORIGINAL, False), (24, ORIGINAL, True)],
    ),
    "a full powerplay precedes a chase that is played out": (
        build_match("1*72", 120, 12),
        [(36, ORIGINAL, False), (36, (72, 120), True)],
    ),
    "a short powerplay dates the revision before its end": (
        build_match("1*72", 120, 12, powerplays=(5.6, 3.6)),
        [(24, (72, 120), True), (48, (72, 120), False)],
    ),
    "a four-over powerplay is full length where the first innings had one": (
        build_match("1*60", 110, 10, powerplays=(3.6, 3.6)),
        [(24, ORIGINAL, False), (36, (60, 110), True)],
    ),
    "both innings have the same shortened length": (
        build_match("1*60", 95, 10, first="1 2 1 " * 20, powerplays=(5.6, 2.6)),
        [(60, (60, 95), False)],
    ),
    "the first innings is cut and the powerplay is short": (
        build_match("1*72", 100, 12, first="1*80", powerplays=(5.6, 3.6)),
        [(72, (72, 100), False)],
    ),
    "no powerplay is recorded": (
        build_match("1*72", 120, 12, powerplays=()),
        [(72, (72, 120), True)],
    ),
    "a rain rule decides a match with no recorded revision": (
        build_match("1*60", None, None, outcome=build_rain_result("Reds", 9)),
        [(60, ORIGINAL, True)],
    ),
    "an unfinished chase ends on its recorded terms": (
        build_match("1*36", 80, 7, finished=False),
        [(35, ORIGINAL, False), (1, (42, 80), False)],
    ),
    "nothing is revised": (build_match("1*120", None, None), [(120, ORIGINAL, False)]),
}


@pytest.mark.parametrize(("file", "expected"), CASES.values(), ids=CASES)
def test_terms_follow_evidence(file, expected):
    assert list_chase_spans(file) == expected


def test_unrecorded_initial_target_is_estimated_and_marked_uncertain():
    outcome = build_rain_result("Blues", 20)
    file = build_match("2*40", 61, 6.4, first="1 2 1 " * 30, powerplays=(5.6, 4.6), outcome=outcome)
    ((ball_count, (length, target), uncertain),) = list_chase_spans(file)
    assert (ball_count, length, uncertain) == (40, 90, True)
    assert 121 < target < 150  # the side that batted first had planned for 20 overs


def test_forecasts_before_rain_equal_those_of_uninterrupted_match():
    ended = cricket.reel(build_match("2*60", 64, 10, outcome=build_rain_result("Blues", 57)))
    continuing = cricket.reel(build_match("2*70", None, None, finished=False))
    assert ended.replayed["win"].to_list() == pytest.approx(
        continuing.replayed["win"][:180].to_list(), abs=1e-6
    )
    assert not ended.replayed["revised_target"].any()
    assert ended.match["revised_target"]
    assert all(text in captions.caveat(ended) for text in ("10 overs", "63", "161 in 20 overs"))


def test_revision_during_chase_is_reported_and_credited_to_no_player():
    reel = cricket.reel(build_match("1*72", 140, 12))
    chase = reel.balls.filter(innings=2)
    assert (
        chase["revised_target"].to_list() == chase["uncertain_target"].to_list() == [False] * 36 + [True] * 36
    )
    assert chase["swing"][35] == 0
    jump = chase["win_batting_first"][36] - chase["win_batting_first"][35]
    assert jump > 0.1
    assert reel.account["other"] == pytest.approx(jump)
    for point in reel.turning_points:
        assert point["after"] - point["before"] == pytest.approx(point["swing"])
    assert reel.to_dict()["match"]["uncertain_target"]
    assert all(text in captions.caveat(reel) for text in ("161 in 20 overs", "140 in 12 overs", "6 overs"))


def test_so_far_curve_uses_original_target_before_revision():
    revised = cricket.so_far(build_match("1*50", 120, 12, finished=False))
    original = cricket.so_far(build_match("1*50", None, None, finished=False))
    before_rain = slice(121 + 36)
    assert revised.curve()[before_rain] == original.curve()[before_rain]
    assert revised.forecast.win < original.forecast.win - 0.05


def test_real_chase_ended_by_rain_keeps_original_target(real_data):
    with zipfile.ZipFile(real_data / "cricket/ipl_json.zip") as archive:
        balls = cricket.reel(json.loads(archive.read("501245.json"))).replayed
    first, chase = balls.partition_by("innings")
    assert set(chase["target"]) == {115}
    assert chase["win_batting_first"][0] == pytest.approx(first["win_batting_first"][-1], abs=0.08)
