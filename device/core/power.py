"""The battery's warning, and switching off cleanly."""

from device.core.context import LONG_AGO, NEVER, Context, Interlude
from device.core.events import PowerOff, Vitals
from device.faults import Code
from device.screens.model import LOW_BATTERY_PERCENT, FaultScreen, GoodbyeScreen, Notice, NoticeScreen, Screen

EMPTY_PERCENT = 3
UPDATE_PERCENT = 40  # Enough to fetch an update, try it and, if need be, drop it.
EMPTY_READINGS = 3  # In a row: the level dips for a moment when the camera starts.
WARN_EVERY_S = 180.0
WARNING_SHOWN_S = 3.0
EMPTY_SHOWN_S = 5.0
GOODBYE_SHOWN_S = 3.0  # Long enough to read, since the panel goes dark well before the Pi has halted.
SHUTDOWN_LIMIT_S = 30.0


class Power:
    """`last_screen` is set once the unit is on its way off, when no key does anything."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self.low = self.too_low_to_update = False
        self._empty_readings = 0
        self._warn_at_s = LONG_AGO
        self._off_at_s = NEVER
        self._overdue_at_s = NEVER
        self.warning = Interlude(context)
        self.last_screen: Screen | None = None

    def read(self, vitals: Vitals) -> None:
        percent = 100 if vitals.battery_percent is None or vitals.on_charger else vitals.battery_percent
        self.low, self.too_low_to_update = percent <= LOW_BATTERY_PERCENT, percent < UPDATE_PERCENT
        self._empty_readings = self._empty_readings + 1 if percent <= EMPTY_PERCENT else 0
        if self._empty_readings >= EMPTY_READINGS and self.last_screen is None:
            self._go_off(FaultScreen(Code.BATTERY_EMPTY), EMPTY_SHOWN_S)

    @property
    def warning_due(self) -> bool:
        return self.low and self._context.now_s >= self._warn_at_s

    def warn(self) -> None:
        self._warn_at_s = self._context.now_s + WARN_EVERY_S
        self.warning.show(NoticeScreen(Notice.LOW_BATTERY), WARNING_SHOWN_S)

    def switch_off(self) -> None:
        self._go_off(GoodbyeScreen(), GOODBYE_SHOWN_S)

    def carry_on(self) -> None:
        self.last_screen, self._off_at_s, self._overdue_at_s = None, NEVER, NEVER
        self._empty_readings = 0

    @property
    def overdue(self) -> bool:
        """The system was asked to shut down long ago, and here we still are."""
        return self._context.now_s >= self._overdue_at_s

    def tick(self) -> None:
        if self._context.now_s >= self._off_at_s:
            self._off_at_s, self._overdue_at_s = NEVER, self._context.now_s + SHUTDOWN_LIMIT_S
            self._context.ask(PowerOff())

    def _go_off(self, screen: Screen, after_s: float) -> None:
        self.last_screen, self._off_at_s = screen, self._context.now_s + after_s
