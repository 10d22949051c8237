"""The unit's one main loop, the same on a Pi and at the virtual table.

Keys, the link and the two worker threads only put events on its queue. It steps the core, carries out the
effects, draws the screen if that has changed, and alone feeds the watchdog.
"""

import logging
import math
import time
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from queue import Empty, SimpleQueue
from random import Random, SystemRandom
from typing import Protocol, assert_never

from device.core import events
from device.core.context import Profile
from device.core.events import Effect, Event, Faulted, Tick, Vitals
from device.core.unit import Unit
from device.faults import Code, Fault
from device.hardware import Buttons, Camera, Display, Frame, Machine, Sounder
from device.runtime.bluetooth import Bluetooth
from device.runtime.camera_feed import CameraFeed, Demand
from device.runtime.judge import JudgeThread
from device.runtime.motion import Motion
from device.runtime.pack_cache import PackCache
from device.screens.lcd.render import read_aloud, render
from device.screens.model import Screen, SplashScreen, shows_camera
from formats.errors import GazeError
from formats.link import Down, Publish, Up
from formats.messages import View
from formats.pack import Pack
from system.mqtt import Link
from system.pulse import Pulse
from system.watchdog import WELL, Watchdog
from system.wifi import WifiFault, read_wifi

log = logging.getLogger(__name__)

TICK_S = 1 / 15  # Also the viewfinder's frame time.
VITALS_EVERY_S = 2.0
SETTLING_S = 5.0  # Until then, having no hub or camera says nothing.
CRASH_PAUSE_S = 1.0  # Between crashes, in case every view causes one.
CRASH_SHOWN_S = 30.0  # In the pulse, so that the card's updater cannot miss one.

_WIFI_CODES: dict[WifiFault | None, Code] = {
    WifiFault.WRONG_PASSWORD: Code.WRONG_WIFI_PASSWORD,
    WifiFault.NO_ADDRESS: Code.NO_ADDRESS,
    WifiFault.NOT_LET_IN: Code.WIFI_REFUSES,
}


@dataclass(frozen=True, slots=True)
class Hardware:
    camera: Camera
    display: Display
    buttons: Buttons
    board: Machine
    sounder: Sounder | None = None


class SettingsSaver(Protocol):
    """Stores what a technician changes. Any call may raise `GazeError`."""

    def keep_rotation(self, degrees: int) -> None: ...

    def forget_hub(self) -> None: ...

    def reset(self) -> None: ...


