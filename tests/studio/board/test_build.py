"""`gaze board build` as people run it."""

import json
from collections import Counter
from types import SimpleNamespace

import cv2
import numpy as np
import pypdfium2
import pytest
from PIL import Image

from cli.main import main
from formats.game import Difficulty
from formats.pack import DEFAULT_PACK, parse_pack, read_pack
from studio.board.folder import open_folder
from studio.scene import Scene
from tests.support.boards import assert_good_board, assert_quick_to_make, draw_pictures
from tests.support.command import gaze
from tests.support.folding import Printout

FILES = {
    "board.pdf",
    "board.design",
    "board.gaze",
    "board.json",
    "board.obj",
    "board.mtl",
    "board-texture.png",
    "lesson.pdf",
    "notes.json",
    "proof.png",
}


def build(out, *options):
    run = gaze("board", "build", "--out", out, *options, encoding="utf-8")
    assert run.returncode == 0, run.stderr
    described = json.loads((out / "board.json").read_bytes())
    return SimpleNamespace(out=out, run=run, pack=read_pack(out / "board.gaze"), described=described)


def test_with_no_options_it_writes_the_board_that_ships(tmp_path):
    """One test, so that the one long build is not repeated by each worker of a parallel run."""
    built = build(tmp_path / "new folder" / "tablée")
    assert {file.name for file in built.out.iterdir()} == FILES
    assert "6 easy, 6 medium, 6 hard" in built.run.stdout
    assert "Proving with the matcher" in built.run.stderr
    assert "%" in built.run.stderr
    assert len(pypdfium2.PdfDocument(built.out / "board.pdf")) <= 24
    with Image.open(built.out / "proof.png") as proof:
        assert min(proof.size) > 2000
    assert (built.out / "board.gaze").read_bytes() == DEFAULT_PACK.read_bytes()
    board = open_folder(built.out).board
    assert_same_board(parse_pack(board.pack("Gaze")), built.pack)
    assert [built.described[key] for key in ("size", "sheets", "joints")] == ["classic", 20, 85]
    assert_describes_the_pack(built)
    assert_model_is_the_scene(built.out, Scene.from_pack(built.pack))


def assert_same_board(made, shipped):
    """Images are compared as pixels: their encoders give other bytes on other machines."""
    advice = "People have printed this board, so its saved design must keep giving the same paint."
    assert (made.name, made.targets, made.members.keys()) == (
        shipped.name,
        shipped.targets,
        shipped.members.keys(),
    ), advice
    for member, content in made.members.items():
        if member.endswith(".json"):
            assert content == shipped.members[member], advice
        else:
            new, old = (
                cv2.imdecode(np.frombuffer(pack.members[member], np.uint8), cv2.IMREAD_UNCHANGED)
                for pack in (made, shipped)
            )
            assert cv2.absdiff(new, old).mean() < 0.5, f"{member} differs. {advice}"


def assert_describes_the_pack(built):
    viewpoints = Scene.from_pack(built.pack).viewpoints
    targets = built.described["targets"]
    assert built.described["pack"] == built.pack.hash
    assert [(t["id"], t["difficulty"], tuple(t["eye_mm"]), tuple(t["look_at_mm"])) for t in targets] == [
        (t.id, t.difficulty, viewpoints[t.id].eye_mm, viewpoints[t.id].look_at_mm)
        for t in built.pack.targets.values()
    ]
    easy, medium, hard = ([t["scatter"] for t in targets if t["difficulty"] == level] for level in Difficulty)
    assert max(easy) < min(medium)
    assert max(medium) < min(hard)


def assert_model_is_the_scene(folder, scene):
    lines = [line.split() for line in (folder / "board.obj").read_text("ascii").splitlines()]
    points, places = (
        np.array([line[1:] for line in lines if line[0] == kind], float) for kind in ("v", "vt")
    )
    triangles = [[int(corner.split("/")[0]) - 1 for corner in line[1:]] for line in lines if line[0] == "f"]
    materials = (folder / next(line[1] for line in lines if line[0] == "mtllib")).read_text("ascii")
    with Image.open(folder / materials.split("map_Kd")[1].strip()) as image:
        atlas = np.asarray(image)[..., ::-1]

    assert len(triangles) == sum(len(face.corners_mm) - 2 for face in scene.faces)
    weights = np.random.RandomState(0).dirichlet((1, 1, 1), 50)
    for corners in triangles:
        a, b, c = points[corners]
        outward = np.cross(b - a, c - a)
        on_plane = np.abs(scene.planes[:, :3] @ a + scene.planes[:, 3]) < 0.01
        face = scene.faces[np.argmax(on_plane * (scene.planes[:, :3] @ outward))]
        texture = scene.textures[face.id]
        x, y = (face.to_flat(weights @ points[corners]) / face.size_mm * texture.shape[1::-1]).astype(int).T
        u, v = (weights @ places[corners]).T
        modelled = atlas[((1 - v) * atlas.shape[0]).astype(int), (u * atlas.shape[1]).astype(int)]
        assert (modelled == texture[y, x]).all(axis=1).mean() > 0.9, face.id


@pytest.fixture
def refusal(tmp_path, capsys):
    def run(*options, out=tmp_path / "boards" / "out"):
        before = sorted(tmp_path.rglob("*"))
        assert main(["board", "build", "--out", str(out), *map(str, options)]) == 1
        assert sorted(tmp_path.rglob("*")) == before
        return capsys.readouterr().err.splitlines()[-1]

    return run


