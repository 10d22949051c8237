"""Somebody who looks at a unit's screen about twice a second, and presses what it suggests."""

from device.core.events import Tapped
from device.hardware import Held, Key, Pressed
from device.screens import model
from device.screens.intents import Do
from formats.languages import load_language
from phones.screens import PhoneScreen

_ASIDES = (Do.ALONE, Do.LEVEL, Do.BOARD, Do.HELP)


class Player:
    """A `restless` one also opens new rooms and walks out. One who is not `keen` begins no new game.

    One who is `curious` tries the other modes, levels and boards too.
    """

    def __init__(self, unit, witness):
        self.restless = self.keen = True
        self.curious = False
        self._unit, self._witness, self._random = unit, witness, unit.random
        self._look()

    def _look(self):
        self._unit.clock.after(self._random.uniform(0.2, 0.9), self._look)
        if self._unit.core is not None and (event := self._react(self._unit.core.screen)):
            self._unit.hear(event)

    def _react(self, screen):
        chance = self._random.random()
        match screen:
            case model.FoundScreen():
                self._witness.check_points_shown(self._unit.id, screen)
            case model.ConfirmScreen(question):
                return Pressed(
                    Key.KEY1 if question in (model.Question.LEAVE, model.Question.STOP) else Key.PRESS
                )
            case model.OfferScreen():
                return Pressed(Key.RIGHT if chance < 0.3 else Key.PRESS)
            case model.SearchScreen() if self.restless and chance > 0.997:
                return Held(Key.KEY3)
            case model.SearchScreen():
                return Pressed(Key.KEY1 if chance < 0.1 else Key.SHUTTER)
            case model.OptionsScreen() | model.RoomsScreen() if self.curious and chance < 0.7:
                return Pressed(Key.DOWN if chance < 0.35 else Key.PRESS)
            case model.LobbyScreen() if self.curious and chance < 0.3:
                return Pressed(Key.KEY3 if chance < 0.25 else Key.KEY1)
            case model.TeachingScreen() | model.OptionsScreen():
                return Pressed(Key.KEY3)
            case model.FarewellScreen() | model.SeatedScreen(late=True):
                return Pressed(Key.PRESS)
            case _ if self.keen:
                return self._get_a_game(screen, chance)
        return None

    def _get_a_game(self, screen, chance):
        match screen:
            case model.RoomsScreen(entries=entries, selected=selected):
                browsing = entries[selected] in _ASIDES or (self.restless and chance < 0.1)
                return Pressed(Key.DOWN if browsing else Key.PRESS)
            case model.LobbyScreen(seats=(_,)) if chance < 0.15:
                return Held(Key.KEY3)  # Alone, so the others may be waiting elsewhere.
            case model.LobbyScreen(seats=(_, _, *_)) if self.restless and chance > 0.9:
                return Pressed(self._random.choice([Key.KEY1, Key.KEY3]))
            case model.LobbyScreen(can_start=can_start) if not can_start or chance < 0.4:
                return Pressed(Key.PRESS)
            case model.ResultScreen():
                return Pressed(Key.KEY3 if chance < 0.2 else Key.PRESS)
        return None


class PhonePlayer(Player):
    """Has only the buttons of a phone's page. It taps what it saw a moment ago, and sometimes twice."""

    def _react(self, screen):
        chance, taps = self._random.random(), self._taps(screen)
        match screen:
            case model.FoundScreen():
                self._witness.check_points_shown(self._unit.id, screen)
                return None
            case model.SearchScreen() if self.restless and chance > 0.997:
                wanted = ["leave"]
            case model.SearchScreen() if chance >= 0.1:
                return Tapped(Do.SHOOT)  # Which is what a photo's arrival does.
            case model.LobbyScreen(seats=(_,)) if self.keen and chance < 0.15:
                wanted = ["leave"]
            case _:
                wanted = ["yes", "choose", "abandon", "dismiss", "skip"]
                wanted += ["play", "ready", "start", "rematch"] if self.keen else []
                wanted += (
                    ["alone", "mode", "level", "board", "go-on"] if self.curious and chance < 0.5 else []
                )
                wanted += (
                    ["join", "create", "hints", "unready", "exit"] if self.restless and chance < 0.1 else []
                )
        if offered := [tap for tap in taps if tap.partition(":")[0] in wanted]:
            tap = self._random.choice(offered)
            for _ in range(self._random.choice([1, 1, 2])):
                self._unit.clock.after(self._random.uniform(0, 0.15), self._tap, tap)
        return None

    def _tap(self, tap):
        if self._unit.core is not None and (intent := self._taps(self._unit.core.screen).get(tap)):
            self._unit.hear(Tapped(intent))

    def _taps(self, screen):
        return PhoneScreen(screen, self._unit.pack, load_language()).taps
