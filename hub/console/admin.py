"""What the operator's console can do, apart from HTTP. Each method blocks: not for the hub's loop."""

import logging
import secrets
import shutil
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Protocol, TypeVar

from msgspec.structs import replace

from formats.errors import GazeError
from formats.files import sync_folder
from formats.game import COLOUR_NAMES, Colour
from formats.hub_key import hub_key
from formats.languages import ENGLISH, load_language
from formats.names import Names
from formats.pack import Pack, parse_pack
from formats.phrase import phrase
from formats.settings import Credential, HubSettings, UnitSettings
from formats.switches import Switches
from hub.core import boards, orders
from hub.core.history import GameRecord, TargetTally
from hub.core.hub import Hub
from hub.core.roster import Roster
from hub.core.store import Options
from hub.rules.state import Board
from hub.storage import files
from hub.storage.changes import Changes
from hub.storage.database import Database
from hub.storage.pairings import PairingsFile
from hub.storage.phones import PhonesFile
from system.pack_store import PackStore

log = logging.getLogger(__name__)
_T = TypeVar("_T")

RESERVED_BYTES = 32 << 20
GAMES_A_CALL = 200  # Few enough that reading them holds up no game.


class Ask(Protocol):
    def __call__(self, job: Callable[[Hub], _T]) -> _T:
        """Run `job` on the hub's loop, between two steps."""


