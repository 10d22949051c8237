"""Spreading pictures over as many boards as they need. No lot is drawn, so the studio can show it first."""

import math
from collections.abc import Sequence
from functools import partial

from formats.errors import GazeError
from formats.phrase import phrase
from studio.board.brief import Brief
from studio.board.selection import TARGETS, Lot, holds, playable_lot
from studio.intake.folders import ImageFile
from studio.printing import Size


def boards_for(files: Sequence[ImageFile], size: Size) -> int:
    return max(1, math.ceil(len(files) / TARGETS[size]), *(file.board or 0 for file in files))


def share(files: Sequence[ImageFile], brief: Brief) -> list[Lot]:
    """Pinned pictures go where they are told. The others even out each difficulty, and then the numbers."""
    most, count = TARGETS[brief.size], boards_for(files, brief.size)
    boards = [[file for file in files if file.board == number] for number in range(1, count + 1)]
    for number, pinned in enumerate(boards, start=1):
        if len(pinned) > most:
            raise GazeError(
                phrase(
                    "{holds}, and more than that are pinned to board {number}.",
                    holds=holds(brief.size),
                    number=number,
                )
            )
    for file in sorted((file for file in files if not file.board), key=lambda file: not file.difficulty):
        min((board for board in boards if len(board) < most), key=partial(_crowding, file)).append(file)
    if files and [] in boards:
        raise GazeError(
            phrase(
                "A picture is pinned to board {last}, which leaves none for board {number}.",
                last=count,
                number=boards.index([]) + 1,
            )
        )
    return [playable_lot(sorted(board, key=lambda file: file.id), brief) for board in boards]


def _crowding(file: ImageFile, board: list[ImageFile]) -> tuple[int, int]:
    alike = sum(other.difficulty is file.difficulty for other in board) if file.difficulty else 0
    return alike, len(board)
