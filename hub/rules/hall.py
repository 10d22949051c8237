"""Several rooms at once: who sits where, which rooms are open, and the commands that cross between rooms.

A command touches one room, or up to three around a rematch, however many there are.
"""

from collections.abc import Iterable
from itertools import count, islice

from msgspec.structs import replace

from formats import messages
from formats.game import MAX_PLAYERS
from formats.messages import Action, Outcome, new_token
from hub.rules import transitions
from hub.rules.state import Lobby, Over, Player, Room, World

MAX_ROOMS = 128

Change = tuple[Room | None, Room]  # Before, if it existed, and after.


class Hall:
    def __init__(self, rooms: Iterable[Room] = ()) -> None:
        self.rooms: dict[str, Room] = {}
        self._seats: dict[str, str] = {}
        self._open: dict[str, Room] = {}  # Lobbies with a free seat, the longest open first.
        self._due_s: dict[str, float] = {}
        self._numbers: set[int] = set()
        self._changes: list[Change] = []
        for room in sorted(rooms, key=lambda room: room.number):
            self.put(room)
        self._changes.clear()

    def room_of(self, unit: str) -> Room | None:
        room_id = self._seats.get(unit)
        return None if room_id is None else self.rooms[room_id]

    def open_rooms(self, most: int) -> list[Room]:
        return list(islice(self._open.values(), most))

    @property
    def has_changes(self) -> bool:
        return bool(self._changes)

    def take_changes(self) -> list[Change]:
        """Every step that a room has taken since the last call, in order."""
        changes, self._changes = self._changes, []
        return changes

    def act(self, unit: str, action: Action, world: World) -> Outcome:
        if room := self.room_of(unit):
            self._advance(room.id, world)
        match action, self.room_of(unit):
            case messages.Create(), None:
                return self._seat(unit, None, world)
            case messages.Join(room=None), None:
                return self._seat(unit, next(iter(self._open.values()), None), world)
            case messages.Join(room=str(wanted)), None if wanted in self.rooms:
                if wanted in self._open:
                    return self._seat(unit, self._open[wanted], world)
                return Outcome.ROOM_FULL if isinstance(self.rooms[wanted].phase, Lobby) else Outcome.STALE
            case messages.Rematch(), Room(phase=Over() as over) as room if action.game == over.game.id:
                return self._rematch(unit, room, over, world)
            case _, Room() as room:
                after = transitions.act(room, unit, action, world)
                if isinstance(after, Outcome):
                    return after
                self.put(after)
                if isinstance(action, messages.Leave) and isinstance(after.phase, Over):
                    self._bring_in(after, self._open.get(after.phase.rematch or ""), world)
                return Outcome.DONE
        return Outcome.STALE

    def advance(self, world: World) -> None:
        for room_id in [room_id for room_id, due_s in self._due_s.items() if due_s <= world.now_s]:
            self._advance(room_id, world)

    def put(self, room: Room) -> None:
        """Replace a room with what a transition has made of it."""
        before = self.rooms.get(room.id)
        if room is before:
            return
        self._changes.append((before, room))
        for player in before.players if before else ():
            del self._seats[player.unit]
        for player in room.players:
            self._seats[player.unit] = room.id
        if isinstance(room.phase, Lobby) and 0 < len(room.players) < MAX_PLAYERS:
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

    def _advance(self, room_id: str, world: World) -> None:
        if self._due_s[room_id] <= world.now_s:
            self.put(transitions.advance(self.rooms[room_id], world))

    def _seat(self, unit: str, lobby: Room | None, world: World) -> Outcome:
        if lobby is None and len(self.rooms) >= MAX_ROOMS:
            return Outcome.HUB_FULL
        self._enter(Player(unit), lobby or self._new_room(world), world)
        return Outcome.DONE

    def _rematch(self, unit: str, room: Room, over: Over, world: World) -> Outcome:
        lobby = self._open.get(over.rematch or "") or self._lobby_for(_present(room))
        if lobby is None and len(self.rooms) >= MAX_ROOMS:
            return Outcome.HUB_FULL
        lobby = lobby or self._new_room(world)
        left = replace(room, phase=replace(over, rematch=lobby.id)).without(unit)
        self.put(transitions.pressed(left, world))
        self._enter(Player(unit, hints=room.player(unit).hints), lobby, world)
        return Outcome.DONE

    def _lobby_for(self, players: int, besides: Room | None = None) -> Room | None:
        """The one open longest that has seats for them all, so that a rematch never splits its players."""
        others = (lobby for lobby in self._open.values() if lobby is not besides)
        return next((lobby for lobby in others if len(lobby.players) + players <= MAX_PLAYERS), None)

    def _bring_in(self, result: Room, rematch: Room | None, world: World) -> None:
        """Whoever leaves the result frees a seat in the rematch, for those who are waiting elsewhere."""
        if rematch and (waiting := self._lobby_for(len(rematch.players) + _present(result), rematch)):
            self.put(replace(waiting, players=()))
            self.put(transitions.pressed(replace(rematch, players=rematch.players + waiting.players), world))

    def _new_room(self, world: World) -> Room:
        number = next(number for number in count(1) if number not in self._numbers)
        return Room(new_token(world.random), number, Lobby(new_token(world.random)), (), world.now_s)

    def _enter(self, player: Player, lobby: Room, world: World) -> None:
        self.put(transitions.pressed(replace(lobby, players=(*lobby.players, player)), world))


def _present(room: Room) -> int:
    return sum(player.lost_at_s is None for player in room.players)
