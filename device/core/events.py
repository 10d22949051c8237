"""What a unit's core is told, and what it asks for. Keys, link and pairing bring events of their own."""

from msgspec import Struct

from device.ble.events import PairingEvent
from device.cues import Cue
from device.faults import Code
from device.gluing import Findings, Progress, Way
from device.hardware import Held, Pressed
from device.screens.intents import Intent
from device.verdict import Hint, Verdict
from formats.game import Strictness
from formats.link import LinkEvent, Publish
from formats.pack import Pack

# Events


class _Event(Struct, frozen=True):
    pass


class Tick(_Event, frozen=True):
    """Time has passed. Timers fire on any event, so they are as exact as events are frequent."""


class Tapped(_Event, frozen=True):
    """A page's button, which may have gone by now."""

    intent: Intent


class Moved(_Event, frozen=True):
    """The player is walking, which shows as well as a key does that somebody is there."""


class Speak(_Event, frozen=True):
    """The player's page has chosen a language."""

    language: str


class Arrived(_Event, frozen=True):
    """A page has opened by the table card of the `board` whose hash starts so, or to play `alone`."""

    board: str = ""
    alone: bool = False


class Left(_Event, frozen=True):
    """The player's page has been closed, or is being loaded again."""


class PackProgress(_Event, frozen=True):
    pack: str
    percent: int


class PackOpened(_Event, frozen=True):
    pack: Pack


class PackFailed(_Event, frozen=True):
    pack: str
    code: Code
    detail: str = ""


class Judged(_Event, frozen=True):
    """`verdict` is None if the shot could not be judged, for a fault that is reported by itself."""

    ticket: int
    verdict: Verdict | None


class Hinted(_Event, frozen=True):
    target: str
    hint: Hint


class Located(_Event, frozen=True):
    """`way` is None if the board is not seen. `distance` is the camera's, over the viewpoint's."""

    target: str
    ticket: int | None = None
    way: Way | None = None
    distance: float = 1.0


class Inspected(_Event, frozen=True):
    """There is no `progress` without a photo, and there are `findings` once the walk is done."""

    ticket: int
    progress: Progress | None = None
    findings: Findings | None = None


class OtherBoardSeen(_Event, frozen=True):
    ticket: int
    pack: str
    name: str


class CameraWorks(_Event, frozen=True):
    """The first frame has come, or the first since a fault."""


class CameraFailed(_Event, frozen=True):
    code: Code
    detail: str = ""


class Faulted(_Event, frozen=True):
    """A fault to show until somebody presses OK."""

    code: Code
    detail: str = ""


class Vitals(_Event, frozen=True):
    battery_percent: int | None
    signal_dbm: int | None
    on_charger: bool = False
    wifi_fault: Code | None = None


class FocusMeasured(_Event, frozen=True):
    sharpness: int


class SpeedMeasured(_Event, frozen=True):
    verdict_ms: float


class BluetoothTested(_Event, frozen=True):
    """`problem` is None if the adapter works."""

    problem: str | None


Event = _Event | Pressed | Held | LinkEvent | PairingEvent


# Effects


class OpenPack(Struct, frozen=True):
    """From the cache, or else from the hub. Answered by `PackOpened` or `PackFailed`."""

    pack: str


class Prepare(Struct, frozen=True):
    """This target is about to be hunted, so its first shot need not wait for its features."""

    target: str


class Judge(Struct, frozen=True):
    """The shutter was pressed. Always answered, by `Judged`."""

    ticket: int
    target: str
    strictness: Strictness


class AskHint(Struct, frozen=True):
    """Answered by `Hinted`, or not at all when there is more urgent work."""

    target: str


class Locate(Struct, frozen=True):
    """Where the camera was for the last hint or, with its `ticket`, the last shot. Answered by `Located`.

    If that does not show the open board but one of the `others`, `OtherBoardSeen` follows.
    """

    target: str
    ticket: int | None = None
    others: tuple[str, ...] = ()


class BeginWalk(Struct, frozen=True):
    """A check of the open board, from its first photo."""


class Inspect(Struct, frozen=True):
    """The shutter was pressed on that walk. Always answered, by `Inspected`. `others` are as for `Locate`."""

    ticket: int
    others: tuple[str, ...] = ()


class Play(Struct, frozen=True):
    """It is not `audible` while the player has muted the unit, or the operator the venue."""

    cue: Cue
    audible: bool = True


class SetTick(Struct, frozen=True):
    every_s: float | None


class MeasureFocus(Struct, frozen=True):
    pass


class MeasureSpeed(Struct, frozen=True):
    pass


class CheckBluetooth(Struct, frozen=True):
    pass


class TurnCamera(Struct, frozen=True):
    """With `keep`, also for later starts."""

    degrees: int
    keep: bool = False


class AnswerPairing(Struct, frozen=True):
    code: str
    same: bool


class ForgetHub(Struct, frozen=True):
    pass


class FactoryReset(Struct, frozen=True):
    pass


class Reload(Struct, frozen=True):
    """The settings have changed: start afresh from them."""


class PowerOff(Struct, frozen=True):
    pass


# Jobs are for the judge, and upkeep is what no phone ever asks for.
Job = OpenPack | Prepare | Judge | AskHint | Locate | BeginWalk | Inspect | MeasureFocus | MeasureSpeed
Upkeep = CheckBluetooth | TurnCamera | AnswerPairing | ForgetHub | FactoryReset | Reload | PowerOff
Effect = Publish | Play | SetTick | Job | Upkeep
