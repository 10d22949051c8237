"""What the matcher derives from a target's reference photo, and the cache that saves deriving it again."""

import contextlib
import hashlib
import io
import math
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from device.hardware import reference_frame
from device.infer.locate import SEARCHES, Search, make_templates
from device.infer.network import COARSE_PX, Describer, Floats, log_levels, white_level
from device.infer.optics import VIEW_CENTRE, VIEW_SIZE, Photo, carry, turn_towards
from device.infer.patches import Landmarks, choose_landmarks, steady_cells
from formats.files import write_atomically
from formats.pack import Pack

MAX_CACHED_TARGETS = 200
_USUAL_FOCAL_PX = 265  # A Camera Module 2 at the size of a view.
_EDGE_CELLS = 3  # A patch and its slopes must lie inside the view.
_EDGE_PX = 8
_GRAIN = 0.02  # Of white.


@dataclass(frozen=True, slots=True)
class Reference:
    """All in the pixels of the view: the reference's camera, turned onto the picture, at `focal_px`."""

    focal_px: float
    diagonal_focal: float  # The photo's focal length over its diagonal, for shots that do not give theirs.
    landmarks: Landmarks
    templates: Mapping[Search, Floats]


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
    focal_px = max(_USUAL_FOCAL_PX, camera.fx * VIEW_SIZE[0] / max(photo.size))
    half_size_px = focal_px * np.array([region.width / camera.fx, region.height / camera.fy]) / 2
    return Viewpoint(photo, turn_towards(x, y), focal_px, half_size_px)


def derive_reference(describer: Describer, viewpoint: Viewpoint) -> Reference:
    whole, turn, focal_px = viewpoint.photo, viewpoint.turn, viewpoint.focal_px
    photo = whole.shrunk(focal_px / whole.lens[0, 0])
    levels = Photo(log_levels(photo.pixels, white_level(photo.pixels)), photo.lens)

    columns, rows = (np.arange(COARSE_PX / 2 - 0.5, side, COARSE_PX) for side in VIEW_SIZE)
    places = np.stack(np.meshgrid(columns, rows), -1)
    shown = photo.shows(carry(photo.warp(turn, focal_px, VIEW_SIZE), places.reshape(-1, 2)), _EDGE_PX)
    inside = (np.abs(places - VIEW_CENTRE) < VIEW_CENTRE - _EDGE_CELLS * COARSE_PX).all(2)
    reach = np.abs((places - VIEW_CENTRE) / viewpoint.half_size_px).max(2)
    features = describer.describe(levels.view(turn, focal_px, VIEW_SIZE))
    spoilt = describer.describe(_spoilt_levels(photo).view(turn, focal_px, VIEW_SIZE))
    usable = inside & shown.reshape(inside.shape) & steady_cells(features.fine, spoilt.fine)
    landmarks = choose_landmarks(features, usable, reach)

    radius_px = float(viewpoint.half_size_px.max()) / 2
    templates = {
        search: make_templates(describer, levels, turn, focal_px / 2, radius_px, search)
        for search in SEARCHES
    }
    return Reference(focal_px, float(whole.lens[0, 0]) / math.hypot(*whole.size), landmarks, templates)


def _spoilt_levels(photo: Photo) -> Photo:
    """The reference as a hand-held camera might take it in poor light."""
    white = white_level(photo.pixels)
    grain = _GRAIN * white * np.random.default_rng(0).standard_normal(photo.pixels.shape, np.float32)
    pixels = (cv2.GaussianBlur(photo.pixels, (0, 0), 0.8) + grain).clip(0, 255).astype(np.uint8)
    return Photo(log_levels(pixels, white), photo.lens)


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
            focal_px, diagonal_focal = archive["lens"].tolist()
            landmarks = Landmarks(*(archive[field] for field in Landmarks._fields))
            templates = {search: archive[f"arr_{index}"] for index, search in enumerate(SEARCHES)}
        return Reference(focal_px, diagonal_focal, landmarks, templates)

    def save(self, target_id: str, reference: Reference) -> None:
        buffer = io.BytesIO()
        lens = np.array([reference.focal_px, reference.diagonal_focal])
        np.savez(buffer, *reference.templates.values(), lens=lens, **reference.landmarks._asdict())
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
