"""Every screen of a unit, as frozen data: what is shown, with no word, pixel or clock in it.

Countdowns are whole seconds, so a screen equals the last one until something visible changes. While a screen
is `busy` its keys send nothing: a command is on its way, or the screen has only just come up.
"""

from dataclasses import dataclass
from enum import StrEnum

from device.faults import Code
from device.hardware import Key
from device.verdict import Step
from formats.game import Colour, Miss
from formats.messages import Choice, OpenRoom, Seat
from formats.pairing.wire import Setback

LOW_BATTERY_PERCENT = 15
JOINING_STEPS = 12
WARMTH_STEPS = 8


@dataclass(frozen=True, slots=True)
class Screen:
    """The base of all the others."""


# Before a game


@dataclass(frozen=True, slots=True)
class SplashScreen(Screen):
    pass


class Door(StrEnum):
    """The entries of the room list that are not one particular room."""

    PLAY = "play"
    NEW_ROOM = "new_room"
    PRACTICE = "practice"
    LANGUAGE = "language"
    MUTE = "mute"
    UNMUTE = "unmute"


@dataclass(frozen=True, slots=True)
class RoomsScreen(Screen):
    """`company` is who waits in the room that `Door.PLAY` leads to."""

    name: str
    colour: Colour
    entries: tuple[Door | OpenRoom, ...]
    selected: int = 0
    company: tuple[Seat, ...] = ()
    battery_percent: int | None = None
    busy: bool = False


class Lesson(StrEnum):
    FRAGMENTS = "fragments"
    GOAL = "goal"
    KEYS = "keys"
    HANDS_OFF = "hands_off"


@dataclass(frozen=True, slots=True)
class TeachingScreen(Screen):
    """The fragments of `target` are scattered when `joined` is 0, and whole at JOINING_STEPS."""

    lesson: Lesson
    target: str | None = None
    joined: int = 0


@dataclass(frozen=True, slots=True)
class LobbyScreen(Screen):
    number: int
    seats: tuple[Seat, ...]
    me: Seat
    can_start: bool = False
    hints_allowed: bool = True
    busy: bool = False


# In a game, and in practice


@dataclass(frozen=True, slots=True)
class OfferScreen(Screen):
    """Only practice has `hints`, which its player sets here for want of a lobby, and `can_exit`.

    `to_read` is the find that has brought this offer, if it has a caption.
    """

    choices: tuple[Choice, ...]
    selected: int = 0
    auto_pick_in_s: int | None = None
    busy: bool = False
    hints: bool | None = None
    can_exit: bool = False
    seats: tuple[Seat, ...] = ()
    me: Seat | None = None
    to_read: str | None = None


@dataclass(frozen=True, slots=True)
class WaitingScreen(Screen):
    choice: Choice
    seats: tuple[Seat, ...]
    me: Seat
    auto_pick_in_s: int


class Shutter(StrEnum):
    ARMED = "armed"
    JUDGING = "judging"
    SENDING = "sending"
    RESTING = "resting"  # For a second after a miss.


class Trend(StrEnum):
    COLD = "cold"
    WARMER = "warmer"
    COLDER = "colder"
    HOT = "hot"


def _way(miss: Miss | None, step: Step | None) -> str | None:
    return f"{'aim' if miss is Miss.OFF_CENTRE else 'step'}.{step}" if step else None


@dataclass(frozen=True, slots=True)
class Warmth:
    """A hint. `level` runs from 0 to WARMTH_STEPS.

    `miss` is what would spoil a shot from here. `step` is the way to move or, if off centre, to aim.
    """

    level: int
    trend: Trend
    step: Step | None = None
    miss: Miss | None = None

    @property
    def advice(self) -> str | None:
        """The key of the words that take the trend's place."""
        return f"nudge.{self.miss}" if self.miss else None

    @property
    def way(self) -> str | None:
        """The key of the words for the arrow."""
        return _way(self.miss, self.step)


@dataclass(frozen=True, slots=True)
class SearchScreen(Screen):
    """The viewfinder. `abandon_in_s` is None where there is no red cross, and 0 once it works.

    `miss` is why the last shot was not detected, and `step` the way to go from there. Practice has no
    `seats`. `checking` is the number of this target and of all, as a technician checks the board.
    """

    choice: Choice
    abandon_in_s: int | None = 0
    shutter: Shutter = Shutter.ARMED
    miss: Miss | None = None
    step: Step | None = None
    warmth: Warmth | None = None
    enlarged: bool = False
    seats: tuple[Seat, ...] = ()
    me: Seat | None = None
    sudden_death: bool = False
    checking: tuple[int, int] | None = None
    battery_low: bool = False

    @property
    def advice(self) -> str | None:
        """The key of the words that say what to do about the miss."""
        return _way(self.miss, self.step) or f"miss.{self.miss}.do" if self.miss else None

    @property
    def can_abandon(self) -> bool:
        return self.abandon_in_s == 0 and self.shutter in (Shutter.ARMED, Shutter.RESTING)


@dataclass(frozen=True, slots=True)
class FoundScreen(Screen):
    """Detected. `points` are those that the hub has acknowledged; unscored finds have no `me`."""

    choice: Choice
    points: int = 0
    me: Seat | None = None


