"""The routes that need no operator: the pages themselves, the scoreboard, and packs for paired units."""

import asyncio
import time
from collections.abc import Callable
from pathlib import Path

from aiohttp import web

from formats.image import thumbnail
from formats.pack import PackError
from formats.phrase import phrase
from hub.console import reports
from hub.console.admin import Admin
from hub.console.auth import basic_credential, unknown_unit
from hub.console.history import History
from hub.console.replies import BestTimes, Scoreboard
from hub.core.hub import Hub
from hub.storage.folder import DataFolder
from web import http
from web.language import words_route
from web.server import file_routes

STATIC = Path(__file__).with_name("static")
_PAGES = {"/": "scoreboard.html", "/console": "console.html", "/card": "card.html"}

SCOREBOARD_FRESH_S = 0.25  # However many are watching, the hub's loop is asked no more often.
BEST_TIMES_FRESH_S = 1.0
THUMBNAIL_PX = 192
KEPT_THUMBNAILS_BYTES = 16 << 20


class Public:
    def __init__(
        self, admin: Admin, data: DataFolder, history: History, is_operator: Callable[[web.Request], bool]
    ) -> None:
        self._admin, self._data, self._history, self._is_operator = admin, data, history, is_operator
        self._scoreboard: Scoreboard | None = None
        self._stale_at_s = 0.0
        self._best: list[BestTimes] = []
        self._best_midnight: int | None = None
        self._best_stale_at_s = 0.0
        self._asking, self._timing, self._drawing = asyncio.Lock(), asyncio.Lock(), asyncio.Lock()
        self._drawn: dict[str, dict[str, bytes]] = {}

    def routes(self) -> list[web.RouteDef]:
        return [
            *file_routes(STATIC, _PAGES),
            words_route(self._admin.settings.language),
            web.get("/api/scoreboard", self.scoreboard),
            web.get("/api/best-times", self.best_times),
            web.get("/pictures/{pack}/{target}", self.picture),
            web.get("/packs/{pack}", self.pack),
        ]

    async def scoreboard(self, _: web.Request) -> web.Response:
        return http.json(await self._fresh_scoreboard())

    async def best_times(self, request: web.Request) -> web.Response:
        """Whoever asks for another day waits, so that the history is read no more often."""
        midnight = http.whole_number(request, "midnight_unix_s", -(2**33), 2**33)
        async with self._timing:
            fresh_for_s = self._best_stale_at_s - time.monotonic()
            if fresh_for_s <= 0 or midnight != self._best_midnight:
                await asyncio.sleep(max(0.0, fresh_for_s))
                self._best = reports.best_times(await asyncio.to_thread(self._history.best_times, midnight))
                self._best_midnight, self._best_stale_at_s = midnight, time.monotonic() + BEST_TIMES_FRESH_S
            return http.json({"lists": self._best})

    async def picture(self, request: web.Request) -> web.Response:
        """Anyone may see the pictures that are on the scoreboard."""
        if not self._is_operator(request):
            rooms = (await self._fresh_scoreboard()).rooms
            shown = {find.picture for room in rooms for p in room.players for find in p.finds}
            if request.path not in shown:
                raise http.Refusal(401, phrase("Sign in first."))
        try:
            async with self._drawing:
                thumbnails = await asyncio.to_thread(self._thumbnails, request.match_info["pack"])
            body = thumbnails[request.match_info["target"]]
        except (PackError, KeyError):
            raise web.HTTPNotFound from None
        return http.picture(body)

    async def pack(self, request: web.Request) -> web.StreamResponse:
        if not self._admin.roster.admits(*basic_credential(request)):
            raise unknown_unit()
        path = await asyncio.to_thread(self._data.packs.path, request.match_info["pack"])
        if path is None:
            raise web.HTTPNotFound
        return web.FileResponse(path, headers={"Content-Type": "application/zip"})

    async def _fresh_scoreboard(self) -> Scoreboard:
        async with self._asking:
            if self._scoreboard is None or time.monotonic() >= self._stale_at_s:
                self._scoreboard = await asyncio.to_thread(self._admin.ask, self._read_scoreboard)
                self._stale_at_s = time.monotonic() + SCOREBOARD_FRESH_S
            return self._scoreboard

    def _read_scoreboard(self, hub: Hub) -> Scoreboard:
        return reports.scoreboard(hub, self._data.database.games(4 * reports.RECENT_RESULTS))

    def _thumbnails(self, pack_hash: str) -> dict[str, bytes]:
        drawn = self._drawn
        if pack_hash not in drawn:
            if sum(len(png) for pngs in drawn.values() for png in pngs.values()) > KEPT_THUMBNAILS_BYTES:
                drawn.clear()
            with self._data.storing:
                pack = self._data.packs.open(pack_hash)
                drawn[pack_hash] = {one: thumbnail(pack.picture(one), THUMBNAIL_PX) for one in pack.targets}
        return drawn[pack_hash]
