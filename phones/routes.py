"""All that a phone can reach: its page, its own seat, and the pictures. Screens go as server-sent events."""

import asyncio
import contextlib
import logging
import time
from collections import Counter
from functools import lru_cache
from pathlib import Path
from secrets import compare_digest, token_urlsafe

from aiohttp import web
from aiohttp.typedefs import Handler
from msgspec import Struct
from yarl import URL

from device.core.events import Arrived
from formats.image import thumbnail
from formats.phones import LeaseRequest
from formats.phrase import phrase
from formats.version import VERSION
from hub.core.contact import Allowance
from phones.guests import Guests
from phones.phone import Phone
from phones.photos import receive_photo
from web import http
from web.language import language_of, words_route
from web.server import file_routes

log = logging.getLogger(__name__)

STATIC = Path(__file__).with_name("static")
COOKIE = "gaze_seat"
SECURE_COOKIE = "__Host-gaze_seat"
OWN_PAGE = "X-Gaze"  # Another site's page cannot add a header without asking first, and is not answered.
COOKIE_S = 24 * 3600  # From its last stream. A lease waits while the host is off, and its cookie must too.
STREAM_S = 20.0  # The browser then asks again, which shows that it is there: a write to lost Wi-Fi succeeds.
PING_S = 3.0
MAX_STREAMS = 8
PICTURE_PX = 512
_UNSEATED = phrase("Your place at the table has ended. Join again to play.")


class _Joining(Struct):
    code: str
    name: str


class _Tap(Struct):
    tap: str


class _Ticket(Struct):
    ticket: str


