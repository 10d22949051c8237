"""What the matcher derives from a target's reference photo, and the cache that saves deriving it again."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from pathlib import Path

import cv2
import numpy as np

from device.hardware import reference_frame
from device.infer.cache import Cache
from device.infer.locate import POSES, Portrait, Poses, make_templates
from device.infer.network import COARSE_PX, FINE_PX, Describer, Floats, Pixels, log_levels, white_level
from device.infer.optics import QUICK_SCALE, QUICK_SIZE, VIEW_FOCAL_PX, VIEW_SIZE, Photo, carry, turn_towards
from device.infer.patches import Landmarks, choose_landmarks, steady_cells
from device.infer.survey import Depths, Survey, guess_depths, survey
from formats.pack import Pack

MAX_CACHED_TARGETS = 200
_EDGE_CELLS = 3  # A patch and its slopes must lie inside the view.
_EDGE_PX = 8
_GRAIN = 0.016  # Of white.


@dataclass(frozen=True)
class Aspect:
    """A target's landmarks in a view of this `size` (width, height), whose lens is `focal_px`."""

    size: tuple[int, int]
    focal_px: float
    landmarks: Landmarks
    depths: Depths

    @cached_property
    def rays(self) -> Floats:
        """(landmarks, 2): their (x, y) at unit depth."""
        return _rays(self.landmarks.places, self.size, self.focal_px)


@dataclass(frozen=True, slots=True)
class Reference:
    """Every view is the reference's camera, turned onto the picture. The `quick` one is small, and grey."""

    usual_focal: float  # The photo's focal length over its longer side, for shots that do not give theirs.
    templates: Mapping[Poses, Floats]  # (prints, poses, taps): in colour, and then perhaps in grey.
    quick: Aspect
    colour: Aspect
    grey: Aspect | None = None

    @property
    def surveyed(self) -> bool:
        """Whether the pack holds the board's shape. Only such a board has a `grey`."""
        return self.grey is not None

    def aspect(self, *, grey: bool) -> Aspect:
        return self.grey if grey and self.grey else self.colour


@dataclass(frozen=True, slots=True)
class Viewpoint:
    """A reference photo, and the turn and focal length that make the view of it."""

    photo: Photo
    turn: Floats
    focal_px: float
    half_size_px: Floats


def read_viewpoint(pack: Pack, target_id: str) -> Viewpoint:
    camera, region = pack.targets[target_id].camera, pack.targets[target_id].region
    pixels = reference_frame(pack, target_id).pixels
    photo = Photo(pixels, np.array([[camera.fx, 0, camera.cx], [0, camera.fy, camera.cy], [0, 0, 1]]))
    x = (region.x + (region.width - 1) / 2 - camera.cx) / camera.fx
    y = (region.y + (region.height - 1) / 2 - camera.cy) / camera.fy
    # A wide photo is cropped to what a unit sees; a narrow one is shrunk only until it fits the view.
    focal_px = max(VIEW_FOCAL_PX, camera.fx * VIEW_SIZE[0] / max(photo.size))
    half_size_px = focal_px * np.array([region.width / camera.fx, region.height / camera.fy]) / 2
    return Viewpoint(photo, turn_towards(x, y), focal_px, half_size_px)


def derive_reference(describer: Describer, pack: Pack, target_id: str) -> Reference:
    viewpoint = read_viewpoint(pack, target_id)
    photo, turn, focal_px = viewpoint.photo, viewpoint.turn, viewpoint.focal_px
    small = Viewpoint(photo.grey, turn, QUICK_SCALE * focal_px, QUICK_SCALE * viewpoint.half_size_px)
    board, small_board = (
        survey(pack, target_id, turn, _rays(_cell_centres(FINE_PX, size), size, each.focal_px))
        for each, size in ((viewpoint, VIEW_SIZE), (small, QUICK_SIZE))
    )
    # An enrolled board's reference shows the very print that is played on. A designed one may be grey.
    prints = [viewpoint, replace(viewpoint, photo=photo.grey)] if board else [viewpoint]
    quick, _ = _derive_aspect(describer, small, QUICK_SIZE, small_board)
    closer, portraits = zip(
        *(_derive_aspect(describer, each, VIEW_SIZE, board) for each in prints), strict=True
    )
    templates = {
        poses: np.stack([make_templates(describer, portrait, poses) for portrait in portraits])
        for poses in POSES
    }
    return Reference(photo.focal_px / max(photo.size), templates, quick, *closer)


