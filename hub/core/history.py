"""What the hub remembers of games that are over: their results, and how each target fared."""

from collections.abc import Iterator
from typing import Annotated, Self

from msgspec import Meta, Struct
from msgspec.structs import replace

from formats.game import RACE, Colour, Difficulty, Ending, Level, Ruleset
from formats.messages import Count, Duration
from hub.core.names import Renaming
from hub.core.roster import Roster
from hub.rules import scores
from hub.rules.state import Choosing, Hunting, InPlay, Over, Room, World

MAX_GAME_BYTES = 512 << 10  # As JSON: a full round, with the most finds and the longest names and ids.
MAX_TALLIES = 10_000

UnixTime = Annotated[float, Meta(ge=0, le=2**33)]

Moment = tuple[str, float, float | None]  # The hub's epoch, its uptime, and the date if it is known.


class Standing(Struct, frozen=True):
    """Equals share a `rank`. Only a round has `board`, which is this player's, and their `total` so far."""

    unit: str
    name: str
    colour: Colour
    score: Count
    shots: Count
    finds: tuple[str, ...]
    typed: bool = False
    level: Level = Level.STANDARD
    rank: Count = 1
    board: str | None = None
    total: Count | None = None


class GameRecord(Struct, frozen=True):
    """`standings` are ranked. A team's score is `duration_s`. `board` is the first of a round's boards.

    A Pi may have no clock, so `ended_unix_s` is None until the hub has been told the date. `epoch` and
    `uptime_s` then place the games that ended earlier in the same run of the hub.
    """

    id: str
    pack: str
    board: str
    ending: Ending
    winners: tuple[str, ...]
    sudden_death: bool
    standings: tuple[Standing, ...]
    duration_s: Duration
    epoch: str
    uptime_s: float
    ended_unix_s: UnixTime | None = None
    rules: Ruleset = RACE
    round: Count | None = None

    @property
    def winner(self) -> str | None:
        """If there is exactly one."""
        return self.winners[0] if len(self.winners) == 1 else None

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


def record_of(room: Room, over: Over, roster: Roster, world: World, moment: Moment) -> GameRecord:
    ranks = scores.ranks(room)
    standings = tuple(
        Standing(
            player.unit,
            known.name,
            known.colour,
            player.score,
            player.shots,
            tuple(find.id for find in player.finds),
            known.typed,
            player.level,
            ranks[player.unit],
            world.boards[player.pack].name if player.pack else None,
            scores.total(room, player, world.series),
        )
        for player in over.ranking
        for known in [roster.known(player.unit)]
    )
    board = world.boards[over.game.pack]
    result = over.ending, over.winners, over.sudden_death, standings, over.duration_s
    return GameRecord(over.game.id, board.pack, board.name, *result, *moment, room.rules, room.round)


def hunts_ended(before: Room, after: Room, world: World) -> Iterator[TargetTally]:
    """A tally of one for each hunt that a single transition has brought to an end."""
    assert isinstance(before.phase, InPlay)
    players = {player.unit: player for player in after.players}
    for was in before.players:
        hunt, player = was.doing, players.get(was.unit)
        doing = player.doing if player else None
        if not isinstance(hunt, Hunting) or (isinstance(doing, Hunting) and doing.hunt == hunt.hunt):
            continue
        found = player is not None and player.shots > was.shots  # A miss would not have ended the hunt.
        board = world.boards[before.pack(world, was)]
        yield TargetTally(
            board.pack,
            hunt.target.id,
            board.name,
            hunt.target.name,
            hunt.target.difficulty,
            hunts=1,
            finds=int(found),
            find_s=world.now_s - hunt.since_s if found else 0.0,
            misses=hunt.misses,
            abandons=int(isinstance(doing, Choosing) and doing.abandoned is not None),
        )
