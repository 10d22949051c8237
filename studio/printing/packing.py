"""Nesting pieces on pages: largest first, each as high up on the first page as it will go."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import cv2
import numpy as np

from studio.printing import flat
from studio.printing.flat import Move
from studio.printing.nets import TURNS, Piece, fits_page
from studio.printing.paper import BLEED_MM, HEIGHT_MM, WIDTH_MM
from studio.scene.arrays import Pixels

_CELL_MM = 2.0
_GRID = round((HEIGHT_MM - 2 * BLEED_MM) / _CELL_MM), round((WIDTH_MM - 2 * BLEED_MM) / _CELL_MM)
_GAP_CELLS = 3  # Leaves at least 4 mm between two pieces, whichever way their corners were rounded.
_GAP = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * _GAP_CELLS + 1,) * 2)
_SECTORS = 12


@dataclass(frozen=True, eq=False)
class _Stencil:
    """The cells that a piece covers after `move`, which turns it and brings it to the origin."""

    move: Move
    cells: Pixels


@dataclass(eq=False)
class _Page:
    pieces: list[Piece] = field(default_factory=list)
    taken: Pixels = field(default_factory=lambda: np.zeros(_GRID, np.uint8))

    def add(self, piece: Piece, stencils: list[_Stencil]) -> bool:
        if self.taken.size - self.taken.sum() < stencils[0].cells.sum():
            return False
        places = [place for stencil in stencils for place in self._highest_place(stencil)]
        if not places:
            return False
        row, column, stencil = min(places, key=lambda place: (place[0] + len(place[2].cells), place[1]))
        covered = np.zeros_like(self.taken)
        covered[row:, column:][: stencil.cells.shape[0], : stencil.cells.shape[1]] = stencil.cells
        self.taken |= cv2.dilate(covered, _GAP)
        corner = complex(column, row) * _CELL_MM + complex(BLEED_MM, BLEED_MM)
        self.pieces.append(piece.moved(Move(stencil.move.turn, stencil.move.shift + corner)))
        return True

    def _highest_place(self, stencil: _Stencil) -> Iterator[tuple[int, int, _Stencil]]:
        clashes = cv2.matchTemplate(self.taken, stencil.cells, cv2.TM_CCORR)
        for row, column in np.argwhere(clashes < 0.5)[:1].tolist():
            yield row, column, stencil


def nest(pieces: Iterable[Piece]) -> list[tuple[Piece, ...]]:
    """The pieces of each page, moved to where they lie on it. Pages come in the order of their solids."""
    pages: list[_Page] = []
    stencilled = [(piece, _stencils(piece)) for piece in pieces]
    for piece, stencils in sorted(stencilled, key=lambda pair: -int(pair[1][0].cells.sum())):
        # A page that already has part of this solid is tried first, so that a reprint takes fewer pages.
        nearest = sorted(pages, key=lambda page: all(other.solid != piece.solid for other in page.pieces))
        if not any(page.add(piece, stencils) for page in nearest):
            pages.append(_Page())
            pages[-1].add(piece, stencils)
    return sorted(
        (tuple(page.pieces) for page in pages), key=lambda page: sorted(p.solid.upper() for p in page)
    )


def _stencils(piece: Piece) -> list[_Stencil]:
    """In each sector of the circle, the turn that fits a page in the smallest box."""
    points = np.concatenate(piece.outlines)
    stencils = []
    for sector in np.split(TURNS, _SECTORS):
        if len(turns := sector[fits_page(points, sector)]):
            boxes = [flat.extent(points * turn) for turn in turns]
            best = int(np.argmin([round(box.real * box.imag) for box in boxes]))
            move = Move(turns[best], -flat.low_corner(points * turns[best]))
            cells = np.zeros(
                [math.ceil(mm / _CELL_MM) for mm in (boxes[best].imag, boxes[best].real)], np.uint8
            )
            for outline in piece.outlines:
                cv2.fillConvexPoly(cells, (flat.xy_of(move(outline)) // _CELL_MM).astype(np.int32), (1,))
            stencils.append(_Stencil(move, cells))
    return stencils
