"""Printing the base in tiles. Its marks lie under the solids or on its bare rim, but for the turn marks."""

from collections.abc import Iterator, Sequence

from formats.phrase import Text, joined, phrase
from studio.printing import flat
from studio.printing.flat import Move, Points
from studio.printing.nets import floor_labels, floor_loop, letter
from studio.printing.paintwork import Paint, Paintwork
from studio.printing.paper import BLEED_MM, HEIGHT_MM, WIDTH_MM
from studio.printing.plan import Tile
from studio.printing.sheet import CENTRE, GREY, INK, MID_GREY, PALE, SMALL, WHITE, Pen, Sheet, Type
from studio.printing.turn_marks import TurnMarks, draw_marks
from studio.scene import Face, Scene, Solid

# Each side of the base, and the way out through it on a plan with north up.
SIDES = {"north": -1j, "east": 1 + 0j, "south": 1j, "west": -1 + 0j}
SIDE_NAMES = {
    "north": phrase("NORTH"),
    "east": phrase("EAST"),
    "south": phrase("SOUTH"),
    "west": phrase("WEST"),
}
RIM_LINE_MM = 3.2  # A board leaves its outer 6 mm bare.
_CUT = Pen(INK, 0.25)
_RIM_TYPE = Type(2.8, colour=GREY)


def tile_placement(tile: Tile) -> Move:
    """From the base's flat coordinates to the tile's page."""
    return Move(1, (complex(WIDTH_MM, HEIGHT_MM) - tile.size) / 2 - flat.low_corner(tile.outline))


def draw_tiles(
    sheet: Sheet, tiles: Sequence[Tile], scene: Scene, paint: Paint, marks: TurnMarks, name: Text
) -> Iterator[None]:
    """Yields after each page. `name` goes round the rim."""
    paintwork = Paintwork(scene.base, paint)
    for tile in tiles:
        move = tile_placement(tile)
        outline = move(tile.outline)
        half_line = complex(_CUT.width_mm, _CUT.width_mm) / 2
        with sheet.page(phrase("Base tile {number}", number=tile.page), ruler=True):
            paintwork.patch(move, outline).print_within(sheet, flat.grown(outline, BLEED_MM))
            sheet.shape(flat.rectangle(outline[3] - half_line, tile.size + 2 * half_line), pen=_CUT)
            with sheet.clipped(outline):
                draw_marks(sheet, scene.base, scene, marks, move)
                for solid in scene.solids:
                    _draw_place(sheet, solid, scene.base, move)
                _draw_rim(sheet, scene, move, name)
            _draw_margins(sheet, tile, tiles, outline)
        yield


def _draw_place(sheet: Sheet, solid: Solid, base: Face, move: Move) -> None:
    """Exactly the solid's foot, and pale, so that a sliver left showing does no harm."""
    on_page = move(flat.points_of(base.to_flat(solid.vertices_mm)))
    labels, loop = floor_labels(solid), floor_loop(solid)
    with sheet.clipped(on_page[loop]):
        sheet.shape(on_page[loop], PALE, Pen(MID_GREY, 0.6))
    sheet.text(complex(on_page[loop].mean()), letter(solid), Type(12, True, MID_GREY), align=CENTRE)
    for edge, label in labels.items():
        ends = on_page[list(edge)]
        along = flat.direction(ends)
        sheet.text(complex(ends.mean()) - 4.5j * along, label, Type(3.2, True), align=CENTRE, along=along)


def _draw_rim(sheet: Sheet, scene: Scene, move: Move, name: Text) -> None:
    """The middle of each side, from which the answer key measures, and the board's id to the left of it."""
    centre = move.shift + complex(*scene.base.size_mm) / 2
    for side, outward in SIDES.items():
        along, middle = outward / 1j, centre + outward * (scene.side_mm / 2 - RIM_LINE_MM)
        sheet.text(middle, f"| {sheet.language(SIDE_NAMES[side])} |", _RIM_TYPE, align=CENTRE, along=along)
        sheet.text(middle - along * scene.side_mm / 3, name, _RIM_TYPE, align=CENTRE, along=along)


def _draw_margins(sheet: Sheet, tile: Tile, tiles: Sequence[Tile], outline: Points) -> None:
    """Beside the tile: which one joins it on each hand, and a small plan of them all."""
    middle, room = complex(outline.mean()), (complex(WIDTH_MM, HEIGHT_MM) - tile.size) / 2
    is_tall = room.imag < room.real  # Then there is no room above or below it.
    for hand in (-1, 1) if is_tall else (-1, 1, -1j, 1j):
        step = hand * (tile.size.imag if hand.imag else tile.size.real)
        beside = [t for t in tiles if abs(t.corner - tile.corner - step) < 1]
        joins = (
            phrase("Tile {number} joins this edge.", number=beside[0].page)
            if beside
            else phrase("Outer edge of the board.")
        )
        words = joined(" ", [joins, phrase("Cut along the inside of the thin black line.")])
        at, along = middle + step / 2 + 3.2 * hand, 1 if hand.imag else -1j
        sheet.text(at, words, SMALL, align=CENTRE, along=along)
    scale = (11 if is_tall else 20) / max((t.corner + t.size).real for t in tiles)
    for other in tiles:
        corner, size = 0.5 + 2j + other.corner * scale, other.size * scale
        sheet.shape(flat.rectangle(corner, size), INK if other is tile else WHITE, Pen(GREY, 0.15))
        colour = WHITE if other is tile else GREY
        sheet.text(corner + size / 2, str(other.page), Type(2.6, True, colour), align=CENTRE)
