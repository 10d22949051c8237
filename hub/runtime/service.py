"""A whole hub: its files, its link to the broker, its loop and its console.

with HubService(settings, data) as service:  # Opens everything, or raises GazeError.
    service.start()                          # In a thread of its own; `run` takes the caller's.
"""

import gc
import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from random import Random
from typing import Self

from msgspec.structs import replace

from formats.boards import BUILT_IN
from formats.errors import GazeError
from formats.hub_key import hub_key
from formats.pack import DEFAULT_PACK, PackError, read_pack
from formats.phones import PHONES_PORT
from formats.phrase import phrase
from formats.settings import HubSettings
from formats.topics import HUB_USERNAME
from hub.console.admin import Admin
from hub.console.leases import Leasing, roster_of
from hub.console.names import PlayerNames
from hub.console.ports import console_ports
from hub.console.server import Console
from hub.core import boards, orders
from hub.core.hub import SUBSCRIPTIONS, WILL, Hub
from hub.core.roster import Roster
from hub.core.store import CannotSave
from hub.pairing import PairingWindow
from hub.rules.state import Board
from hub.runtime.loop import Loop
from hub.storage import mosquitto
from hub.storage.changes import Changes
from hub.storage.database import Database
from hub.storage.files import KeptFiles, keep_private, take_ballast
from hub.storage.pairings import PairingsFile
from hub.storage.phones import PhonesFile
from system.connection import Connection, Trust, is_loopback
from system.lock import sole_use
from system.mqtt import MqttLink
from system.pack_store import PackStore
from system.requests import Request, ask_system
from system.watchdog import Watchdog
from web.background import in_background
from web.server import LOOPBACK

log = logging.getLogger(__name__)

DATABASE = "games.db"
_IN_USE = "Another hub is using the data folder {}. Stop it, or choose another with --data."


