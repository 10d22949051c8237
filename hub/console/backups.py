"""Making and restoring a backup, apart from HTTP. Each function blocks: not for the hub's loop."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import IO

from msgspec.structs import replace

from formats.pack import Pack, PackError, read_pack
from formats.phrase import phrase
from hub.console.admin import GAMES_A_CALL, Admin
from hub.core import boards, orders
from hub.core.history import GameRecord
from hub.core.hub import Hub
from hub.core.store import Options
from hub.rules.state import Board
from hub.storage import backup, files


@dataclass(frozen=True)
class Restored:
    """`left_out` names the boards whose packs were neither in the backup nor on the hub."""

    games: int
    left_out: list[str]


def back_up(admin: Admin, file: IO[bytes]) -> None:
    """A damaged pack does not stop it. The backup and the console both say that it was left out."""
    content, packs, left_out = _present(admin), {}, []
    for pack, board in content.options.boards.items():
        if not _is_whole(admin, pack):
            notice = phrase(
                "The pack of {name!r} is damaged, so the backup lacks it. Upload the pack again.",
                name=board.name,
            )
            admin.pack_notices[pack] = notice
            left_out.append(notice)
        elif path := admin.uploaded(pack):
            packs[pack] = path
    backup.write_backup(file, content, packs, left_out)


def restore(admin: Admin, file: IO[bytes]) -> Restored:
    with admin.drafting(), backup.open_backup(file) as reader:
        saved = reader.backup
        admin.roster.merged_with(saved.pairings)  # Which may refuse, before any pack is copied.
        options = _draft_boards(admin, reader)
        boards.restore(admin.options(), options)  # So may this.
        with admin.changes.write(admin.kept.next_before_restore()) as undo:
            backup.write_backup(undo, _present(admin), {}, [])  # A restore removes no pack.
        files.stamp(Path(undo.name))

        def draft_pairings(_: Hub) -> None:
            admin.pairings_file.draft(admin.roster.merged_with(saved.pairings))

        admin.commit(orders.Restore(saved.pairings, options, saved.games, saved.tallies), draft_pairings)
        admin.kept.prune()
    admin.date_kept_files()
    for pack in options.boards:
        admin.pack_notices.pop(pack, None)
    left_out = [board.name for pack, board in saved.options.boards.items() if pack not in options.boards]
    return Restored(reader.game_count, left_out)


def _present(admin: Admin) -> backup.Backup:
    games = islice(_oldest_first(admin), backup.MAX_GAMES)
    return backup.Backup(admin.roster.pairings, admin.options(), games, admin.tallies())


def _oldest_first(admin: Admin) -> Iterator[GameRecord]:
    def after(number: int) -> list[tuple[int, GameRecord]]:
        return admin.ask(lambda _: admin.database.games_after(number, GAMES_A_CALL))

    number = admin.ask(lambda _: admin.database.number_before_newest(backup.MAX_GAMES))
    while page := after(number):
        yield from (game for _, game in page)
        number = page[-1][0]


def _is_whole(admin: Admin, pack: str) -> bool:
    try:
        admin.open_pack(pack)
    except PackError:
        return False
    return True


def _draft_boards(admin: Admin, reader: backup.BackupReader) -> Options:
    """Each board as its pack has it. One whose pack is neither here nor in the backup is left out."""
    options, found, checks = reader.backup.options, {}, {}
    if len(options.boards) > 2 * boards.MAX_BOARDS:
        raise backup.BadBackup("it has more boards than a hub holds")
    for pack, saved in options.boards.items():
        if board := _board(admin, reader, pack):
            ids = [target.id for target in board.targets]
            found[pack] = replace(board, off=saved.off.intersection(ids))
            if check := options.checks.get(pack):
                checks[pack] = replace(check, failed=tuple(one for one in ids if one in check.failed))
    active = options.active_pack if options.active_pack in found else None
    return replace(options, boards=found, checks=checks, active_pack=active)


def _board(admin: Admin, reader: backup.BackupReader, pack: str) -> Board | None:
    try:
        return Board.of(admin.open_pack(pack))
    except PackError:
        pass  # Leaving this block frees what was read of a damaged one.
    return Board.of(_draft_pack(admin, reader, pack)) if reader.has_pack(pack) else None


def _draft_pack(admin: Admin, reader: backup.BackupReader, pack: str) -> Pack:
    path = admin.draft_pack(pack, reader.pack(pack))
    try:
        content = read_pack(path, scene=False)
    except PackError as error:
        raise backup.BadBackup(str(error).replace(str(path), "a pack in it").rstrip(".")) from error
    if content.hash != pack:
        raise backup.BadBackup("a pack in it is not the one that it names")
    return content
