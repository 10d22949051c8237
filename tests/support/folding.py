"""Making the board from its PDF as a person would: print, cut out each face, and fold it on to its solid."""

from dataclasses import replace

import cv2
import numpy as np
import pypdfium2

from formats.geometry import BLEED_MM
from studio.printing import flat
from studio.printing.base_pages import tile_placement
from studio.printing.paper import HEADING_MM, HEIGHT_MM, WIDTH_MM
from studio.printing.plan import plan_pages

MM_PER_POINT = 25.4 / 72
PRINT_PX_PER_MM = 6
CARD_PX_PER_MM = 3


class Printout:
    """The pages of a PDF as a printer inks them at 100%."""

    def __init__(self, path):
        self.document = pypdfium2.PdfDocument(path.read_bytes())
        self.size_mm = np.multiply(self.document[0].get_size(), MM_PER_POINT)
        self.origin = complex(*(self.size_mm - (WIDTH_MM, HEIGHT_MM - HEADING_MM)) / 2)
        self._pages = {}

    def pixels(self, number):
        if number not in self._pages:
            bitmap = self.document[number - 1].render(scale=PRINT_PX_PER_MM * MM_PER_POINT)
            self._pages[number] = bitmap.to_numpy()[..., :3].copy()
        return self._pages[number]

    def to_pixels(self, number, points):
        px_per_mm = self.pixels(number).shape[1::-1] / self.size_mm
        return flat.xy_of(points + self.origin) * px_per_mm - 0.5

    def colours(self, number, points):
        columns, rows = np.rint(self.to_pixels(number, points)).astype(int).T
        return self.pixels(number)[rows, columns].astype(int)

    def text(self, number):
        return " ".join(self.document[number - 1].get_textpage().get_text_range().split())

    def places_of(self, number, word):
        """The middle of each place where a word is printed."""
        text = self.document[number - 1].get_textpage()
        search, places = text.search(word, match_case=True, match_whole_word=True), []
        while found := search.get_next():
            boxes = np.array([text.get_charbox(found[0] + n) for n in range(found[1])]) * MM_PER_POINT
            x, y = boxes.reshape(-1, 2).mean(axis=0)
            places.append(complex(x, self.size_mm[1] - y) - self.origin)
        return np.array(places)

    def cut(self, number, outline, face, onto):
        """A texture of `face` in which `onto` shows what is inside `outline` on a page; and its mask."""
        size = face.size_px(PRINT_PX_PER_MM)
        corners = np.column_stack([onto, np.ones(len(onto))]) @ face.to_texture(size).T
        matrix, *_ = np.linalg.lstsq(corners, self.to_pixels(number, outline), rcond=None)
        assert np.allclose(np.linalg.svd(matrix[:2])[1], 1, atol=0.005), "card does not stretch"
        assert np.linalg.det(matrix[:2]) > 0, "the print goes outside"
        card = cv2.warpAffine(
            self.pixels(number), matrix.T, size, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        )
        mask = np.zeros(size[::-1], np.uint8)
        cv2.fillConvexPoly(mask, np.rint(corners[:, :2] * 16).astype(np.int32), 1, shift=4)
        return card, mask


def folded(printout, scene):
    """The scene with nothing on it but what was cut from the pages. What none of them covers is black."""
    plan = plan_pages(scene.solids, scene.side_mm)
    cuts = {face.id: [] for face in scene.faces}
    for tile in plan.tiles:
        corners = flat.rectangle(tile.corner + complex(BLEED_MM, BLEED_MM), tile.size)
        cuts[scene.base.id].append((tile.page, tile_placement(tile)(corners), flat.xy_of(corners)))
    for number, pieces in plan.nets.items():
        for panel in (panel for piece in pieces for panel in piece.panels):
            cuts[panel.face.id].append((number, panel.outline, panel.face.outline_mm))
    return replace(scene, textures={face.id: _covered(printout, face, cuts[face.id]) for face in scene.faces})


def _covered(printout, face, cuts):
    size = face.size_px(PRINT_PX_PER_MM)
    texture = np.full((size[1], size[0], 3), 255, np.uint8)
    outline = np.column_stack([face.outline_mm, np.ones(len(face.outline_mm))]) @ face.to_texture(size).T
    cv2.fillConvexPoly(texture, np.rint(outline[:, :2] * 16).astype(np.int32), (0, 0, 0), shift=4)
    for number, on_page, onto in cuts:
        cv2.copyTo(*printout.cut(number, on_page, face, onto), texture)
    return cv2.resize(texture, face.size_px(CARD_PX_PER_MM), interpolation=cv2.INTER_AREA)


def glued_badly(scene, random, shift_mm=1.5, turn_deg=1.5):
    """Every solid out by the whole distance in some direction, and by the whole angle either way."""
    solids = []
    for solid in scene.solids:
        way = random.uniform(0, 2 * np.pi)
        shift = shift_mm * np.cos(way), shift_mm * np.sin(way)
        solids.append(solid.moved(shift, turn_deg * random.choice([-1, 1])))
    return replace(scene, solids=tuple(solids))