class PhoneRoutes:
    """`certified_name` is the host that a venue's own certificate is for, and `language` the venue's."""

    def __init__(
        self, guests: Guests, https_port: int, certified_name: str | None, language: str | None
    ) -> None:
        self._guests, self._https_port, self._certified_name = guests, https_port, certified_name
        self._allowance = lru_cache(1024)(lambda _: Allowance())
        self._thumbnail = lru_cache(64)(thumbnail)
        self._streams: Counter[Phone] = Counter()
        self._tickets: dict[Phone, str] = {}
        self.visited = self.stopped = False
        self.app = web.Application(middlewares=[http.answering_errors(log), self._gate])
        self.app.add_routes(
            [
                *file_routes(STATIC, {"/": "phone.html"}),
                words_route(language, for_guests=True),
                web.get("/api/hello", self._hello),
                web.post("/api/join", self._join),
                web.post("/api/begin", self._begin),
                web.post("/api/quit", self._quit),
                web.post("/api/closed", self._closed),
                web.post("/api/carry", self._carry),
                web.post("/api/arrive", self._arrive),
                web.get("/api/screens", self._screens),
                web.post("/api/tap", self._tap),
                web.post("/api/shot/{target}", self._shot),
                web.post("/api/check", self._check),
                web.post("/api/frame", self._frame),
                web.get("/pictures/{pack}/{target}", self._picture),
            ]
        )

    @web.middleware
    async def _gate(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        if request.path.startswith("/api/"):
            asker = self._seated(request)
            if not self._allowance(asker.lease.id if asker else request.remote).spend(time.monotonic()):
                raise http.Refusal(429, phrase("Too many requests. Wait a moment."))
        if request.method == "POST" and OWN_PAGE not in request.headers:
            raise http.Refusal(403, "That request did not come from the game's page.")
        async with asyncio.timeout(http.STALL_S):
            return await handler(request)

    def _seated(self, request: web.Request) -> Phone | None:
        """A seat is on HTTPS or off it, and there only that side's cookie opens it."""
        phone = self._guests.phone_at(request.cookies.get(_cookie(request), ""), secure=request.secure)
        return phone if phone and phone.lease.secure == request.secure else None

    def _phone(self, request: web.Request) -> Phone:
        if (phone := self._seated(request)) is None:
            raise http.Refusal(401, _UNSEATED)
        phone.hear()
        return phone

    def _seat(self, request: web.Request, response: web.StreamResponse, phone: Phone) -> None:
        seat = self._guests.seat_of(phone, secure=request.secure)
        response.set_cookie(
            _cookie(request), seat, max_age=COOKIE_S, secure=request.secure, httponly=True, samesite="Lax"
        )

    async def _hello(self, request: web.Request) -> web.Response:
        """A page asks as it opens, and whenever its stream fails. So a seat's cookie moves or ends here."""
        if request.remote != request.get_extra_info("sockname", [None])[0]:  # Our own browser proves nothing.
            self.visited = True
        phone = self._seated(request)
        plain = self._guests.phone_at(request.cookies.get(COOKIE, ""), secure=False)
        if request.secure and plain and not phone and await self._guests.secure(plain):
            phone = plain
        has_moved = plain and not phone and not request.secure
        code = request.query.get("code", "")
        response = http.json(
            {
                "seated": phone is not None,
                "moved": str(self._secure_url(request)) if has_moved else None,
                "names": self._guests.offer_names(language_of(request).code),
                "typing": self._guests.told.typing_allowed,
                "names_expire": self._guests.told.names_expire,
                "left_here": self._guests.name_left_at(request.remote or "", code, secure=request.secure),
                "version": VERSION,
                "warns": self._certified_name is None,
            }
        )
        if phone:
            self._seat(request, response, phone)
        elif not has_moved:
            for name in request.cookies.keys() & {COOKIE, _cookie(request)}:
                response.del_cookie(name, secure=name == SECURE_COOKIE)
        return response

    async def _join(self, request: web.Request) -> web.Response:
        said = await http.form(request, _Joining)
        asked = LeaseRequest(said.code, said.name, request.remote or "", request.secure)
        phone = self._seated(request) or await self._guests.join(asked, language_of(request).code)
        self._seat(request, response := http.json({}), phone)
        return response

    async def _begin(self, request: web.Request) -> web.Response:
        phone = self._phone(request)
        phone.arrive(await http.form(request, Arrived))
        return http.json({})

    async def _quit(self, request: web.Request) -> web.Response:
        await self._guests.leave(self._phone(request))
        response = http.json({})
        response.del_cookie(_cookie(request), secure=request.secure)
        return response

    async def _closed(self, request: web.Request) -> web.Response:
        self._phone(request).note_closed_page()
        return http.json({})

    async def _carry(self, request: web.Request) -> web.Response:
        """Browsers are starting to keep cookies apart by scheme and port, so the seat travels by a ticket."""
        self._tickets = {phone: ticket for phone, ticket in self._tickets.items() if not phone.ended}
        self._tickets[self._phone(request)] = ticket = token_urlsafe()
        return http.json({"url": str(self._secure_url(request).with_fragment(ticket))})

    async def _arrive(self, request: web.Request) -> web.Response:
        shown = (await http.form(request, _Ticket)).ticket.encode()
        phone = next((one for one, its in self._tickets.items() if compare_digest(shown, its.encode())), None)
        if not (phone and request.secure and await self._guests.secure(phone)):
            raise http.Refusal(401, _UNSEATED)
        self._seat(request, response := http.json({}), phone)
        return response

    def _secure_url(self, request: web.Request) -> URL:
        url = request.url.with_scheme("https").with_port(self._https_port).with_path("/")
        return url.with_host(self._certified_name) if self._certified_name else url

    async def _screens(self, request: web.Request) -> web.StreamResponse:
        phone = self._phone(request)
        if self._streams[phone] >= MAX_STREAMS:
            raise http.Refusal(429, phrase("The game is open in too many tabs."))
        phone.speak(language_of(request).code)
        response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
        self._seat(request, response, phone)
        self._streams[phone] += 1
        try:
            with contextlib.suppress(ConnectionError):
                await response.prepare(request)
                await _stream(phone, response, secure=request.secure)
        finally:
            self._streams -= Counter([phone])
        return response

    async def _tap(self, request: web.Request) -> web.Response:
        phone = self._phone(request)
        phone.tap((await http.form(request, _Tap)).tap)
        return http.json({})

    async def _shot(self, request: web.Request) -> web.Response:
        """The answer has the verdict too, since a page just back from the camera app has no stream yet."""
        phone, photo = self._phone(request), await receive_photo(request)

        async def shoot() -> object:
            kept = await phone.shoot(request.match_info["target"], photo)
            return {"miss": phone.page.search and phone.page.search.miss, "kept": kept}

        return http.json(await phone.photos.do(request.query.get("photo", ""), shoot))

    async def _check(self, request: web.Request) -> web.Response:
        phone, photo = self._phone(request), await receive_photo(request)
        await phone.photos.do(request.query.get("photo", ""), lambda: phone.inspect(photo))
        return http.json({})

    async def _frame(self, request: web.Request) -> web.Response:
        phone = self._phone(request)
        await phone.look(await receive_photo(request))
        return http.json({})

    async def _picture(self, request: web.Request) -> web.Response:
        """What is offered to a player. Reference photos and the scene are the answers, and have no route."""
        pack, target = self._phone(request).pack, request.match_info["target"]
        if pack is None or pack.hash != request.match_info["pack"] or target not in pack.targets:
            raise web.HTTPNotFound
        return http.picture(await asyncio.to_thread(self._thumbnail, pack.picture(target), PICTURE_PX))


def _cookie(request: web.Request) -> str:
    return SECURE_COOKIE if request.secure else COOKIE


async def _stream(phone: Phone, response: web.StreamResponse, *, secure: bool) -> None:
    """Only the latest screen is ever sent, so a slow phone sees fewer and never old ones."""
    sent, ends_s = b"", time.monotonic() + STREAM_S
    await response.write(b"retry: 200\n\n")
    while not phone.ended and phone.lease.secure == secure and time.monotonic() < ends_s:
        changed, json = phone.changed, phone.json
        await response.write(b"event: ping\ndata:\n\n" if json == sent else b"data: %b\n\n" % json)
        sent = json
        phone.see()
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(changed.wait(), PING_S)
