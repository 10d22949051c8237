"""One pairing exchange, from each end. Nothing here touches a radio, a clock or a file.

    unit                                  hub
    preface, KEY            -->
                            <--           COMMITMENT: its key, and a MAC of both keys under its nonce
    NONCE                   -->
                            <--           NONCE
             both show the code, and a person at each end says that it is the same
    CONFIRMATION (sealed)   -->
                            <--           GRANT (sealed): the settings
    RECEIPT (sealed)        -->           empty if they are stored, else why not

Each nonce is fixed before the other is known, so someone in the middle cannot steer the two codes
together: one try in a million succeeds. Anything unexpected ends the exchange for good, with an END
frame that says why. A retry is a new exchange with new keys.
"""

import secrets
from collections import deque
from collections.abc import Callable
from enum import Enum, auto

from formats.pairing import keys, wire
from formats.pairing.grant import decode_grant, encode_grant
from formats.pairing.keys import Entropy, Secret, Share, SharedSecret
from formats.pairing.wire import Garbled, Kind, Setback
from formats.settings import UnitSettings

STALL_S = 10.0  # For the other end's next piece.
COMPARE_S = 150.0  # For people. Longer than the window, so it ends only a wait on a hub that has hung.


class Phase(Enum):
    AGREEING = auto()
    COMPARING = auto()  # The code is up, and this end has not confirmed it.
    CONFIRMED = auto()  # This end has, and waits for the other.
    GRANTING = auto()  # Both have. The hub is to `grant`, or the unit to store `settings`.
    GRANTED = auto()  # The hub waits for the receipt.
    PAIRED = auto()
    ENDED = auto()


class _Exchange:
    """Give it what arrives with `receive`, send what `next_piece` returns, and `tick` it now and then."""

    _patience_s = STALL_S

    def __init__(self, entropy: Entropy) -> None:
        self.phase = Phase.AGREEING
        self.setback: Setback | None = None
        self._secret = Secret(entropy)
        self._session: SharedSecret | None = None
        self._reader = wire.FrameReader()
        self._outbox: deque[bytes] = deque()
        self._expected: dict[int, Callable[[bytes], None]] = {}
        self._still_since_s: float | None = None

    @property
    def over(self) -> bool:
        return self.phase in (Phase.PAIRED, Phase.ENDED)

    @property
    def code(self) -> str | None:
        return None if self._session is None or self.over else self._session.code

    def receive(self, piece: bytes) -> None:
        if self.over or not piece:
            return
        self._still_since_s = None
        self._reader.feed(piece)
        try:
            while not self.over and (whole := self._reader.next_frame()):
                self._handle(*whole)
        except Garbled:
            self.end(Setback.GARBLED)

    def next_piece(self) -> bytes:
        """Empty when there is nothing to send."""
        if not self._outbox:
            return b""
        self._still_since_s = None
        return self._outbox.popleft()

    def tick(self, now_s: float) -> None:
        """End an exchange that has stalled, as it does after a frame is cut off."""
        at_rest = self.phase in (Phase.COMPARING, Phase.CONFIRMED, Phase.GRANTING)
        limit_s = COMPARE_S if at_rest and not self._reader.mid_frame else self._patience_s
        if self._still_since_s is None:
            self._still_since_s = now_s
        elif now_s - self._still_since_s >= limit_s:
            self.end(Setback.DROPPED)

    def end(self, setback: Setback) -> None:
        if not self.over:
            self._take_leave(setback)
            self.phase, self.setback = Phase.ENDED, setback

    def _take_leave(self, setback: Setback) -> None:
        self._outbox = deque([wire.farewell(setback)])

    def _handle(self, kind: int, body: bytes) -> None:
        if kind == Kind.END:
            self.end(Setback.read(body))
        elif handler := self._expected.get(kind):
            self._expected = {}
            handler(body)
        else:
            raise Garbled(f"A frame of kind {kind} is out of turn.")

    def _send(self, kind: Kind, body: bytes) -> None:
        self._outbox += wire.pieces(wire.frame(kind, body))

    def _send_sealed(self, kind: Kind, plain: bytes) -> None:
        assert self._session is not None
        self._send(kind, self._session.seal(kind, plain))

    def _unseal(self, kind: Kind, sealed: bytes) -> bytes:
        assert self._session is not None
        return self._session.unseal(kind, sealed)


