"""The console's routes, and the one gate that every request passes."""

import logging
import time
from collections.abc import AsyncIterator

from aiohttp import web
from aiohttp.typedefs import Handler
from msgspec import Struct

from formats.errors import GazeError
from hub.console.admin import Admin
from hub.console.auth import SESSION_S, Auth, Session, TooManyGuesses, WrongPassword, same_secret
from hub.console.operator import Operator
from hub.console.public import Public
from hub.console.support import RecentLog
from hub.pairing import PairingWindow
from web import http

log = logging.getLogger(__name__)

COOKIE = "gaze_session"
CSRF_HEADER = "X-Gaze-CSRF"


class _Password(Struct):
    password: str


class Console:
    def __init__(self, admin: Admin, window: PairingWindow) -> None:
        self._auth = Auth(admin.settings.operator_password)
        self._recent_log = RecentLog()
        public = Public(admin, lambda request: self._session(request) is not None).routes()
        public.append(web.post("/api/login", self._sign_in))
        private = Operator(admin, window, self._recent_log).routes()
        private += [web.get("/api/session", self._describe_session), web.post("/api/logout", self._sign_out)]
        self._public_handlers = {route.handler for route in public}

        self.app = web.Application(middlewares=[self._gate])
        self.app.add_routes([*public, *private])
        self.app.cleanup_ctx.append(self._keep_log)

    async def _keep_log(self, _: web.Application) -> AsyncIterator[None]:
        logging.getLogger("hub").addHandler(self._recent_log)
        yield
        logging.getLogger("hub").removeHandler(self._recent_log)

    @web.middleware
    async def _gate(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        """A route is the operator's unless it is listed as public, so a new one cannot be left open."""
        try:
            if (
                request.match_info.http_exception is None
                and request.match_info.handler not in self._public_handlers
            ):
                self._require_operator(request)
            return await handler(request)
        except GazeError as error:
            return http.json({"error": str(error)}, error.status if isinstance(error, http.Refusal) else 400)
        except (web.HTTPException, ConnectionError):
            raise
        except TimeoutError:
            return http.json({"error": "The transfer has stalled. Try again."}, 408)
        except OSError as error:
            log.error("The console could not use the disk: %s", error.strerror)
            return http.json({"error": f"The hub cannot use its disk: {error.strerror}."}, 507)
        except Exception:
            log.exception("The console failed on a request")
            return http.json(
                {"error": "The console has met a fault. The support bundle has the details."}, 500
            )

    def _require_operator(self, request: web.Request) -> Session:
        session = self._session(request)
        if session is None:
            raise http.Refusal(401, "Sign in first.")
        changes = request.method not in ("GET", "HEAD")
        if changes and not same_secret(request.headers.get(CSRF_HEADER, ""), session.csrf):
            raise http.Refusal(403, "That request did not come from the console's page. Reload it.")
        return session

    def _session(self, request: web.Request) -> Session | None:
        return self._auth.session(request.cookies.get(COOKIE, ""), time.monotonic())

    async def _sign_in(self, request: web.Request) -> web.Response:
        password = (await http.form(request, _Password)).password
        try:
            session = self._auth.sign_in(password, request.remote or "", time.monotonic())
        except WrongPassword as error:
            log.warning("A wrong operator's password came from %s.", request.remote)
            raise http.Refusal(401, str(error)) from None
        except TooManyGuesses as error:
            response = http.json({"error": str(error)}, 429)
            response.headers["Retry-After"] = str(error.wait_s)
            return response
        response = http.json({"csrf": session.csrf})
        response.set_cookie(COOKIE, session.cookie, max_age=int(SESSION_S), httponly=True, samesite="Strict")
        return response

    async def _describe_session(self, request: web.Request) -> web.Response:
        return http.json({"csrf": self._require_operator(request).csrf})

    async def _sign_out(self, request: web.Request) -> web.Response:
        self._auth.sign_out(self._require_operator(request))
        response = http.json({})
        response.del_cookie(COOKIE)
        return response
