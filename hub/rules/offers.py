"""Which targets a player is given. In a race, a playable board always has one left of each difficulty."""

from collections import Counter
from collections.abc import Sequence
from itertools import product
from random import Random

from formats.game import MAX_PLAYERS, Difficulty, Mode
from hub.rules.state import Board, Hunting, Player, Room, Target, World

# Viewpoints are about 0.3 m from the board's centre and their players 0.6 m, where this is a child's width.
ELBOW_ROOM_DEG = 30


def draw_offer(room: Room, player: Player, abandoned: str | None, world: World) -> tuple[Target, ...]:
    """One target of each difficulty that has any left."""
    board, recent = world.boards[room.pack(world, player)], world.slate(player.unit).recent
    others = [other for other in room.players if other.unit != player.unit and other.pack == player.pack]
    held = {target.id for other in others for target in other.holds}
    found_by_others = {target.id for other in others for target in other.finds}

    def objections(target: Target) -> tuple[float, ...]:
        """The gravest first, so that the last gives way first as the pool runs short."""
        freshness = len(recent) - recent.index(target.id) if target.id in recent else 0
        if room.rules.mode is Mode.ROUND:
            return target.id == abandoned, _crowd_at(target, board, others), freshness
        return target.id == abandoned, target.id in held, target.id in found_by_others, freshness

    left = left_to_find(room, player, world)
    world.random.shuffle(left)
    pools = ([target for target in left if target.difficulty is kind] for kind in Difficulty)
    return tuple(min(pool, key=objections) for pool in pools if pool)


def left_to_find(room: Room, player: Player, world: World) -> list[Target]:
    """A team shares its finds. In a round, whoever has found the whole board goes round it again."""
    board = world.boards[room.pack(world, player)]
    finders = room.counted if room.rules.mode is Mode.TOGETHER else (player,)
    times = Counter(find.id for finder in finders for find in finder.finds)
    on = [target for target in board.targets if target.id not in board.off]
    lap = min(times[target.id] for target in on) if room.rules.mode is Mode.ROUND else 0
    return [target for target in on if times[target.id] == lap]


def _crowd_at(target: Target, board: Board, others: Sequence[Player]) -> float:
    """How many will stand at its viewpoint or beside it. One who is choosing may go to any of three."""
    bearings = board.bearings_deg

    def nearness(other: Target) -> float:
        if other.id == target.id:
            return 1.0
        if target.id not in bearings or other.id not in bearings:
            return 0.0
        apart_deg = abs((bearings[target.id] - bearings[other.id] + 180) % 360 - 180)
        return 0.5 if apart_deg < ELBOW_ROOM_DEG else 0.0

    return round(sum(sum(map(nearness, holds)) / len(holds) for one in others if (holds := one.holds)), 3)


def draw_mediums(
    board: Board, contenders: Sequence[Player], random: Random, keeping: Sequence[Target] = ()
) -> tuple[Target, ...]:
    """A medium for each contender, different from each other's and from `keeping` wherever that can be."""
    # With as many candidates as there are players, one is sure to be free, so more cannot help.
    pools = [_mediums_for(board, contender, random)[:MAX_PLAYERS] for contender in contenders]
    return max(product(*pools), key=lambda mediums: len({*mediums, *keeping}))


def _mediums_for(board: Board, contender: Player, random: Random) -> list[Target]:
    """Those not yet tried. With none left, the present one stays, unless it has been switched off."""
    unfound = _unfound(board, Difficulty.MEDIUM, contender, random)
    new = [target for target in unfound if target.id not in contender.tried]
    present = contender.doing.target if isinstance(contender.doing, Hunting) else None
    return new or [target for target in unfound if target == present] or unfound


def _unfound(board: Board, difficulty: Difficulty, player: Player, random: Random) -> list[Target]:
    pool = [target for target in board.pool(difficulty) if target not in player.finds]
    random.shuffle(pool)
    return pool
