"""The technician's menu, and the PIN that guards it."""

from device.core import selftests
from device.core.context import LONG_AGO, Activity, Context
from device.core.events import Event, PackOpened
from device.core.packs import Packs
from device.core.uplink import Uplink
from device.core.walk import board_check
from device.hardware import Key
from device.screens.intents import MOVES, OK, TOP, Intent
from device.screens.model import MenuScreen, PinScreen, Screen, Task

FREE_TRIES = 3
LOCKED_S = 30.0
_ERASING = (Task.FORGET, Task.RESET)


class Lock:
    """Outlives the menu, so that closing it does not forgive wrong PINs."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._wrong_tries = 0
        self._locked_until_s = LONG_AGO

    @property
    def locked_for_s(self) -> int:
        return self._context.seconds_until(self._locked_until_s)

    def opens_to(self, pin: str) -> bool:
        right = pin == self._context.profile.pin
        self._wrong_tries = 0 if right else self._wrong_tries + 1
        if self._wrong_tries >= FREE_TRIES:
            self._locked_until_s = self._context.now_s + LOCKED_S
        return right


class PinEntry(Activity):
    def __init__(self, lock: Lock, length: int) -> None:
        self._lock = lock
        self._length = length
        self._entered = ""
        self._digit = 0
        self._wrong = False
        self.passed = False

    def screen(self) -> Screen:
        return PinScreen(self._length, len(self._entered), self._digit, self._wrong, self._lock.locked_for_s)

    def press(self, key: Key) -> None:
        self._wrong = False
        if key is TOP:
            self.done = True
        elif self._lock.locked_for_s:
            return
        elif key in (Key.UP, Key.DOWN):
            self._digit = (self._digit - MOVES[key]) % 10
        elif key is Key.LEFT:
            self._entered, self._digit = self._entered[:-1], 0
        elif key in (OK, Key.RIGHT):
            self._entered, self._digit = f"{self._entered}{self._digit}", 0
            if len(self._entered) == self._length:
                self.done = self.passed = self._lock.opens_to(self._entered)
                self._entered, self._wrong = "", not self.passed


class Technician(Activity):
    def __init__(self, context: Context, lock: Lock, packs: Packs, uplink: Uplink | None) -> None:
        self._context = context
        self._packs = packs
        self._uplink = uplink
        pin = context.profile.pin
        lacks = (*(_ERASING if pin is None else ()), *(() if context.profile.has_sound else (Task.SOUND,)))
        self._tasks = tuple(task for task in Task if task not in lacks)
        self._selected = 0
        self._task: Activity | None = None if pin is None else PinEntry(lock, len(pin))

    def screen(self) -> Screen:
        return MenuScreen(self._tasks, self._selected) if self._task is None else self._task.screen()

    def do(self, intent: Intent) -> None:
        if self._task is not None:
            self._task.do(intent)

    def press(self, key: Key) -> None:
        if self._task is not None:
            self._task.press(key)
            self._end_task_if_done()
        elif key is TOP:
            self.done = True
        elif key is OK:
            self._task = self._begin(self._tasks[self._selected])
        else:
            self._selected = (self._selected + MOVES.get(key, 0)) % len(self._tasks)

    def hear(self, event: Event) -> None:
        if isinstance(event, PackOpened) and isinstance(self._task, selftests.BoardTour):
            self._task = self._begin(Task.BOARD)  # Only now is it known which check the board needs.
        if self._task is not None:
            self._task.hear(event)
            self._end_task_if_done()

    def back_out(self) -> None:
        if self._task is None:
            self.done = True
        else:
            self._task.back_out()

    def close(self) -> None:
        if self._task is not None:
            self._task.close()
            self._task = None

    def _end_task_if_done(self) -> None:
        if self._task is not None and self._task.done:
            if isinstance(self._task, PinEntry) and not self._task.passed:
                self.done = True
            else:
                self.close()

    def _begin(self, task: Task) -> Activity:
        context, packs, uplink = self._context, self._packs, self._uplink
        match task:
            case Task.CAMERA:
                return selftests.CameraCheck(context)
            case Task.DISPLAY:
                return selftests.DisplayCheck()
            case Task.KEYS:
                return selftests.KeyCheck(context)
            case Task.SOUND:
                return selftests.SoundCheck(context)
            case Task.SPEED:
                return selftests.SpeedCheck(context, packs)
            case Task.NETWORK:
                return selftests.NetworkCheck(context, uplink)
            case Task.BLUETOOTH:
                return selftests.BluetoothCheck(context)
            case Task.BOARD:
                return board_check(context, packs, uplink)
            case Task.ABOUT:
                return selftests.About(context, packs, uplink)
            case Task.FORGET:
                return selftests.Forget(context)
            case Task.RESET:
                return selftests.Reset(context)
