"""All that can happen in one room. Each function takes a room and returns the next.

    race      Lobby --start--> FirstChoice --all have chosen--> Search --a fourth find--> Over
                                                                  '--a tie at the top--> SuddenDeath --> Over
    together  Lobby --start--> FirstChoice --all have chosen--> Search --the team's last find--> Over
                                                                  '--<-- on to the whole board --<--'
    round     Lobby --the host starts--> Search <--the host--> Pause, and from either --the bell--> Over

Within Search each player goes round alone: Choosing --choose--> Hunting --find or abandon--> Choosing.
Any phase of play also ends when the room falls idle, at the operator's word, or when too few are left.
Being left wins no race if several went together: that game is interrupted, and its result has them all.
Whoever leaves a team or a round leaves their finds behind, and the rest play on.

Four things move a room: a player's command (`act`), time (`advance`), a unit's presence (`pressed`,
`set_present`) and the operator (`unseat`, `stop`, `withdraw_targets`, and `rounds`). A refused command
returns its `Outcome` instead of a room, and changes nothing.
"""

from msgspec.structs import replace

from formats import messages
from formats.game import MAX_FINDS, RULESETS, Ending, Level, Mode
from formats.messages import Action, Outcome, new_token
from hub.rules.offers import draw_mediums, draw_offer, left_to_find
from hub.rules.scores import leaders, ranked
from hub.rules.state import (
    Choosing,
    FirstChoice,
    Game,
    Hunting,
    InPlay,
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
    later,
)

FIRST_CHOICE_S = 60.0
REDRAW_S = 180.0
FORFEIT_S = 60.0
UNSEAT_S = 30.0
IDLE_S = 240.0
ROUND_IDLE_S = 2700.0  # A class may listen to its teacher for a whole lesson.
ASKING_S = 60.0  # The last of either, in which the units ask "Still playing?".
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
        case messages.Hints(), _ if action.room == room.id:
            if action.on and (player.level is Level.EXPERT or not world.switches.hints_allowed):
                return Outcome.FORBIDDEN
            return room.with_player(replace(player, hints=action.on))
        case messages.SetMode(), _ if action.lobby == lobby and room.rules.mode is not Mode.ROUND:
            return _set_mode(room, player, Mode(action.mode))
        case messages.Start(), _ if action.lobby == lobby:
            return start(room, world) if can_start(room) else Outcome.NOT_READY
        case messages.Choose() | messages.Shot() | messages.Abandon(), _ if isinstance(room.phase, Pause):
            return Outcome.PAUSED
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
        case messages.GoOn(), _ if can_go_on(room, world) and action.game == game_of(room).id:
            return _go_on(room, world)
        case messages.Leave(), _ if action.room == room.id:
            return unseat(room, player.unit, world)
        case messages.Stay(), _ if action.room == room.id:
            return room
    return Outcome.STALE


def _set_mode(room: Room, player: Player, mode: Mode) -> Room:
    """The others were ready for a different game."""
    if mode is room.rules.mode:
        return room
    players = tuple(other if other is player else replace(other, ready=False) for other in room.players)
    return replace(room, rules=RULESETS[mode], players=players)


def can_start(room: Room) -> bool:
    all_set = all(player.ready and player.lost_at_s is None for player in room.players)
    return all_set and len(room.players) >= room.rules.min_players and room.rules.mode is not Mode.ROUND


def start(room: Room, world: World) -> Room:
    game = Game(new_token(world.random), room.pack(world), world.now_s)
    first_choice = FirstChoice(game, later(world.now_s, FIRST_CHOICE_S))
    room = replace(room, phase=Search(game) if room.rules.mode is Mode.ROUND else first_choice)
    for player in room.players:
        room = deal_in(room, player, world)
    return room


def deal_in(room: Room, player: Player, world: World) -> Room:
    """One who comes back to a round has had their head start."""
    if player.level is Level.JUNIOR and not player.finds:
        player = replace(player, score=room.rules.head_start)
    return _offer(room, player, None, world)


