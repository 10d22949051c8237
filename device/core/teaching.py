"""How to play, in a few pages that a lobby opens with, unless it is for a rematch."""

from device.core.context import BOTTOM, MOVES, OK, Activity, Context
from device.core.packs import Packs
from device.hardware import Key
from device.screens.model import JOINING_STEPS, Lesson, Screen, TeachingScreen

LESSONS = tuple(Lesson)
STEP_S = 0.12
PAUSE_STEPS = 8  # The fragments rest apart for this long, and together for twice as long.


class Teaching(Activity):
    def __init__(self, context: Context, packs: Packs) -> None:
        self._context = context
        self._packs = packs
        self._began_s = context.now_s
        self._lessons = [one for one in LESSONS if not (context.profile.virtual and one is Lesson.HANDS_OFF)]
        self._page = 0

    def screen(self) -> Screen:
        if (lesson := self._lessons[self._page]) is not Lesson.FRAGMENTS:
            return TeachingScreen(lesson)
        step = int((self._context.now_s - self._began_s) / STEP_S) % (JOINING_STEPS + 3 * PAUSE_STEPS)
        joined = min(max(step - PAUSE_STEPS, 0), JOINING_STEPS)
        return TeachingScreen(lesson, self._packs.targets[0].target, joined)

    def press(self, key: Key) -> None:
        page = max(0, self._page + (1 if key is OK else MOVES.get(key, 0)))
        if key is BOTTOM or page == len(self._lessons):
            self.done = True
        else:
            self._page = page
