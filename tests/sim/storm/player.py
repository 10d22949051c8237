"""Somebody who looks at a unit's screen about twice a second, and presses what it suggests."""

from device.hardware import Held, Key, Pressed
from device.screens import model


class Player:
    """A `restless` one also opens new rooms and walks out. One who is not `keen` begins no new game."""

    def __init__(self, unit, witness):
        self.restless = self.keen = True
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
                return Pressed(Key.KEY1 if question is model.Question.LEAVE else Key.PRESS)
            case model.OfferScreen():
                return Pressed(Key.RIGHT if chance < 0.3 else Key.PRESS)
            case model.SearchScreen() if self.restless and chance > 0.997:
                return Held(Key.KEY3)
            case model.SearchScreen():
                return Pressed(Key.KEY1 if chance < 0.1 else Key.SHUTTER)
            case model.TeachingScreen():
                return Pressed(Key.KEY3)
            case _ if self.keen:
                return self._get_a_game(screen, chance)
        return None

    def _get_a_game(self, screen, chance):
        match screen:
            case model.RoomsScreen(entries=entries, selected=selected):
                browsing = entries[selected] is model.Door.PRACTICE or (self.restless and chance < 0.1)
                return Pressed(Key.DOWN if browsing else Key.PRESS)
            case model.LobbyScreen(seats=(_,)) if chance < 0.15:
                return Held(Key.KEY3)  # Alone, so the others may be waiting elsewhere.
            case model.LobbyScreen() if self.restless and chance > 0.9:
                return Pressed(self._random.choice([Key.KEY1, Key.KEY3]))
            case model.LobbyScreen(can_start=can_start) if not can_start or chance < 0.4:
                return Pressed(Key.PRESS)
            case model.ResultScreen():
                return Pressed(Key.KEY3 if chance < 0.2 else Key.PRESS)
        return None
