"""What the operator can tell the hub. An order that is refused raises `GazeError` and changes nothing."""

from dataclasses import dataclass, field

from msgspec.structs import replace

from formats.errors import GazeError
from formats.game import Strictness
from formats.settings import Credential
from hub.core import boards
from hub.core.history import GameRecord, TargetTally
from hub.core.ledger import Ledger
from hub.core.roster import Pairings, Roster
from hub.core.store import Options
from hub.rules import transitions
from hub.rules.state import Board, Room


@dataclass(frozen=True)
class EndGame:
    room: str


@dataclass(frozen=True)
class RemovePlayer:
    room: str
    unit: str


@dataclass(frozen=True)
class SetStrictness:
    strictness: Strictness


@dataclass(frozen=True)
class AllowHints:
    allowed: bool


@dataclass(frozen=True)
class AddBoard:
    board: Board = field(repr=False)


@dataclass(frozen=True)
class ActivateBoard:
    pack: str


@dataclass(frozen=True)
class RemoveBoard:
    pack: str


@dataclass(frozen=True)
class SwitchTarget:
    pack: str
    target: str
    on: bool


@dataclass(frozen=True)
class AddUnit:
    credential: Credential


@dataclass(frozen=True)
class RenameUnit:
    unit: str
    name: str


@dataclass(frozen=True)
class IdentifyUnit:
    unit: str


@dataclass(frozen=True)
class RevokeUnit:
    unit: str


@dataclass(frozen=True)
class SetPhones:
    phones: tuple[Credential, ...]


@dataclass(frozen=True)
class Restore:
    """Games in progress are no part of a backup, and go on."""

    pairings: Pairings = field(repr=False)
    options: Options = field(repr=False)
    games: tuple[GameRecord, ...] = field(repr=False)
    tallies: tuple[TargetTally, ...] = field(repr=False)


Order = (
    EndGame
    | RemovePlayer
    | SetStrictness
    | AllowHints
    | AddBoard
    | ActivateBoard
    | RemoveBoard
    | SwitchTarget
    | AddUnit
    | RenameUnit
    | IdentifyUnit
    | RevokeUnit
    | SetPhones
    | Restore
)


def follow(order: Order, ledger: Ledger, roster: Roster) -> None:
    match order:
        case EndGame(room):
            ledger.hall.put(transitions.stop(_room(ledger, room), ledger.world))
        case RemovePlayer(room, unit):
            if ledger.hall.room_of(unit) is not _room(ledger, room):
                raise GazeError("That player has already left the room.")
            ledger.hall.put(transitions.unseat(_room(ledger, room), unit, ledger.world))
        case SetStrictness(strictness):
            ledger.set_options(replace(ledger.options, strictness=strictness))
        case AllowHints(allowed):
            ledger.set_options(replace(ledger.options, hints_allowed=allowed))
        case AddBoard(board):
            ledger.set_options(boards.add(ledger.options, board))
        case ActivateBoard(pack):
            ledger.set_options(boards.activate(ledger.options, pack, ledger.own_pack))
        case RemoveBoard(pack):
            ledger.set_options(boards.remove(ledger.options, pack, ledger.packs_needed()))
        case SwitchTarget(pack, target, on):
            _set_boards(ledger, boards.switch(ledger.options, pack, target, on))
        case AddUnit(credential):
            roster.add(credential)
        case RenameUnit(unit, name):
            roster.rename(unit, name)
        case RevokeUnit(unit):
            roster.revoke(unit)
        case SetPhones(phones):
            roster.set_phones(phones)
        case Restore():
            options = boards.restore(ledger.options, order.options)
            roster.restore(order.pairings)
            _set_boards(ledger, options)
            batch = ledger.batch
            batch.replaces_history, batch.games, batch.tallies = True, list(order.games), list(order.tallies)


def _set_boards(ledger: Ledger, options: Options) -> None:
    ledger.set_options(options)
    for room in list(ledger.hall.rooms.values()):
        ledger.hall.put(transitions.withdraw_targets(room, ledger.world))


def _room(ledger: Ledger, room_id: str) -> Room:
    if room_id not in ledger.hall.rooms:
        raise GazeError("That room has already closed.")
    return ledger.hall.rooms[room_id]
