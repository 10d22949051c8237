"""Whether phones are allowed, the join code, and who holds a lease. No backup has any of it."""

import logging
import secrets
from pathlib import Path

import msgspec

from formats.errors import GazeError
from formats.files import write_atomically
from formats.phones import ACCESS_FORMAT, Access, Lease, Secret
from formats.phrase import phrase
from formats.versioned import Format, WrongVersion
from hub.storage.files import set_aside

log = logging.getLogger(__name__)

_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"  # None that is mistaken for another.


def new_code(length: int = 8) -> str:
    return "".join(secrets.choice(_LETTERS) for _ in range(length))


class PhoneState(msgspec.Struct, frozen=True):
    """`key` lets a scoreboard show the code, which whoever merely knows the Wi-Fi password must not learn."""

    format: int
    allowed: bool
    code: str
    key: str
    secret: Secret
    leases: tuple[Lease, ...] = ()


FORMAT = Format(PhoneState)


class PhonesFile:
    """The folder of `access` is the only one that the phones' service may read."""

    def __init__(self, data: Path, fingerprint: str, plain_broker: bool, language: str | None) -> None:
        self._of_the_hub = fingerprint, plain_broker, language
        self._file = data / "phones.json"
        self.access = data / "phones" / "access.json"
        self.notices: list[str] = []
        self.state = self._load() or PhoneState(
            FORMAT.version, False, new_code(), new_code(10), secrets.token_hex(32)
        )

    def save(self, state: PhoneState) -> None:
        try:
            write_atomically(self._file, msgspec.json.encode(state), mode=0o600)
        except OSError as error:
            raise GazeError(
                phrase("The hub cannot save its phones: {cause}.", cause=error.strerror)
            ) from error
        self.state = state

    def publish(self, console_port: int, broker_port: int) -> None:
        """On a card, systemd runs the phones' service for as long as this file is there."""
        access = msgspec.json.encode(
            Access(ACCESS_FORMAT.version, self.state.secret, console_port, broker_port, *self._of_the_hub)
        )
        try:
            if not self.state.allowed:
                if self.access.exists():  # A read-only card refuses to delete even what is not there.
                    self.access.unlink()
            elif not self.access.exists() or self.access.read_bytes() != access:
                self.access.parent.mkdir(exist_ok=True)
                self.access.parent.chmod(0o750)
                write_atomically(self.access, access, mode=0o640)
        except OSError as error:
            raise GazeError(f"Cannot write {self.access}: {error.strerror}.") from error

    def _load(self) -> PhoneState | None:
        try:
            return FORMAT.decode(self._file.read_bytes())
        except FileNotFoundError:
            return None
        except WrongVersion as error:
            raise GazeError(f"{self._file} {error}.") from None
        except (OSError, ValueError):
            aside = set_aside(self._file).name
            self.notices.append(
                phrase("The list of phones was damaged and is kept as {aside}. The code is new.", aside=aside)
            )
            log.error("%s", self.notices[-1])
            return None
