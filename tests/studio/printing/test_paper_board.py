"""The default board on paper, A4 and Letter: what a printer inks, and what the matcher makes of it folded."""

import re
from dataclasses import replace

import cv2
import numpy as np
import pypdfium2.raw
import pytest

from device.hardware import Frame
from device.infer import Matcher
from studio.printing import Paper, flat, write_board_pdf
from studio.printing.base_pages import tile_placement
from studio.printing.nets import floor_labels, letter
from studio.scene import UNIT_HFOV_DEG, Renderer, polygons
from tests.support import boards
from tests.support.boards import accepted
from tests.support.folding import CARD_PX_PER_MM, MM_PER_POINT, PRINT_PX_PER_MM, Printout, folded, glued_badly


@pytest.fixture(scope="module")
def matcher(pack):
    return Matcher(pack)


@pytest.fixture(scope="module")
def board(printout, scene):
    return folded(printout, scene)


@pytest.mark.parametrize("paper", Paper)
def test_the_matcher_accepts_every_picture_of_the_folded_board(matcher, printouts, paper, scene, pack):
    assert len(pack.targets) >= 18
    assert accepted(matcher, folded(printouts[paper], scene)) == set(pack.targets)


def test_the_folded_board_still_wants_the_right_spot(matcher, board):
    assert accepted(matcher, board, lambda pose: pose.orbited(12)) == set()


def test_a_board_folded_with_its_print_mirrored_fails(matcher, board):
    mirrored = replace(board, textures={face: cv2.flip(card, 1) for face, card in board.textures.items()})
    assert accepted(matcher, mirrored) == set()


def test_solids_glued_out_of_place_still_pass(matcher, board, pack):
    random = np.random.RandomState(0)

    def by_hand(pose):
        near = pose.orbited(random.uniform(0, 2), random.uniform(0, 360), random.uniform(0.95, 1.05))
        return near.turned(random.uniform(0, 4), random.uniform(0, 360), random.uniform(-8, 8))

    found = [len(accepted(matcher, glued_badly(board, random), by_hand)) for _ in range(5)]
    assert np.mean(found) >= 0.95 * len(pack.targets)


def test_five_millimetres_off_still_plays_as_the_steps_say(matcher, board, pack, printout):
    assert "5 mm off still plays" in printout.text(2)
    found = accepted(matcher, glued_badly(board, np.random.RandomState(0), shift_mm=5))
    assert len(found) >= len(pack.targets) - 1


def test_the_answer_key_names_the_solids_that_carry_each_picture(printout, plan, pack, scene):
    key = printout.text(plan.page_count)
    for sight in boards.sights(pack):
        title = f"{sight.target.name} {sight.target.difficulty.title()}"
        named = re.search(rf"{title}, .*? up On solids? (\w(?:, \w)*)", key)[1].split(", ")
        for number, solid in enumerate(scene.solids):
            share = (scene.owners[sight.faces] == number).mean()
            assert (letter(solid) in named) == (share > 0.02) or 0.01 < share < 0.03


def test_each_folded_face_is_its_texture_in_the_pack(board, scene):
    """To half a millimetre: moved by a whole one, it fits worse."""
    feet = [(polygons.hull(scene.base.to_flat(solid.vertices_mm)), 0) for solid in scene.solids]
    for face in scene.faces:
        size = face.size_px(CARD_PX_PER_MM)
        shown = np.zeros(size[::-1], np.uint8)
        for outline, value in [(face.outline_mm, 1), *(feet if face is scene.base else [])]:
            corners = np.rint(polygons.transform(face.to_texture(size), outline)).astype(np.int32)
            cv2.fillConvexPoly(shown, corners, value)
        shown = cv2.erode(shown, np.ones((5, 5)))
        painted = cv2.resize(scene.textures[face.id], size, interpolation=cv2.INTER_AREA)
        exact, *moved = (
            max(cv2.mean(cv2.absdiff(np.roll(painted, shift, (0, 1)), board.textures[face.id]), shown))
            for shift in [(0, 0), (3, 0), (-3, 0), (0, 3), (0, -3)]
        )
        assert exact < min(9, *moved), face.id


