"""Who may use the console: the operator's password, the limit on guesses, and sessions. Time is handed in."""

import hashlib
import hmac
import math
import secrets
import unicodedata
from collections import deque
from dataclasses import dataclass

from formats.errors import GazeError
from formats.phrase import phrase

GUESS_WINDOW_S = 300.0
GUESSES_PER_ADDRESS = 5
GUESSES_IN_ALL = 50  # Anyone on the network can take a new address.
SESSION_S = 12 * 3600.0
MAX_SESSIONS = 32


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
    in_clear: bool = False  # It began over plain HTTP, across the network.


class Auth:
    def __init__(self, password: str) -> None:
        self._password = password
        self._guesses: deque[tuple[float, str]] = deque()
        self._sessions: dict[str, Session] = {}

    def sign_in(self, password: str, address: str, now_s: float, *, in_clear: bool = False) -> Session:
        while self._guesses and self._guesses[0][0] <= now_s - GUESS_WINDOW_S:
            self._guesses.popleft()
        theirs = [at_s for at_s, by in self._guesses if by == address]
        if len(theirs) >= GUESSES_PER_ADDRESS:
            raise TooManyGuesses(theirs[0] + GUESS_WINDOW_S - now_s)
        if len(self._guesses) >= GUESSES_IN_ALL:
            raise TooManyGuesses(self._guesses[0][0] + GUESS_WINDOW_S - now_s)
        # A phone's keyboard adds a space after a word, and may compose accents either way.
        if not same_secret(*(unicodedata.normalize("NFC", p.strip()) for p in (password, self._password))):
            self._guesses.append((now_s, address))
            raise WrongPassword(phrase("That is not the operator's password. It is on the kit's sheet."))
        if len(self._sessions) >= MAX_SESSIONS:
            del self._sessions[next(iter(self._sessions))]
        session = Session(secrets.token_urlsafe(32), secrets.token_urlsafe(32), now_s + SESSION_S, in_clear)
        self._sessions[session.cookie] = session
        return session

    def session(self, cookie: str, now_s: float) -> Session | None:
        session = self._sessions.get(cookie)
        return session if session and now_s < session.ends_at_s else None

    def end_sessions_in_clear(self) -> None:
        self._sessions = {
            cookie: session for cookie, session in self._sessions.items() if not session.in_clear
        }

    def sign_out(self, session: Session) -> None:
        self._sessions.pop(session.cookie, None)


def same_secret(one: str, other: str) -> bool:
    """In a time that says nothing about either, not even its length."""
    first, second = (hashlib.sha256(text.encode(errors="surrogatepass")).digest() for text in (one, other))
    return hmac.compare_digest(first, second)
