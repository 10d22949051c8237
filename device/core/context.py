"""What the parts of the core share."""

import math
from dataclasses import dataclass, field
from random import Random

from device.core.events import Effect, Event, Play, Vitals
from device.core.whereabouts import HubBoards
from device.cues import Cue
from device.faults import Fault
from device.hardware import Key
from device.screens.intents import Intent
from device.screens.model import FaultScreen, Lesson, Screen
from formats.game import Colour
from formats.messages import CameraState

NEVER = math.inf
LONG_AGO = -math.inf


@dataclass(frozen=True, slots=True, kw_only=True)
class Profile:
    """What a unit knows when it starts.

    With no `unit` id it waits to be paired, unless it is `alone_only` or has a `fault` that it
    cannot start with.
    `pack` is the hash of the board to play on until a hub names one. With no `pin` the technician's
    menu is open to all, and changes nothing. With `hints`, they are on in a lobby until the player switches
    them off. Its help has the `lessons`. A unit that has no `power_switch` offers to restart instead.
    It starts in the first of its `languages`, and its player can switch to the others. If it `follows_page`,
    it is one person's: it never rests, and language and sound are the page's to keep.
    One that `offers_check` has the board's check in its first list, for want of a technician's menu.
    """

    unit: str | None
    pack: str
    name: str = "Gaze"
    colour: Colour = Colour.WHITE
    pin: str | None = field(default=None, repr=False)
    camera_rotation: int = 0
    dim_after_s: float = 60
    alone_only: bool = False
    hints: bool = False
    lessons: tuple[Lesson, ...] = tuple(Lesson)
    power_switch: bool = True
    follows_page: bool = False
    languages: tuple[str, ...] = ("en",)
    has_sound: bool = False
    offers_check: bool = False
    fault: Fault | None = None


class Context:
    """The present moment: the time, what is known of the hardware, and the effects asked for in this step."""

    def __init__(self, profile: Profile, random: Random, now_s: float) -> None:
        self.profile = profile
        self.random = random
        self.now_s = now_s
        self.effects: list[Effect] = []
        self.vitals = Vitals(None, None)
        self.camera = CameraState.STARTING
        self.camera_fault: FaultScreen | None = None
        self.camera_rotation = profile.camera_rotation
        self.boards = HubBoards()
        self.presses = 0
        self.language = profile.languages[0]
        self.muted = False
        self.sound_allowed = True

    def ask(self, effect: Effect) -> None:
        self.effects.append(effect)

    @property
    def audible(self) -> bool:
        return self.sound_allowed and not self.muted

    def play(self, cue: Cue) -> None:
        if self.profile.has_sound:
            self.ask(Play(cue, self.audible))

    def seconds_until(self, deadline_s: float) -> int:
        """Rounded up, so that a countdown reads 0 only when it is over."""
        return math.ceil(round(max(0.0, deadline_s - self.now_s), 6))


class Activity:
    """Something that has the screen: a game, pairing, or a technician's task."""

    done = False

    def screen(self) -> Screen:
        raise NotImplementedError

    def do(self, intent: Intent) -> None:
        """One that its screen lists."""

    def press(self, key: Key) -> None:
        """A key that stands for no intent, which only the screens for staff have a use for."""

    def hear(self, event: Event) -> None:
        """Any event, ticks included."""

    def back_out(self) -> None:
        """The bottom key has been held."""
        self.done = True

    def close(self) -> None:
        """It is over, whether `done` or cut short."""


class Interlude:
    """A screen that stands in for another for a while."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._screen: Screen | None = None
        self._until_s = LONG_AGO

    @property
    def screen(self) -> Screen | None:
        return self._screen if self._context.now_s < self._until_s else None

    def show(self, screen: Screen, for_s: float) -> None:
        self._screen, self._until_s = screen, self._context.now_s + for_s

    def end(self) -> None:
        self._until_s = LONG_AGO
