"""A unit with no hub to go to: it waits to be paired, or says what is wrong with its settings."""

from device.ble import Compare, Confirmed, Failed, Paired, Searching
from device.core.context import OK, TOP, Activity, Context
from device.core.events import AnswerPairing, Event, Reload
from device.faults import Fault
from device.hardware import Key
from device.screens.kinds import FaultScreen, PairCodeScreen, PairMeScreen, Screen

PAGE_S = 5.0


class Pairing(Activity):
    def __init__(self, context: Context) -> None:
        self._context = context
        self._screen: Screen = PairMeScreen()
        self.wants_practice = False

    @property
    def comparing(self) -> bool:
        return isinstance(self._screen, PairCodeScreen)

    def screen(self) -> Screen:
        return self._screen

    def press(self, key: Key) -> None:
        match self._screen:
            case PairCodeScreen(code, confirmed=False) if key in (OK, TOP):
                self._screen = PairCodeScreen(code, confirmed=True) if key is OK else PairMeScreen()
                self._context.ask(AnswerPairing(code, same=key is OK))
            case PairMeScreen() if key is TOP:
                self.wants_practice = True
            case FaultScreen() if key is OK:
                self._screen = PairMeScreen()

    def hear(self, event: Event) -> None:
        match event:
            case Searching(setback):
                self._screen = PairMeScreen(setback)
            case Compare(code):
                self._screen = PairCodeScreen(code)
            case Confirmed(code):
                self._screen = PairCodeScreen(code, confirmed=True)
            case Failed(fault):
                self._screen = FaultScreen(fault.code, fault.detail, dismissible=True)
            case Paired():
                self._context.ask(Reload())


class Stuck(Activity):
    """Its pages turn by themselves, since the fault may be in the keys."""

    def __init__(self, context: Context, fault: Fault) -> None:
        self._context = context
        self._fault = fault
        self._began_s = context.now_s

    def screen(self) -> Screen:
        page = int((self._context.now_s - self._began_s) / PAGE_S)
        return FaultScreen(self._fault.code, self._fault.detail, page=page)
