"""The routes behind the operator's password. `server` lets no request reach them without a session."""

import asyncio
import io
import tempfile
import time
from collections.abc import Callable
from datetime import datetime, timedelta, timezone, tzinfo
from functools import partial
from typing import IO
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import msgspec
from aiohttp import web
from msgspec.structs import replace

from formats.archive import zipped
from formats.errors import GazeError
from formats.game import Strictness
from formats.pack import MAX_PACK_BYTES
from formats.phrase import phrase
from formats.settings.file import encode_settings
from formats.switches import Switches
from hub.console import csv_export, reports
from hub.console.admin import Admin
from hub.console.jobs import Jobs
from hub.console.phones import JoiningRoutes
from hub.console.replies import GamesPage, HubStatus
from hub.console.updates import Updates
from hub.core import hosting, orders
from hub.pairing import PairingWindow
from hub.storage.backup import MAX_BACKUP_BYTES
from hub.storage.folder import DataFolder
from hub.storage.mosquitto import broker_files
from system.requests import Request, ask_system
from web import http
from web.http import post

GAMES_A_PAGE = 8
OUTSIDE_BROKER_FOLDER = "/etc/mosquitto/gaze"
_CSV = "text/csv; charset=utf-8"
_ZIP = "application/zip"


def order_routes(admin: Admin, jobs: Jobs, window: PairingWindow) -> list[web.RouteDef]:
    """Those that take a form."""

    def set_strictness(strictness: Strictness) -> None:
        admin.switch(strictness=strictness)

    def allow_hints(allowed: bool) -> None:
        admin.switch(hints_allowed=allowed)

    def allow_sound(allowed: bool) -> None:
        admin.switch(sound_allowed=allowed)

    def erase_name(name: str) -> dict[str, bool]:
        return {"found": jobs.names.erase(name)}

    def switch(said: dict[str, object]) -> None:
        admin.switch(**_checked_switches(said))

    return [
        web.post("/api/switches", http.acting(dict[str, object], switch)),
        post("/api/strictness", set_strictness),
        post("/api/hints", allow_hints),
        post("/api/sound", allow_sound),
        web.post("/api/rooms/end", http.acting(orders.EndGame, admin.order)),
        web.post("/api/rooms/remove", http.acting(orders.RemovePlayer, admin.order)),
        web.post("/api/rounds/seat", http.acting(hosting.SeatRound, jobs.boards.seat_round)),
        web.post("/api/rounds/minutes", http.acting(hosting.SetMinutes, admin.order)),
        web.post("/api/rounds/move", http.acting(hosting.MoveToBoard, admin.order)),
        web.post("/api/rounds/start", http.acting(hosting.StartRound, admin.order)),
        web.post("/api/rounds/pause", http.acting(hosting.PauseRound, admin.order)),
        web.post("/api/rounds/resume", http.acting(hosting.ResumeRound, admin.order)),
        web.post("/api/rounds/bell", http.acting(hosting.RingBell, admin.order)),
        web.post("/api/rounds/reset-totals", http.acting(hosting.ResetTotals, admin.order)),
        web.post("/api/players/level", http.acting(orders.GiveLevel, admin.order)),
        web.post("/api/units/rename", http.acting(orders.RenameUnit, admin.order)),
        web.post("/api/units/identify", http.acting(orders.IdentifyUnit, admin.order)),
        post("/api/units/revoke", jobs.units.revoke),
        post("/api/pairing/open", window.open),
        post("/api/pairing/close", window.close),
        post("/api/pairing/confirm", window.confirm),
        post("/api/pairing/reject", window.reject),
        post("/api/boards/activate", jobs.boards.activate),
        post("/api/boards/set-out", jobs.boards.set_out),
        post("/api/boards/remove", jobs.boards.remove),
        web.post("/api/boards/target", http.acting(orders.SwitchTarget, admin.order)),
        post("/api/names/rename", jobs.names.rename),
        post("/api/names/erase", erase_name),
        post("/api/games/erase", jobs.names.erase_history),
        post("/api/date", jobs.history.set_date),
        post("/api/shutdown", _shut_down),
    ]


