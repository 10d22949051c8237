"""`gaze board export`, read back by svgelements, resvg and trimesh."""

import base64
import io
import json
import re
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import cv2
import numpy as np
import pytest
import resvg_py
import svgelements
import trimesh
from PIL import Image

from cli.main import main
from device.infer import Matcher
from formats.pack import read_pack
from studio.board.workshop import FORMAT
from studio.scene import Renderer, Scene, Solid, polygons
from studio.scene.shapes import Face
from tests.support import boards
from tests.support.folding import Printout

SCALE = 2.5
PX_PER_MM = 3  # Of the board on card.


@pytest.fixture(scope="module")
def out(quick_folder, tmp_path_factory):
    out = tmp_path_factory.mktemp("workshop")
    assert main(["board", "export", str(quick_folder), "--out", str(out), "--scale", str(SCALE)]) == 0
    return out


@pytest.fixture(scope="module")
def pack(quick_folder):
    return read_pack(quick_folder / "board.gaze")


@pytest.fixture(scope="module")
def scene(pack):
    return Scene.from_pack(pack)


def drawing(path):
    """In millimetres, by way of the file's own units."""
    return svgelements.SVG.parse(path, ppi=25.4)


def corners(path):
    return np.array([[*step.end] for step in path if not isinstance(step, svgelements.Close)])


def test_each_solid_is_a_closed_mesh_of_the_right_size_in_its_place(out, scene):
    for solid in scene.solids:
        mesh = trimesh.load(out / f"{solid.name}.stl")
        assert mesh.is_volume  # Watertight, and wound outwards.
        assert len(mesh.vertices) == len(solid.vertices_mm)
        apart_mm = np.linalg.norm(mesh.vertices[:, None] - solid.vertices_mm * SCALE, axis=2)
        assert apart_mm.min(axis=0).max() < 0.001


def test_each_net_has_one_closed_cut_round_its_faces_and_a_score_for_each_other_edge(out, scene):
    for solid in scene.solids:
        svg, mesh = drawing(out / f"{solid.name}.svg"), trimesh.load(out / f"{solid.name}.stl")
        (cut,), scores = svg.get_element_by_id("cut"), svg.get_element_by_id("score")
        assert isinstance(cut[-1], svgelements.Close)
        edges = {frozenset(pair) for loop in solid.loops for pair in zip(loop, np.roll(loop, 1), strict=True)}
        lengths_mm = [np.linalg.norm(np.subtract(*solid.vertices_mm[list(edge)])) * SCALE for edge in edges]
        assert sorted(score.length() for score in scores) == pytest.approx(sorted(lengths_mm), abs=0.05)
        outline = corners(cut)
        ends = np.concatenate([corners(score) for score in scores])
        assert np.linalg.norm(ends[:, None] - outline, axis=2).min(axis=1).max() < 0.01
        faces_mm2 = mesh.area_faces[mesh.face_normals[:, 2] > -0.5].sum()
        assert faces_mm2 * 1.1 < abs(polygons.area(outline)) < faces_mm2 * 1.4  # The rest is tabs.
        assert 0 < outline.min() < outline.max() < max(svg.width, svg.height)


def test_the_base_is_cut_to_size_and_scored_with_each_foot(out, scene):
    svg = drawing(out / "base.svg")
    (cut,), feet = svg.get_element_by_id("cut"), svg.get_element_by_id("score")
    assert np.ptp(corners(cut), axis=0) == pytest.approx([360 * SCALE] * 2, abs=0.01)
    for foot, solid in zip(feet, scene.solids, strict=True):
        middle = (corners(foot).mean(axis=0) - corners(cut).mean(axis=0)) * (1, -1)
        assert middle == pytest.approx(solid.footprint_mm.mean(axis=0) * SCALE, abs=0.01)


def artwork(path):
    """The drawing as pixels, and a function from its millimetres to them."""
    width_mm = drawing(path).width
    png = resvg_py.svg_to_bytes(
        svg_path=str(path), width=round(width_mm / SCALE * PX_PER_MM), dpi=96, skip_system_fonts=True
    )
    pixels = np.asarray(Image.open(io.BytesIO(bytes(png))).convert("RGB"))[..., ::-1].copy()
    return pixels, lambda points_mm: points_mm * pixels.shape[1] / width_mm - 0.5


