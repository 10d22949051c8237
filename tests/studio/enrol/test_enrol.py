"""`gaze enrol`, on renders of the default board that stand in for someone's photos."""

import io
import shutil
import sys
from collections import Counter

import cv2
import numpy as np
import pytest
from PIL import Image
from PIL.ExifTags import IFD
from PIL.ExifTags import Base as Tag

from cli.main import main
from device.hardware import Frame
from device.infer import Matcher
from formats.game import PLAYABLE_MINIMUM, Difficulty
from formats.pack import DEFAULT_PACK, Label, read_pack
from studio.enrol.details import share_out
from studio.pictures import DEFAULT_PICTURES
from studio.scene import UNIT_HFOV_DEG, Renderer, Scene


@pytest.fixture(scope="module")
def scene():
    return Scene.from_pack(read_pack(DEFAULT_PACK))


@pytest.fixture(scope="module")
def camera(scene):
    renderer = Renderer(scene)
    return lambda target, *lens, off_deg=0: renderer.render(scene.viewpoints[target].orbited(off_deg), *lens)


class Desk:
    def __init__(self, folder, camera, capsys):
        self.folder, self.camera, self.capsys = folder, camera, capsys
        self.photos, self.out = folder / "photos", folder / "packs" / "our_board.gaze"

    def keep(self, name, pixels, **options):
        (self.photos / name).parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(pixels[..., ::-1]).save(self.photos / name, **options)

    def photograph(self, *names):
        for name in names:
            self.keep(f"{name}.jpg", self.camera(name.rpartition("/")[2]))

    def run(self, *flags):
        status = main(["enrol", str(self.photos), "--out", str(self.out), *map(str, flags)])
        self.said = self.capsys.readouterr().err
        self.warnings = [line for line in self.said.splitlines() if line.startswith("warning")]
        return status

    def enrol(self, *flags):
        assert self.run(*flags) == 0, self.said
        return read_pack(self.out)


@pytest.fixture
def desk(tmp_path, camera, capsys):
    return Desk(tmp_path, camera, capsys)


def test_good_photos_make_a_playable_pack_with_no_warning(desk, scene):
    desk.photograph(*scene.viewpoints)
    pack = desk.enrol("--hfov", 62.2)
    assert (pack.name, desk.warnings) == ("Our board", [])
    assert set(pack.targets) == set(scene.viewpoints)
    assert Counter(target.difficulty for target in pack.targets.values()) == dict.fromkeys(Difficulty, 6)
    assert pack.targets["ice-cream"].name == "Ice cream"
    assert pack.targets["cat"].camera.fx == pytest.approx(530.5, abs=0.1)
    assert "field of view" not in desk.said
    assert "will not play" not in desk.said


@pytest.mark.parametrize(
    ("size", "hfov_deg", "film_mm", "orientation"),
    [
        ((2000, 1500), 67.3, 26, 1),
        ((1200, 1600), 53.1, 26, 6),
        ((1920, 1080), 67.3, 26, 1),
        ((2000, 1500), 102, 14, 1),
    ],
    ids=["landscape", "portrait", "16 by 9", "ultra-wide"],
)
def test_a_unit_judges_a_target_enrolled_from_a_phone(desk, camera, size, hfov_deg, film_mm, orientation):
    exif = Image.Exif()
    exif[Tag.Orientation] = orientation
    exif.get_ifd(IFD.Exif)[Tag.FocalLengthIn35mmFilm] = film_mm
    upright = camera("robot", size, hfov_deg)
    desk.keep("Robot à vapeur.JPG", np.rot90(upright) if orientation == 6 else upright, exif=exif.tobytes())
    pack = desk.enrol()
    (target,) = pack.targets.values()
    assert (target.id, target.name, desk.warnings) == ("robot-a-vapeur", "Robot à vapeur", [])
    assert max(Image.open(io.BytesIO(pack.reference(target.id))).size) <= 960
    matcher = Matcher(pack)
    verdicts = [
        matcher.judge(Frame(camera("robot", off_deg=off), UNIT_HFOV_DEG), target.id) for off in (2, 12)
    ]
    assert [verdict.accepted for verdict in verdicts] == [True, False]


