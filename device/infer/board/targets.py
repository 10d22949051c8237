"""What the whole board says of one target: the way to its viewpoint, and which solids it depends on."""

import math

import numpy as np
from PIL import Image

from device.gluing import Way
from device.infer.board.inspection import Slip
from device.infer.board.model import Model, TexturedSolid
from device.infer.board.vantage import Vantage
from device.infer.network import Floats
from formats.errors import GazeError
from formats.image import open_image
from formats.pack import Pack

_GRID = 48
_SPOILT_SHARE = 0.03


def way_to(model: Model, vantage: Vantage, target_id: str) -> Way:
    if (stance := model.viewpoints.get(target_id)) is None:
        raise GazeError(f"The board has no viewpoint for {target_id!r}.")
    here, there = vantage.eye_mm - stance.look_at_mm, np.subtract(stance.eye_mm, stance.look_at_mm)
    round_rad = math.atan2(there[1], there[0]) - math.atan2(here[1], here[0])
    off_rad = math.atan2(math.hypot(*np.cross(here, there)), here @ there)
    return Way(*map(math.degrees, (math.remainder(round_rad, math.tau), _up(there) - _up(here), off_rad)))


def spoilt_by(pack: Pack, model: Model, solid: TexturedSolid, slip: Slip | None) -> tuple[str, ...]:
    """The targets with a share of their picture on the solid, or behind it where it has slipped to."""
    spoilt = []
    for target in pack.targets.values():
        if (stance := model.viewpoints.get(target.id)) is None:
            continue
        camera, region = target.camera, target.region
        lens = np.array(
            [[camera.fx, 0, camera.cx - region.x], [0, camera.fy, camera.cy - region.y], [0, 0, 1]]
        )
        lens *= [[_GRID / region.width], [_GRID / region.height], [1]]
        vantage = Vantage.level(stance.eye_mm, stance.look_at_mm, lens, (_GRID, _GRID))
        whole = model.draw(vantage)
        broken = solid.shown_in(whole)
        if slip is not None:
            covered = solid.shown_in(model.draw(slip.undo(solid, vantage), [solid], base=False))
            order = model.back_to_front(vantage)
            for nearer in order[order.index(solid) + 1 :]:
                covered &= ~nearer.shown_in(whole)
            broken |= covered
        ink = _ink(pack.picture(target.id))
        if ink[broken].sum() > _SPOILT_SHARE * ink.sum():
            spoilt.append(target.id)
    return tuple(spoilt)


def _up(offset_mm: Floats) -> float:
    return math.atan2(offset_mm[2], math.hypot(*offset_mm[:2]))


def _ink(picture: bytes) -> Floats:
    """(_GRID, _GRID): how opaque the picture is, over the rectangle that it covers."""
    alpha = open_image(picture).getchannel("A")
    return np.asarray(alpha.resize((_GRID, _GRID), Image.Resampling.BOX, alpha.getbbox()), float)
