"""Real units and the real hub, joined by real bytes, on a clock that the test winds."""

from collections import deque
from functools import cache
from random import Random

from device.core import events
from device.core.context import Profile
from device.core.unit import Unit
from device.core.uplink import last_will, subscriptions
from device.hardware import Held, Key, Pressed
from device.infer import Verdict
from device.screens import model
from formats.game import Colour, Difficulty, Miss
from formats.link import Down, Publish, Received, Up
from formats.pack import parse_pack
from formats.settings import Credential
from hub.core.hub import WILL, Hub, Tick
from hub.core.roster import Roster
from hub.rules.state import Board
from tests.support.memory_store import MemoryStore
from tests.support.packs import small_pack

EASY, MEDIUM, HARD = Difficulty
OK, TOP, BOTTOM = Key.PRESS, Key.KEY1, Key.KEY3
PIN = "2071"


@cache
def pack(name="Small board", labels=()):
    return parse_pack(small_pack(name=name, labels=labels))


class Player:
    """A unit in somebody's hands. The test is its judge; `effects` are all that it asked for but messages."""

    def __init__(self, table, name, **profile):
        self.table, self.id = table, name
        self.profile = Profile(**{"unit": name, "pack": table.pack.hash, "pin": PIN} | profile)
        self.packs = {table.pack.hash: table.pack}
        self.effects, self.sent = [], []
        self.in_range = True
        self.boot()

    def boot(self):
        self.unit = Unit(self.profile, Random(self.table.random.random()), self.table.now_s)
        self.hear(events.CameraWorks())
        if self.profile.unit and self.in_range:
            self.hear(Up())

    @property
    def sees(self):
        return self.unit.screen

    def hear(self, event):
        self.take(event)
        self.table.flush()

    def take(self, event):
        for effect in self.unit.step(event, self.table.now_s):
            if isinstance(effect, Publish):
                self.sent.append(effect)
                if self.in_range:
                    self.table.post(effect)
                continue
            self.effects.append(effect)
            if isinstance(effect, events.OpenPack) and effect.pack in self.packs:
                self.take(events.PackOpened(self.packs[effect.pack]))

    def asked(self, kind):
        return [effect for effect in self.effects if isinstance(effect, kind)]

    def press(self, *keys):
        for key in keys:
            self.hear(Pressed(key))

    def tap(self, *intents):
        for intent in intents:
            self.hear(events.Tapped(intent))

    def hold(self, key):
        self.press(key)
        self.hear(Held(key))

    def drop_out(self):
        self.in_range = False
        self.table.post(last_will(self.id))
        self.hear(Down())

    def come_back(self):
        self.in_range = True
        self.hear(Up())

    def join(self):
        self.press(OK)

    def choose(self, difficulty):
        while self.sees.choices[self.sees.selected].difficulty is not difficulty:
            self.press(Key.RIGHT)
        self.press(OK)

    def judge(self, verdict):
        self.hear(events.Judged(self.asked(events.Judge)[-1].ticket, verdict))

    def shoot(self, verdict=None):
        self.press(Key.SHUTTER)
        self.judge(verdict or Verdict(None, 1.5))

    def miss(self, why=Miss.ALMOST, step=None):
        self.shoot(Verdict(why, 12.0, step))

    def find(self, *difficulties):
        """Find the picture being hunted, then choose and find one of each of these."""
        self.shoot()
        self.table.wait(2)
        for difficulty in difficulties:
            self.choose(difficulty)
            self.find()

    def pick(self, entry):
        while self.sees.entries[self.sees.selected] is not entry:
            self.press(Key.DOWN)
        self.press(OK)

    def enter_pin(self, pin):
        for digit in pin:
            self.press(*[Key.UP] * int(digit), OK)

    def open_task(self, task):
        if not isinstance(self.sees, model.MenuScreen):
            self.hold(TOP)
            self.enter_pin(PIN)
        while self.sees.tasks[self.sees.selected] is not task:
            self.press(Key.DOWN)
        self.press(OK)


class Table:
    """`loses` picks the messages that never arrive; they are kept in `lost`."""

    def __init__(self, seed=0, labels=(), **profile):
        self.pack, self._profile = pack("Small board", labels) if labels else pack(), profile
        self.random = Random(seed)
        self.now_s = 1000.0
        self.store = MemoryStore()
        self.roster = Roster(
            [Credential(id=f"{c}", name=c.title(), colour=c, password=f"secret-of-{c}") for c in Colour]
        )
        self.players, self.lost = [], []
        self.loses = lambda message: False
        self._wire = deque()
        self.start_hub()

    def start_hub(self):
        self.hub = Hub(self.store, self.roster, Board.of(self.pack), Random(self.random.random()))
        self._tell_hub(Up())
        self.flush()

    def kill_hub(self, *, will=True):
        self.hub = None
        if will:
            self.post(WILL)
            self.flush()

    def order(self, order):
        self.hub.obey(order, self.now_s)
        self.wait(0)

    def switch_on(self, **profile):
        name = f"{list(Colour)[len(self.players)]}"
        player = Player.__new__(Player)
        self.players.append(player)
        player.__init__(self, name, **self._profile | profile)
        return player

    def lobby(self, players=2):
        seated = [self.switch_on() for _ in range(players)]
        for player in seated:
            player.join()
        return seated

    def start(self, *choices, hints=()):
        """A game in which each player hunts a first picture of that difficulty."""
        players = self.lobby(len(choices))
        for player in players:
            player.press(*[TOP] * (player.id in hints), OK)
        players[0].press(OK)
        self.wait(1)
        for player, difficulty in zip(players, choices, strict=True):
            player.choose(difficulty)
        return players

    def wait(self, seconds):
        end_s = self.now_s + seconds
        while True:
            self.now_s = min(self.now_s + 0.5, end_s)
            self._tell_hub(Tick())
            for player in self.players:
                player.take(events.Tick())
            self.flush()
            if self.now_s >= end_s:
                return

    def post(self, message):
        (self.lost if self.loses(message) else self._wire).append(message)

    def flush(self):
        while self._wire:
            message = self._wire.popleft()
            event = Received(message.topic, message.payload)
            if message.topic.endswith(("/cmd", "/presence")):
                self._tell_hub(event)
            for player in self.players:
                if player.in_range and message.topic in subscriptions(player.id):
                    player.take(event)

    def _tell_hub(self, event):
        for message in self.hub.step(event, self.now_s) if self.hub else ():
            self.post(message)


def views(message):
    return message.topic.endswith("/view")


def commands(message):
    return message.topic.endswith("/cmd")
