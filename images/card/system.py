"""Where things are on a running card, and what its settings say."""

import re
import subprocess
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

STATUS_FILE = "gaze-status.txt"
DATA_DAMAGED = (
    "The card's data partition is damaged beyond repair, so nothing can be saved. "
    "Flash a new card, copy gaze.toml to it and, for a hub, restore the backup."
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

    @property
    def data_is_damaged(self) -> bool:
        return (self.data / "damaged").exists()

    def read(self) -> Reading:
        try:
            if (path := find_settings(self.boot / FILE_NAME)) is None:
                return Reading(is_hub=False)
            settings = parse_settings(data := read_settings_bytes(path), source=path.name)
        except SettingsError as error:
            return Reading(any(map(_looks_like_a_hub, settings_files(self.boot))), problem=str(error))
        return Reading(isinstance(settings, HubSettings), settings, warning=decode_settings(data).warning)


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
        return bool(_OF_A_HUB.search(decode_settings(read_settings_bytes(path)).text))
    except SettingsError:
        return False
