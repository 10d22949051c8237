"""What release 1.1.0 stored, read as today's structs.

Its rows stay as they are until they are next written, so that a rescue from a damaged file reads them too.
Each function also takes today's form, and raises `msgspec.DecodeError` for anything else.
"""

from typing import Any

import msgspec
from msgspec import Raw, Struct
from msgspec.structs import replace

from formats.game import RACE
from formats.switches import Switches
from hub.core.history import GameRecord
from hub.core.store import Logged, Options
from hub.rules.state import Over, Player, Room

_Object = dict[str, Any]
_decode = msgspec.json.decode


class _Signs(Struct):
    """Keys that format 1 lacks."""

    rules: Raw = Raw()
    switches: Raw = Raw()


def read_options(data: bytes) -> Options:
    """The switches were loose among the rest."""
    options = _decode(data, type=Options)
    is_current = _decode(data, type=_Signs).switches
    return options if is_current else replace(options, switches=_decode(data, type=Switches))


def read_game(data: bytes | Raw) -> GameRecord:
    """Every game was a race, and each standing had a rank to itself."""
    if _decode(data, type=_Signs).rules:
        return _decode(data, type=GameRecord)
    game = msgspec.convert(_with_winners(_decode(data, type=_Object)), GameRecord)
    return replace(game, standings=tuple(replace(one, rank=n) for n, one in enumerate(game.standings, 1)))


def read_room(data: bytes) -> Room:
    """A player's score was worked out from their finds."""
    if _decode(data, type=_Signs).rules:
        return _decode(data, type=Room)
    stored = _decode(data, type=_Object)
    room = msgspec.convert(stored | {"phase": _with_winners(stored["phase"])}, Room)
    if isinstance(room.phase, Over):
        room = replace(room, phase=replace(room.phase, ranking=_scored(room.phase.ranking)))
    return replace(room, players=_scored(room.players), gone=_scored(room.gone))


def read_logged(data: bytes) -> Logged:
    """Hints were set in a lobby only, which the command named."""
    stored = _decode(data, type=_Object)
    if isinstance(action := stored.get("action"), dict) and action.get("type") == "hints":
        action.setdefault("room", action.get("lobby"))
    return msgspec.convert(stored, Logged)


def _with_winners(result: _Object) -> _Object:
    if "winner" not in result:
        return result
    return result | {"winners": [] if result["winner"] is None else [result["winner"]]}


def _scored(players: tuple[Player, ...]) -> tuple[Player, ...]:
    return tuple(replace(p, score=sum(RACE.points.of(find.difficulty) for find in p.finds)) for p in players)
