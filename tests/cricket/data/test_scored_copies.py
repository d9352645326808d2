"""A scored match and its official copy count once, and other matches stay distinct."""

import datetime
import itertools

import pytest
from polars.testing import assert_frame_equal

from tests import layouts
from tests.builder import deliveries, random_match, write
from tests.legacy_store import write_legacy_store
from tests.rescoring import rescored
from tossup import cricket
from tossup.cricket.data.ingest import ingest
from tossup.cricket.data.read import read_match
from tossup.cricket.data.scored_copies import select_scored
from tossup.cricket.data.store import Store
from tossup.cricket.scoring.events import Ball, Close

DATE = datetime.date(2026, 3, 10)
TEAMS = ("India", "Australia")
OFFICIAL = random_match(1, overs=10, teams=TEAMS, date=DATE)


def build_scored_file(
    official=OFFICIAL, *, ball_count=None, day_offset=0, teams=TEAMS, mistyped=(), missed=(), first_only=False
):
    """The scorer's file of `official`. `mistyped` and `missed` index the first innings' deliveries."""
    date = datetime.date.fromisoformat(official["info"]["dates"][0]) + datetime.timedelta(day_offset)
    sheet = cricket.score(batting=f"+{teams[0]}", bowling=f"+{teams[1]}", date=str(date), max_overs=10)
    for innings_index, innings in enumerate(official["innings"][: 1 if ball_count or first_only else 2]):
        if len(sheet.play.innings) == innings_index:
            sheet.add(Close())
        for index, ball in enumerate(deliveries(innings)[:ball_count]):
            if sheet.play.finished or (innings_index == 0 and index in missed):
                continue
            extras = ball.get("extras", {})
            is_mistyped = innings_index == 0 and index in mistyped
            sheet.ball(
                ball["runs"]["batter"] + is_mistyped,
                wides=extras.get("wides", 0),
                no_balls=extras.get("noballs", 0),
                leg_byes=extras.get("legbyes", 0),
                wicket="bowled" if "wickets" in ball and not sheet.play.now.free_hit else None,
            )
    return sheet.to_file()


def get_stored_ids(store):
    return sorted(store.index(include_excluded=True)["match_id"])


ERRORS = {
    "none": {},
    "one run": {"mistyped": [0]},
    "a missed ball": {"missed": [1]},
    "a day early": {"day_offset": -1},
    "a day late and one run": {"day_offset": 1, "mistyped": [0]},
    "one innings": {"first_only": True, "mistyped": [0]},
    "two balls": {"ball_count": 2},
    "two wrong balls": {"ball_count": 2, "mistyped": [0, 1]},
    "two balls a day late": {"ball_count": 2, "day_offset": 1},
    "two balls with short names": {"ball_count": 2, "teams": ("IND", "Aus"), "day_offset": -1},
    "two balls in the wrong batting order": {"ball_count": 2, "teams": TEAMS[::-1]},
    "default names": {"teams": ("Team A", "Team B"), "day_offset": 1},
}


@pytest.mark.parametrize("scored_id", ["7", "scored"])
@pytest.mark.parametrize("errors", ERRORS.values(), ids=ERRORS)
def test_official_copy_supersedes_scored_copy_in_any_order(tmp_path, errors, scored_id):
    scored = write(tmp_path / "scored" / f"{scored_id}.json", build_scored_file(**errors))
    official = write(tmp_path / "7.json", OFFICIAL)
    expected = read_match(official.read_bytes(), "7")
    runs = ([[scored], [official]], [[official], [scored]], [[scored, official]], [[official, scored]])
    for index, batches in enumerate(runs):
        store = Store(tmp_path / f"store{index}")
        reports = [ingest(*paths, store=store) for paths in batches]
        assert sum(report.added for report in reports) == 1
        assert get_stored_ids(store) == ["7"]
        assert_frame_equal(store.load().matches, expected.matches)
        assert_frame_equal(store.load().deliveries, expected.deliveries)


def test_official_copy_with_the_other_winner_supersedes_scored_copy(store, tmp_path):
    official = random_match(1, overs=10, teams=TEAMS, date=DATE, outcome={"result": "no result"})
    ingest(write(tmp_path / "scored.json", build_scored_file()), store=store)
    assert ingest(write(tmp_path / "7.json", official), store=store).replaced == 1
    assert store.index().select("match_id", "result").rows() == [("7", "no result")]


