"""A room as frozen data. Each state carries only what is true in it, and every time is game time.

These classes are also the stored snapshot, so a field may be added, with a default, but never renamed.
"""

import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from random import Random
from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from formats.game import PLAYABLE_MINIMUM, RACE, Difficulty, Ending, Level, Parting, Ruleset
from formats.geometry import decode_geometry
from formats.pack import Pack, PackError
from formats.switches import Switches


class Target(Struct, frozen=True):
    id: str
    name: str
    difficulty: Difficulty


class Board(Struct, frozen=True):
    """What the rules know of a pack. `off` are the targets that the operator has switched off.

    `bearings_deg` say where round the table each target is seen from. An enrolled board has none.
    """

    pack: str
    name: str
    targets: tuple[Target, ...]
    off: frozenset[str] = frozenset()
    bearings_deg: dict[str, int] = {}

    @classmethod
    def of(cls, pack: Pack) -> Self:
        targets = tuple(Target(t.id, t.name, t.difficulty) for t in pack.targets.values())
        bearings_deg = {}
        with suppress(PackError):  # Units play such a pack too, as if it were enrolled.
            for name, stance in decode_geometry(pack.geometry or b"").viewpoints.items():
                bearings_deg[name] = round(math.degrees(math.atan2(stance.eye_mm[1], stance.eye_mm[0])))
        return cls(pack.hash, pack.name, targets, bearings_deg=bearings_deg)

    def pool(self, difficulty: Difficulty) -> list[Target]:
        return [t for t in self.targets if t.difficulty is difficulty and t.id not in self.off]

    def lacks(self) -> dict[Difficulty, int]:
        """How many more targets of each difficulty it needs to be playable."""
        short = {kind: least - len(self.pool(kind)) for kind, least in PLAYABLE_MINIMUM.items()}
        return {kind: count for kind, count in short.items() if count > 0}


# What outlasts a room


class Placing(Struct, frozen=True):
    unit: str
    level: Level
    score: int
    finds: int
    rank: int


class KeptFarewell(Struct, frozen=True):
    """Why a player is out of a room, and how its game stood."""

    room: str
    number: int
    why: Parting
    rules: Ruleset
    scores: tuple[Placing, ...] = ()
    ending: Ending | None = None
    winners: tuple[str, ...] = ()
    duration_s: float = 0.0


class Slate(Struct, frozen=True):
    """What goes with a player from room to room. `recent` are their last finds, the newest first."""

    level: Level = Level.STANDARD
    pack: str | None = None  # The board that they have asked for.
    recent: tuple[str, ...] = ()
    farewell: KeptFarewell | None = None


class Series(Struct, frozen=True):
    """The rounds that have reached their bell since the host last reset them, and each player's total."""

    rounds: int = 0
    totals: dict[str, int] = {}


@dataclass(slots=True)
class World:
    """All that a rule may consult beyond its own room. Only the hall writes `slates` and `series`."""

    now_s: float
    random: Random
    boards: Mapping[str, Board]
    active_pack: str
    also_out: tuple[str, ...] = ()  # The boards that stand on other tables.
    switches: Switches = field(default_factory=Switches)
    slates: dict[str, Slate] = field(default_factory=dict)
    series: Series = field(default_factory=Series)

    @property
    def packs_out(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys((self.active_pack, *self.also_out)))

    def slate(self, unit: str) -> Slate:
        return self.slates.get(unit) or Slate()

    def asked_for(self, unit: str) -> str | None:
        """The board that a player has asked for, as long as it is out."""
        pack = self.slate(unit).pack
        return pack if pack in self.packs_out else None


def later(time_s: float, by_s: float) -> float:
    """Game time is in whole milliseconds, so that 30 s after a choice is 30 s and not 29.999999."""
    return round(time_s + by_s, 3)


class _State(Struct, frozen=True, tag_field="state", tag=str.lower):
    pass


# What one player is doing


class Choosing(_State, frozen=True):
    offer: str
    targets: tuple[Target, ...]
    abandoned: str | None = None  # The target being replaced: choosing then starts the cross's countdown.


class Waiting(_State, frozen=True):
    """Has made the first choice, which others have not."""

    target: Target


