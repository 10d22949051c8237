"""What every designed board promises, checked from its pack alone and with none of the designer's code."""

import io
import itertools
import math
import re
from pathlib import Path

import cv2
import numpy as np
from msgspec import structs
from PIL import Image, ImageDraw

from device.hardware import Frame
from formats.game import Difficulty
from formats.pack import DEFAULT_PACK, read_pack, write_pack
from studio.scene import UNIT_HFOV_DEG, Renderer, Scene, polygons

SQUARE_PX = 120
QUICK_SIDE_MM = 360


class Sight:
    """One target, through a square lens that its picture just fills."""

    def __init__(self, pack, scene, renderer, target_id):
        self.target, self.pose = pack.targets[target_id], scene.viewpoints[target_id]
        self.scene, self.renderer = scene, renderer
        self.is_quick = scene.side_mm == QUICK_SIDE_MM
        longer_px = max(self.target.region.width, self.target.region.height)
        self.span_deg = math.degrees(2 * math.atan(longer_px / 2 / self.target.camera.fx))
        icon = Image.open(io.BytesIO(pack.picture(target_id))).convert("RGBA")
        self.picture = np.asarray(icon.resize((SQUARE_PX, SQUARE_PX), Image.Resampling.BOX))
        self.inked = self.picture[..., 3] == 255
        pixels = np.dstack(np.meshgrid(np.arange(SQUARE_PX), np.arange(SQUARE_PX))).reshape(-1, 2)
        rays = self.pose.rays(pixels, (SQUARE_PX, SQUARE_PX), self.span_deg)
        depths, faces = scene.cast(self.pose.eye_mm, rays)
        self._distances_mm = (depths * np.linalg.norm(rays, axis=1)).reshape(self.inked.shape)
        self._points_mm = self.pose.eye_mm + (rays * depths[:, None])[self.inked.ravel()]
        self.faces, self.distances_mm = faces[self.inked.ravel()], self._distances_mm[self.inked]

    def wrong_share(self):
        """How much of the picture looks otherwise from its viewpoint, shading aside.

        Its outline blends with the paper, so that is left out, also where it runs along the square's edge.
        A plain render would add a smear of its own to a face that is seen almost edge-on.
        """
        large = self.renderer.photograph(self.pose, (3 * SQUARE_PX, 3 * SQUARE_PX), self.span_deg)
        seen = cv2.resize(large, (SQUARE_PX, SQUARE_PX), interpolation=cv2.INTER_AREA).astype(float)
        painted, near = np.ascontiguousarray(self.picture[..., 2::-1]), np.ones((3, 3), np.uint8)
        wrong = (seen < 0.68 * cv2.erode(painted, near) - 25) | (seen > cv2.dilate(painted, near) + 25.0)
        inside = cv2.erode(self.inked.astype(np.uint8), near, borderValue=0) > 0
        return wrong.any(axis=2)[inside].mean()

    def torn_share(self):
        """From 10° off in the kindest direction: how much is hidden, or astray however it is stretched."""
        points_mm, shares = self._points_mm[::7], []
        lens = (SQUARE_PX, SQUARE_PX), self.span_deg
        for aside in (self.pose.orbited(10, towards) for towards in range(0, 360, 45)):
            seen, right = aside.project(points_mm, *lens), self.pose.project(points_mm, *lens)
            _, in_place = cv2.estimateAffine2D(seen, right, ransacReprojThreshold=0.04 * SQUARE_PX)
            in_view = self.scene.cast(aside.eye_mm, points_mm - aside.eye_mm)[0] > 0.999
            shares.append(1 - np.mean(in_view & (in_place.ravel() == 1)))
        return min(shares)

    def shows(self, points_mm):
        """Whether each point of the board carries this picture's ink."""
        pixels = np.rint(self.pose.project(points_mm, (SQUARE_PX, SQUARE_PX), self.span_deg)).astype(int)
        columns, rows = pixels.clip(-1, SQUARE_PX).T + 1
        in_view = self.scene.cast(self.pose.eye_mm, points_mm - self.pose.eye_mm)[0] > 0.999
        return np.pad(self.inked, 1)[rows, columns] & in_view

    def pieces(self):
        return int((np.bincount(self.faces) > 0.05 * len(self.faces)).sum())

    def gap_mm(self):
        on_or_between_strokes = cv2.dilate(self.inked.astype(np.uint8), np.ones((7, 7), np.uint8)) > 0
        distances = np.where(
            on_or_between_strokes & np.isfinite(self._distances_mm), self._distances_mm, np.nan
        )
        steps = np.concatenate([np.diff(distances, axis=axis).ravel() for axis in (0, 1)])
        return np.sort(np.abs(steps[np.isfinite(steps)]))[-20]


def sights(pack):
    scene = Scene.from_pack(pack)
    renderer = Renderer(scene)
    return [Sight(pack, scene, renderer, target) for target in pack.targets]


def assert_can_be_held(sight, side_mm):
    x, y, z = sight.pose.eye_mm
    assert max(abs(x), abs(y)) >= side_mm / 2 + 30
    assert 100 <= z <= 400
    assert 0 < sight.pose.down_deg <= 45
    assert sight.pose.roll_deg == 0
    assert 200 <= sight.pose.distance_mm <= 500
    assert sight.distances_mm.min() >= 200
    assert sight.distances_mm.max() <= 500
    assert sight.span_deg >= (9.9 if sight.is_quick else 11)


def assert_whole(sight):
    assert sight.faces.min() >= 0
    assert sight.wrong_share() < 0.01, sight.target.id


