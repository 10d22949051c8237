"""What goes on which page. It depends on the geometry alone, and not on the paper."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from studio.printing.nets import Piece, unfold
from studio.printing.packing import nest
from studio.printing.paper import BLEED_MM, HEIGHT_MM, WIDTH_MM
from studio.scene import Solid

MAX_PAGES = 24
_FRONT_PAGES = 2  # The parts list and the assembly steps.
_BACK_PAGES = 2  # The rule sheet and the answer key.
_LARGEST_BASE_MM = 480.0
_TILE_MARGIN_MM = 12.0  # Each side of a tile, for its neighbours' numbers.
# Whole nets fold most truly, but smaller pieces nest better. These are tried in turn until the pages suffice.
_PIECE_PAGE_SHARES = (1.0, 0.6, 0.4, 0.25)


@dataclass(frozen=True)
class Tile:
    """A rectangle of the base. `corner` is its top left, from the base's own as seen from the south."""

    page: int
    corner: complex
    size: complex


@dataclass(frozen=True, eq=False)
class Plan:
    tiles: tuple[Tile, ...]
    nets: dict[int, tuple[Piece, ...]]  # By page number.

    @property
    def page_count(self) -> int:
        return _FRONT_PAGES + len(self.tiles) + len(self.nets) + _BACK_PAGES

    def pieces_of(self, solid: Solid) -> list[tuple[int, Piece]]:
        return [(page, p) for page, pieces in self.nets.items() for p in pieces if p.solid == solid.name]


def page_count(solids: Sequence[Solid], side_mm: float = _LARGEST_BASE_MM) -> int:
    """How many pages `write_board_pdf` will take, on either paper."""
    return plan_pages(tuple(solids), side_mm).page_count


@lru_cache(maxsize=1)  # A build asks for the count and then for the pages, of the same solids.
def plan_pages(solids: tuple[Solid, ...], side_mm: float) -> Plan:
    tiles = _tiles(side_mm)
    plans = []
    for share in _PIECE_PAGE_SHARES:
        pages = nest(piece for solid in solids for piece in unfold(solid, share))
        plans.append(Plan(tiles, dict(enumerate(pages, start=tiles[-1].page + 1))))
        if plans[-1].page_count <= MAX_PAGES:
            break
    return min(plans, key=lambda plan: plan.page_count)


def _tiles(side_mm: float) -> tuple[Tile, ...]:
    columns = math.ceil(side_mm / (WIDTH_MM - 2 * _TILE_MARGIN_MM))
    rows = math.ceil(side_mm / (HEIGHT_MM - 2 * BLEED_MM))
    size = complex(side_mm / columns, side_mm / rows)
    corners = (
        complex(column * size.real, row * size.imag) for row in range(rows) for column in range(columns)
    )
    return tuple(Tile(page, corner, size) for page, corner in enumerate(corners, start=_FRONT_PAGES + 1))
