"""Every screen of a unit, as frozen data: what is shown and what can be done, with no pixel or clock.

Countdowns are whole seconds, so a screen equals the last one until something visible changes. While a screen
is `busy` nothing is sent from it: a command is on its way, or the screen has only just come up. The hub's
tokens (`lobby`, `offer`, `hunt`, `game`, `room`) are for its intents, and are empty where there is no hub.

A screen belongs to one of the unions below. mypy then asks for its layout on the LCD, and for its page.
"""

from enum import StrEnum
from typing import TypeVar

from msgspec import Struct

from device.faults import Code
from device.gluing import Findings, Flaw, Taken
from device.hardware import Key
from device.screens.intents import Browse, Do, Intent, Intents, Onward, Scroll, SwitchHints
from device.screens.texts import AIMS, MISSES, NUDGES, ROUNDS, STEPS
from device.screens.ways import ENDINGS
from device.verdict import Step
from formats import messages
from formats.game import RACE, Colour, Ending, Level, Miss, Mode, Parting, Ruleset
from formats.messages import BoardName, Choice, OpenRoom, OpenRound, Seat
from formats.pairing.wire import Setback
from formats.phrase import Phrase, Worded, on_key, short

LOW_BATTERY_PERCENT = 15
JOINING_STEPS = 12
WARMTH_STEPS = 8
SEATS_IN_SIGHT = 4
_BROWSE = Browse(-1), Browse(1)


class _Screen(Struct, frozen=True):
    def intents(self) -> Intents:
        """What can be done here, in the order of a page's buttons. Any other intent does nothing.

        A list names its selected entry first, since OK stands for the first that it can.
        """
        return ()


def _if(possible: object, intent: Intent) -> Intents:
    return (intent,) if possible else ()


# Before a game


def intent_of(entry: Do | OpenRoom) -> Intent:
    return messages.Join(entry.room) if isinstance(entry, OpenRoom) else entry


class PlayerOptions(Struct, frozen=True):
    """What a player can set before a game. They are at `pack`, and only a `lobby` has a `mode`."""

    level: Level = Level.STANDARD
    boards: tuple[BoardName, ...] = ()
    pack: str = ""
    mode: Mode | None = None
    lobby: str = ""

    def settings(self) -> dict[Do, tuple[Intents, Intent]]:
        """For each entry of a list, the commands that it steps through, and the one that is in force."""
        settings: dict[Do, tuple[Intents, Intent]] = {}
        if self.mode is not None:
            race, together = messages.SetMode(self.lobby, "race"), messages.SetMode(self.lobby, "together")
            settings[Do.MODE] = (race, together), race if self.mode is Mode.RACE else together
        settings[Do.LEVEL] = tuple(map(messages.SetLevel, Level)), messages.SetLevel(self.level)
        if self.board is not None:
            boards = tuple(messages.SetBoard(board.pack) for board in self.boards)
            settings[Do.BOARD] = boards, messages.SetBoard(self.pack)
        return settings

    def intents(self) -> Intents:
        return tuple(intent for intents, _ in self.settings().values() for intent in intents)

    @property
    def board(self) -> str | None:
        """Its name, where there are several."""
        return next((one.name for one in self.boards if one.pack == self.pack and self.boards[1:]), None)


class RoomsScreen(_Screen, frozen=True):
    """`Do.PLAY` leads to the `round`, or else to the room where the `company` waits.

    At rest, a picture that is on no board covers the list, and is `joined` as in a lesson.
    """

    name: str
    colour: Colour
    entries: tuple[Do | OpenRoom, ...]
    selected: int = 0
    company: tuple[Seat, ...] = ()
    battery_percent: int | None = None
    busy: bool = False
    options: PlayerOptions = PlayerOptions()
    round: OpenRound | None = None
    joined: int | None = None

    def intents(self) -> Intents:
        entries = self.entries[self.selected], *self.entries
        return *map(intent_of, entries), *self.options.intents(), *_BROWSE


