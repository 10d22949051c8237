"""The studio's routes, on loopback."""

import asyncio
import logging
import socket
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import msgspec
from aiohttp import web
from aiohttp.typedefs import Handler

from studio.board.folder import LESSON, PACK, PAGES
from studio.intake.images import MAX_FILE_MB, encode_image
from studio.intake.mends import Mends
from studio.intake.names import id_for
from studio.intake.pictures import layers_of
from studio.page.album import Choices
from studio.page.bundles import share_zip, workshop_zip
from studio.page.causes import explained
from studio.page.workspace import Workspace
from web import http
from web.door import Door, guards
from web.language import language_of, words_route
from web.server import LOOPBACK, file_routes, serve

log = logging.getLogger(__name__)

_T = TypeVar("_T")

STATIC = Path(__file__).with_name("static")
_MAX_MENDS_BYTES = 4 << 20
_DOWNLOADS = {  # The end of each one's name, and its type.
    PAGES: (".pdf", "application/pdf"),
    LESSON: ("-lesson.pdf", "application/pdf"),
    PACK: (".gaze", "application/zip"),
}


class _Swap(msgspec.Struct):
    target: str
    picture: str


class _Closed(msgspec.Struct):
    line: str


class _Printed(msgspec.Struct):
    pack: str


@dataclass(frozen=True)
class WithinApp:
    """What `gaze app` adds: its door, its home page, and hosting the board that is in a folder."""

    door: Door
    home: str
    host: Callable[[Path], None]


@asynccontextmanager
async def serve_studio(
    listener: socket.socket, workspace: Workspace, within: WithinApp | None = None
) -> AsyncIterator[str]:
    """Yields the page's address."""
    with ThreadPoolExecutor(1, "workspace") as thread:
        app = web.Application(
            middlewares=[
                *guards(within.door if within else None),
                http.answering_errors(log, explained=explained),
            ]
        )
        app.add_routes(
            [
                *file_routes(STATIC, {"/": "studio.html"}),
                words_route(),
                *_Routes(workspace, thread, within).all(),
            ]
        )
        async with serve(app, listener):
            yield f"http://{LOOPBACK}:{listener.getsockname()[1]}/"


