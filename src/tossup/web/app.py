"""The application: its routes, its guards, and how an error becomes an answer."""

import gc
import logging
import multiprocessing
import os
import threading
from pathlib import Path
from typing import Any

import msgspec
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.cors import CORSMiddleware
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException

from tossup import __version__
from tossup.common.errors import InputError, TossupError
from tossup.common.files import home
from tossup.cricket.data.removal import UnknownMatchError
from tossup.cricket.scoring.folder import ChangedError, NoSuchMatchError
from tossup.web import answers, basketball_api, cricket_api, pages, scoring_api
from tossup.web.guards import Gate, refusal
from tossup.web.site import NotHereError, Settings, Site

SETTINGS_VARIABLE = "TOSSUP_SERVE"
_STATUS = {NoSuchMatchError: 404, UnknownMatchError: 404, NotHereError: 404, ChangedError: 409}
_BAD_INPUT = 422


def create_app(settings: Settings | None = None) -> FastAPI:
    site = Site(settings or Settings())

    app = FastAPI(
        title="tossup",
        version=__version__,
        summary="Cricket and basketball forecasts.",
        docs_url=None,  # both of FastAPI's pages load scripts from other sites
        redoc_url=None,
        responses={_BAD_INPUT: {"model": answers.Problem, "description": "Bad input"}},
    )
    app.state.site = site
    for module in (cricket_api, scoring_api, basketball_api, pages):
        app.include_router(module.router)
    app.mount("/static", _Revalidated(directory=Path(__file__).with_name("static")))
    for kind in (TossupError, OSError, RequestValidationError, HTTPException):
        app.add_exception_handler(kind, _refuse)
    app.add_middleware(Gate, local_only=site.settings.token is None)
    if origins := site.settings.allow_origins:
        app.add_middleware(CORSMiddleware, allow_origins=origins, allow_methods=["GET", "POST"])
    return app


def worker() -> FastAPI:
    """The app of each process that `tossup serve` starts."""
    threading.Thread(target=_exit_with_supervisor, daemon=True).start()
    app = create_app(msgspec.json.decode(os.environ[SETTINGS_VARIABLE], type=Settings))
    app.state.site.warm_up()
    gc.freeze()  # or each full collection would walk all that is loaded, and stall a request
    return app


def _exit_with_supervisor() -> None:
    """End this worker when the process that started it is killed, so that the port is released."""
    if (supervisor := multiprocessing.parent_process()) is not None:
        supervisor.join()
        os._exit(1)  # every write is atomic, so a request in progress loses nothing


class _Revalidated(StaticFiles):
    """A browser asks each time, so that an upgrade never leaves it with a mix of old and new modules."""

    def file_response(self, *args: Any, **options: Any) -> Response:
        response = super().file_response(*args, **options)
        response.headers["Cache-Control"] = "no-cache"
        return response


async def _refuse(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        status, message = error.status_code, error.detail
    elif isinstance(error, RequestValidationError):
        status, message = _BAD_INPUT, _sentence(error)
    elif isinstance(error, InputError) and not isinstance(error.__cause__, OSError):
        status, message = _STATUS.get(type(error), _BAD_INPUT), str(error).replace(str(home()), "TOSSUP_HOME")
    else:  # the server's own files are at fault, and their paths are for its log
        logging.getLogger("uvicorn.error").error("%s", error)
        status, message = 503, "The server cannot use its own files, and nothing was changed. See its log."
    is_api = request.url.path.startswith("/api/")
    response = refusal(status, message) if is_api else pages.page("error", status, message=message)
    response.headers.update(getattr(error, "headers", None) or {})
    return response


def _sentence(error: RequestValidationError) -> str:
    first = error.errors()[0]
    # Where a field may have several types, pydantic names each that it tried.
    parts = [str(each) for each in first["loc"][1:]]
    field = ".".join(
        each[:60] for each in parts if "[" not in each and each not in ("constrained-str", "str")
    )
    if first["type"] == "json_invalid":
        return f"The body is not valid JSON, at character {field}. Send one JSON object."
    if not field:
        return 'The body must be a JSON object, sent with "Content-Type: application/json".'
    if first["type"] in ("extra_forbidden", "unexpected_keyword_argument"):
        return f'There is no field "{field}". The fields are listed at /api.'
    if first["type"] == "missing":
        return f'No "{field}" given. The fields are listed at /api.'
    return f'The field "{field}" cannot be used. {first["msg"]}.'
