"""All that can happen in one room. Each function takes a room and returns the next.

    Lobby --start--> FirstChoice --all have chosen--> Search --a fourth find--> Over
                                                        '--a tie at the top--> SuddenDeath --a find--> Over

Within Search each player goes round alone: Choosing --choose--> Hunting --find or abandon--> Choosing.
Any phase of play also ends when one player is left, when the room falls idle, or at the operator's word.
Being left wins nothing if several went together: that game is interrupted, and its result has them all.

Four things move a room: a player's command (`act`), time (`advance`), a unit's presence (`pressed`,
`set_present`) and the operator (`unseat`, `stop`, `withdraw_targets`). A refused command returns its
`Outcome` instead of a room, and changes nothing.
"""

from collections.abc import Iterable

from msgspec.structs import replace

from formats import messages
from formats.game import ABANDON_COOLDOWN_S, FINDS_TO_END, MIN_PLAYERS
from formats.messages import Action, Outcome, new_token
from hub.rules.offers import draw_mediums, draw_offer
from hub.rules.state import (
    Choosing,
    Ending,
    FirstChoice,
    Game,
    Hunting,
    InPlay,
    Lobby,
    Over,
    Player,
    Room,
    Search,
    SuddenDeath,
    Target,
    Waiting,
    World,
    later,
)

FIRST_CHOICE_S = 60.0
REDRAW_S = 180.0
FORFEIT_S = 60.0
UNSEAT_S = 30.0
ASK_IDLE_S = 180.0
CLOSE_IDLE_S = 240.0
TOGETHER_S = 10.0  # Players who go no further apart than this have gone together.
GLANCE_S = 2.0  # A winner who leaves sooner was on the way out already.


# A player's commands


def act(room: Room, unit: str, action: Action, world: World) -> Room | Outcome:
    after = _answer(room, room.player(unit), action, world)
    return after if isinstance(after, Outcome) else pressed(after, world)


def _answer(room: Room, player: Player, action: Action, world: World) -> Room | Outcome:
    lobby = room.phase.lobby if isinstance(room.phase, Lobby) else None
    match action, player.doing:
        case messages.Ready(), _ if action.lobby == lobby:
            return room.with_player(replace(player, ready=action.ready))
        case messages.Hints(), _ if action.lobby == lobby:
            if action.on and not world.hints_allowed:
                return Outcome.FORBIDDEN
            return room.with_player(replace(player, hints=action.on))
        case messages.Start(), _ if action.lobby == lobby:
            return _start(room, world) if can_start(room) else Outcome.NOT_READY
        case messages.Choose(), Choosing() as choosing if action.offer == choosing.offer:
            return _choose(room, player, choosing, action.target, world)
        case messages.Shot(), Hunting() as hunting if action.hunt == hunting.hunt:
            player = replace(player, shots=player.shots + 1)
            if action.miss is None:
                return _find(room, player, hunting.target, world)
            return room.with_player(replace(player, doing=replace(hunting, misses=hunting.misses + 1)))
        case messages.Shot(), _ if action.hunt in player.cut_short:
            return Outcome.TOO_LATE
        case messages.Abandon(), Hunting() as hunting if action.hunt == hunting.hunt:
            return _abandon(room, player, hunting.target, world)
        case messages.Leave(), _ if action.room == room.id:
            return unseat(room, player.unit, world)
        case messages.Stay(), _ if action.room == room.id:
            return room
    return Outcome.STALE


def can_start(room: Room) -> bool:
    return len(room.players) >= MIN_PLAYERS and all(player.ready for player in room.players)


def _start(room: Room, world: World) -> Room:
    game = Game(new_token(world.random), world.active_pack, world.now_s)
    room = replace(room, phase=FirstChoice(game, later(world.now_s, FIRST_CHOICE_S)))
    for player in room.players:
        room = _offer(room, player, None, world)
    return room


def _offer(room: Room, player: Player, abandoned: str | None, world: World) -> Room:
    rivals = [rival for rival in room.players if rival.unit != player.unit]
    targets = draw_offer(world.boards[_game(room).pack], player, rivals, abandoned, world.random)
    return room.with_player(replace(player, doing=Choosing(new_token(world.random), targets, abandoned)))


def _choose(room: Room, player: Player, choosing: Choosing, target_id: str, world: World) -> Room | Outcome:
    target = next((target for target in choosing.targets if target.id == target_id), None)
    if target is None:
        return Outcome.STALE
    if isinstance(room.phase, FirstChoice):
        return _open_cameras_if_all_chose(room.with_player(replace(player, doing=Waiting(target))), world)
    if choosing.abandoned is not None:
        player = replace(player, may_abandon_at_s=later(world.now_s, ABANDON_COOLDOWN_S))
    return room.with_player(_hunt(player, target, world))