def _derive_aspect(
    describer: Describer, viewpoint: Viewpoint, size: tuple[int, int], board: Survey | None
) -> tuple[Aspect, Portrait]:
    photo, turn, focal_px = viewpoint.photo, viewpoint.turn, viewpoint.focal_px
    white = white_level(photo.suited_to(focal_px).pixels)
    view = photo.view(turn, focal_px, size)
    features, spoilt = (describer.describe(log_levels(v, white)) for v in (view, _spoilt(view, white)))

    places, centre = _cell_centres(COARSE_PX, size), (np.array(size) - 1) / 2
    warped = carry(photo.warp(turn, focal_px, size), places.reshape(-1, 2)).reshape(places.shape)
    shown = photo.shows(warped, _EDGE_PX * photo.focal_px / focal_px)
    inside = (np.abs(places - centre) < centre - _EDGE_CELLS * COARSE_PX).all(2)
    merit = 1.0 * (inside & shown & steady_cells(features.fine, spoilt.fine))
    if board:
        merit *= board.merit(features.fine)
    landmarks = choose_landmarks(features, merit, np.abs((places - centre) / viewpoint.half_size_px).max(2))
    rays = _rays(landmarks.places, size, focal_px)
    if board:
        depths = board.depths(rays, landmarks.cells, features.fine)
    else:
        depths = guess_depths(rays, landmarks.on_picture)
    descriptors = features.coarse[merit > 0]
    usual = descriptors.T @ descriptors / max(len(descriptors), 1)
    portrait = Portrait(photo, white, turn, focal_px / 2, float(viewpoint.half_size_px.max()) / 2, usual)
    return Aspect(size, focal_px, landmarks, depths), portrait


def _cell_centres(cell_px: int, size: tuple[int, int]) -> Floats:
    return np.dstack(np.meshgrid(*(np.arange(cell_px / 2 - 0.5, side, cell_px) for side in size)))


def _rays(places: Floats, size: tuple[int, int], focal_px: float) -> Floats:
    return np.asarray((places - ((size[0] - 1) / 2, (size[1] - 1) / 2)) / focal_px)


def _spoilt(view: Pixels, white: float) -> Pixels:
    """The reference as a hand-held camera might take it in poor light."""
    grain = _GRAIN * white * np.random.default_rng(0).standard_normal(view.shape, np.float32)
    return np.asarray((cv2.GaussianBlur(view, (0, 0), 0.7) + grain).clip(0, 255), np.uint8)


class ReferenceCache:
    """The references of one pack, in a `Cache`."""

    def __init__(self, folder: Path, pack_hash: str, describer_name: str) -> None:
        self._cache = Cache(folder, ".features", MAX_CACHED_TARGETS, f"{pack_hash} {describer_name}")

    def load(self, target_id: str) -> Reference | None:
        if (arrays := self._cache.load(target_id)) is None:
            return None
        rest = iter(arrays)
        usual_focal, *focals_px = next(rest).tolist()
        templates = {poses: next(rest) for poses in POSES}
        aspects = (
            Aspect(
                size,
                focal_px,
                Landmarks(*islice(rest, len(Landmarks._fields))),
                Depths(*islice(rest, len(Depths._fields))),
            )
            for size, focal_px in zip((QUICK_SIZE, VIEW_SIZE, VIEW_SIZE), focals_px, strict=False)
        )
        return Reference(usual_focal, templates, *aspects)

    def save(self, target_id: str, reference: Reference) -> None:
        aspects = [aspect for aspect in (reference.quick, reference.colour, reference.grey) if aspect]
        head = np.array([reference.usual_focal, *(aspect.focal_px for aspect in aspects)])
        rows = (array for aspect in aspects for array in (*aspect.landmarks, *aspect.depths))
        self._cache.save(target_id, [head, *reference.templates.values(), *rows])