class OptionsScreen(_Screen, frozen=True):
    """A lobby's, for want of room on its own screen."""

    options: PlayerOptions
    entries: tuple[Do, ...]
    selected: int = 0
    busy: bool = False

    def intents(self) -> Intents:
        return self.entries[self.selected], *self.options.intents(), Do.CLOSE, *_BROWSE


class Lesson(StrEnum):
    FRAGMENTS = "fragments"
    GOAL = "goal"
    KEYS = "keys"
    HANDS_OFF = "hands_off"


class TeachingScreen(_Screen, frozen=True):
    """The fragments of `target` are scattered when `joined` is 0, and whole at JOINING_STEPS."""

    lesson: Lesson
    target: str | None = None
    joined: int = 0
    rules: Ruleset = RACE

    def intents(self) -> Intents:
        return Onward(self.lesson), Do.SKIP, *_BROWSE


class LobbyScreen(_Screen, frozen=True):
    """`overflow_of` is the room that had no seat left."""

    number: int
    seats: tuple[Seat, ...]
    me: Seat
    can_start: bool = False
    hints_allowed: bool = True
    busy: bool = False
    lobby: str = ""
    room: str = ""
    rules: Ruleset = RACE
    options: PlayerOptions = PlayerOptions()
    overflow_of: int | None = None

    def intents(self) -> Intents:
        alone = _if(len(self.seats) == 1, messages.Alone(self.room))
        hints = _if(self.hints_allowed, messages.Hints(self.room, not self.me.hints))
        then = _if(self.can_start, messages.Start(self.lobby)) if self.me.ready else (Do.OPTIONS, Do.HELP)
        ready = messages.Ready(self.lobby, not self.me.ready)
        return *alone, *hints, ready, *then, *self.options.intents(), Do.LEAVE_ROOM


class SeatedScreen(_Screen, frozen=True):
    """In a round of `clock_s`, which the host has yet to start. One who is `late` has that long left."""

    round: int
    players: int
    me: Seat
    clock_s: int
    options: PlayerOptions = PlayerOptions()
    hints_allowed: bool = True
    late: bool = False
    busy: bool = False
    room: str = ""

    def intents(self) -> Intents:
        if self.late:
            return (Do.DISMISS,)
        hints = _if(self.hints_allowed, messages.Hints(self.room, not self.me.hints))
        return *hints, Do.HELP, Do.OPTIONS, *self.options.intents(), Do.LEAVE_ROOM


BeforeGame = RoomsScreen | OptionsScreen | TeachingScreen | LobbyScreen | SeatedScreen


# In a game


class Scored(_Screen, frozen=True, kw_only=True):
    """How the game stands. `clock_s` is the time that a team has taken, or that a round has left."""

    seats: tuple[Seat, ...] = ()
    me: Seat | None = None
    rules: Ruleset = RACE
    clock_s: int | None = None

    @property
    def is_team(self) -> bool:
        """Then the time is the score, and points are not shown."""
        return self.rules.mode is Mode.TOGETHER

    @property
    def is_alone(self) -> bool:
        return self.is_team and len(self.seats) == 1

    @property
    def found(self) -> int:
        """The finds that bring this player's game to its end."""
        return sum(seat.finds for seat in self.seats if self.is_team or seat == self.me)

    @property
    def in_sight(self) -> tuple[Seat, ...]:
        """Of a ranking that is too long to show: the first, and those round this player."""
        if len(self.seats) <= SEATS_IN_SIGHT:
            return self.seats
        mine = self.seats.index(self.me) if self.me in self.seats else 0
        first = min(max(mine - 1, 1), len(self.seats) - SEATS_IN_SIGHT + 1)
        return self.seats[0], *self.seats[first : first + SEATS_IN_SIGHT - 1]


ScoredT = TypeVar("ScoredT", bound=Scored)


