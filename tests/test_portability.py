"""What Windows does otherwise: code pages, no `fork`, and files that cannot be removed while in use."""

import os
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from tests import examples, hoops, samples
from tossup.common.files import atomic

OWN = Path("/proc/self")


def in_use(path):
    opened = {os.path.realpath(each) for each in (OWN / "fd").iterdir()}
    return path in opened or f" {path}\n" in (OWN / "maps").read_text("utf-8")


@pytest.fixture
def refusals(monkeypatch):
    """Windows' rule for this process, and a list of the files that it saved from being removed."""
    if not OWN.exists():
        pytest.skip("It needs /proc to see which files are open")
    refused = []

    def guarded(remove):
        def refuse(*paths, dir_fd=None):
            for path in paths:
                whole = os.path.realpath(path if dir_fd is None else OWN / "fd" / str(dir_fd) / path)
                if in_use(whole):
                    refused.append(whole)
                    raise PermissionError(13, "The file is being used by another process", whole)
            remove(*paths, **({} if dir_fd is None else {"dir_fd": dir_fd}))

        return refuse

    for name in ("unlink", "remove", "replace", "rename"):
        monkeypatch.setattr(os, name, guarded(getattr(os, name)))
    monkeypatch.delattr(os, "fork")
    return refused


def test_no_command_removes_a_file_that_it_still_has_open(refusals, server, home, tmp_path, monkeypatch):
    monkeypatch.chdir(samples.write(tmp_path))
    server.files["all_json.zip"] = Path("ipl_json.zip").read_bytes()
    script = """
        tossup cricket update
        tossup cricket ingest aipl.zip 1473511.json
        tossup cricket live situations.csv --out out.parquet --batting India
        tossup cricket ingest 1415755.json
        tossup cricket match fixtures.csv --out out.parquet
        tossup cricket submit aipl.zip --out submission.csv
        tossup basketball ratings mania.zip --out situations.csv
    """
    for words in examples.lines(script):
        examples.Shell().run(words)
    assert [path for path in refusals if not Path(path).is_relative_to(home / "cache")] == []


def test_a_write_waits_for_a_reader_to_finish(refusals, tmp_path):
    (path := tmp_path / "live.html").write_bytes(b"old")
    reader = path.open("rb")
    with atomic(path) as scratch:
        scratch.write_bytes(b"new")
        threading.Timer(0.1, reader.close).start()
    assert path.read_bytes() == b"new"


def test_a_pipe_gets_utf8_whatever_the_code_page(tmp_path):
    games = hoops.plain_games(1).write_csv().replace("Alder St", "Budućnost")
    (path := tmp_path / "games.csv").write_text(games, "utf-8")
    line = [sys.executable, "-m", "tossup", "basketball", "ratings", path]
    printed = subprocess.check_output(line, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert "Budućnost" in printed.decode()
