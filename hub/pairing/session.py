"""The rules of the pairing window, without I/O: who is heard, for how long, and what must be stored.

One unit is heard at a time, and one is paired per opening. Its credential is stored before it is sent, so
a unit never holds one that the hub does not know. It is withdrawn only if the unit certainly did not keep it.
"""

import secrets
from collections import deque
from dataclasses import dataclass

from formats.pairing.exchange import STALL_S, HubExchange, Phase
from formats.pairing.keys import Entropy
from formats.pairing.wire import PREFACE, VERSION, Setback, farewell
from formats.phrase import Phrase, Text, joined
from formats.settings import Credential, UnitSettings
from hub.pairing import status as notes
from hub.pairing.status import PairingStage, Status

WINDOW_S = 120.0
MAX_TRIES = 20  # Each is a chance in a million for someone in the middle.
_MAX_FAREWELLS = 16


@dataclass(slots=True)
class _Visit:
    peer: str
    exchange: HubExchange
    heard_s: float
    credential: Credential | None = None


class PairingSession:
    """Whoever drives it issues settings when `awaits_settings`, and revokes whatever is in `unwanted`."""

    def __init__(self, entropy: Entropy = secrets.token_bytes) -> None:
        self.unwanted: deque[Credential] = deque()
        self.note: Text = ""
        self._entropy = entropy
        self._closes_s: float | None = None
        self._tries = 0
        self._visit: _Visit | None = None
        self._farewells: dict[str, Setback] = {}
        self._closed_as = PairingStage.CLOSED
        self._paired: str | None = None
        self._warnings: list[Phrase] = []  # Of credentials that may be left over, until the next opening.

    @property
    def is_open(self) -> bool:
        return self._closes_s is not None

    @property
    def awaits_settings(self) -> bool:
        return self._visit is not None and self._visit.exchange.phase is Phase.GRANTING

    def status(self, now_s: float) -> Status:
        note = joined(" ", filter(None, [self.note, *self._warnings]))
        if self._closes_s is None:
            return Status(self._closed_as, unit=self._paired, note=note)
        stage, code = PairingStage.OPEN, None
        if self._visit is not None and (code := self._visit.exchange.code):
            stage = (
                PairingStage.COMPARE
                if self._visit.exchange.phase is Phase.COMPARING
                else PairingStage.CONFIRMED
            )
        return Status(stage, code, max(0.0, self._closes_s - now_s), note=note)

    # The operator

    def open(self, now_s: float) -> None:
        self._closes_s = now_s + WINDOW_S
        self._tries, self._paired, self.note, self._warnings = 0, None, "", []

    def close(self, note: Text = "", stage: PairingStage = PairingStage.CLOSED) -> None:
        self._dismiss(Setback.CLOSED)
        self._closes_s, self._closed_as, self._paired, self.note = None, stage, None, note

    def answer(self, code: str, same: bool) -> None:
        if self._visit is None or code != self._visit.exchange.code:
            self.note = notes.STALE_CODE if self.is_open else self.note
        elif same:
            self._visit.exchange.confirm(code)
            self.note = ""
        else:
            self._visit.exchange.end(Setback.REJECTED)
            self._settle()

    def grant(self, settings: UnitSettings) -> None:
        if self._visit is not None and self.awaits_settings:
            self._visit.credential = settings.unit
            self._visit.exchange.grant(settings)
        else:
            self.unwanted.append(settings.unit)  # The unit left while they were being stored.

    # The radio

    def write(self, peer: str, piece: bytes, now_s: float) -> None:
        self.tick(now_s)
        if piece.startswith(PREFACE):
            self._greet(peer, piece.removeprefix(PREFACE), now_s)
        elif visit := self._visit_of(peer, now_s):
            visit.exchange.receive(piece)
            self._settle()

    def read(self, peer: str, now_s: float) -> bytes:
        self.tick(now_s)
        if visit := self._visit_of(peer, now_s):
            return visit.exchange.next_piece()
        return farewell(self._farewells.get(peer, Setback.DROPPED if self.is_open else Setback.CLOSED))

    def tick(self, now_s: float) -> None:
        if (visit := self._visit) is not None:
            visit.exchange.tick(now_s)
            if now_s - visit.heard_s >= STALL_S:  # A unit that is still there polls.
                visit.exchange.end(Setback.DROPPED)
            self._settle()
        finishing = self._visit is not None and self._visit.exchange.phase in (Phase.GRANTING, Phase.GRANTED)
        if self._closes_s is not None and now_s >= self._closes_s and not finishing:
            self.close(notes.TIME_UP)

    def _visit_of(self, peer: str, now_s: float) -> _Visit | None:
        if self._visit is None or self._visit.peer != peer:
            return None
        self._visit.heard_s = now_s
        return self._visit

    def _greet(self, peer: str, version: bytes, now_s: float) -> None:
        if visit := self._visit_of(peer, now_s):  # It has lost the link and is starting again.
            visit.exchange.end(Setback.DROPPED)
            self._settle()
        self._farewells.pop(peer, None)
        if not self.is_open:
            self._bid_farewell(peer, Setback.CLOSED)
        elif self._visit is not None:
            self._bid_farewell(peer, Setback.BUSY)
        elif version != bytes([VERSION]):
            self._bid_farewell(peer, Setback.VERSION)
            self.note = notes.SETBACK_NOTES[Setback.VERSION]
        elif self._tries >= MAX_TRIES:
            self.close(notes.TOO_MANY_TRIES)
        else:
            self._tries += 1
            self._visit = _Visit(peer, HubExchange(self._entropy), now_s)

    def _settle(self) -> None:
        """Act on an exchange that is over."""
        if (visit := self._visit) is None:
            return
        if (setback := visit.exchange.setback) is not None:
            self._dismiss(setback)
            self.note = notes.SETBACK_NOTES.get(setback, "")
        elif visit.exchange.phase is Phase.PAIRED and visit.credential is not None:
            self._visit = None
            self.close(stage=PairingStage.PAIRED)
            self._paired = visit.credential.name

    def _dismiss(self, setback: Setback) -> None:
        visit, self._visit = self._visit, None
        if visit is None:
            return
        self._bid_farewell(visit.peer, setback)
        if visit.credential is None:
            return
        if visit.exchange.unit_may_hold_grant:
            self._warnings.append(notes.NO_RECEIPT.given(name=visit.credential.name))
        else:
            self.unwanted.append(visit.credential)

    def _bid_farewell(self, peer: str, setback: Setback) -> None:
        self._farewells[peer] = setback
        if len(self._farewells) > _MAX_FAREWELLS:
            del self._farewells[next(iter(self._farewells))]
