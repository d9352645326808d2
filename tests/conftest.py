"""Every test has a data directory of its own. Only the exact tables, which are large, are shared."""

import os
import shutil
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

# Tests run side by side, and the boosters' threads spin when they have to share a core.
os.environ.setdefault("OMP_NUM_THREADS", "1")


@pytest.fixture(scope="session", autouse=True)
def shared_tables(tmp_path_factory):
    """Also keeps fixtures of wider scope away from the user's data and from the network."""
    folder = tmp_path_factory.mktemp("session")
    tables = folder / "cache" / "tables"
    tables.mkdir(parents=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TOSSUP_HOME", str(folder))
        patch.setenv("TOSSUP_CRICSHEET_URL", "no-site")
        yield tables
    shutil.rmtree(tables, ignore_errors=True)


@pytest.fixture
def new_home(tmp_path_factory, shared_tables, monkeypatch):
    """A function that moves the test to an empty data directory, and returns it."""

    def move():
        folder = tmp_path_factory.mktemp("home")
        (folder / "cache").mkdir()
        with suppress(OSError):  # where links are not allowed, the tables are built again
            (folder / "cache" / "tables").symlink_to(shared_tables, target_is_directory=True)
        monkeypatch.setenv("TOSSUP_HOME", str(folder))
        return folder

    return move


@pytest.fixture(autouse=True)
def home(new_home):
    return new_home()


@pytest.fixture(scope="session")
def real_data():
    """The folder that TOSSUP_TEST_DATA names, with Cricsheet's files under cricket/."""
    if not (folder := os.environ.get("TOSSUP_TEST_DATA")):
        pytest.skip("TOSSUP_TEST_DATA is not set")
    return Path(folder)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        name = self.path.removeprefix("/downloads/")
        if name not in self.server.files:
            self.send_error(404)
            return
        body = self.server.files[name]
        self.send_response(200)
        self.send_header("Content-Length", str(len(body) + self.server.withheld))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        """Keep the test's output clean."""


@pytest.fixture
def server(monkeypatch):
    """A download site on loopback, at which the test is pointed. `files` maps names to bytes."""
    with HTTPServer(("127.0.0.1", 0), Handler) as site:
        site.files, site.withheld = {}, 0
        site.url = f"http://127.0.0.1:{site.server_port}/downloads"
        monkeypatch.setenv("TOSSUP_CRICSHEET_URL", site.url)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=site.serve_forever, args=(0.01,)).start()
        yield site
        site.shutdown()