def _offer(room: Room, player: Player, abandoned: str | None, world: World) -> Room:
    if len(player.finds) >= MAX_FINDS:
        return room.with_player(player)
    targets = draw_offer(room.with_player(player), player, abandoned, world)
    return room.with_player(replace(player, doing=Choosing(new_token(world.random), targets, abandoned)))


def _offer_again(room: Room, player: Player, world: World) -> Room:
    """In place of a target that has gone, and so at no cost to their red cross."""
    return _offer(room, player, player.doing.abandoned if isinstance(player.doing, Choosing) else None, world)


def _choose(room: Room, player: Player, choosing: Choosing, target_id: str, world: World) -> Room | Outcome:
    target = next((target for target in choosing.targets if target.id == target_id), None)
    if target is None:
        return Outcome.STALE
    if isinstance(room.phase, FirstChoice):
        return _open_cameras_if_all_chose(room.with_player(replace(player, doing=Waiting(target))), world)
    if choosing.abandoned is not None:
        player = _cooling_down(room, player, world)
    return room.with_player(_hunt(player, target, world))


def _open_cameras_if_all_chose(room: Room, world: World) -> Room:
    return _open_cameras(room, world) if all(isinstance(p.doing, Waiting) for p in room.players) else room


def _open_cameras(room: Room, world: World) -> Room:
    """Each hunts the first target that they hold: their choice, or else the easy one of their offer."""
    players = tuple(_hunt(player, player.holds[0], world) for player in room.players)
    game = game_of(room)
    if room.rules.mode is Mode.TOGETHER:  # The time is the score, and choosing is no part of it.
        game = replace(game, started_at_s=world.now_s)
    return replace(room, phase=Search(game), players=players)


def _hunt(player: Player, target: Target, world: World) -> Player:
    return replace(player, doing=Hunting(new_token(world.random), target, world.now_s))


def _abandon(room: Room, player: Player, target: Target, world: World) -> Room | Outcome:
    if isinstance(room.phase, SuddenDeath):
        return Outcome.STALE
    if world.now_s < player.may_abandon_at_s:
        return Outcome.TOO_SOON
    return _offer(room, _cooling_down(room, player, world), target.id, world)


def _cooling_down(room: Room, player: Player, world: World) -> Player:
    """From the choice of a replacement. Until then from the cross itself, since that offer may be lost."""
    return replace(player, may_abandon_at_s=later(world.now_s, room.rules.abandon_cooldown_s))


def _find(room: Room, player: Player, target: Target, world: World) -> Room:
    if isinstance(room.phase, SuddenDeath):
        return end(room.with_player(replace(player, doing=None)), Ending.SUDDEN_DEATH, world, (player.unit,))
    score = player.score + room.rules.points.of(target.difficulty)
    room = room.with_player(player := replace(player, finds=(*player.finds, target), score=score, doing=None))
    if room.rules.mode is Mode.TOGETHER:
        return _share_find(room, player, target, world)
    if len(player.finds) == room.rules.finds_to_end:
        return _count_points(room, world)
    return _offer(room, player, None, world)


# A team


def _share_find(room: Room, finder: Player, target: Target, world: World) -> Room:
    if _team_finds(room) == room.rules.finds_to_end:
        return _end_together(room, world)
    for mate in room.players:
        if target in mate.holds:
            room = _offer_again(room, replace(_cut_short(mate), doing=mate.doing), world)
    return _offer(room, finder, None, world)


def _team_finds(room: Room) -> int:
    return sum(len(player.finds) for player in room.counted)


def _end_together(room: Room, world: World) -> Room:
    return end(room, Ending.ALL_FOUND, world, tuple(player.unit for player in ranked(room.counted)))


def can_go_on(room: Room, world: World) -> bool:
    has_won = isinstance(room.phase, Over) and room.phase.ending is Ending.ALL_FOUND
    return has_won and not room.rules.whole_board and bool(left_to_find(room, room.players[0], world))


def _go_on(room: Room, world: World) -> Room:
    """A game of its own in the history, whose clock and finds carry on from the first's."""
    game = Game(new_token(world.random), room.pack(world), later(world.now_s, -room.elapsed_s(world)))
    here = {player.unit for player in room.players}
    departed = tuple(_departed(one, world) for one in room.counted if one.unit not in here and one.finds)
    room = _aim_at_whole_board(replace(room, phase=Search(game), departed=departed), world)
    for player in room.players:
        room = _offer(room, player, None, world)
    return room


