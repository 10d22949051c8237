"""The keys, each a switch from its pin to ground. A press never depends on the release before it."""

import threading
from collections.abc import Callable
from contextlib import ExitStack

from device.drivers.pins import PinFactory
from device.faults import Code, Fault
from device.hardware import HOLD_S, Held, Key, Pressed
from formats.settings import KeyPins

# lgpio reports a level only once it has been steady this long, so this also delays every press.
STEADY_S = 0.015

Deliver = Callable[[Pressed | Held], None]


class GpioButtons:
    def __init__(self, pins: PinFactory, keys: KeyPins, *, hold_s: float = HOLD_S) -> None:
        self._switches = []
        with ExitStack() as claimed:
            for key in Key:
                number = getattr(keys, key)
                try:
                    switch = _Switch(key, number, pins, hold_s)
                except Exception as error:  # lgpio's own error derives from Exception alone.
                    raise Fault(Code.NO_BUTTONS, f"{key} = {number}: {error}") from error
                claimed.callback(switch.close)
                self._switches.append(switch)
            self._claimed = claimed.pop_all()

    def start(self, deliver: Deliver) -> None:
        for switch in self._switches:
            switch.deliver = deliver

    def close(self) -> None:
        self._claimed.close()


class _Switch:
    """Listens to the pin itself. After a lost release, a gpiozero `Button` would drop the next press."""

    def __init__(self, key: Key, number: int, pins: PinFactory, hold_s: float) -> None:
        from gpiozero import InputDevice

        self.deliver: Deliver | None = None
        self._key = key
        self._hold_s = hold_s
        self._hold: threading.Timer | None = None
        self._input = InputDevice(number, pull_up=True, pin_factory=pins)
        self._input.pin.bounce = STEADY_S
        self._input.pin.edges = "both"
        self._input.pin.when_changed = self._changed

    def close(self) -> None:
        self.deliver = None
        self._input.pin.when_changed = None
        self._forget_hold()
        self._input.close()

    def _changed(self, _ticks: float, is_high: int) -> None:
        self._forget_hold()
        if not is_high and (deliver := self.deliver):
            deliver(Pressed(self._key))
            hold = threading.Timer(self._hold_s, self._report_hold)
            hold.daemon = True
            hold.start()
            self._hold = hold

    def _report_hold(self) -> None:
        if (deliver := self.deliver) and self._input.is_active:
            deliver(Held(self._key))

    def _forget_hold(self) -> None:
        if self._hold:
            self._hold.cancel()
