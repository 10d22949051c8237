import itertools
from collections import Counter
from dataclasses import replace

import cv2
import numpy as np
import pytest

from formats.errors import GazeError
from studio.board.place.solids import house, obelisk, pyramid, stump, tent
from studio.printing import flat
from studio.printing.nets import floor_labels, unfold
from studio.printing.packing import nest
from studio.printing.paper import BLEED_MM, HEIGHT_MM, WIDTH_MM
from studio.scene.polygons import oblong, regular

SOLIDS = {
    "pyramid": pyramid(regular(5, 55), 110, (10, 0)),
    "flat pyramid": pyramid(regular(3, 70), 25),
    "box": stump(oblong(50, 40), 45, 1.0, 0),
    "slanted stump": stump(regular(6, 50), 120, 0.8, 30),
    "tent": tent(110, 65, 70, 0.5),
    "house": house(80, 70, 150, 40),
    "obelisk": obelisk(regular(4, 58), 190, 0.76, 44),
    "needle": obelisk(regular(4, 40), 200, 0.7, 90),
    "page-sized box": stump(oblong(170, 160), 220, 1.0, 0),
}
SOLIDS = {
    kind: replace(solid, name=name) for (kind, solid), name in zip(SOLIDS.items(), "ABCDEFGHI", strict=True)
}


@pytest.fixture(scope="module", params=itertools.product(SOLIDS, [1.0, 0.25]), ids=str)
def unfolded(request):
    kind, share = request.param
    return SOLIDS[kind], unfold(SOLIDS[kind], share)


def inked(outlines, px_per_mm=4):
    """How many of the outlines cover each pixel, leaving out their rims."""
    corner = flat.low_corner(np.concatenate(outlines)) - 1 - 1j
    size = (flat.extent(np.concatenate(outlines)) + 2 + 2j) * px_per_mm
    count = np.zeros((int(size.imag), int(size.real)), np.uint8)
    for outline in outlines:
        corners = np.rint(flat.xy_of(outline - corner) * px_per_mm).astype(np.int32)
        count += cv2.erode(cv2.fillConvexPoly(np.zeros_like(count), corners, 1), np.ones((5, 5)))
    return count


def test_each_face_appears_once_at_its_true_size(unfolded):
    solid, pieces = unfolded
    panels = [panel for piece in pieces for panel in piece.panels]
    assert sorted(panel.face.id for panel in panels) == sorted(face.id for face in solid.faces)
    for panel in panels:
        corners = solid.vertices_mm[list(panel.loop)]
        apart_mm = np.linalg.norm(corners[:, None] - corners, axis=2)
        assert np.abs(panel.outline[:, None] - panel.outline) == pytest.approx(apart_mm, abs=1e-6)


def test_each_edge_is_one_fold_or_has_one_tab(unfolded):
    solid, pieces = unfolded
    joints = [edge for piece in pieces for edge in (*piece.hinges, *(tab.edge for tab in piece.tabs))]
    every = {frozenset(edge) for loop in solid.loops for edge in itertools.pairwise((*loop, loop[0]))}
    assert Counter(map(frozenset, joints)) == Counter(every)
    for piece in pieces:
        ends = {edge: ends for panel in piece.panels for edge, ends in panel.edges.items()}
        assert len(piece.hinges) == len(piece.panels) - 1
        assert all(ends[hinge] == pytest.approx(ends[hinge[::-1]][::-1]) for hinge in piece.hinges)
        assert all(ends[tab.edge] == pytest.approx(tab.outline[[0, 3]]) for tab in piece.tabs)


def test_nothing_in_a_piece_overlaps(unfolded):
    assert all(inked(piece.outlines).max() == 1 for piece in unfolded[1])


def test_a_number_is_on_one_tab_and_beside_the_edge_that_takes_it(unfolded):
    solid, pieces = unfolded
    tabs = {tab.label: tab.edge for piece in pieces for tab in piece.tabs}
    assert len(tabs) == sum(len(piece.tabs) for piece in pieces)
    assert all(tabs[label] == edge for edge, label in floor_labels(solid).items())
    for piece in pieces:
        labelled = {label.edge: label.label for label in piece.labels}
        assert all(tabs[label] == edge[::-1] for edge, label in labelled.items())
        own = {edge for panel in piece.panels for edge in panel.edges}
        from_other_pieces = {edge[::-1] for edge in tabs.values() if edge not in own} & own
        assert from_other_pieces <= labelled.keys()


def test_a_glued_tab_is_hidden_under_its_face(unfolded):
    panels = {edge: panel for piece in unfolded[1] for panel in piece.panels for edge in panel.edges}
    for tab in (tab for piece in unfolded[1] for tab in piece.tabs if tab.edge[::-1] in panels):
        over = panels[tab.edge[::-1]]
        glued = flat.Move.taking(tab.outline[[0, 3]], over.edges[tab.edge[::-1]][::-1])(tab.outline)
        outline = flat.xy_of(over.outline).astype(np.float32)
        assert all(cv2.pointPolygonTest(outline, (p.real, p.imag), True) > -0.01 for p in glued)


@pytest.mark.parametrize("kind", ["pyramid", "box", "tent"])
def test_a_solid_that_fits_a_page_is_one_piece(kind):
    assert len(unfold(SOLIDS[kind])) == 1


def test_nested_pieces_keep_to_the_page_and_clear_of_each_other():
    pieces = [piece for solid in SOLIDS.values() for piece in unfold(solid, 0.25)]
    pages = nest(pieces)
    assert sum(map(len, pages)) == len(pieces) > 1.5 * len(pages)
    for page in pages:
        points = np.concatenate([outline for piece in page for outline in piece.outlines])
        assert (flat.xy_of(points) > BLEED_MM - 1e-6).all()
        assert (flat.xy_of(points) < (WIDTH_MM - BLEED_MM + 1e-6, HEIGHT_MM - BLEED_MM + 1e-6)).all()
        for first, second in itertools.combinations(page, 2):
            pairs = itertools.product(first.outlines, second.outlines)
            assert not any(flat.overlap(flat.grown(a, BLEED_MM), flat.grown(b, BLEED_MM)) for a, b in pairs)


def test_a_face_larger_than_a_page_is_named():
    with pytest.raises(GazeError, match="face Z1 of this board is too large for a page"):
        unfold(replace(stump(oblong(200, 200), 250, 1.0, 0), name="Z"))
