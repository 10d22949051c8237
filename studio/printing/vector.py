"""The board for a cutting machine: SVG in millimetres, with a layer for each tool."""

import base64
from collections.abc import Iterator, Mapping, Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import numpy as np

from studio.printing import flat
from studio.printing.base_pages import RIM_LINE_MM, SIDES
from studio.printing.flat import Move, Points
from studio.printing.nets import Edge, Piece, floor_labels, floor_loop
from studio.printing.paintwork import Paint, Paintwork, Patch
from studio.printing.paper import BLEED_MM, PX_PER_MM
from studio.printing.plan import Tile
from studio.printing.turn_marks import TurnMarks, marks_on
from studio.scene import Face, Scene

_MARGIN_MM = 5.0
_FINEST = 2.0  # Times a page's pixels. The saved pictures have no more detail than that shows.
_HAIRLINE = {"fill": "none", "stroke-width": "0.1"}
_LAYERS: dict[str, dict[str, str]] = {
    "artwork": {},
    "labels": {"font-family": "sans-serif", "text-anchor": "middle", "fill": "#5f5d6b"},
    "score": {**_HAIRLINE, "stroke": "#0000ff"},
    "cut": {**_HAIRLINE, "stroke": "#ff0000"},
}
_NAMESPACES = {
    "xmlns": "http://www.w3.org/2000/svg",
    "xmlns:xlink": "http://www.w3.org/1999/xlink",
    "xmlns:inkscape": "http://www.inkscape.org/namespaces/inkscape",
}


def artwork_dpi(scale: float) -> int:
    """Of the finished thing."""
    return round(PX_PER_MM * 25.4 * _fineness(scale) / scale)


def _fineness(scale: float) -> float:
    return min(scale, _FINEST)


def solid_svg(scene: Scene, pieces: Sequence[Piece], paint: Paint, marks: TurnMarks, scale: float) -> bytes:
    """The pieces of one solid side by side, each with one closed path to cut."""
    laid, corner = [], complex(_MARGIN_MM, _MARGIN_MM)
    for piece in pieces:
        points = np.concatenate(piece.outlines)
        laid.append(piece.moved(Move(shift=corner - flat.low_corner(points))))
        corner += flat.extent(points).real + _MARGIN_MM
    drawing = _Drawing(np.concatenate([outline for piece in laid for outline in piece.outlines]), scale)
    for piece in laid:
        patches = {
            p: Paintwork(p.face, paint, _fineness(scale)).patch(p.placement, p.outline) for p in piece.panels
        }
        for panel, patch in patches.items():
            drawing.image(patch, flat.grown(panel.outline, BLEED_MM), f"{panel.face.id}-bleed")
        for panel, patch in patches.items():  # Again, over whatever bled on to it from its neighbours.
            drawing.image(patch, panel.outline, panel.face.id)
            drawing.marks(panel.face, scene, marks, panel.placement)
        ends = {edge: line for panel in piece.panels for edge, line in panel.edges.items()}
        for fold in (*piece.hinges, *(tab.edge for tab in piece.tabs)):
            drawing.path("score", ends[fold])
        drawing.path("cut", np.array(list(_boundary(piece))))
        for flap in piece.tabs + piece.labels:
            drawing.label(complex(flap.outline.mean()), flap.label, flat.direction(flap.outline[[0, 3]]))
    return drawing.encoded()