def _aim_at_whole_board(room: Room, world: World) -> Room:
    finds = _team_finds(room) + len(left_to_find(room, room.players[0], world))
    return replace(room, rules=replace(room.rules, finds_to_end=finds, whole_board=True))


# The end


def _count_points(room: Room, world: World) -> Room:
    ahead = leaders(room.players)
    if len(ahead) == 1:
        return end(room, Ending.POINTS, world, (ahead[0].unit,))
    players = tuple(replace(_cut_short(player), contender=player in ahead) for player in room.players)
    return _redraw(replace(room, players=players), world)


def ring_bell(room: Room, world: World) -> Room:
    """Ties are shared. It takes a find to win, so a head start alone wins nothing."""
    finders = [player for player in room.counted if player.finds]
    ahead = leaders(finders) if finders else []
    return pressed(end(room, Ending.BELL, world, tuple(player.unit for player in ahead)), world)


def _redraw(room: Room, world: World) -> Room:
    room = replace(room, phase=SuddenDeath(game_of(room), later(world.now_s, REDRAW_S)))
    return _give_mediums(room, _contenders(room), world)


def _give_mediums(room: Room, takers: list[Player], world: World) -> Room:
    keeping = [target for player in room.players if player not in takers for target in player.holds]
    mediums = draw_mediums(world.boards[game_of(room).pack], takers, world.random, keeping)
    for player, medium in zip(takers, mediums, strict=True):
        if medium not in player.holds:
            room = room.with_player(_hunt(replace(player, tried=(*player.tried, medium.id)), medium, world))
    return room


def _contenders(room: Room) -> list[Player]:
    return [player for player in room.players if player.contender]


def _carry_on(room: Room, goer: Player, world: World, *, ousted: bool = False) -> Room:
    """After a player has gone from a race, or forfeited."""
    others = _just_gone(room, world, TOGETHER_S)
    room = replace(room, gone=(*others, _cut_short(goer)), gone_at_s=world.now_s)
    remaining = _contenders(room) if isinstance(room.phase, SuddenDeath) else room.players
    if others and (ousted or len(remaining) == 1):
        return interrupt(room, world)
    if len(remaining) == 1:
        return end(room, Ending.LAST_ONE, world, (remaining[0].unit,))
    return _open_cameras_if_all_chose(room, world)


def _play_on_without(room: Room, goer: Player, world: World, *, ousted: bool) -> Room:
    """A team or a round. Its last player is kept for the record, with finds or without."""
    if goer.finds or not room.players:
        room = replace(room, departed=(*room.departed, _departed(goer, world)))
    if not room.players:
        return end(room, Ending.INTERRUPTED if ousted else Ending.DESERTED, world)
    return _open_cameras_if_all_chose(room, world)


def _departed(player: Player, world: World) -> Player:
    return replace(player, doing=None, lost_at_s=world.now_s)


def _just_gone(room: Room, world: World, within_s: float) -> tuple[Player, ...]:
    return room.gone if world.now_s <= later(room.gone_at_s, within_s) else ()


def interrupt(room: Room, world: World) -> Room:
    """End a game with no winner, and with those who have just gone in its result."""
    room = end(room, Ending.INTERRUPTED, world) if isinstance(room.phase, InPlay) else room
    assert isinstance(room.phase, Over)
    everyone = {player.unit: player for player in (*_just_gone(room, world, TOGETHER_S), *room.phase.ranking)}
    ranking = ranked(everyone.values())
    return replace(room, phase=replace(room.phase, ending=Ending.INTERRUPTED, ranking=ranking, winners=()))


def end(room: Room, ending: Ending, world: World, winners: tuple[str, ...] = ()) -> Room:
    room = replace(room, players=tuple(_cut_short(player) for player in room.players))
    result = ending, ranked(room.counted, winners), winners, isinstance(room.phase, SuddenDeath)
    return replace(room, phase=Over(game_of(room), *result, duration_s=room.elapsed_s(world)), departed=())


