"""A phone with no browser, for the benchmark and the tests. It makes the requests that the page makes."""

import asyncio
import contextlib
import json
from collections.abc import AsyncIterator, Callable
from typing import Any

import aiohttp
from yarl import URL

from phones.routes import OWN_PAGE
from web.http import Refusal

Json = dict[str, Any]
PATIENCE_S = 60.0


class Visitor:
    """`page` is the latest screen."""

    def __init__(self, session: aiohttp.ClientSession) -> None:
        self.session = session
        self.page: Json = {"kind": None}
        self._changed = asyncio.Condition()

    async def ask(self, path: str, body: Json | bytes) -> Json:
        """`body` is a form, or a JPEG photo. Raises `Refusal`."""
        content: Json = {"data" if isinstance(body, bytes) else "json": body}
        async with self.session.post(path, **content) as response:
            answer: Json = await response.json()
        if not response.ok:
            raise Refusal(response.status, answer["error"])
        return answer

    async def until(self, wanted: Callable[[Json], object]) -> Json:
        async with asyncio.timeout(PATIENCE_S), self._changed:
            await self._changed.wait_for(lambda: wanted(self.page))
            return self.page

    async def tap(self, prefix: str) -> str:
        """Press the first button whose name begins so, once there is one, and wait until it has gone."""

        def offered(page: Json) -> list[str]:
            parts = [*page.get("buttons", ()), *page.get("pictures", ()), page.get("way_out", {})]
            names = (part.get("tap") or "" for part in (*parts, page.get("search", {}).get("cross", {})))
            return [name for name in names if name.startswith(prefix)]

        name = offered(await self.until(lambda page: offered(page) and not page.get("busy")))[0]
        await self.ask("/api/tap", {"tap": name})
        await self.until(lambda page: name not in offered(page))
        return name

    async def hunting(self) -> str:
        """The target, once the shutter is armed."""
        page = await self.until(lambda page: page.get("search", {}).get("armed"))
        return str(page["pictures"][0]["target"])

    async def follow(self) -> None:
        while True:
            with contextlib.suppress(aiohttp.ClientError):
                async with self.session.get("/api/screens") as response:
                    async for line in response.content:
                        if line.startswith(b"data: {"):
                            async with self._changed:
                                self.page = json.loads(line[6:])
                                self._changed.notify_all()
            await asyncio.sleep(0.2)


@contextlib.asynccontextmanager
async def visit(join_url: str, name: str) -> AsyncIterator[Visitor]:
    url, jar = URL(join_url), aiohttp.CookieJar(unsafe=True)  # "Unsafe" keeps the cookies of an IP address.
    async with aiohttp.ClientSession(url.origin(), cookie_jar=jar, headers={OWN_PAGE: "1"}) as session:
        visitor = Visitor(session)
        await visitor.ask("/api/join", {"code": url.query["code"], "name": name})
        following = asyncio.create_task(visitor.follow())
        try:
            yield visitor
        finally:
            following.cancel()
