"""A room as one of its players sees it."""

from msgspec.structs import replace

from formats import messages
from formats.game import Level, Mode, Strictness
from formats.messages import Choice, Clock, Seat
from hub.core.roster import Roster
from hub.rules import scores, transitions
from hub.rules.state import (
    Choosing,
    FirstChoice,
    Hunting,
    KeptFarewell,
    Lobby,
    Over,
    Pause,
    Player,
    Room,
    Search,
    SuddenDeath,
    Target,
    Waiting,
    World,
)

_LINES = {Level.JUNIOR: Strictness.RELAXED, Level.EXPERT: Strictness.STRICT}


def seats(room: Room, roster: Roster, world: World) -> tuple[Seat, ...]:
    """The same for everyone in the room. A choice does not show in a round, where it would cost 32 views."""
    mode, in_lobby, is_over = room.rules.mode, isinstance(room.phase, Lobby), isinstance(room.phase, Over)
    shows_finds = mode is Mode.TOGETHER or (is_over and mode is Mode.RACE)
    ranks = scores.ranks(room)
    return tuple(
        Seat(
            player.unit,
            *roster.label(player.unit),
            online=player.lost_at_s is None,
            ready=player.ready if in_lobby else mode is Mode.ROUND or not isinstance(player.doing, Choosing),
            hints=has_hints(player, world),
            score=player.score,
            finds=len(player.finds),
            contender=player.contender,
            found=_found(player) if shows_finds else (),
            level=player.level,
            rank=ranks[player.unit],
            total=scores.total(room, player, world.series),
        )
        for player in in_order(room)
    )


def in_order(room: Room) -> tuple[Player, ...]:
    """A round is ranked as it goes. Any result has its own ranking, with the winners first."""
    is_live_round = room.rules.mode is Mode.ROUND and not isinstance(room.phase, Over)
    return scores.ranked(room.counted) if is_live_round else room.counted


def has_hints(player: Player, world: World) -> bool:
    return player.hints and world.switches.hints_allowed


def stage(room: Room, player: Player, seated: tuple[Seat, ...], world: World) -> messages.Stage:
    here, phase = (room.id, room.number, seated), room.phase
    if isinstance(phase, Lobby):
        return messages.Lobby(*here, phase.lobby, transitions.can_start(room), phase.overflow_of)
    if isinstance(phase, Over):
        return _result(room, phase, player, seated, world)
    if isinstance(phase, Pause):
        return messages.Paused(*here)
    auto_pick_in_s = _until(phase.pick_at_s, world) if isinstance(phase, FirstChoice) else None
    match player.doing:
        case Choosing(offer, targets):
            return messages.Offer(*here, offer, tuple(_choice(room, one) for one in targets), auto_pick_in_s)
        case Waiting(target):
            return messages.Waiting(*here, _choice(room, target), auto_pick_in_s or 0.0)
        case Hunting(hunt, target):
            sudden_death = isinstance(phase, SuddenDeath)
            return messages.Hunt(
                *here,
                hunt,
                _choice(room, target),
                abandon_in_s=0.0 if sudden_death else _until(player.may_abandon_at_s, world),
                sudden_death=sudden_death,
                hints=has_hints(player, world),
                strictness=_LINES.get(player.level, world.switches.strictness),
                advice=player.level is not Level.EXPERT,
            )
    return messages.Watching(*here)


def _result(room: Room, over: Over, me: Player, seated: tuple[Seat, ...], world: World) -> messages.Result:
    seated = tuple(replace(seat, found=_found(me)) if seat.unit == me.unit else seat for seat in seated)
    outcome = over.ending, over.winners, over.duration_s, over.sudden_death
    can_go_on = transitions.can_go_on(room, world)
    return messages.Result(room.id, room.number, seated, over.game.id, *outcome, can_go_on)


def farewell(told: KeptFarewell, roster: Roster) -> messages.Farewell:
    stood = tuple(
        Seat(
            one.unit,
            *roster.label(one.unit),
            score=one.score,
            finds=one.finds,
            level=one.level,
            rank=one.rank,
        )
        for one in told.scores
    )
    outcome = told.ending, told.winners, told.duration_s
    return messages.Farewell(told.room, told.number, told.why, told.rules, stood, *outcome)


def clock(room: Room, world: World) -> Clock:
    """It stands at zero in a lobby, and for a team until its cameras open."""
    waits = isinstance(room.phase, FirstChoice) and room.rules.mode is Mode.TOGETHER
    elapsed_s, limit_s = 0.0 if waits else room.elapsed_s(world), room.rules.time_limit_s
    left_s = None if limit_s is None else round(limit_s - elapsed_s, 3)
    return Clock(elapsed_s, left_s, isinstance(room.phase, FirstChoice | Search | SuddenDeath) and not waits)


def close_in_s(room: Room, world: World) -> float | None:
    return _until(transitions.closes_at_s(room), world) if room.asking else None


def _found(player: Player) -> tuple[str, ...]:
    return tuple(dict.fromkeys(find.id for find in player.finds))


def _choice(room: Room, target: Target) -> Choice:
    points = 0 if isinstance(room.phase, SuddenDeath) else room.rules.points.of(target.difficulty)
    return Choice(target.id, target.difficulty, points)


def _until(time_s: float, world: World) -> float:
    return max(0.0, round(time_s - world.now_s, 3))