class UnitLoop:
    """`run` once, in any thread. Its other methods and its properties are for any other.

    It starts and closes the link and Bluetooth, and closes the camera, which only its own thread may touch.
    """

    def __init__(
        self,
        profile: Profile,
        hardware: Hardware,
        pack_cache: PackCache,
        link: Link | None = None,
        *,
        stored: SettingsSaver | None = None,
        bluetooth: Bluetooth | None = None,
        watchdog: Watchdog | None = None,
        random: Random | None = None,
    ) -> None:
        self._profile = profile
        self._hardware = hardware
        self._link = link
        self._stored = stored
        self._bluetooth = bluetooth
        self._watchdog = watchdog
        self._language = profile.languages[0]  # The one on the display.
        self._random = random or SystemRandom()
        self._queue: SimpleQueue[Event] = SimpleQueue()
        self._feed = CameraFeed(hardware.camera, self._queue.put)
        self._judge = JudgeThread(self._feed, pack_cache, self._queue.put)
        self._unit = Unit(profile, self._random, time.monotonic())
        self._motion = Motion()
        self._pack: Pack | None = None
        self._link_state: Up | Down = Down()
        self._shown: tuple[Screen, Pack | None, Frame | None] = SplashScreen(), None, None
        self._brightness: float | None = None
        self._vitals_due_s = 0.0
        self._settled_s = math.inf
        self._crashed_s = -math.inf
        self._battery_answers = True
        self._stopping = False
        self.settings_changed = False
        self.view: View | None = None  # The one behind `screen`.

    @property
    def screen(self) -> Screen:
        """What is on the display."""
        return self._shown[0]

    @property
    def showing(self) -> tuple[Screen, Pack | None]:
        """The same, with the pack that its pictures are from."""
        return self._shown[:2]

    @property
    def reading(self) -> str:
        """The same, as plain text."""
        screen, pack, _ = self._shown
        return read_aloud(screen, pack, self._language)

    def tell(self, event: Event) -> None:
        """For what no key stands for, such as a tap on a page."""
        self._queue.put(event)

    def stop(self) -> None:
        """Returns at once, and is safe in a signal handler."""
        self._stopping = True
        self._queue.put(Tick())

    def run(self) -> None:
        """Until stopped, or the settings change. Raises a `Fault` that only a new process can cure."""
        with ExitStack() as running:
            self._start(running)
            tick_due_s = 0.0
            while not self._stopping:
                with suppress(Empty):
                    self._step(self._queue.get(timeout=max(0.0, tick_due_s - time.monotonic())))
                if is_tick := (now_s := time.monotonic()) >= tick_due_s:
                    tick_due_s = now_s + TICK_S
                    self._tick(now_s)
                if is_tick or self._queue.empty():
                    self._show(new_frame=is_tick)
                if (stuck := self._feed.stuck or self._judge.stuck) is not None:
                    raise stuck

    def _start(self, running: ExitStack) -> None:
        for worker in (self._judge, self._feed):
            worker.start()
            running.callback(worker.close)
        self._hardware.buttons.start(self._queue.put)
        for radio in (self._link, self._bluetooth):
            if radio is not None:
                radio.start(self._queue.put)
                running.callback(radio.close)
        if self._watchdog is not None:
            self._watchdog.ready()
        self._settled_s = time.monotonic() + SETTLING_S

    def _tick(self, now_s: float) -> None:
        if now_s >= self._vitals_due_s:
            self._vitals_due_s = now_s + VITALS_EVERY_S
            self._step(self._vitals())
            if (frame := self._shown[2]) is not None and self._motion.sees_a_move(frame):
                self._step(events.Moved())
        else:
            self._step(Tick())
        if self._watchdog is not None:
            self._watchdog.feed(now_s)
            if now_s >= self._settled_s:
                self._watchdog.say(str(Fault(code)) if (code := self._unit.fault) else WELL)
                self._watchdog.show(self._pulse(now_s))

    def _pulse(self, now_s: float) -> Pulse:
        """A core that keeps crashing is always new, and would never seem idle enough for its cure."""
        unit, crashed = self._unit, now_s - self._crashed_s < CRASH_SHOWN_S
        in_use, fault = (False, Code.CRASHED) if crashed else (unit.is_in_use, unit.fault)
        return Pulse(in_use=in_use, linked=unit.is_linked, fault=fault or "", flat=unit.is_flat)

    def _vitals(self) -> Vitals:
        board, percent = self._hardware.board, None
        try:
            percent = board.battery_percent()
            self._battery_answers = True
        except Fault as fault:
            if self._battery_answers:
                self._report(fault)
            self._battery_answers = False
        return Vitals(percent, board.signal_dbm(), board.on_charger(), _WIFI_CODES.get(read_wifi().trouble))

    def _step(self, event: Event) -> None:
        if isinstance(event, Up | Down):
            self._link_state = event
        elif isinstance(event, events.PackOpened):
            self._pack = event.pack
        try:
            effects = self._unit.step(event, time.monotonic())
        except Exception as error:
            effects = self._recover(error)
        for effect in effects:
            try:
                self._carry_out(effect)
            except GazeError as error:
                self._report(error if isinstance(error, Fault) else Fault(Code.CANNOT_STORE, str(error)))

    def _carry_out(self, effect: Effect) -> None:
        match effect:
            case Publish():
                if self._link is not None:
                    self._link.publish(effect)
            case events.Play(cue, audible):
                if self._hardware.sounder is not None:
                    self._hardware.sounder.play(cue, audible=audible)
            case events.SetTick(every_s):
                if self._hardware.sounder is not None:
                    self._hardware.sounder.tick(every_s)
            case events.TurnCamera(degrees, keep):
                self._feed.turn(degrees)
                if keep and self._stored is not None:
                    self._stored.keep_rotation(degrees)
            case events.AnswerPairing() | events.CheckBluetooth():
                if self._bluetooth is None:
                    self._queue.put(events.BluetoothTested("this unit has none"))
                else:
                    self._bluetooth.ask(effect)
            case events.ForgetHub():
                self._saver().forget_hub()
                self.settings_changed = self._stopping = True
            case events.FactoryReset():
                self._saver().reset()
            case events.Reload():
                self.settings_changed = self._stopping = True
            case events.PowerOff():
                self._hardware.board.power_off()
            case events.OpenPack() | events.Prepare() | events.Judge() | events.AskHint():
                self._judge.ask(effect)
            case events.Locate() | events.BeginWalk() | events.Inspect():
                self._judge.ask(effect)
            case events.MeasureFocus() | events.MeasureSpeed():
                self._judge.ask(effect)
            case _:
                assert_never(effect)

    def _saver(self) -> SettingsSaver:
        if self._stored is None:
            raise Fault(Code.CANNOT_STORE, "this unit keeps no settings")
        return self._stored

    def _show(self, *, new_frame: bool) -> None:
        unit, image = self._unit, None
        try:
            screen, brightness = unit.screen, unit.brightness
            self._feed.want(
                Demand.LIVE if unit.wants_frames else Demand.READY if brightness == 1 else Demand.CLOSED
            )
            frame = None
            if shows_camera(screen):
                frame = self._feed.latest() if new_frame or screen != self.screen else self._shown[2]
            if (screen, self._pack, frame) != self._shown or unit.language != self._language:
                image = render(screen, self._pack, frame, unit.language)
        except Exception as error:
            for effect in self._recover(error):
                self._carry_out(effect)
            return
        if image is not None:
            self._hardware.display.show(image)
            self._shown, self._language = (screen, self._pack, frame), unit.language
        self.view = unit.view
        if brightness != self._brightness:
            self._brightness = brightness
            self._hardware.display.set_brightness(brightness)

    def _report(self, fault: Fault) -> None:
        log.error("%s", fault)
        self._queue.put(Faulted(fault.code, fault.detail))

    def _recover(self, error: Exception) -> list[Effect]:
        """The hub holds the game, so a new core loses nothing, where the old might fail at every step."""
        log.error("%s", Fault(Code.CRASHED), exc_info=error)
        time.sleep(max(0.0, self._crashed_s + CRASH_PAUSE_S - time.monotonic()))
        self._crashed_s = now_s = time.monotonic()
        self._unit = Unit(self._profile, self._random, now_s)
        self._carry_out(events.SetTick(None))
        known = (self._link_state, self._feed.state or Tick(), Faulted(Code.CRASHED, type(error).__name__))
        return [effect for event in known for effect in self._unit.step(event, now_s)]
