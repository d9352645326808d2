"""After `remove`, everything is as if the match had never been stored."""

import json

import polars as pl
import pytest
from polars.testing import assert_frame_equal
from typer.testing import CliRunner

from tests.builder import random_match
from tests.replaying import day, stored
from tossup import cricket
from tossup.cli import app
from tossup.common.errors import InputError, TossupError
from tossup.cricket.data import manifest
from tossup.cricket.data.removal import UnknownMatchError
from tossup.cricket.data.store import Store
from tossup.cricket.knowledge import knowledge

OPPONENTS = {"1001": "Australia", "1002": "Newcomers", "1003": "England"}


@pytest.fixture(scope="module")
def matches():
    return {
        match_id: random_match(index, overs=5, edge=0.4, teams=("India", opponent), date=day(1 + 100 * index))
        for index, (match_id, opponent) in enumerate(OPPONENTS.items())
    }


def compute_outputs():
    return {
        "digest": Store().digest(),
        "names": knowledge(cricket.load_model()).names.to_json(),
        "ratings": cricket.rank("teams").to_dicts(),
        "match": cricket.match("India", "England").to_dict(),
        "past match": cricket.match("India", "England", date=day(150)).to_dict(),
        "live": cricket.live(score="50/1", overs=6, batting="India", bowling="England").to_dict(),
    }


@pytest.mark.parametrize(
    "removed_ids", [["1002"], ["1003"], list(OPPONENTS)], ids=["middle", "latest", "all"]
)
def test_outputs_equal_those_of_a_store_that_never_had_the_matches(new_home, matches, removed_ids):
    if remaining := {match_id: match for match_id, match in matches.items() if match_id not in removed_ids}:
        stored(remaining)
    expected, expected_tables = compute_outputs(), Store().load()

    new_home()
    stored(matches)
    outputs_before = compute_outputs()  # also fills every cache
    assert all(outputs_before[name] != expected[name] for name in ("digest", "names", "match"))
    assert cricket.remove(*removed_ids)["match_id"].to_list() == removed_ids
    assert compute_outputs() == expected
    assert_frame_equal(Store().load().deliveries, expected_tables.deliveries)

    assert stored(matches).added == len(removed_ids)
    assert compute_outputs() == outputs_before


def test_unknown_id_removes_nothing_and_suggests_stored_ids(matches, files_of):
    stored(matches | {"final-2025": random_match(9, overs=5)})
    files = files_of(Store())
    with pytest.raises(UnknownMatchError) as raised:
        cricket.remove("1001", "Final-2025.json", "absent")
    assert (raised.value.match_ids, raised.value.suggestions) == (
        ["Final-2025.json", "absent"],
        ["final-2025"],
    )
    assert files_of(Store()) == files


@pytest.mark.parametrize("match_ids", [(), ("1001",)])
def test_removal_without_a_store_is_an_error_and_creates_none(match_ids):
    with pytest.raises(InputError):
        cricket.remove(*match_ids)
    assert not Store().path.exists()


def test_failed_write_removes_nothing(matches, files_of, monkeypatch):
    def raise_disk_full(*_):
        raise OSError("No space left on device")

    stored(matches)
    files = files_of(Store())
    monkeypatch.setattr(manifest, "write", raise_disk_full)
    with pytest.raises(TossupError):
        cricket.remove(*OPPONENTS)
    assert files_of(Store()) == files


def test_command_lists_the_removed_matches(matches, tmp_path):
    def run_remove(*arguments):
        return CliRunner().invoke(app, ["cricket", "remove", *map(str, arguments)])

    stored(matches)
    assert run_remove("1001", "--out", tmp_path / "removed.txt").exit_code == 2
    assert run_remove("1001", "1004").exit_code == 2
    result = run_remove("1002", "1001", "1002", "--json", "--out", tmp_path / "removed.parquet")
    assert [row["batting_second"] for row in json.loads(result.stdout)] == ["Newcomers", "Australia"]
    assert pl.read_parquet(tmp_path / "removed.parquet")["date"].to_list() == [day(101), day(1)]
    assert "1003: India v England" in run_remove("1003", "--out", tmp_path / "removed.csv").stdout
    assert pl.read_csv(tmp_path / "removed.csv")["match_id"].to_list() == [1003]
