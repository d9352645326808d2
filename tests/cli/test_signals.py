"""A killed command leaves no temporary directory and no worker process."""

import os
import re
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import httpx
import pytest

from tossup.common.temporary import create_temporary_directory

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
TIMEOUT_SECONDS = 120


@contextmanager
def start_command(*arguments):
    """The command's process, in a process group of its own that is killed when the block ends."""
    command = [sys.executable, "-m", "tossup", *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, start_new_session=True) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)


def wait_until(condition):
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.fixture
def temporary_root(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    return tmp_path


@pytest.fixture
def stalled_update(temporary_root, monkeypatch):
    """An `update` that is waiting for the rest of its archive from a server on loopback."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(TIMEOUT_SECONDS)
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        with start_command("cricket", "update", "--url", url) as process, listener.accept()[0] as connection:
            connection.recv(4096)
            connection.sendall(b"HTTP/1.1 200 OK\r\nContent-Length: 1000\r\n\r\nPK")
            wait_until(lambda: any(temporary_root.rglob("all_json.zip")))
            yield process


@pytest.mark.parametrize("signal_name", ["SIGTERM", "SIGKILL"])
def test_killed_update_leaves_no_temporary_directory(stalled_update, temporary_root, signal_name):
    stalled_update.send_signal(signal.Signals[signal_name])
    assert stalled_update.wait(TIMEOUT_SECONDS) != 0
    wait_until(lambda: not any(temporary_root.iterdir()))


def test_directory_is_removed_by_a_later_run_only_once_its_processes_are_dead(stalled_update, temporary_root):
    unrelated = temporary_root / "tossup-notes" / "content"
    unrelated.mkdir(parents=True)
    with create_temporary_directory():
        assert any(temporary_root.rglob("all_json.zip"))
    os.killpg(stalled_update.pid, signal.SIGKILL)
    stalled_update.wait(TIMEOUT_SECONDS)
    assert any(temporary_root.rglob("all_json.zip"))
    with create_temporary_directory():
        pass
    assert list(temporary_root.iterdir()) == [unrelated.parent]


def test_workers_exit_when_the_server_is_killed():
    with start_command("serve", "--port", "0", "--workers", "2") as process:
        url = re.search(r"http://\S+", process.stdout.readline())[0]
        httpx.get(url, timeout=TIMEOUT_SECONDS, trust_env=False).raise_for_status()
        process.kill()
        process.communicate(timeout=TIMEOUT_SECONDS)  # every worker holds the pipe open until it exits
        assert process.returncode == -signal.SIGKILL
