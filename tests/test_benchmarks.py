"""The benchmarks' own machinery. Nothing is timed here."""

import re

import pytest

from benchmarks import page
from benchmarks.__main__ import GROUPS
from benchmarks.measure import Cost, Runner


def test_each_group_rewrites_its_own_part_of_the_page_and_no_other(tmp_path):
    copy, text = tmp_path / "speed.md", page.PAGE.read_text("utf-8")
    copy.write_text(text, "utf-8")
    for group in GROUPS:
        page.publish(group, f"new {group}", copy)
    parts = re.compile(r"<!-- (\w+) -->\s*(.*?)<!-- end -->", re.S)
    written = copy.read_text("utf-8")
    assert {name: body.splitlines()[0] for name, body in parts.findall(written)} == {
        group: f"new {group}" for group in GROUPS
    }
    assert parts.sub("", written) == parts.sub("", text)


@pytest.mark.parametrize(("seconds", "verdict"), [(1, "0.5: met"), (1.001, "0.5: **missed**")])
def test_a_target_is_judged_before_rounding(seconds, verdict):
    assert page.beside("work", Cost(seconds, 0), Cost(2, 0), 0.5)[-2:] == ("0.50", verdict)


def test_a_measured_process_has_no_network(server, tmp_path):
    connect = f"socket.socket().connect(('127.0.0.1', {server.server_port}))"
    with pytest.raises(RuntimeError, match="no network"):
        Runner(tmp_path, tmp_path, 0).statement(connect, "import socket")


def test_a_statements_memory_is_seen(tmp_path):
    cost = Runner(tmp_path, tmp_path, 0).statement("held = b'x' * 10**8; time.sleep(0.3)", "import time")
    assert cost.peak > 10**8