class OfferScreen(Scored, frozen=True):
    """`hints` is None where they cannot be switched. Only a game with no hub `can_exit`.

    `to_read` is the find that has brought this offer, if it has a caption.
    """

    choices: tuple[Choice, ...]
    selected: int = 0
    auto_pick_in_s: int | None = None
    busy: bool = False
    hints: bool | None = None
    can_exit: bool = False
    to_read: str | None = None
    offer: str = ""
    room: str = ""

    def intents(self) -> Intents:
        choices = self.choices[self.selected], *self.choices
        return (
            *(messages.Choose(self.offer, choice.target) for choice in choices),
            *_BROWSE,
            *_if(self.hints is not None, messages.Hints(self.room, not self.hints)),
            *_if(self.to_read, Do.READ_CAPTION),
            *_if(self.can_exit, Do.CLOSE),
            Do.LEAVE_ROOM,
        )


class WaitingScreen(Scored, frozen=True):
    choice: Choice
    auto_pick_in_s: int

    def intents(self) -> Intents:
        return (Do.LEAVE_ROOM,)


class Shutter(StrEnum):
    ARMED = "armed"
    JUDGING = "judging"
    SENDING = "sending"
    RESTING = "resting"  # For a second after a miss.


AT_WORK = {Shutter.JUDGING: on_key("Checking…"), Shutter.SENDING: on_key("Sending…")}


class Trend(Worded):
    COLD = "cold", short("Cold")
    WARMER = "warmer", short("Warmer")
    COLDER = "colder", short("Colder")
    HOT = "hot", short("Hot!")


def _way(miss: Miss | None, step: Step | None, far: bool) -> Phrase | None:
    return (ROUNDS if far else AIMS if miss is Miss.OFF_CENTRE else STEPS)[step] if step else None


class Warmth(Struct, frozen=True):
    """A hint. `level` runs from 0 to WARMTH_STEPS.

    `miss` is what would spoil a shot from here. `step` is the way to move or, if off centre, to aim. From
    `far` it is the way round the table.
    """

    level: int
    trend: Trend
    step: Step | None = None
    miss: Miss | None = None
    far: bool = False

    @property
    def advice(self) -> Phrase | None:
        """The words that take the trend's place."""
        return NUDGES[self.miss] if self.miss else None

    @property
    def way(self) -> Phrase | None:
        """The words for the arrow."""
        return _way(self.miss, self.step, self.far)


class Astray(Struct, frozen=True):
    """A photo is of the board of this `name`. Unless that `is_out` too, the hub is set to the wrong one."""

    name: str
    is_out: bool

    @property
    def what(self) -> Phrase:
        return short("Another board") if self.is_out else short("Wrong board set")


class Coaching(Worded):
    """What a first hunt teaches, two lines at a time."""

    LOOK = "look", short("Walk round the board"), short("and find your picture")
    JOIN = "join", short("Move until it joins up,"), short("then take a photo!")
    HANDS_OFF = "hands_off", short("Only you move:"), short("hands off the board!")
    STUCK = "stuck", short("Stuck? The red cross"), short("swaps your picture")
    SHOOT = "shoot", short("It is whole!"), short("Take the photo")


class SearchScreen(Scored, frozen=True):
    """The viewfinder. `abandon_in_s` is None where there is no red cross, and 0 once it works.

    `miss` is why the last shot was not detected, and `step` the way to go from there. A technician who checks
    the board has no `seats`, and is `checking` the target of that number, out of so many. `far` is as for
    a `Warmth`, and `astray` takes the place of the miss.
    """

    choice: Choice
    abandon_in_s: int | None = 0
    shutter: Shutter = Shutter.ARMED
    miss: Miss | None = None
    step: Step | None = None
    warmth: Warmth | None = None
    enlarged: bool = False
    coaching: Coaching | None = None
    sudden_death: bool = False
    checking: tuple[int, int] | None = None
    battery_low: bool = False
    hunt: str = ""
    can_switch_hints: bool = False
    far: bool = False
    astray: Astray | None = None

    def intents(self) -> Intents:
        shoot = _if(self.shutter is Shutter.ARMED, Do.SHOOT)
        enlarge = _if(self.shutter is not Shutter.JUDGING, Do.ENLARGE)  # The judge may yet need a frame.
        return (
            *((Do.SHRINK,) if self.enlarged else shoot + enlarge),
            *_if(self.can_abandon, messages.Abandon(self.hunt)),
            *_if(self.can_switch_hints, SwitchHints(not self.warmth)),
            Do.LEAVE_ROOM,
        )

    @property
    def advice(self) -> Phrase | None:
        """What to do about the miss."""
        return _way(self.miss, self.step, self.far) or MISSES[self.miss][1] if self.miss else None

    @property
    def can_abandon(self) -> bool:
        return self.abandon_in_s == 0 and self.shutter in (Shutter.ARMED, Shutter.RESTING)


