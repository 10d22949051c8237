"""The phones' service, as `gaze host` runs it beside a hub and as `gaze phones` runs it alone."""

import asyncio
import contextlib
import logging
import socket
import ssl
from collections.abc import AsyncIterator
from dataclasses import dataclass
from pathlib import Path

import aiohttp
import cv2
from aiohttp import web

from device.runtime.pack_cache import PackCache
from formats.errors import GazeError
from formats.phones import ACCESS_FORMAT, Access
from phones.guests import Guests
from phones.packs import SharedPacks
from phones.phone import Shared
from phones.pool import MatcherPool
from phones.routes import PhoneRoutes
from phones.used_photos import UsedPhotos
from system.mqtt import MakeLink, MqttLink
from system.watchdog import Watchdog
from web.server import listen, serve
from web.tls import own_certificate

HUB_LIMIT_S = 10.0
_POLL_S = 1.0


@dataclass(frozen=True)
class Ports:
    """Both serve the whole game. Only HTTPS may open a live camera."""

    http: socket.socket
    https: socket.socket
    context: ssl.SSLContext
    certified_name: str | None = None


class PhoneService:
    """Made on the service's own loop."""

    def __init__(self, routes: PhoneRoutes, runner: web.AppRunner, ports: Ports) -> None:
        self.routes, self.ports = routes, ports
        self._runner, self._loop = runner, asyncio.get_running_loop()

    def move(self, ports: Ports) -> None:
        """From another thread: listen on those instead, and close them at the end."""
        asyncio.run_coroutine_threadsafe(self._listen(ports), self._loop).result(HUB_LIMIT_S)
        self.ports = ports

    async def _listen(self, ports: Ports) -> None:
        for site in self._runner.sites:
            await site.stop()
        await web.SockSite(self._runner, ports.http).start()
        await web.SockSite(self._runner, ports.https, ssl_context=ports.context).start()


@contextlib.asynccontextmanager
async def serve_phones(
    access: Access, data: Path, ports: Ports, link: MakeLink = MqttLink
) -> AsyncIterator[PhoneService]:
    cv2.setNumThreads(1)  # The pool's threads already fill the cores.
    async with contextlib.AsyncExitStack() as opened:
        pool = opened.enter_context(contextlib.closing(MatcherPool(PackCache(data).atlases)))
        hub = await opened.enter_async_context(
            aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(HUB_LIMIT_S))
        )
        guests = Guests(Shared(access, pool, SharedPacks(data), UsedPhotos(data / "used-photos"), link), hub)
        await _wait_for_hub(guests)  # Until the leases are known, every seat would be turned away.
        routes = PhoneRoutes(guests, ports.https.getsockname()[1], ports.certified_name, access.language)
        runner = await opened.enter_async_context(serve(routes.app, ports.http))
        await web.SockSite(runner, ports.https, ssl_context=ports.context).start()
        opened.callback(setattr, routes, "stopped", True)
        opened.push_async_callback(guests.close)
        watchdog = Watchdog()
        watchdog.ready()
        tasks = await opened.enter_async_context(asyncio.TaskGroup())
        for work in (guests.keep_time(watchdog), guests.keep_following(), guests.keep_ready_for_rounds()):
            opened.callback(tasks.create_task(work).cancel)
        yield PhoneService(routes, runner, ports)


def run_phones(access_file: Path, data: Path, host: str | None, port: int) -> None:
    """For as long as the hub allows phones, which is as long as it keeps that file."""
    logging.basicConfig(format="%(levelname)s %(name)s: %(message)s")
    access = read_access(access_file)
    make_folder(data)
    context = own_certificate(data / "phones.pem", host or socket.gethostname())

    async def run(ports: Ports) -> None:
        async with serve_phones(access, data, ports):
            while access_file.exists():
                await asyncio.sleep(_POLL_S)

    with listen(host, port) as http, listen(host, port + 1) as https:
        asyncio.run(run(Ports(http, https, context)))


def read_access(file: Path) -> Access:
    try:
        with GazeError.if_unable(f"read {file}", "Allow phones in the console."):
            return ACCESS_FORMAT.read(file)
    except ValueError as error:
        raise GazeError(f"{file} is not the access file of a hub.") from error


def make_folder(data: Path) -> None:
    with GazeError.if_unable(f"use the data folder {data}"):
        data.mkdir(0o700, parents=True, exist_ok=True)


async def _wait_for_hub(guests: Guests) -> None:
    for _ in range(round(HUB_LIMIT_S / _POLL_S)):
        with contextlib.suppress(GazeError):
            return await guests.follow_hub()
        await asyncio.sleep(_POLL_S)
    return await guests.follow_hub()
