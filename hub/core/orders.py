"""What the operator can tell the hub. An order that is refused raises `GazeError` and changes nothing."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from msgspec.structs import replace

from formats.errors import GazeError
from formats.game import Level, Parting
from formats.phrase import phrase, plural
from formats.settings import Credential
from formats.switches import Switches
from hub.core import boards, hosting
from hub.core.history import GameRecord, TargetTally
from hub.core.ledger import Ledger
from hub.core.names import PlayerLabel, Renaming
from hub.core.roster import Pairings, Roster
from hub.core.store import Options
from hub.rules import transitions
from hub.rules.state import Board, Lobby, Over, Room, Series

# How far a room had come when the operator was asked to confirm. It never goes back to an earlier stage.
Stage = Literal["lobby", "play", "over"]


class _Order:
    """`follow` has what each does."""


@dataclass(frozen=True)
class EndGame(_Order):
    room: str
    stage: Stage | None = None


@dataclass(frozen=True)
class RemovePlayer(_Order):
    room: str
    unit: str
    stage: Stage | None = None


@dataclass(frozen=True)
class GiveLevel(_Order):
    """A game in play keeps the level that it began with."""

    unit: str
    level: Level


@dataclass(frozen=True)
class SetSwitches(_Order):
    switches: Switches


@dataclass(frozen=True)
class AddBoard(_Order):
    board: Board = field(repr=False)


@dataclass(frozen=True)
class ActivateBoard(_Order):
    pack: str


@dataclass(frozen=True)
class SetOut(_Order):
    """Whether a board stands on a table of its own, beside the active one."""

    pack: str
    out: bool


@dataclass(frozen=True)
class RemoveBoard(_Order):
    pack: str


@dataclass(frozen=True)
class SwitchTarget(_Order):
    pack: str
    target: str
    on: bool


@dataclass(frozen=True)
class AddUnit(_Order):
    credential: Credential


@dataclass(frozen=True)
class RenameUnit(_Order):
    unit: str
    name: str = field(repr=False)  # Orders are logged.


@dataclass(frozen=True)
class IdentifyUnit(_Order):
    unit: str


@dataclass(frozen=True)
class RevokeUnit(_Order):
    unit: str


@dataclass(frozen=True)
class SetPhones(_Order):
    phones: tuple[Credential, ...] = field(repr=False)
    typed: frozenset[str] = frozenset()
    stopped: bool = False


@dataclass(frozen=True)
class ReplaceUnitNames(_Order):
    renaming: Renaming = field(repr=False)


@dataclass(frozen=True)
class ReplaceNames(_Order):
    """In the history, and of those who have gone. `unit` is set if it concerns that one alone."""

    renaming: Renaming = field(repr=False)
    unit: str | None = None


@dataclass(frozen=True)
class EraseHistory(_Order):
    pass


@dataclass(frozen=True)
class Restore(_Order):
    """Games in progress are no part of a backup, and go on. The roster follows once the rest is saved."""

    pairings: Pairings = field(repr=False)
    options: Options = field(repr=False)
    games: Iterable[GameRecord] = field(repr=False)
    tallies: Sequence[TargetTally] = field(repr=False)
    series: Series | None = field(default=None, repr=False)
    labels: Mapping[str, PlayerLabel] = field(default_factory=dict, repr=False)  # Of those in the series.
    levels: Mapping[str, Level] = field(default_factory=dict, repr=False)


Order = _Order | hosting.Order

# A file of their own decides these, so they hold even while the store cannot save, which catches up later.
DecidedByFile = AddUnit | RenameUnit | RevokeUnit | SetPhones | ReplaceUnitNames | RemoveBoard


def follow(order: Order, ledger: Ledger, roster: Roster, present: Sequence[str]) -> None:
    match order:
        case _ if isinstance(order, hosting.Order):
            hosting.follow(order, ledger, present)
        case EndGame(room, stage):
            ledger.hall.put(transitions.stop(_room(ledger, room, stage), ledger.world), Parting.CLOSED)
        case RemovePlayer(room, unit, stage):
            if ledger.hall.room_of(unit) is not _room(ledger, room, stage):
                raise GazeError(phrase("That player has already left the room."))
            ledger.hall.put(transitions.unseat(ledger.hall.rooms[room], unit, ledger.world), Parting.REMOVED)
        case GiveLevel(unit, level):
            if unit not in roster.units:
                raise GazeError(phrase("That unit is not paired with this hub."))
            ledger.hall.set_level(unit, level)
        case SetSwitches(switches):
            ledger.set_options(replace(ledger.options, switches=switches))
        case AddBoard(board):
            ledger.set_options(boards.add(ledger.options, board))
        case ActivateBoard(pack):
            ledger.set_options(boards.activate(ledger.options, pack, ledger.own_pack))
        case SetOut(pack, out):
            ledger.set_options(boards.set_out(ledger.options, pack, out))
        case RemoveBoard(pack):
            ledger.set_options(without_board(ledger, pack))
        case SwitchTarget(pack, target, on):
            _set_boards(ledger, boards.switch(ledger.options, pack, target, on))
        case AddUnit(credential):
            roster.add(credential)
        case RenameUnit(unit, name):
            roster.rename(unit, name)
        case RevokeUnit(unit):
            roster.revoke(unit)
        case SetPhones(phones, typed):
            roster.set_phones(phones, typed)
        case ReplaceUnitNames(renaming):
            roster.replace_names(renaming)
        case ReplaceNames(renaming, unit):
            ledger.replace_names(renaming, unit)
        case EraseHistory():
            ledger.erase_history()
        case Restore():
            roster.merged_with(order.pairings)  # Which may refuse.
            _set_boards(ledger, boards.restore(ledger.options, order.options))
            if order.series:
                ledger.restore_totals(order.series, order.labels)
            for unit, level in order.levels.items():
                ledger.hall.set_level(unit, level)
            batch = ledger.batch
            batch.replaces_history, batch.restored, batch.tallies = True, order.games, list(order.tallies)


def without_board(ledger: Ledger, pack: str) -> Options:
    rooms = ledger.hall.rooms.values()
    numbers = sorted(room.number for room in rooms if pack in room.packs_held)
    if pack == ledger.world.active_pack:
        raise GazeError(phrase("That board is active, so it cannot be removed. Activate another first."))
    if numbers:
        raise GazeError(
            plural(
                "That board cannot be removed while room {rooms} is on it. Close that room first.",
                "That board cannot be removed while rooms {rooms} are on it. Close them first.",
                len(numbers),
                rooms=", ".join(map(str, numbers)),
            )
        )
    return boards.remove(ledger.options, pack, ledger.packs_needed())


def _set_boards(ledger: Ledger, options: Options) -> None:
    ledger.set_options(options)
    for room in list(ledger.hall.rooms.values()):
        ledger.hall.put(transitions.withdraw_targets(room, ledger.world))


def _room(ledger: Ledger, room_id: str, stage: Stage | None) -> Room:
    room = ledger.hall.rooms.get(room_id)
    if room is None:
        raise GazeError(phrase("That room has already closed."))
    if isinstance(room.phase, Over):
        if stage not in (None, "over"):
            raise GazeError(phrase("That game has ended meanwhile, so nothing was changed."))
    elif stage not in (None, "lobby" if isinstance(room.phase, Lobby) else "play"):
        raise GazeError(phrase("That game has begun meanwhile, so nothing was changed."))
    return room
