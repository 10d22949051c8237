"""A museum's hub that is never restarted: the real cores and the real database, on a virtual clock."""

import gc
import sys
from collections import Counter
from itertools import count
from random import Random

import psutil
import pytest

from device.core import uplink
from formats.game import Colour, Ending, Mode
from formats.names import _looks, offered_names
from formats.pack import parse_pack
from formats.settings import Credential
from hub.core import hosting, hub, orders
from hub.core.names import Renaming
from hub.core.roster import Roster
from hub.storage.database import Database
from images.disk import DATA_BYTES
from tests.hub.table import kit
from tests.sim.storm.machines import HubMachine, UnitMachine
from tests.sim.storm.network import Clock, Network
from tests.sim.storm.player import PhonePlayer, Player
from tests.support.packs import small_pack

pytestmark = [pytest.mark.soak, pytest.mark.timeout(7200)]

GAMES = 10_000
UNITS = PHONES = 4
VISIT_S, ROUND_MINUTES = 120, 0.3
VISITS_A_DAY = 24
FIVE_YEARS = 5 * 365 * 100  # Games.


class Unwatched:
    """In place of the storms' witness, whose account of every shot would grow."""

    def hub_says(self, *_): ...
    def unit_says(self, *_): ...
    def check_points_shown(self, *_): ...


class InOrder(Network):
    """As MQTT is. Else a phone's last view could overtake its withdrawal, and stay retained."""

    def _carry(self, arrive, *arguments):
        self._clock.after(0.005, arrive, *arguments)


class HubOnDisk(HubMachine):
    def __init__(self, file, *parts):
        self.database = Database(file)
        super().__init__(*parts)

    def start(self, random):
        self.core = hub.Hub(self.database, self._roster, self._boards[0], random, self._boards[1:])

    def obey(self, order):
        self.core.obey(order, self.now_s)
        self.tick()


class Museum:
    def __init__(self, folder):
        self.folder, self.clock, random = folder, Clock(), Random(0)
        self.network = InOrder(self.clock, random)
        packs = parse_pack(small_pack()), parse_pack(small_pack(5, 6, 5, "Other board"))
        parts, credentials = (self.clock, self.network, random, packs), kit(UNITS)
        self.hub = HubOnDisk(folder / "games.db", *parts, Roster(credentials), Unwatched())
        self.hub.obey(orders.SetOut(packs[1].hash, True))
        self.phones = [UnitMachine(*parts, f"phone-{place}", Unwatched()) for place in range(PHONES)]
        units = [UnitMachine(*parts, unit.id, Unwatched()) for unit in credentials]
        self.players = [Player(unit, Unwatched()) for unit in units]
        self.players += [PhonePlayer(phone, Unwatched()) for phone in self.phones]
        self._visits, self._visitors = count(1), count()

    @property
    def games(self):
        return max((number for number, _ in self.hub.database.games(1)), default=0)

    def play_until(self, games):
        while self.games < games:
            visit = next(self._visits)
            self._admit_new_visitors()
            for player in self.players:
                player.curious, player.restless = visit % 4 > 0, False  # Those who are not curious race.
            self.clock.run(VISIT_S)
            self._hold_a_round()
            if visit % VISITS_A_DAY == 0:
                typed = Renaming(lambda _, player: player.typed, offered_names("en"))
                self.hub.obey(orders.ReplaceNames(typed))
                self.hub.database.remove_traces()

    def _admit_new_visitors(self):
        guests = []
        for phone, number in zip(self.phones, self._visitors, strict=False):
            phone.cut_power()
            phone.id = f"phone-{number}"
            phone.subscriptions, phone.will = uplink.subscriptions(phone.id), uplink.last_will(phone.id)
            guests.append(
                Credential(id=phone.id, name=f"Guest {number}", colour=Colour.WHITE, password="-" * 9)
            )
        self.hub.obey(orders.SetPhones(tuple(guests), frozenset(guest.id for guest in guests)))
        for phone in self.phones:
            phone.boot()

    def _hold_a_round(self):
        self.hub.obey(hosting.SeatRound(ROUND_MINUTES))
        self.hub.obey(hosting.StartRound(self.hub.core.ledger.hall.round.id))
        self.clock.run(ROUND_MINUTES * 60 + 10)

    def measure(self):
        """Python's blocks, the process's bytes, the broker's retained messages and the card's bytes."""
        _looks.cache_clear()  # It has a limit, which these visitors are too few to reach.
        gc.collect()
        on_card = sum(file.stat().st_size for file in self.folder.iterdir())
        return (
            sys.getallocatedblocks(),
            psutil.Process().memory_info().rss,
            len(self.network.retained),
            on_card,
        )


def test_ten_thousand_games_leave_memory_flat_and_the_card_nearly_empty(tmp_path):
    museum = Museum(tmp_path)
    museum.play_until(GAMES // 4)  # By when the command log has reached its full length.
    early = museum.measure()
    museum.play_until(GAMES)
    late = museum.measure()
    blocks, resident, retained, on_card = (b - a for a, b in zip(early, late, strict=True))
    bytes_a_game = on_card / (GAMES * 3 / 4)

    played = Counter((game.rules.mode, game.ending) for _, game in museum.hub.database.games(-1))
    museum.hub.database.close()
    print(f"\nEarly: {early}. Late: {late}. {bytes_a_game:.0f} bytes a game. {played}")
    ways = (Mode.RACE, Ending.POINTS), (Mode.TOGETHER, Ending.ALL_FOUND), (Mode.ROUND, Ending.BELL)
    assert all(played[way] >= GAMES / 50 for way in ways)
    assert blocks < GAMES / 20  # So not one object is kept for each game, or each visitor.
    assert resident < 10e6
    assert retained == 0
    assert late[-1] + FIVE_YEARS * bytes_a_game < DATA_BYTES / 3
