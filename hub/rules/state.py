"""A room as frozen data. Each state carries only what is true in it, and every time is game time.

These classes are also the stored snapshot, so a field may be added, with a default, but never renamed.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from random import Random
from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from formats.game import PLAYABLE_MINIMUM, POINTS, Difficulty
from formats.pack import Pack


class Target(Struct, frozen=True):
    id: str
    name: str
    difficulty: Difficulty


class Board(Struct, frozen=True):
    """What the rules know of a pack. `off` are the targets that the operator has switched off."""

    pack: str
    name: str
    targets: tuple[Target, ...]
    off: frozenset[str] = frozenset()

    @classmethod
    def of(cls, pack: Pack) -> Self:
        return cls(
            pack.hash, pack.name, tuple(Target(t.id, t.name, t.difficulty) for t in pack.targets.values())
        )

    def pool(self, difficulty: Difficulty) -> list[Target]:
        return [t for t in self.targets if t.difficulty is difficulty and t.id not in self.off]

    def lacks(self) -> dict[Difficulty, int]:
        """How many more targets of each difficulty it needs to be playable."""
        short = {kind: least - len(self.pool(kind)) for kind, least in PLAYABLE_MINIMUM.items()}
        return {kind: count for kind, count in short.items() if count > 0}


@dataclass(slots=True)
class World:
    """All that a rule may consult beyond its own room."""

    now_s: float
    random: Random
    boards: Mapping[str, Board]
    active_pack: str
    hints_allowed: bool = True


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

    @property
    def score(self) -> int:
        return sum(POINTS[find.difficulty] for find in self.finds)

    @property
    def holds(self) -> tuple[Target, ...]:
        """The targets that this player is being offered or is hunting."""
        if self.doing is None:
            return ()
        return self.doing.targets if isinstance(self.doing, Choosing) else (self.doing.target,)


# How far a room has come


class Game(Struct, frozen=True):
    id: str
    pack: str
    started_at_s: float


class Lobby(_State, frozen=True):
    lobby: str


class FirstChoice(_State, frozen=True):
    game: Game
    pick_at_s: float


class Search(_State, frozen=True):
    game: Game


class SuddenDeath(_State, frozen=True):
    game: Game
    redraw_at_s: float


class Ending(StrEnum):
    POINTS = "points"
    SUDDEN_DEATH = "sudden_death"
    LAST_ONE = "last_one"  # The others left, were removed or forfeited.
    IDLE = "idle"
    STOPPED = "stopped"  # By the operator.
    INTERRUPTED = "interrupted"  # Several players went together.


class Over(_State, frozen=True):
    """`ranking` stays as it was at the end, while the room's players drift away."""

    game: Game
    ending: Ending
    ranking: tuple[Player, ...]
    winner: str | None
    sudden_death: bool
    rematch: str | None = None  # The room to which a rematch leads.


InPlay = FirstChoice | Search | SuddenDeath


class Room(Struct, frozen=True):
    """A room with no players is closed."""

    id: str
    number: int
    phase: Lobby | FirstChoice | Search | SuddenDeath | Over
    players: tuple[Player, ...]
    pressed_at_s: float
    asking: bool = False  # "Still playing?"
    gone: tuple[Player, ...] = ()  # The last to go out of its game, with those who went just before.
    gone_at_s: float = 0.0

    @property
    def everyone(self) -> tuple[Player, ...]:
        """All whom its result may name."""
        return *self.gone, *self.players, *(self.phase.ranking if isinstance(self.phase, Over) else ())

    def player(self, unit: str) -> Player:
        return next(player for player in self.players if player.unit == unit)

    def with_player(self, new: Player) -> Self:
        return replace(self, players=tuple(new if old.unit == new.unit else old for old in self.players))

    def without(self, unit: str) -> Self:
        return replace(self, players=tuple(player for player in self.players if player.unit != unit))
