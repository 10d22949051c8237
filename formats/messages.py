"""Every MQTT message of the protocol, and the one codec that hub and units share.

Commands go up. Each has a random id, names the lobby, offer or hunt that it answers, and sets a value,
so a repeat or a late arrival does no harm. One whole view per unit comes down, with the answer to its
last command. Nobody has a clock: a countdown travels as the seconds that remain.

A later release may add fields, each with a default, since readers ignore keys that they do not know.
"""

from enum import StrEnum
from random import Random
from typing import Annotated, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct

from formats.errors import GazeError
from formats.game import (
    MAX_ROUND_PLAYERS,
    RACE,
    Colour,
    Difficulty,
    Ending,
    Level,
    Miss,
    Mode,
    Parting,
    Ruleset,
    Strictness,
)
from formats.geometry import MAX_SOLIDS, SolidName
from formats.pack import MAX_NAME_LENGTH, MAX_TARGETS, PackHash, TargetId
from formats.switches import Switches
from formats.topics import UNIT_ID_PATTERN

HEARTBEAT_S = 1.0
SILENCE_S = 5.0  # Unheard for this long, the hub or a unit counts as lost.
MAX_MESSAGE_BYTES = 16 << 10
MAX_VIEW_BYTES = 48 << 10  # A full round's result, with the longest names and ids, takes four fifths of it.
MAX_UNIT_NAME_LENGTH = 16
MAX_LISTED_ROOMS = 8
MAX_LISTED_BOARDS = 16

Token = Annotated[str, Meta(pattern=r"\A[A-Za-z0-9_-]{1,32}\Z")]
UnitId = Annotated[str, Meta(pattern=rf"\A{UNIT_ID_PATTERN}\Z")]
UnitName = Annotated[
    str,
    Meta(min_length=1, max_length=MAX_UNIT_NAME_LENGTH, pattern=r"\A[^\x00-\x1f\x7f-\x9f\u2028\u2029]*\Z"),
]
Seconds = Annotated[float, Meta(ge=0, le=86_400)]
Duration = Annotated[float, Meta(ge=0, le=1e12)]
Count = Annotated[int, Meta(ge=0, le=2**53)]


def new_token(random: Random) -> str:
    """A random id for a command, a room, an offer, a session, and so on."""
    return f"{random.getrandbits(64):016x}"


# Up: commands


class _Tagged(Struct, frozen=True, tag_field="type", tag=str.lower):
    """One of several alternatives, told apart on the wire by its class name in lower case."""


class Join(_Tagged, frozen=True):
    """Join that room. With none named: the round, else the open room at this board, else a new one."""

    room: Token | None = None


class Create(_Tagged, frozen=True):
    """Create a room, even if another is open."""


class Alone(_Tagged, frozen=True):
    """Start playing alone: from no room, or out of that room's lobby or result."""

    room: Token | None = None


class SetMode(_Tagged, frozen=True):
    lobby: Token
    mode: Literal["race", "together"]


class SetLevel(_Tagged, frozen=True):
    """It stays with the player from room to room. A game in play keeps the level that it began with."""

    level: Level


class SetBoard(_Tagged, frozen=True):
    """The board at which the player stands, from those that the view lists. None is the hub's active one."""

    pack: PackHash | None


class Ready(_Tagged, frozen=True):
    lobby: Token
    ready: bool


class Hints(_Tagged, frozen=True):
    room: Token
    on: bool


class Start(_Tagged, frozen=True):
    lobby: Token


class Choose(_Tagged, frozen=True):
    offer: Token
    target: TargetId


class Shot(_Tagged, frozen=True):
    """The unit's verdict on a photo: a find if `miss` is None."""

    hunt: Token
    miss: Miss | None
    angle_deg: Annotated[float, Meta(ge=0, le=180)] | None = None


class Abandon(_Tagged, frozen=True):
    hunt: Token


class Leave(_Tagged, frozen=True):
    room: Token


class Rematch(_Tagged, frozen=True):
    """From the result of that game to a new lobby, shared with whoever else asks."""

    game: Token


class GoOn(_Tagged, frozen=True):
    """From the result of a team's four finds, on to the whole board."""

    game: Token


class Dismiss(_Tagged, frozen=True):
    """The player has read the farewell from that room."""

    room: Token


class Stay(_Tagged, frozen=True):
    """The answer to "Still playing?"."""

    room: Token


SolidFault = Literal["turned", "slid", "missing", "unseen"]
SolidFaults = Annotated[dict[SolidName, SolidFault], Meta(max_length=MAX_SOLIDS)]


