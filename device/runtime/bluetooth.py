"""The unit's two uses of its Bluetooth adapter, which must take turns: pairing, and the self-test."""

import threading
from collections.abc import Callable

from device.ble.pairer import Pairer, self_test
from device.core.events import AnswerPairing, BluetoothTested, CheckBluetooth, Event
from device.faults import Fault


class Bluetooth:
    """A paired unit has no `pairer`, so its adapter is silent unless a technician tests it."""

    def __init__(self, pairer: Pairer | None, test: Callable[[], str] = self_test) -> None:
        self._pairer = pairer
        self._test = test
        self._deliver: Callable[[Event], None] | None = None  # None while closed.
        self._testing = False
        self._lock = threading.Lock()

    def start(self, deliver: Callable[[Event], None]) -> None:
        self._deliver = deliver
        if self._pairer is not None:
            self._pairer.start(deliver)

    def close(self) -> None:
        with self._lock:
            self._deliver = None
            if self._pairer is not None:
                self._pairer.close()

    def ask(self, effect: AnswerPairing | CheckBluetooth) -> None:
        if isinstance(effect, AnswerPairing):
            if self._pairer is not None:
                self._pairer.answer(effect.code, effect.same)
        elif not self._testing:  # Else the answer is on its way already.
            self._testing = True
            threading.Thread(target=self._check, name="bluetooth-test", daemon=True).start()

    def _check(self) -> None:
        with self._lock:
            if self._pairer is not None:
                self._pairer.close()
        problem = None
        try:
            self._test()
        except Exception as error:
            problem = error.detail if isinstance(error, Fault) else repr(error)
        with self._lock:
            self._testing = False
            if (deliver := self._deliver) is not None:
                self.start(deliver)
                deliver(BluetoothTested(problem))
