"""The hub's part in an update: it passes an upload to its own card, and what that has kept to the units.

It stores nothing and checks no signature. Each card's updater does both, and says how it is getting on.
"""

import asyncio
import secrets
import shutil
import tempfile
from pathlib import Path
from typing import IO

from aiohttp import web

from formats.errors import GazeError
from formats.phrase import Text, phrase
from formats.topics import HUB_USERNAME
from formats.update import IMAGE_ROUTE, MAX_IMAGE_BYTES, REPORT_ROUTE, SLOTS, Order, Report, UpdateStep
from formats.update.file import HEAD_BYTES, parse_head
from hub.console.admin import Admin
from hub.console.auth import basic_credential, same_secret, unknown_unit
from hub.console.replies import CardReply, UpdatesReply
from web import http

ANSWER_LIMIT_S = 300.0


class Updates:
    """Only the console's event loop changes it."""

    def __init__(self, admin: Admin, data: Path) -> None:
        self._admin, self._data = admin, data
        self._reports: dict[str, Report] = {}
        self._heard = asyncio.Condition()
        self._ordering = asyncio.Lock()
        self._order: Order | None = None
        self._uploads: dict[str, Path] = {}

    def card_routes(self) -> list[web.RouteDef]:
        return [web.post(REPORT_ROUTE, self._hear), web.get(IMAGE_ROUTE, self._send_image)]

    def operator_routes(self) -> list[web.RouteDef]:
        return [web.post("/api/updates/upload", self._upload), web.post("/api/updates/back", self._go_back)]

    def status(self) -> UpdatesReply | None:
        """None for a hub that is not on a card."""
        if (own := self._reports.get(HUB_USERNAME)) is None:
            return None
        units = {
            unit: _card(self._reports[unit]) for unit in self._admin.roster.units if unit in self._reports
        }
        return UpdatesReply(_card(own), units, own.previous.version if own.previous else None)

    async def _hear(self, request: web.Request) -> web.Response:
        card = self._caller(request)
        self._reports[card] = await http.form(request, Report)
        async with self._heard:
            self._heard.notify_all()
        own = self._reports.get(HUB_USERNAME)
        return http.json(self._order if card == HUB_USERNAME else own and own.good)

    async def _send_image(self, request: web.Request) -> web.StreamResponse:
        self._caller(request)
        images = {path.stem: path for path in self._data.with_name(SLOTS).glob("*.raw")} | self._uploads
        if (image := images.get(request.match_info["sha256"])) is None:
            raise web.HTTPNotFound
        return web.FileResponse(image)

    async def _upload(self, request: web.Request) -> web.Response:
        name = repr(request.query["name"][:80]) if "name" in request.query else phrase("The file")
        async with self._ordering:
            with tempfile.NamedTemporaryFile(dir=self._data, prefix=".update.", suffix=".part") as image:
                head = await self._receive(request, name, image)
                release = parse_head(head, image.tell(), name)
                self._uploads = {release.sha256: Path(image.name)}
                try:
                    return await self._give(Order(release, secrets.token_hex(8), "back" in request.query))
                finally:
                    self._uploads = {}

    async def _receive(self, request: web.Request, name: Text, image: IO[bytes]) -> bytes:
        """Gives the head. Even a file that cannot be kept is read, or a browser would not hear the reason."""
        fits = shutil.disk_usage(self._data).free > 2 * (request.content_length or MAX_IMAGE_BYTES)
        head = b""
        async for chunk in http.upload(request, HEAD_BYTES + MAX_IMAGE_BYTES, name):
            wanted = HEAD_BYTES - len(head)
            head += chunk[:wanted]
            if fits:
                await asyncio.to_thread(image.write, chunk[wanted:])
        if not fits:
            raise GazeError(phrase("{name} has no room on the hub’s card. Remove a board first.", name=name))
        image.flush()
        return head

    async def _go_back(self, _: web.Request) -> web.Response:
        async with self._ordering:
            if (previous := self._own_report().previous) is None:
                raise GazeError(phrase("The hub has no earlier version to go back to."))
            return await self._give(Order(previous, secrets.token_hex(8), back=True))

    async def _give(self, order: Order) -> web.Response:
        """Answers once the hub's card has either stored the order, or refused it."""
        if (busy := self._own_report().progress) and busy.step is UpdateStep.ON_TRIAL:
            raise GazeError(phrase("Another version is on trial. Wait for that to end."))
        self._order = order
        try:
            async with asyncio.timeout(ANSWER_LIMIT_S), self._heard:
                await self._heard.wait_for(lambda: _answers(self._own_report(), order))
        finally:
            self._order = None
        if (progress := self._own_report().progress) and progress.step.is_trouble:
            raise http.Refusal(409 if progress.step is UpdateStep.OLDER else 400, progress.said)
        return http.json({"version": order.release.version})

    def _own_report(self) -> Report:
        if HUB_USERNAME not in self._reports:
            raise GazeError(phrase("Only a hub that runs from Gaze’s SD image can be updated here."))
        return self._reports[HUB_USERNAME]

    def _caller(self, request: web.Request) -> str:
        card, password = basic_credential(request)
        is_own = card == HUB_USERNAME and same_secret(password, self._admin.settings.password)
        if not is_own and not self._admin.roster.admits(card, password):
            raise unknown_unit()
        return card


def _answers(report: Report, order: Order) -> bool:
    if progress := report.progress:
        return progress.order.id == order.id and progress.step is not UpdateStep.FETCHING
    return report.good.id == order.id


def _card(report: Report) -> CardReply:
    progress = report.progress
    if progress is None:
        return CardReply(report.good.release.version)
    running = progress.order if progress.step is UpdateStep.ON_TRIAL else report.good
    return CardReply(running.release.version, progress.step, progress.said, progress.step.is_trouble)
