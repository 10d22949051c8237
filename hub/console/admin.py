"""What the operator's console can do, apart from HTTP. Each method blocks: not for the hub's loop."""

import io
import logging
import secrets
import shutil
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import count, islice
from pathlib import Path
from typing import IO, Protocol, TypeVar

from msgspec.structs import replace

from formats.errors import GazeError
from formats.game import Colour
from formats.pack import Pack, PackError, parse_pack
from formats.settings import Credential, HubSettings, UnitSettings
from hub.core import boards, orders
from hub.core.history import GameRecord, TargetTally
from hub.core.hub import Hub
from hub.core.roster import Roster
from hub.core.store import Options
from hub.rules.state import Board
from hub.storage import backup, files
from hub.storage.database import Database
from system.pack_store import PackStore

log = logging.getLogger(__name__)
_T = TypeVar("_T")

RESERVED_BYTES = 32 << 20
_GAMES_A_CALL = 200  # Few enough that reading them holds up no game.


class Ask(Protocol):
    def __call__(self, job: Callable[[Hub], _T]) -> _T:
        """Run `job` on the hub's loop, between two steps."""


@dataclass
class Admin:
    settings: HubSettings
    data: Path
    ask: Ask
    database: Database
    roster: Roster
    pack_store: PackStore
    notices: list[str] = field(default_factory=list)
    _storing: threading.Lock = field(default_factory=threading.Lock)

    def order(self, order: orders.Order, first: Callable[[Hub], None] = lambda _: None) -> None:
        """No step of the hub comes between `first` and the order."""

        def obey(hub: Hub) -> None:
            first(hub)
            hub.obey(order, time.monotonic())

        self.ask(obey)
        log.info("Done for the operator: %r", order)  # As a repr, a name cannot forge a line of the log.

    def set_date(self, unix_s: float) -> None:
        def date(hub: Hub) -> None:
            hub.unix_offset_s = unix_s - time.monotonic()
            if not hub.cannot_save:
                self.database.date_games(hub.epoch, hub.unix_offset_s)

        self.ask(date)

    # Units

    def issue_unit(self) -> UnitSettings:
        """Pair a new unit, in the colour that is least used."""
        units = self.roster.units.values()
        used, names = Counter(unit.colour for unit in units), {unit.name.casefold() for unit in units}
        colour = min(Colour, key=lambda colour: used[colour])
        titles = (colour.title() + (f" {number}" if number > 1 else "") for number in count(1))
        name = next(title for title in titles if title.casefold() not in names)
        credential = Credential(
            id=f"{colour}-{secrets.token_hex(4)}",
            name=name,
            colour=colour,
            password=secrets.token_urlsafe(18),
        )
        self.order(orders.AddUnit(credential))
        card = self.settings
        return UnitSettings(pin=card.pin, network=card.network, wifi=card.wifi, unit=credential)

    def revoke_unit(self, unit: str) -> None:
        """Even with a full disk."""
        self.order(orders.RevokeUnit(unit), first=lambda _: files.drop_ballast(self.data))
        files.take_ballast(self.data)

    # Boards

    def add_board(self, data: bytes, source: str) -> Board:
        """Uploading a board that is already here mends its file."""
        with self._storing:
            board = Board.of(parse_pack(data, source=source, scene=False))
            boards.add(self._options(), board)  # Refuse it before it takes room on the disk.
            self._store_pack(data)
            self.order(orders.AddBoard(board))
        return board

    def activate_board(self, pack: str) -> None:
        if pack in self._options().boards:
            self.pack_store.open(
                pack
            )  # Units could never fetch a file that has been damaged since its upload.
        self.order(orders.ActivateBoard(pack))

    def remove_board(self, pack: str) -> None:
        """The file goes first, since this is how a full disk is cured."""

        def delete_its_file(hub: Hub) -> None:
            boards.remove(hub.ledger.options, pack, hub.ledger.packs_needed())  # Which may refuse.
            if file := self._uploaded(pack):
                try:
                    file.unlink()
                except OSError as error:
                    raise GazeError(f"The hub cannot delete that pack: {error.strerror}.") from error

        with self._storing:
            self.order(orders.RemoveBoard(pack), first=delete_its_file)

    # History

    def latest_games(self, most: int, before: int | None = None) -> list[tuple[int, GameRecord]]:
        return self.ask(lambda _: self.database.games(most, before))

    def games(self) -> Iterator[tuple[int, GameRecord]]:
        """All of them, the newest first."""
        before = None
        while page := self.latest_games(_GAMES_A_CALL, before):
            yield from page
            before = page[-1][0]

    def tallies(self) -> list[TargetTally]:
        return self.ask(lambda _: self.database.tallies())

    # Backups

    def back_up(self, file: IO[bytes], *, with_packs: bool = True) -> None:
        options = self._options()
        games = tuple(game for _, game in islice(self.games(), backup.MAX_GAMES))[::-1]
        content = backup.Backup(
            pairings=self.roster.pairings, options=options, games=games, tallies=tuple(self.tallies())
        )
        uploaded = {pack: path for pack in options.boards if with_packs and (path := self._uploaded(pack))}
        backup.write_backup(
            file, content, {pack: path for pack, path in uploaded.items() if self._stored_pack(pack)}
        )

    def restore(self, file: IO[bytes]) -> backup.Backup:
        with self._storing, backup.open_backup(file) as reader:
            saved = reader.backup
            options = self._check_boards(reader)
            # Whatever would refuse it does so before anything is written.
            boards.restore(self._options(), options)
            self.roster.merged_with(saved.pairings)
            present = io.BytesIO()
            self.back_up(present, with_packs=False)  # A restore removes no pack.
            files.keep_before_restore(self.data, present.getvalue())
            for pack in options.boards:
                if data := reader.pack(pack):
                    self._store_pack(data)
            self.order(orders.Restore(saved.pairings, options, saved.games, saved.tallies))
        return saved

    def _check_boards(self, reader: backup.BackupReader) -> Options:
        """Each board as its pack has it. One whose pack is neither in the backup nor here is left out."""
        options, found = reader.backup.options, {}
        for pack, board in options.boards.items():
            data = reader.pack(pack)
            try:
                content = (
                    parse_pack(data, source="a pack in it", scene=False) if data else self._stored_pack(pack)
                )
            except PackError as error:
                raise backup.BadBackup(str(error).rstrip(".")) from error
            if content is None:
                continue
            if content.hash != pack:
                raise backup.BadBackup("a pack in it is not the one that it names")
            found[pack] = replace(Board.of(content), off=board.off)
        active = options.active_pack if options.active_pack in found else None
        return replace(options, boards=found, active_pack=active)

    def _options(self) -> Options:
        return self.ask(lambda hub: hub.ledger.options)

    def _store_pack(self, pack: bytes) -> None:
        if shutil.disk_usage(self.data).free - len(pack) < RESERVED_BYTES:
            raise GazeError(
                "That pack would leave the hub too little room for its games. Remove a board first."
            )
        self.pack_store.add(pack)

    def _stored_pack(self, pack: str) -> Pack | None:
        """None if its file is missing or damaged."""
        try:
            return self.pack_store.open(pack)
        except PackError:
            return None

    def _uploaded(self, pack: str) -> Path | None:
        path = self.pack_store.path(pack)
        return path if path and path.parent == self.pack_store.folder else None