def test_the_artwork_joins_up_from_the_scaled_viewpoints_and_the_same_pack_accepts_it(out, scene, pack):
    solids = tuple(Solid(solid.name, solid.vertices_mm * SCALE, solid.loops) for solid in scene.solids)
    base, textures = Face.base(scene.side_mm * SCALE), {}
    for name, faces in [("base", [base]), *((solid.name, solid.faces) for solid in solids)]:
        svg, (pixels, to_pixels) = drawing(out / f"{name}.svg"), artwork(out / f"{name}.svg")
        for face in faces:
            (outline,) = svg.get_element_by_id("cut" if face is base else face.id)
            size = face.size_px(PX_PER_MM / SCALE)
            on_face = polygons.transform(face.to_texture(size), face.outline_mm)
            matrix, _ = cv2.estimateAffinePartial2D(to_pixels(corners(outline)), on_face, method=cv2.LMEDS)
            assert np.linalg.det(matrix[:, :2]) == pytest.approx(1, abs=0.02)
            textures[face.id] = cv2.warpAffine(pixels, matrix, size)
    targets = json.loads((out / "workshop.json").read_bytes())["targets"]
    viewpoints = {
        t["id"]: replace(
            scene.viewpoints[t["id"]], eye_mm=tuple(t["eye_mm"]), look_at_mm=tuple(t["look_at_mm"])
        )
        for t in targets
    }
    large = Scene(base, solids, textures, viewpoints)
    renderer = Renderer(large)
    for target in pack.targets:
        assert boards.Sight(pack, large, renderer, target).wrong_share() < 0.02, target
    assert boards.accepted(Matcher(pack), large) == set(pack.targets)


def test_the_answer_key_and_the_artwork_are_for_the_scale(out, scene, pack):
    key = Printout(out / "answer-key.pdf").text(1)
    assert "for a board 90 cm wide" in key
    for target, pose in scene.viewpoints.items():
        up_cm = re.search(rf"{pack.targets[target].name} \w+, .*? (\d+) up", key)[1]
        assert int(up_cm) == pytest.approx(pose.eye_mm[2] * SCALE / 10, abs=0.5)
    for image in ElementTree.parse(out / "A.svg").iterfind(".//{*}image"):
        jpeg = base64.b64decode(image.get("{http://www.w3.org/1999/xlink}href").partition(",")[2])
        assert Image.open(io.BytesIO(jpeg)).width / float(image.get("width")) * 25.4 == pytest.approx(
            240, abs=1
        )


def test_an_export_says_which_viewpoints_are_out_of_reach(quick_folder, scene, tmp_path, capsys):
    assert (
        main(["board", "export", str(quick_folder), "--out", str(tmp_path), "--scale=0.5", "--table=1110"])
        == 0
    )
    high = {target for target, pose in scene.viewpoints.items() if pose.eye_mm[2] > 221}
    targets = json.loads((tmp_path / "workshop.json").read_bytes())["targets"]
    assert {target["id"] for target in targets if not target["in_reach"]} == high != set()
    (warning,) = capsys.readouterr().err.splitlines()
    assert f"{len(high)} of 13 viewpoints are out of reach" in warning
    assert "Pineapple (" in warning
    assert "--highest-eye 220" in warning


@pytest.mark.parametrize("scale", ["0", "-1", "nan", "inf", "1e9"])
def test_a_scale_that_makes_no_board_is_refused(quick_folder, tmp_path, capsys, scale):
    assert (
        main(["board", "export", str(quick_folder), "--out", str(tmp_path / "out"), f"--scale={scale}"]) == 1
    )
    assert "from 0.05 to 100" in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("version", [1, 2])
def test_the_summary_of_each_version_opens(version):
    summary = FORMAT.read(Path(__file__).parent / f"samples/workshop-{version}.json")
    assert (summary.format, summary.solids) == (2, list("ABCDEF"))


def test_an_export_into_a_used_folder_keeps_no_solid_of_the_other_board(out, quick_folder, tmp_path):
    (tmp_path / "workshop.json").write_text('{"format": 1, "solids": ["A", "Z"]}', "utf-8")
    for name in ("A.stl", "Z.stl", "Z.svg", "MY.svg"):
        (tmp_path / name).write_text("from before", "utf-8")
    assert main(["board", "export", str(quick_folder), "--out", str(tmp_path), "--scale=0.2"]) == 0
    assert {file.name for file in tmp_path.iterdir()} == {"MY.svg", *(file.name for file in out.iterdir())}
