"""The game's sounds, as notes for a piezo and a browser alike. Each tells only what a screen shows too."""

import math
from enum import StrEnum

Notes = tuple[tuple[int, int], ...]  # A pitch in Hz, or 0 for a rest, and a length in ms.


class Cue(StrEnum):
    START = "start"
    SHUTTER = "shutter"
    FIND = "find"
    MISS = "miss"
    RIVAL = "rival"  # Somebody else needs one more find.
    SUDDEN_DEATH = "sudden_death"
    RESULT = "result"


# A piezo and a phone's speaker are both faint below 500 Hz. The rhythms differ too, for those who feel them.
_C5, _E5, _G5, _A5, _C6, _E6, _G6, _C7 = 523, 659, 784, 880, 1047, 1319, 1568, 2093
NOTES: dict[Cue, Notes] = {
    Cue.START: ((_G5, 110), (0, 110), (_G5, 110), (0, 110), (_G6, 320)),
    Cue.SHUTTER: ((3000, 20), (0, 30), (2200, 30)),
    Cue.FIND: ((_C6, 80), (_E6, 80), (_G6, 80), (_C7, 220)),
    Cue.MISS: ((_E5, 120), (_C5, 220)),
    Cue.RIVAL: ((_E6, 70), (0, 50), (_E6, 70), (0, 50), (_E6, 70)),
    Cue.SUDDEN_DEATH: ((_A5, 180), (_E6, 180), (_A5, 180), (_E6, 180)),
    Cue.RESULT: ((0, 150), (_G5, 130), (_C6, 130), (_E6, 130), (_G6, 240), (_E6, 110), (_G6, 360)),
}
TICK: Notes = ((2600, 18),)
SLOWEST_TICK_S, QUICKEST_TICK_S = 1.2, 0.13


def tick_every_s(warmth: float) -> float:
    """For a warmth from 0 to 1. The ear goes by ratios, so each step quickens it by the same share."""
    return round(SLOWEST_TICK_S * math.pow(QUICKEST_TICK_S / SLOWEST_TICK_S, warmth), 3)
