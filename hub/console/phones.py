"""The routes about phones: the operator's, the invitation on the scoreboard, and those for the service."""

import asyncio
import math
import time
from collections.abc import Callable
from functools import partial
from urllib.parse import urlencode

from aiohttp import web
from aiohttp.typedefs import Handler
from segno.helpers import make_wifi_data

from formats.messages import BoardName
from formats.phones import MAX_PHONES, LeaseRequest, Reach, WhichLease
from hub.console import screens
from hub.console.admin import Admin
from hub.console.auth import same_secret
from hub.console.boards import Boards
from hub.console.leases import Leasing
from hub.console.replies import Invitation, JoiningReply, WifiReply
from hub.storage.phones import PhoneState, Screen
from web import http
from web.http import post

SERVICE_SILENT_S = 5.0
BOARD_DIGITS = 12  # Of a pack's hash, in a card's address. All 64 would make its QR code much finer.


class JoiningRoutes:
    """`url` is where phones find their service. A laptop changes it, and gives `reach`, while it hosts."""

    def __init__(
        self,
        admin: Admin,
        leasing: Leasing,
        boards: Boards,
        url: str,
        is_operator: Callable[[web.Request], bool],
    ) -> None:
        self._admin, self._leasing, self._is_operator = admin, leasing, is_operator
        self.url = url
        self.home: str | None = None  # The page of `gaze app`.
        self.reach: Callable[[], Reach] | None = None
        self._boards, self._wifi = boards, admin.settings.wifi
        self._service_heard_s = -math.inf

    def operator_routes(self) -> list[web.RouteDef]:
        leasing = self._leasing
        return [
            post("/api/phones/allow", leasing.allow),
            post("/api/phones/renew", leasing.renew_code),
            post("/api/phones/forget-screens", leasing.forget_screens),
            post("/api/phones/remove", leasing.remove),
            post("/api/phones/readmit", leasing.readmit),
        ]

    def other_routes(self) -> list[web.RouteDef]:
        """Each has a key of its own."""
        leasing, guarded = self._leasing, self._for_the_service
        new = http.acting(
            LeaseRequest, lambda said: leasing.lease(said.code, said.name, said.address, secure=said.secure)
        )
        secure = http.acting(WhichLease, lambda said: leasing.secure(said.unit))
        end = http.acting(WhichLease, lambda said: leasing.end(said.unit))
        return [
            web.get("/api/join", self._invitation),
            web.get("/api/join/{what}.svg", self._qr_code),
            web.get("/api/leases", guarded(http.getting(leasing.leases))),
            web.post("/api/leases/new", guarded(new)),
            web.post("/api/leases/secure", guarded(secure)),
            web.post("/api/leases/end", guarded(end)),
        ]

    @property
    def join_url(self) -> str:
        return self.url and f"{self.url}?code={self._leasing.state.code}"

    def status(self) -> JoiningReply:
        """It blocks."""
        state, reach = self._leasing.state, self.reach
        return JoiningReply(
            allowed=state.allowed,
            serving=time.monotonic() < self._service_heard_s + SERVICE_SILENT_S,
            most=MAX_PHONES,
            typing_allowed=self._admin.switches().typing_allowed,
            on_laptop=self._admin.on_laptop,
            removed=len(state.kept_out()),
            code=state.code,
            url=self.join_url,
            scoreboard=f"/?key={state.key}",
            home=self.home,
            reach=reach() if reach else None,
        )

    async def _invitation(self, request: web.Request) -> web.Response:
        state, key = await self._use_key(request)
        said = Invitation(state.allowed, key_ended=bool(key) and not screens.opens(state, key))
        if self._may_invite(request, state, key):
            said.address, said.code = self.url, state.code
            said.wifi = WifiReply(self._wifi.ssid, self._wifi.password) if self._wifi else None
            if self._is_operator(request):
                said.boards = [
                    BoardName(one.pack, one.name) for one in await asyncio.to_thread(self._boards.out)
                ]
        return http.json(said)

    async def _qr_code(self, request: web.Request) -> web.Response:
        state, key = await self._use_key(request)
        texts = {"game": f"{self.url}?code={state.code}"}
        if board := request.query.get("board"):
            texts["game"] += f"&{urlencode({'board': board[:BOARD_DIGITS]})}"
        if self._wifi:
            texts["wifi"] = make_wifi_data(self._wifi.ssid, self._wifi.password, "WPA")
        if not self._may_invite(request, state, key) or request.match_info["what"] not in texts:
            raise web.HTTPNotFound
        return http.qr_code(texts[request.match_info["what"]])

    async def _use_key(self, request: web.Request) -> tuple[PhoneState, str]:
        """Answer from this state alone, since a later one may have a code that the key does not open."""
        used = Screen(request.query.get("key", "")[:64].upper(), request.query.get("next", "")[:64])
        state = self._leasing.state
        if screens.after_use(state, used) != state:
            state = await asyncio.to_thread(self._leasing.change, partial(screens.after_use, used=used))
        return state, used.key

    def _may_invite(self, request: web.Request, state: PhoneState, key: str) -> bool:
        return state.allowed and bool(self.url) and (screens.opens(state, key) or self._is_operator(request))

    def _for_the_service(self, handler: Handler) -> Handler:
        async def guarded(request: web.Request) -> web.StreamResponse:
            if not same_secret(
                request.headers.get("Authorization", ""), f"Bearer {self._leasing.state.secret}"
            ):
                raise http.Refusal(401, "This is for the phones' service.")
            self._service_heard_s = time.monotonic()
            return await handler(request)

        return guarded
