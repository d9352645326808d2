"""The pages. Each is a shell that its script fills from the API."""

from pathlib import Path
from typing import Any, get_args

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from tossup import __version__
from tossup.basketball.tournament.tree import has_bracket
from tossup.cricket.scoring.events import Dismissal
from tossup.web import reference
from tossup.web.site import Here

router = APIRouter(include_in_schema=False)

_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")), autoescape=True, undefined=StrictUndefined
)
_POLICY = "default-src 'self'; img-src 'self' data:; base-uri 'none'; object-src 'none'; form-action 'self'"
_UNFRAMED = "; frame-ancestors 'none'"


def page(name: str, status: int = 200, policy: str = _POLICY + _UNFRAMED, **values: Any) -> HTMLResponse:
    text = _TEMPLATES.get_template(f"{name}.html").render(page=name, version=__version__, **values)
    return HTMLResponse(
        text, status, {"Content-Security-Policy": policy, "X-Content-Type-Options": "nosniff"}
    )


@router.get("/")
def live() -> HTMLResponse:
    return page("live")


@router.get("/score")
def matches() -> HTMLResponse:
    return page("matches")


@router.get("/score/{match_id}")
def scorer(match_id: str, site: Here) -> HTMLResponse:
    site.scored.file(match_id)
    dismissals = [(kind, "LBW" if kind == "lbw" else kind.capitalize()) for kind in get_args(Dismissal)]
    return page("scorer", match_id=match_id, dismissals=dismissals)


@router.get("/embed/{match_id}")
def embed(match_id: str, site: Here) -> HTMLResponse:
    """The only page that another site may frame. It has no button."""
    site.scored.file(match_id)
    return page("embed", policy=_POLICY, match_id=match_id)


@router.get("/preview")
def preview() -> HTMLResponse:
    return page("preview")


@router.get("/reel")
def reel() -> HTMLResponse:
    """The reel is framed from its text, so it inherits this policy. Its own is stricter."""
    inline = "; script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline'"
    return page("reel", policy=_POLICY + _UNFRAMED + inline)


@router.get("/ratings")
def ratings() -> HTMLResponse:
    return page("ratings")


@router.get("/bracket")
def bracket(site: Here) -> HTMLResponse:
    leagues = site.basketball.leagues if site.settings.basketball else {}
    seasons = {
        name: [each for each in reversed(league.seasons) if has_bracket(league, each)]
        for name, league in leagues.items()
    }
    return page("bracket", seasons={name: each for name, each in seasons.items() if each})


@router.get("/record")
def record(site: Here) -> HTMLResponse:
    return page("record", model=site.model)


@router.get("/api")
def api(request: Request) -> HTMLResponse:
    return page("api", groups=reference.groups(request.app.openapi(), str(request.base_url).rstrip("/")))
