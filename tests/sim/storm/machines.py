"""The real cores, each on a machine that can lose its power or its connection."""

from random import Random

from device.core import events, uplink
from device.core.context import Profile
from device.core.unit import Unit
from device.verdict import Verdict
from formats.game import Miss
from formats.link import Publish
from hub.core import hub
from hub.rules.state import Board
from tests.support.memory_store import MemoryStore

TICK_S = 0.5


class Machine:
    def __init__(self, clock, network, random):
        self.clock, self.network, self.random = clock, network, random
        self.core = None
        self.out_of_range = False
        self.boot()
        clock.after(random.uniform(0, TICK_S), self._keep_running)

    @property
    def now_s(self):
        return self.clock.now_s - self._booted_s

    def boot(self):
        if self.core is None:
            self._booted_s = self.clock.now_s - self.random.uniform(0, 1000)
            self.start(Random(self.random.getrandbits(64)))

    def cut_power(self):
        self.core = None
        self.network.drop(self)

    def _keep_running(self):
        self.clock.after(TICK_S, self._keep_running)
        if self.core is not None:
            if not self.out_of_range:
                self.network.connect(self)
            self.tick()


class HubMachine(Machine):
    subscriptions, will = hub.SUBSCRIPTIONS, hub.WILL

    def __init__(self, clock, network, random, packs, roster, witness):
        self.store = MemoryStore()
        self._boards, self._roster, self._witness = [Board.of(pack) for pack in packs], roster, witness
        super().__init__(clock, network, random)

    def start(self, random):
        self.core = hub.Hub(self.store, self._roster, self._boards[0], random, self._boards[1:])

    def cut_power(self):
        super().cut_power()
        self.store.cut_power()

    def tick(self):
        self.hear(hub.Tick())

    def hear(self, event):
        if self.core is not None:
            for message in self.core.step(event, self.now_s):
                self._witness.hub_says(message, self.core, self.clock.now_s)
                self.network.publish(self, message)


class UnitMachine(Machine):
    """There is no board here, so a toss of a coin stands in for the photo."""

    def __init__(self, clock, network, random, packs, unit, witness):
        self.id, self.subscriptions, self.will = unit, uplink.subscriptions(unit), uplink.last_will(unit)
        self._packs, self._witness = {pack.hash: pack for pack in packs}, witness
        super().__init__(clock, network, random)

    def start(self, random):
        self.pack = next(iter(self._packs.values()))  # The one that is open.
        self.core = Unit(Profile(unit=self.id, pack=self.pack.hash), random, self.now_s)
        self.hear(events.CameraWorks())

    def tick(self):
        self.hear(events.Tick())

    def hear(self, event):
        if self.core is None:
            return
        for effect in self.core.step(event, self.now_s):
            match effect:
                case Publish():
                    self._witness.unit_says(effect)
                    self.network.publish(self, effect)
                case events.OpenPack(pack):
                    self.clock.after(0.2, self._answer, self.core, events.PackOpened(self._packs[pack]))
                case events.Judge(ticket):
                    self.clock.after(0.3, self._answer, self.core, events.Judged(ticket, self.judge(effect)))
                case events.AskHint(target) if hint := self.hint(target):
                    self.clock.after(0.0, self._answer, self.core, events.Hinted(target, hint))

    def judge(self, _shot):
        return Verdict(None if self.random.random() < 0.6 else Miss.ALMOST)

    def hint(self, _target):
        return None

    def _answer(self, asker, event):
        if asker is self.core:
            self.pack = event.pack if isinstance(event, events.PackOpened) else self.pack
            self.hear(event)
