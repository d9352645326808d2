"""A match dated after tomorrow is never stored, and one that an earlier release stored does not count."""

import datetime

import pytest
from polars.testing import assert_frame_equal

from tests import layouts
from tests.builder import random_match, write, write_zip
from tests.legacy_store import write_legacy_store
from tossup import cricket
from tossup.common.errors import InputError
from tossup.cricket import knowledge
from tossup.cricket.data import store as store_module
from tossup.cricket.data.download import download
from tossup.cricket.data.ingest import ingest
from tossup.cricket.data.read import read_match
from tossup.cricket.data.store import Store

TEAMS = ("India", "Australia")


def get_date(day_offset):
    return datetime.date.today() + datetime.timedelta(day_offset)


def build_match(day_offset, **options):
    return random_match(day_offset, overs=5, teams=TEAMS, date=get_date(day_offset), **options)


@pytest.mark.parametrize("route", ["json", "csv2", "download"])
def test_tomorrow_is_stored_and_any_later_date_is_quarantined(store, tmp_path, server, route):
    matches = {"1": build_match(1), "2": build_match(2), "3": build_match(3650)}
    if route == "download":
        server.files["all_json.zip"] = write_zip(tmp_path / "all.zip", matches).read_bytes()
        report = download(store=store).ingested
    elif route == "csv2":
        report = ingest(layouts.written(tmp_path / "csv2", layouts.csv2(matches)), store=store)
    else:
        report = ingest(write_zip(tmp_path / "all.zip", matches), store=store)
    assert (report.added, report.unchanged, report.newest) == (1, 0, get_date(1))
    assert sorted((record.name, record.code) for record in store.quarantine()) == [
        ("2", "bad_field"),
        ("3", "bad_field"),
    ]
    assert store.index(include_excluded=True)["match_id"].to_list() == ["1"]


def test_future_reserve_day_does_not_replace_the_stored_copy(store, tmp_path):
    ingest(write(tmp_path / "1.json", build_match(-1)), store=store)
    digest = store.digest()
    mistyped = build_match(-1, dates=[str(get_date(-1)), str(get_date(3650))], revision=2)
    assert len(ingest(write(tmp_path / "1.json", mistyped), store=store).quarantined) == 1
    assert store.digest() == digest


def test_commit_refuses_a_future_match(store):
    with pytest.raises(InputError, match=str(get_date(2))), store.writing():
        store.commit(read_match(build_match(2)), ())
    assert store.digest() is None


@pytest.mark.parametrize("past_matches", [{}, {"past": build_match(-3)}], ids=["alone", "among others"])
def test_future_match_in_a_legacy_store_changes_no_forecast(new_home, past_matches):
    if past_matches:
        write_legacy_store(past_matches)
    expected_forecast, expected_ratings = cricket.match(*TEAMS).to_dict(), cricket.rank("teams")

    new_home()
    write_legacy_store(past_matches | {"future": build_match(3650)})
    assert cricket.match(*TEAMS).to_dict() == expected_forecast
    assert_frame_equal(cricket.rank("teams"), expected_ratings)
    assert Store().load().matches["match_id"].to_list() == list(past_matches)
    assert len(Store().load(["future"])) == 1
    assert cricket.remove("future")["date"].to_list() == [get_date(3650)]


def test_future_match_in_a_legacy_store_counts_once_its_date_comes(monkeypatch):
    def get_ratings_date():
        known = knowledge.Knowledge(cricket.load_model(), Store(), Store().digest())
        return datetime.date(1970, 1, 1) + datetime.timedelta(known.through)

    write_legacy_store({"past": build_match(-3), "future": build_match(5)})
    assert get_ratings_date() == get_date(-3)
    for module in (knowledge, store_module):
        monkeypatch.setattr(module, "get_max_match_date", lambda: get_date(5))
    assert get_ratings_date() == get_date(5)
