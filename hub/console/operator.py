"""The routes behind the operator's password. `server` lets no request reach them without a session."""

import asyncio
import io
import tempfile
import time
from collections.abc import Callable
from dataclasses import asdict
from datetime import datetime, timedelta, timezone, tzinfo
from functools import partial
from typing import IO, Annotated
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from aiohttp import web
from msgspec import Meta, Struct

from formats.errors import GazeError
from formats.game import Strictness
from formats.pack import MAX_PACK_BYTES
from formats.phrase import phrase
from formats.settings.file import encode_settings
from hub.console import backups, csv_export, reports
from hub.console.admin import Admin
from hub.console.names import PlayerNames
from hub.console.phones import PhoneRoutes
from hub.console.support import RecentLog, full_status, support_bundle, zipped
from hub.core import orders
from hub.pairing import PairingWindow
from hub.storage.backup import MAX_BACKUP_BYTES
from hub.storage.mosquitto import broker_files
from system.requests import Request, ask_system
from web import http

GAMES_A_PAGE = 8
OUTSIDE_BROKER_FOLDER = "/etc/mosquitto/gaze"
_CSV = "text/csv; charset=utf-8"
_ZIP = "application/zip"


class _Date(Struct):
    unix_s: Annotated[float, Meta(ge=1.6e9, le=2**32)]


class _Strictness(Struct):
    strictness: Strictness


class _Allowed(Struct):
    allowed: bool


class _Expire(Struct):
    expire: bool


class _Pack(Struct):
    pack: str


class _Code(Struct):
    code: str


class _Name(Struct):
    name: str


