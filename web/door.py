"""Letting one user into pages on loopback, which every other user of the computer can also reach.

An address with `?pass=` leaves a cookie, and moves on to the same address without it. A pass is the key
itself or a ticket that works once. A browser is started with a ticket, since others can read a command line.
"""

import hmac
import os
import secrets
from typing import Self

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware
from yarl import URL

from formats.phrase import phrase
from web.language import language_of
from web.server import own_page_only

_PASS, _VARIABLE = "pass", "GAZE_DOOR"
_SHUT = phrase(
    "This page is only for whoever started Gaze. Start Gaze again, and it opens for you. "
    "If it does not, let this browser keep cookies for 127.0.0.1."
)


class Door:
    def __init__(self, key: str = "") -> None:
        self._key = key or secrets.token_urlsafe(24)
        self._used: set[str] = set()

    @classmethod
    def of(cls, url: str) -> Self:
        """That of an address `with_key`."""
        return cls(URL(url).query[_PASS])

    @classmethod
    def inherited(cls) -> Self | None:
        return cls(key) if (key := os.environ.get(_VARIABLE)) else None

    def bequeath(self) -> None:
        """To the commands that this process starts."""
        os.environ[_VARIABLE] = self._key

    def with_key(self, url: str) -> str:
        return str(URL(url).update_query({_PASS: self._key}))

    def with_ticket(self, url: str) -> str:
        return str(URL(url).update_query({_PASS: self._ticket(URL(url).port, secrets.token_hex(8))}))

    def admits(self, request: web.Request) -> bool:
        return _same(request.cookies.get(_cookie(request), ""), self._key)

    async def guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        shown = request.query.get(_PASS)
        if not (self._takes(shown or "", request.url.port) or self.admits(request)):
            raise web.HTTPForbidden(text=language_of(request)(_SHUT))
        if shown is None:
            return await handler(request)
        onward = web.HTTPFound(request.url.without_query_params(_PASS))
        onward.set_cookie(_cookie(request), self._key, httponly=True, samesite="Lax")
        raise onward

    def _takes(self, shown: str, port: int | None) -> bool:
        if shown not in self._used and _same(shown, self._ticket(port, shown.partition(".")[0])):
            self._used.add(shown)
            return True
        return _same(shown, self._key)

    def _ticket(self, port: int | None, number: str) -> str:
        signed = hmac.digest(self._key.encode(), f"{port} {number}".encode(errors="replace"), "sha256")
        return f"{number}.{signed.hex()[:32]}"


def guards(door: Door | None, *, except_at: tuple[str, ...] = ()) -> list[Middleware]:
    """Against other sites, and with a `door` against other users. Paths `except_at` guard themselves."""
    if door is None:
        return [own_page_only]

    @web.middleware
    async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
        if request.path.startswith(except_at):
            return await handler(request)
        return await own_page_only(request, lambda request: door.guard(request, handler))

    return [guard]


def _cookie(request: web.Request) -> str:
    return f"gaze_door_{request.url.port}"


def _same(one: str, other: str) -> bool:
    return hmac.compare_digest(one.encode(errors="replace"), other.encode(errors="replace"))
