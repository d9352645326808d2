"""Who may ask, who may write, and how much they may send."""

import ipaddress
import json
import secrets

from fastapi import HTTPException, Request, Response
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tossup.web.site import Here

MAX_BODY_BYTES = 4 * 2**20
_TOO_LARGE = f"The request is over the limit of {MAX_BODY_BYTES // 2**20} MB. Send it in parts."
_PROXIED = ("forwarded", "x-forwarded-for", "x-real-ip")


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def refusal(status: int, message: str) -> Response:
    return Response(json.dumps({"detail": message}), status, media_type="application/json")


class Gate:
    """Refuses a large body before it is read, and with `local_only` any host name but loopback's.

    Another site can point its own name at 127.0.0.1, and a browser then takes this server for that site.
    """

    def __init__(self, app: ASGIApp, local_only: bool) -> None:
        self.app, self.local_only = app, local_only

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        headers, received = Headers(scope=scope), 0

        async def counted() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > MAX_BODY_BYTES:
                raise HTTPException(413, _TOO_LARGE)
            return message

        app = self.app
        if self.local_only and not is_loopback(_host_name(headers.get("host", ""))):
            app = refusal(400, "This server answers only to localhost. For another name, give it a --token.")
        elif int(headers.get("content-length", 0)) > MAX_BODY_BYTES:
            app = refusal(413, _TOO_LARGE)
        return await app(scope, counted, send)


def _host_name(host: str) -> str:
    return (host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]).lower()


async def may_write(request: Request, site: Here) -> None:
    headers, token = request.headers, site.settings.token
    if _from_another_site(headers):
        raise HTTPException(403, "Another site's page cannot write here. Use this server's own.")
    if token is None:
        if not _is_local_client(request):
            raise HTTPException(403, "Writing from another machine needs a server started with --token.")
    elif not secrets.compare_digest(headers.get("authorization", "").encode(), f"Bearer {token}".encode()):
        raise HTTPException(
            401,
            'Writing needs this server\'s token. Send the header "Authorization: Bearer TOKEN".',
            {"WWW-Authenticate": "Bearer"},
        )


async def require_local_client(request: Request) -> None:
    """For deletion. The token is shared with remote scorers and sent in plain text, so it is not enough."""
    if not (_is_local_client(request) and is_loopback(_host_name(request.headers.get("host", "")))):
        raise HTTPException(403, "Stored matches can be removed only from the server's own machine.")


def _is_local_client(request: Request) -> bool:
    is_proxied = any(header in request.headers for header in _PROXIED)
    return request.client is not None and is_loopback(request.client.host) and not is_proxied


def _from_another_site(headers: Headers) -> bool:
    """Browsers say where a request comes from, and a page cannot alter that. Programs say nothing."""
    if "sec-fetch-site" in headers:
        return headers["sec-fetch-site"] not in ("same-origin", "none")
    return "origin" in headers and headers["origin"].partition("://")[2] != headers.get("host")