@dataclass(frozen=True, slots=True)
class SuddenDeathScreen(Screen):
    """Announces a contender's picture, before the viewfinder opens."""

    choice: Choice


@dataclass(frozen=True, slots=True)
class WatchingScreen(Screen):
    contenders: tuple[Seat, ...]


@dataclass(frozen=True, slots=True)
class ResultScreen(Screen):
    seats: tuple[Seat, ...]
    me: Seat | None
    winner: Seat | None
    sudden_death: bool = False
    busy: bool = False

    @property
    def finds(self) -> tuple[tuple[str, Seat], ...]:
        """Each with its finder. A hub of release 1.0.0 names none."""
        return tuple((target, seat) for seat in self.seats for target in seat.found)


@dataclass(frozen=True, slots=True)
class ReadingScreen(Screen):
    """A find's name, caption and credit. Long ones take pages, which go round."""

    target: str
    finder: Seat | None = None
    number: int = 1
    of: int = 1
    page: int = 0


# Interruptions


class Notice(StrEnum):
    TOO_LATE = "too_late"
    NOT_READY = "not_ready"
    ROOM_FULL = "room_full"
    HUB_FULL = "hub_full"
    FORBIDDEN = "forbidden"
    ROOM_GONE = "room_gone"
    LOW_BATTERY = "low_battery"


@dataclass(frozen=True, slots=True)
class NoticeScreen(Screen):
    """Goes away by itself."""

    notice: Notice


@dataclass(frozen=True, slots=True)
class StillPlayingScreen(Screen):
    close_in_s: int


class Question(StrEnum):
    LEAVE = "leave"
    POWER_OFF = "power_off"
    RESTART = "restart"
    FORGET = "forget"
    RESET = "reset"


@dataclass(frozen=True, slots=True)
class ConfirmScreen(Screen):
    """OK says no, so that a hand on the shutter never says yes."""

    question: Question


@dataclass(frozen=True, slots=True)
class HubLostScreen(Screen):
    """`code` is None for the first seconds, in which the hub may simply not have answered yet."""

    code: Code | None
    in_game: bool = False


@dataclass(frozen=True, slots=True)
class LoadingScreen(Screen):
    """`percent` is None unless the pack is coming from the hub."""

    percent: int | None = None


@dataclass(frozen=True, slots=True)
class FaultScreen(Screen):
    """A fault that is not `dismissible` stays for as long as its cause. A long `detail` takes pages."""

    code: Code
    detail: str = ""
    dismissible: bool = False
    page: int = 0
    can_switch_off: bool = False


@dataclass(frozen=True, slots=True)
class IdentifyScreen(Screen):
    name: str
    colour: Colour
    lit: bool = True


@dataclass(frozen=True, slots=True)
class GoodbyeScreen(Screen):
    pass


# Pairing


@dataclass(frozen=True, slots=True)
class PairMeScreen(Screen):
    """`setback` is why the last try ended."""

    setback: Setback | None = None


@dataclass(frozen=True, slots=True)
class PairCodeScreen(Screen):
    """`confirmed` here, the code has yet to be confirmed in the console."""

    code: str
    confirmed: bool = False
    busy: bool = False


# The technician's menu


@dataclass(frozen=True, slots=True)
class PinScreen(Screen):
    """`entered` digits of `length` are in, and `digit` is the one being set."""

    length: int
    entered: int = 0
    digit: int = 0
    wrong: bool = False
    locked_for_s: int = 0


class Task(StrEnum):
    CAMERA = "camera"
    DISPLAY = "display"
    KEYS = "keys"
    SOUND = "sound"
    SPEED = "speed"
    NETWORK = "network"
    BLUETOOTH = "bluetooth"
    BOARD = "board"
    ABOUT = "about"
    FORGET = "forget"
    RESET = "reset"


@dataclass(frozen=True, slots=True)
class MenuScreen(Screen):
    tasks: tuple[Task, ...]
    selected: int = 0


@dataclass(frozen=True, slots=True)
class CameraTestScreen(Screen):
    """`focus` is the sharpness of the picture's middle, and `best_focus` the highest so far."""

    rotation: int
    focus: int = 0
    best_focus: int = 0
    can_turn: bool = True
    unsaved: bool = False


class Pattern(StrEnum):
    BARS = "bars"
    WHITE = "white"
    BLACK = "black"


@dataclass(frozen=True, slots=True)
class DisplayTestScreen(Screen):
    pattern: Pattern


@dataclass(frozen=True, slots=True)
class KeyTestScreen(Screen):
    pressed: frozenset[Key] = frozenset()

    @property
    def passed(self) -> bool:
        """A unit need not have a shutter button of its own."""
        return self.pressed >= set(Key) - {Key.SHUTTER}


@dataclass(frozen=True, slots=True)
class Finding:
    """One line of a report: a key in the words file's `finding` table, and the value for its braces."""

    what: str
    value: str = ""
    passed: bool | None = None


@dataclass(frozen=True, slots=True)
class ReportScreen(Screen):
    task: Task
    findings: tuple[Finding, ...]


def shows_camera(screen: Screen) -> bool:
    return isinstance(screen, CameraTestScreen) or (isinstance(screen, SearchScreen) and not screen.enlarged)
