"""A room as one of its players sees it."""

from formats import messages
from formats.game import POINTS
from formats.messages import Choice, Seat
from hub.core.roster import Roster
from hub.rules import transitions
from hub.rules.state import (
    Choosing,
    FirstChoice,
    Hunting,
    Lobby,
    Over,
    Player,
    Room,
    SuddenDeath,
    Target,
    Waiting,
    World,
)


def seats(room: Room, roster: Roster, world: World) -> tuple[Seat, ...]:
    """The same for everyone in the room."""
    in_lobby, is_over = isinstance(room.phase, Lobby), isinstance(room.phase, Over)
    return tuple(
        Seat(
            player.unit,
            *roster.label(player.unit),
            online=player.lost_at_s is None,
            ready=player.ready if in_lobby else not isinstance(player.doing, Choosing),
            hints=player.hints and world.hints_allowed,
            score=player.score,
            finds=len(player.finds),
            contender=player.contender,
            found=tuple(find.id for find in player.finds) if is_over else (),
        )
        for player in (room.phase.ranking if isinstance(room.phase, Over) else room.players)
    )


def stage(room: Room, player: Player, seated: tuple[Seat, ...], world: World) -> messages.Stage:
    here, phase = (room.id, room.number, seated), room.phase
    if isinstance(phase, Lobby):
        return messages.Lobby(*here, phase.lobby, transitions.can_start(room))
    if isinstance(phase, Over):
        return messages.Result(*here, phase.game.id, phase.winner, phase.sudden_death)
    auto_pick_in_s = _until(phase.pick_at_s, world) if isinstance(phase, FirstChoice) else None
    match player.doing:
        case Choosing(offer, targets):
            return messages.Offer(*here, offer, tuple(map(_choice, targets)), auto_pick_in_s)
        case Waiting(target):
            return messages.Waiting(*here, _choice(target), auto_pick_in_s or 0.0)
        case Hunting(hunt, target):
            hints = player.hints and world.hints_allowed
            if isinstance(phase, SuddenDeath):
                return messages.Hunt(*here, hunt, Choice(target.id, target.difficulty, 0), 0.0, True, hints)
            abandon_in_s = _until(player.may_abandon_at_s, world)
            return messages.Hunt(*here, hunt, _choice(target), abandon_in_s, False, hints)
    return messages.Watching(*here)


def pack_of(room: Room | None, world: World) -> str:
    return world.active_pack if room is None or isinstance(room.phase, Lobby) else room.phase.game.pack


def close_in_s(room: Room, world: World) -> float | None:
    return _until(room.pressed_at_s + transitions.CLOSE_IDLE_S, world) if room.asking else None


def _choice(target: Target) -> Choice:
    return Choice(target.id, target.difficulty, POINTS[target.difficulty])


def _until(time_s: float, world: World) -> float:
    return max(0.0, round(time_s - world.now_s, 3))
