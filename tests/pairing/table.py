"""Hubs and units for the tests. `Hub` and `Unit` are joined by real bytes, on a clock that the test winds."""

from random import Random

from device.ble.events import Compare, Confirmed, Paired
from formats.game import Colour
from formats.pairing.exchange import Phase, UnitExchange
from formats.pairing.wire import PIECE_BYTES, Setback, farewell
from formats.settings import Credential, NetworkSettings, UnitSettings, Wifi
from hub.pairing import PairingStage, PairingWindow
from hub.pairing.session import PairingSession
from tests.support.servers import wait_for


def settings_for(number):
    return UnitSettings(
        pin="80417263",
        network=NetworkSettings(hub_host="10.42.0.1"),
        wifi=Wifi(country="FR", ssid="Musée des regards", password="wifi-heron-lantern-41"),
        hub_fingerprint="0123456789abcdef" * 4,
        unit=Credential(
            id=f"unit-{number}", name=f"Spare {number}", colour=Colour.RED, password=f"broker-otter-{number}"
        ),
    )


class Hub:
    """Does what the window's thread does. `units` is its store."""

    def __init__(self, seed=1):
        self.session = PairingSession(Random(seed).randbytes)
        self.now_s = 1000.0
        self.units = {}
        self.issued = 0

    @property
    def status(self):
        return self.session.status(self.now_s)

    def open(self):
        self.session.open(self.now_s)
        return self

    def confirm(self):
        self.session.answer(self.status.code, same=True)

    def work(self):
        self.session.tick(self.now_s)
        if self.session.awaits_settings:
            self.issued += 1
            settings = settings_for(self.issued)
            self.units[settings.unit.id] = settings
            self.session.grant(settings)
        while self.session.unwanted:
            del self.units[self.session.unwanted.popleft().id]


class Unit:
    """One connection to a hub. `up` and `down` may change what crosses, given its offset in the stream."""

    def __init__(self, hub, peer="unit", seed=2, up=None, down=None):
        self.hub, self.peer = hub, peer
        self.exchange = UnitExchange(Random(seed).randbytes)
        self.stored = None
        self.written, self.was_read = [], []
        self._up = up or (lambda piece, _offset: piece)
        self._down = down or (lambda piece, _offset: piece)

    @property
    def code(self):
        return self.exchange.code

    @property
    def setback(self):
        return self.exchange.setback

    def talk(self):
        """Until neither end has more to say."""
        while self.step():
            pass
        return self

    def step(self):
        session, exchange = self.hub.session, self.exchange
        self.hub.work()
        exchange.tick(self.hub.now_s)
        if piece := exchange.next_piece():
            if arrived := self._up(piece, sum(map(len, self.written))):
                session.write(self.peer, arrived, self.hub.now_s)
            self.written.append(piece)
        elif not exchange.over and (piece := session.read(self.peer, self.hub.now_s)):
            exchange.receive(arrived := self._down(piece, sum(map(len, self.was_read))))
            if not arrived and piece in map(farewell, Setback):
                return False  # The hub would repeat it for ever.
            self.was_read.append(piece)
            if exchange.phase is Phase.GRANTING:
                self.stored = exchange.settings
                exchange.stored()
        assert len(piece) <= PIECE_BYTES
        return bool(piece)

    def confirm(self):
        self.exchange.confirm(self.code)
        return self.talk()

    def wait(self, seconds):
        for _ in range(seconds):
            self.hub.now_s += 1
            self.talk()
        return self

    def pair(self):
        """As careful people would: they confirm only if the codes are the same."""
        self.talk()
        if self.code is not None and self.code == self.hub.status.code:
            self.hub.confirm()
            self.confirm()
        return self


class Desk:
    """A real window with a store in memory, and the operator in front of it."""

    def __init__(self, radio=None, patience_s=30):
        self.units, self.issued, self._patience_s = {}, 0, patience_s
        self.window = PairingWindow(self._issue, self.units.pop, **({"radio": radio} if radio else {}))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.window.shutdown()

    def shows(self, stage):
        def status():
            return next((now for now in [self.window.status()] if now.stage is stage), None)

        return wait_for(status, self._patience_s, what=f"the console to show {stage}")

    def pair(self, spare):
        """Confirm at both ends whenever they show the same code, as a link may drop in between."""

        def paired():
            if (code := self.window.status().code) and spare.events[-1:] == [Compare(code)]:
                spare.pairer.answer(code, same=True)
            elif code and spare.events[-1:] == [Confirmed(code)]:
                self.window.confirm(code)
            return self.window.status().stage is PairingStage.PAIRED

        wait_for(paired, self._patience_s, what="the pairing")
        spare.shows(Paired, self._patience_s)

    def _issue(self):
        self.issued += 1
        settings = self.units[f"unit-{self.issued}"] = settings_for(self.issued)
        return settings
