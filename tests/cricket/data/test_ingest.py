import datetime

import pytest

from tests.builder import match, random_match, write, write_zip
from tossup.common.errors import InputError
from tossup.cricket.data import sources
from tossup.cricket.data.ingest import ingest
from tossup.cricket.data.read import read_matches
from tossup.cricket.data.store import Store


@pytest.fixture
def mixed(tmp_path):
    matches = {
        "a": random_match(1, date="2024-03-01"),
        "b": match("6", "1", outcome={"winner": "Reds", "by": {"runs": 2}}),
        "test": match("1", match_type="Test"),
        "broken": b"{",
    }
    return write_zip(tmp_path / "mixed.zip", matches)


def test_the_report_accounts_for_every_file(store, mixed):
    report = ingest(mixed, store=store)
    assert (report.added, report.replaced, report.unchanged, report.multi_day) == (2, 0, 0, 1)
    assert (report.total, report.newest) == (2, datetime.date(2024, 3, 1))
    assert [(each.source, each.code) for each in report.quarantined] == [
        ("mixed.zip/broken.json", "not_json")
    ]
    assert report.disagreements.rows() == [("b", "run_margin", "2", "5")]


def test_the_store_returns_what_was_read(store, mixed):
    ingest(mixed, store=store)
    stored = store.load()
    assert all(
        getattr(stored, name).equals(frame) for name, frame in vars(read_matches(mixed).tables).items()
    )


def test_ingesting_twice_changes_no_byte(store, mixed, tmp_path, files_of):
    paths = (mixed, write(tmp_path / "a.json", random_match(2)), write(tmp_path / "c.json", match("1")))
    ingest(*paths, store=store)
    before = files_of(store)
    report = ingest(*paths, store=store)
    assert (report.added, report.replaced, report.unchanged) == (0, 0, 4)
    assert files_of(store) == before


def test_stored_members_of_a_zip_are_not_inflated_again(store, mixed, monkeypatch):
    ingest(mixed, store=store)
    opened, read = [], sources.Opener.read
    monkeypatch.setattr(
        sources.Opener, "read", lambda self, each: opened.append(each.match_id) or read(self, each)
    )
    ingest(mixed, store=store)
    assert opened == ["test", "broken"]


@pytest.mark.parametrize(
    ("version", "revision", "replaces"),
    [("1.1.0", 3, True), ("1.1.0", 2, True), ("1.2.0", 1, True), ("1.1.0", 1, False), ("1.0.0", 9, False)],
)
def test_a_correction_replaces_a_match_and_an_older_edition_does_not(
    store, mixed, tmp_path, version, revision, replaces
):
    path = tmp_path / "c.json"
    ingest(mixed, write(path, match("1 1", revision=2)), store=store)
    report = ingest(write(path, match("4", data_version=version, revision=revision)), store=store)
    assert (report.replaced, report.outdated, report.total) == (replaces, not replaces, 3)
    assert store.load(["c"]).deliveries["batter_runs"].to_list() == ([4] if replaces else [1, 1])


def test_a_broken_copy_leaves_the_stored_match_and_a_good_one_clears_it(store, tmp_path):
    path = tmp_path / "a.json"
    ingest(write(path, match("4")), store=store)
    ingest(write(path, match("40")), store=store)
    assert [(each.name, each.code) for each in store.quarantine()] == [("a", "bad_field")]
    assert store.load().deliveries["batter_runs"].to_list() == [4]
    ingest(write(path, match("4")), store=store)
    assert store.quarantine() == []


def test_a_whole_zip_clears_the_record_of_its_broken_copy(store, tmp_path):
    ingest(write(tmp_path / "z.zip", b"<html>"), store=store)
    assert ([each.code for each in store.quarantine()], store.digest()) == (["bad_zip"], None)
    ingest(write_zip(tmp_path / "z.zip", {"a": match("1")}), store=store)
    assert store.quarantine() == []


def test_a_missing_path_stores_nothing(store, mixed, tmp_path):
    with pytest.raises(InputError, match="absent"):
        ingest(mixed, tmp_path / "absent", store=store)
    assert not store.path.exists()


def test_the_default_store_is_in_the_data_directory(mixed, tmp_path, monkeypatch):
    monkeypatch.setenv("TOSSUP_HOME", str(tmp_path / "home"))
    ingest(mixed)
    assert Store(tmp_path / "home" / "cricket" / "store").index().height == 2
