"""What one server was started with, and what its workers load from that."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Annotated

import msgspec
from fastapi import Depends, Request, Response

from tossup import basketball, cricket
from tossup.common.errors import InputError
from tossup.cricket.formats import T20
from tossup.cricket.model import Model
from tossup.cricket.scoring.folder import Folder
from tossup.web.queue import Queue

if TYPE_CHECKING:
    from tossup.basketball.data.league import Data


@dataclass(frozen=True)
class Settings:
    model: str | None = None
    basketball: str | None = None  # Kaggle's folder or zip
    token: str | None = None  # without one, the server answers only to loopback's names
    allow_origins: tuple[str, ...] = ()  # sites whose pages may read


class NotHereError(InputError):
    """The server was not given what the request needs."""


class Site:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.model: Model = cricket.load_model(settings.model)
        self.scored = Folder(self.model)
        self.queue = Queue()

    @cached_property
    def basketball(self) -> Data:
        if self.settings.basketball is None:
            raise NotHereError(
                "This server has no basketball. Start it with --basketball and Kaggle's folder or zip."
            )
        return basketball.load(self.settings.basketball)

    def warm_up(self) -> None:
        """Read the ratings and the commonest tables, so that the first visitor does not wait for them."""
        gender, format_ = min(
            (each.split() for each in self.model.about.covers), key=lambda kind: kind[1] != T20.name
        )
        cricket.live(score="0/0", overs=0, gender=gender, format=format_, model=self.model).to_dict()


async def _site(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


Here = Annotated[Site, Depends(_site)]


def reply(content: object, status: int = 200, headers: dict[str, str] | None = None) -> Response:
    """JSON as it stands. A `Response` skips FastAPI's second, slow, pass over the data."""
    body = content if isinstance(content, bytes) else msgspec.json.encode(content)
    return Response(body, status, headers, "application/json")
