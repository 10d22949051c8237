"""What a player can do on a screen, and the keys of a Pi unit that stand for it.

Where the hub decides, the intent is the very command that goes to it, such as `Join(room)`.
"""

from collections.abc import Collection
from enum import StrEnum, auto

from msgspec import Struct

from device.hardware import Key
from formats.messages import Abandon, Action, Alone, Hints, Leave, Ready, SetBoard, SetLevel, SetMode, Stay


class Do(StrEnum):
    """The intents that need no particulars."""

    PLAY = auto()
    NEW_ROOM = auto()
    ALONE = auto()
    OPTIONS = auto()
    MODE = auto()
    LEVEL = auto()
    BOARD = auto()
    LANGUAGE = auto()
    MUTE = auto()
    UNMUTE = auto()
    HELP = auto()
    CHECK = auto()
    SKIP = auto()
    CLOSE = auto()
    SHOOT = auto()
    ENLARGE = auto()
    SHRINK = auto()
    READ_CAPTION = auto()
    SEE_FINDS = auto()
    LEAVE_ROOM = auto()
    DISMISS = auto()
    YES = auto()
    NO = auto()


class Browse(Struct, frozen=True):
    """To the next entry, picture or page, or back to the one before."""

    by: int


class Scroll(Struct, frozen=True):
    by: int


class Onward(Struct, frozen=True):
    """Done with this page. It is named, so that a second tap does not turn the next."""

    page: str


class SwitchHints(Struct, frozen=True):
    """In a hunt, where the top key is the red cross. A unit has them on its next offer."""

    on: bool


Intent = Action | Do | Browse | Scroll | Onward | SwitchHints
Intents = tuple[Intent, ...]

OK = Key.PRESS
TOP = Key.KEY1
BOTTOM = Key.KEY3
ALSO_OK = frozenset({Key.KEY2, Key.SHUTTER})
MOVES = {Key.UP: -1, Key.LEFT: -1, Key.DOWN: 1, Key.RIGHT: 1}


def meaning_of(key: Key, intents: Intents) -> Intent | None:
    """Where several share the key, the first has it."""
    return next((intent for intent in intents if key in _keys_for(intent)), None)


def _keys_for(intent: Intent) -> Collection[Key]:
    match intent:
        case Stay():
            return list(Key)
        case Alone() | Hints() | Abandon() | Do.SEE_FINDS | Do.YES:
            return [TOP]
        case Ready(ready=False) | Leave() | Do.OPTIONS | Do.SKIP | Do.CLOSE | Do.ENLARGE | Do.READ_CAPTION:
            return [BOTTOM]
        case Do.CHECK:
            return [BOTTOM]
        case Do.SHRINK:
            return [OK, BOTTOM]
        case Browse(by):
            return [key for key in MOVES if MOVES[key] == by]
        case Scroll(by):
            return [Key.DOWN, TOP] if by > 0 else [Key.UP]
        case SwitchHints():
            return []
        case Do.LEAVE_ROOM:
            return []  # The bottom key is held for it.
        case SetMode() | SetLevel() | SetBoard():
            return []  # An entry of a list steps through them.
        case _:
            return [OK]
