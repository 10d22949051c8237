"""A unit's settings as they now stand: its card's or its pairing's, and what a technician has changed."""

import logging
from contextlib import suppress
from pathlib import Path

import msgspec

from device.faults import Code, Fault
from formats.files import write_atomically
from formats.settings import Rotation, UnitSettings
from formats.settings.file import SettingsError, read_settings
from formats.versioned import Format, WrongVersion
from system.connection import Trust
from system.requests import Request, ask_system
from system.unit_settings import UnitStore

log = logging.getLogger(__name__)


class _Turned(msgspec.Struct, frozen=True):
    """It holds for as long as the settings still say `overrules`: whatever the technician did last wins."""

    format: int
    overrules: Rotation
    rotation: Rotation


_FORMAT = Format(_Turned)


class StoredSettings:
    def __init__(self, card_file: Path, data: Path) -> None:
        self.store = UnitStore(card_file, data)
        self._card_file = card_file
        self._record = data / "camera.json"
        self._set_rotation: Rotation = 0
        self.trust = Trust(None)  # In the hub of the settings last loaded.

    def load(self) -> UnitSettings | None:
        """None for a unit that waits to be paired. Raises `SettingsError`."""
        if (settings := self.store.load()) is None:
            return None
        self.trust = self.store.trust(settings)
        self._set_rotation = settings.camera.rotation
        turned = self._turned()
        if turned is None:
            return settings
        if turned.overrules != self._set_rotation:
            with suppress(OSError):  # Else it would come back to life if the card were changed back.
                self._record.unlink()
            return settings
        camera = msgspec.structs.replace(settings.camera, rotation=turned.rotation)
        return msgspec.structs.replace(settings, camera=camera)

    def card(self) -> UnitSettings | None:
        """The card's own, if it has any. With its hub forgotten, a unit is still built as they say."""
        try:
            settings = read_settings(self._card_file, apart=True)
        except SettingsError:
            return None
        return settings if isinstance(settings, UnitSettings) else None

    def keep_rotation(self, degrees: int) -> None:
        record = {"format": _FORMAT.version, "overrules": self._set_rotation, "rotation": degrees}
        try:
            self._record.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(self._record, msgspec.json.encode(record))
        except OSError as error:
            raise Fault(Code.CANNOT_STORE, error.strerror or "") from error

    def forget_hub(self) -> None:
        self.store.forget()

    def reset(self) -> None:
        """The system restarts, and erases the data partition before it is mounted again."""
        try:
            heard = ask_system(Request.FACTORY_RESET)
        except OSError as error:
            raise Fault(Code.CANNOT_STORE, error.strerror or "") from error
        if not heard:
            raise Fault(Code.CANNOT_STORE, "only a Gaze card can be reset")

    def _turned(self) -> _Turned | None:
        try:
            return _FORMAT.decode(self._record.read_bytes())
        except FileNotFoundError:
            return None
        except WrongVersion as error:
            raise SettingsError(f"{self._record.name} {error}.") from None
        except (OSError, ValueError) as error:
            log.warning("Ignoring %s: %s", self._record, error)
            return None