class FoundScreen(Scored, frozen=True):
    """Detected. `points` are those that the hub has acknowledged."""

    choice: Choice
    points: int = 0


class SuddenDeathScreen(_Screen, frozen=True):
    """Announces a contender's picture, before the viewfinder opens."""

    choice: Choice


class WatchingScreen(_Screen, frozen=True):
    contenders: tuple[Seat, ...]

    def intents(self) -> Intents:
        return (Do.LEAVE_ROOM,)


class PausedScreen(Scored, frozen=True):
    def intents(self) -> Intents:
        return (Do.LEAVE_ROOM,)


class ResultScreen(Scored, frozen=True):
    """A team that `can_go_on` has two `entries`. Only the host starts a `round` again."""

    winners: tuple[Seat, ...] = ()
    ending: Ending = Ending.POINTS
    sudden_death: bool = False
    can_go_on: bool = False
    selected: int = 0
    round: int | None = None
    busy: bool = False
    game: str = ""
    room: str = ""

    def intents(self) -> Intents:
        entries = self.entries
        onward = *entries[self.selected :], *entries[: self.selected], *(_BROWSE if self.can_go_on else ())
        return *onward, messages.Leave(self.room), *_if(self.finds, Do.SEE_FINDS)

    @property
    def entries(self) -> Intents:
        go_on, again = messages.GoOn(self.game), messages.Rematch(self.game)
        return *_if(self.can_go_on, go_on), *_if(self.round is None, again)

    @property
    def winner(self) -> Seat | None:
        """If there is exactly one."""
        return self.winners[0] if len(self.winners) == 1 else None

    @property
    def headline(self) -> Phrase:
        if self.ending is Ending.ALL_FOUND:
            return short("All found!")
        if self.me in self.winners:
            return short("You win!") if self.winner else short("You share the win!")
        if self.winners:
            return short("{name} wins!", name=self.winner.name) if self.winner else short("A shared win!")
        return short("Time is up!") if self.ending is Ending.BELL else short("Not finished")

    @property
    def reason(self) -> Phrase | None:
        if self.sudden_death and self.winners:
            return short("in sudden death")
        return ENDINGS.get(self.ending)

    @property
    def finds(self) -> tuple[tuple[str, Seat], ...]:
        """Each with its finder."""
        return tuple((target, seat) for seat in self.seats for target in seat.found)


class FarewellScreen(Scored, frozen=True):
    """Why the player is out of a room, with the scores if a game had begun."""

    why: Parting
    busy: bool = False
    room: str = ""

    def intents(self) -> Intents:
        return (messages.Dismiss(self.room),)


class ReadingScreen(_Screen, frozen=True):
    """A find's name, caption and credit. Long ones take pages, which go round."""

    target: str
    finder: Seat | None = None
    number: int = 1
    of: int = 1
    page: int = 0

    def intents(self) -> Intents:
        return Onward(str(self.number)), Do.CLOSE, Scroll(-1), Scroll(1), *_BROWSE


InGame = (
    OfferScreen
    | WaitingScreen
    | SearchScreen
    | FoundScreen
    | SuddenDeathScreen
    | WatchingScreen
    | PausedScreen
    | ResultScreen
    | FarewellScreen
    | ReadingScreen
)


# Interruptions


class SplashScreen(_Screen, frozen=True):
    pass