def test_without_turn_marks_no_mark_but_the_dashes_of_a_fold_stays_on_show(pack, scene, plan, tmp_path):
    red = (60, 60, 220)
    write_board_pdf(
        tmp_path / "red.pdf", pack, scene, lambda f, _: np.full((*f.size_px(1)[::-1], 3), red, np.uint8)
    )
    printout = Printout(tmp_path / "red.pdf")
    rim = flat.points_of(scene.base.to_flat(scene.base.corners_mm * (1 - 12 / scene.side_mm)))
    feet = [flat.points_of(polygons.hull(scene.base.to_flat(s.vertices_mm))) for s in scene.solids]

    def covered(number, outlines):
        mask = np.zeros(printout.pixels(number).shape[:2], np.uint8)
        for outline in outlines:
            cv2.fillConvexPoly(mask, np.rint(printout.to_pixels(number, outline)).astype(np.int32), 1)
        return mask

    shown = {
        n: covered(n, [p.outline for piece in pieces for p in piece.panels])
        for n, pieces in plan.nets.items()
    }
    for number, piece in ((number, piece) for number, pieces in plan.nets.items() for piece in pieces):
        ends = {edge: ends for panel in piece.panels for edge, ends in panel.edges.items()}
        for hinge in piece.hinges:
            cv2.line(shown[number], *np.rint(printout.to_pixels(number, ends[hinge])).astype(int).tolist(), 0)
    for tile in plan.tiles:
        move, corners = tile_placement(tile), flat.rectangle(tile.corner + 2 + 2j, tile.size)
        on_show = covered(tile.page, [move(corners)]) & covered(tile.page, [move(rim)])
        shown[tile.page] = on_show & ~covered(tile.page, map(move, feet))
    for number, mask in shown.items():
        marked = cv2.inRange(printout.pixels(number), (54, 54, 214), (66, 66, 226)) == 0
        assert not (marked & (cv2.erode(mask, np.ones((7, 7))) == 1)).any(), number


def test_every_fold_has_dashes_and_they_keep_off_the_pictures_unless_those_cover_most_of_it(
    printout, plan, pack, scene
):
    sights, partly_covered = boards.sights(pack), 0
    for number, piece in ((number, piece) for number, pieces in plan.nets.items() for piece in pieces):
        solid = next(solid for solid in scene.solids if letter(solid) == piece.solid)
        ends = {edge: ends for panel in piece.panels for edge, ends in panel.edges.items()}
        strokes = short_strokes(printout, number)
        for hinge in piece.hinges:
            along = (strokes - ends[hinge][0]) / (ends[hinge][1] - ends[hinge][0])
            shares = along.real[(np.abs(along.imag) < 0.002) & (along.real > 0) & (along.real < 1)]
            start, end = solid.vertices_mm[list(hinge)]
            assert len(shares) >= max(3, np.linalg.norm(end - start) // 7), (number, hinge)
            if np.diff(np.sort([0, *shares, 1])).max() * np.linalg.norm(end - start) > 8:  # The dashes stop.
                assert not any(sight.shows(start + np.outer(shares, end - start)).any() for sight in sights)
                partly_covered += 1
    assert partly_covered > 10


def short_strokes(printout, number):
    """The middle of each line on a page that is as long as a dash."""
    paths = printout.document[number - 1].get_objects([pypdfium2.raw.FPDF_PAGEOBJ_PATH])
    boxes = np.array([path.get_bounds() for path in paths]) * MM_PER_POINT
    lengths = np.hypot(*(boxes[:, 2:] - boxes[:, :2]).T)
    x, y = (boxes[:, 2:] + boxes[:, :2])[(lengths > 1.5) & (lengths < 3)].T / 2
    return np.unique((x + 1j * (printout.size_mm[1] - y) - printout.origin).round(1))


def test_no_label_starts_with_a_capital_that_reads_as_a_digit(printout, plan):
    labels = {
        label for n in range(1, plan.page_count) for label in re.findall(r"\b[A-Za-z]\d+\b", printout.text(n))
    }
    assert {"i1", "i6"} <= labels
    assert not [label for label in labels if label[0] in "IOl"]


def test_the_first_page_says_how_much_work_it_is(printout):
    assert "20 sheets of card, 85 joints to glue, and about 5 hours" in printout.text(1)


def test_each_solid_stays_on_the_pages_that_people_have_printed(plan):
    pages = ["".join(sorted({piece.solid for piece in pieces})) for pieces in plan.nets.values()]
    assert pages == list("AABBCCDEFGHiJK")


@pytest.mark.parametrize(("paper", "size_mm"), [(Paper.A4, (210, 297)), (Paper.LETTER, (215.9, 279.4))])
def test_it_takes_at_most_24_pages_of_the_right_paper(printouts, paper, size_mm, plan):
    assert len(printouts[paper].document) == plan.page_count <= 24
    assert printouts[paper].size_mm == pytest.approx(size_mm, abs=0.01)


@pytest.mark.parametrize("paper", Paper)
def test_all_ink_is_within_a_home_printers_margins(printouts, paper, plan):
    printout = printouts[paper]
    for number in range(1, plan.page_count + 1):
        inked = cv2.inRange(printout.pixels(number), (250,) * 3, (255,) * 3) == 0
        x, y, width, height = np.divide(cv2.boundingRect(inked.astype(np.uint8)), PRINT_PX_PER_MM)
        assert min(x, printout.size_mm[0] - x - width) > 9.5, number
        assert min(y, printout.size_mm[1] - y - height) > 12.4, number


def test_every_page_of_card_is_printed_at_300_dpi(printout, plan):
    for number in [*(tile.page for tile in plan.tiles), *plan.nets]:
        images = list(printout.document[number - 1].get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]))
        assert images
        for image in images:
            a, b, c, d, _, _ = image.get_matrix().get()
            dpi = np.divide(image.get_px_size(), (np.hypot(a, b), np.hypot(c, d))) * 72
            assert dpi == pytest.approx((300, 300), abs=1)


