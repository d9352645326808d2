"""Only the server's own machine can remove stored matches. Every request stays inside this process."""

import pytest

from tests.builder import random_match
from tests.replaying import stored
from tossup.cricket.data.store import Store

REMOVE, BODY = "/api/cricket/remove", {"match_ids": ["1001"]}
TOKEN = "a-long-enough-token"
AUTHORIZED = {"Authorization": f"Bearer {TOKEN}"}


@pytest.fixture(autouse=True)
def _store_match():
    stored({"1001": random_match(1, overs=5)})


@pytest.mark.parametrize(
    ("settings", "headers", "expected_status"),
    [
        ({}, {}, 200),
        ({"token": TOKEN}, AUTHORIZED, 200),
        ({"token": TOKEN}, {}, 401),
        ({}, {"Origin": "http://other.example"}, 403),
        ({"peer": "192.0.2.7"}, {}, 403),
        ({"token": TOKEN, "peer": "192.0.2.7"}, AUTHORIZED, 403),
        ({"token": TOKEN, "host": "scores.example"}, AUTHORIZED, 403),
        ({"token": TOKEN}, AUTHORIZED | {"X-Forwarded-For": "192.0.2.7"}, 403),
    ],
)
def test_removal_needs_a_local_client_that_may_write(connect, settings, headers, expected_status):
    assert connect(**settings).post(REMOVE, json=BODY, headers=headers).status_code == expected_status
    assert len(Store().index()) == (expected_status != 200)


def test_removal_is_atomic_and_lists_the_removed_matches(client):
    assert client.post(REMOVE, json={"match_ids": []}).status_code == 422
    assert client.post(REMOVE, json={"match_ids": ["1001", "1002"]}).status_code == 404
    (removed,) = client.post(REMOVE, json=BODY).json()
    assert (removed["match_id"], removed["date"]) == ("1001", "2024-01-01")
    assert client.get("/api/cricket/stored").json() == []