class Notice(Worded):
    TOO_LATE = "too_late", short("Too late"), short("The game ended just before your photo.")
    NOT_READY = "not_ready", short("Not yet"), short("Two or more players must all be ready.")
    ROOM_FULL = "room_full", short("Room full"), short("Pick another room, or make a new one.")
    HUB_FULL = "hub_full", short("No room free"), short("Wait for a game to end.")
    FORBIDDEN = "forbidden", short("No hints today"), short("The staff have switched them off.")
    ROOM_GONE = "room_gone", short("Out of the room"), short("It has closed, or gone on without you.")
    NO_BOARD = "no_board", short("Board not in use"), short("Ask the staff to set it out.")
    LOW_BATTERY = "low_battery", short("Battery low"), short("Please ask the staff\nto charge me.")


class NoticeScreen(_Screen, frozen=True):
    """Goes away by itself."""

    notice: Notice

    def intents(self) -> Intents:
        return (Do.DISMISS,)


class StillPlayingScreen(_Screen, frozen=True):
    close_in_s: int
    room: str = ""

    def intents(self) -> Intents:
        return (messages.Stay(self.room),)


class Question(Worded):
    LEAVE = "leave", short("Leave?"), short("The others will go on without you.")
    STOP = "stop", short("Stop?"), short("This game will end.")
    POWER_OFF = "power_off", short("Switch off?"), short("Use the power switch to start again.")
    RESTART = "restart", short("Restart?"), short("It will be back in a moment.")
    FORGET = "forget", short("Forget the hub?"), short("This unit will have to be paired again.")
    RESET = "reset", short("Erase it all?"), short("Only the card’s gaze.toml is kept.")


class ConfirmScreen(_Screen, frozen=True):
    """OK says no, so that a hand on the shutter never says yes."""

    question: Question

    @property
    def erases(self) -> bool:
        """Then it is part of the technician's menu."""
        return self.question in (Question.FORGET, Question.RESET)

    def intents(self) -> Intents:
        return () if self.erases else (Do.NO, Do.YES)


class HubLostScreen(_Screen, frozen=True):
    """`code` is None for the first seconds, in which the hub may simply not have answered yet."""

    code: Code | None
    in_game: bool = False

    def intents(self) -> Intents:
        return _if(not self.in_game, Do.ALONE)


class LoadingScreen(_Screen, frozen=True):
    """`percent` is None unless the pack is coming from the hub."""

    percent: int | None = None


class FaultScreen(_Screen, frozen=True):
    """A fault that is not `dismissible` stays for as long as its cause. A long `detail` takes pages."""

    code: Code
    detail: str = ""
    dismissible: bool = False
    page: int = 0
    can_switch_off: bool = False

    def intents(self) -> Intents:
        return _if(self.dismissible, Do.DISMISS)


Interruption = (
    SplashScreen
    | NoticeScreen
    | StillPlayingScreen
    | ConfirmScreen
    | HubLostScreen
    | LoadingScreen
    | FaultScreen
)

# For staff, on a Pi unit only. These have no page, and take its keys as they come.


class IdentifyScreen(_Screen, frozen=True):
    name: str
    colour: Colour
    lit: bool = True


class GoodbyeScreen(_Screen, frozen=True):
    pass


class PairMeScreen(_Screen, frozen=True):
    """`setback` is why the last try ended."""

    setback: Setback | None = None


class PairCodeScreen(_Screen, frozen=True):
    """`confirmed` here, the code has yet to be confirmed in the console."""

    code: str
    confirmed: bool = False
    busy: bool = False


Upkeep = IdentifyScreen | GoodbyeScreen | PairMeScreen | PairCodeScreen


class PinScreen(_Screen, frozen=True):
    """`entered` digits of `length` are in, and `digit` is the one being set."""

    length: int
    entered: int = 0
    digit: int = 0
    wrong: bool = False
    locked_for_s: int = 0


class Task(Worded):
    CAMERA = "camera", short("Camera")
    DISPLAY = "display", short("Display")
    KEYS = "keys", short("Keys")
    SOUND = "sound", short("Sound")
    SPEED = "speed", short("Model speed")
    NETWORK = "network", short("Wi-Fi and hub")
    BLUETOOTH = "bluetooth", short("Bluetooth")
    BOARD = "board", short("Check the board")
    ABOUT = "about", short("Name and version")
    FORGET = "forget", short("Forget the hub")
    RESET = "reset", short("Factory reset")


