"""The real hub and some players, joined by real bytes, on a clock that the test winds."""

from random import Random

from formats import messages as m
from formats.game import Colour, Difficulty, Miss
from formats.link import Received, Up
from formats.settings import Credential
from formats.topics import Channel, parse_unit_topic, unit_topic
from hub.core import hosting
from hub.core.hub import Hub, Tick
from hub.core.roster import Roster
from hub.rules.state import Board, Target
from tests.support.memory_store import MemoryStore

EASY, MEDIUM, HARD = Difficulty


def board(easy=6, medium=6, hard=6, pack="a" * 64):
    counts = {EASY: easy, MEDIUM: medium, HARD: hard}
    ids = [(f"{kind}{n + 1}", kind) for kind, count in counts.items() for n in range(count)]
    return Board(pack, "Test board", tuple(Target(name, name.title(), kind) for name, kind in ids))


def kit(units=8):
    colours = list(Colour)
    names = [f"{colours[n % 8]}{n // 8 or ''}" for n in range(units)]
    return tuple(
        Credential(id=name, name=name.title(), colour=colours[n % 8], password=f"secret-of-{name}")
        for n, name in enumerate(names)
    )


class Player:
    """A unit reduced to its messages. `table.deliver(topic, payload)` carries them, and sets `view`."""

    def __init__(self, table, unit):
        self.id, self.table = unit, table
        self.view = None
        self.online = True
        self.presses = 0
        self.session = table.token()
        self.last_command = None

    @property
    def sees(self):
        return self.view.stage

    @property
    def seat(self):
        return next(seat for seat in self.sees.seats if seat.unit == self.id)

    @property
    def offered(self):
        return {choice.difficulty: choice.target for choice in self.sees.choices}

    @property
    def target(self):
        return self.sees.choice.target

    def heartbeat(self, **more):
        seen = self.view and self.view.stamp
        presence = m.UnitPresence(True, self.session, seen, self.presses, **more)
        self.table.deliver(unit_topic(self.id, Channel.PRESENCE), m.encode(presence))

    def send(self, action):
        """The outcome, or None if the hub has not answered."""
        return self.repeat(m.Command(self.table.token(), action))

    def repeat(self, command=None):
        self.last_command = command = command or self.last_command
        self.table.deliver(unit_topic(self.id, Channel.COMMAND), m.encode(command))
        return self.table.outcome(self, command)

    def join(self, room=None):
        return self.send(m.Join(room))

    def create(self):
        return self.send(m.Create())

    def tick(self, ready=True):
        return self.send(m.Ready(self.sees.lobby, ready))

    def start(self):
        return self.send(m.Start(self.sees.lobby))

    def choose(self, difficulty):
        return self.choose_target(self.offered[difficulty])

    def choose_target(self, target):
        return self.send(m.Choose(self.sees.offer, target))

    def shoot(self, hunt=None):
        return self.send(m.Shot(hunt or self.sees.hunt, None))

    def miss(self, why=Miss.ALMOST):
        return self.send(m.Shot(self.sees.hunt, why))

    def abandon(self):
        return self.send(m.Abandon(self.sees.hunt))

    def leave(self):
        return self.send(m.Leave(self.sees.room))

    def rematch(self):
        return self.send(m.Rematch(self.sees.game))

    def alone(self):
        return self.send(m.Alone(getattr(self.sees, "room", None)))

    def go_on(self):
        return self.send(m.GoOn(self.sees.game))

    def finds_any(self, count=1):
        """Whatever comes first in each offer. Returns the targets."""
        return [
            self.finds(
                (self.sees.choices[0] if isinstance(self.sees, m.Offer) else self.sees.choice).difficulty
            )[0]
            for _ in range(count)
        ]

    def finds(self, *difficulties):
        """Choose each, unless it is being hunted already, and photograph it. Returns the targets."""
        found = []
        for difficulty in difficulties:
            if isinstance(self.sees, m.Offer):
                self.choose(difficulty)
            assert self.sees.choice.difficulty is difficulty
            found.append(self.target)
            assert self.shoot() is m.Outcome.DONE
        return found

    def press(self):
        self.presses += 1
        self.heartbeat()

    def drop_out(self):
        """The broker sends its last will."""
        self.online = False
        self.table.deliver(unit_topic(self.id, Channel.PRESENCE), m.encode(m.UnitPresence(False)))

    def come_back(self):
        """After a reboot, so it remembers nothing."""
        self.online, self.view, self.session = True, None, self.table.token()
        self.heartbeat()


