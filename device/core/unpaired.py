"""A unit with no hub to go to: it waits to be paired, or says what is wrong with its settings."""

from msgspec.structs import replace

from device.ble.events import Compare, Confirmed, Failed, Paired, Searching
from device.core.context import LONG_AGO, Activity, Context
from device.core.events import AnswerPairing, Event, Reload
from device.faults import Fault
from device.hardware import Key
from device.screens.intents import OK, TOP, Intent
from device.screens.model import FaultScreen, PairCodeScreen, PairMeScreen, Screen

CODE_DEAF_S = 1.0  # A press meant for the screen before must not vouch for a code that nobody has read.
PAGE_S = 5.0


class Pairing(Activity):
    def __init__(self, context: Context) -> None:
        self._context = context
        self._screen: Screen = PairMeScreen()
        self._deaf_until_s = LONG_AGO
        self.wants_solo = False

    @property
    def comparing(self) -> bool:
        return isinstance(self._screen, PairCodeScreen)

    def screen(self) -> Screen:
        if isinstance(self._screen, PairCodeScreen) and self._context.now_s < self._deaf_until_s:
            return replace(self._screen, busy=True)
        return self._screen

    def press(self, key: Key) -> None:
        match self.screen():
            case PairCodeScreen(code, confirmed=False, busy=False) if key in (OK, TOP):
                self._screen = PairCodeScreen(code, confirmed=True) if key is OK else PairMeScreen()
                self._context.ask(AnswerPairing(code, same=key is OK))
            case PairMeScreen() if key is OK:
                self.wants_solo = True

    def do(self, intent: Intent) -> None:
        """Its fault has been dismissed."""
        self._screen = PairMeScreen()

    def hear(self, event: Event) -> None:
        match event:
            case Searching(setback):
                self._screen = PairMeScreen(setback)
            case Compare(code):
                self._screen, self._deaf_until_s = PairCodeScreen(code), self._context.now_s + CODE_DEAF_S
            case Confirmed(code):
                self._screen = PairCodeScreen(code, confirmed=True)
            case Failed(fault):
                self._screen = FaultScreen(fault.code, fault.detail, dismissible=True)
            case Paired():
                self._context.ask(Reload())


class CannotStart(Activity):
    """Its pages turn by themselves, since the fault may be in the keys."""

    def __init__(self, context: Context, fault: Fault) -> None:
        self._context = context
        self._fault = fault
        self._began_s = context.now_s

    def screen(self) -> Screen:
        page = int((self._context.now_s - self._began_s) / PAGE_S)
        return FaultScreen(self._fault.code, self._fault.detail, page=page)