class _Routes:
    def __init__(self, workspace: Workspace, thread: ThreadPoolExecutor, within: WithinApp | None) -> None:
        self._within = within
        self._workspace, self._album, self._thread = workspace, workspace.album, thread

    def all(self) -> list[web.RouteDef]:
        workspace, album, changing = self._workspace, self._album, self._changing
        return [
            web.get("/state", self._state),
            web.post("/options", changing(workspace.set_options, dict)),
            web.post("/pictures", self._add),
            web.get("/pictures/{id}", self._preview),
            web.post("/pictures/{id}", changing(album.choose, Choices)),
            web.get("/pictures/{id}/layers", self._layers),
            web.get("/pictures/{id}/mends", self._mends),
            web.post("/pictures/{id}/mends", changing(album.mend, Mends, _MAX_MENDS_BYTES)),
            web.post("/pictures/{id}/remove", changing(album.remove)),
            web.post(r"/removed/{number:\d{1,9}}", changing(lambda number: album.put_back(int(number)))),
            web.post("/removed/delete", changing(album.delete_removed)),
            web.post("/build", self._build),
            web.post("/cancel", self._cancel),
            web.post("/dismiss", self._dismiss),
            web.post(r"/boards/{number:\d{1,9}}", changing(lambda number: workspace.show(int(number)))),
            web.get("/board/view", self._view),
            web.get("/board/pictures/{id}", self._icon),
            web.get("/board/files/{name}", self._download),
            web.get("/board/share", self._download_share),
            web.get("/board/workshop", self._download_workshop),
            web.post("/board/swap", changing(lambda said: workspace.swap(said.target, said.picture), _Swap)),
            web.post("/board/labels", changing(workspace.relabel)),
            web.post("/board/printed", changing(lambda said: workspace.mark_printed(said.pack), _Printed)),
            web.post("/board/play", self._play),
            web.post("/board/host", self._host),
        ]

    async def _ask(self, work: Callable[[], _T]) -> _T:
        return await asyncio.wrap_future(self._thread.submit(work))

    async def _change(self, work: Callable[[], object]) -> web.Response:
        def if_idle() -> object:
            self._workspace.require_idle()
            done = work()
            self._workspace.follow_pictures()
            return done

        return http.json(await self._ask(if_idle))

    def _changing(
        self, work: Callable[..., object], kind: type | None = None, most_bytes: int = http.MAX_FORM_BYTES
    ) -> Handler:
        """`work` is given what the braces of its path stand for, and then the form, if it has a `kind`."""

        async def handle(request: web.Request) -> web.Response:
            forms: list[object] = [await http.form(request, kind, most_bytes)] if kind else []
            return await self._change(lambda: work(*request.match_info.values(), *forms))

        return handle

    async def _state(self, request: web.Request) -> web.Response:
        state = await self._ask(lambda: self._workspace.state(language_of(request).code))
        return http.json(state | {"home": self._within and self._within.home})

    async def _add(self, request: web.Request) -> web.Response:
        name = request.query.get("name", "")
        content = b"".join([chunk async for chunk in http.upload(request, MAX_FILE_MB << 20, name)])
        return await self._change(lambda: self._album.add(name, content))

    async def _preview(self, request: web.Request) -> web.Response:
        if (png := await self._ask(lambda: self._workspace.preview(request.match_info["id"]))) is None:
            raise web.HTTPNotFound
        return web.Response(body=png, content_type="image/png")

    async def _layers(self, request: web.Request) -> web.Response:
        file = await self._ask(lambda: self._album.file(request.match_info["id"]))
        png = await asyncio.to_thread(lambda: encode_image(layers_of(file), "PNG", compress_level=1))
        return web.Response(body=png, content_type="image/png")

    async def _mends(self, request: web.Request) -> web.Response:
        return http.json(await self._ask(lambda: self._album.file(request.match_info["id"]).mends))

    async def _build(self, request: web.Request) -> web.Response:
        return await self._change(lambda: self._workspace.build(language_of(request).code))

    async def _cancel(self, _: web.Request) -> web.Response:
        await self._ask(self._workspace.cancel)
        return http.json(None)

    async def _dismiss(self, request: web.Request) -> web.Response:
        closed = await http.form(request, _Closed)
        await self._ask(lambda: self._workspace.dismiss(closed.line, language_of(request).code))
        return http.json(None)

    async def _view(self, request: web.Request) -> web.Response:
        turn, tilt = (http.whole_number(request, name, -360, 360) or 0 for name in ("turn", "tilt"))
        jpeg = await self._ask(lambda: self._workspace.board().view(request.query.get("target"), turn, tilt))
        return web.Response(body=jpeg, content_type="image/jpeg")

    async def _icon(self, request: web.Request) -> web.Response:
        pack = (await self._ask(self._workspace.board)).pack
        if request.match_info["id"] not in pack.targets:
            raise web.HTTPNotFound
        return web.Response(body=pack.picture(request.match_info["id"]), content_type="image/png")

    async def _download(self, request: web.Request) -> web.Response:
        if (name := request.match_info["name"]) not in _DOWNLOADS:
            raise web.HTTPNotFound
        board = await self._ask(self._workspace.board)
        if not (file := board.folder / name).is_file():
            raise web.HTTPNotFound
        ending, kind = _DOWNLOADS[name]
        return http.download(id_for(board.pack.name) + ending, kind, await self._ask(file.read_bytes))

    async def _download_share(self, _: web.Request) -> web.Response:
        board = await self._ask(self._workspace.board)
        if not (folders := board.share):
            raise web.HTTPNotFound
        name = id_for(board.pack.name.rpartition(" ")[0])
        return http.download(f"{name}.zip", "application/zip", await asyncio.to_thread(share_zip, folders))

    async def _download_workshop(self, _: web.Request) -> web.Response:
        board, exhibit = await self._ask(self._workspace.board), await self._ask(self._workspace.exhibit)
        files = await asyncio.to_thread(
            workshop_zip, board.folder, board.scale_for(exhibit), exhibit.table_mm
        )
        return http.download(f"{id_for(board.pack.name)}-{exhibit.width_cm}cm.zip", "application/zip", files)

    async def _play(self, _: web.Request) -> web.Response:
        let_in = self._within.door.with_key if self._within else str
        return await self._change(lambda: let_in(self._workspace.play()))

    async def _host(self, _: web.Request) -> web.Response:
        if not (within := self._within):
            raise web.HTTPNotFound
        return await self._change(lambda: within.host(self._workspace.board().folder))
