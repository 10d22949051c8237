"""Real hub and unit cores on a virtual clock, through a storm of faults and the calm after it.

`weather(seed)` plays one such table and raises if a promise is broken. The same seed replays it exactly.
"""

from tests.sim.storm.table import BrokenPromise, weather

__all__ = ["BrokenPromise", "weather"]
