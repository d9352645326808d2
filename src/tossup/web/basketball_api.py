"""Basketball forecasts, from the files that the server was started with."""

from functools import lru_cache
from typing import TYPE_CHECKING

from fastapi import APIRouter, Response

from tossup import basketball
from tossup.web import answers
from tossup.web.cricket_api import Word
from tossup.web.requests import Game, Tournament
from tossup.web.site import Here, reply

if TYPE_CHECKING:
    from tossup.basketball.brackets import Bracket
    from tossup.basketball.data.league import Data

router = APIRouter(prefix="/api/basketball", tags=["Basketball"])


@router.post("/match", response_model=answers.Game)
def game(asked: Game, site: Here) -> Response:
    """Forecast one game, as `basketball match --json` does."""
    found = basketball.match(site.basketball, **asked.model_dump(exclude={"explain"}))
    return reply(found.to_dict() | ({"explanation": found.explain()} if asked.explain else {}))


@router.post("/bracket", response_model=answers.Bracket)
def bracket(asked: Tournament, site: Here) -> Response:
    """Each team's chance of reaching each round, given any results."""
    found = _unplayed(site.basketball, asked.season, asked.gender, asked.date)
    for result in asked.results:
        found = found.after(result.winner, result.loser, slot=result.slot)
    return reply(found.to_dict())


@lru_cache(maxsize=16)
def _unplayed(data: Data, season: int | None, gender: str | None, date: str | None) -> Bracket:
    return basketball.bracket(data, season=season, gender=gender, date=date)


@router.get("/ratings")
def strengths(site: Here, gender: Word = None, date: Word = None) -> Response:
    """Every team, strongest first, as `basketball ratings --json` does."""
    return reply(basketball.ratings(site.basketball, gender=gender, date=date).write_json().encode())
