"""The operator's changes to the boards, each from one `Options` to the next or refused with the reason."""

from collections.abc import Collection

from msgspec.structs import replace

from formats.errors import GazeError
from formats.game import PLAYABLE_MINIMUM
from hub.core.store import Options
from hub.rules.state import Board

MAX_BOARDS = 13  # Two of them built in.
_MINIMUM = ", ".join(f"{least} {kind}" for kind, least in PLAYABLE_MINIMUM.items())


def require_playable(board: Board) -> Board:
    if lacks := board.lacks():
        missing = " and ".join(f"{count} more {kind}" for kind, count in lacks.items())
        raise GazeError(f"The board {board.name!r} needs {missing}: a playable one has at least {_MINIMUM}.")
    return board


def add(options: Options, board: Board) -> Options:
    """A board that is already here keeps its switches."""
    if board.pack in options.boards:
        return options
    if len(options.boards) >= MAX_BOARDS:
        raise GazeError(f"The hub holds at most {MAX_BOARDS} boards. Remove one first.")
    return with_board(options, require_playable(board))


def activate(options: Options, pack: str, own_pack: str) -> Options:
    """The hub's own board is not named by its hash, which another release may change."""
    return replace(options, active_pack=None if _known(options, pack).pack == own_pack else pack)


def remove(options: Options, pack: str, needed: Collection[str]) -> Options:
    if _known(options, pack).pack in needed:
        raise GazeError("That board is built in, active, or being played on, so it cannot be removed.")
    boards = {other: board for other, board in options.boards.items() if other != pack}
    return replace(options, boards=boards, checks={p: c for p, c in options.checks.items() if p != pack})


def switch(options: Options, pack: str, target_id: str, on: bool) -> Options:
    board = _known(options, pack)
    target = next((target for target in board.targets if target.id == target_id), None)
    if target is None:
        raise GazeError(f"The board {board.name!r} has no such target.")
    board = replace(board, off=board.off - {target_id} if on else board.off | {target_id})
    if board.lacks():
        least = PLAYABLE_MINIMUM[target.difficulty]
        raise GazeError(
            f"{target.name} must stay on: a game needs at least {least} {target.difficulty} targets."
        )
    return with_board(options, board)


def restore(options: Options, backup: Options) -> Options:
    """Boards added since the backup stay, since games may be running on them."""
    for board in backup.boards.values():
        require_playable(board)
    if len(both := options.boards | backup.boards) > MAX_BOARDS + 1:  # The built-in one may be another.
        raise GazeError(
            f"The hub holds at most {MAX_BOARDS} boards. Remove some before restoring that backup."
        )
    return replace(backup, boards=both, checks=options.checks | backup.checks)


def with_board(options: Options, board: Board) -> Options:
    return replace(options, boards={**options.boards, board.pack: board})


def _known(options: Options, pack: str) -> Board:
    if pack not in options.boards:
        raise GazeError("That board is not on this hub.")
    return options.boards[pack]