class HubService:
    """`board` is the hub's own pack, and `plain_broker` says that the broker has no TLS.

    Console and Mosquitto listen on every interface, unless the settings put the hub on loopback. A console
    port of 0 takes a free pair. `window` makes the pairing window, and so chooses its radio. `phones_url` is
    where phones find their service, if not at the hub's own address. A hub `on_laptop` is among friends, so
    its players may type their names, and those are kept. With no `clock` for the Unix time, it learns the
    date from the operator's browser.
    """

    def __init__(
        self,
        settings: HubSettings,
        data: Path,
        *,
        board: Path = DEFAULT_PACK,
        plain_broker: bool = False,
        random: Random | None = None,
        watchdog: Watchdog | None = None,
        window: Callable[..., PairingWindow] = PairingWindow,
        database: Callable[[Path], Database] = Database,
        phones_url: str | None = None,
        on_laptop: bool = False,
        clock: Callable[[], float] | None = None,
    ) -> None:
        network = settings.network
        self._settings, self._data, self._watchdog = settings, data.absolute(), watchdog
        self._host = network.hub_host if is_loopback(network.hub_host) else None
        self._notices: list[str] = []
        self._pack_notices: dict[str, str] = {}
        self._thread: threading.Thread | None = None
        self._failure: BaseException | None = None
        fingerprint = hub_key(settings.password).fingerprint
        from_here = replace(network, hub_host=self._host or LOOPBACK)
        connection = Connection(from_here, HUB_USERNAME, settings.password, Trust(fingerprint), plain_broker)
        self._link = MqttLink(connection, SUBSCRIPTIONS, WILL)

        with ExitStack() as opened:
            # The ports come first: a second hub started by mistake stops here, before it touches any file.
            ports = opened.enter_context(console_ports(self._host, network))
            self.console_port, self.https_port = ports.network.console_port, ports.network.https_port
            settings = replace(settings, network=ports.network)
            pack_store = PackStore(self._data / "packs")
            own_board = boards.require_playable(Board.of(read_pack(board, scene=False)))
            with self._using_data():
                self._data.mkdir(parents=True, exist_ok=True)
            opened.enter_context(sole_use(self._data, _IN_USE.format(self._data)))
            keep_private(self._data)
            kept = KeptFiles(self._data)
            store = database(self._data / DATABASE)
            opened.callback(store.close)
            changes = Changes(self._data, store)
            changes.recover()
            self._prepare(pack_store, own_board, board)
            self.phones_file = phones = PhonesFile(self._data, fingerprint, plain_broker, settings.language)
            self._notices += phones.notices
            phones.publish(self.console_port, network.broker_port)
            pairings_file = PairingsFile(self._data / "pairings.json", changes)
            roster = self._open_roster(pairings_file, roster_of(phones.state))
            hub = Hub(store, roster, own_board, random or Random(), _other_built_in(board))
            self._do_without_lost_packs(hub, pack_store)
            if clock:
                kept.date(clock() - time.monotonic())
            self._loop = Loop(hub, self._link, watchdog, clock)
            self.admin = Admin(
                settings,
                self._data,
                self._loop.call,
                store,
                roster,
                pack_store,
                pairings_file,
                phones,
                changes,
                kept,
                self._notices,
                self._pack_notices,
                on_laptop,
                has_clock=clock is not None,
            )
            pairing = window(self.admin.issue_unit, self.admin.revoke_unit)
            opened.callback(pairing.shutdown)
            self.leasing = Leasing(self.admin)
            self.names = opened.enter_context(PlayerNames(self.admin, self.leasing).expiring())
            phones_url = phones_url or f"http://{network.hub_host}:{PHONES_PORT}/"
            self.console = Console(self.admin, pairing, self.leasing, self.names, phones_url)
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
        self._loop.run()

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

    @contextmanager
    def _using_data(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise GazeError(f"Cannot use the data folder {self._data}: {error.strerror}.") from error

    def _prepare(self, pack_store: PackStore, board: Board, file: Path) -> None:
        with self._using_data():
            for draft in (*self._data.glob(".*.part"), *self._data.glob("*/.*.part")):
                draft.unlink()  # Left by a power cut.
            if file != DEFAULT_PACK and not pack_store.path(board.pack):
                pack_store.add(file.read_bytes(), source=str(file))
        take_ballast(self._data)

    def _open_roster(self, file: PairingsFile, phones: orders.SetPhones) -> Roster:
        roster = Roster(self._settings.units, file)
        folder, port = self._data / "broker", self._settings.network.broker_port

        def tell_broker() -> None:
            files = mosquitto.broker_files(str(folder), self._host, port, self._settings.password, roster)
            if mosquitto.write_broker_files(folder, files):
                ask_system(Request.RELOAD_BROKER)

        roster.on_change = tell_broker
        roster.set_phones(phones.phones, phones.typed)  # Which also tells the broker for the first time.
        return roster

    def _do_without_lost_packs(self, hub: Hub, pack_store: PackStore) -> None:
        """No unit could fetch a pack that has been damaged, or that was built into an earlier release."""
        ledger, own = hub.ledger, hub.own_board
        todo: list[orders.Order] = []
        if (active := ledger.world.active_pack) != own.pack:
            try:
                pack_store.open(active)
            except PackError:
                name = ledger.options.boards[active].name
                notice = phrase(
                    "The pack of {name!r} is damaged, so {own!r} is active. Upload it again.",
                    name=name,
                    own=own.name,
                )
                log.error("%s", notice)
                self._pack_notices[active] = notice
                todo.append(orders.ActivateBoard(own.pack))
        unused = ledger.options.boards.keys() - ledger.packs_needed()
        todo += [orders.RemoveBoard(pack) for pack in unused if not pack_store.path(pack)]
        for order in todo:
            with suppress(CannotSave):  # Which the console shows. The next start tries again.
                hub.obey(order, time.monotonic())


def _other_built_in(own: Path) -> list[Board]:
    """A hub that is given a board from outside has that one in place of them all."""
    files = BUILT_IN.values() if own in BUILT_IN.values() else ()
    return [Board.of(read_pack(file, scene=False)) for file in files if file != own]
