"""Which targets a player is given. A playable board always has one left that they have not found."""

from collections.abc import Sequence
from itertools import product
from random import Random

from formats.game import MAX_PLAYERS, Difficulty
from hub.rules.state import Board, Hunting, Player, Target


def draw_offer(
    board: Board, player: Player, rivals: Sequence[Player], abandoned: str | None, random: Random
) -> tuple[Target, ...]:
    """One target of each difficulty, never one that this player has found."""
    held = {target.id for rival in rivals for target in rival.holds}
    found_by_rivals = {target.id for rival in rivals for target in rival.finds}

    def objections(target: Target) -> tuple[bool, ...]:
        """The gravest first, so that the last gives way first as the pool runs short."""
        return target.id == abandoned, target.id in held, target.id in found_by_rivals

    return tuple(min(_unfound(board, kind, player, random), key=objections) for kind in Difficulty)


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