class Operator:
    def __init__(
        self,
        admin: Admin,
        window: PairingWindow,
        recent_log: RecentLog,
        phones: PhoneRoutes,
        names: PlayerNames,
    ) -> None:
        self._phones, self._names = phones, names
        self._admin, self._window, self._recent_log = admin, window, recent_log
        self._large_file = asyncio.Lock()  # One at a time, for the sake of the hub's memory.

    def routes(self) -> list[web.RouteDef]:
        admin, window, names = self._admin, self._window, self._names
        return [
            web.get("/api/status", self.status),
            web.post("/api/date", http.acting(_Date, lambda date: admin.set_date(date.unix_s))),
            web.post("/api/units/rename", http.acting(orders.RenameUnit, admin.order)),
            web.post("/api/units/identify", http.acting(orders.IdentifyUnit, admin.order)),
            web.post(
                "/api/units/revoke", http.acting(orders.RevokeUnit, lambda said: admin.revoke_unit(said.unit))
            ),
            web.post("/api/units/new", self.new_unit),
            web.post("/api/pairing/open", http.acting(dict, lambda _: window.open())),
            web.post("/api/pairing/close", http.acting(dict, lambda _: window.close())),
            web.post("/api/pairing/confirm", http.acting(_Code, lambda said: window.confirm(said.code))),
            web.post("/api/pairing/reject", http.acting(_Code, lambda said: window.reject(said.code))),
            web.post("/api/rooms/end", http.acting(orders.EndGame, admin.order)),
            web.post("/api/rooms/remove", http.acting(orders.RemovePlayer, admin.order)),
            web.post(
                "/api/strictness",
                http.acting(_Strictness, lambda said: admin.switch(strictness=said.strictness)),
            ),
            web.post(
                "/api/hints", http.acting(_Allowed, lambda said: admin.switch(hints_allowed=said.allowed))
            ),
            web.post(
                "/api/sound", http.acting(_Allowed, lambda said: admin.switch(sound_allowed=said.allowed))
            ),
            web.post(
                "/api/phones/typing",
                http.acting(_Allowed, lambda said: admin.switch(typing_allowed=said.allowed)),
            ),
            web.post("/api/boards/upload", self.upload_board),
            web.post(
                "/api/boards/activate", http.acting(_Pack, lambda said: admin.activate_board(said.pack))
            ),
            web.post("/api/boards/remove", http.acting(_Pack, lambda said: admin.remove_board(said.pack))),
            web.post("/api/boards/target", http.acting(orders.SwitchTarget, admin.order)),
            web.post(
                "/api/names/rename",
                http.acting(orders.RenameUnit, lambda said: names.rename(said.unit, said.name)),
            ),
            web.post("/api/names/erase", self.erase_name),
            web.post(
                "/api/names/expiry", http.acting(_Expire, lambda said: admin.switch(names_expire=said.expire))
            ),
            web.post("/api/games/erase", http.acting(dict, lambda _: names.erase_history())),
            web.get("/api/games", self.games),
            web.get("/api/games.csv", self.games_csv),
            web.get("/api/targets", self.targets),
            web.get("/api/targets.csv", self.targets_csv),
            web.get("/api/backup.zip", self.backup),
            web.get("/api/kept/{name}", self.kept),
            web.post("/api/restore", self.restore),
            web.get("/api/support.zip", self.support),
            web.get("/api/broker.zip", self.broker),
            web.post("/api/shutdown", http.acting(dict, lambda _: _shut_down())),
        ]

    async def status(self, request: web.Request) -> web.Response:
        status = await asyncio.to_thread(full_status, self._admin)
        joining = await asyncio.to_thread(self._phones.status)
        return http.json(status | {"pairing": asdict(self._window.status()), "joining": joining}, to=request)

    async def new_unit(self, _: web.Request) -> web.Response:
        settings = await asyncio.to_thread(self._admin.issue_unit)
        return http.download("gaze.toml", "application/toml", encode_settings(settings))

    async def upload_board(self, request: web.Request) -> web.Response:
        source = repr(request.query["name"][:80]) if "name" in request.query else phrase("The file")
        async with self._large_file:
            buffer = io.BytesIO()
            async for chunk in http.upload(request, MAX_PACK_BYTES, source):
                buffer.write(chunk)
            board = await asyncio.to_thread(self._admin.add_board, buffer.getvalue(), source)
        return http.json({"pack": board.pack, "name": board.name})

    async def erase_name(self, request: web.Request) -> web.Response:
        said = await http.form(request, _Name)
        return http.json({"found": await asyncio.to_thread(self._names.erase, said.name)})

    async def games(self, request: web.Request) -> web.Response:
        before = http.whole_number(request, "before", 0, 2**53)
        games = await asyncio.to_thread(self._admin.latest_games, GAMES_A_PAGE + 1, before)
        results = [reports.result(number, game, ids=True) for number, game in games[:GAMES_A_PAGE]]
        return http.json({"games": results, "more": len(games) > GAMES_A_PAGE})

    async def games_csv(self, request: web.Request) -> web.StreamResponse:
        write = partial(csv_export.write_games, games=self._admin.games(), zone=_zone(request))
        return await self._send_large(request, "gaze-games.csv", _CSV, write)

    async def targets(self, _: web.Request) -> web.Response:
        return http.json(
            {"targets": list(map(csv_export.figures, await asyncio.to_thread(self._admin.tallies)))}
        )

    async def targets_csv(self, request: web.Request) -> web.StreamResponse:
        write = partial(csv_export.write_targets, tallies=await asyncio.to_thread(self._admin.tallies))
        return await self._send_large(request, "gaze-targets.csv", _CSV, write)

    async def backup(self, request: web.Request) -> web.StreamResponse:
        """Sent as it is made, since a full disk is just when a backup is wanted."""
        return await self._send_large(request, "gaze-backup.zip", _ZIP, partial(backups.back_up, self._admin))

    async def kept(self, request: web.Request) -> web.StreamResponse:
        file = self._admin.kept.by_name().get(request.match_info["name"])
        if file is None:
            raise web.HTTPNotFound
        return web.FileResponse(file, headers=http.attachment(file.name, "application/octet-stream"))

    async def restore(self, request: web.Request) -> web.Response:
        async with self._large_file:
            with tempfile.TemporaryFile(dir=self._admin.data) as file:
                async for chunk in http.upload(request, MAX_BACKUP_BYTES, phrase("The file")):
                    file.write(chunk)
                file.flush()
                restored = await asyncio.to_thread(backups.restore, self._admin, file)
        lacking = {"left_out": restored.left_out, "not_back": restored.not_back}
        return http.json({"games": restored.games} | {k: v for k, v in lacking.items() if v}, to=request)

    async def support(self, request: web.Request) -> web.Response:
        bundle = await asyncio.to_thread(support_bundle, self._admin, self._recent_log)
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
