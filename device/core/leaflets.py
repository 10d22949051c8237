"""Pages that a player turns at their own pace: how to play, and what is told of each find."""

from collections.abc import Sequence

from device.core.context import Activity, Context
from device.core.packs import Packs
from device.screens.intents import Browse, Do, Intent, Onward, Scroll
from device.screens.model import JOINING_STEPS, Lesson, ReadingScreen, Screen, TeachingScreen
from formats.game import Ruleset
from formats.messages import Seat

STEP_S = 0.12
PAUSE_STEPS = 8  # The fragments rest apart for this long, and together for twice as long.


def joined_after(seconds: float) -> int:
    """How far a picture that keeps coming together has got."""
    step = int(seconds / STEP_S) % (JOINING_STEPS + 3 * PAUSE_STEPS)
    return min(max(step - PAUSE_STEPS, 0), JOINING_STEPS)


class Leaflet(Activity):
    def __init__(self, pages: int) -> None:
        self._pages = pages
        self._place = self._scrolled = 0

    def do(self, intent: Intent) -> None:
        match intent:
            case Scroll(by):
                self._scrolled += by
            case Browse(-1):
                self._place, self._scrolled = max(0, self._place - 1), 0
            case Browse() | Onward() if self._place + 1 < self._pages:
                self._place, self._scrolled = self._place + 1, 0
            case Browse() | Onward() | Do.SKIP | Do.CLOSE:
                self.done = True


class Teaching(Leaflet):
    def __init__(self, context: Context, packs: Packs, rules: Ruleset) -> None:
        super().__init__(len(context.profile.lessons))
        self._context = context
        self._packs = packs
        self._rules = rules
        self._began_s = context.now_s

    def screen(self) -> Screen:
        if (lesson := self._context.profile.lessons[self._place]) is not Lesson.FRAGMENTS:
            return TeachingScreen(lesson, rules=self._rules)
        joined = joined_after(self._context.now_s - self._began_s)
        return TeachingScreen(lesson, self._packs.targets[0].target, joined)


class Captions(Leaflet):
    """`finds` are targets, each with its finder unless that goes without saying."""

    def __init__(self, finds: Sequence[tuple[str, Seat | None]]) -> None:
        super().__init__(len(finds))
        self._finds = finds

    def screen(self) -> Screen:
        return ReadingScreen(*self._finds[self._place], self._place + 1, self._pages, self._scrolled)
