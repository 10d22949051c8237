"""The page's server, on loopback: its files, and a websocket for each browser."""

import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from aiohttp import WSCloseCode, web

from sim.page.requests import MAX_REQUEST_BYTES
from sim.page.visit import Visit
from sim.table import Table
from web.server import LOOPBACK, file_routes, own_page_only, serve

STATIC = Path(__file__).with_name("static")


@asynccontextmanager
async def serve_page(listener: socket.socket, table: Table) -> AsyncIterator[str]:
    """Yields the page's address."""
    sockets: set[web.WebSocketResponse] = set()

    async def live(request: web.Request) -> web.WebSocketResponse:
        browser = web.WebSocketResponse(max_msg_size=MAX_REQUEST_BYTES, compress=False, timeout=1)
        await browser.prepare(request)
        sockets.add(browser)
        try:
            await Visit(browser, table).run()
        finally:
            sockets.discard(browser)
        return browser

    app = web.Application(middlewares=[own_page_only])
    app.add_routes([*file_routes(STATIC, {"/": "index.html"}), web.get("/live", live)])
    async with serve(app, listener):
        try:
            yield f"http://{LOOPBACK}:{listener.getsockname()[1]}/"
        finally:
            for browser in list(sockets):
                await browser.close(code=WSCloseCode.GOING_AWAY)