def test_ball_table_supersedes_scored_copy(store, tmp_path):
    ingest(layouts.written(tmp_path / "csv2", layouts.csv2({"7": OFFICIAL})), store=store)
    assert ingest(write(tmp_path / "scored.json", build_scored_file(mistyped=[0])), store=store).outdated == 1
    assert get_stored_ids(store) == ["7"]


@pytest.mark.parametrize(("day_offset", "ball_count"), [(0, None), (0, 18), (1, None), (1, 4), (-1, 4)])
def test_another_match_between_the_same_teams_stays_distinct(tmp_path, day_offset, ball_count):
    other = random_match(2, overs=10, teams=TEAMS, date=DATE + datetime.timedelta(day_offset))
    paths = [write(tmp_path / "7.json", OFFICIAL)]
    paths.append(write(tmp_path / "scored.json", build_scored_file(other, ball_count=ball_count)))
    for index, order in enumerate(itertools.permutations(paths)):
        store = Store(tmp_path / f"store{index}")
        for path in order:
            ingest(path, store=store)
        assert get_stored_ids(store) == ["7", "scored"]
        ingest(write(tmp_path / "8.json", other), store=store)
        assert get_stored_ids(store) == ["7", "8"]


def test_two_equal_balls_between_other_teams_are_another_match(store, tmp_path):
    scored = build_scored_file(ball_count=2, teams=("Kenya", "Nepal"))
    ingest(write(tmp_path / "7.json", OFFICIAL), write(tmp_path / "scored.json", scored), store=store)
    assert get_stored_ids(store) == ["7", "scored"]


def test_later_save_that_identifies_the_match_removes_the_earlier_save(store, tmp_path):
    ingest(write(tmp_path / "7.json", OFFICIAL), store=store)
    for ball_count, expected in ((2, ["7", "scored"]), (None, ["7"])):
        scored = build_scored_file(ball_count=ball_count, teams=("Team A", "Team B"))
        ingest(write(tmp_path / "scored.json", scored), store=store)
        assert get_stored_ids(store) == expected


@pytest.mark.parametrize("order", [("early", "late"), ("late", "early")])
def test_longer_of_two_scored_copies_is_kept(store, tmp_path, order):
    for name in order:
        scored = build_scored_file(ball_count={"early": 2, "late": 20}[name])
        ingest(write(tmp_path / f"{name}.json", scored), store=store)
    assert get_stored_ids(store) == ["late"]


def test_scored_matches_of_two_days_under_one_file_name_are_both_kept(store, tmp_path):
    next_match = random_match(2, overs=10, teams=TEAMS, date=DATE + datetime.timedelta(1))
    for scored in (build_scored_file(), build_scored_file(next_match, ball_count=12)):
        ingest(write(tmp_path / "match.json", scored), store=store)
    assert get_stored_ids(store) == ["match", "match-2026-03-11"]


def test_scored_files_are_recognised_and_official_files_without_a_city_are_not():
    in_one_call = cricket.score(batting="India", bowling="Australia", toss_winner="India", max_overs=5)
    in_one_call.add(*[Ball(runs=0)] * 30, Ball(runs=1))
    assert (in_one_call.play.finished, in_one_call.revision) == (True, 2)
    files = (in_one_call.to_file(), rescored(OFFICIAL).to_file(), random_match(1, city=None, revision=2))
    assert [len(select_scored(read_match(file, "7").matches)) for file in files] == [1, 1, 0]


def test_legacy_store_with_both_copies_counts_the_official_one(new_home, tmp_path):
    official = write(tmp_path / "7.json", OFFICIAL)
    cricket.ingest(official)
    expected, expected_digest = cricket.match(*TEAMS).to_dict(), Store().digest()

    new_home()
    write_legacy_store({"7": OFFICIAL, "scored": build_scored_file(day_offset=1, mistyped=[0])})
    assert get_stored_ids(Store()) == ["7", "scored"]
    assert Store().load().matches["match_id"].to_list() == ["7"]
    assert cricket.match(*TEAMS).to_dict() == expected

    assert cricket.ingest(official).unchanged == 1
    assert (get_stored_ids(Store()), Store().digest()) == (["7"], expected_digest)


def test_official_copy_replaces_the_scored_copy_that_displaced_it_in_a_legacy_store(tmp_path):
    write_legacy_store({"7": build_scored_file()})
    assert cricket.ingest(write(tmp_path / "7.json", OFFICIAL)).replaced == 1
    assert Store().index()["revision"].to_list() == [1]
