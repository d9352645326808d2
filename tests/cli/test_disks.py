"""What each command does with a store that it cannot use, and with a disk that takes no more."""

import errno
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from fastapi.testclient import TestClient
from filelock import FileLock
from typer.testing import CliRunner

from tests.builder import random_match, write, write_zip
from tests.replaying import day, files_under, stored
from tossup.cli import app
from tossup.cricket.data.store import Store
from tossup.web.app import create_app

FORECASTS = (
    "live --score 1/0 --overs 1",
    "match Reds Blues",
    "ratings",
    "replay new.json",
)
WRITERS = ("ingest new.json", "update")
READERS = ("train --model linear", "backtest --model marginal", "export tables", "six-features", "replay old")


@pytest.fixture(autouse=True)
def files(home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    stored({"old": random_match(1, date=day(1), overs=5)})
    write("new.json", random_match(2, date=day(2), overs=5))


@pytest.fixture
def site(server):
    server.files["all_json.zip"] = write_zip("all.zip", {"new": Path("new.json").read_bytes()}).read_bytes()


def run(line):
    return CliRunner().invoke(app, ["cricket", *line.split()], catch_exceptions=False)


def refuse(monkeypatch, owner, name, code):
    def refused(*_, **__):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr(owner, name, refused)


@pytest.mark.parametrize(
    ("pattern", "content", "cause"),
    [
        ("manifest.json", json.dumps({"format": 99}), "from a newer tossup"),
        ("manifest.json", "{", "store is damaged"),
        ("parts/*.matches.*", "", "store is damaged"),
    ],
)
def test_every_command_names_a_store_that_it_cannot_use_and_leaves_it(site, pattern, content, cause):
    next(Store().path.glob(pattern)).write_text(content)
    before = files_under(Store().path)
    for line in (*FORECASTS, *WRITERS, *READERS):
        result = run(line)
        assert (line, result.exit_code, cause in result.stderr) == (line, 2, True)
    assert files_under(Store().path) == before


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EROFS])
def test_a_disk_that_takes_nothing_stops_only_the_writers_and_loses_nothing(home, site, monkeypatch, code):
    write("out.csv", b"old")
    before = files_under(home) | files_under(Path.cwd())
    with monkeypatch.context() as patch:
        refuse(patch, os, "fsync", code)
        forecasts = [run(f"{line} --json") for line in FORECASTS]
        for line in (*WRITERS, *(f"{each} --out out.csv" for each in FORECASTS)):
            result = run(line)
            assert (line, result.exit_code, os.strerror(code) in result.stderr) == (line, 2, True)
    assert files_under(home) | files_under(Path.cwd()) == before
    assert [each.exit_code for each in forecasts] == [0] * len(FORECASTS)
    assert [each.stdout for each in forecasts] == [run(f"{line} --json").stdout for line in FORECASTS]


def test_a_ball_scored_on_a_read_only_disk_is_the_servers_fault_and_is_not_kept(monkeypatch):
    client = TestClient(create_app(), "http://localhost", client=("127.0.0.1", 1))
    address = f"/api/cricket/scored/{client.post('/api/cricket/scored', json={}).json()['id']}"
    refuse(monkeypatch, FileLock, "acquire", errno.EROFS)
    assert client.post(f"{address}/events", json={"events": [{"type": "ball", "runs": 4}]}).status_code == 503
    assert client.get(address).json()["entries"] == 0


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="no device that is always full")
def test_a_result_printed_to_a_full_disk_is_an_error():
    with Path("/dev/full").open("w") as full:
        command = [sys.executable, "-m", "tossup", "--version"]
        result = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert result.returncode == 2
    assert result.stderr.startswith("Error: No space left")


def test_an_error_that_quotes_a_file_cannot_steer_the_terminal():
    write("t.csv", b"score,overs\n\x1b[2J,1\n")
    assert '"\\x1b[2j" is not a score' in run("live t.csv").stderr