def _open_cameras_if_all_chose(room: Room, world: World) -> Room:
    return _open_cameras(room, world) if all(isinstance(p.doing, Waiting) for p in room.players) else room


def _open_cameras(room: Room, world: World) -> Room:
    """Each hunts the first target that they hold: their choice, or else the easy one of their offer."""
    players = tuple(_hunt(player, player.holds[0], world) for player in room.players)
    return replace(room, phase=Search(_game(room)), players=players)


def _hunt(player: Player, target: Target, world: World) -> Player:
    return replace(player, doing=Hunting(new_token(world.random), target, world.now_s))


def _abandon(room: Room, player: Player, target: Target, world: World) -> Room | Outcome:
    if isinstance(room.phase, SuddenDeath):
        return Outcome.STALE
    if world.now_s < player.may_abandon_at_s:
        return Outcome.TOO_SOON
    return _offer(room, player, target.id, world)


def _find(room: Room, player: Player, target: Target, world: World) -> Room:
    if isinstance(room.phase, SuddenDeath):
        return _end(room.with_player(replace(player, doing=None)), Ending.SUDDEN_DEATH, player.unit)
    player = replace(player, finds=(*player.finds, target), doing=None)
    if len(player.finds) < FINDS_TO_END:
        return _offer(room, player, None, world)
    return _count_points(room.with_player(player), world)


# The end


def _count_points(room: Room, world: World) -> Room:
    best = max(player.score for player in room.players)
    leaders = [player for player in room.players if player.score == best]
    if len(leaders) == 1:
        return _end(room, Ending.POINTS, leaders[0].unit)
    players = tuple(replace(_cut_short(p), contender=p.score == best) for p in room.players)
    return _redraw(replace(room, players=players), world)


def _redraw(room: Room, world: World) -> Room:
    room = replace(room, phase=SuddenDeath(_game(room), later(world.now_s, REDRAW_S)))
    return _give_mediums(room, _contenders(room), world)


def _give_mediums(room: Room, takers: list[Player], world: World) -> Room:
    keeping = [target for player in room.players if player not in takers for target in player.holds]
    mediums = draw_mediums(world.boards[_game(room).pack], takers, world.random, keeping)
    for player, medium in zip(takers, mediums, strict=True):
        if medium not in player.holds:
            room = room.with_player(_hunt(replace(player, tried=(*player.tried, medium.id)), medium, world))
    return room


def _contenders(room: Room) -> list[Player]:
    return [player for player in room.players if player.contender]


def _carry_on(room: Room, goer: Player, world: World, *, ousted: bool = False) -> Room:
    """After a player has gone or forfeited."""
    others = _just_gone(room, world, TOGETHER_S)
    room = replace(room, gone=(*others, _cut_short(goer)), gone_at_s=world.now_s)
    remaining = _contenders(room) if isinstance(room.phase, SuddenDeath) else room.players
    if others and (ousted or len(remaining) == 1):
        return interrupt(room, world)
    if len(remaining) == 1:
        return _end(room, Ending.LAST_ONE, remaining[0].unit)
    return _open_cameras_if_all_chose(room, world)


def _just_gone(room: Room, world: World, within_s: float) -> tuple[Player, ...]:
    return room.gone if world.now_s <= later(room.gone_at_s, within_s) else ()


def interrupt(room: Room, world: World) -> Room:
    """End a game with no winner, and with those who have just gone in its result."""
    room = _end(room, Ending.INTERRUPTED, None) if isinstance(room.phase, InPlay) else room
    assert isinstance(room.phase, Over)
    everyone = {player.unit: player for player in (*_just_gone(room, world, TOGETHER_S), *room.phase.ranking)}
    ranking = _rank(everyone.values(), None)
    return replace(room, phase=replace(room.phase, ending=Ending.INTERRUPTED, ranking=ranking, winner=None))


def _end(room: Room, ending: Ending, winner: str | None) -> Room:
    players = tuple(_cut_short(player) for player in room.players)
    over = Over(_game(room), ending, _rank(players, winner), winner, isinstance(room.phase, SuddenDeath))
    return replace(room, phase=over, players=players)


def _rank(players: Iterable[Player], winner: str | None) -> tuple[Player, ...]:
    return tuple(sorted(players, key=lambda p: (p.unit != winner, -p.score, not p.contender)))


