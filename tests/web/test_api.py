"""The API answers as the command line does."""

import asyncio
import json
import re
from unittest import mock

import httpx
import polars as pl
import pytest
from typer.testing import CliRunner

from tests import builder
from tossup import cricket
from tossup.cli import app
from tossup.web import answers, queue

LIVE, SCORED = "/api/cricket/live", "/api/cricket/scored"
CHASE = {"score": "120/3", "overs": 15.2, "target": 181, "batting": "IND", "bowling": "AUS"}
MATCH = builder.random_match(1, date="2026-02-01", overs=5)


def command(*words, **options):
    flags = [part for name, value in options.items() for part in (f"--{name}", str(value))]
    return CliRunner().invoke(app, [*words, *flags, "--json"])


def test_one_situation_is_answered_as_the_command_line_answers(client):
    answer = client.post(LIVE, json=CHASE | {"explain": True, "passing": [170]}).json()
    assert answer == json.loads(command("cricket", "live", "--explain", passing=170, **CHASE).stdout)
    answers.Forecast.model_validate(answer)


@pytest.mark.parametrize(
    "change", [{"score": "120/11"}, {"score": 120}, {"overs": "15.7"}, {"batting": "Indya"}, {"target": 0}]
)
def test_bad_input_has_the_command_lines_message(client, change):
    answer = client.post(LIVE, json=CHASE | change)
    assert answer.status_code == 422
    assert f"Error: {answer.json()['detail']}\n" == command("cricket", "live", **CHASE | change).stderr


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("{", "not valid JSON"),
        ('"120/3"', "must be a JSON object"),
        ("{}", "No score given"),
        ('{"scor": "1/0"}', 'no field "scor"'),
        ('{"score": "1/0", "overs": true}', 'field "overs" cannot'),
        ('{"score": "1/0", "overs": NaN}', "not a number of overs"),
        ('{"score": "\\ud800", "overs": 1}', 'field "score" cannot'),
        ('{"situations": []}', "no situations|no rows|Found no"),
        ('[{"score": "1/0", "overs": 1}, {"score": "x", "overs": 1}]', 'row 2.*"x" is not a score'),
        ('{"match": {"info": 3}}', "bad_field"),
        ('{"match": {}, "score": "1/0"}', "has its own score"),
    ],
)
def test_a_malformed_body_gets_one_sentence(client, body, message):
    answer = client.post(LIVE, content=body, headers={"Content-Type": "application/json"})
    assert answer.status_code == 422
    assert re.search(message, answer.json()["detail"])


def test_many_situations_take_the_shared_fields_and_agree_with_one(client):
    many = [{"score": "120/3"}, {"score": "130/3", "overs": "16", "to_bat": ["Pant", "Axar Patel"]}]
    rows = client.post(LIVE, json=CHASE | {"situations": many}).json()
    alone = [client.post(LIVE, json=CHASE | each).json()["win"] for each in many]
    assert [answers.Row(**row).win for row in rows] == pytest.approx(alone, abs=1e-6)


def test_a_match_so_far_is_forecast_from_its_balls(client):
    match = builder.match("4 1 . 6 2 1", finished=False)
    answer = client.post(LIVE, json={"match": match, "explain": True, "next_bowlers": True}).json()
    assert (answer["situation"]["score"], answer["win"]) == ("14/0", cricket.so_far(match).forecast.win)
    assert 0.5 + sum(answer["explanation"]["factors"].values()) == pytest.approx(answer["win"])
    assert answers.Forecast(**answer).next_bowlers


def test_a_fixture_is_answered_as_the_command_line_answers(client):
    answer = client.post("/api/cricket/match", json={"team_a": "CSK", "team_b": "MI", "explain": True}).json()
    assert answer == json.loads(command("cricket", "match", "CSK", "MI", "--explain").stdout)
    answers.Preview.model_validate(answer)


def test_a_match_is_replayed_from_the_body_or_the_store(client, tmp_path):
    path = builder.write(tmp_path / "77.json", MATCH)
    sent = client.post("/api/cricket/replay", json={"match": MATCH, "brief": True}).json()
    assert [answers.ReplayRow(**row).win for row in sent] == pytest.approx(cricket.replay(path)["win"])
    assert client.post("/api/cricket/replay", json={"match_id": "77"}).status_code == 404
    cricket.ingest(path)
    assert [each["match_id"] for each in client.get("/api/cricket/stored?q=reds 2026").json()] == ["77"]
    assert client.get("/api/cricket/stored?q=greens").json() == []
    assert len(client.post("/api/cricket/reel", json={"match_id": "77"}).json()["balls"]) == len(sent)


