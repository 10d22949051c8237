"""Trying the hubs in range, in turn, until one has paired this unit."""

import asyncio
import logging
import time
from collections.abc import Callable
from queue import SimpleQueue

from device.ble.events import Compare, Confirmed, Failed, PairingEvent, Searching
from device.ble.radio import Central, GattLink, LinkLost, Radio
from device.faults import Code, Fault
from formats.errors import GazeError
from formats.pairing.exchange import Phase, UnitExchange
from formats.pairing.wire import NoBluetooth, Setback
from formats.settings import UnitSettings

log = logging.getLogger(__name__)

POLL_S = 0.1
RETRY_S = 0.5
FAULT_RETRY_S = 5.0
# After a refusal this unit leaves that hub alone for a while, so that the unit which was meant gets its turn.
STAND_BACK_S = 8.0
_REFUSALS = (Setback.REJECTED, Setback.VERSION, Setback.CANNOT_STORE)


class HubSearch:
    """`answers` brings the person's (code, same) from another thread."""

    def __init__(
        self,
        keep: Callable[[UnitSettings], None],
        deliver: Callable[[PairingEvent], None],
        answers: SimpleQueue[tuple[str, bool]],
    ) -> None:
        self._keep = keep
        self._deliver = deliver
        self._answers = answers
        self._shown: PairingEvent | None = None
        self._next_try_s: dict[str, float] = {}
        self.kept: UnitSettings | None = None

    async def run(self, radio: Radio) -> None:
        self._show(Searching())
        while self.kept is None:
            try:
                async with radio() as central:
                    while self.kept is None:
                        await self._try_a_hub(central)
            except NoBluetooth as error:
                await self._fail(Fault(Code.NO_BLUETOOTH, str(error)))
            except Exception as error:
                log.exception("Pairing failed")
                await self._fail(Fault(Code.PAIRING_FAILED, type(error).__name__))

    async def _try_a_hub(self, central: Central) -> None:
        hubs = await central.find_hubs()
        if isinstance(self._shown, Failed):
            self._show(Searching())
        # Those not yet tried come first, so that no hub can keep this unit from another.
        hub = min(hubs, key=lambda address: self._next_try_s.get(address, 0), default=None)
        if hub is None or time.monotonic() < self._next_try_s.get(hub, 0):
            return
        exchange = UnitExchange()
        try:
            async with central.connect(hub) as connection:
                await self._converse(exchange, connection)
        except LinkLost as error:
            log.info("Lost the link to %s: %s", hub, error)
            exchange.end(Setback.DROPPED)
        if exchange.setback is not None:
            log.info("Not paired with %s: %s", hub, exchange.setback)
            pause_s = STAND_BACK_S if exchange.setback in _REFUSALS else RETRY_S
            self._next_try_s[hub] = time.monotonic() + pause_s
            if isinstance(self._shown, Failed):
                await asyncio.sleep(FAULT_RETRY_S)
            self._show(Searching(exchange.setback))

    async def _converse(self, exchange: UnitExchange, connection: GattLink) -> None:
        while True:
            while piece := exchange.next_piece():
                await connection.write(piece)
            if exchange.over:
                return
            piece = await connection.read()
            exchange.receive(piece)
            exchange.tick(time.monotonic())
            self._take_answers(exchange)
            if exchange.settings is not None:
                self._store(exchange, exchange.settings)
            elif exchange.code is not None:
                self._show((Compare if exchange.phase is Phase.COMPARING else Confirmed)(exchange.code))
            if not piece:
                await asyncio.sleep(POLL_S)

    def _take_answers(self, exchange: UnitExchange) -> None:
        while not self._answers.empty():
            code, same = self._answers.get()
            if same:
                exchange.confirm(code)
            elif code == exchange.code:
                exchange.end(Setback.REJECTED)

    def _store(self, exchange: UnitExchange, settings: UnitSettings) -> None:
        try:
            self._keep(settings)
        except (GazeError, OSError) as error:
            exchange.end(Setback.CANNOT_STORE)
            self._show(Failed(Fault(Code.CANNOT_STORE, str(error))))
        else:
            self.kept = settings
            exchange.stored()

    async def _fail(self, fault: Fault) -> None:
        if self.kept is None:
            self._show(Failed(fault))
            await asyncio.sleep(FAULT_RETRY_S)

    def _show(self, event: PairingEvent) -> None:
        if event != self._shown:
            self._shown = event
            self._deliver(event)