def assert_broken_up(sight):
    faces, gap_mm = {Difficulty.EASY: (2, 0), Difficulty.MEDIUM: (3, 20), Difficulty.HARD: (4, 40)}[
        sight.target.difficulty
    ]
    assert sight.pieces() >= (max(2, faces - 1) if sight.is_quick else faces), sight.target.id
    assert sight.gap_mm() >= gap_mm, sight.target.id


def assert_spread_round(poses):
    bearings = sorted(math.degrees(math.atan2(pose.eye_mm[1], pose.eye_mm[0])) for pose in poses)
    assert max(np.diff([*bearings, bearings[0] + 360])) <= 80
    for first, second in itertools.permutations(poses, 2):
        assert first.angle_to(second.eye_mm) > 12


def assert_can_be_folded(structure):
    assert 400 <= structure.side_mm <= 500 or structure.side_mm == QUICK_SIDE_MM
    for solid in structure.solids:
        assert solid.vertices_mm[:, 2].min() == 0
        assert np.abs(solid.vertices_mm[:, :2]).max() <= structure.side_mm / 2 - 15
        for face in solid.faces:
            edges = np.roll(face.corners_mm, -1, axis=0) - face.corners_mm
            lengths = np.linalg.norm(edges, axis=1)
            cosines = -(edges * np.roll(edges, 1, axis=0)).sum(axis=1) / (lengths * np.roll(lengths, 1))
            assert lengths.min() >= 20
            assert cosines.max() <= math.cos(math.radians(25))
            assert face.normal[2] > -1e-3  # No overhang.
    for first, second in itertools.combinations(structure.solids, 2):
        assert polygons.divide(first.footprint_mm, second.footprint_mm)[1] >= 20


def assert_good_board(pack):
    scene = Scene.from_pack(pack)
    assert_can_be_folded(scene)
    assert_spread_round(scene.viewpoints.values())
    for sight in sights(pack):
        assert_can_be_held(sight, scene.side_mm)
        assert_whole(sight)
        assert_broken_up(sight)
        assert sight.torn_share() >= 0.2, sight.target.id


def assert_quick_to_make(described, printout):
    """What board.json and page 1 say, against a count of the pages and of the tabs printed on them."""
    pages = [printout.text(number) for number in range(1, len(printout.document) + 1)]
    card = [text for text in pages if text.startswith(("Base tile", "Solid"))]
    tabs = {label for text in card if text.startswith("Solid") for label in re.findall(r"\b[A-Z]\d+\b", text)}
    assert described["pages"] == len(pages) <= 14
    assert described["sheets"] == len(card) <= 10
    assert described["joints"] == len(tabs) <= 30
    assert f"{len(card)} sheets of card, {len(tabs)} joints to glue, and about 1 hour" in pages[0]
    assert "Scissors and a glue stick" in pages[0]
    assert "knife" not in pages[0] + pages[1]


def accepted(matcher, scene, move=lambda pose: pose):
    renderer = Renderer(scene)
    return {
        target
        for target, pose in scene.viewpoints.items()
        if matcher.judge(Frame(renderer.render(move(pose)), UNIT_HFOV_DEG), target).accepted
    }


def built_by_1_0_0(folder, own_pictures):
    """The default board's folder. With one id changed, nothing shows that its pictures were ours."""
    folder.mkdir(exist_ok=True)
    sample = Path(__file__).parents[1] / "studio" / "board" / "samples" / "built-by-1.0.0" / "board.json"
    summary, pack = sample.read_text("utf-8"), read_pack(DEFAULT_PACK)
    (folder / "board.gaze").write_bytes(DEFAULT_PACK.read_bytes())
    if own_pictures:
        targets = [structs.replace(t, id=t.id.replace("cat", "tom")) for t in pack.targets.values()]
        geometry = {"scene/scene.json": pack.members["scene/scene.json"].replace(b'"cat"', b'"tom"')}
        renamed = write_pack(folder / "board.gaze", pack.name, targets, {**pack.members, **geometry})
        summary = summary.replace('"cat"', '"tom"').replace(pack.hash, renamed.hash)
    (folder / "board.json").write_text(summary, "utf-8")
    return folder


def draw_pictures(folder, count):
    """Pictures unlike the default ones: full photos, banners, poles, silhouettes, white logos, line art."""
    folder.mkdir(parents=True, exist_ok=True)
    for number in range(count):
        kind = ("photo", "banner", "pole", "silhouette", "white", "lines")[number % 6]
        _picture(kind, np.random.RandomState(number)).save(folder / f"{kind} {number}.png")
    return folder


def _picture(kind, random):
    if kind in ("photo", "banner", "pole"):
        size = {"photo": (400, 300), "banner": (400, 110), "pole": (100, 400)}[kind]
        blocks = random.randint(0, 220, (size[1] // 30, size[0] // 30, 3), np.uint8)
        return Image.fromarray(blocks).resize(size, Image.Resampling.NEAREST)
    image = Image.new("RGBA", (400, 400))
    turns, radii = np.linspace(0, math.tau, 14, endpoint=False), random.uniform(70, 190, 14)
    star = [
        (200 + r * math.cos(turn), 200 + r * math.sin(turn)) for turn, r in zip(turns, radii, strict=True)
    ]
    if kind == "lines":
        ImageDraw.Draw(image).line(star + star[::3], "navy", 9)
    else:
        ImageDraw.Draw(image).polygon(star, "white" if kind == "white" else "black")
    return image
