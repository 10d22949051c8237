"""The JSON that the hub's routes answer with. docs/routes.md explains it, and a key once shown there stays.

A field that is `UNSET` is left out: the scoreboard is for anyone to see, so it has no ids.
"""

from msgspec import UNSET, Struct, UnsetType

from formats.game import Colour, Difficulty, Ending, Level, Mode
from formats.messages import BoardName, CameraState, Clock, SolidFaults
from formats.phones import Reach
from formats.phrase import Phrase, Text
from formats.switches import Switches
from formats.update import UpdateStep
from hub.core.contact import Dropped
from hub.pairing.status import Status
from hub.storage.files import FilePutBy


class FindReply(Struct):
    name: str
    difficulty: Difficulty
    picture: str
    points: int


class StandingReply(Struct):
    name: str
    colour: str
    score: int
    winner: bool
    unit: str | UnsetType
    level: Level
    rank: int
    total: int | None
    board: str


class PlayerReply(StandingReply):
    online: bool
    ready: bool
    hints: bool
    finds: list[FindReply]
    choosing: bool
    hunting: Difficulty | None
    contender: bool
    seated: bool | UnsetType
    pack: str


class RoomReply(Struct):
    id: str | UnsetType
    number: int
    phase: str
    ending: Ending | None
    board: str
    playing_s: int | None
    players: list[PlayerReply]
    mode: Mode
    round: int | None
    boards: list[BoardName]
    finds_to_end: int | None
    whole_board: bool
    minutes: float | None
    clock: Clock


class GameReply(Struct):
    number: int
    board: str
    ending: Ending
    ended_unix_s: float | None
    duration_s: float
    players: list[StandingReply]
    mode: Mode
    round: int | None
    whole_board: bool


class TotalReply(Struct):
    name: str
    colour: str
    total: int
    rank: int
    unit: str | UnsetType


class Totals(Struct):
    rounds: int
    players: list[TotalReply]


class BestTimes(Struct):
    """Times compare only on one board, and for one goal."""

    board: str
    whole_board: bool
    games: list[GameReply]


class Scoreboard(Struct):
    board: str
    paused: bool
    finds_to_end: int
    points: dict[Difficulty, int]
    rooms: list[RoomReply]
    recent: list[GameReply]
    interrupted: list[GameReply]
    totals: Totals | None


class UnitReply(Struct):
    id: str
    name: str
    undrawable: str
    colour: str
    colour_name: Colour
    online: bool
    room: int | None
    dropped: int
    shut_out: bool
    battery_percent: int | None
    signal_dbm: int | None
    version: str | None
    camera: CameraState | None
    first_use: bool | None
    level: Level


class TargetReply(Struct):
    name: str
    difficulty: Difficulty
    picture: str
    id: str
    on: bool
    failed: bool


class CheckReply(Struct):
    by: str
    unix_s: float | None
    solids: SolidFaults | None


class BoardReply(Struct):
    pack: str
    name: str
    undrawable: str
    active: bool
    out: bool
    built_in: bool
    check: CheckReply | None
    targets: list[TargetReply]


class JoiningReply(Struct):
    allowed: bool
    serving: bool
    most: int
    typing_allowed: bool | None
    on_laptop: bool
    removed: int
    code: str
    url: str
    scoreboard: str
    home: str | None
    reach: Reach | None


class CardReply(Struct):
    version: str
    step: UpdateStep | None = None
    note: Phrase | None = None
    trouble: bool = False


class UpdatesReply(Struct):
    hub: CardReply
    units: dict[str, CardReply]
    previous: str | None


class HubStatus(Switches, frozen=True, kw_only=True):
    """Each switch is a key of its own. A support bundle has none of the last three."""

    version: str
    broker_connected: bool
    outside_broker: str | None
    cannot_save: Text | None
    free_bytes: int
    paused: bool
    dropped: dict[Dropped, int]
    notices: list[Phrase]
    kept: list[FilePutBy]
    units: list[UnitReply]
    phones: list[UnitReply]
    rooms: list[RoomReply]
    boards: list[BoardReply]
    totals: Totals
    pairing: Status | UnsetType = UNSET
    joining: JoiningReply | UnsetType = UNSET
    updates: UpdatesReply | UnsetType | None = UNSET


class WifiReply(Struct):
    name: str
    password: str | None


class Invitation(Struct, omit_defaults=True):
    """Only the operator, or a TV with a key, is told more than `allowed`."""

    allowed: bool
    key_ended: bool = False
    address: str | UnsetType = UNSET
    code: str | UnsetType = UNSET
    wifi: WifiReply | UnsetType | None = UNSET
    boards: list[BoardName] | UnsetType = UNSET


class GamesPage(Struct):
    games: list[GameReply]
    more: bool
