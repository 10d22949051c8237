"""Bluetooth in memory, between real pairing windows and real pairers.

air = Air()
window = PairingWindow(issue, withdraw, radio=air.hub("hub"))
unit = Spare(air)          # It looks for a hub at once; `with` stops it.
window.open()
unit.say(same=True)        # Waits for its code.
"""

import asyncio
import contextlib

from device.ble.events import Compare
from device.ble.pairer import Pairer
from device.ble.radio import LinkLost
from formats.pairing.wire import PIECE_BYTES, NoBluetooth
from tests.support.servers import wait_for


class Air:
    def __init__(self):
        self.advertising = {}  # Each hub's characteristic, by its address.
        self.scanning = set()  # Units whose radio is on.
        self.broken = {}  # Why a radio cannot be used, by its address.
        self.pieces_until_drop = None
        self.sent = []

    def hub(self, address="hub"):
        async def check():
            self._check(address)

        @contextlib.asynccontextmanager
        async def radio(characteristic):
            await check()
            self.advertising[address] = characteristic
            try:
                yield check
            finally:
                del self.advertising[address]

        return radio

    def unit(self, address="unit"):
        @contextlib.asynccontextmanager
        async def radio():
            self._check(address)
            self.scanning.add(address)
            try:
                yield _Central(self, address)
            finally:
                self.scanning.remove(address)

        return radio

    def carry(self, piece):
        assert len(piece) <= PIECE_BYTES
        if piece and self.pieces_until_drop is not None:
            self.pieces_until_drop -= 1
            if self.pieces_until_drop < 0:
                self.pieces_until_drop = None
                raise LinkLost("out of range")
        self.sent.append(piece)
        return piece

    def _check(self, address):
        if address in self.broken:
            raise NoBluetooth(self.broken[address])


class _Central:
    def __init__(self, air, address):
        self._air, self._address, self._hub = air, address, None

    async def find_hubs(self):
        await asyncio.sleep(0.02)
        return sorted(self._air.advertising)

    async def survey(self):
        return f"{len(self._air.advertising)} heard"

    @contextlib.asynccontextmanager
    async def connect(self, address):
        self._hub = address
        yield self

    async def write(self, piece):
        self._characteristic().write(self._address, self._air.carry(piece))

    async def read(self):
        return self._air.carry(self._characteristic().read(self._address))

    def _characteristic(self):
        if (characteristic := self._air.advertising.get(self._hub)) is None:
            raise LinkLost("the hub has gone")
        return characteristic


class Spare:
    """A unit with no settings, and the person who holds it."""

    def __init__(self, air, address="unit", keep=None, radio=None):
        self.kept, self.events = [], []
        self.pairer = Pairer(keep or self.kept.append, radio=radio or air.unit(address))
        self.pairer.start(self.events.append)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.pairer.close()

    def shows(self, kind, timeout_s=30):
        """Wait until the screen is of that kind, and return its event."""

        def latest():
            return next((event for event in self.events[-1:] if isinstance(event, kind)), None)

        return wait_for(latest, timeout_s, what=f"the unit to show {kind.__name__}")

    def say(self, same):
        code = self.shows(Compare).code
        self.pairer.answer(code, same)
        return code