class Checked(_Tagged, frozen=True):
    """Somebody has checked the board. It is news for the console, and changes no game.

    A walk round it names the `solids` that did not pass, and `failed` are the targets that they spoil. A hunt
    for every target has no `solids`, and `failed` are those that were given up.
    """

    pack: PackHash
    failed: Annotated[tuple[TargetId, ...], Meta(max_length=MAX_TARGETS)]
    solids: SolidFaults | None = None


Action = (
    Join
    | Create
    | Alone
    | SetMode
    | SetLevel
    | SetBoard
    | Ready
    | Hints
    | Start
    | Choose
    | Shot
    | Abandon
    | Leave
    | Rematch
    | GoOn
    | Dismiss
    | Stay
    | Checked
)


class Command(Struct, frozen=True):
    id: Token
    action: Action


# Down: the view


class Outcome(StrEnum):
    """What became of a command. Only DONE changed anything."""

    DONE = "done"
    STALE = "stale"  # What it names is over, or was never this unit's.
    TOO_SOON = "too_soon"  # The red cross is still counting down.
    TOO_LATE = "too_late"  # The game ended before the shot arrived.
    NOT_READY = "not_ready"  # Too few players, one is away, or a box is not ticked.
    ROOM_FULL = "room_full"
    HUB_FULL = "hub_full"
    FORBIDDEN = "forbidden"  # The operator has switched hints off, or the player is an expert.
    PAUSED = "paused"  # The host has paused the round.


class Answer(Struct, frozen=True):
    command: Token
    outcome: Outcome
    points: Count = 0


class Seat(Struct, frozen=True):
    """One player, as everyone in the room sees them. `ready` is the box, then "has chosen".

    `found` names the finds, in their order: a team's always, a race's at the result, and at the result of a
    round one's own. Equals share a `rank`. In a round, `total` is the score over all rounds, with this one.
    """

    unit: UnitId
    name: UnitName
    colour: Colour
    online: bool = True
    ready: bool = False
    hints: bool = False
    score: Count = 0
    finds: Count = 0
    contender: bool = False
    found: Annotated[tuple[TargetId, ...], Meta(max_length=MAX_TARGETS)] = ()
    level: Level = Level.STANDARD
    rank: Count = 1
    total: Count | None = None


Seats = Annotated[tuple[Seat, ...], Meta(max_length=MAX_ROUND_PLAYERS)]
Winners = Annotated[tuple[UnitId, ...], Meta(max_length=MAX_ROUND_PLAYERS)]


class Choice(Struct, frozen=True):
    """A target with the points that finding it would give."""

    target: TargetId
    difficulty: Difficulty
    points: Count


class OpenRoom(Struct, frozen=True):
    room: Token
    number: Count
    seats: Seats
    mode: Mode = Mode.RACE


class OpenRound(Struct, frozen=True):
    round: Count
    players: Count
    started: bool


class Rooms(_Tagged, frozen=True):
    """In no room. A plain Join leads to the `round`, else to the first of those `open` at this board."""

    open: Annotated[tuple[OpenRoom, ...], Meta(max_length=MAX_LISTED_ROOMS)] = ()
    round: OpenRound | None = None


class InRoom(_Tagged, frozen=True):
    """What every stage but Rooms has. `number` is the room's name for people.

    The seats of a round are ranked. Those of a round or a team include whoever has left with finds.
    """

    room: Token
    number: Count
    seats: Seats


class Lobby(InRoom, frozen=True):
    """Only the host starts a round. `overflow_of` is the full room that had no seat for this one's first."""

    lobby: Token
    can_start: bool
    overflow_of: Count | None = None


class Offer(InRoom, frozen=True):
    """Easy, medium and hard, in that order, but for any that have run out.

    Only a first choice has `auto_pick_in_s`.
    """

    offer: Token
    choices: Annotated[tuple[Choice, ...], Meta(min_length=1, max_length=len(Difficulty))]
    auto_pick_in_s: Seconds | None = None


class Waiting(InRoom, frozen=True):
    """The first choice is made; cameras open when the others have made theirs."""

    choice: Choice
    auto_pick_in_s: Seconds


class Hunt(InRoom, frozen=True):
    """The camera is open. `abandon_in_s` is 0 when the red cross works; sudden death has no cross.

    `strictness` is this player's. Without `advice`, a miss does not say which way to go.
    """

    hunt: Token
    choice: Choice
    abandon_in_s: Seconds = 0
    sudden_death: bool = False
    hints: bool = False
    strictness: Strictness = Strictness.NORMAL
    advice: bool = True


class Watching(InRoom, frozen=True):
    """Others are in sudden death."""


class Paused(InRoom, frozen=True):
    """The host has paused the round. The same offer or hunt comes back."""