class UnitExchange(_Exchange):
    def __init__(self, entropy: Entropy = secrets.token_bytes) -> None:
        super().__init__(entropy)
        self.settings: UnitSettings | None = None
        self._hub_key = self._commitment = b""
        self._outbox.append(wire.PREFACE + bytes([wire.VERSION]))
        self._send(Kind.KEY, self._secret.share.key)
        self._expected = {Kind.COMMITMENT: self._on_commitment}

    def confirm(self, code: str) -> None:
        """The person has seen `code` at both ends. Any other than this exchange's changes nothing."""
        if self.phase is Phase.COMPARING and code == self.code:
            self._send_sealed(Kind.CONFIRMATION, b"")
            self._expected = {Kind.GRANT: self._on_grant}
            self.phase = Phase.CONFIRMED

    def stored(self) -> None:
        if self.phase is Phase.GRANTING:
            self._send_sealed(Kind.RECEIPT, b"")
            self.phase = Phase.PAIRED

    def _on_commitment(self, body: bytes) -> None:
        body = _sized(body, keys.KEY_BYTES + keys.COMMITMENT_BYTES)
        self._hub_key, self._commitment = body[: keys.KEY_BYTES], body[keys.KEY_BYTES :]
        self._send(Kind.NONCE, self._secret.share.nonce)
        self._expected = {Kind.NONCE: self._on_nonce}

    def _on_nonce(self, body: bytes) -> None:
        hub = Share(self._hub_key, _sized(body, keys.NONCE_BYTES))
        hub.check(self._commitment, to_key=self._secret.share.key)
        self._session = self._secret.agree(unit=self._secret.share, hub=hub)
        self.phase = Phase.COMPARING

    def _on_grant(self, body: bytes) -> None:
        self.settings = decode_grant(self._unseal(Kind.GRANT, body))
        if self.settings is None:
            self.end(Setback.VERSION)
        else:
            self.phase = Phase.GRANTING

    def _take_leave(self, setback: Setback) -> None:
        self.settings = None
        if self.phase in (Phase.CONFIRMED, Phase.GRANTING):
            # The hub may have issued a credential by now, and withdraws it only on our sealed word.
            self._send_sealed(Kind.RECEIPT, setback.encode())
        else:
            super()._take_leave(setback)


class HubExchange(_Exchange):
    """It starts after the preface. `unit_may_hold_grant` is False when the unit certainly stored nothing."""

    _patience_s = 1.5 * STALL_S  # So that a unit whose grant was cut off gives up first, and says so.

    def __init__(self, entropy: Entropy = secrets.token_bytes) -> None:
        super().__init__(entropy)
        self.unit_may_hold_grant = False
        self._unit_key = b""
        self._unit_confirmed = False
        self._expected = {Kind.KEY: self._on_key}

    def confirm(self, code: str) -> None:
        """The operator has seen `code` at both ends. Any other than this exchange's changes nothing."""
        if self.phase is Phase.COMPARING and code == self.code:
            self.phase = Phase.GRANTING if self._unit_confirmed else Phase.CONFIRMED

    def grant(self, settings: UnitSettings) -> None:
        if self.phase is Phase.GRANTING:
            self._send_sealed(Kind.GRANT, encode_grant(settings))
            self._still_since_s = None
            self.phase = Phase.GRANTED

    def next_piece(self) -> bytes:
        if self.phase is Phase.GRANTED and len(self._outbox) == 1:
            self.unit_may_hold_grant = True
        return super().next_piece()

    def _on_key(self, body: bytes) -> None:
        self._unit_key = _sized(body, keys.KEY_BYTES)
        ours = self._secret.share
        self._send(Kind.COMMITMENT, ours.key + ours.commitment(to_key=self._unit_key))
        self._expected = {Kind.NONCE: self._on_nonce}

    def _on_nonce(self, body: bytes) -> None:
        unit = Share(self._unit_key, _sized(body, keys.NONCE_BYTES))
        self._session = self._secret.agree(unit=unit, hub=self._secret.share)
        self._send(Kind.NONCE, self._secret.share.nonce)
        self._expected = {Kind.CONFIRMATION: self._on_confirmation}
        self.phase = Phase.COMPARING

    def _on_confirmation(self, body: bytes) -> None:
        self._unseal(Kind.CONFIRMATION, body)
        self._unit_confirmed = True
        self._expected = {Kind.RECEIPT: self._on_receipt}
        if self.phase is Phase.CONFIRMED:
            self.phase = Phase.GRANTING

    def _on_receipt(self, body: bytes) -> None:
        if refusal := self._unseal(Kind.RECEIPT, body):
            self.unit_may_hold_grant = False
            self.end(Setback.read(refusal))
        elif self.unit_may_hold_grant:
            self.phase = Phase.PAIRED
        else:
            raise Garbled("A receipt came before the grant.")


def _sized(body: bytes, length: int) -> bytes:
    if len(body) != length:
        raise Garbled(f"Expected {length} bytes, not {len(body)}.")
    return body
