"""Play and Stop. Between the two, and only then, phones can reach this computer."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

from formats.errors import GazeError
from formats.phrase import phrase
from home.shelf import ShelfEntry
from phones.host.table import HostedTable, LaptopHub, opened_to_phones, phones_ports


class Hosting:
    """Each method blocks, and works on one thread: the laptop stays awake at that thread's request."""

    def __init__(self, hub: LaptopHub, address: str | None, port: int) -> None:
        self.hub, self._address, self._port = hub, address, port
        self.table: HostedTable | None = None
        self._thread, self._opened = ThreadPoolExecutor(1, "hosting"), ExitStack()

    def play(self, entry: ShelfEntry) -> None:
        """Games in play keep their board."""
        self._thread.submit(self._play, entry).result()

    def stop(self) -> None:
        """Seats and games wait for the next `play`."""
        self._thread.submit(self._stop).result()

    def move(self, address: str) -> None:
        self._thread.submit(self._move, address).result()

    def check(self) -> None:
        self._thread.submit(self._check).result()

    def close(self) -> None:
        with self._thread:
            self.stop()

    def _play(self, entry: ShelfEntry) -> None:
        hub = self.hub
        packs = [hub.add(board.file) if entry.from_studio else board.pack for board in entry.boards]
        hub.service.jobs.boards.set_out_only(packs)
        if self.table is None:
            with ExitStack() as opened:
                ports = opened.enter_context(phones_ports(hub.data, self._address, self._port))
                self.table = opened.enter_context(opened_to_phones(hub, ports, roams=self._address is None))
                self._opened = opened.pop_all()

    def _check(self) -> None:
        if self.table:
            self.table.check()

    def _stop(self) -> None:
        self.table = None
        self._opened.close()

    def _move(self, address: str) -> None:
        if not self.table or address not in self.table.networks:
            raise GazeError(phrase("This computer is no longer on that network."))
        self.table.move(address)
