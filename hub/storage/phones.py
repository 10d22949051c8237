"""Whether phones are allowed, the join code, the TVs' keys, and who holds a lease."""

import logging
import secrets
import time
from pathlib import Path

import msgspec
from msgspec.structs import replace

from formats.errors import GazeError
from formats.files import write_atomically
from formats.hub_key import hub_key
from formats.names import is_offered
from formats.phones import ACCESS_FORMAT, Access, Lease, Secret
from formats.phrase import Phrase, phrase
from formats.settings import HubSettings
from formats.versioned import Format, Migration
from hub.storage.changes import Changes
from hub.storage.files import set_aside

log = logging.getLogger(__name__)

REMOVED_FOR_S = 2 * 3600.0  # Longer than a lesson. By another day, the address may be another phone's.
_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"  # None that is mistaken for another.


def new_code(length: int = 8) -> str:
    return "".join(secrets.choice(_LETTERS) for _ in range(length))


def new_key() -> str:
    return new_code(10)


class Screen(msgspec.Struct, frozen=True):
    """A TV. `hub.console.screens` explains its keys."""

    key: str
    next_hash: str


class _PhoneState1(msgspec.Struct, frozen=True):
    format: int
    allowed: bool
    code: str
    key: str
    secret: Secret
    leases: tuple[Lease, ...] = ()


class PhoneState(_PhoneState1, frozen=True):
    """`key` lets one more TV show the code, which whoever merely knows the Wi-Fi password must not learn."""

    screens: tuple[Screen, ...] = ()
    retired: tuple[str, ...] = ()  # The latest codes that were renewed, which no restore may bring back.
    removed: dict[str, float] = {}  # Each address that is kept out, and the Unix time until which it is.

    def kept_out(self) -> dict[str, float]:
        return {address: until_s for address, until_s in self.removed.items() if time.time() < until_s}


def _say_which_names_were_typed(old: _PhoneState1) -> PhoneState:
    leases = tuple(replace(lease, typed=not is_offered(lease.name)) for lease in old.leases)
    return PhoneState(old.format, old.allowed, old.code, old.key, old.secret, leases)


FORMAT = Format(PhoneState, Migration(_PhoneState1, _say_which_names_were_typed))


class PhonesFile:
    """The folder of `access` is the only one that the phones' service may read."""

    def __init__(self, data: Path, settings: HubSettings, plain_broker: bool) -> None:
        ports = settings.network.console_port, settings.network.broker_port
        self._of_the_hub = *ports, hub_key(settings.password).fingerprint, plain_broker, settings.language
        self._file = data / "phones.json"
        self.access = data / "phones" / "access.json"
        self.notices: list[Phrase] = []
        self.state = self._load() or PhoneState(
            FORMAT.version, False, new_code(), new_key(), secrets.token_hex(32)
        )

    def save(self, state: PhoneState) -> None:
        with GazeError.if_disk_fails(phrase("The hub cannot save its phones: {cause}.")):
            write_atomically(self._file, msgspec.json.encode(state), mode=0o600)
        self.state = state

    def draft(self, changes: Changes, state: PhoneState) -> None:
        with changes.write(self._file) as file:
            file.write(msgspec.json.encode(state))

    def publish(self) -> None:
        """On a card, systemd runs the phones' service for as long as this file is there."""
        access = msgspec.json.encode(Access(ACCESS_FORMAT.version, self.state.secret, *self._of_the_hub))
        with GazeError.if_unable(f"write {self.access}"):
            if not self.state.allowed:
                if self.access.exists():  # A read-only card refuses to delete even what is not there.
                    self.access.unlink()
            elif not self.access.exists() or self.access.read_bytes() != access:
                self.access.parent.mkdir(exist_ok=True)
                self.access.parent.chmod(0o750)
                write_atomically(self.access, access, mode=0o640)

    def _load(self) -> PhoneState | None:
        try:
            state = FORMAT.read(self._file)
        except FileNotFoundError:
            return None
        except (OSError, ValueError):
            aside = set_aside(self._file).name
            self.notices.append(
                phrase("The list of phones was damaged and is kept as {aside}. The code is new.", aside=aside)
            )
            log.error("%s", self.notices[-1])
            return None
        latest_s = time.time() + REMOVED_FOR_S  # A Pi's clock falls back whenever it starts.
        return replace(state, removed={one: min(until_s, latest_s) for one, until_s in state.removed.items()})
