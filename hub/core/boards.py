"""The operator's changes to the boards, each from one `Options` to the next or refused with the reason."""

from collections.abc import Collection

from msgspec.structs import replace

from formats.errors import GazeError
from formats.game import DIFFICULTY_WORDS, PLAYABLE_MINIMUM
from formats.phrase import joined, phrase, picture_name, with_and
from hub.core.store import Options
from hub.rules.state import Board

MAX_BOARDS = 13  # Two of them built in.
_MINIMUM = joined(
    ", ", (joined(" ", (least, DIFFICULTY_WORDS[kind])) for kind, least in PLAYABLE_MINIMUM.items())
)


def require_playable(board: Board) -> Board:
    if lacks := board.lacks():
        more = (
            phrase("{number} more {kind}", number=n, kind=DIFFICULTY_WORDS[kind]) for kind, n in lacks.items()
        )
        missing = with_and(more)
        raise GazeError(
            phrase(
                "The board {name!r} needs {missing}: a playable one has at least {least}.",
                name=board.name,
                missing=missing,
                least=_MINIMUM,
            )
        )
    return board


def add(options: Options, board: Board) -> Options:
    if board.pack not in options.boards and len(options.boards) >= MAX_BOARDS:
        raise GazeError(phrase("The hub holds at most {most} boards. Remove one first.", most=MAX_BOARDS))
    return take_in(options, require_playable(board))


def take_in(options: Options, board: Board) -> Options:
    """A board that is already here keeps its switches. Release 1.1.0 stored it without its bearings."""
    return with_board(
        options, replace(options.boards.get(board.pack, board), bearings_deg=board.bearings_deg)
    )


def activate(options: Options, pack: str, own_pack: str) -> Options:
    """The hub's own board is not named by its hash, which another release may change."""
    return replace(options, active_pack=None if known(options, pack).pack == own_pack else pack)


def set_out(options: Options, pack: str, out: bool) -> Options:
    known(options, pack)
    others = tuple(other for other in options.also_out if other != pack)
    return replace(options, also_out=(*others, pack) if out else others)


def remove(options: Options, pack: str, needed: Collection[str]) -> Options:
    if known(options, pack).pack in needed:
        raise GazeError(
            phrase("That board is built in, active, or being played on, so it cannot be removed.")
        )
    options = set_out(options, pack, False)
    boards = {other: board for other, board in options.boards.items() if other != pack}
    return replace(options, boards=boards, checks={p: c for p, c in options.checks.items() if p != pack})


def switch(options: Options, pack: str, target_id: str, on: bool) -> Options:
    board = known(options, pack)
    target = next((target for target in board.targets if target.id == target_id), None)
    if target is None:
        raise GazeError(phrase("The board {name!r} has no such target.", name=board.name))
    board = replace(board, off=board.off - {target_id} if on else board.off | {target_id})
    if board.lacks():
        least = PLAYABLE_MINIMUM[target.difficulty]
        raise GazeError(
            phrase(
                "{name} must stay on: a game needs at least {least} {kind} targets.",
                name=picture_name(target.name),
                least=least,
                kind=DIFFICULTY_WORDS[target.difficulty],
            )
        )
    return with_board(options, board)


def restore(options: Options, backup: Options) -> Options:
    """Boards added since the backup stay, since games may be running on them."""
    for board in backup.boards.values():
        require_playable(board)
    if len(both := options.boards | backup.boards) > MAX_BOARDS + 1:  # The built-in one may be another.
        raise GazeError(
            phrase(
                "The hub holds at most {most} boards. Remove some before restoring that backup.",
                most=MAX_BOARDS,
            )
        )
    return replace(backup, boards=both, checks=options.checks | backup.checks)


def with_board(options: Options, board: Board) -> Options:
    return replace(options, boards={**options.boards, board.pack: board})


def known(options: Options, pack: str) -> Board:
    if pack not in options.boards:
        raise GazeError(phrase("That board is not on this hub."))
    return options.boards[pack]
