"""Pairing a unit that has no settings, over Bluetooth. Importing this loads no native library."""

from device.ble.events import Compare, Confirmed, Failed, Paired, PairingEvent, Searching
from device.ble.pairer import Pairer, self_test
from formats.pairing.wire import Setback

__all__ = [
    "Compare",
    "Confirmed",
    "Failed",
    "Paired",
    "Pairer",
    "PairingEvent",
    "Searching",
    "Setback",
    "self_test",
]
