"""The page's server, on loopback: its files, and a websocket for each browser."""

import errno
import os
import socket
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from pathlib import Path

from aiohttp import WSCloseCode, web

from formats.errors import GazeError
from sim.broker import LOOPBACK
from sim.page.requests import MAX_REQUEST_BYTES
from sim.page.visit import Visit
from sim.table import Table

STATIC = Path(__file__).with_name("static")
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; frame-ancestors 'none'",
    "Cache-Control": "no-cache",
}
_OWN_HOSTS = (LOOPBACK, "localhost")


def listen(port: int) -> socket.socket:
    try:
        return socket.create_server((LOOPBACK, port))
    except OSError as error:
        cause = "it is taken" if error.errno == errno.EADDRINUSE else os.strerror(error.errno or 0).lower()
        raise GazeError(f"Cannot listen on port {port}: {cause}. Choose another with --port.") from error


@asynccontextmanager
async def serve_page(listener: socket.socket, table: Table) -> AsyncIterator[str]:
    """Yields the page's address."""
    sockets: set[web.WebSocketResponse] = set()

    async def index(_: web.Request) -> web.FileResponse:
        return web.FileResponse(STATIC / "index.html")

    async def live(request: web.Request) -> web.WebSocketResponse:
        browser = web.WebSocketResponse(max_msg_size=MAX_REQUEST_BYTES, compress=False, timeout=1)
        await browser.prepare(request)
        sockets.add(browser)
        try:
            await Visit(browser, table).run()
        finally:
            sockets.discard(browser)
        return browser

    app = web.Application(middlewares=[_gate])
    app.add_routes([web.get("/", index), web.get("/live", live), web.static("/static", STATIC)])
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
    await runner.setup()
    try:
        await web.SockSite(runner, listener).start()
        yield f"http://{LOOPBACK}:{listener.getsockname()[1]}/"
    finally:
        for browser in list(sockets):
            await browser.close(code=WSCloseCode.GOING_AWAY)
        await runner.cleanup()


@web.middleware
async def _gate(
    request: web.Request, handler: Callable[[web.Request], Awaitable[web.StreamResponse]]
) -> web.StreamResponse:
    """Any site that the player has open could otherwise reach the websocket, and so their webcam."""
    origin = request.headers.get("Origin", f"http://{request.host}")
    if request.host.partition(":")[0] not in _OWN_HOSTS or origin != f"http://{request.host}":
        raise web.HTTPForbidden(text="The table is open to its own page only, at 127.0.0.1 or localhost.")
    response = await handler(request)
    if not response.prepared:
        response.headers.update(_HEADERS)
        if request.path.endswith(".js"):
            response.content_type = "text/javascript"  # Windows may guess a type that modules refuse.
    return response
