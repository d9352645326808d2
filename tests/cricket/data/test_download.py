import datetime

import pytest

from tests.builder import match, random_match, write, write_zip
from tossup.common import zips
from tossup.common.errors import TossupError
from tossup.common.progress import watching
from tossup.cricket.data.download import archive_since, download
from tossup.cricket.data.ingest import ingest

pytestmark = pytest.mark.usefixtures("server")

TODAY = datetime.date(2025, 6, 1)
ALL, RECENT = "all_json.zip", "recently_added_2_json.zip"


def days_on(days):
    return TODAY + datetime.timedelta(days)


@pytest.fixture
def zipped(tmp_path):
    return lambda **matches: write_zip(tmp_path / "served.zip", matches).read_bytes()


@pytest.fixture
def filled(server, store, zipped):
    server.files[ALL] = zipped(a=match("1"))
    download(store=store, today=TODAY)
    return store


@pytest.mark.parametrize(
    ("gap", "days"), [(0, 2), (1, 2), (2, 7), (6, 7), (7, 30), (29, 30), (30, None), (400, None), (-1, None)]
)
def test_the_archive_is_the_smallest_that_surely_covers_the_gap(gap, days):
    assert archive_since(TODAY, days_on(gap)) == (f"recently_added_{days}_json.zip" if days else ALL)


def test_the_first_download_is_everything_even_after_an_ingest(server, store, zipped, tmp_path):
    ingest(write(tmp_path / "a.json", match("1")), store=store)
    server.files[ALL] = zipped(a=match("1"), b=match("2"))
    report = download(store=store, today=TODAY)
    assert (report.archive, report.ingested.added, report.ingested.unchanged) == (ALL, 1, 1)
    assert store.downloaded() == TODAY


def test_the_next_download_is_recent_additions(server, filled, zipped):
    server.files[RECENT] = zipped(b=match("2"), broken=b"{")
    report = download(store=filled, today=days_on(1))
    assert (report.archive, report.ingested.total) == (RECENT, 2)
    assert [each.source for each in filled.quarantine()] == [f"{RECENT}/broken.json"]


def test_everything_can_be_asked_for(filled):
    assert download(store=filled, today=TODAY, everything=True).archive == ALL


def test_an_empty_recent_archive_counts_as_a_download(server, filled, zipped):
    server.files[RECENT] = zipped()
    assert download(store=filled, today=days_on(1)).ingested.total == 1
    assert filled.downloaded() == days_on(1)


def test_an_empty_full_archive_is_an_error(server, store, zipped):
    server.files[ALL] = zipped()
    with pytest.raises(TossupError, match="no match files"):
        download(store=store)
    assert store.downloaded() is None


def test_the_argument_outranks_the_environment(server, store, zipped):
    server.files[f"mirror/{ALL}"] = zipped(a=match("1"))
    assert download(url=f"{server.url}/mirror/", store=store).url == f"{server.url}/mirror/{ALL}"


def test_a_download_reports_its_progress(server, store, zipped):
    server.files[ALL], progress = zipped(a=match("1")), []
    with watching(lambda *step: progress.append(step)):
        size = download(store=store).size
    assert size == len(server.files[ALL])
    assert (f"Downloading {ALL}", size, size) in progress


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("missing", "404"),
        ("cut off", "complete"),
        ("web page", "not a whole zip"),
        ("corrupt", "c.json is corrupt"),
        ("oversized", "past the limit"),
    ],
)
def test_a_failed_download_changes_nothing(server, filled, zipped, files_of, monkeypatch, fault, cause):
    good = zipped(b=match("2"), c=random_match(1))
    corrupt = good[:-400] + bytes(20) + good[-380:]
    if fault != "missing":
        server.files[RECENT] = {"web page": b"<html>", "corrupt": corrupt}.get(fault, good)
    server.withheld = 100 * (fault == "cut off")
    if fault == "oversized":
        monkeypatch.setattr(zips, "MAX_BYTES", 100)
    before = files_of(filled)
    with pytest.raises(TossupError, match=f"{cause}.*Nothing was changed"):
        download(store=filled, today=days_on(1))
    assert files_of(filled) == before


def test_an_address_without_a_scheme_is_one_clear_error(store):
    with pytest.raises(TossupError, match="Check the address"):
        download(url="/downloads", store=store)
    assert not store.path.exists()