def _cut_short(player: Player) -> Player:
    hunts = (player.doing.hunt,) if isinstance(player.doing, Hunting) else ()
    return replace(player, doing=None, cut_short=player.cut_short + hunts)


def game_of(room: Room) -> Game:
    assert not isinstance(room.phase, Lobby)
    return room.phase.game


# Time


def due_s(room: Room) -> float:
    """When `advance` next has something to do."""
    if (bell_s := _bell_s(room)) is not None:
        return bell_s
    times = [later(closes_at_s(room), 0 if room.asking else -ASKING_S)]
    times += [time_s for time_s, _ in _deadlines_of_the_lost(room)]
    if isinstance(room.phase, FirstChoice):
        times.append(room.phase.pick_at_s)
    elif isinstance(room.phase, SuddenDeath):
        times.append(room.phase.redraw_at_s)
    return min(times)


def closes_at_s(room: Room) -> float:
    return later(room.pressed_at_s, ROUND_IDLE_S if room.rules.mode is Mode.ROUND else IDLE_S)


def _bell_s(room: Room) -> float | None:
    """Only a round that is running has one, and no other timer."""
    if isinstance(room.phase, Search) and room.rules.time_limit_s is not None:
        return later(room.phase.game.started_at_s, room.rules.time_limit_s)
    return None


def advance(room: Room, world: World) -> Room:
    if (bell_s := _bell_s(room)) is not None:
        return ring_bell(room, world) if world.now_s >= bell_s else room
    if world.now_s >= closes_at_s(room):
        return replace(end(room, Ending.IDLE, world) if isinstance(room.phase, InPlay) else room, players=())
    if world.now_s >= later(closes_at_s(room), -ASKING_S):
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
    if isinstance(room.phase, Lobby) and room.rules.mode is not Mode.ROUND:
        limit_s, players = UNSEAT_S, list(room.players)
    elif isinstance(room.phase, SuddenDeath) and any(p.lost_at_s is None for p in _contenders(room)):
        limit_s, players = FORFEIT_S, _contenders(room)
    else:
        return []
    return [(later(p.lost_at_s, limit_s), p) for p in players if p.lost_at_s is not None]


# Who is in it


def newcomer(unit: str, world: World, *, hints: bool = False) -> Player:
    return at_level(Player(unit, hints=hints), world.slate(unit).level)


def at_level(player: Player, level: Level) -> Player:
    """A junior's hints come on and an expert's go off. Whoever is no longer a junior loses them."""
    if level is player.level:
        return player
    return replace(player, level=level, hints=level is Level.JUNIOR)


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
        case FirstChoice() | Search() | SuddenDeath() | Pause():
            carry_on = _carry_on if room.rules.mode is Mode.RACE else _play_on_without
            return carry_on(room, goer, world, ousted=ousted)
        case Over(ending=Ending.LAST_ONE, winners=winners) if unit in winners:
            if _just_gone(room, world, TOGETHER_S if ousted else GLANCE_S):
                return interrupt(room, world)
    return room


def stop(room: Room, world: World) -> Room:
    """End a game with no winner. A lobby or a result is closed."""
    if isinstance(room.phase, InPlay):
        return pressed(end(room, Ending.STOPPED, world), world)
    return replace(room, players=())


def withdraw_targets(room: Room, world: World) -> Room:
    """Whoever holds a target that has been switched off gets a new offer, at no cost to their red cross."""
    if not isinstance(room.phase, InPlay):
        return room
    if room.rules.whole_board:
        room = _aim_at_whole_board(room, world)
        if _team_finds(room) == room.rules.finds_to_end:
            return _end_together(room, world)
    losers = [p for p in room.players if world.boards[room.pack(world, p)].off & {t.id for t in p.holds}]
    if isinstance(room.phase, SuddenDeath):
        return _give_mediums(room, losers, world)
    if losers and isinstance(room.phase, FirstChoice):
        room = replace(room, phase=replace(room.phase, pick_at_s=later(world.now_s, FIRST_CHOICE_S)))
    for player in losers:
        room = _offer_again(room, player, world)
    return room