def test_a_match_is_scored_followed_undone_and_downloaded(client, tmp_path):
    started = client.post(SCORED, json={"batting": "IND", "bowling": "AUS"})
    assert started.status_code == 201
    match = f"{SCORED}/{started.json()['id']}"
    tag = client.get(match).headers["etag"]
    assert client.get(match, headers={"If-None-Match": tag}).status_code == 304

    entry = {"events": [{"type": "ball", "runs": 6}, {"type": "ball", "wicket": "bowled"}], "revision": 1}
    after = answers.Scoreboard(**client.post(f"{match}/events", json=entry).json())
    assert (after.innings[0].runs, after.innings[0].wickets) == (6, 1)
    assert client.post(f"{match}/events", json=entry).status_code == 409  # a retry is not counted twice
    assert client.get(match, headers={"If-None-Match": tag}).json()["revision"] == 2

    assert client.post(f"{match}/undo").json()["forecast"]["win"] > after.forecast.win
    (tmp_path / "m.json").write_bytes(client.get(f"{match}/file").content)
    assert cricket.replay(tmp_path / "m.json")["outcome"].to_list() == ["6"]
    assert [answers.Scores(**each).id for each in client.get(SCORED).json()] == [after.id]


@pytest.mark.parametrize("event", [{"type": "ball", "run": 4}, {"runs": 4}, {"type": "ball", "runs": -1}])
def test_a_mistyped_ball_is_never_taken_for_a_dot(client, event):
    match = f"{SCORED}/{client.post(SCORED, json={}).json()['id']}"
    assert client.post(f"{match}/events", json={"events": [event]}).status_code == 422
    assert client.get(match).json()["entries"] == 0


def test_basketball_needs_its_files_and_then_takes_results(client, connect, kaggle):
    assert "--basketball" in client.post("/api/basketball/bracket", json={}).json()["detail"]
    assert "--basketball" in client.get("/bracket").text
    client = connect(basketball=kaggle)
    before = client.post("/api/basketball/bracket", json={}).json()
    assert before.items() <= json.loads(command("basketball", "bracket", kaggle).stdout).items()
    won = {"results": [{"winner": before["teams"][3]["team"], "slot": before["games"][-1]["slot"]}]}
    champion = answers.Bracket(**client.post("/api/basketball/bracket", json=won).json()).teams[0]
    assert (champion.team, champion.champion) == (before["teams"][3]["team"], pytest.approx(1))
    game = client.post("/api/basketball/match", json={"team_a": "Alder St", "team_b": "Ivy Tech"}).json()
    assert answers.Game(**game).win > 0.9


def test_openapi_types_every_forecast_and_the_reference_page_lists_it(client):
    paths, page = client.get("/openapi.json").json()["paths"], client.get("/api").text
    for name in ("cricket/live", "cricket/match", "cricket/replay", "basketball/match", "basketball/bracket"):
        operation = paths[f"/api/{name}"]["post"]
        assert "$ref" in json.dumps(operation["requestBody"])
        assert "$ref" in json.dumps(operation["responses"]["200"])
        assert f"/api/{name}" in page


def test_the_track_record_is_of_matches_after_its_training(client):
    record = client.get("/api/cricket/record").json()
    assert record["trained_until"] < record["period"]["first"]
    assert {"engine", record["baseline"]} <= {row["model"] for row in record["groups"]["t20"]["reliability"]}


def test_requests_that_arrive_together_each_get_their_own_answer(client):
    asked = [
        CHASE,
        CHASE | {"score": "181/3"},
        CHASE | {"score": "90/8", "batting": "Nepal", "striker": "V Kohli", "passing": [100]},
        {"score": "120/11", "overs": 3},
        {"score": "160/5", "overs": 20},
        {"score": "60/1", "overs": 7, "venue": "MCG"},
        {"score": "12/4", "overs": 2, "gender": "women"},
    ]

    async def at_once():
        transport = httpx.ASGITransport(client.app)
        async with httpx.AsyncClient(transport=transport, base_url="http://localhost") as together:
            return await asyncio.gather(*(together.post(LIVE, json=each) for each in asked))

    def flat(answer):
        row = pl.json_normalize(answer.json()).row(0, named=True)
        return {name: str(value) if isinstance(value, list | dict) else value for name, value in row.items()}

    with mock.patch.object(queue, "to_dicts", wraps=queue.to_dicts) as spy:
        answered = asyncio.run(at_once())
    assert max(len(call.args[0]) for call in spy.call_args_list) == len(asked) - 1
    for each, answer in zip(asked, answered, strict=True):
        assert flat(answer) == pytest.approx(flat(client.post(LIVE, json=each)), abs=1e-4)
