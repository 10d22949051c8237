"""The tasks of the technician's menu. The top key goes back from each, unless it is being tested."""

from msgspec.structs import replace

from device.core import events
from device.core.context import LONG_AGO, Activity, Context
from device.core.events import Event
from device.core.packs import Packs
from device.core.solo import SoloHunt
from device.core.uplink import Uplink
from device.core.viewfinder import Viewfinder
from device.cues import Cue
from device.faults import Code
from device.hardware import Key
from device.screens import model
from device.screens.intents import BOTTOM, OK, TOP, Intent
from device.screens.model import Fact, Finding, Pattern, ReportScreen, Screen, Task
from formats.game import Strictness
from formats.messages import Abandon, Checked, Command
from formats.topics import PROTOCOL
from formats.version import VERSION

FOCUS_EVERY_S = 0.2
KEY_CHECK_IDLE_S = 10.0  # The way out when the key that would leave is the broken one.
KEYS_PASSED_SHOWN_S = 1.5
CUE_EVERY_S = 1.5
SLOW_VERDICT_MS = 1000
WEAK_SIGNAL_DBM = -75


class CameraCheck(Activity):
    def __init__(self, context: Context) -> None:
        self._context = context
        self._rotation = context.camera_rotation
        self._can_turn = context.profile.pin is not None
        self._focus = self._best_focus = 0
        self._measure_at_s = LONG_AGO

    def close(self) -> None:
        if self._rotation != self._context.camera_rotation:
            self._context.ask(events.TurnCamera(self._context.camera_rotation))

    def screen(self) -> Screen:
        unsaved = self._rotation != self._context.camera_rotation
        return self._context.camera_fault or model.CameraTestScreen(
            self._rotation, self._focus, self._best_focus, self._can_turn, unsaved
        )

    def press(self, key: Key) -> None:
        context = self._context
        if key is TOP:
            self.done = True
        elif context.camera_fault is not None:
            return
        elif key is BOTTOM and self._can_turn:
            self._rotation = (self._rotation + 90) % 360
            context.ask(events.TurnCamera(self._rotation))
        elif key is OK and self._rotation != context.camera_rotation:
            context.camera_rotation = self._rotation
            context.ask(events.TurnCamera(self._rotation, keep=True))

    def hear(self, event: Event) -> None:
        if isinstance(event, events.FocusMeasured):
            self._focus, self._best_focus = event.sharpness, max(self._best_focus, event.sharpness)
        if self._context.now_s >= self._measure_at_s:
            self._measure_at_s = self._context.now_s + FOCUS_EVERY_S
            self._context.ask(events.MeasureFocus())


class DisplayCheck(Activity):
    def __init__(self) -> None:
        self._patterns = list(Pattern)

    def screen(self) -> Screen:
        return model.DisplayTestScreen(self._patterns[0])

    def press(self, key: Key) -> None:
        if key is OK:
            del self._patterns[0]
        self.done = key is TOP or not self._patterns


class KeyCheck(Activity):
    def __init__(self, context: Context) -> None:
        self._context = context
        self._pressed: frozenset[Key] = frozenset()
        self._end_s = context.now_s + KEY_CHECK_IDLE_S

    def screen(self) -> Screen:
        return model.KeyTestScreen(self._pressed)

    def press(self, key: Key) -> None:
        self._pressed |= {key}
        passed = len(self._pressed) == len(Key)
        self._end_s = self._context.now_s + (KEYS_PASSED_SHOWN_S if passed else KEY_CHECK_IDLE_S)

    def hear(self, event: Event) -> None:
        self.done = self._context.now_s >= self._end_s


class _Report(Activity):
    def press(self, key: Key) -> None:
        self.done = key in (TOP, OK)


