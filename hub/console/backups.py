"""Making and restoring a backup, apart from HTTP. Each method blocks: not for the hub's loop."""

import dataclasses
import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import IO

from msgspec import Struct
from msgspec.structs import replace

from formats.errors import GazeError
from formats.pack import Pack, PackError, read_pack
from formats.phrase import Phrase, phrase
from hub.console.admin import Admin
from hub.console.boards import Boards
from hub.console.history import History
from hub.console.leases import RETIRED_CODES
from hub.console.screens import MAX_SCREENS
from hub.core import boards, orders
from hub.core.hub import Hub
from hub.core.names import PlayerLabel, Renaming
from hub.core.store import Options
from hub.rules.state import Board, Series
from hub.storage import backup, files
from hub.storage.folder import DataFolder
from hub.storage.phones import PhonesFile, PhoneState


class Restored(Struct, frozen=True, omit_defaults=True):
    """`left_out` names the boards whose packs were neither in the backup nor on the hub.

    `not_back` has a sentence for anything else that is not as it was.
    """

    games: int
    left_out: list[str] = []
    not_back: list[Phrase] = []


@dataclass(frozen=True)
class Backups:
    _admin: Admin
    _data: DataFolder
    _phones: PhonesFile
    _boards: Boards
    _history: History

    def back_up(self, file: IO[bytes]) -> None:
        """A damaged pack does not stop it. The backup and the console both say that it was left out."""
        content, packs, left_out = self._present(), {}, []
        for pack, board in content.options.boards.items():
            if not self._is_whole(pack):
                notice = phrase(
                    "The pack of {name!r} is damaged, so the backup lacks it. Upload the pack again.",
                    name=board.name,
                )
                self._boards.notices[pack] = notice
                left_out.append(notice)
            elif path := self._data.uploaded(pack):
                packs[pack] = path
        backup.write_backup(file, content, packs, left_out)

    def restore(self, file: IO[bytes]) -> Restored:
        with self._data.drafting(), backup.open_backup(file) as reader:
            saved, phones = reader.backup, self._phones
            self._admin.roster.merged_with(saved.pairings)  # Which may refuse, before any pack is copied.
            options = self._draft_boards(reader)
            boards.restore(self._admin.options(), options)  # So may this.
            with self._data.changes.write(self._data.put_by.next_before_restore()) as undo:
                backup.write_backup(undo, self._present(), {}, [])  # A restore removes no pack.
            files.stamp(Path(undo.name))

            def draft(_: Hub) -> None:
                self._data.pairings.draft(self._admin.roster.merged_with(saved.pairings))
                phones.draft(self._data.changes, self._joining_as(saved.joining))

            def adopt(_: Hub) -> None:
                phones.state = self._joining_as(saved.joining)
                with suppress(GazeError):  # The restore is made, and the next start or change publishes it.
                    phones.publish()

            self._admin.order(
                _restoring(saved, options),
                self._data.changes,
                draft,
                adopt,
            )
            self._data.put_by.prune()
        self._history.date_files_put_by()
        for pack in options.boards:
            self._boards.notices.pop(pack, None)
        left_out = [board.name for pack, board in saved.options.boards.items() if pack not in options.boards]
        return Restored(reader.game_count, left_out, list(self._not_back(saved)))

    def _joining_as(self, saved: backup.Joining | None) -> PhoneState:
        """A code that was renewed here stays shut out, and no phone is thrown out of its game."""
        state = self._phones.state
        if saved is None:
            return state
        if saved.code not in (state.code, *state.retired):
            screens = (*state.screens, *saved.screens)[-MAX_SCREENS:]
            retired = tuple(dict.fromkeys((*saved.retired, *state.retired)))[-RETIRED_CODES:]
            state = replace(state, code=saved.code, key=saved.key, screens=screens, retired=retired)
        return replace(
            state,
            allowed=bool(state.leases) or (saved.allowed and not self._admin.settings.network.broker_host),
        )

    def _not_back(self, saved: backup.Backup) -> Iterator[Phrase]:
        state, active = self._phones.state, self._admin.ask(lambda hub: hub.ledger.world.active_pack)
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
            name = self._admin.options().boards[active].name
            yield phrase("The active board is {name!r}. Check that it is the one on your table.", name=name)
        if revoked := [
            unit.name for unit in saved.pairings.paired if unit.id not in self._admin.roster.units
        ]:
            yield phrase("These units stay revoked: {names}.", names=", ".join(revoked))
        if saved.lacks_older_games:
            yield phrase("It held only the newest {most} games.", most=backup.MAX_GAMES)

    def _present(self) -> backup.Backup:
        """The active board is named even if it is the hub's own, which another hub's may not be."""
        state, active = self._phones.state, self._admin.ask(lambda hub: hub.ledger.world.active_pack)
        older = self._admin.ask(lambda _: self._data.database.number_before_newest(backup.MAX_GAMES))
        return backup.Backup(
            self._admin.roster.pairings,
            replace(self._admin.options(), active_pack=active),
            islice(self._history.games_after(older), backup.MAX_GAMES),
            self._history.tallies(),
            backup.Joining(state.allowed, state.code, state.key, state.screens, state.retired),
            lacks_older_games=older > 0,
            players=self._admin.ask(_players),
        )

    def _is_whole(self, pack: str) -> bool:
        try:
            self._data.open_pack(pack)
        except PackError:
            return False
        return True

    def _draft_boards(self, reader: backup.BackupReader) -> Options:
        """Each board as its pack has it. One whose pack is neither here nor in the backup is left out."""
        options, found, checks = reader.backup.options, {}, {}
        if len(options.boards) > 2 * boards.MAX_BOARDS:
            raise backup.BadBackup("it has more boards than a hub holds")
        for pack, saved in options.boards.items():
            if board := self._board(reader, pack):
                ids = [target.id for target in board.targets]
                found[pack] = replace(board, off=saved.off.intersection(ids))
                if check := options.checks.get(pack):
                    checks[pack] = replace(check, failed=tuple(one for one in ids if one in check.failed))
        own = self._admin.ask(lambda hub: hub.ledger.own_pack)
        # Format 1 does not name its hub's own board, which comes first. If ours is there, it will be that.
        active = options.active_pack or (own if own in options.boards else next(iter(options.boards), own))
        return replace(
            options,
            boards=found,
            checks=checks,
            also_out=tuple(pack for pack in options.also_out if pack in found),
            active_pack=active if active in found.keys() - {own} else None,
        )

    def _board(self, reader: backup.BackupReader, pack: str) -> Board | None:
        try:
            return Board.of(self._data.open_pack(pack))
        except PackError:
            pass  # Leaving this block frees what was read of a damaged one.
        return Board.of(self._draft_pack(reader, pack)) if reader.has_pack(pack) else None

    def _draft_pack(self, reader: backup.BackupReader, pack: str) -> Pack:
        path = self._boards.draft_pack(pack, reader.pack(pack))
        try:
            content = read_pack(path, scene=False)
        except PackError as error:
            raise backup.BadBackup(str(error).replace(str(path), "a pack in it").rstrip(".")) from error
        if content.hash != pack:
            raise backup.BadBackup("a pack in it is not the one that it names")
        return content


