"""What the hub remembers of games that are over: their results, and how each target fared."""

from collections.abc import Iterator
from typing import Annotated, Self

from msgspec import Meta, Struct
from msgspec.structs import replace

from formats.game import Colour, Difficulty
from formats.messages import Count
from hub.core.names import Renaming
from hub.core.roster import Roster
from hub.rules.state import Board, Choosing, Ending, Hunting, InPlay, Over, Room

MAX_GAME_BYTES = 8 << 10  # As JSON. Four players with the longest names and ids take a third of it.
MAX_TALLIES = 10_000

Duration = Annotated[float, Meta(ge=0, le=1e12)]
UnixTime = Annotated[float, Meta(ge=0, le=2**33)]


class Standing(Struct, frozen=True):
    unit: str
    name: str
    colour: Colour
    score: Count
    shots: Count
    finds: tuple[str, ...]
    typed: bool = False


class GameRecord(Struct, frozen=True):
    """`standings` are ranked. A game without a winner is unfinished.

    A Pi has no clock, so `ended_unix_s` is None until an operator's browser tells the date. `epoch` and
    `uptime_s` then place the games that ended earlier in the same run of the hub.
    """

    id: str
    pack: str
    board: str
    ending: Ending
    winner: str | None
    sudden_death: bool
    standings: tuple[Standing, ...]
    duration_s: Duration
    epoch: str
    uptime_s: float
    ended_unix_s: UnixTime | None = None

    def renamed(self, renaming: Renaming) -> Self:
        if not any(renaming.concerns(standing.unit, standing) for standing in self.standings):
            return self
        renamed = renaming.applied({standing.unit: standing for standing in self.standings})
        return replace(self, standings=tuple(renamed.values()))


class TargetTally(Struct, frozen=True):
    """Sums over the hunts of one target. `find_s` is the time that all its finds took together."""

    pack: str
    target: str
    board: str
    name: str
    difficulty: Difficulty
    hunts: Count
    finds: Count
    find_s: Duration
    misses: Count
    abandons: Count


def standings(over: Over, roster: Roster) -> tuple[Standing, ...]:
    return tuple(
        Standing(
            p.unit, known.name, known.colour, p.score, p.shots, tuple(f.id for f in p.finds), known.typed
        )
        for p in over.ranking
        for known in [roster.known(p.unit)]
    )


def hunts_ended(before: Room, after: Room, board: Board, now_s: float) -> Iterator[TargetTally]:
    """A tally of one for each hunt that a single transition has brought to an end."""
    assert isinstance(before.phase, InPlay)
    players = {player.unit: player for player in after.players}
    for was in before.players:
        hunt, player = was.doing, players.get(was.unit)
        doing = player.doing if player else None
        if not isinstance(hunt, Hunting) or (isinstance(doing, Hunting) and doing.hunt == hunt.hunt):
            continue
        found = player is not None and player.shots > was.shots  # A miss would not have ended the hunt.
        yield TargetTally(
            board.pack,
            hunt.target.id,
            board.name,
            hunt.target.name,
            hunt.target.difficulty,
            hunts=1,
            finds=int(found),
            find_s=now_s - hunt.since_s if found else 0.0,
            misses=hunt.misses,
            abandons=int(isinstance(doing, Choosing) and doing.abandoned is not None),
        )