def base_svg(
    scene: Scene,
    tiles: Sequence[Tile],
    paint: Paint,
    marks: TurnMarks,
    scale: float,
    sides: Mapping[str, str],
) -> bytes:
    """In one piece, with the foot of each solid scored on it. `sides` has the words for its rim."""
    base, move = scene.base, Move(shift=complex(_MARGIN_MM, _MARGIN_MM))
    outline, paintwork = move(flat.points_of(base.outline_mm)), Paintwork(base, paint, _fineness(scale))
    drawing = _Drawing(outline, scale)
    for tile in tiles:  # One image would be longer than some readers of XML allow.
        area = move(tile.outline)
        drawing.image(paintwork.patch(move, area), flat.grown(area, BLEED_MM), f"base-{tile.page}")
    for solid in scene.solids:
        corners = move(flat.points_of(base.to_flat(solid.vertices_mm)))
        drawing.path("score", corners[floor_loop(solid)])
        for edge, label in floor_labels(solid).items():
            along = flat.direction(corners[list(edge)])
            drawing.label(complex(corners[list(edge)].mean()) - 4.5j * along, label, along)
    drawing.marks(base, scene, marks, move)
    for side, outward in SIDES.items():
        at = complex(outline.mean()) + outward * (scene.side_mm / 2 - RIM_LINE_MM)
        drawing.label(at, f"| {sides[side]} |", outward / 1j)
    drawing.path("cut", outline)
    return drawing.encoded()


def _boundary(piece: Piece) -> Iterator[complex]:
    """The corners all round a piece: along each panel's edges, round its tabs, and over each hinge."""
    panel_of = {edge: panel for panel in piece.panels for edge in panel.edges}
    tabs = {tab.edge: tab.outline for tab in piece.tabs}

    def along(edge: Edge) -> Iterator[complex]:
        if edge in piece.hinges or edge[::-1] in piece.hinges:
            beyond = list(panel_of[edge[::-1]].edges)
            entry = beyond.index(edge[::-1])
            for other in beyond[entry + 1 :] + beyond[:entry]:
                yield from along(other)
        else:
            yield from tabs[edge][:3] if edge in tabs else panel_of[edge].edges[edge][:1]

    for edge in piece.panels[0].edges:
        yield from along(edge)


class _Drawing:
    """Takes the board's own millimetres and writes scaled ones, so that no reader has a transform to miss."""

    def __init__(self, points: Points, scale: float) -> None:
        self._scale = scale
        width, height = self._numbers(complex(points.real.max(), points.imag.max()) + _MARGIN_MM * (1 + 1j))
        self._root = Element(
            "svg", _NAMESPACES, width=f"{width}mm", height=f"{height}mm", viewBox=f"0 0 {width} {height}"
        )
        self._clips = SubElement(self._root, "defs")
        self._layers = {
            name: SubElement(
                self._root, "g", {"inkscape:groupmode": "layer", "inkscape:label": name, **style}, id=name
            )
            for name, style in _LAYERS.items()
        }

    def path(self, layer: str, points: Points) -> None:
        SubElement(self._layers[layer], "path", d=self._steps(points))

    def marks(self, face: Face, scene: Scene, marks: TurnMarks, placement: Move) -> None:
        for half, _ in marks_on(face, scene, marks):
            self.path("labels", placement(half))

    def image(self, patch: Patch, within: Points, name: str) -> None:
        SubElement(SubElement(self._clips, "clipPath", id=name), "path", d=self._steps(within))
        (x, y), (width, height) = self._numbers(patch.corner), self._numbers(patch.size)
        source = f"data:image/jpeg;base64,{base64.b64encode(patch.photo.encoded).decode('ascii')}"
        attributes = {"clip-path": f"url(#{name})", "preserveAspectRatio": "none", "xlink:href": source}
        SubElement(self._layers["artwork"], "image", attributes, x=x, y=y, width=width, height=height)

    def label(self, at: complex, words: str, along: complex) -> None:
        along = along if along.real > 0 else -along
        x, y = self._numbers(at + 1j * along)
        turn = f"rotate({np.angle(along, deg=True):.1f} {x} {y})"
        size = {"font-size": f"{2.8 * self._scale:.3f}"}
        SubElement(self._layers["labels"], "text", size, x=x, y=y, transform=turn).text = words

    def encoded(self) -> bytes:
        indent(self._root)
        return bytes(tostring(self._root, "utf-8", xml_declaration=True))

    def _steps(self, points: Points) -> str:
        return f"M {' L '.join(','.join(self._numbers(point)) for point in points)}{' Z' * (len(points) > 2)}"

    def _numbers(self, point: complex) -> tuple[str, str]:
        return f"{point.real * self._scale:.3f}", f"{point.imag * self._scale:.3f}"
