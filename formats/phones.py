"""What the hub and the phones' service agree on. The service asks for leases over HTTP, on loopback."""

import hmac
from typing import Annotated

from msgspec import Meta, Struct

from formats.game import Colour
from formats.messages import UnitId, UnitName
from formats.phrase import Phrase
from formats.settings import Credential, Fingerprint, LanguageCode, Port
from formats.versioned import Format

MAX_PHONES = 32
PHONES_PORT = 8080  # At a Pi hub. HTTPS is on the next.

Secret = Annotated[str, Meta(pattern=r"\A[0-9a-f]{64}\Z")]


class Access(Struct, frozen=True):
    """All that the service knows of the hub. `secret` opens the routes for leases, and no other."""

    format: int
    secret: Secret
    console_port: Port
    broker_port: Port
    fingerprint: Fingerprint
    plain_broker: bool
    language: LanguageCode | None = None  # For a phone whose browser wants none of those on offer.


ACCESS_FORMAT = Format(Access)


class Lease(Struct, frozen=True):
    """A phone's place among the hub's units, for as long as it stays."""

    id: UnitId
    name: UnitName
    colour: Colour
    typed: bool = False  # Its name is none of those on offer, so it may be somebody's real one.
    address: str = ""  # From which it joined.
    secure: bool = False  # It has moved to HTTPS, and its cookie for plain HTTP opens nothing.

    def credential(self, secret: str) -> Credential:
        """Either end can work it out, so it is never stored or sent. The phone itself never learns it."""
        password = hmac.digest(secret.encode(), f"broker:{self.id}".encode(), "sha256").hex()
        return Credential(id=self.id, name=self.name, colour=self.colour, password=password)


class Leases(Struct, frozen=True):
    allowed: bool
    leases: tuple[Lease, ...]
    typing_allowed: bool
    names_expire: bool


class LeaseRequest(Struct, frozen=True):
    code: str
    name: str
    address: str = ""
    secure: bool = False


class WhichLease(Struct, frozen=True):
    unit: str


class Reach(Struct, frozen=True):
    """Whether any phone has got through to a laptop. What there is `to_try` is in the order of trying."""

    reached: bool
    to_try: list[Phrase]
    warnings: list[Phrase]
