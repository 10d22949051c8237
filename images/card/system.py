"""Where things are on a running card, and what its settings say."""

import contextlib
import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from formats.errors import GazeError
from formats.settings import HubSettings, Settings
from formats.settings.file import (
    FILE_NAME,
    SettingsError,
    decode_settings,
    find_settings,
    parse_settings,
    read_settings_bytes,
    settings_files,
)
from system.unit_settings import UnitStore

STATUS_FILE = "gaze-status.txt"
DATA_DAMAGED = (
    "The card's data partition is damaged beyond repair, so nothing can be saved. "
    "Do a factory reset or flash a new card and, for a hub, restore the backup."
)
RESET_UNCONFIRMED = (
    "There is a gaze-reset file, and nothing has been erased. "
    "To confirm, save it as plain text that holds only the word ERASE. Otherwise delete it."
)

_OF_A_HUB = re.compile(r"^\W*(role\W+hub|operator_password|units)\b", re.IGNORECASE | re.MULTILINE)
_COMMAND_LIMIT_S = 60


@dataclass(frozen=True)
class Reading:
    """A card with neither settings nor a problem is blank: a unit that waits to be paired."""

    is_hub: bool
    settings: Settings | None = None
    problem: str | None = None
    warning: str | None = None


@dataclass(frozen=True)
class Card:
    boot: Path = Path("/boot/firmware")
    run: Path = Path("/run/gaze")
    data: Path = Path("/var/lib/gaze")
    profiles: Path = Path("/run/NetworkManager/system-connections")
    sys: Path = Path("/sys")
    firmware: Path = Path("/lib/firmware")
    base: Path = Path("/usr/lib/gaze/base")  # Names the system, which an update must have been made for.

    @property
    def data_is_damaged(self) -> bool:
        return (self.data / "damaged").exists()

    @property
    def asks_for_reset(self) -> bool:
        """A request that was confirmed has been carried out and removed, by /usr/lib/gaze/mount-card."""
        return any(path.name.lower().startswith("gaze-reset") for path in self.boot.iterdir())

    @property
    def pairing_stamp(self) -> int:
        """0 until a unit is paired or forgets its hub, and another number each time that it does."""
        record = self.data / "unit/pairing.json"
        return record.stat().st_mtime_ns if record.exists() else 0

    @property
    def unit_store(self) -> UnitStore:
        return UnitStore(self.boot / FILE_NAME, self.data / "unit")

    @contextlib.contextmanager
    def writable_boot(self) -> Iterator[None]:
        call("mount", "-o", "remount,rw", self.boot)
        try:
            yield
        finally:
            call("mount", "-o", "remount,ro", self.boot)

    def settings_in_force(self) -> Settings | None:
        """A unit's may be those that pairing gave it."""
        reading = self.read()
        if reading.is_hub:
            return reading.settings
        try:
            return self.unit_store.load()
        except SettingsError:
            return None  # The unit shows it.

    def read(self) -> Reading:
        try:
            if (path := find_settings(self.boot / FILE_NAME)) is None:
                return Reading(is_hub=False)
            settings = parse_settings(data := read_settings_bytes(path), source=path.name, apart=True)
        except SettingsError as error:
            return Reading(any(map(_looks_like_a_hub, settings_files(self.boot))), problem=str(error))
        warning = decode_settings(data, path.name, apart=True).warning
        return Reading(isinstance(settings, HubSettings), settings, warning=warning)


def call(*command: str | Path) -> str:
    try:
        done = subprocess.run(
            command, capture_output=True, encoding="utf-8", errors="replace", timeout=_COMMAND_LIMIT_S
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise GazeError(f"{command[0]} failed: {error}") from error
    if done.returncode != 0:
        raise GazeError(f"{command[0]} failed: {done.stderr.strip()}")
    return done.stdout


def _looks_like_a_hub(path: Path) -> bool:
    """Of a file with a mistake in it. When in doubt, be a unit, which may have a screen to show it on."""
    try:
        return bool(_OF_A_HUB.search(decode_settings(read_settings_bytes(path), apart=True).text))
    except SettingsError:
        return False