def test_the_table_overrides_subfolders_and_the_rest_is_shared_out(desk):
    desk.photograph("hard/cat", "hard/crab", "Easy/whale", "robot")
    table = "Our board;;\r\nPhoto;Name;Difficulty\r\nCAT.jpg;Chat botté;Easy. \r\nwhale;Baleine;\r\n"
    (desk.photos / "Targets.CSV").write_bytes(table.encode("cp1252"))
    pack = desk.enrol("--name", "Musée")
    assert [(t.name, t.difficulty) for t in pack.targets.values()] == [
        ("Chat botté", "easy"),
        ("Crab", "hard"),
        ("Robot", "medium"),
        ("Baleine", "easy"),
    ]
    assert pack.name == "Musée"
    assert "until it has 2 more easy, 4 more medium, 3 more hard" in desk.said
    assert "No field of view is recorded in 4 of the photos" in desk.said


@pytest.mark.parametrize("name", ["targets - Sheet1.csv", "targets.csv.txt"])
def test_a_table_under_another_name_is_not_passed_over_in_silence(desk, name):
    desk.photograph("cat")
    (desk.photos / name).write_text("target,name\ncat,Tom")
    assert desk.enrol().targets["cat"].name == "Cat"
    (warning,) = desk.warnings
    assert f"{name} was not read" in warning
    assert desk.enrol("--targets", desk.photos / name).targets["cat"].name == "Tom"
    assert desk.warnings == []


@pytest.mark.parametrize("stated", [[], [Difficulty.EASY] * 4, [Difficulty.HARD] * 4 + [Difficulty.MEDIUM]])
def test_thirteen_targets_are_shared_out_to_be_playable(stated):
    assert Counter(share_out([None] * (13 - len(stated)) + stated)) == PLAYABLE_MINIMUM


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("target,difficulty\ncat,tricky", "line 2: the difficulty 'tricky' is not easy, medium or hard"),
        ("target,name\ndog,Dog", "line 2: There is no target 'dog'"),
        ("target,name\ncat,Tom\ncat,Felix", "line 3: 'cat' was already described on line 2"),
        (f"target,name\ncat,{'x' * 81}", "line 2: the name is longer than 80"),
        ("target,nmae\ncat,Chat", "gives no target a 'name' or a 'difficulty'"),
    ],
)
def test_a_mistake_in_the_table_is_named(desk, table, cause):
    desk.photograph("cat")
    (desk.folder / "list.csv").write_text(table)
    assert desk.run("--targets", desk.folder / "list.csv") == 1
    assert "list.csv" in desk.said
    assert cause in desk.said
    assert not desk.out.parent.exists()


def test_a_picture_is_the_one_given_or_else_the_middle_of_the_photo(desk, camera):
    desk.photograph("cat", "crab")
    (pictures := desk.folder / "pictures").mkdir()
    dot = cv2.circle(np.full((99, 99, 3), 255, np.uint8), (49, 49), 40, (0, 0, 200), cv2.FILLED)
    for name in ("CAT.png", "dog.png"):
        cv2.imwrite(str(pictures / name), dot)
    pack = desk.enrol("--pictures", pictures)
    cat, crab = (np.array(Image.open(io.BytesIO(pack.picture(target)))) for target in ("cat", "crab"))
    assert (cat[120, 120].tolist(), cat[0, 0, 3]) == ([200, 0, 0, 255], 0)
    middle = cv2.resize(camera("crab")[151:329, 231:409, ::-1], (240, 240))
    assert np.corrcoef(crab.ravel(), middle.ravel())[0, 1] > 0.9
    assert ["dog.png was not used" in desk.warnings[0], "crab.jpg has no picture" in desk.warnings[1]] == [
        True
    ] * 2


