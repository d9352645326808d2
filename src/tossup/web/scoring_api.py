"""Matches being scored. Their files are the only state, so any worker can take any request."""

import threading
from contextlib import suppress
from functools import lru_cache
from typing import Annotated

import msgspec
from fastapi import APIRouter, Depends, Header, Response

from tossup import cricket
from tossup.common.errors import InputError
from tossup.cricket.scoring.events import Setup
from tossup.cricket.scoring.report import report, summary
from tossup.cricket.scoring.sheet import Scoresheet
from tossup.web import answers
from tossup.web.guards import may_write
from tossup.web.requests import Change, Entries
from tossup.web.site import Here, Site, reply

router = APIRouter(prefix="/api/cricket/scored", tags=["Scoring"])
WRITES = [Depends(may_write)]

_LISTED = 50


def _scoreboard(match_id: str, sheet: Scoresheet) -> bytes:
    return msgspec.json.encode({"id": match_id, **report(sheet, explain=True)})


@router.get("", response_model=list[answers.Scores])
def matches(site: Here) -> Response:
    """The 50 matches most lately scored."""
    listed = []
    for match_id in site.scored.ids()[:_LISTED]:
        with suppress(InputError):  # some other file in the folder
            listed.append({"id": match_id, **summary(site.scored.read(match_id))})
    return reply(listed)


@router.post("", status_code=201, response_model=answers.Scoreboard, dependencies=WRITES)
def start(setup: Setup, site: Here) -> Response:
    """Start a match. `batting` bats first, and a name that starts with + is a newcomer's."""
    sheet = cricket.score(model=site.model, **vars(setup))
    return reply(_scoreboard(site.scored.create(sheet), sheet), 201)


@router.get("/{match_id}", response_model=answers.Scoreboard)
def follow(match_id: str, site: Here, if_none_match: Annotated[str, Header()] = "") -> Response:
    """The scorecard and the forecast now. Send the last ETag, and an unchanged match is a 304."""
    tag = f'"{site.scored.version(match_id)}-{site.model.about.id}"'
    headers = {"ETag": tag, "Cache-Control": "no-cache"}
    if tag in if_none_match:
        return Response(status_code=304, headers=headers)
    with _following:
        return reply(_followed(site, match_id, tag), headers=headers)


_following = threading.Lock()  # a crowd that asks at once about a new ball waits for one forecast


@lru_cache(maxsize=64)
def _followed(site: Site, match_id: str, _version: str) -> bytes:
    return _scoreboard(match_id, site.scored.read(match_id))


@router.post("/{match_id}/events", response_model=answers.Scoreboard, dependencies=WRITES)
def enter(match_id: str, entries: Entries, site: Here) -> Response:
    """Write down balls, changes of player, rain and the rest."""
    with site.scored.changing(match_id, entries.revision) as sheet:
        sheet.add(*entries.events)
    return reply(_scoreboard(match_id, sheet))


@router.post("/{match_id}/undo", response_model=answers.Scoreboard, dependencies=WRITES)
def undo(match_id: str, site: Here, change: Change | None = None) -> Response:
    """Take back the last entry."""
    with site.scored.changing(match_id, change.revision if change else None) as sheet:
        sheet.undo()
    return reply(_scoreboard(match_id, sheet))


@router.get("/{match_id}/file")
def file(match_id: str, site: Here) -> Response:
    """The match in Cricsheet's JSON, which `replay` and `ingest` read."""
    content = site.scored.file(match_id).read_bytes()
    return reply(content, headers={"Content-Disposition": f'attachment; filename="{match_id}.json"'})
