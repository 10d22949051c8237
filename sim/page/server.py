"""The page's server, on loopback: its files, words and pictures, and a websocket for each browser."""

import asyncio
import logging
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from aiohttp import WSCloseCode, web

from formats.image import thumbnail
from phones import routes as phone_routes
from sim.page.requests import MAX_REQUEST_BYTES
from sim.page.visit import Visit
from sim.table import Table
from web import http
from web.door import Door, guards
from web.language import language_of, words_route
from web.server import LOOPBACK, file_routes, serve

log = logging.getLogger(__name__)

STATIC = Path(__file__).with_name("static")


@asynccontextmanager
async def serve_page(listener: socket.socket, table: Table) -> AsyncIterator[str]:
    """Yields the page's address."""
    visits: dict[web.WebSocketResponse, Visit] = {}

    async def live(request: web.Request) -> web.WebSocketResponse:
        """A page that is reloaded names the unit that it had. A new one gets one that nobody holds."""
        browser = web.WebSocketResponse(max_msg_size=MAX_REQUEST_BYTES, compress=False, timeout=1)
        await browser.prepare(request)
        held, had = (
            {visit.followed for one, visit in visits.items() if not one.closed},
            request.query.get("unit"),
        )
        place = min(table.people, key=lambda place: (str(place) != had, place in held), default=0)
        visits[browser] = Visit(browser, table, place, language_of(request).code)
        try:
            # The names of those who were here first are not a newcomer's to change.
            if place not in held:
                await asyncio.to_thread(table.name_units, language_of(request), place if held else None)
            await visits[browser].run()
        finally:
            del visits[browser]
        return browser

    async def picture(request: web.Request) -> web.Response:
        packs = {pack.hash: pack for unit in table.units if (pack := unit.loop.showing[1])}
        pack, target = packs.get(request.match_info["pack"]), request.match_info["target"]
        if pack is None or target not in pack.targets:
            raise web.HTTPNotFound
        return http.picture(await asyncio.to_thread(thumbnail, pack.picture(target), phone_routes.PICTURE_PX))

    app = web.Application(middlewares=[*guards(Door.inherited()), http.answering_errors(log)])
    app.add_routes(
        [
            *file_routes(STATIC, {"/": "index.html"}, phone_routes.STATIC),
            web.get("/live", live),
            words_route(),
            web.get("/pictures/{pack}/{target}", picture),
        ]
    )
    async with serve(app, listener):
        try:
            yield f"http://{LOOPBACK}:{listener.getsockname()[1]}/"
        finally:
            for browser in list(visits):
                await browser.close(code=WSCloseCode.GOING_AWAY)
