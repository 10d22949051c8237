"""The home page's routes, on loopback."""

import asyncio
import logging
import threading
from dataclasses import dataclass
from pathlib import Path

from aiohttp import web
from msgspec import Struct

from formats.phones import Reach
from formats.phrase import Phrase, phrase
from home.hosting import Hosting
from home.shelf import SUGGESTED, ShelfEntry, own_pages, shelf, studio_id
from hub.console import reports
from hub.console.replies import BoardReply
from hub.core.hub import Hub
from studio.intake.names import id_for
from studio.page.virtual import VirtualTable
from studio.printing import Paper
from web import http
from web.door import Door, guards
from web.language import language_of, words_route
from web.server import LOOPBACK, file_routes

log = logging.getLogger(__name__)

STATIC = Path(__file__).with_name("static")


class _Board(Struct):
    board: str


class _Address(Struct):
    address: str


class _Entry(Struct):
    id: str
    name: str
    about: Phrase
    boards: list[str]
    papers: list[str]
    built_in: bool
    checked: list[BoardReply]


class _Table(Struct):
    url: str | None  # None once the console has stopped phones.
    address: str
    networks: dict[str, str]
    reach: Reach


class _State(Struct):
    """`out` is the entry that is hosted, or was last."""

    shelf: list[_Entry]
    out: str
    table: _Table | None
    folders: list[str]


@dataclass(frozen=True)
class HomeRoutes:
    door: Door
    hosting: Hosting
    virtual: VirtualTable
    studio: Path
    studio_url: str
    quitting: threading.Event

    def app(self) -> web.Application:
        app = web.Application(middlewares=[*guards(self.door), http.answering_errors(log)])
        app.add_routes(
            [
                *file_routes(STATIC, {"/": "home.html"}),
                words_route(),
                web.get("/state", self._send_state),
                web.get("/go/{page}", self._go),
                web.get("/code.svg", self._qr_code),
                web.get(r"/boards/{board}/{place:\d{1,3}}/{name}", self._download),
                web.post("/try", self._try),
                web.post("/play", http.acting(_Board, lambda said: self.play(said.board))),
                web.post("/move", http.acting(_Address, lambda said: self.hosting.move(said.address))),
                web.post("/stop", http.acting(Struct, lambda _: self.hosting.stop())),
                web.post("/quit", http.acting(Struct, lambda _: self.quitting.set())),
            ]
        )
        return app

    def play(self, board: str) -> None:
        self.hosting.play(self._entry(board))

    def play_folder(self, folder: Path) -> None:
        self.play(studio_id(folder))

    def _entry(self, board: str) -> ShelfEntry:
        if not (entry := shelf(self.studio, self.hosting.hub.service).get(board)):
            raise http.Refusal(404, phrase("That board is no longer here."))
        return entry

    def _state(self) -> _State:
        hub, table = self.hosting.hub, self.hosting.table
        entries, allowed = shelf(self.studio, hub.service).values(), hub.service.leasing.state.allowed
        active = hub.service.jobs.boards.out()[0].pack if allowed or table else None
        having = (one.id for one in entries if any(board.pack == active for board in one.boards))
        checked = hub.service.admin.ask(_checked_boards)
        return _State(
            [_listed(entry, checked) for entry in entries],
            next(having, SUGGESTED),
            _Table(table.join_url if allowed else None, table.address, table.networks, table.reach())
            if table
            else None,
            list(dict.fromkeys(map(str, (self.studio, hub.data)))),
        )

    async def _send_state(self, request: web.Request) -> web.Response:
        return http.json(await asyncio.to_thread(self._state), to=request)

    async def _go(self, request: web.Request) -> web.Response:
        """Each is on a port of its own, which needs the key and the language."""
        hub = self.hosting.hub.service
        console = f"http://{LOOPBACK}:{hub.console_port}/"
        pages = {"studio": self.studio_url, "scoreboard": console}
        pages |= {"console": f"{console}console", "card": f"{console}card"}
        if (page := pages.get(request.match_info["page"])) is None:
            raise web.HTTPNotFound
        raise web.HTTPFound(self._onward(page, request))

    async def _try(self, request: web.Request) -> web.Response:
        entry = await asyncio.to_thread(self._entry, (await http.form(request, _Board)).board)
        page = await asyncio.to_thread(self.virtual.address, entry.boards[0].file, entry.boards[0].pack)
        return http.json(self._onward(page, request))

    def _onward(self, page: str, request: web.Request) -> str:
        return self.door.with_key(f"{page}?language={language_of(request).code}")

    async def _qr_code(self, _: web.Request) -> web.Response:
        if not (table := self.hosting.table):
            raise web.HTTPNotFound
        return http.qr_code(table.join_url)

    async def _download(self, request: web.Request) -> web.Response:
        entry = await asyncio.to_thread(self._entry, request.match_info["board"])
        name, place = request.match_info["name"], int(request.match_info["place"])
        paper = {str(one): one for one in Paper}.get(request.query.get("paper", Paper.A4))
        if name not in entry.papers or place >= len(entry.boards) or paper is None:
            raise web.HTTPNotFound
        board = entry.boards[place]
        if entry.size:
            language, is_grey = language_of(request).code, request.query.get("grey") == "true"
            pdf = await asyncio.to_thread(own_pages, entry.size, name, paper, language, is_grey)
        else:
            pdf = await asyncio.to_thread(board.file.with_name(name).read_bytes)
        return http.download(f"{id_for(board.name)}-{name}", "application/pdf", pdf)


def _checked_boards(hub: Hub) -> dict[str, BoardReply]:
    options = hub.ledger.options
    return {pack: reports.board(hub, one) for pack, one in options.boards.items() if pack in options.checks}


def _listed(entry: ShelfEntry, checked: dict[str, BoardReply]) -> _Entry:
    names = [board.name for board in entry.boards]
    results = [checked[board.pack] for board in entry.boards if board.pack in checked]
    return _Entry(entry.id, entry.name, entry.about, names, entry.papers, bool(entry.size), results)