def _players(hub: Hub) -> backup.Players:
    """A phone's level goes with its lease, which no backup holds."""
    world, units = hub.ledger.world, (unit for unit in hub.roster.units if unit not in hub.roster.phones)
    levels = {unit: world.slate(unit).level for unit in units}
    return backup.Players(world.series.rounds, world.series.totals, levels)


def _restoring(saved: backup.Backup, options: Options) -> orders.Restore:
    order = orders.Restore(saved.pairings, options, saved.games, saved.tallies)
    if (players := saved.players) is None:
        return order
    standings = (one for game in saved.games for one in game.standings) if players.totals else ()
    labels = {s.unit: PlayerLabel(s.name, s.colour, s.typed) for s in standings if s.unit in players.totals}
    series = Series(players.rounds, players.totals)
    return dataclasses.replace(order, series=series, labels=labels, levels=players.levels)


def draft_copies(data: DataFolder, edit: Callable[[backup.Backup], backup.Backup | None]) -> None:
    """Each copy from before a restore that `edit` changes. One that cannot be read is deleted."""
    for path in data.put_by.before_restores():
        try:
            with path.open("rb") as file, backup.open_backup(file) as reader:
                edited = edit(reader.backup)
        except backup.BadBackup:
            path.unlink()
            continue
        if edited:
            with data.changes.write(path) as draft:
                backup.write_backup(draft, edited, {}, [])
            os.utime(draft.name, (path.stat().st_mtime,) * 2)


def renamed(saved: backup.Backup, renaming: Renaming) -> backup.Backup | None:
    pairings = saved.pairings.renamed(renaming)
    if pairings == saved.pairings and all(game.renamed(renaming) is game for game in saved.games):
        return None
    games = (game.renamed(renaming) for game in saved.games)
    return dataclasses.replace(saved, pairings=pairings, games=games)


def without_games(saved: backup.Backup) -> backup.Backup:
    players = saved.players and replace(saved.players, rounds=0, totals={})
    return dataclasses.replace(saved, games=(), lacks_older_games=False, players=players)
