"""Who may use the console: the operator's password, the limit on guesses, and sessions. Time is handed in.

A guest can take any address, so a limit that could stop every guess could also stop the operator. The kit's
password needs none, being one of 2**59, and is always let in. One that a person chose is guarded by address.
"""

import hashlib
import hmac
import math
import re
import secrets
import unicodedata
from base64 import b64decode
from collections import deque
from dataclasses import dataclass

from aiohttp import web

from formats.errors import GazeError
from formats.phrase import phrase

GUESS_WINDOW_S = 300.0
GUESSES_PER_ADDRESS = 5
GUESSES_OF_A_CROWD = 50  # After so many in all, each address has one.
SESSION_S = 12 * 3600.0
MAX_SESSIONS = 32
_AS_THE_KIT_DRAWS_IT = re.compile(r"[a-hjkmnp-z2-9]{4}(-[a-hjkmnp-z2-9]{4}){2}")


class WrongPassword(GazeError):
    pass


class TooManyGuesses(GazeError):
    def __init__(self, wait_s: float) -> None:
        self.wait_s = math.ceil(wait_s)
        super().__init__(
            phrase("Too many wrong passwords. Try again in {minutes} min.", minutes=math.ceil(wait_s / 60))
        )


@dataclass(frozen=True)
class Session:
    """`cookie` says who is asking. `csrf`, which only our own page can read, says that they meant to."""

    cookie: str
    csrf: str
    ends_at_s: float


class Auth:
    def __init__(self, password: str) -> None:
        self._password = _as_meant(password)
        self._guesses: deque[tuple[float, str]] = deque()
        self._sessions: dict[str, Session] = {}

    def sign_in(self, password: str, address: str, now_s: float) -> Session:
        is_right = same_secret(_as_meant(password), self._password)
        if not (is_right and _AS_THE_KIT_DRAWS_IT.fullmatch(self._password)):
            self._require_a_guess_left(address, now_s)
        if not is_right:
            self._guesses.append((now_s, address))
            raise WrongPassword(phrase("That is not the operator's password. It is on the kit's sheet."))
        if len(self._sessions) >= MAX_SESSIONS:
            del self._sessions[next(iter(self._sessions))]
        session = Session(secrets.token_urlsafe(32), secrets.token_urlsafe(32), now_s + SESSION_S)
        self._sessions[session.cookie] = session
        return session

    def session(self, cookie: str, now_s: float) -> Session | None:
        session = self._sessions.get(cookie)
        return session if session and now_s < session.ends_at_s else None

    def sign_out(self, session: Session) -> None:
        self._sessions.pop(session.cookie, None)

    def _require_a_guess_left(self, address: str, now_s: float) -> None:
        while self._guesses and self._guesses[0][0] <= now_s - GUESS_WINDOW_S:
            self._guesses.popleft()
        allowed = GUESSES_PER_ADDRESS if len(self._guesses) < GUESSES_OF_A_CROWD else 1
        theirs = [at_s for at_s, by in self._guesses if by == address]
        if len(theirs) >= allowed:
            raise TooManyGuesses(theirs[-allowed] + GUESS_WINDOW_S - now_s)


def _as_meant(password: str) -> str:
    """A phone's keyboard adds a space after a word, and may compose accents either way."""
    return unicodedata.normalize("NFC", password.strip())


def same_secret(one: str, other: str) -> bool:
    """In a time that says nothing about either, not even its length."""
    first, second = (hashlib.sha256(text.encode(errors="surrogatepass")).digest() for text in (one, other))
    return hmac.compare_digest(first, second)


def basic_credential(request: web.Request) -> tuple[str, str]:
    scheme, _, encoded = request.headers.get("Authorization", "").partition(" ")
    try:
        unit, _, password = b64decode(encoded, validate=True).decode().partition(":")
    except ValueError:
        return "", ""
    return (unit, password) if scheme.lower() == "basic" else ("", "")


def unknown_unit() -> web.HTTPUnauthorized:
    return web.HTTPUnauthorized(headers={"WWW-Authenticate": 'Basic realm="Gaze units", charset="UTF-8"'})