def noisy(pixels):
    return (pixels + np.random.RandomState(0).normal(0, 3, pixels.shape)).clip(0, 255).astype(np.uint8)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda pixels: pixels // 6, "is dark"),
        (lambda pixels: pixels // 6 + 213, "is too bright"),
        (lambda pixels: cv2.GaussianBlur(pixels, (0, 0), 3.5), "is blurred"),
        (lambda pixels: cv2.blur(pixels, (17, 1)), "is blurred"),
        (lambda pixels: np.full_like(pixels, 150), "is featureless"),
    ],
)
def test_a_poor_photo_is_named_but_enrolled(desk, camera, spoil, cause):
    desk.photograph("crab")
    desk.keep("cat.jpg", noisy(spoil(camera("cat"))))
    assert len(desk.enrol().targets) == 2
    (warning,) = desk.warnings
    assert f"cat.jpg {cause}" in warning


def test_two_photos_of_one_picture_are_named(desk, camera):
    desk.photograph("cat", "crab")
    desk.keep("kitten.jpg", noisy(camera("cat", (800, 600), 58, off_deg=2)))
    desk.enrol()
    (warning,) = desk.warnings
    assert f"cat.jpg is too like {desk.photos / 'kitten.jpg'}" in warning


def test_a_bad_photo_leaves_the_old_pack_as_it_was(desk, camera):
    desk.photograph("cat", "whale")
    before = desk.enrol().hash
    whale = desk.photos / "whale.jpg"
    whale.write_bytes(whale.read_bytes()[:9000])
    assert desk.run() == 1
    assert desk.said.startswith(f"gaze: {whale} is damaged or cut short")
    desk.keep("whale.jpg", camera("whale", (120, 90)))
    assert desk.run() == 1
    assert "whale.jpg is too small" in desk.said
    assert [path.name for path in desk.out.parent.iterdir()] == [desk.out.name]
    assert read_pack(desk.out).hash == before


def test_a_folder_without_photos_and_an_output_that_is_a_folder(desk):
    desk.photos.mkdir()
    (desk.photos / "IMG_1.DNG").write_bytes(b"II*\0")
    assert desk.run() == 1
    assert "has 0 photos, too few" in desk.said
    assert "Skipped: IMG_1.DNG" in desk.said
    desk.out.mkdir(parents=True)
    assert desk.run() == 1
    assert "is a folder" in desk.said


def test_an_output_that_cannot_be_written_is_one_line(desk):
    desk.photograph("cat")
    desk.out = desk.folder / ("x" * 300)
    assert desk.run() == 1
    assert desk.said.startswith("gaze: Cannot write the pack")


def test_in_a_terminal_the_bar_is_wiped_before_an_error(desk, camera, monkeypatch):
    desk.keep("cat.jpg", camera("cat", (120, 90)))
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    assert desk.run() == 1
    bar, _, last = desk.said.rpartition("\r")
    assert "0/1" in bar
    assert last.startswith("gaze: ")


def test_captions_come_from_the_table_or_else_with_the_pictures(desk):
    desk.photograph("cat", "whale", "crab")
    (pictures := desk.folder / "pictures").mkdir()
    for name in ("cat", "whale", "crab"):
        shutil.copy(DEFAULT_PICTURES / f"{name}.svg", pictures)
    (pictures / "pictures.csv").write_text("picture,credit\ncat,Theirs\nwhale,Zoe")
    (desk.photos / "targets.csv").write_text("Target;Caption (FR);caption_ja\ncat;Un chat;猫", "utf-8")
    pack = desk.enrol("--pictures", pictures)
    assert [target.labels for target in pack.targets.values()] == [
        (Label("fr", caption="Un chat"), Label("ja", caption="猫")),
        (),
        (Label(credit="Zoe"),),
    ]
    (warning,) = desk.warnings
    assert "cat.jpg has text that a Pi unit cannot draw" in warning
