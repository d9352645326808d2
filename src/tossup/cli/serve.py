"""The command that starts the web app."""

import os
import secrets
import socket
from pathlib import Path
from typing import Annotated

import typer

from tossup.cli.shell import working
from tossup.common.errors import InputError

_LEAST_TOKEN = 12


def serve(
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="0 takes any free port.")] = 8000,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="0.0.0.0 lets other machines in.")
    ] = "127.0.0.1",
    basketball: Annotated[
        Path | None, typer.Option(metavar="PATH", help="Kaggle's folder or zip, for the bracket.")
    ] = None,
    model: Annotated[
        str | None, typer.Option(metavar="NAME", help="builtin, trained or a model file.")
    ] = None,
    workers: Annotated[int, typer.Option(metavar="N", min=1, max=64, help="Processes to run.")] = 1,
    token: Annotated[
        str | None,
        typer.Option(
            metavar="TEXT", envvar="TOSSUP_TOKEN", help="Needed to write. Off loopback, one is made up."
        ),
    ] = None,
    allow_origin: Annotated[
        list[str] | None,
        typer.Option(metavar="URL", help="A site whose pages may read the API. Can be repeated."),
    ] = None,
) -> None:
    """Run the web app and its JSON API.

    Example: tossup serve --port 8000 --basketball mania.zip
    """
    import msgspec
    import uvicorn
    from uvicorn.supervisors import Multiprocess

    from tossup.web.app import SETTINGS_VARIABLE
    from tossup.web.guards import is_loopback
    from tossup.web.site import Settings, Site

    made_up = None if token is not None or is_loopback(host) else secrets.token_urlsafe(18)
    origins = tuple(each.rstrip("/") for each in allow_origin or ())
    settings = Settings(model, str(basketball) if basketball else None, token or made_up, origins)
    with working():
        if token is not None and not (len(token) >= _LEAST_TOKEN and token.isascii() and token.isprintable()):
            raise InputError(f"That token will not do. Give at least {_LEAST_TOKEN} ASCII characters.")
        site = Site(settings)  # whatever is wrong with the files is said here, and once
        if basketball:
            site.basketball.league(None)
        listener = _listen(host, port)
        site.warm_up()
    name = f"[{host}]" if ":" in host else host
    print(f"tossup is at http://{name}:{listener.getsockname()[1]}  (Ctrl-C stops it)", flush=True)
    if made_up:
        print(f"Scoring a match needs this token: {made_up}", flush=True)

    os.environ[SETTINGS_VARIABLE] = msgspec.json.encode(settings).decode()
    config = uvicorn.Config(
        "tossup.web.app:worker", factory=True, workers=workers, log_level="warning", access_log=False
    )
    if workers == 1:
        uvicorn.Server(config).run([listener])
    else:
        Multiprocess(config, [listener]).run()


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such address"
        raise InputError(
            f"Cannot listen on {host} port {port}: {cause}. Give another --port or --host."
        ) from None
