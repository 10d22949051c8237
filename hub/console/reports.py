"""The hub's state as the JSON that the pages show. These run on the hub's loop, between two steps."""

from collections.abc import Sequence
from typing import Any

from formats.game import COLOUR_HEX, FINDS_TO_END, POINTS
from formats.typeface import undrawable
from formats.version import VERSION
from hub.core.contact import Dropped
from hub.core.history import GameRecord
from hub.core.hub import Hub
from hub.core.store import BoardCheck
from hub.core.views import pack_of
from hub.rules.state import Board, Choosing, Ending, Hunting, Lobby, Over, Player, Room, Target
from hub.rules.transitions import TOGETHER_S

Json = dict[str, Any]

RECENT_RESULTS = 5


def scoreboard(hub: Hub) -> Json:
    """For anyone to see: so no ids, and nothing of what a player is hunting but its difficulty."""
    world = hub.ledger.world
    return {
        "board": world.boards[world.active_pack].name,
        "paused": hub.paused,
        "finds_to_end": FINDS_TO_END,
        "points": dict(POINTS),
        "rooms": [_room(hub, room, ids=False) for room in _rooms(hub)],
    }


def status(hub: Hub) -> Json:
    options = hub.ledger.options
    return {
        "version": VERSION,
        "broker_connected": hub.connected,
        "cannot_save": hub.cannot_save,
        "paused": hub.paused,
        "dropped": {why.value: hub.dropped[why] for why in Dropped},
        "units": [_unit(hub, unit) for unit in hub.roster.units if unit not in hub.roster.phones],
        "phones": [_unit(hub, unit) for unit in hub.roster.phones],
        "rooms": [_room(hub, room, ids=True) for room in _rooms(hub)],
        "boards": [_board(hub, board) for board in options.boards.values()],
    }


def results(games: Sequence[tuple[int, GameRecord]]) -> Json:
    """For the scoreboard, from the latest games. Those that were last interrupted have no room to show."""
    won = [result(*game) for game in games if game[1].winner]

    def with_the_last(game: GameRecord) -> bool:
        last = games[0][1]
        return game.epoch == last.epoch and last.uptime_s - game.uptime_s <= TOGETHER_S

    cut = [result(n, game) for n, game in games if game.ending is Ending.INTERRUPTED and with_the_last(game)]
    return {"recent": won[:RECENT_RESULTS], "interrupted": cut}


def result(number: int, game: GameRecord, *, ids: bool = False) -> Json:
    players = [
        {"name": s.name, "colour": COLOUR_HEX[s.colour], "score": s.score, "winner": s.unit == game.winner}
        | ({"unit": s.unit} if ids else {})
        for s in game.standings
    ]
    return {
        "number": number,
        "board": game.board,
        "ending": game.ending,
        "ended_unix_s": game.ended_unix_s,
        "duration_s": game.duration_s,
        "players": players,
    }


def _rooms(hub: Hub) -> list[Room]:
    return sorted(hub.ledger.hall.rooms.values(), key=lambda room: room.number)


def _room(hub: Hub, room: Room, *, ids: bool) -> Json:
    phase, world = room.phase, hub.ledger.world
    over = phase if isinstance(phase, Over) else None
    pack = pack_of(room, world)
    players = [
        _player(hub, player, pack)
        | {"winner": over is not None and over.winner == player.unit}
        | ({"unit": player.unit, "seated": hub.ledger.hall.room_of(player.unit) is room} if ids else {})
        for player in (over.ranking if over else room.players)
    ]
    return ({"id": room.id} if ids else {}) | {
        "number": room.number,
        "phase": phase.__struct_config__.tag,
        "ending": over.ending if over else None,
        "board": world.boards[pack].name,
        "playing_s": None if isinstance(phase, Lobby | Over) else int(world.now_s - phase.game.started_at_s),
        "players": players,
    }


def _player(hub: Hub, player: Player, pack: str) -> Json:
    name, colour = hub.roster.label(player.unit)
    return {
        "name": name,
        "colour": COLOUR_HEX[colour],
        "online": player.lost_at_s is None,
        "ready": player.ready,
        "hints": player.hints and hub.ledger.world.hints_allowed,
        "score": player.score,
        "finds": [_target(find, pack) | {"points": POINTS[find.difficulty]} for find in player.finds],
        "choosing": isinstance(player.doing, Choosing),
        "hunting": player.doing.target.difficulty if isinstance(player.doing, Hunting) else None,
        "contender": player.contender,
    }


def _target(target: Target, pack: str) -> Json:
    return {"name": target.name, "difficulty": target.difficulty, "picture": f"/pictures/{pack}/{target.id}"}


def _unit(hub: Hub, unit: str) -> Json:
    paired, contact, room = hub.roster.units[unit], hub.contacts[unit], hub.ledger.hall.room_of(unit)
    presence = contact.presence
    return {
        "id": unit,
        "name": paired.name,
        "undrawable": undrawable(paired.name),
        "colour": COLOUR_HEX[paired.colour],
        "colour_name": paired.colour,
        "online": presence is not None and unit in hub.heard_at_s and hub.connected,
        "room": room.number if room else None,
        "dropped": contact.dropped,
        "shut_out": unit in hub.roster.shut_out,
        **{
            key: getattr(presence, key, None)
            for key in ("battery_percent", "signal_dbm", "version", "camera", "first_use")
        },
    }


def _board(hub: Hub, board: Board) -> Json:
    check = hub.ledger.options.checks.get(board.pack)
    failed = check.failed if check else ()
    targets = [
        _target(t, board.pack) | {"id": t.id, "on": t.id not in board.off, "failed": t.id in failed}
        for t in board.targets
    ]
    return {
        "pack": board.pack,
        "name": board.name,
        "undrawable": "".join(dict.fromkeys("".join(undrawable(t.name) for t in board.targets))),
        "active": board.pack == hub.ledger.world.active_pack,
        "built_in": board.pack in hub.ledger.built_in,
        "check": _check(hub, check) if check else None,
        "targets": targets,
    }


def _check(hub: Hub, check: BoardCheck) -> Json:
    unix_s = check.unix_s
    if unix_s is None and check.epoch == hub.epoch and hub.unix_offset_s is not None:
        unix_s = check.uptime_s + hub.unix_offset_s
    return {"by": hub.roster.label(check.unit)[0], "unix_s": unix_s}
