"""The host of a round, with no browser. It makes the requests that the console makes."""

import contextlib
from collections.abc import AsyncIterator

import aiohttp
from yarl import URL

from bench.phones.visitor import Json
from hub.console.server import CSRF_HEADER


class Teacher:
    def __init__(self, session: aiohttp.ClientSession) -> None:
        self._session = session

    async def order(self, path: str, **body: object) -> Json:
        async with self._session.post(path, json=body) as response:
            answer: Json = await response.json()
            return answer

    async def room(self) -> Json:
        """The round's."""
        async with self._session.get("/api/status") as response:
            rooms: list[Json] = (await response.json())["rooms"]
        return next(room for room in rooms if room["mode"] == "round")


@contextlib.asynccontextmanager
async def signed_in(console_url: str, password: str) -> AsyncIterator[Teacher]:
    origin, jar = URL(console_url).origin(), aiohttp.CookieJar(unsafe=True)
    async with aiohttp.ClientSession(origin, cookie_jar=jar, raise_for_status=True) as session:
        teacher = Teacher(session)
        session.headers[CSRF_HEADER] = (await teacher.order("/api/login", password=password))["csrf"]
        yield teacher
