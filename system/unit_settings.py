"""Which settings a unit goes by: its card's `gaze.toml`, or what pairing gave it, or none.

The unit cannot change its card. So pairing, or forgetting the hub, records which card file it overrules,
and holds for as long as that file stays as it is. Whatever the technician did last wins.

Settings of format 1 name no hub's key, so the unit remembers that of the first hub to let it in.
"""

import contextlib
import hashlib
import logging
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec.structs import replace

from formats.files import write_atomically
from formats.settings import FORMAT, Fingerprint, UnitSettings
from formats.settings.file import SettingsError, find_settings, parse_settings, read_settings_bytes
from formats.versioned import Format, Migration, WrongVersion
from system.connection import Trust
from system.requests import Request, ask_system

log = logging.getLogger(__name__)

_T = TypeVar("_T")

_CARDS_OWN = ("ssh_key", "language", "battery", "piezo_pin", "camera", "display", "keys")


class _Pairing(msgspec.Struct, frozen=True):
    format: int
    overrules: str | None  # The SHA-256 of the card's file, if it had one.
    settings: UnitSettings | None  # None once the hub is forgotten.


class _FirstHub(msgspec.Struct, frozen=True):
    format: int
    credential: str  # Its SHA-256. With another kit's file, the unit starts afresh.
    fingerprint: Fingerprint


def _with_newer_settings(old: _Pairing) -> _Pairing:
    return replace(old, settings=old.settings and replace(old.settings, format=FORMAT))


_PAIRING = Format(_Pairing, Migration(_Pairing, _with_newer_settings))
_FIRST_HUB = Format(_FirstHub)


class UnitStore:
    def __init__(self, card_file: Path, data: Path) -> None:
        self._card_file = card_file
        self._record = data / "pairing.json"
        self._first_hub = data / "hub.json"

    def load(self) -> UnitSettings | None:
        """None for a unit that waits to be paired. Raises `SettingsError`."""
        card = self._card()
        pairing = _read(self._record, _PAIRING)
        if pairing is not None and (card is None or _digest(card) == pairing.overrules):
            return pairing.settings
        if card is None:
            return None
        return self._parse(card)

    def trust(self, settings: UnitSettings) -> Trust:
        """Raises `SettingsError`."""
        if settings.hub_fingerprint is not None:
            return Trust(settings.hub_fingerprint)
        credential = _digest(f"{settings.unit.id}:{settings.unit.password}".encode())

        def remember(fingerprint: str) -> None:
            try:
                _write(self._first_hub, _FirstHub(_FIRST_HUB.version, credential, fingerprint))
            except SettingsError as error:
                log.error("%s The hub's key is kept only until the unit restarts.", error)

        first = _read(self._first_hub, _FIRST_HUB)
        return Trust(first.fingerprint if first and first.credential == credential else None, remember)

    def pair(self, settings: UnitSettings) -> None:
        """Keep the settings, whole or not at all, and have the system join their Wi-Fi network.

        A hub knows nothing of how this unit is built, so what the card says of that stays.
        """
        with contextlib.suppress(SettingsError):
            if (card := self._card()) is not None:
                own = self._parse(card)
                settings = replace(settings, **{key: getattr(own, key) for key in _CARDS_OWN})
        self._keep(settings)

    def forget(self) -> None:
        """Leave the hub and its Wi-Fi network, and wait to be paired."""
        self._keep(None)

    def _keep(self, settings: UnitSettings | None) -> None:
        card = self._card()
        _write(self._record, _Pairing(_PAIRING.version, None if card is None else _digest(card), settings))
        ask_system(Request.APPLY_NETWORK)

    def _card(self) -> bytes | None:
        path = find_settings(self._card_file)
        return None if path is None else read_settings_bytes(path)

    def _parse(self, card: bytes) -> UnitSettings:
        settings = parse_settings(card, source=self._card_file.name, apart=True)
        if not isinstance(settings, UnitSettings):
            raise SettingsError(f"{self._card_file.name} is the hub's: use a unit's file from the kit.")
        return settings


def _read(file: Path, kind: Format[_T]) -> _T | None:
    """A damaged record counts as none: the unit can then be paired again, which replaces it."""
    if not file.is_file():
        return None
    try:
        return kind.decode(read_settings_bytes(file))
    except WrongVersion as error:
        raise SettingsError(f"{file.name} {error}.") from None
    except ValueError:
        return None


def _write(file: Path, record: msgspec.Struct) -> None:
    with SettingsError.if_unable(f"write {file}"):
        file.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(file, msgspec.json.encode(record), mode=0o600)


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
