"""The ASGI application: the page at `/`, and the protocol at `POST /v1`."""

from __future__ import annotations

import asyncio
import ipaddress
import mimetypes
from collections.abc import Collection, Coroutine
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import anyio
from starlette.applications import Starlette
from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tablic.protocol import json_lines
from tablic.protocol.request import Fields
from tablic.web.workers import Caps, Refusal, Workers
from tablic_core.errors import ArgumentError, TablicError, shown

PAGE = Path(__file__).with_name("page")

_UPLOAD_SECONDS = 5
# A static site that was once on this address would answer for the server, from its service worker. The browser
# fetches this as that worker's update, and it removes itself and loads the server's page.
_EVICTOR = """\
oninstall = () => skipWaiting();
onactivate = (event) =>
  event.waitUntil(
    registration.unregister().then(() => clients.matchAll()).then((tabs) => {
      for (const tab of tabs) tab.navigate(tab.url.split("#")[0]);
    }),
  );
"""
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; "
        "connect-src 'self'; manifest-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


def make_app(caps: Caps, own_names: Collection[str], allowed_hosts: Collection[str]) -> ASGIApp:
    """The server may be reached by its addresses and `own_names`, and by `allowed_hosts` through a proxy too."""
    mimetypes.add_type("text/javascript", ".js")  # Some Windows registries call it plain text, which no browser runs.
    workers = Workers(caps)

    async def protocol(request: Request) -> Response:
        fields: Fields = {}
        try:
            body = await _body_of(request)
            with suppress(TablicError, UnicodeDecodeError):
                fields = json_lines.read_object(body.decode("utf-8-sig"))
            workers.check(fields)
            return Response(await _while_connected(request, workers.answer(body)), media_type="application/json")
        except Refusal as refusal:
            return _refused(refusal, fields)
        except ClientDisconnect:
            return Response(status_code=400)

    async def carrier(request: Request) -> Response:
        return JSONResponse({"url": "v1"})

    async def evictor(request: Request) -> Response:
        return Response(_EVICTOR, media_type="text/javascript")

    routes = [
        Route("/v1", protocol, methods=["POST"]),
        Route("/carrier.json", carrier),
        Route("/service-worker.js", evictor),
        Mount("/", StaticFiles(directory=PAGE, html=True)),
    ]
    if unreadable := [host for host in allowed_hosts if not _name_in(host)]:
        raise ArgumentError(f"--allow-host takes a name such as cards.example, not {shown(unreadable[0])}")
    allowed = set(map(_name_in, allowed_hosts))
    return _guarded(Starlette(routes=routes), {*map(str.lower, own_names), *allowed}, allowed)


def _name_in(address: str) -> str:
    """The host's name as a browser sends it, without any scheme, port or path, or else nothing."""
    try:
        return (urlsplit(address if "//" in address else f"//{address}").hostname or "").encode("idna").decode()
    except ValueError:
        return ""


def _guarded(app: ASGIApp, names: Collection[str], allowed: Collection[str]) -> ASGIApp:
    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = _stranger(Headers(scope=scope), names, allowed)
        await (app if refusal is None else _refused(refusal, {}))(scope, receive, send_with_headers)

    return guarded


def _stranger(headers: Headers, names: Collection[str], allowed: Collection[str]) -> Refusal | None:
    """Keeps out the pages of other sites, also of one that has pointed its own name at this machine."""
    host, origin = headers.get("host", ""), headers.get("origin")
    try:
        if (name := urlsplit(f"//{host}").hostname or "") not in names:
            ipaddress.ip_address(name)
    except ValueError:
        return Refusal(403, "forbidden", f"this server is not known as {shown(host)}; see --allow-host")
    # A proxy may put its own idea of the host in place of the browser's, and leaves the origin as it is.
    if origin is not None and origin not in (f"http://{host}", f"https://{host}") and _name_in(origin) not in allowed:
        return Refusal(403, "forbidden", f"a page from {shown(origin)} may not use this server; see --allow-host")
    return None


async def _body_of(request: Request) -> bytes:
    body = b""
    with anyio.move_on_after(_UPLOAD_SECONDS):
        async for chunk in request.stream():
            body += chunk
            if len(body) > json_lines.MAX_LINE:
                raise Refusal(413, "format", f"the request is longer than {json_lines.MAX_LINE:,} bytes")
        return body
    raise Refusal(408, "limit", f"the request did not arrive within {_UPLOAD_SECONDS} s")


async def _while_connected(request: Request, work: Coroutine[Any, Any, bytes]) -> bytes:
    """A client stops its request by hanging up."""
    reply, hang_up = asyncio.ensure_future(work), asyncio.ensure_future(request.receive())
    try:
        await asyncio.wait([reply, hang_up], return_when=asyncio.FIRST_COMPLETED)
        if not reply.done():
            raise ClientDisconnect
        return reply.result()
    finally:
        reply.cancel()
        hang_up.cancel()
        await asyncio.wait([reply])  # Until its process is gone.


def _refused(refusal: Refusal, request: Fields) -> Response:
    reply: Fields = {"error": str(refusal), "kind": refusal.kind}
    with suppress(KeyError, TablicError):
        reply = {"id": json_lines.checked_id(request["id"]), **reply}
    headers = {"Retry-After": "1"} if refusal.kind == "busy" else None
    return Response(json_lines.dump(reply), refusal.status, headers, "application/json")
