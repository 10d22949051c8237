"""How a hub or a unit is doing, left in a file for its card's updater.

That is the updater of whichever release the card was flashed with, so a field may be added but never changed.
"""

from pathlib import Path

import msgspec

from formats.version import VERSION


class Pulse(msgspec.Struct, frozen=True, kw_only=True):
    in_use: bool
    linked: bool  # A hub to its broker, and a unit to its hub.
    fault: str = ""
    flat: bool = False  # The battery might not last an update.
    version: str = VERSION

    def is_well(self, version: str, excused: str) -> bool:
        return self.version == version and self.linked and self.fault in ("", excused)


def read_pulse(path: Path) -> Pulse | None:
    try:
        return msgspec.json.decode(path.read_bytes(), type=Pulse)
    except (FileNotFoundError, msgspec.DecodeError):
        return None