class SoundCheck(_Report):
    """Every cue in turn, even in a silenced venue. Only an ear can tell whether it has passed."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._played = 0
        self._next_at_s = LONG_AGO

    def screen(self) -> Screen:
        return ReportScreen(
            Task.SOUND, (Finding(Fact.SOUND, f"{self._played}/{len(Cue)}"), Finding(Fact.SILENT))
        )

    def hear(self, event: Event) -> None:
        if self._played < len(Cue) and self._context.now_s >= self._next_at_s:
            self._context.ask(events.Play(list(Cue)[self._played]))
            self._played, self._next_at_s = self._played + 1, self._context.now_s + CUE_EVERY_S


class SpeedCheck(_Report):
    def __init__(self, context: Context, packs: Packs) -> None:
        self._context = context
        self._packs = packs
        self._asked = False
        self._finding = Finding(Fact.TESTING)

    def screen(self) -> Screen:
        return self._packs.obstacle or ReportScreen(Task.SPEED, (self._finding,))

    def hear(self, event: Event) -> None:
        if isinstance(event, events.SpeedMeasured):
            self._finding = Finding(
                Fact.VERDICT, f"{event.verdict_ms:.0f}", event.verdict_ms < SLOW_VERDICT_MS
            )
        elif isinstance(event, events.Faulted) and event.code is Code.MATCHER_FAILED:
            self.done = True
        elif not self._asked and self._packs.obstacle is None:
            self._asked = True
            self._context.ask(events.MeasureSpeed())


class BluetoothCheck(_Report):
    def __init__(self, context: Context) -> None:
        self._screen: Screen = ReportScreen(Task.BLUETOOTH, (Finding(Fact.TESTING),))
        context.ask(events.CheckBluetooth())

    def screen(self) -> Screen:
        return self._screen

    def do(self, intent: Intent) -> None:
        """Its fault has been dismissed."""
        self.done = True

    def hear(self, event: Event) -> None:
        match event:
            case events.BluetoothTested(None):
                self._screen = ReportScreen(Task.BLUETOOTH, (Finding(Fact.BLUETOOTH, passed=True),))
            case events.BluetoothTested(str(problem)):
                self._screen = model.FaultScreen(Code.NO_BLUETOOTH, problem, dismissible=True)


class NetworkCheck(_Report):
    def __init__(self, context: Context, uplink: Uplink | None) -> None:
        self._context = context
        self._uplink = uplink

    def screen(self) -> Screen:
        signal_dbm, uplink = self._context.vitals.signal_dbm, self._uplink
        if signal_dbm is None:
            wifi = Finding(Fact.NO_WIFI, passed=False)
        else:
            wifi = Finding(Fact.WIFI, str(signal_dbm), signal_dbm > WEAK_SIGNAL_DBM)
        if uplink is None:
            return ReportScreen(Task.NETWORK, (wifi, Finding(Fact.UNPAIRED, passed=False)))
        broker = Finding(Fact.BROKER if uplink.connected else Fact.NO_BROKER, passed=uplink.connected)
        hub = (
            Finding(Fact.HUB, passed=True)
            if uplink.fault is None
            else Finding(Fact.NO_HUB, uplink.fault, False)
        )
        return ReportScreen(Task.NETWORK, (wifi, broker, hub))


class About(_Report):
    def __init__(self, context: Context, packs: Packs, uplink: Uplink | None) -> None:
        profile = context.profile
        self._findings = (
            Finding(Fact.NAME, uplink.view.name if uplink and uplink.view else profile.name),
            Finding(Fact.UNPAIRED) if profile.unit is None else Finding(Fact.ID, profile.unit),
            Finding(Fact.VERSION, VERSION),
            Finding(Fact.PROTOCOL, str(PROTOCOL)),
            Finding(Fact.PACK, (packs.wanted or profile.pack)[:8]),
        )

    def screen(self) -> Screen:
        return ReportScreen(Task.ABOUT, self._findings)


class BoardTour(SoloHunt):
    """An enrolled board's check: every target in turn, with hints. The console is told of those given up.

    Only a whole check is reported: the console would take the targets that were not reached for sound ones.
    """

    def __init__(self, context: Context, packs: Packs, uplink: Uplink | None) -> None:
        super().__init__(context, packs)
        self._uplink = uplink
        self._checked = 0
        self._failed: list[str] = []
        self._report: Command | None = None

    def _screen(self) -> Screen:
        if self._viewfinder is not None:
            return replace(self._viewfinder.screen(), checking=(self._checked + 1, len(self._packs.targets)))
        findings = [Finding(Fact.FOUND, str(self._checked - len(self._failed)), True)]
        if self._failed:
            findings.append(Finding(Fact.FAILED, str(len(self._failed)), False))
            half = (len(self._failed) + 1) // 2
            findings += [
                Finding(Fact.NAME, ", ".join(ids))
                for ids in (self._failed[:half], self._failed[half:])
                if ids
            ]
        if self._checked < len(self._packs.targets):
            findings.append(Finding(Fact.CUT_SHORT))
        elif self._uplink is not None and self._report is not None:
            sent = self._report not in self._uplink.outbox
            findings.append(Finding(Fact.REPORTED, passed=True) if sent else Finding(Fact.REPORTING))
        return model.TouredScreen(Task.BOARD, tuple(findings))

    def do(self, intent: Intent) -> None:
        if self._viewfinder is None:
            self.done = True
        elif isinstance(intent, Abandon):
            self._failed.append(self._viewfinder.choice.target)
            self._deal()
        else:
            self._viewfinder.do(intent)

    def press(self, key: Key) -> None:
        self.done = key in (TOP, OK) and not isinstance(self.screen(), model.SearchScreen | model.FoundScreen)

    def _deal(self) -> None:
        if self._viewfinder is not None:
            self._checked += 1
        self._viewfinder = None
        if self._checked < len(self._packs.targets):
            self._aim()
        else:
            self._send_report()

    def back_out(self) -> None:
        """To the summary so far, and from there to the menu."""
        self.done = self._viewfinder is None
        self._viewfinder, self._begun = None, True

    def _send_report(self) -> None:
        if self._uplink is not None and self._packs.wanted is not None:
            self._report = self._uplink.send(Checked(self._packs.wanted, tuple(self._failed)))

    def _aim(self) -> None:
        view = self._uplink.view if self._uplink else None
        strictness = view.switches.strictness if view else Strictness.NORMAL
        self._viewfinder = Viewfinder(
            self._context, self._packs.targets[self._checked], strictness, hints=True
        )


class Forget(Activity):
    def __init__(self, context: Context) -> None:
        self._context = context

    def screen(self) -> Screen:
        return model.ConfirmScreen(model.Question.FORGET)

    def press(self, key: Key) -> None:
        self.done = key in (TOP, OK, BOTTOM)
        if key is BOTTOM:  # The top key goes back everywhere else in the menu.
            self._context.ask(events.ForgetHub())


class Reset(Activity):
    def __init__(self, context: Context) -> None:
        self._context = context
        self._asked = False

    def screen(self) -> Screen:
        if self._asked:
            return ReportScreen(Task.RESET, (Finding(Fact.RESETTING),))
        return model.ConfirmScreen(model.Question.RESET)

    def press(self, key: Key) -> None:
        self.done = key in (TOP, OK)
        if key is BOTTOM and not self._asked:
            self._asked = True
            self._context.ask(events.FactoryReset())

    def hear(self, event: Event) -> None:
        self.done |= self._asked and isinstance(event, events.Faulted)