@pytest.mark.parametrize("paper", Paper)
def test_the_ruler_on_every_page_of_card_is_100_mm(printouts, paper, plan):
    printout = printouts[paper]
    for number in [1, *(tile.page for tile in plan.tiles), *plan.nets]:
        across = np.arange(80, 190, 0.05) - 5j  # Through the centimetre marks.
        marks = across.real[printout.colours(number, across).max(axis=1) < 200]
        assert np.ptp(marks) == pytest.approx(100, abs=0.4)
        assert (np.diff(marks) > 5).sum() == 10


def test_every_cut_has_its_line_just_outside_the_face(printout, plan):
    for number, piece in ((number, piece) for number, pieces in plan.nets.items() for piece in pieces):
        folds = {*piece.hinges, *(hinge[::-1] for hinge in piece.hinges), *(tab.edge for tab in piece.tabs)}
        for edge, ends in (item for panel in piece.panels for item in panel.edges.items()):
            if edge not in folds:
                line = np.linspace(*ends, 20)[2:-2] + 0.12j * flat.direction(ends)
                assert np.median(printout.colours(number, line).max(axis=1)) < 110


def test_each_tab_and_the_place_that_it_goes_are_numbered(printout, plan, scene):
    for number, piece in ((number, piece) for number, pieces in plan.nets.items() for piece in pieces):
        for flap in piece.tabs + piece.labels:
            assert np.abs(printout.places_of(number, flap.label) - flap.outline.mean()).min() < 7
    for solid in scene.solids:
        for edge, label in floor_labels(solid).items():
            middle = flat.points_of(scene.base.to_flat(solid.vertices_mm[list(edge)])).mean()
            places = [tile_placement(t).back(printout.places_of(t.page, label)) for t in plan.tiles]
            assert np.abs(np.concatenate(places) - middle).min() < 6


def test_every_page_and_the_base_itself_carry_the_boards_id(printout, plan, pack):
    for number in range(1, plan.page_count + 1):
        assert f"Gaze board {pack.hash[:8]}, page {number} of {plan.page_count}" in printout.text(number)
    places = printout.places_of(plan.tiles[0].page, pack.hash[:8]) - (15 + 2j)
    assert any(0 < place.real < 160 and 0 < place.imag < 240 for place in places)


def test_the_first_page_says_what_to_print_again_for_each_solid(printout, plan, scene):
    for solid in scene.solids:
        listed = re.search(rf"\b{letter(solid)} pages? (\d+((, | to )\d+)*)", printout.text(1))[1]
        pages = [int(page) for page in re.findall(r"\d+", listed)]
        pages = list(range(pages[0], pages[1] + 1)) if "to" in listed else pages
        assert pages == [page for page in plan.nets if len(printout.places_of(page, letter(solid)))]


def test_the_rule_sheet_is_one_page_with_the_books_numbers(printout, plan):
    rules = printout.text(plan.page_count - 1)
    points = "Easy: 2 points Medium: 4 points Hard: 7 points"
    for words in ("2 to 4 players", points, "find 4 pictures", "30 seconds", "1.3 m"):
        assert words in rules
    assert "wheelchair" in rules


def test_staff_who_follow_the_answer_key_find_every_picture(printout, plan, pack, scene, matcher):
    key, renderer = printout.text(plan.page_count), Renderer(scene)
    outward = {"north": (0, 1), "east": (1, 0), "south": (0, -1), "west": (-1, 0)}
    for target in pack.targets.values():
        title = f"{target.name} {target.difficulty.title()}"
        way = rf"{title}, (\w+) side (?:(\d+) (\w+)|middle), (-?\d+) out, (\d+) up"
        side, along_cm, hand, out_cm, up_cm = re.search(way, key).groups()
        out = np.array([*outward[side], 0])
        right = np.cross(-out, (0, 0, 1))
        along_mm = 10 * int(along_cm or 0) * (1 if hand == "right" else -1)
        eye = out * (scene.side_mm / 2 + 10 * int(out_cm)) + right * along_mm + (0, 0, 10 * int(up_cm))
        pose = replace(scene.viewpoints[target.id], eye_mm=tuple(eye))
        assert scene.viewpoints[target.id].angle_to(eye) < 3
        assert matcher.judge(Frame(renderer.render(pose), UNIT_HFOV_DEG), target.id).accepted
