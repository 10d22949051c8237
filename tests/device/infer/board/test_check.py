import math
from dataclasses import replace

import numpy as np
import pytest

from bench.renders.walks import build, walk
from device.gluing import Flaw, Mistake, Taken
from device.hardware import Frame
from device.infer.board import BoardCheck, Locator
from formats.pack import read_pack
from studio.board.brief import Brief
from studio.board.build import build_board
from studio.printing import Size
from studio.scene import Pose, Renderer, Scene


def misbuilt(scene, **moves):
    solids = [solid.moved(*moves[solid.name]) if solid.name in moves else solid for solid in scene.solids]
    return replace(scene, solids=tuple(solids))


def from_bearing(renderer, bearing_deg):
    bearing = math.radians(bearing_deg)
    return Frame(
        renderer.render(Pose((360 * math.cos(bearing), 360 * math.sin(bearing), 300), (0, 0, 30))), None
    )


def guided(board, scene):
    """Stands wherever the check says, until it is done."""
    check, renderer, bearing_deg = BoardCheck(board.pack, board.locator), Renderer(scene), 10
    while not (progress := check.add(from_bearing(renderer, bearing_deg))).done:
        assert progress.taken is Taken.USED
        bearing_deg += progress.walk_deg
    return check.findings(), len(progress.bearings_deg)


def faults_named(pack, locator, stops):
    check = BoardCheck(pack, locator)
    for stop in stops:
        check.add(stop.frame)
    findings = check.findings()
    return {flaw.solid: flaw.fault for flaw in findings.faults}, findings.unseen


def test_a_board_glued_within_three_millimetres_is_sound_after_a_short_walk(quick):
    findings, photos = guided(
        quick, misbuilt(quick.scene, A=((3, 0), 2.5), D=((-2, 2), -2.5), F=((0, -3), 2.5))
    )
    assert findings.sound
    assert 4 <= photos <= 8


def test_each_fault_comes_with_its_remedy(quick):
    findings, _ = guided(quick, misbuilt(quick.scene, D=((0, 0), 120), A=((-12, 5), 0), E=((0, 0), 20)))
    slid, turned, twisted = findings.faults
    assert (slid.solid, slid.fault, slid.turn_deg) == ("A", Mistake.SLID, 0)
    assert slid.slide_mm == pytest.approx((12, -5), abs=1)
    assert replace(turned, spoils=()) == Flaw("D", Mistake.TURNED, pytest.approx(-120, abs=1), -1)
    assert replace(twisted, spoils=()) == Flaw("E", Mistake.TURNED, pytest.approx(-20, abs=1), 0)
    assert "whale" in turned.spoils
    assert len(turned.spoils) == 6


def test_two_faults_on_a_classic_board_printed_in_grey(classic):
    rng, faults = np.random.default_rng(1), {"B": "missing", "G": "turned"}
    stops = walk(rng, build(rng, classic.scene, faults, grey=True), 6)
    assert faults_named(classic.pack, classic.locator, stops) == (faults, ())


def test_one_place_judges_nothing_however_many_photos_it_gives(quick):
    check, renderer = BoardCheck(quick.pack, quick.locator), Renderer(misbuilt(quick.scene, D=((0, 0), 120)))
    lost = check.add(Frame(np.zeros((480, 640, 3), np.uint8), None))
    assert (lost.taken, lost.walk_deg, lost.done) == (Taken.NO_BOARD, None, False)
    first, second = (check.add(from_bearing(renderer, bearing_deg)) for bearing_deg in (0, 5))
    assert (first.taken, second.taken, second.done) == (Taken.USED, Taken.SAME_PLACE, False)
    assert (first.walk_deg, second.walk_deg) == pytest.approx((45, 40), abs=1)
    assert (check.findings().faults, check.findings().unseen) == ((), tuple("ABCDEF"))


def test_a_solid_with_no_paint_is_neither_passed_nor_blamed_and_the_walk_ends(quick):
    blank = {face: np.full_like(paint, 230) for face, paint in quick.scene.textures.items() if face[0] == "C"}
    findings, _ = guided(quick, replace(quick.scene, textures=quick.scene.textures | blank))
    assert (findings.faults, findings.unseen, findings.sound) == ((), ("C",), False)


@pytest.mark.soak
@pytest.mark.parametrize("seed", range(2, 12))
def test_new_boards_are_checked_whatever_their_faults(seed, tmp_path, quick):
    build_board(tmp_path, Brief(Size.CLASSIC if seed % 5 == 0 else Size.QUICK, seed))
    pack, rng = read_pack(tmp_path / "board.gaze"), np.random.default_rng(seed)
    scene, locator = Scene.from_pack(pack), Locator(pack)
    for kinds in ([], ["turned"], ["slid"], ["missing"], rng.choice(list(Mistake), 2).tolist()):
        faults = dict(
            zip(rng.permutation([solid.name for solid in scene.solids]).tolist(), kinds, strict=False)
        )
        stops = walk(rng, build(rng, scene, faults, grey=rng.random() < 0.3), spotlit=rng.random() < 0.3)
        assert faults_named(pack, locator, stops) == (faults, ())
        assert quick.locator.locate(stops[0].frame) is None
