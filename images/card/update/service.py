"""`python -m images.card update`: the updater, with its card's settings and its pace."""

import logging
import time

from formats.settings import UnitSettings
from formats.settings.file import SettingsError
from formats.update import Release
from formats.version import VERSION
from images.card.system import Card
from images.card.update.line import HubLine, line_of
from images.card.update.services import OF_A_HUB, OF_A_UNIT
from images.card.update.slots import Slots
from images.card.update.updater import Updater
from system.watchdog import Watchdog

HUB_LOOKS_EVERY_S = 5.0
UNIT_LOOKS_EVERY_S = 15.0


def run(card: Card) -> None:
    """Until it is killed, which is as safe at any moment as a power cut."""
    logging.basicConfig(level=logging.INFO, format="%(levelname)s %(name)s: %(message)s")
    is_hub = card.read().is_hub
    slots = Slots(card.data, Release(VERSION, card.base.read_text(encoding="ascii").strip()))
    updater = Updater(slots, OF_A_HUB if is_hub else OF_A_UNIT, CardsLine(card), is_hub=is_hub)
    updater.start()
    Watchdog().ready()
    pause_s = HUB_LOOKS_EVERY_S if is_hub else UNIT_LOOKS_EVERY_S
    time.sleep(pause_s)  # The start of the game has first call on the card.
    updater.check_running()
    while True:
        told = updater.report
        updater.look(time.monotonic())
        if updater.report == told:
            time.sleep(pause_s)


class CardsLine:
    """Made anew when a unit is paired, forgets its hub, or may have met it for the first time."""

    def __init__(self, card: Card) -> None:
        self._card, self._stamp = card, -1
        self._line: HubLine | None = None

    def __call__(self) -> HubLine | None:
        if (stamp := self._card.pairing_stamp) != self._stamp or self._line is None:
            settings = self._card.settings_in_force()
            try:
                trust = self._card.unit_store.trust(settings) if isinstance(settings, UnitSettings) else None
            except SettingsError:
                trust = None  # The unit shows it.
            self._stamp, self._line = stamp, line_of(settings, trust)
        return self._line