class Result(InRoom, frozen=True):
    """Seats are ranked, the winners first. A team wins as one, and its score is `duration_s`."""

    game: Token
    ending: Ending
    winners: Winners
    duration_s: Duration = 0
    sudden_death: bool = False
    can_go_on: bool = False

    @property
    def winner(self) -> str | None:
        """If there is exactly one."""
        return self.winners[0] if len(self.winners) == 1 else None


Stage = Rooms | Lobby | Offer | Waiting | Hunt | Watching | Paused | Result


class Farewell(Struct, frozen=True):
    """Why the player is out of a room, and how its game stood. A lobby has no `seats`.

    There is no `ending` if the game went on without them.
    """

    room: Token
    number: Count
    why: Parting
    rules: Ruleset = RACE
    seats: Seats = ()
    ending: Ending | None = None
    winners: Winners = ()
    duration_s: Duration = 0


class Clock(Struct, frozen=True):
    """A game's time as the view was made. While it is `running`, the unit counts on from there."""

    elapsed_s: Duration
    left_s: Seconds | None
    running: bool


class BoardName(Struct, frozen=True):
    pack: PackHash
    name: Annotated[str, Meta(max_length=MAX_NAME_LENGTH)]


class Trouble(StrEnum):
    """A fault of the hub's that holds up play."""

    CANNOT_SAVE = "cannot_save"


class Stamp(Struct, frozen=True):
    """A view's number: `epoch` is drawn at each start of the hub, and `seq` rises within it."""

    epoch: Token
    seq: Count


class View(Struct, frozen=True):
    """All that one unit needs to know.

    `session` repeats the one that the hub last heard from the unit. A view with any other was made for
    an earlier connection and kept by the broker, so its countdowns are not to be believed.
    `pack` is the board that this player is at, and `boards` are all that they could ask for. `designed` are
    the hub's boards that a photo can be told by, whether or not they are out, the likeliest first.
    `rules` are the room's, or in no room those of a race. `level` is the one for the player's next game.
    """

    stamp: Stamp
    session: Token | None
    name: UnitName
    colour: Colour
    pack: PackHash
    stage: Stage
    answer: Answer | None = None
    switches: Switches = Switches()
    close_in_s: Seconds | None = None  # "Still playing?"
    identify_s: Seconds = 0  # The operator is looking for this unit.
    trouble: Trouble | None = None
    rules: Ruleset = RACE
    level: Level = Level.STANDARD
    boards: Annotated[tuple[BoardName, ...], Meta(max_length=MAX_LISTED_BOARDS)] = ()
    designed: Annotated[tuple[PackHash, ...], Meta(max_length=MAX_LISTED_BOARDS)] = ()
    round: Count | None = None
    clock: Clock | None = None
    farewell: Farewell | None = None  # Until it is dismissed, or the player asks for another game.


# Presence: a heartbeat while connected, and a last will with `online` false


class CameraState(StrEnum):
    OK = "ok"
    STARTING = "starting"
    FAULT = "fault"


class UnitPresence(Struct, frozen=True):
    """`session` is drawn at each connection, so a new one says hello. `seen` is the view in hand.

    `presses` counts key presses, most of which send no command, for the idle ruling. `first_use` means that
    the unit's settings name no hub's key, so that it took the first hub on trust. `other_board` is what its
    photos have lately shown in place of the board that it is meant to be at.
    """

    online: bool
    session: Token | None = None
    seen: Stamp | None = None
    presses: Count = 0
    version: Annotated[str, Meta(pattern=r"\A[0-9A-Za-z.+-]{0,32}\Z")] = ""
    camera: CameraState = CameraState.OK
    battery_percent: Annotated[int, Meta(ge=0, le=100)] | None = None
    signal_dbm: Annotated[int, Meta(ge=-130, le=0)] | None = None
    first_use: bool = False
    other_board: PackHash | None = None


class HubPresence(Struct, frozen=True):
    online: bool
    protocols: Annotated[tuple[Count, ...], Meta(max_length=32)] = ()
    epoch: Token | None = None


# The codec

Message = Command | View | UnitPresence | HubPresence
_M = TypeVar("_M", bound=Message)


class BadMessage(GazeError):
    """Bytes that are not the message which their topic carries."""


def encode(message: Message) -> bytes:
    return msgspec.json.encode(message)


def decode(payload: bytes, kind: type[_M]) -> _M:
    if len(payload) > (most := MAX_VIEW_BYTES if kind is View else MAX_MESSAGE_BYTES):
        raise BadMessage(f"A {kind.__name__} of {len(payload)} bytes is over the limit of {most}.")
    try:
        return msgspec.json.decode(payload, type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise BadMessage(f"Not a {kind.__name__}: {error}.") from error