class Operator:
    """The routes that have something to say, or a file to give or take."""

    def __init__(
        self,
        admin: Admin,
        data: DataFolder,
        jobs: Jobs,
        window: PairingWindow,
        joining: JoiningRoutes,
        updates: Updates,
    ) -> None:
        self._admin, self._data, self._jobs, self._window, self._joining = admin, data, jobs, window, joining
        self._updates = updates
        self._large_file = asyncio.Lock()  # One at a time, for the sake of the hub's memory.

    def routes(self) -> list[web.RouteDef]:
        return [
            web.get("/api/status", http.getting(self.status)),
            web.post("/api/units/new", self.new_unit),
            web.post("/api/boards/upload", self.upload_board),
            web.get("/api/games", self.games),
            web.get("/api/games.csv", self.games_csv),
            web.get("/api/targets", http.getting(self.targets)),
            web.get("/api/targets.csv", self.targets_csv),
            web.get("/api/backup.zip", self.backup),
            web.get("/api/kept/{name}", self.put_by),
            web.post("/api/restore", self.restore),
            web.get("/api/support.zip", self.support),
            web.get("/api/broker.zip", self.broker),
        ]

    def status(self) -> HubStatus:
        pairing, joining, updates = self._window.status(), self._joining.status(), self._updates.status()
        return replace(self._jobs.health.status(), pairing=pairing, joining=joining, updates=updates)

    async def new_unit(self, _: web.Request) -> web.Response:
        settings = await asyncio.to_thread(self._jobs.units.issue)
        return http.download("gaze.toml", "application/toml", encode_settings(settings))

    async def upload_board(self, request: web.Request) -> web.Response:
        source = repr(request.query["name"][:80]) if "name" in request.query else phrase("The file")
        async with self._large_file:
            buffer = io.BytesIO()
            async for chunk in http.upload(request, MAX_PACK_BYTES, source):
                buffer.write(chunk)
            board = await asyncio.to_thread(self._jobs.boards.add, buffer.getvalue(), source)
        return http.json({"pack": board.pack, "name": board.name})

    async def games(self, request: web.Request) -> web.Response:
        before = http.whole_number(request, "before", 0, 2**53)
        games = await asyncio.to_thread(self._jobs.history.latest_games, GAMES_A_PAGE + 1, before)
        results = [reports.result(number, game, ids=True) for number, game in games[:GAMES_A_PAGE]]
        return http.json(GamesPage(results, more=len(games) > GAMES_A_PAGE))

    async def games_csv(self, request: web.Request) -> web.StreamResponse:
        write = partial(csv_export.write_games, games=self._jobs.history.games(), zone=_zone(request))
        return await self._send_large(request, "gaze-games.csv", _CSV, write)

    def targets(self) -> dict[str, object]:
        return {"targets": list(map(csv_export.figures, self._jobs.history.tallies()))}

    async def targets_csv(self, request: web.Request) -> web.StreamResponse:
        write = partial(csv_export.write_targets, tallies=await asyncio.to_thread(self._jobs.history.tallies))
        return await self._send_large(request, "gaze-targets.csv", _CSV, write)

    async def backup(self, request: web.Request) -> web.StreamResponse:
        """Sent as it is made, since a full disk is just when a backup is wanted."""
        return await self._send_large(request, "gaze-backup.zip", _ZIP, self._jobs.backups.back_up)

    async def put_by(self, request: web.Request) -> web.StreamResponse:
        file = self._data.put_by.by_name().get(request.match_info["name"])
        if file is None:
            raise web.HTTPNotFound
        return web.FileResponse(file, headers=http.attachment(file.name, "application/octet-stream"))

    async def restore(self, request: web.Request) -> web.Response:
        async with self._large_file:
            with tempfile.TemporaryFile(dir=self._data.path) as file:
                async for chunk in http.upload(request, MAX_BACKUP_BYTES, phrase("The file")):
                    file.write(chunk)
                file.flush()
                restored = await asyncio.to_thread(self._jobs.backups.restore, file)
        return http.json(restored, to=request)

    async def support(self, request: web.Request) -> web.Response:
        bundle = await asyncio.to_thread(self._jobs.health.support_bundle)
        return http.download(await self._dated(request, "gaze-support.zip"), _ZIP, bundle)

    async def broker(self, _: web.Request) -> web.Response:
        settings, roster = self._admin.settings, self._admin.roster
        files = broker_files(
            OUTSIDE_BROKER_FOLDER, None, settings.network.broker_port, settings.password, roster
        )
        return http.download("gaze-broker.zip", _ZIP, zipped(files))

    async def _send_large(
        self, request: web.Request, name: str, content_type: str, write: Callable[[IO[bytes]], None]
    ) -> web.StreamResponse:
        async with self._large_file:
            return await http.download_as_written(
                request, await self._dated(request, name), content_type, write
            )

    async def _dated(self, request: web.Request, name: str) -> str:
        """If the request asks for that, and the hub knows the date."""
        offset_s = await asyncio.to_thread(self._admin.ask, lambda hub: hub.unix_offset_s)
        if "dated" not in request.query or offset_s is None:
            return name
        now = datetime.fromtimestamp(offset_s + time.monotonic(), _zone(request))
        return name.replace(".", f"-{now:%Y-%m-%d-%H%M%S}.")


def _checked_switches(said: dict[str, object]) -> dict[str, object]:
    if unknown := said.keys() - Switches.__struct_fields__:
        raise GazeError(f"There is no switch called {min(unknown)!r}.")
    try:
        switches = msgspec.convert(said, Switches)
    except msgspec.ValidationError as error:
        raise GazeError(f"The request is wrong: {error}.") from error
    return {name: getattr(switches, name) for name in said}


def _zone(request: web.Request) -> tzinfo:
    """A browser may know a zone that is newer than this hub, so it sends its offset too."""
    offset_min = http.whole_number(request, "utc_offset_min", -1439, 1439)
    if "zone" in request.query:
        try:
            return ZoneInfo(request.query["zone"])
        except (ZoneInfoNotFoundError, ValueError, OSError) as error:
            if offset_min is None:
                raise GazeError("zone must name a time zone, such as Europe/Paris.") from error
    return timezone(timedelta(minutes=offset_min or 0))


def _shut_down() -> None:
    if not ask_system(Request.POWER_OFF):
        raise GazeError(
            phrase("This hub is not running as an appliance. Stop it where it was started, with Ctrl-C.")
        )
