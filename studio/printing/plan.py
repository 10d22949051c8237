"""What goes on which page. It depends on the geometry alone, and not on the paper."""

import math
from dataclasses import dataclass
from functools import lru_cache

from formats.geometry import BLEED_MM as TEXTURE_BLEED_MM
from formats.phrase import Phrase, phrase, plural
from studio.printing import flat
from studio.printing.flat import Points
from studio.printing.nets import Piece, letter, unfold
from studio.printing.packing import nest
from studio.printing.paper import BLEED_MM, HEIGHT_MM, WIDTH_MM
from studio.printing.size import Size
from studio.scene import Solid

_FRONT_PAGES = 2  # The parts list and the assembly steps.
_BACK_PAGES = 2  # The rule sheet and the answer key.
# To cut out and score a sheet, and to fold and glue a joint. Estimates: nobody has been timed.
_MINUTES = {Size.QUICK: (3, 1), Size.CLASSIC: (6, 2)}
_TILE_MARGIN_MM = 5.0  # Each side of a tile, for its neighbours' numbers.
# Whole nets fold most truly, but smaller pieces nest better. These are tried in turn until the pages suffice.
_PIECE_PAGE_SHARES = (1.0, 0.6, 0.4, 0.25)


@dataclass(frozen=True)
class Tile:
    """A rectangle of the base. `corner` is its top left, from the base's own as seen from the south."""

    page: int
    corner: complex
    size: complex

    @property
    def outline(self) -> Points:
        """In the base's flat coordinates."""
        return flat.rectangle(self.corner + complex(TEXTURE_BLEED_MM, TEXTURE_BLEED_MM), self.size)


@dataclass(frozen=True, eq=False)
class Plan:
    size: Size
    tiles: tuple[Tile, ...]
    nets: dict[int, tuple[Piece, ...]]  # By page number.

    @property
    def page_count(self) -> int:
        return _FRONT_PAGES + self.sheets + _BACK_PAGES

    @property
    def sheets(self) -> int:
        """Of card."""
        return len(self.tiles) + len(self.nets)

    @property
    def pieces(self) -> list[Piece]:
        return [piece for pieces in self.nets.values() for piece in pieces]

    @property
    def joints(self) -> int:
        """The tabs to glue."""
        return sum(len(piece.tabs) for piece in self.pieces)

    @property
    def minutes(self) -> int:
        """About how long one adult takes, to the half hour above."""
        a_sheet, a_joint = _MINUTES[self.size]
        return 30 * math.ceil((a_sheet * self.sheets + a_joint * self.joints) / 30)

    @property
    def effort(self) -> Phrase:
        return phrase(
            "{sheets}, {joints}, and about {time}",
            sheets=plural("{count} sheet of card", "{count} sheets of card", self.sheets),
            joints=plural("{count} joint to glue", "{count} joints to glue", self.joints),
            time=self._time,
        )

    @property
    def _time(self) -> Phrase:
        hours, minutes = divmod(self.minutes, 60)
        if not hours:
            return phrase("half an hour")
        if minutes:
            return plural("{count} hour and a half", "{count} and a half hours", hours)
        return plural("{count} hour", "{count} hours", hours)

    @property
    def fits(self) -> bool:
        """Whether it keeps the promises of its size. Each solid of a quick board is one piece."""
        is_whole = len(self.pieces) == len({piece.solid for piece in self.pieces})
        return self.page_count <= self.size.max_pages and (is_whole or self.size is not Size.QUICK)

    def pieces_of(self, solid: Solid) -> list[tuple[int, Piece]]:
        return [(page, p) for page, pieces in self.nets.items() for p in pieces if p.solid == letter(solid)]


@lru_cache(maxsize=1)  # A build asks for the count and then for the pages, of the same solids.
def plan_pages(solids: tuple[Solid, ...], side_mm: float) -> Plan:
    tiles, size = _tiles(side_mm), Size.of(side_mm)
    plans = []
    for share in _PIECE_PAGE_SHARES:
        pages = nest(piece for solid in solids for piece in unfold(solid, share, size.tab_mm))
        plans.append(Plan(size, tiles, dict(enumerate(pages, start=tiles[-1].page + 1))))
        if plans[-1].page_count <= size.max_pages:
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
