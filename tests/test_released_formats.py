"""Files that commit dd4ad9f wrote from made-up matches, in tests/released, open whole."""

import json
import shutil
from pathlib import Path

import pytest
from polars.testing import assert_frame_equal

from tests.builder import random_match, write
from tossup import cricket
from tossup.cricket.data.read import read_match
from tossup.cricket.data.store import Store

RELEASED = Path(__file__).parent / "released"


@pytest.fixture
def released_store():
    store = Store()
    shutil.copytree(RELEASED / "store-1", store.path)
    return store


def test_store_1_holds_same_tables_as_its_files(released_store):
    assert released_store.index()["match_id"].to_list() == ["plain", "rain", "scored-1"]
    for match_id in ("rain", "scored-1"):
        stored = released_store.load([match_id])
        expected = read_match((RELEASED / f"{match_id}.json").read_bytes(), match_id)
        unrecorded = ("powerplay_balls_1", "powerplay_balls_2")
        assert_frame_equal(stored.matches.drop(unrecorded), expected.matches.drop(unrecorded))
        assert_frame_equal(stored.squads, expected.squads)
        assert_frame_equal(stored.deliveries, expected.deliveries)


def test_placeholders_in_store_1_are_not_rated(released_store, new_home):
    with_placeholders = cricket.match("India", "England", date="2026-03-02").win
    new_home()
    assert with_placeholders == pytest.approx(
        cricket.match("India", "England", date="2026-03-02").win, abs=0.005
    )


def test_ingest_adds_powerplays_to_revised_chase_in_store_1(released_store):
    assert cricket.ingest(RELEASED / "rain.json").replaced == 1
    assert cricket.replay("rain").filter(innings=2)["target"].to_list() == [161] * 36 + [120] * 36
    assert cricket.ingest(RELEASED / "rain.json", RELEASED / "scored-1.json").unchanged == 2


def test_store_1_survives_merge_with_new_matches(released_store, tmp_path):
    before = released_store.load()
    cricket.ingest(*(write(tmp_path / f"{n}.json", random_match(n, date=f"2026-04-0{n}")) for n in (2, 3)))
    stored = json.loads((released_store.path / "manifest.json").read_bytes())
    assert (stored["format"], len(stored["content"]["parts"])) == (2, 1)
    after = released_store.load(before.matches["match_id"])
    for table in ("matches", "squads", "deliveries"):
        assert_frame_equal(getattr(after, table), getattr(before, table))


def test_scored_match_1_continues():
    sheet = cricket.Scoresheet.load(RELEASED / "scored-1.json").ball(6)
    assert (sheet.play.now.runs, sheet.play.now.balls) == (11, 3)
    assert sheet.so_far().curve()[1]["win_batting_first"] == pytest.approx(
        cricket.replay(RELEASED / "scored-1.json")["win"][1], abs=1e-6
    )
