"""The host's orders about a round. One that is refused raises `GazeError` and changes nothing.

Each names the round's room, so that a second press, or one on a stale page, cannot touch the next round.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from formats.errors import GazeError
from formats.game import MAX_ROUND_MINUTES, ROUND, ROUND_MINUTES
from formats.messages import Outcome
from formats.phrase import phrase
from hub.core import boards
from hub.core.ledger import Ledger
from hub.rules import rounds, transitions
from hub.rules.hall import MAX_ROOMS
from hub.rules.state import InPlay, Lobby, Over, Pause, Room, Search, Series


@dataclass(frozen=True)
class SeatRound:
    """With no `packs`, over the boards that are out. With no `units`, everybody who is present.

    `may_close` are the rooms that the host has agreed to lose, if they were asked: games, and the last round.
    """

    minutes: float = ROUND_MINUTES
    packs: tuple[str, ...] = ()
    units: tuple[str, ...] = ()
    may_close: tuple[str, ...] | None = None


@dataclass(frozen=True)
class SetMinutes:
    room: str
    minutes: float


@dataclass(frozen=True)
class MoveToBoard:
    room: str
    unit: str
    pack: str


@dataclass(frozen=True)
class StartRound:
    room: str


@dataclass(frozen=True)
class PauseRound:
    room: str


@dataclass(frozen=True)
class ResumeRound:
    room: str


@dataclass(frozen=True)
class RingBell:
    room: str


@dataclass(frozen=True)
class ResetTotals:
    rounds: int | None = None  # How many they were of when the host was asked.


Order = SeatRound | SetMinutes | MoveToBoard | StartRound | PauseRound | ResumeRound | RingBell | ResetTotals


def follow(order: Order, ledger: Ledger, present: Sequence[str]) -> None:
    hall, world = ledger.hall, ledger.world
    hall.advance()
    if isinstance(order, SeatRound):
        return _seat(order, ledger, present)
    if isinstance(order, ResetTotals):
        if order.rounds not in (None, world.series.rounds):
            raise GazeError(phrase("The totals have changed meanwhile, so they were not reset."))
        return hall.set_totals(Series())
    room = hall.round
    if room is None or room.id != order.room or isinstance(room.phase, Over):
        raise GazeError(phrase("That round is over, so nothing was changed."))
    match order, room.phase:
        case SetMinutes(minutes=minutes), _:
            if (limit_s := _limit_s(minutes)) <= room.elapsed_s(world):
                raise GazeError(phrase("The round has already run for longer than that."))
            room = replace(room, rules=replace(room.rules, time_limit_s=limit_s))
        case MoveToBoard(unit=unit, pack=pack), _:
            room = _move(room, unit, pack, ledger)
        case StartRound(), Lobby():
            room = transitions.start(room, world)
        case _, Lobby():
            raise GazeError(phrase("That round has not started yet."))
        case PauseRound(), Search():
            room = rounds.pause(room, world)
        case ResumeRound(), Pause():
            room = rounds.resume(room, world)
        case RingBell(), _:
            room = transitions.ring_bell(room, world)
    return hall.put(transitions.pressed(room, world))


def _seat(order: SeatRound, ledger: Ledger, present: Sequence[str]) -> None:
    """Those of the last round come first, and keep a seat even while their screens are locked."""
    hall, rules = ledger.hall, replace(ROUND, time_limit_s=_limit_s(order.minutes))
    if hall.round and isinstance(hall.round.phase, InPlay):
        raise GazeError(phrase("A round is being played. Ring its bell first."))
    if hall.round is None and len(hall.rooms) >= MAX_ROOMS:
        raise GazeError(phrase("The hub has no room free for a round. Close one first."))
    packs = tuple(dict.fromkeys(boards.known(ledger.options, pack).pack for pack in order.packs))
    last = [player.unit for player in hall.round.players] if hall.round else []
    here = dict.fromkeys([*(unit for unit in last if unit in present), *present, *last])
    units = [unit for unit in here if unit in order.units or not order.units][: rules.max_players]
    if not units:
        raise GazeError(phrase("Nobody is here to be seated."))
    playing = (room for room in map(hall.room_of, units) if room and isinstance(room.phase, InPlay))
    closing = {room.id for room in (*playing, hall.round) if room}
    if order.may_close is not None and not closing.issubset(order.may_close):
        raise GazeError(phrase("Another game or round has begun meanwhile, so nothing was changed."))
    hall.seat_round(units, present, rules, packs or ledger.world.packs_out)


def _move(room: Room, unit: str, pack: str, ledger: Ledger) -> Room:
    if not isinstance(room.phase, Lobby):
        raise GazeError(phrase("That game has begun meanwhile, so nothing was changed."))
    if ledger.hall.room_of(unit) is not room:
        raise GazeError(phrase("That player has already left the room."))
    if ledger.hall.set_board(unit, pack) is not Outcome.DONE:
        raise GazeError(phrase("That board is not in this round."))
    return ledger.hall.rooms[room.id]


def _limit_s(minutes: float) -> float:
    if not 0 < minutes <= MAX_ROUND_MINUTES:
        raise GazeError(phrase("A round needs a length, of at most {most} minutes.", most=MAX_ROUND_MINUTES))
    return max(1.0, round(minutes * 60.0, 0))