class Seating:
    """What any table can do with its `players`."""

    def lobby(self, players=2):
        return self.seat(*[one for one in self.players.values() if isinstance(one.sees, m.Rooms)][:players])

    def seat(self, *seated):
        seated[0].create()
        for player in seated[1:]:
            player.join(seated[0].sees.room)
        return list(seated)

    def start(self, players=2):
        """As far as the first offer."""
        return self.begin(*self.lobby(players))

    def begin(self, *seated):
        for player in seated:
            player.tick()
        seated[0].start()
        return seated

    def team(self, players=2):
        """Playing together, as far as the cameras' opening on an easy target each."""
        seated = self.lobby(players)
        seated[0].send(m.SetMode(seated[0].sees.lobby, "together"))
        for player in self.begin(*seated):
            player.choose(EASY)
        return seated

    def hunt(self, *first_choices):
        """As far as the cameras' opening."""
        seated = self.start(len(first_choices))
        for player, difficulty in zip(seated, first_choices, strict=True):
            player.choose(difficulty)
        return seated


class Table(Seating):
    def __init__(self, own_board=None, store=None, units=8, seed=0, roster=None):
        self.random = Random(seed)
        self.board = own_board or board()
        self.store = store or MemoryStore()
        self.roster = roster or Roster(kit(units))
        self.players = {unit: Player(self, unit) for unit in self.roster.units}
        self.published = []
        self.restart()

    def token(self):
        return m.new_token(self.random)

    def restart(self, store=None):
        """As after a power cut: the monotonic clock starts again from anywhere."""
        self.store = store or self.store
        self.now_s = self.random.uniform(0, 1e5)
        self.hub = Hub(self.store, self.roster, self.board, self.random)
        self.step(Up())
        self._heartbeats()

    def step(self, *events):
        self.published = self.hub.step_all(events, self.now_s)
        for message in self.published:
            unit, _ = parse_unit_topic(message.topic) or (None, None)
            if message.payload and unit in self.players and self.players[unit].online:
                self.players[unit].view = m.decode(message.payload, m.View)

    def deliver(self, topic, payload, retained=False):
        self.step(Received(topic, payload, retained))

    def outcome(self, player, command):
        answer = player.view.answer
        return answer.outcome if answer and answer.command == command.id else None

    def order(self, order):
        try:
            self.hub.obey(order, self.now_s)
        finally:
            self.step()

    def wait(self, seconds, *, playing=()):
        """Those `playing` keep pressing keys. Afterwards everyone online has a view of this very moment."""
        while seconds > 1e-9:
            self.now_s += min(seconds, 2)
            seconds -= min(seconds, 2)
            for player in playing:
                player.presses += 1
            self._heartbeats()
            self.step(Tick())
        for player in self.players.values():
            if player.online and self.hub.connected:
                player.view = None
                player.heartbeat()

    def _heartbeats(self):
        for player in self.players.values():
            if player.online and self.hub.connected:
                player.heartbeat()

    def host(self, order, *more):
        """An order about the round that is seated."""
        self.order(order(self.hub.ledger.hall.round.id, *more))

    def round(self, players=None, minutes=10, packs=()):
        """As far as the first offer."""
        seated = list(self.players.values())[:players]
        self.order(hosting.SeatRound(minutes, packs, tuple(player.id for player in seated)))
        self.host(hosting.StartRound)
        return seated

    def cut_power(self):
        self.store.cut_power()
        self.restart()

    def tie(self, contenders, watchers=0):
        """Sudden death at 8 points each. The first player ended the game, on four easy finds."""
        first, *others = self.hunt(EASY, *[MEDIUM] * (contenders - 1), *[EASY] * watchers)
        for other in others[: contenders - 1]:
            other.finds(MEDIUM, MEDIUM)
        first.finds(EASY, EASY, EASY, EASY)
        return [first, *others]
