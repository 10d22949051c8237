"""What a unit's core is told, and what it asks for. Keys, link and pairing bring events of their own."""

from dataclasses import dataclass

from device.ble.events import PairingEvent
from device.cues import Cue
from device.faults import Code
from device.hardware import Held, Pressed
from device.verdict import Hint, Verdict
from formats.game import Strictness
from formats.link import LinkEvent, Publish
from formats.pack import Pack

# Events


@dataclass(frozen=True, slots=True)
class Tick:
    """Time has passed. Timers fire on any event, so they are as exact as events are frequent."""


@dataclass(frozen=True, slots=True)
class BackOut:
    """A touch screen's way out, for which a unit with keys has the bottom one held."""


@dataclass(frozen=True, slots=True)
class Moved:
    """The player is walking, which shows as well as a key does that somebody is there."""


@dataclass(frozen=True, slots=True)
class Speak:
    """The player's page has chosen a language."""

    language: str


@dataclass(frozen=True, slots=True)
class PackProgress:
    pack: str
    percent: int


@dataclass(frozen=True, slots=True)
class PackOpened:
    pack: Pack


@dataclass(frozen=True, slots=True)
class PackFailed:
    pack: str
    code: Code
    detail: str = ""


@dataclass(frozen=True, slots=True)
class Judged:
    """`verdict` is None if the shot could not be judged, for a fault that is reported by itself."""

    ticket: int
    verdict: Verdict | None


@dataclass(frozen=True, slots=True)
class Hinted:
    target: str
    hint: Hint


@dataclass(frozen=True, slots=True)
class CameraWorks:
    """The first frame has come, or the first since a fault."""


@dataclass(frozen=True, slots=True)
class CameraFailed:
    code: Code
    detail: str = ""


@dataclass(frozen=True, slots=True)
class Faulted:
    """A fault to show until somebody presses OK."""

    code: Code
    detail: str = ""


@dataclass(frozen=True, slots=True)
class Vitals:
    battery_percent: int | None
    signal_dbm: int | None
    on_charger: bool = False
    wifi_fault: Code | None = None


@dataclass(frozen=True, slots=True)
class FocusMeasured:
    sharpness: int


@dataclass(frozen=True, slots=True)
class SpeedMeasured:
    verdict_ms: float


@dataclass(frozen=True, slots=True)
class BluetoothTested:
    """`problem` is None if the adapter works."""

    problem: str | None


Event = (
    Tick
    | Pressed
    | Held
    | BackOut
    | Moved
    | Speak
    | LinkEvent
    | PackProgress
    | PackOpened
    | PackFailed
    | Judged
    | Hinted
    | CameraWorks
    | CameraFailed
    | Faulted
    | Vitals
    | FocusMeasured
    | SpeedMeasured
    | BluetoothTested
    | PairingEvent
)

# Effects


@dataclass(frozen=True, slots=True)
class OpenPack:
    """From the cache, or else from the hub. Answered by `PackOpened` or `PackFailed`."""

    pack: str


@dataclass(frozen=True, slots=True)
class Prepare:
    """This target is about to be hunted, so its first shot need not wait for its features."""

    target: str


@dataclass(frozen=True, slots=True)
class Judge:
    """The shutter was pressed. Always answered, by `Judged`."""

    ticket: int
    target: str
    strictness: Strictness


@dataclass(frozen=True, slots=True)
class AskHint:
    """Answered by `Hinted`, or not at all when there is more urgent work."""

    target: str


@dataclass(frozen=True, slots=True)
class Play:
    """It is not `audible` while the player has muted the unit, or the operator the venue."""

    cue: Cue
    audible: bool = True


@dataclass(frozen=True, slots=True)
class SetTick:
    every_s: float | None


@dataclass(frozen=True, slots=True)
class MeasureFocus:
    pass


@dataclass(frozen=True, slots=True)
class MeasureSpeed:
    pass


@dataclass(frozen=True, slots=True)
class CheckBluetooth:
    pass


@dataclass(frozen=True, slots=True)
class TurnCamera:
    """With `keep`, also for later starts."""

    degrees: int
    keep: bool = False


@dataclass(frozen=True, slots=True)
class AnswerPairing:
    code: str
    same: bool


@dataclass(frozen=True, slots=True)
class ForgetHub:
    pass


@dataclass(frozen=True, slots=True)
class FactoryReset:
    pass


@dataclass(frozen=True, slots=True)
class Reload:
    """The settings have changed: start afresh from them."""


@dataclass(frozen=True, slots=True)
class PowerOff:
    pass


Effect = (
    Publish
    | OpenPack
    | Prepare
    | Judge
    | AskHint
    | Play
    | SetTick
    | MeasureFocus
    | MeasureSpeed
    | CheckBluetooth
    | TurnCamera
    | AnswerPairing
    | ForgetHub
    | FactoryReset
    | Reload
    | PowerOff
)
