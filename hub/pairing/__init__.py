"""The hub's side of pairing a spare unit over Bluetooth. Importing this loads no D-Bus library."""

from hub.pairing.status import PairingStage
from hub.pairing.window import PairingWindow

__all__ = ["PairingStage", "PairingWindow"]
