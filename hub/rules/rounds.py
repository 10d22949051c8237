"""What only a round's room can do: be seated, take in latecomers, and obey its host's clock."""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from formats.messages import Outcome
from hub.rules import transitions
from hub.rules.state import Hunting, InPlay, Pause, Player, Room, Search, World, later


def seat(lobby: Room, players: Sequence[Player], world: World) -> Room:
    """Those who have a board go first, so that the rest can even out the tables."""
    for player in sorted(players, key=lambda player: _own_board(lobby, player, world) is None):
        lobby = _at_a_board(lobby, player, world)
    return lobby


def admit(room: Room, unit: str, world: World) -> Room | Outcome:
    """A latecomer. One who was here before is back at their board, with their finds."""
    if len(room.players) >= room.rules.max_players:
        return Outcome.ROOM_FULL
    departed = [player for player in room.departed if player.unit != unit]
    before = next((player for player in room.departed if player.unit == unit), None)
    if len(room.players) + len(departed) >= room.rules.max_players:
        departed.remove(min(departed, key=lambda player: player.score))
    room = replace(room, departed=tuple(departed))
    if before:
        room = replace(room, players=(*room.players, replace(before, lost_at_s=None)))
    else:
        room = _at_a_board(room, transitions.newcomer(unit, world), world)
    if isinstance(room.phase, InPlay):
        room = transitions.deal_in(room, room.player(unit), world)
    return transitions.pressed(room, world)


def _at_a_board(room: Room, player: Player, world: World) -> Room:
    crowds = Counter(other.pack for other in room.players)
    pack = _own_board(room, player, world) or min(room.packs, key=lambda pack: crowds[pack])
    return replace(room, players=(*room.players, replace(player, pack=pack)))


def _own_board(room: Room, player: Player, world: World) -> str | None:
    """The one that they have asked for, or else the one at which they are standing."""
    return next((pack for pack in (world.slate(player.unit).pack, player.pack) if pack in room.packs), None)


def pause(room: Room, world: World) -> Room:
    return replace(room, phase=Pause(transitions.game_of(room), world.now_s))


def resume(room: Room, world: World) -> Room:
    """The bell, each red cross and each hunt's time are as they were at the pause."""
    assert isinstance(room.phase, Pause)
    game, paused_s = room.phase.game, world.now_s - room.phase.since_s

    def resumed(player: Player) -> Player:
        if isinstance(hunt := player.doing, Hunting):
            player = replace(player, doing=replace(hunt, since_s=later(hunt.since_s, paused_s)))
        return replace(player, may_abandon_at_s=later(player.may_abandon_at_s, paused_s))

    search = Search(replace(game, started_at_s=later(game.started_at_s, paused_s)))
    return replace(room, phase=search, players=tuple(map(resumed, room.players)))
