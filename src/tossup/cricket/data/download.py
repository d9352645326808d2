"""Bringing the store up to date from Cricsheet's downloads."""

import datetime
import os
from dataclasses import dataclass
from pathlib import Path

import httpx

from tossup import __version__
from tossup.common import zips
from tossup.common.errors import InputError, TossupError
from tossup.common.progress import report
from tossup.common.temporary import create_monitored_directory
from tossup.cricket.data.ingest import IngestReport, ingest_found
from tossup.cricket.data.sources import find
from tossup.cricket.data.store import Store

DEFAULT_URL = "https://cricsheet.org/downloads"
EVERYTHING = "all_json.zip"
RECENT_DAYS = (2, 7, 30)
TIMEOUT_SECONDS = 30


@dataclass(frozen=True)
class DownloadReport:
    archive: str  # the zip's name
    url: str
    size: int  # bytes
    ingested: IngestReport


def download(
    *,
    url: str | None = None,
    store: Store | None = None,
    today: datetime.date | None = None,
    everything: bool = False,
) -> DownloadReport:
    """Fetch and ingest the smallest archive that has all that is new. A failure changes nothing.

    `url` is the folder that holds the archives: by default `TOSSUP_CRICSHEET_URL`, else Cricsheet's.
    """
    store = store or Store()
    today = today or datetime.datetime.now(datetime.UTC).date()
    last = store.downloaded()
    archive = EVERYTHING if everything else archive_since(last, today)
    base = url or os.environ.get("TOSSUP_CRICSHEET_URL") or DEFAULT_URL
    address = f"{base.rstrip('/')}/{archive}"
    try:
        with create_monitored_directory() as directory:
            path = directory / archive
            size = _fetch(address, path)
            found = find([path], allow_empty=True)
            if found.rejected:
                raise InputError("what came is not a whole zip")
            if archive == EVERYTHING and not found.copies:
                raise InputError("the zip has no match files")
            return DownloadReport(archive, address, size, ingest_found(found, store, today))
    except (httpx.HTTPError, httpx.InvalidURL, InputError, OSError, UnicodeError) as error:
        raise TossupError(
            f"Could not download {address}: {str(error).rstrip('.') or type(error).__name__}. Nothing was "
            "changed. Check the address and try again, or give a zip to `tossup cricket ingest`."
        ) from error


def archive_since(last: datetime.date | None, today: datetime.date) -> str:
    """The smallest archive sure to hold every match added since a download on the date `last`.

    Two downloads whose dates are n days apart can be almost n + 1 days apart in time.
    """
    if last is not None:
        for days in RECENT_DAYS:
            if 0 <= (today - last).days < days:
                return f"recently_added_{days}_json.zip"
    return EVERYTHING


def _fetch(address: str, path: Path) -> int:
    headers = {"User-Agent": f"tossup/{__version__}", "Accept-Encoding": "identity"}
    with (
        httpx.stream(
            "GET", address, headers=headers, follow_redirects=True, timeout=TIMEOUT_SECONDS
        ) as reply,
        path.open("wb") as file,
    ):
        if reply.status_code != httpx.codes.OK:
            raise InputError(f"the server answered {reply.status_code} {reply.reason_phrase}")
        expected = int(reply.headers.get("Content-Length", 0))
        for chunk in reply.iter_bytes():
            if max(expected, file.tell() + len(chunk)) > zips.MAX_BYTES:
                raise InputError(f"it is past the limit of {zips.MAX_BYTES:,} bytes")
            file.write(chunk)
            report(f"Downloading {path.name}", file.tell(), expected)
        return file.tell()