def _cut_short(player: Player) -> Player:
    hunts = (player.doing.hunt,) if isinstance(player.doing, Hunting) else ()
    return replace(player, doing=None, cut_short=player.cut_short + hunts)


def _game(room: Room) -> Game:
    assert not isinstance(room.phase, Lobby)
    return room.phase.game


# Time


def due_s(room: Room) -> float:
    """When `advance` next has something to do."""
    times = [later(room.pressed_at_s, CLOSE_IDLE_S if room.asking else ASK_IDLE_S)]
    times += [time_s for time_s, _ in _deadlines_of_the_lost(room)]
    if isinstance(room.phase, FirstChoice):
        times.append(room.phase.pick_at_s)
    elif isinstance(room.phase, SuddenDeath):
        times.append(room.phase.redraw_at_s)
    return min(times)


def advance(room: Room, world: World) -> Room:
    if world.now_s >= later(room.pressed_at_s, CLOSE_IDLE_S):
        return replace(_end(room, Ending.IDLE, None) if isinstance(room.phase, InPlay) else room, players=())
    if world.now_s >= later(room.pressed_at_s, ASK_IDLE_S):
        room = replace(room, asking=True)
    for time_s, player in _deadlines_of_the_lost(room):
        if world.now_s >= time_s and isinstance(room.phase, Lobby):
            room = unseat(room, player.unit, world)
        elif world.now_s >= time_s:
            room = _carry_on(room.with_player(replace(_cut_short(player), contender=False)), player, world)
    if isinstance(room.phase, FirstChoice) and world.now_s >= room.phase.pick_at_s:
        return _open_cameras(room, world)
    if isinstance(room.phase, SuddenDeath) and world.now_s >= room.phase.redraw_at_s:
        return _redraw(room, world)
    return room


def _deadlines_of_the_lost(room: Room) -> list[tuple[float, Player]]:
    """When each is unseated from a lobby, or forfeits a sudden death. Elsewhere it keeps its seat."""
    if isinstance(room.phase, Lobby):
        limit_s, players = UNSEAT_S, list(room.players)
    elif isinstance(room.phase, SuddenDeath) and any(p.lost_at_s is None for p in _contenders(room)):
        limit_s, players = FORFEIT_S, _contenders(room)
    else:
        return []
    return [(later(p.lost_at_s, limit_s), p) for p in players if p.lost_at_s is not None]


# Presence


def pressed(room: Room, world: World) -> Room:
    return replace(room, pressed_at_s=world.now_s, asking=False)


def set_present(room: Room, unit: str, present: bool, world: World) -> Room:
    player = room.player(unit)
    if present == (player.lost_at_s is None):
        return room
    contenders = _contenders(room) if isinstance(room.phase, SuddenDeath) else []
    if player in contenders and all(contender.lost_at_s is not None for contender in contenders):
        # What cut them all off is over, and being the first back wins nothing.
        for contender in contenders:
            room = room.with_player(replace(contender, lost_at_s=world.now_s))
    return room.with_player(replace(player, lost_at_s=None if present else world.now_s))


# The operator


def unseat(room: Room, unit: str, world: World, *, ousted: bool = False) -> Room:
    """Also how a player leaves. One who is `ousted` has lost their place at the hub too."""
    goer, room = room.player(unit), room.without(unit)
    match room.phase:
        case FirstChoice() | Search() | SuddenDeath():
            return _carry_on(room, goer, world, ousted=ousted)
        case Over(ending=Ending.LAST_ONE, winner=winner) if winner == unit:
            if _just_gone(room, world, TOGETHER_S if ousted else GLANCE_S):
                return interrupt(room, world)
    return room


def stop(room: Room, world: World) -> Room:
    """End a game with no winner. A lobby or a result is closed."""
    if isinstance(room.phase, InPlay):
        return pressed(_end(room, Ending.STOPPED, None), world)
    return replace(room, players=())


def withdraw_targets(room: Room, world: World) -> Room:
    """Whoever holds a target that has been switched off gets a new offer, at no cost to their red cross."""
    if not isinstance(room.phase, InPlay):
        return room
    off = world.boards[room.phase.game.pack].off
    losers = [player for player in room.players if any(target.id in off for target in player.holds)]
    if isinstance(room.phase, SuddenDeath):
        return _give_mediums(room, losers, world)
    if losers and isinstance(room.phase, FirstChoice):
        room = replace(room, phase=replace(room.phase, pick_at_s=later(world.now_s, FIRST_CHOICE_S)))
    for player in losers:
        abandoned = player.doing.abandoned if isinstance(player.doing, Choosing) else None
        room = _offer(room, player, abandoned, world)
    return room
