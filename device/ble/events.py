"""How pairing stands. Each event is the whole state, so a screen shows the latest."""

from dataclasses import dataclass

from device.faults import Fault
from formats.pairing.wire import Setback
from formats.settings import UnitSettings


@dataclass(frozen=True, slots=True)
class Searching:
    """Looking for a hub whose window is open. `setback` is why the last try ended."""

    setback: Setback | None = None


@dataclass(frozen=True, slots=True)
class Compare:
    """Is this the code in the console?"""

    code: str


@dataclass(frozen=True, slots=True)
class Confirmed:
    """Confirmed here, and not yet in the console."""

    code: str


@dataclass(frozen=True, slots=True)
class Paired:
    """The settings are stored and the radio is released."""

    settings: UnitSettings


@dataclass(frozen=True, slots=True)
class Failed:
    """Pairing cannot work for now. It is tried again by itself."""

    fault: Fault


PairingEvent = Searching | Compare | Confirmed | Paired | Failed
