"""Reading about finds, one after another. The player opens it, so it never takes time from a race."""

from collections.abc import Sequence

from device.core.context import BOTTOM, MOVES, OK, TOP, Activity
from device.hardware import Key
from device.screens.model import ReadingScreen, Screen
from formats.messages import Seat


class Reading(Activity):
    """`finds` are targets, each with its finder unless that goes without saying."""

    def __init__(self, finds: Sequence[tuple[str, Seat | None]]) -> None:
        self._finds = finds
        self._place = self._page = 0

    def screen(self) -> Screen:
        return ReadingScreen(*self._finds[self._place], self._place + 1, len(self._finds), self._page)

    def press(self, key: Key) -> None:
        if key in (TOP, Key.DOWN, Key.UP):
            self._page += MOVES.get(key, 1)
            return
        place = max(0, self._place + (1 if key is OK else MOVES.get(key, 0)))
        if key is BOTTOM or place == len(self._finds):
            self.done = True
        else:
            self._place, self._page = place, 0
