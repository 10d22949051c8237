"""How the Wi-Fi stands. A sandboxed service cannot ask the radio, so gaze-status leaves this in a file."""

import os
from enum import StrEnum
from pathlib import Path

import msgspec


class WifiFault(StrEnum):
    NO_RADIO = "no-radio"
    NO_NETWORK = "no-network"
    WRONG_PASSWORD = "wrong-password"
    NOT_LET_IN = "not-let-in"  # The network is there, and joining it fails before the password is tried.
    NO_ADDRESS = "no-address"


class WifiState(msgspec.Struct, frozen=True):
    """`clients` and `capacity` are those of the hub's own access point."""

    trouble: WifiFault | None = None
    clients: int = 0
    capacity: int | None = None


def read_wifi() -> WifiState:
    """Nothing is known on a workstation, nor in a card's first seconds."""
    try:
        return msgspec.json.decode(Path(os.environ["GAZE_WIFI"]).read_bytes(), type=WifiState)
    except (KeyError, FileNotFoundError):
        return WifiState()