def test_a_folder_with_no_picture_is_refused(tmp_path, refusal):
    assert "has 0 pictures, too few" in refusal("--pictures", draw_pictures(tmp_path / "zoo", 0))


def test_a_damaged_picture_is_named(tmp_path, refusal):
    folder = draw_pictures(tmp_path / "zoo", 17)
    (folder / "torn.png").write_bytes((folder / "photo 0.png").read_bytes()[:300])
    assert "torn.png" in refusal("--pictures", folder)


def test_a_missing_folder_of_pictures_is_named(tmp_path, refusal):
    assert "nowhere" in refusal("--pictures", tmp_path / "nowhere")


def test_the_board_is_not_written_among_its_pictures(tmp_path, refusal):
    folder = draw_pictures(tmp_path / "zoo", 18)
    assert "holds the pictures" in refusal("--pictures", folder, out=folder)


def test_a_file_in_the_way_is_refused_before_any_work(tmp_path, refusal):
    (tmp_path / "notes").write_text("mine", "utf-8")
    assert "is a file" in refusal(out=tmp_path / "notes")
    assert "Cannot write to" in refusal(out=tmp_path / "notes" / "board")


def test_a_blank_name_is_refused(refusal):
    assert "1 to 80 characters" in refusal("--name", " ")


@pytest.mark.soak
@pytest.mark.parametrize("count", [18, 26])
def test_pictures_of_any_shape_make_a_good_board(tmp_path, count):
    built = build(tmp_path / "out", "--pictures", draw_pictures(tmp_path / "odd ones", count))
    levels = Counter(target.difficulty for target in built.pack.targets.values())
    assert levels == dict.fromkeys(Difficulty, 6)
    assert ("left out" in built.run.stderr) == (count > 18)
    assert built.pack.name == "Odd ones"
    assert_good_board(built.pack)
    assert_describes_the_pack(built)


@pytest.mark.soak
@pytest.mark.parametrize("seed", ["0", "7", "4294967295"])
def test_other_seeds_give_other_good_boards(tmp_path, seed):
    built = build(tmp_path, "--seed", seed)
    assert built.pack.members["scene/scene.json"] != read_pack(DEFAULT_PACK).members["scene/scene.json"]
    assert len(pypdfium2.PdfDocument(tmp_path / "board.pdf")) <= 24
    assert_good_board(built.pack)
    assert_describes_the_pack(built)


@pytest.mark.soak
@pytest.mark.parametrize("seed", range(2, 12))
def test_every_seed_gives_a_good_quick_board(tmp_path, seed):
    built = build(tmp_path, "--size", "quick", "--seed", seed)
    assert len(built.pack.targets) == 13
    assert_quick_to_make(built.described, Printout(tmp_path / "board.pdf"))
    assert_good_board(built.pack)
    assert_describes_the_pack(built)


@pytest.mark.soak
@pytest.mark.parametrize("count", [1, 13])
def test_a_quick_board_takes_any_pictures_and_can_do_without_decoys(tmp_path, count):
    pictures = draw_pictures(tmp_path / "logos", count)
    built = build(tmp_path / "out", "--size", "quick", "--pictures", pictures, "--no-decoys")
    assert {path.stem.replace(" ", "-") for path in pictures.iterdir()} <= built.pack.targets.keys()
    assert not any(face.decoys for face in open_folder(built.out).board.decor.values())
    assert_good_board(built.pack)


@pytest.mark.soak
@pytest.mark.timeout(900)
@pytest.mark.parametrize(("size", "highest_mm"), [("quick", 156), ("classic", 208)])
def test_thirteen_whole_pictures_make_a_plain_board_within_reach(tmp_path, size, highest_mm):
    (pictures := tmp_path / "paintings").mkdir()
    for number in range(13):
        blocks = np.random.RandomState(number).randint(0, 220, (9, 12, 3), np.uint8)
        Image.fromarray(blocks).resize((480, 360), Image.Resampling.NEAREST).save(pictures / f"{number}.png")
    options = "--pictures", pictures, "--size", size, "--look", "plain", "--highest-eye", highest_mm
    built = build(tmp_path / "out", *options)
    assert built.pack.targets.keys() == set(map(str, range(13)))
    assert max(target["eye_mm"][2] for target in built.described["targets"]) <= highest_mm
    assert_good_board(built.pack)


@pytest.mark.soak
@pytest.mark.timeout(900)
def test_a_class_is_shared_among_good_boards(tmp_path):
    pictures, out = draw_pictures(tmp_path / "class", 28), tmp_path / "out"
    run = gaze("board", "build", "--out", out, "--size", "quick", "--pictures", pictures, "--share")
    assert run.returncode == 0, run.stderr
    packs = [read_pack(folder / "board.gaze") for folder in sorted(out.iterdir())]
    assert [pack.name for pack in packs] == ["Class 1/3", "Class 2/3", "Class 3/3"]
    assert len({target for pack in packs for target in pack.targets}) == 39
    for pack in packs:
        assert_good_board(pack)


@pytest.mark.soak
@pytest.mark.timeout(600)
def test_both_papers_give_the_same_pack(tmp_path):
    a4, letter = (build(tmp_path / paper, "--paper", paper) for paper in ("a4", "letter"))
    assert (a4.out / "board.gaze").read_bytes() == (letter.out / "board.gaze").read_bytes()
    assert pypdfium2.PdfDocument(letter.out / "board.pdf").get_page_size(0) == pytest.approx(
        (612, 792), abs=0.1
    )
