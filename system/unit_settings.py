"""Which settings a unit goes by: its card's `gaze.toml`, or what pairing gave it, or none.

The unit cannot change its card. So pairing, or forgetting the hub, records which card file it overrules,
and holds for as long as that file stays as it is. Whatever the technician did last wins.
"""

import contextlib
import hashlib
from pathlib import Path

import msgspec

from formats.files import write_atomically
from formats.settings import UnitSettings
from formats.settings.file import SettingsError, find_settings, parse_once, read_settings_bytes
from formats.versioned import Format, WrongVersion
from system.requests import Request, ask_system

_CARDS_OWN = ("ssh_key", "language", "battery", "piezo_pin", "camera", "display", "keys")


class _Pairing(msgspec.Struct, frozen=True):
    format: int
    overrules: str | None  # The SHA-256 of the card's file, if it had one.
    settings: UnitSettings | None  # None once the hub is forgotten.


_FORMAT = Format(_Pairing)


class UnitStore:
    def __init__(self, card_file: Path, data: Path) -> None:
        self._card_file = card_file
        self._record = data / "pairing.json"

    def load(self) -> UnitSettings | None:
        """None for a unit that waits to be paired. Raises `SettingsError`."""
        card = self._card()
        pairing = self._pairing()
        if pairing is not None and (card is None or _digest(card) == pairing.overrules):
            return pairing.settings
        if card is None:
            return None
        return self._parse(card)

    def pair(self, settings: UnitSettings) -> None:
        """Keep the settings, whole or not at all, and have the system join their Wi-Fi network.

        A hub knows nothing of how this unit is built, so what the card says of that stays.
        """
        with contextlib.suppress(SettingsError):
            if (card := self._card()) is not None:
                own = self._parse(card)
                settings = msgspec.structs.replace(settings, **{key: getattr(own, key) for key in _CARDS_OWN})
        self._keep(settings)

    def forget(self) -> None:
        """Leave the hub and its Wi-Fi network, and wait to be paired."""
        self._keep(None)

    def _keep(self, settings: UnitSettings | None) -> None:
        card = self._card()
        record = _Pairing(_FORMAT.version, None if card is None else _digest(card), settings)
        try:
            self._record.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(self._record, msgspec.json.encode(record), mode=0o600)
        except OSError as error:
            raise SettingsError(f"Cannot write {self._record}: {error.strerror}.") from error
        ask_system(Request.APPLY_NETWORK)

    def _card(self) -> bytes | None:
        path = find_settings(self._card_file)
        return None if path is None else read_settings_bytes(path)

    def _parse(self, card: bytes) -> UnitSettings:
        settings = parse_once(card, self._card_file.name)
        if not isinstance(settings, UnitSettings):
            raise SettingsError(f"{self._card_file.name} is the hub's: use a unit's file from the kit.")
        return settings

    def _pairing(self) -> _Pairing | None:
        """A damaged record counts as none: the unit can then be paired again, which replaces it."""
        if not self._record.is_file():
            return None
        try:
            return _FORMAT.decode(read_settings_bytes(self._record))
        except WrongVersion as error:
            raise SettingsError(f"{self._record.name} {error}.") from None
        except ValueError:
            return None


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
