"""Making and restoring a backup, apart from HTTP. Each function blocks: not for the hub's loop."""

import dataclasses
import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import IO

from msgspec.structs import replace

from formats.errors import GazeError
from formats.pack import Pack, PackError, read_pack
from formats.phrase import Phrase, phrase
from hub.console.admin import GAMES_A_CALL, Admin
from hub.console.leases import RETIRED_CODES
from hub.console.screens import MAX_SCREENS
from hub.core import boards, orders
from hub.core.history import GameRecord
from hub.core.hub import Hub
from hub.core.names import Renaming
from hub.core.store import Options
from hub.rules.state import Board
from hub.storage import backup, files
from hub.storage.phones import PhoneState


@dataclass(frozen=True)
class Restored:
    """`left_out` names the boards whose packs were neither in the backup nor on the hub.

    `not_back` has a sentence for anything else that is not as it was.
    """

    games: int
    left_out: list[str]
    not_back: list[Phrase]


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
        saved, phones = reader.backup, admin.phones
        admin.roster.merged_with(saved.pairings)  # Which may refuse, before any pack is copied.
        options = _draft_boards(admin, reader)
        boards.restore(admin.options(), options)  # So may this.
        with admin.changes.write(admin.kept.next_before_restore()) as undo:
            backup.write_backup(undo, _present(admin), {}, [])  # A restore removes no pack.
        files.stamp(Path(undo.name))

        def draft(_: Hub) -> None:
            admin.pairings_file.draft(admin.roster.merged_with(saved.pairings))
            phones.draft(admin.changes, _joining_as(admin, saved.joining))

        def adopt(_: Hub) -> None:
            phones.state = _joining_as(admin, saved.joining)
            with suppress(GazeError):  # The restore is made, and the next start or change publishes it.
                admin.publish_phones()

        admin.commit(orders.Restore(saved.pairings, options, saved.games, saved.tallies), draft, adopt)
        admin.kept.prune()
    admin.date_kept_files()
    for pack in options.boards:
        admin.pack_notices.pop(pack, None)
    left_out = [board.name for pack, board in saved.options.boards.items() if pack not in options.boards]
    return Restored(reader.game_count, left_out, list(_not_back(admin, saved)))


def draft_kept(admin: Admin, edit: Callable[[backup.Backup], backup.Backup | None]) -> None:
    """Each copy from before a restore that `edit` changes. One that cannot be read is deleted."""
    for path in admin.kept.before_restores():
        try:
            with path.open("rb") as file, backup.open_backup(file) as reader:
                edited = edit(reader.backup)
        except backup.BadBackup:
            path.unlink()
            continue
        if edited:
            with admin.changes.write(path) as draft:
                backup.write_backup(draft, edited, {}, [])
            os.utime(draft.name, (path.stat().st_mtime,) * 2)


def renamed(saved: backup.Backup, renaming: Renaming) -> backup.Backup | None:
    pairings = saved.pairings.renamed(renaming)
    if pairings == saved.pairings and all(game.renamed(renaming) is game for game in saved.games):
        return None
    games = (game.renamed(renaming) for game in saved.games)
    return dataclasses.replace(saved, pairings=pairings, games=games)


def without_games(saved: backup.Backup) -> backup.Backup:
    return dataclasses.replace(saved, games=(), lacks_older_games=False)


def _joining_as(admin: Admin, saved: backup.Joining | None) -> PhoneState:
    """A code that was renewed here stays shut out, and no phone is thrown out of its game."""
    state = admin.phones.state
    if saved is None:
        return state
    if saved.code not in (state.code, *state.retired):
        screens = (*state.screens, *saved.screens)[-MAX_SCREENS:]
        retired = tuple(dict.fromkeys((*saved.retired, *state.retired)))[-RETIRED_CODES:]
        state = replace(state, code=saved.code, key=saved.key, screens=screens, retired=retired)
    return replace(
        state, allowed=bool(state.leases) or (saved.allowed and not admin.settings.network.broker_host)
    )


def _not_back(admin: Admin, saved: backup.Backup) -> Iterator[Phrase]:
    state, active = admin.phones.state, admin.ask(lambda hub: hub.ledger.world.active_pack)
    if saved.joining is None:
        yield phrase(
            "It is from an earlier release, and has neither the join code, the TV's key nor the phones "
            "switch. On a new card, allow phones, print the table card and open the scoreboard again."
        )
    elif saved.joining.code != state.code:
        yield phrase("The join code has been renewed since, so the new one stays.")
    if saved.joining and saved.joining.allowed != state.allowed:
        if state.allowed:
            yield phrase("Phones stay allowed, since some are at the table.")
        else:
            yield phrase("Phones need the hub's own broker, since each gets a password as it arrives.")
    if saved.options.active_pack != active:
        name = admin.options().boards[active].name
        yield phrase("The active board is {name!r}. Check that it is the one on your table.", name=name)
    if revoked := [unit.name for unit in saved.pairings.paired if unit.id not in admin.roster.units]:
        yield phrase("These units stay revoked: {names}.", names=", ".join(revoked))
    if saved.lacks_older_games:
        yield phrase("It held only the newest {most} games.", most=backup.MAX_GAMES)


def _present(admin: Admin) -> backup.Backup:
    """The active board is named even if it is the hub's own, which another hub's may not be."""
    state, (active, older) = (
        admin.phones.state,
        admin.ask(
            lambda hub: (hub.ledger.world.active_pack, admin.database.number_before_newest(backup.MAX_GAMES))
        ),
    )
    return backup.Backup(
        admin.roster.pairings,
        replace(admin.options(), active_pack=active),
        islice(_games_after(admin, older), backup.MAX_GAMES),
        admin.tallies(),
        backup.Joining(state.allowed, state.code, state.key, state.screens, state.retired),
        lacks_older_games=older > 0,
    )


def _games_after(admin: Admin, number: int) -> Iterator[GameRecord]:
    def after(number: int) -> list[tuple[int, GameRecord]]:
        return admin.ask(lambda _: admin.database.games_after(number, GAMES_A_CALL))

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
    own = admin.ask(lambda hub: hub.ledger.own_pack)
    # Format 1 does not name its hub's own board, which comes first. If this one's is there, it will be that.
    active = options.active_pack or (own if own in options.boards else next(iter(options.boards), own))
    return replace(
        options, boards=found, checks=checks, active_pack=active if active in found.keys() - {own} else None
    )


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
