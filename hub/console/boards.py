"""Adding, activating and removing boards, apart from HTTP. Each method blocks: not for the hub's loop."""

import logging
import shutil
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from formats.errors import GazeError
from formats.files import sync_folder
from formats.pack import Pack, PackError, parse_pack
from formats.phrase import Phrase, Text, phrase
from hub.console.admin import Admin
from hub.core import boards, hosting, orders
from hub.core.hub import Hub
from hub.core.store import CannotSave
from hub.rules.state import Board
from hub.storage.folder import DataFolder

log = logging.getLogger(__name__)

RESERVED_BYTES = 32 << 20


class Boards:
    """`notices` are about a pack, by its hash, and go when it is mended or removed."""

    def __init__(self, admin: Admin, data: DataFolder) -> None:
        self._admin, self._data = admin, data
        self.notices: dict[str, Phrase] = {}

    def add(self, content: bytes, source: Text) -> Board:
        """Uploading a board that is already here mends its file."""
        with self._data.drafting():
            board = Board.of(parse_pack(content, source=source, scene=False))
            boards.add(self._admin.options(), board)  # Refuse it before it takes room on the disk.
            self.draft_pack(board.pack, [content])
            self._admin.order(orders.AddBoard(board), self._data.changes)
        self.notices.pop(board.pack, None)
        return board

    def activate(self, pack: str) -> None:
        self._make_ready(pack)
        self._admin.order(orders.ActivateBoard(pack))

    def set_out(self, pack: str, out: bool) -> None:
        if out:
            self._make_ready(pack)
        elif pack == self._admin.ask(lambda hub: hub.ledger.world.active_pack):
            raise GazeError(phrase("That board is active, so it stays out. Activate another first."))
        self._admin.order(orders.SetOut(pack, out))

    def set_out_only(self, packs: Sequence[str]) -> None:
        """The first becomes the active one, and all others are put away."""
        self.activate(packs[0])
        for pack in self._admin.options().also_out:
            self._admin.order(orders.SetOut(pack, out=False))
        for pack in packs[1:]:
            self.set_out(pack, out=True)

    def out(self) -> list[Board]:
        """The active one first."""
        return self._admin.ask(lambda hub: [hub.ledger.world.boards[p] for p in hub.ledger.world.packs_out])

    def seat_round(self, order: hosting.SeatRound) -> None:
        """It may name boards that are not out."""
        for pack in set(order.packs) - {board.pack for board in self.out()}:
            self._make_ready(pack)
        self._admin.order(order)

    def _make_ready(self, pack: str) -> None:
        """Units could never fetch a file that has been damaged since its upload, so that is refused."""
        with self._data.storing:
            if stored := self._admin.options().boards.get(pack):
                for order in _brought_up_to_date(stored, self._data.open_pack(pack)):
                    self._admin.order(order)

    def remove(self, pack: str) -> None:
        """Deleting the file decides it, since this is how a full disk is cured."""

        def delete_its_file(hub: Hub) -> None:
            orders.without_board(hub.ledger, pack)  # Which may refuse.
            if file := self._data.uploaded(pack):
                with GazeError.if_disk_fails(phrase("The hub cannot delete that pack: {cause}.")):
                    file.unlink()
                with suppress(OSError):
                    sync_folder(file.parent)

        with self._data.storing:
            self._admin.order(orders.RemoveBoard(pack), first=delete_its_file)
        self.notices.pop(pack, None)

    def draft_pack(self, pack: str, chunks: Iterable[bytes]) -> Path:
        with self._data.changes.write(self._data.packs.folder / f"{pack}.gaze", mode=0o644) as file:
            for chunk in chunks:
                if shutil.disk_usage(self._data.path).free - len(chunk) < RESERVED_BYTES:
                    raise GazeError(
                        phrase(
                            "That pack would leave the hub too little room for its games. "
                            "Remove a board first."
                        )
                    )
                file.write(chunk)
        return Path(file.name)

    def do_without_lost_packs(self, hub: Hub) -> None:
        """No unit could fetch a pack that has been damaged, or that was built into an earlier release."""
        ledger, own = hub.ledger, hub.own_board
        todo: list[orders.Order] = []
        if (active := ledger.world.active_pack) != own.pack:
            try:
                todo += _brought_up_to_date(ledger.options.boards[active], self._data.packs.open(active))
            except PackError:
                name = ledger.options.boards[active].name
                notice = phrase(
                    "The pack of {name!r} is damaged, so {own!r} is active. Upload it again.",
                    name=name,
                    own=own.name,
                )
                log.error("%s", notice)
                self.notices[active] = notice
                todo.append(orders.ActivateBoard(own.pack))
        for pack in set(ledger.world.also_out) - {active, *ledger.built_in}:
            try:
                todo += _brought_up_to_date(ledger.options.boards[pack], self._data.packs.open(pack))
            except PackError as error:
                log.error("%s", error)
                todo.append(orders.SetOut(pack, out=False))
        unused = ledger.options.boards.keys() - ledger.packs_needed()
        todo += [orders.RemoveBoard(pack) for pack in unused if not self._data.packs.path(pack)]
        for order in todo:
            with suppress(CannotSave):  # Which the console shows. The next start tries again.
                hub.obey(order, time.monotonic())


def _brought_up_to_date(stored: Board, pack: Pack) -> list[orders.Order]:
    """Release 1.1.0 stored a board without its bearings."""
    board = Board.of(pack)
    return [] if board.bearings_deg == stored.bearings_deg else [orders.AddBoard(board)]
