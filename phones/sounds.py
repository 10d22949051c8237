"""A browser in the place of a piezo: a unit's sounds go into its page, and `static/sound.js` plays them."""

from itertools import count

from msgspec.structs import replace

from device.cues import NOTES, TICK, Cue
from phones.page import Page, Sound, Ticking

KEPT = 3  # A slow browser skips pages, and a shutter, a find and the result can come within one.


class PageSounder:
    """One thread may play while another reads."""

    def __init__(self) -> None:
        self._numbers = count(1)
        self._sounds: tuple[Sound, ...] = ()
        self._tick: Ticking | None = None

    def play(self, cue: Cue, *, audible: bool) -> None:
        self._sounds = (*self._sounds, Sound(next(self._numbers), NOTES[cue], audible))[-KEPT:]

    def tick(self, every_s: float | None) -> None:
        self._tick = None if every_s is None else Ticking(round(1000 * every_s), TICK)

    def added_to(self, page: Page) -> Page:
        return replace(page, sounds=self._sounds, tick=self._tick)