@dataclass
class Admin:
    """`pack_notices` are about a pack, by its hash, and go when it is mended or removed."""

    settings: HubSettings
    data: Path
    ask: Ask
    database: Database
    roster: Roster
    pack_store: PackStore
    pairings_file: PairingsFile
    phones: PhonesFile
    changes: Changes
    kept: files.KeptFiles
    notices: list[str]
    pack_notices: dict[str, str]
    on_laptop: bool
    has_clock: bool
    # One open pack and one draft at a time: a pack can take half of the hub's memory.
    storing: threading.RLock = field(default_factory=threading.RLock)

    def order(self, order: orders.Order, first: Callable[[Hub], None] = lambda _: None) -> None:
        """No step of the hub comes between `first` and the order."""

        def obey(hub: Hub) -> None:
            first(hub)
            hub.obey(order, time.monotonic())

        self.ask(obey)
        log.info("Done for the operator: %r", order)  # As a repr, a name cannot forge a line of the log.

    @contextmanager
    def drafting(self) -> Iterator[None]:
        """For files that `commit` is to put in place."""
        with self.storing, self.changes.drafting():
            yield

    def commit(
        self,
        order: orders.Order,
        first: Callable[[Hub], None] = lambda _: None,
        then: Callable[[Hub], None] = lambda _: None,
    ) -> None:
        """As `order`, together with the drafted files: all or nothing."""

        def obey(hub: Hub) -> None:
            first(hub)
            self.changes.commit(lambda change: hub.obey(order, time.monotonic(), change))
            then(hub)

        self.ask(obey)
        log.info("Done for the operator: %r", order)

    def options(self) -> Options:
        return self.ask(lambda hub: hub.ledger.options)

    def switches(self) -> Switches:
        return self.options().switches.settled(on_laptop=self.on_laptop)

    def switch(self, **changes: object) -> None:
        """The others are read in the same step, so that two operators do not undo each other."""

        def obey(hub: Hub) -> None:
            hub.obey(orders.SetSwitches(replace(hub.ledger.options.switches, **changes)), time.monotonic())

        self.ask(obey)
        log.info("Switched for the operator: %r", changes)

    def publish_phones(self) -> None:
        self.phones.publish(self.settings.network.console_port, self.settings.network.broker_port)

    def set_date(self, unix_s: float) -> None:
        """A hub's own clock is believed before a browser's."""

        def date(hub: Hub) -> None:
            hub.unix_offset_s = unix_s - time.monotonic()
            if not hub.cannot_save:
                self.database.date_games(hub.epoch, hub.unix_offset_s)

        if not self.has_clock:
            self.ask(date)
        self.date_kept_files()

    def date_kept_files(self) -> None:
        if (offset_s := self.ask(lambda hub: hub.unix_offset_s)) is not None:
            self.kept.date(offset_s)

    # Units

    def issue_unit(self) -> UnitSettings:
        """Pair a new unit, in the colour that is least used."""
        units = self.roster.units.values()
        used, names = Counter(unit.colour for unit in units), Names(unit.name for unit in units)
        colour = min(Colour, key=lambda colour: used[colour])
        language = load_language(self.settings.language or ENGLISH)
        title = language(COLOUR_NAMES[colour])
        titles = (title + (f" {number}" if number > 1 else "") for number in count(1))
        name = next(title for title in titles if title not in names)
        credential = Credential(
            id=f"{colour}-{secrets.token_hex(4)}",
            name=name,
            colour=colour,
            password=secrets.token_urlsafe(18),
        )
        self.order(orders.AddUnit(credential))
        card = self.settings
        return UnitSettings(
            pin=card.pin,
            network=card.network,
            wifi=card.wifi,
            hub_fingerprint=hub_key(card.password).fingerprint,
            unit=credential,
            language=language.code,
        )

    def revoke_unit(self, unit: str) -> None:
        """Even with a full disk."""
        self.order(orders.RevokeUnit(unit), first=lambda _: files.drop_ballast(self.data))
        files.take_ballast(self.data)

    # Boards

    def add_board(self, data: bytes, source: str) -> Board:
        """Uploading a board that is already here mends its file."""
        with self.drafting():
            board = Board.of(parse_pack(data, source=source, scene=False))
            boards.add(self.options(), board)  # Refuse it before it takes room on the disk.
            self.draft_pack(board.pack, [data])
            self.commit(orders.AddBoard(board))
        self.pack_notices.pop(board.pack, None)
        return board

    def activate_board(self, pack: str) -> None:
        if pack in self.options().boards:
            self.open_pack(pack)  # Units could never fetch a file that has been damaged since its upload.
        self.order(orders.ActivateBoard(pack))

    def remove_board(self, pack: str) -> None:
        """Deleting the file decides it, since this is how a full disk is cured."""

        def delete_its_file(hub: Hub) -> None:
            orders.without_board(hub.ledger, pack)  # Which may refuse.
            if file := self.uploaded(pack):
                try:
                    file.unlink()
                except OSError as error:
                    raise GazeError(
                        phrase("The hub cannot delete that pack: {cause}.", cause=error.strerror)
                    ) from error
                with suppress(OSError):
                    sync_folder(file.parent)

        with self.storing:
            self.order(orders.RemoveBoard(pack), first=delete_its_file)
        self.pack_notices.pop(pack, None)

    def open_pack(self, pack: str) -> Pack:
        with self.storing:
            return self.pack_store.open(pack)

    def uploaded(self, pack: str) -> Path | None:
        path = self.pack_store.path(pack)
        return path if path and path.parent == self.pack_store.folder else None

    def draft_pack(self, pack: str, chunks: Iterable[bytes]) -> Path:
        with self.changes.write(self.pack_store.folder / f"{pack}.gaze", mode=0o644) as file:
            for chunk in chunks:
                if shutil.disk_usage(self.data).free - len(chunk) < RESERVED_BYTES:
                    raise GazeError(
                        phrase(
                            "That pack would leave the hub too little room for its games. "
                            "Remove a board first."
                        )
                    )
                file.write(chunk)
        return Path(file.name)

    # History

    def latest_games(self, most: int, before: int | None = None) -> list[tuple[int, GameRecord]]:
        return self.ask(lambda _: self.database.games(most, before))

    def games(self) -> Iterator[tuple[int, GameRecord]]:
        """All of them, the newest first."""
        before = None
        while page := self.latest_games(GAMES_A_CALL, before):
            yield from page
            before = page[-1][0]

    def tallies(self) -> list[TargetTally]:
        return self.ask(lambda _: self.database.tallies())