class MenuScreen(_Screen, frozen=True):
    tasks: tuple[Task, ...]
    selected: int = 0


class CameraTestScreen(_Screen, frozen=True):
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


class DisplayTestScreen(_Screen, frozen=True):
    pattern: Pattern


class KeyTestScreen(_Screen, frozen=True):
    pressed: frozenset[Key] = frozenset()

    @property
    def passed(self) -> bool:
        """A unit need not have a shutter button of its own."""
        return self.pressed >= set(Key) - {Key.SHUTTER}


class Fact(Worded):
    TESTING = "testing", short("Testing…")
    VERDICT = "verdict", short("{value} ms a photo")
    SOUND = "sound", short("Sound {value}")
    SILENT = "silent", short("Silent? Check the wires.")
    BLUETOOTH = "bluetooth", short("Bluetooth works")
    WIFI = "wifi", short("Wi-Fi {value} dBm")
    NO_WIFI = "no_wifi", short("No Wi-Fi")
    BROKER = "broker", short("Broker connected")
    NO_BROKER = "no_broker", short("No broker")
    HUB = "hub", short("Hub answers")
    NO_HUB = "no_hub", short("No hub: {value}")
    UNPAIRED = "unpaired", short("Not paired")
    NAME = "name", Phrase("{value}", {})
    ID = "id", short("Id {value}")
    VERSION = "version", short("Gaze {value}")
    PROTOCOL = "protocol", short("Protocol {value}")
    PACK = "pack", short("Board {value}")
    FOUND = "found", short("{value} found")
    FAILED = "failed", short("{value} failed")
    REPORTING = "reporting", short("Telling the hub…")
    REPORTED = "reported", short("Sent to the console")
    RESETTING = "resetting", short("Restarting to erase…")
    CUT_SHORT = "cut_short", short("Cut short: not sent")


class Finding(Struct, frozen=True):
    """One line of a report. `value` is for the braces in the fact's words."""

    fact: Fact
    value: str = ""
    passed: bool | None = None


class ReportScreen(_Screen, frozen=True):
    task: Task
    findings: tuple[Finding, ...]


InMenu = PinScreen | MenuScreen | CameraTestScreen | DisplayTestScreen | KeyTestScreen | ReportScreen


# Checking the board, from a unit's menu or a phone's first screen


class WalkScreen(_Screen, frozen=True):
    """A walk round the board, as its `Progress` has it. `taken` is what became of the last photo."""

    bearings_deg: tuple[int, ...] = ()
    here_deg: int = 0
    walk_deg: int | None = None
    taken: Taken | None = None
    judging: bool = False
    astray: Astray | None = None

    def intents(self) -> Intents:
        return *_if(not self.judging, Do.SHOOT), Do.LEAVE_ROOM


class FindingsScreen(_Screen, frozen=True):
    """A page for each fault, and one for all that is unseen. `sent` is None where there is no hub to tell."""

    findings: Findings
    here_deg: int = 0
    page: int = 0
    sent: bool | None = None
    busy: bool = False

    def intents(self) -> Intents:
        return Onward(str(self.page)), Do.CHECK

    @property
    def pages(self) -> int:
        return len(self.findings.faults) + bool(self.findings.unseen) or 1

    @property
    def is_last(self) -> bool:
        return self.page + 1 == self.pages

    @property
    def flaw(self) -> Flaw | None:
        return next(iter(self.findings.faults[self.page :]), None)

    @property
    def marked(self) -> tuple[str, ...]:
        return (self.flaw.solid,) if self.flaw else self.findings.unseen


class TouredScreen(ReportScreen, frozen=True):
    """What came of hunting every picture of an enrolled board."""

    def intents(self) -> Intents:
        return (Do.DISMISS,)


Checking = WalkScreen | FindingsScreen | TouredScreen

PlayerScreen = BeforeGame | InGame | Interruption | Checking
Screen = PlayerScreen | Upkeep | InMenu


def shows_camera(screen: Screen) -> bool:
    is_hunting = isinstance(screen, SearchScreen) and not screen.enlarged
    return is_hunting or isinstance(screen, CameraTestScreen | WalkScreen)
