"""Several rooms at once: who sits where, which rooms are open, and the commands that cross between rooms.

A command touches one room, or up to three around a rematch, however many there are. At most one room holds
a round. The hall also keeps what outlasts a room: each player's slate, and the totals of the rounds.
"""

from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import count

from msgspec.structs import replace

from formats import messages
from formats.game import MAX_PLAYERS, RACE, TOGETHER, Level, Mode, Parting, Ruleset
from formats.messages import Action, Outcome, new_token
from hub.rules import rounds, scores, transitions
from hub.rules.state import InPlay, KeptFarewell, Lobby, Over, Placing, Player, Room, Series, Slate, World

MAX_ROOMS = 128
REMEMBERED_FINDS = 24  # Six races' worth.

Change = tuple[Room | None, Room]  # Before, if it existed, and after.


class Hall:
    def __init__(self, world: World, rooms: Iterable[Room] = ()) -> None:
        self.rooms: dict[str, Room] = {}
        self.round: Room | None = None
        self._world = world
        self._seats: dict[str, str] = {}
        self._open: dict[str, Room] = {}  # Lobbies with a free seat, the longest open first.
        self._due_s: dict[str, float] = {}
        self._numbers: set[int] = set()
        self._changes: list[Change] = []
        self._changed_slates: dict[str, Slate | None] = {}
        self._taken_series = world.series
        for room in sorted(rooms, key=lambda room: room.number):
            self.put(room)
        self._changes.clear()

    def room_of(self, unit: str) -> Room | None:
        room_id = self._seats.get(unit)
        return None if room_id is None else self.rooms[room_id]

    def pack_of(self, unit: str) -> str:
        """The board at which a player is, in a room or in none."""
        if room := self.room_of(unit):
            return room.pack(self._world, room.player(unit))
        return self._world.asked_for(unit) or self._world.active_pack

    def open_rooms(self, pack: str) -> Iterator[Room]:
        return (room for room in self._open.values() if room.pack(self._world) == pack)

    @property
    def open_round(self) -> Room | None:
        return None if self.round is None or isinstance(self.round.phase, Over) else self.round

    @property
    def has_changes(self) -> bool:
        return bool(self._changes or self._changed_slates) or self._world.series is not self._taken_series

    def take_changes(self) -> list[Change]:
        """Every step that a room has taken since the last call, in order."""
        changes, self._changes = self._changes, []
        return changes

    def take_slates(self) -> dict[str, Slate | None]:
        """Those that have changed since the last call. A blank one is None."""
        slates, self._changed_slates = self._changed_slates, {}
        return slates

    def take_series(self) -> Series | None:
        """If it has changed since the last call."""
        before, self._taken_series = self._taken_series, self._world.series
        return None if before is self._world.series else self._world.series

    # A player's commands

    def act(self, unit: str, action: Action) -> Outcome:
        if room := self.room_of(unit):
            self._advance(room.id)
        outcome = self._act(unit, action, self.room_of(unit))
        if outcome is Outcome.DONE and isinstance(action, messages.Join | messages.Create | messages.Alone):
            self.write(unit, farewell=None)
        return outcome

    def _act(self, unit: str, action: Action, room: Room | None) -> Outcome:
        match action, room:
            case messages.Create(), None:
                return self._open_room(unit)
            case messages.Join(room=wanted), None:
                return self._join(unit, wanted)
            case messages.Alone(), _ if action.room == (room and room.id):
                return self._play_alone(unit, room)
            case messages.SetLevel(level), _:
                self.set_level(unit, level)
                return Outcome.DONE
            case messages.SetBoard(pack), _:
                return self.set_board(unit, pack)
            case messages.Dismiss(), _ if (
                told := self._world.slate(unit).farewell
            ) and told.room == action.room:
                self.write(unit, farewell=None)
                return Outcome.DONE
            case messages.Rematch(), Room(phase=Over() as over) if action.game == over.game.id:
                return Outcome.STALE if room is self.round else self._rematch(unit, room, over)
            case _, Room():
                return self._play(unit, action, room)
        return Outcome.STALE

    def _play(self, unit: str, action: Action, room: Room) -> Outcome:
        after = transitions.act(room, unit, action, self._world)
        if isinstance(after, Outcome):
            return after
        self.put(after)
        if isinstance(action, messages.Shot) and action.miss is None:
            finds = (room.player(unit).holds[0].id, *self._world.slate(unit).recent)
            self.write(unit, recent=tuple(dict.fromkeys(finds))[:REMEMBERED_FINDS])
        if isinstance(action, messages.Leave) and isinstance(after.phase, Over):
            self._bring_in(after, self._open.get(after.phase.rematch or ""))
        return Outcome.DONE

    def _join(self, unit: str, wanted: str | None) -> Outcome:
        if self.round:
            self._advance(self.round.id)
        if (running := self.open_round) and wanted in (None, running.id):
            after = rounds.admit(running, unit, self._world)
            if isinstance(after, Outcome):
                return after
            self.put(after)
            return Outcome.DONE
        if wanted is None:
            return self._join_any(unit)
        if wanted in self._open:
            return self._enter(transitions.newcomer(unit, self._world), self._open[wanted])
        is_full = wanted in self.rooms and isinstance(self.rooms[wanted].phase, Lobby)
        return Outcome.ROOM_FULL if is_full else Outcome.STALE

    def _join_any(self, unit: str) -> Outcome:
        pack = self.pack_of(unit)
        if lobby := next(self.open_rooms(pack), None):
            return self._enter(transitions.newcomer(unit, self._world), lobby)
        here = (room for room in reversed(self.rooms.values()) if room.pack(self._world) == pack)
        full = (r for r in here if len(r.players) == r.rules.max_players and not isinstance(r.phase, Over))
        return self._open_room(unit, next((room.number for room in full), None))

    def _open_room(self, unit: str, overflow_of: int | None = None) -> Outcome:
        if len(self.rooms) >= MAX_ROOMS:
            return Outcome.HUB_FULL
        lobby = self._new_room(RACE, self._packs_for(unit), overflow_of)
        return self._enter(transitions.newcomer(unit, self._world), lobby)

    def _play_alone(self, unit: str, room: Room | None, *, hints: bool = True) -> Outcome:
        """With hints, as a first hunt has to teach."""
        if room and isinstance(room.phase, InPlay):
            return Outcome.STALE
        if len(self.rooms) - bool(room and len(room.players) == 1) >= MAX_ROOMS:
            return Outcome.HUB_FULL
        packs = room.packs if room and room is not self.round else self._packs_for(unit)
        if room:
            self.put(room.without(unit))
        player = transitions.newcomer(unit, self._world, hints=hints)
        self.put(transitions.start(replace(self._new_room(TOGETHER, packs), players=(player,)), self._world))
        return Outcome.DONE

    def set_level(self, unit: str, level: Level) -> None:
        self.write(unit, level=level)
        if (room := self.room_of(unit)) and isinstance(room.phase, Lobby):
            self.put(room.with_player(transitions.at_level(room.player(unit), level)))

    def set_board(self, unit: str, pack: str | None) -> Outcome:
        """Whoever is waiting in a lobby goes over to that board. A game in play stays where it is."""
        world, room = self._world, self.room_of(unit)
        if pack is not None and pack not in self.packs_on_offer(room):
            return Outcome.STALE
        wanted = pack or world.active_pack
        moves = room and isinstance(room.phase, Lobby) and wanted != self.pack_of(unit)
        if moves and room is not self.round and len(self.rooms) >= MAX_ROOMS:
            return Outcome.HUB_FULL
        self.write(unit, pack=pack)
        if room and moves and room is not self.round:
            self.put(room.without(unit))
            lobby = next(self.open_rooms(wanted), None) or self._new_room(room.rules, self._packs_for(unit))
            self._enter(replace(room.player(unit), ready=False), lobby)
        elif room and moves and wanted in room.packs:
            self.put(room.with_player(replace(room.player(unit), pack=wanted)))
        return Outcome.DONE

    def packs_on_offer(self, room: Room | None) -> tuple[str, ...]:
        """The boards that a player there may ask for."""
        return room.packs if room and room is self.open_round else self._world.packs_out

    def _packs_for(self, unit: str) -> tuple[str, ...]:
        asked = self._world.asked_for(unit)
        return (asked,) if asked else ()

    def _rematch(self, unit: str, room: Room, over: Over) -> Outcome:
        """A lone player needs no lobby."""
        if room.rules.mode is Mode.TOGETHER and len(over.ranking) == 1:
            return self._play_alone(unit, room, hints=room.player(unit).hints)
        rules = TOGETHER if room.rules.mode is Mode.TOGETHER else RACE
        fresh = self._new_room(rules, self._packs_for(unit) or room.packs)
        lobby = self._open.get(over.rematch or "") or self._lobby_like(fresh, _present(room))
        if lobby is None and len(self.rooms) >= MAX_ROOMS:
            return Outcome.HUB_FULL
        lobby = lobby or fresh
        left = replace(room, phase=replace(over, rematch=lobby.id)).without(unit)
        self.put(transitions.pressed(left, self._world))
        was = room.player(unit)
        player = Player(unit, hints=was.hints, level=was.level)
        return self._enter(transitions.at_level(player, self._world.slate(unit).level), lobby)

    def _lobby_like(self, room: Room, players: int) -> Room | None:
        """The one open longest that has seats for them all, so that a rematch never splits its players."""
        alike = (
            o for o in self.open_rooms(room.pack(self._world)) if o is not room and o.rules == room.rules
        )
        return next((lobby for lobby in alike if len(lobby.players) + players <= MAX_PLAYERS), None)

    def _bring_in(self, result: Room, rematch: Room | None) -> None:
        """Whoever leaves the result frees a seat in the rematch, for those who are waiting elsewhere."""
        if rematch and (waiting := self._lobby_like(rematch, len(rematch.players) + _present(result))):
            self.put(replace(waiting, players=()))
            both = replace(rematch, players=rematch.players + waiting.players)
            self.put(transitions.pressed(both, self._world))

    def _new_room(self, rules: Ruleset, packs: tuple[str, ...], overflow_of: int | None = None) -> Room:
        number, random = next(n for n in count(1) if n not in self._numbers), self._world.random
        room_id, lobby = new_token(random), Lobby(new_token(random), overflow_of)
        return Room(room_id, number, lobby, (), self._world.now_s, rules=rules, packs=packs)

    def _enter(self, player: Player, lobby: Room) -> Outcome:
        self.put(transitions.pressed(replace(lobby, players=(*lobby.players, player)), self._world))
        return Outcome.DONE

    # The host

    def seat_round(
        self, units: Sequence[str], present: Container[str], rules: Ruleset, packs: tuple[str, ...]
    ) -> None:
        """In place of the last round's room. Any game that one of them is playing is stopped.

        Over the same boards, nobody has to change tables because somebody else has come or gone.
        """
        world, last = self._world, self.round
        kept = {player.unit: player for player in (*last.counted, *last.players)} if last else {}
        same_boards = last is not None and set(last.packs) == set(packs)
        for unit in units:
            if (room := self.room_of(unit)) and isinstance(room.phase, InPlay):
                self.put(stopped := transitions.stop(room, world))
                for called in set(units) & {player.unit for player in stopped.players}:
                    self.write(called, farewell=_farewell(stopped, Parting.CALLED, world))
            if room := self.room_of(unit):
                self.put(room.without(unit))
        if self.round:
            self.put(replace(self.round, players=()), Parting.CLOSED)

        def seated(unit: str) -> Player:
            was = kept.get(unit) or Player(unit)
            pack, lost_at_s = was.pack if same_boards else None, None if unit in present else was.lost_at_s
            player = Player(unit, hints=was.hints, lost_at_s=lost_at_s, level=was.level, pack=pack)
            return transitions.at_level(player, world.slate(unit).level)

        lobby = replace(self._new_room(rules, packs), round=world.series.rounds + 1)
        self.put(rounds.seat(lobby, [seated(unit) for unit in units], world))

    def set_totals(self, series: Series) -> None:
        self._world.series = series
        if room := self.open_round:
            self.put(replace(room, round=series.rounds + 1))

    # Time, and keeping track

    def advance(self) -> None:
        for room_id in [room_id for room_id, due_s in self._due_s.items() if due_s <= self._world.now_s]:
            self._advance(room_id)

    def _advance(self, room_id: str) -> None:
        room, world = self.rooms[room_id], self._world
        if self._due_s[room_id] <= world.now_s:
            why = Parting.IDLE if world.now_s >= transitions.closes_at_s(room) else Parting.LOST
            self.put(transitions.advance(room, world), why)

    def write(self, unit: str, **changes: object) -> None:
        self.put_slate(unit, replace(self._world.slate(unit), **changes))

    def put_slate(self, unit: str, slate: Slate) -> None:
        if slate != self._world.slate(unit):
            self._world.slates[unit] = self._changed_slates[unit] = slate
            if slate == Slate():
                del self._world.slates[unit]
                self._changed_slates[unit] = None

    def put(self, room: Room, why: Parting | None = None) -> None:
        """Replace a room with what a transition has made of it. Whoever has lost their seat is told `why`."""
        before = self.rooms.get(room.id)
        if room is before:
            return
        self._changes.append((before, room))
        for player in before.players if before else ():
            del self._seats[player.unit]
        for player in room.players:
            self._seats[player.unit] = room.id
        if before and isinstance(before.phase, InPlay) and isinstance(room.phase, Over):
            self._world.series = scores.with_result(self._world.series, room.phase)
        if before and why:
            for player in before.players:
                if player.unit not in self._seats:
                    last_seen = room if any(one.unit == player.unit for one in room.counted) else before
                    self.write(player.unit, farewell=_farewell(last_seen, why, self._world))
        self._index(room)

    def _index(self, room: Room) -> None:
        is_round = room.rules.mode is Mode.ROUND
        if is_round:
            self.round = room if room.players else None
        if isinstance(room.phase, Lobby) and not is_round and 0 < len(room.players) < room.rules.max_players:
            self._open[room.id] = room
        else:
            self._open.pop(room.id, None)
        if room.players:
            self.rooms[room.id] = room
            self._due_s[room.id] = transitions.due_s(room)
            self._numbers.add(room.number)
        else:
            del self.rooms[room.id], self._due_s[room.id]
            self._numbers.remove(room.number)


def _present(room: Room) -> int:
    return sum(player.lost_at_s is None for player in room.players)


def _farewell(room: Room, why: Parting, world: World) -> KeptFarewell:
    if isinstance(room.phase, Lobby):
        return KeptFarewell(room.id, room.number, why, room.rules)
    ending, winners = (room.phase.ending, room.phase.winners) if isinstance(room.phase, Over) else (None, ())
    ranks, ranking = scores.ranks(room), scores.ranked(room.counted, winners)
    stood = tuple(Placing(p.unit, p.level, p.score, len(p.finds), ranks[p.unit]) for p in ranking)
    return KeptFarewell(room.id, room.number, why, room.rules, stood, ending, winners, room.elapsed_s(world))