class Hunting(_State, frozen=True):
    hunt: str
    target: Target
    since_s: float
    misses: int = 0


class Player(Struct, frozen=True):
    """`doing` is None in a lobby, at the result, and for whoever watches a sudden death."""

    unit: str
    doing: Choosing | Waiting | Hunting | None = None
    ready: bool = False
    hints: bool = False
    finds: tuple[Target, ...] = ()
    shots: int = 0
    may_abandon_at_s: float = 0.0
    lost_at_s: float | None = None
    contender: bool = False
    tried: tuple[str, ...] = ()  # The mediums given so far in sudden death.
    cut_short: tuple[str, ...] = ()  # Hunts that the end of the game overtook: a shot at one is too late.
    score: int = 0
    level: Level = Level.STANDARD
    pack: str | None = None  # Their board in a round, which may have several.

    @property
    def holds(self) -> tuple[Target, ...]:
        """The targets that this player is being offered or is hunting."""
        if self.doing is None:
            return ()
        return self.doing.targets if isinstance(self.doing, Choosing) else (self.doing.target,)


# How far a room has come


class Game(Struct, frozen=True):
    """`started_at_s` moves on by any time for which the game's clock has stood still."""

    id: str
    pack: str
    started_at_s: float


class Lobby(_State, frozen=True):
    lobby: str
    overflow_of: int | None = None  # The full room that had no seat for this one's first player.


class FirstChoice(_State, frozen=True):
    game: Game
    pick_at_s: float


class Search(_State, frozen=True):
    game: Game


class SuddenDeath(_State, frozen=True):
    game: Game
    redraw_at_s: float


class Pause(_State, frozen=True):
    game: Game
    since_s: float


class Over(_State, frozen=True):
    """`ranking` stays as it was at the end, while the room's players drift away."""

    game: Game
    ending: Ending
    ranking: tuple[Player, ...]
    winners: tuple[str, ...]
    sudden_death: bool
    rematch: str | None = None  # The room to which a rematch leads.
    duration_s: float = 0.0


InPlay = FirstChoice | Search | SuddenDeath | Pause


class Room(Struct, frozen=True):
    """A room with no players is closed. One with no `packs` plays on whichever board is active."""

    id: str
    number: int
    phase: Lobby | FirstChoice | Search | SuddenDeath | Pause | Over
    players: tuple[Player, ...]
    pressed_at_s: float
    asking: bool = False  # "Still playing?"
    gone: tuple[Player, ...] = ()  # The last to go out of its game, with those who went just before.
    gone_at_s: float = 0.0
    rules: Ruleset = RACE
    packs: tuple[str, ...] = ()
    round: int | None = None
    departed: tuple[Player, ...] = ()  # Have left a team or a round, in which their finds still count.

    @property
    def counted(self) -> tuple[Player, ...]:
        """All whose scores count."""
        return self.phase.ranking if isinstance(self.phase, Over) else self.players + self.departed

    @property
    def everyone(self) -> tuple[Player, ...]:
        """All whom its result may name."""
        return *self.gone, *self.players, *self.counted

    @property
    def packs_held(self) -> tuple[str, ...]:
        """Those that it cannot do without."""
        return self.packs if isinstance(self.phase, Lobby) else (self.phase.game.pack, *self.packs)

    def pack(self, world: World, player: Player | None = None) -> str:
        """That player's board, or else the room's first."""
        return (player and player.pack) or (*self.packs_held, world.active_pack)[0]

    def elapsed_s(self, world: World) -> float:
        match self.phase:
            case Lobby():
                return 0.0
            case Over(duration_s=duration_s):
                return duration_s
        until_s = self.phase.since_s if isinstance(self.phase, Pause) else world.now_s
        elapsed_s = max(0.0, round(until_s - self.phase.game.started_at_s, 3))  # Damage can lose the clock.
        return min(elapsed_s, self.rules.time_limit_s or math.inf)

    def player(self, unit: str) -> Player:
        return next(player for player in self.players if player.unit == unit)

    def with_player(self, new: Player) -> Self:
        return replace(self, players=tuple(new if old.unit == new.unit else old for old in self.players))

    def without(self, unit: str) -> Self:
        return replace(self, players=tuple(player for player in self.players if player.unit != unit))
