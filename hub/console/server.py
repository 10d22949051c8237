"""The console's routes, and the one gate that every request passes.

Guests know the Wi-Fi password, so whatever holds a secret answers another machine over HTTPS only.
"""

import logging
import math
import secrets
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiohttp import web
from aiohttp.typedefs import Handler
from msgspec import Struct

from formats.hub_key import hub_key
from formats.phrase import phrase
from hub.console.admin import Admin
from hub.console.auth import SESSION_S, Auth, Session, TooManyGuesses, WrongPassword, same_secret
from hub.console.jobs import Jobs
from hub.console.operator import Operator, order_routes
from hub.console.phones import JoiningRoutes
from hub.console.ports import ConsolePorts
from hub.console.probes import probe_routes
from hub.console.public import Public
from hub.console.updates import Updates
from hub.pairing import PairingWindow
from hub.storage.folder import DataFolder
from web import http
from web.door import Door, guards
from web.server import LOOPBACK, serve
from web.tls import server_context

log = logging.getLogger(__name__)

COOKIE = "gaze_session"
SECURE_COOKIE = "__Host-gaze_session"  # Plain HTTP could not replace a secure cookie of the same name.
CSRF_HEADER = "X-Gaze-CSRF"
# They need no session, but ask for a password or take one.
_FOR_PROGRAMS = ("/api/leases", "/packs/", "/updates/")
_WITH_A_PASSWORD = ("/console", "/api/login", *_FOR_PROGRAMS)


class _Password(Struct):
    password: str


class Console:
    """With a `door`, every page is for whoever it admits, and they need no password."""

    def __init__(
        self,
        admin: Admin,
        data: DataFolder,
        jobs: Jobs,
        window: PairingWindow,
        phones_url: str,
        door: Door | None = None,
    ) -> None:
        self._admin, self._recent_log = admin, jobs.health.recent_log
        self._auth = Auth(admin.settings.operator_password)
        self._door, self._owner = door, Session("", secrets.token_urlsafe(32), math.inf)
        self.phones = JoiningRoutes(admin, jobs.leasing, jobs.boards, phones_url, self._is_operator)
        updates = Updates(admin, data.path)
        public = [
            *Public(admin, data, jobs.history, self._is_operator).routes(),
            *self.phones.other_routes(),
            *updates.card_routes(),
            *probe_routes(),
        ]
        public.append(web.post("/api/login", self._sign_in))
        private = Operator(admin, data, jobs, window, self.phones, updates).routes()
        private += [
            *order_routes(admin, jobs, window),
            *self.phones.operator_routes(),
            *updates.operator_routes(),
        ]
        private += [web.get("/api/session", self._describe_session), web.post("/api/logout", self._sign_out)]
        self.private_routes = private
        self._public_handlers = {route.handler for route in public}

        errors = http.answering_errors(
            log,
            disk=lambda cause: phrase("The hub cannot use its disk: {cause}.", cause=cause),
            fault=phrase("The console has met a fault. The support bundle has the details."),
        )
        outer = guards(door, except_at=_FOR_PROGRAMS) if door else []
        self.app = web.Application(middlewares=[*outer, errors, self._gate])
        self.app.add_routes([*public, *private])

    @asynccontextmanager
    async def serving(self, ports: ConsolePorts) -> AsyncIterator[None]:
        key = hub_key(self._admin.settings.password)
        context = server_context(key.certificate + key.private_key)
        logging.getLogger("hub").addHandler(self._recent_log)
        try:
            async with serve(self.app, ports.http) as runner:
                await web.SockSite(runner, ports.https, ssl_context=context).start()
                yield
        finally:
            logging.getLogger("hub").removeHandler(self._recent_log)

    @web.middleware
    async def _gate(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        """A route is the operator's unless it is listed as public, so a new one cannot be left open."""
        match = request.match_info
        is_private = match.http_exception is None and match.handler not in self._public_handlers
        if _in_clear(request) and (is_private or request.path.startswith(_WITH_A_PASSWORD)):
            return self._send_to_https(request)
        if is_private:
            self._require_operator(request)
        return await handler(request)

    def _send_to_https(self, request: web.Request) -> web.Response:
        """Only the page is redirected. A program that followed would keep sending its secret in clear."""
        port = self._admin.settings.network.https_port
        url = str(request.url.with_scheme("https").with_port(port).with_path("/console"))
        if request.path == "/console":
            raise web.HTTPFound(url)
        return http.json({"error": "From another machine, this needs HTTPS.", "https": url}, 403)

    def _require_operator(self, request: web.Request) -> Session:
        session = self._session(request)
        if session is None:
            raise http.Refusal(401, phrase("Sign in first."))
        changes = request.method not in ("GET", "HEAD")
        if changes and not same_secret(request.headers.get(CSRF_HEADER, ""), session.csrf):
            raise http.Refusal(403, phrase("That request did not come from the console's page. Reload it."))
        return session

    def _is_operator(self, request: web.Request) -> bool:
        return self._session(request) is not None and not _in_clear(request)

    def _session(self, request: web.Request) -> Session | None:
        if self._door:
            return self._owner if self._door.admits(request) else None
        return self._auth.session(request.cookies.get(_cookie(request), ""), time.monotonic())

    async def _sign_in(self, request: web.Request) -> web.Response:
        password = (await http.form(request, _Password)).password
        try:
            session = self._auth.sign_in(password, request.remote or "", time.monotonic())
        except WrongPassword as error:
            log.warning("A wrong operator's password came from %s.", request.remote)
            in_terminal = phrase("That is not the password. It is in the terminal where Gaze was started.")
            raise http.Refusal(401, in_terminal if self._admin.on_laptop else error.said) from None
        except TooManyGuesses as error:
            response = http.json({"error": error}, 429, to=request)
            response.headers["Retry-After"] = str(error.wait_s)
            return response
        response = http.json({"csrf": session.csrf})
        response.set_cookie(
            _cookie(request),
            session.cookie,
            max_age=int(SESSION_S),
            secure=request.secure,
            httponly=True,
            samesite="Strict",
        )
        return response

    async def _describe_session(self, request: web.Request) -> web.Response:
        return http.json({"csrf": self._require_operator(request).csrf})

    async def _sign_out(self, request: web.Request) -> web.Response:
        self._auth.sign_out(self._require_operator(request))
        response = http.json({})
        response.del_cookie(_cookie(request), secure=request.secure)
        return response


def _in_clear(request: web.Request) -> bool:
    """Whether it crossed a network on which others can read it."""
    return not request.secure and request.remote not in (LOOPBACK, "::1")


def _cookie(request: web.Request) -> str:
    return SECURE_COOKIE if request.secure else COOKIE
