"""Who may write, what is refused, and what stays private. Every request stays inside this process."""

import socket

import pytest
from typer.testing import CliRunner

from tests import builder
from tossup.cli import app
from tossup.web.guards import MAX_BODY_BYTES
from tossup.web.requests import MAX_SITUATIONS

LIVE, SCORED = "/api/cricket/live", "/api/cricket/scored"
START = {"score": "0/0", "overs": 0}
TOKEN = "a-long-enough-token"


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://other.example"},
        {"Origin": "http://localhost:9999"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
        {"X-Forwarded-For": "192.0.2.7"},
    ],
)
def test_another_sites_page_or_a_proxy_cannot_write(client, headers):
    match = f"{SCORED}/{client.post(SCORED, json={}, headers={'Origin': 'http://localhost'}).json()['id']}"
    ball = {"events": [{"type": "ball"}]}
    client.post(f"{match}/events", json=ball)
    for path, body in ((SCORED, {}), (f"{match}/events", ball), (f"{match}/undo", None)):
        assert client.post(path, json=body, headers=headers).status_code == 403
    assert [each["revision"] for each in client.get(SCORED).json()] == [2]


def test_without_a_token_only_loopback_is_served_or_writes(connect):
    assert connect(host="rebound.example").get(SCORED).status_code == 400
    assert connect().get(SCORED, headers={"Host": "[::1]:8000"}).status_code == 200
    assert connect(peer="192.0.2.7").post(SCORED, json={}).status_code == 403


def test_with_a_token_anyone_reads_and_only_its_holder_writes(connect):
    client = connect(peer="192.0.2.7", host="scores.example", token=TOKEN)
    assert client.post(LIVE, json=START).status_code == 200
    for given, status in ((None, 401), ("wrong", 401), (TOKEN, 201)):
        headers = {"Authorization": f"Bearer {given}"} if given else {}
        assert client.post(SCORED, json={}, headers=headers).status_code == status
    assert len(client.get(SCORED).json()) == 1


def test_an_allowed_site_may_read_and_still_may_not_write(client, connect):
    site = {"Origin": "https://news.example"}
    assert "access-control-allow-origin" not in client.post(LIVE, json=START, headers=site).headers
    client = connect(allow_origins=(site["Origin"],))
    assert (
        client.post(LIVE, json=START, headers=site).headers["access-control-allow-origin"] == site["Origin"]
    )
    assert client.post(SCORED, json={}, headers=site).status_code == 403


def test_only_the_compact_view_can_be_framed(client):
    match_id = client.post(SCORED, json={}).json()["id"]
    assert "frame-ancestors 'none'" in client.get(f"/score/{match_id}").headers["content-security-policy"]
    assert "frame-ancestors" not in client.get(f"/embed/{match_id}").headers["content-security-policy"]


def test_a_body_past_the_limit_is_refused_whether_or_not_it_states_its_length(client):
    body = b" " * (MAX_BODY_BYTES + 1)
    for content in (body, iter([body])):
        answer = client.post(LIVE, content=content, headers={"Content-Type": "application/json"})
        assert (answer.status_code, "4 MB" in answer.json()["detail"]) == (413, True)
    assert "at most 10000" in client.post(LIVE, json=[START] * (MAX_SITUATIONS + 1)).json()["detail"]


def test_a_request_cannot_name_a_file(client, tmp_path):
    path = str(builder.write(tmp_path / "private.json", builder.random_match(1)))
    for route, body in (
        ("live", START | {"model": path}),
        ("live", {"situations": path}),
        ("live", {"match": path}),
        ("match", {"team_a": path}),
        ("replay", {"match_id": path}),
        ("reel", {"match_id": path}),
        ("reel", {"match": path}),
    ):
        assert client.post(f"/api/cricket/{route}", json=body).status_code in (404, 422)
    assert client.get(f"{SCORED}/..%2F..%2Fprivate/file").status_code == 404


def test_a_failed_write_is_the_servers_fault_and_shows_no_path(client, home):
    (home / "cricket").mkdir(exist_ok=True)
    (home / "cricket" / "scored").touch()
    answer = client.post(SCORED, json={})
    assert answer.status_code == 503
    assert str(home) not in answer.text


def test_an_address_stays_text_on_the_error_page(client):
    answer = client.get("/score/<b>x")
    assert answer.status_code == 404
    assert "&lt;b&gt;x" in answer.text


def test_what_stops_the_server_starting_is_one_error(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = ["--port", str(taken.getsockname()[1])]
        for options, message in (
            ([], "Give another --port"),
            (["--token", "abc"], "at least 12"),
            (["--basketball", str(tmp_path / "none")], "There is nothing at"),
            (["--model", "none"], 'no model "none"'),
        ):
            result = CliRunner().invoke(app, ["serve", *port, *options])
            assert (result.exit_code, message in result.stderr) == (2, True)
