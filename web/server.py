"""Serving a page: its port, its files, and the headers that keep other sites out of it."""

import errno
import logging
import os
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from aiohttp import web
from aiohttp.typedefs import Handler

from formats.errors import GazeError
from formats.invitation import invitation_svg

LOOPBACK = "127.0.0.1"

_CANNOT_LISTEN = "Cannot listen on port {port}: {cause}. Choose another with --port."
_SHARED_FILES = Path(__file__).with_name("static")
# Not left to `mimetypes`, which on Windows asks a registry that often has JavaScript wrong.
_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' blob:; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}


def listen(host: str | None, port: int, refusal: str = _CANNOT_LISTEN) -> socket.socket:
    """With no `host`, on every interface. Port 0 takes a free one."""
    try:
        family = socket.AF_INET6 if host == "::1" else socket.AF_INET
        return socket.create_server((host or "", port), family=family)
    except OSError as error:
        if error.errno == errno.EADDRNOTAVAIL:
            raise GazeError(f"{host} is not an address of this computer.") from error
        cause = "it is taken" if error.errno == errno.EADDRINUSE else os.strerror(error.errno or 0).lower()
        raise GazeError(refusal.format(port=port, cause=cause)) from error


def file_routes(folder: Path, pages: dict[str, str], *borrowed: Path) -> list[web.RouteDef]:
    """`pages` maps a path to its file. /static has the folder's files, the shared and the `borrowed`.

    Scripts import those by their paths on disk, so they are also at /web/static and its like.
    A page is served at its own path alone, so that whatever guards that path guards the page.
    """

    def route(path: str, *folders: Path) -> web.RouteDef:
        files = {file.name: file for one in folders for file in one.iterdir() if file.suffix in _TYPES}

        async def send(request: web.Request) -> web.Response:
            file = files.get(pages.get(path) or request.match_info["name"])
            if file is None or (file.suffix == ".html" and path not in pages):
                raise web.HTTPNotFound
            return web.Response(body=file.read_bytes(), content_type=_TYPES[file.suffix], charset="utf-8")

        return web.get(path, send)

    async def invite(_: web.Request) -> web.Response:
        return web.Response(text=invitation_svg(), content_type=_TYPES[".svg"])

    imported = (_SHARED_FILES, *borrowed)
    return [
        web.get("/static/invitation.svg", invite),
        *(route(path, *imported, folder) for path in (*pages, "/static/{name}")),
        *(route(f"/{one.parent.name}/static/{{name}}", one) for one in imported),
    ]


@web.middleware
async def own_page_only(request: web.Request, handler: Handler) -> web.StreamResponse:
    """For a server on loopback with no password, which any site open in the browser could otherwise reach."""
    origin = request.headers.get("Origin", f"http://{request.host}")
    if request.host.partition(":")[0] not in (LOOPBACK, "localhost") or origin != f"http://{request.host}":
        raise web.HTTPForbidden(text="This server is open to its own page only, at 127.0.0.1 or localhost.")
    return await handler(request)


@asynccontextmanager
async def serve(app: web.Application, listener: socket.socket) -> AsyncIterator[web.AppRunner]:
    """Yields the runner, to which a site with TLS can be added."""
    app.on_response_prepare.append(_add_headers)
    # aiohttp's own log quotes a malformed request, with whatever password was in it.
    quiet = logging.Logger("aiohttp", logging.CRITICAL)
    runner = web.AppRunner(
        app, access_log=None, logger=quiet, keepalive_timeout=60, shutdown_timeout=1, auto_decompress=False
    )
    await runner.setup()
    try:
        await web.SockSite(runner, listener).start()
        yield runner
    finally:
        await runner.cleanup()


async def _add_headers(_: web.Request, response: web.StreamResponse) -> None:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
