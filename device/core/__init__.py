"""Everything that a unit decides, free of threads, clocks and I/O, so that it runs on a virtual clock."""

from device.core.context import Profile
from device.core.unit import Unit
from device.core.uplink import last_will, subscriptions

__all__ = ["Profile", "Unit", "last_will", "subscriptions"]
