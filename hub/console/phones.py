"""The routes about phones: the operator's, the invitation on the scoreboard, and those for the service."""

import asyncio
import io
import math
import time
from collections.abc import Callable
from typing import Any

import segno
from aiohttp import web
from aiohttp.typedefs import Handler
from segno.helpers import make_wifi_data

from formats.phones import MAX_PHONES, LeaseEnd, LeaseRequest, Leases
from formats.settings import Wifi
from hub.console.auth import same_secret
from hub.console.leases import Leasing
from web import http

SERVICE_SILENT_S = 5.0


class PhoneRoutes:
    """`url` is where phones find their service."""

    def __init__(
        self, leasing: Leasing, url: str, wifi: Wifi | None, is_operator: Callable[[web.Request], bool]
    ) -> None:
        self._leasing, self._url, self._wifi, self._is_operator = leasing, url, wifi, is_operator
        self._service_heard_s = -math.inf

    def operator_routes(self) -> list[web.RouteDef]:
        leasing = self._leasing
        return [
            web.post("/api/phones/renew", http.acting(dict, lambda _: leasing.renew_code())),
            web.post("/api/phones/remove", http.acting(LeaseEnd, lambda said: leasing.end(said.unit))),
        ]

    def other_routes(self) -> list[web.RouteDef]:
        """Each has a key of its own."""
        end = http.acting(LeaseEnd, lambda said: self._leasing.end(said.unit))
        return [
            web.get("/api/join", self._invitation),
            web.get("/api/join/{what}.svg", self._qr_code),
            web.get("/api/leases", self._for_the_service(self._leases)),
            web.post("/api/leases/new", self._for_the_service(self._lease)),
            web.post("/api/leases/end", self._for_the_service(end)),
        ]

    @property
    def join_url(self) -> str:
        return f"{self._url}?code={self._leasing.state.code}"

    def status(self) -> dict[str, Any]:
        state = self._leasing.state
        return {
            "allowed": state.allowed,
            "serving": time.monotonic() < self._service_heard_s + SERVICE_SILENT_S,
            "most": MAX_PHONES,
            "code": state.code,
            "url": self.join_url,
            "scoreboard": f"/?key={state.key}",
        }

    async def _invitation(self, request: web.Request) -> web.Response:
        state = self._leasing.state
        if not self._may_invite(request):
            return http.json({"allowed": state.allowed})
        wifi = self._wifi and {"name": self._wifi.ssid, "password": self._wifi.password}
        return http.json({"allowed": True, "address": self._url, "code": state.code, "wifi": wifi})

    async def _qr_code(self, request: web.Request) -> web.Response:
        texts = {"game": self.join_url}
        if self._wifi:
            texts["wifi"] = make_wifi_data(self._wifi.ssid, self._wifi.password, "WPA")
        if not self._may_invite(request) or request.match_info["what"] not in texts:
            raise web.HTTPNotFound
        code = segno.make_qr(texts[request.match_info["what"]], encoding="utf-8")
        code.save(svg := io.BytesIO(), "svg", light="white", omitsize=True)
        return web.Response(body=svg.getvalue(), content_type="image/svg+xml")

    def _may_invite(self, request: web.Request) -> bool:
        state = self._leasing.state
        has_key = same_secret(request.query.get("key", "").upper(), state.key)
        return state.allowed and (has_key or self._is_operator(request))

    def _for_the_service(self, handler: Handler) -> Handler:
        async def guarded(request: web.Request) -> web.StreamResponse:
            if not same_secret(
                request.headers.get("Authorization", ""), f"Bearer {self._leasing.state.secret}"
            ):
                raise http.Refusal(401, "This is for the phones' service.")
            self._service_heard_s = time.monotonic()
            return await handler(request)

        return guarded

    async def _leases(self, _: web.Request) -> web.Response:
        state = self._leasing.state
        return http.json(Leases(state.allowed, state.leases))

    async def _lease(self, request: web.Request) -> web.Response:
        said = await http.form(request, LeaseRequest)
        return http.json(await asyncio.to_thread(self._leasing.lease, said.code, said.name))
