"""What the matcher derives from a target's reference photo, and the cache that saves deriving it again."""

import contextlib
import hashlib
import io
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from device.hardware import reference_frame
from device.infer.locate import POSES, Portrait, Poses, make_templates
from device.infer.network import COARSE_PX, FINE_PX, Describer, Floats, Pixels, log_levels, white_level
from device.infer.optics import VIEW_CENTRE, VIEW_FOCAL_PX, VIEW_SIZE, Photo, carry, turn_towards
from device.infer.patches import Landmarks, choose_landmarks, steady_cells
from device.infer.survey import Depths, guess_depths, survey
from formats.files import write_atomically
from formats.pack import Pack

MAX_CACHED_TARGETS = 200
_EDGE_CELLS = 3  # A patch and its slopes must lie inside the view.
_EDGE_PX = 8
_GRAIN = 0.016  # Of white.


@dataclass(frozen=True, slots=True)
class Reference:
    """All in the pixels of the view: the reference's camera, turned onto the picture, at `focal_px`."""

    focal_px: float
    usual_focal: float  # The photo's focal length over its longer side, for shots that do not give theirs.
    surveyed: bool
    landmarks: Landmarks
    depths: Depths
    templates: Mapping[Poses, Floats]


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
    white = white_level(photo.suited_to(focal_px).pixels)
    view = photo.view(turn, focal_px, VIEW_SIZE)
    features, spoilt = (describer.describe(log_levels(v, white)) for v in (view, _spoilt(view, white)))

    places = _cell_centres(COARSE_PX)
    warped = carry(photo.warp(turn, focal_px, VIEW_SIZE), places.reshape(-1, 2)).reshape(places.shape)
    shown = photo.shows(warped, _EDGE_PX * photo.focal_px / focal_px)
    inside = (np.abs(places - VIEW_CENTRE) < VIEW_CENTRE - _EDGE_CELLS * COARSE_PX).all(2)
    merit = 1.0 * (inside & shown & steady_cells(features.fine, spoilt.fine))
    reach = np.abs((places - VIEW_CENTRE) / viewpoint.half_size_px).max(2)
    board = survey(pack, target_id, turn, (_cell_centres(FINE_PX) - VIEW_CENTRE) / focal_px)
    if board:
        merit *= board.merit(features.fine)
    landmarks = choose_landmarks(features, merit, reach)
    rays = (landmarks.places - VIEW_CENTRE) / focal_px
    if board:
        depths = board.depths(rays, landmarks.cells, features.fine)
    else:
        depths = guess_depths(rays, landmarks.on_picture)

    radius_px = float(viewpoint.half_size_px.max()) / 2
    descriptors = features.coarse[merit > 0]
    usual = descriptors.T @ descriptors / max(len(descriptors), 1)
    portrait = Portrait(photo, white, turn, focal_px / 2, radius_px, usual)
    templates = {poses: make_templates(describer, portrait, poses) for poses in POSES}
    usual_focal = photo.focal_px / max(photo.size)
    return Reference(focal_px, usual_focal, board is not None, landmarks, depths, templates)


def _cell_centres(cell_px: int) -> Floats:
    return np.dstack(np.meshgrid(*(np.arange(cell_px / 2 - 0.5, side, cell_px) for side in VIEW_SIZE)))


def _spoilt(view: Pixels, white: float) -> Pixels:
    """The reference as a hand-held camera might take it in poor light."""
    grain = _GRAIN * white * np.random.default_rng(0).standard_normal(view.shape, np.float32)
    return np.asarray((cv2.GaussianBlur(view, (0, 0), 0.7) + grain).clip(0, 255), np.uint8)


class ReferenceCache:
    """A folder of derived references. It only saves time, so a damaged or unwritable file is no error."""

    def __init__(self, folder: Path, pack_hash: str, describer_name: str) -> None:
        self._folder = folder
        # The code that derives a reference is part of its name, so no update can meet a stale one.
        code = [path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))]
        self._key = b"\0".join([pack_hash.encode(), describer_name.encode(), cv2.__version__.encode(), *code])
        self._key = hashlib.sha256(self._key).digest()

    def load(self, target_id: str) -> Reference | None:
        try:
            data = self._path(target_id).read_bytes()
        except OSError:
            return None
        digest, body = data[:32], data[32:]
        if hashlib.sha256(body).digest() != digest:
            return None
        with np.load(io.BytesIO(body)) as archive:
            focal_px, usual_focal, surveyed = archive["head"].tolist()
            landmarks = Landmarks(*(archive[field] for field in Landmarks._fields))
            depths = Depths(*(archive[field] for field in Depths._fields))
            templates = {poses: archive[f"arr_{index}"] for index, poses in enumerate(POSES)}
        return Reference(focal_px, usual_focal, bool(surveyed), landmarks, depths, templates)

    def save(self, target_id: str, reference: Reference) -> None:
        buffer = io.BytesIO()
        head = np.array([reference.focal_px, reference.usual_focal, reference.surveyed])
        rows = reference.landmarks._asdict() | reference.depths._asdict()
        np.savez(buffer, *reference.templates.values(), head=head, **rows)
        with contextlib.suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
            others = sorted(self._folder.glob("*.features"), key=lambda path: path.stat().st_mtime)
            for stale in others[: 1 - MAX_CACHED_TARGETS]:
                stale.unlink()
            write_atomically(
                self._path(target_id), hashlib.sha256(buffer.getvalue()).digest() + buffer.getvalue()
            )

    def _path(self, target_id: str) -> Path:
        return self._folder / f"{hashlib.sha256(self._key + target_id.encode()).hexdigest()[:32]}.features"
