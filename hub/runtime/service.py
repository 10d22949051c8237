"""A whole hub: its files, its link to the broker, its loop and its console.

with HubService(settings, data) as service:  # Opens everything, or raises GazeError.
    service.start()                          # In a thread of its own; `run` takes the caller's.
"""

import gc
import logging
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from random import Random
from typing import Self

from msgspec.structs import replace

from formats.boards import BUILT_IN
from formats.hub_key import hub_key
from formats.pack import DEFAULT_PACK, read_pack
from formats.phones import PHONES_PORT
from formats.settings import HubSettings
from formats.topics import HUB_USERNAME
from hub.console.admin import Admin
from hub.console.history import Clock, no_clock
from hub.console.jobs import Jobs
from hub.console.leases import roster_of
from hub.console.ports import console_ports
from hub.console.server import Console
from hub.core import boards, orders
from hub.core.hub import SUBSCRIPTIONS, WILL, Hub
from hub.core.roster import Roster
from hub.pairing import PairingWindow
from hub.rules.state import Board
from hub.runtime.loop import Loop
from hub.storage import mosquitto
from hub.storage.database import Database
from hub.storage.folder import DataFolder
from hub.storage.phones import PhonesFile
from system.connection import Connection, Trust, is_loopback
from system.mqtt import MakeLink, MqttLink
from system.requests import Request, ask_system
from system.watchdog import Watchdog
from web.background import in_background
from web.door import Door
from web.server import LOOPBACK

log = logging.getLogger(__name__)


class HubService:
    """`board` is the hub's own pack, and `plain_broker` says that the broker has no TLS.

    Console and Mosquitto listen on every interface, unless the settings put the hub on loopback. A console
    port of 0 takes a free pair. `window` makes the pairing window, and so chooses its radio. `phones_url` is
    where phones find their service, if not at the hub's own address. A hub `on_laptop` is among friends, so
    its players may type their names, and those are kept. Until its `clock` has the Unix time, it goes by the
    operator's browser, or else by `unix_s`, which a fitted clock has just given.
    """

    def __init__(
        self,
        settings: HubSettings,
        data: Path,
        *,
        board: Path = DEFAULT_PACK,
        plain_broker: bool = False,
        link: MakeLink = MqttLink,
        random: Random | None = None,
        watchdog: Watchdog | None = None,
        window: Callable[..., PairingWindow] = PairingWindow,
        database: Callable[[Path], Database] = Database,
        phones_url: str | None = None,
        on_laptop: bool = False,
        door: Door | None = None,
        clock: Clock = no_clock,
        unix_s: float | None = None,
    ) -> None:
        network = settings.network
        self._watchdog = watchdog
        host = network.hub_host if is_loopback(network.hub_host) else None
        self._thread: threading.Thread | None = None
        self._failure: BaseException | None = None
        fingerprint = hub_key(settings.password).fingerprint
        from_here = replace(network, hub_host=host or LOOPBACK)
        connection = Connection(from_here, HUB_USERNAME, settings.password, Trust(fingerprint), plain_broker)
        self._link = link(connection, SUBSCRIPTIONS, WILL)

        with ExitStack() as opened:
            # The ports come first: a second hub started by mistake stops here, before it touches any file.
            ports = opened.enter_context(console_ports(host, network))
            self.console_port, self.https_port = ports.network.console_port, ports.network.https_port
            settings = replace(settings, network=ports.network)
            own_board = boards.require_playable(Board.of(read_pack(board, scene=False)))
            self.data = folder = DataFolder(data.absolute(), database, opened)
            if board != DEFAULT_PACK and not folder.packs.path(own_board.pack):
                folder.packs.add(board.read_bytes(), source=str(board))
            self.phones_file = phones = PhonesFile(folder.path, settings, plain_broker)
            phones.publish()
            roster = _open_roster(settings, folder, host, roster_of(phones.state))
            hub = Hub(folder.database, roster, own_board, random or Random(), _other_built_in(board))
            if unix_s is not None:
                hub.unix_offset_s = unix_s - time.monotonic()
                folder.put_by.date(hub.unix_offset_s)
            self._loop = Loop(hub, self._link, watchdog, clock)
            self.admin = Admin(settings, self._loop.call, roster, on_laptop)
            self.jobs = jobs = Jobs(self.admin, folder, phones, clock)
            jobs.boards.do_without_lost_packs(hub)
            self.leasing, self.names = jobs.leasing, opened.enter_context(jobs.names.expiring())
            pairing = window(jobs.units.issue, jobs.units.revoke)
            opened.callback(pairing.shutdown)
            phones_url = phones_url or f"http://{network.hub_host}:{PHONES_PORT}/"
            self.console = Console(self.admin, folder, jobs, pairing, phones_url, door)
            opened.enter_context(in_background(self.console.serving(ports)))
            self._opened = opened.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def run(self) -> None:
        """Until `stop`."""
        gc.freeze()  # Else each full collection goes through all that start-up made, and no unit is answered.
        if self._watchdog:
            self._watchdog.ready()
        self._loop.run(when_dated=self.jobs.history.date_the_past)

    def start(self) -> None:
        def run() -> None:
            try:
                self.run()
            except BaseException as error:
                log.exception("The hub has stopped")
                self._failure = error

        self._thread = threading.Thread(target=run, name="hub", daemon=True)
        self._thread.start()

    def wait_until_up(self, timeout_s: float) -> None:
        """Raises `BrokerUnreachable`."""
        self._link.wait_until_up(timeout_s)

    def stop(self) -> None:
        """Returns at once, and is safe in a signal handler."""
        self._loop.stop()

    def close(self) -> None:
        """Also raises whatever ended a hub that was running in its own thread."""
        self.stop()
        if self._thread:
            self._thread.join()
        self._opened.close()
        if failure := self._failure:
            self._failure = None
            raise failure


def _open_roster(
    settings: HubSettings, data: DataFolder, host: str | None, phones: orders.SetPhones
) -> Roster:
    roster = Roster(settings.units, data.pairings)
    folder, port = data.path / "broker", settings.network.broker_port

    def tell_broker() -> None:
        files = mosquitto.broker_files(str(folder), host, port, settings.password, roster)
        if mosquitto.write_broker_files(folder, files):
            ask_system(Request.RELOAD_BROKER)

    roster.on_change = tell_broker
    roster.set_phones(phones.phones, phones.typed)  # Which also tells the broker for the first time.
    return roster


def _other_built_in(own: Path) -> list[Board]:
    """A hub that is given a board from outside has that one in place of them all."""
    files = BUILT_IN.values() if own in BUILT_IN.values() else ()
    return [Board.of(read_pack(file, scene=False)) for file in files if file != own]
