"""Where the targets' pictures lie, so that a printed mark can keep off them and the key can say."""

import cv2
import numpy as np

from formats.image import open_image
from formats.pack import Pack
from studio.scene import UNIT_SIZE_PX, Scene, Solid
from studio.scene.arrays import Flags, Floats

_CLEARANCE = 0.035  # In picture widths: about 2 mm.
_LEAST_SHARE = 0.02  # Of a picture. Less is a sliver that nobody would miss.


class PictureMasks:
    def __init__(self, pack: Pack, scene: Scene) -> None:
        self._scene = scene
        self._masks = {}  # Each as large as its reference photo.
        self._inked_px = {}
        for target in pack.targets.values():
            side = round(max(target.region.width, target.region.height))
            ink = np.asarray(open_image(pack.picture(target.id)).getchannel("A").resize((side, side)))
            mask = np.zeros(UNIT_SIZE_PX[::-1], np.uint8)
            top, left = (np.subtract(mask.shape, side) // 2).tolist()
            mask[top : top + side, left : left + side] = ink
            self._inked_px[target.id] = np.argwhere(mask[::2, ::2] > 0)[:, ::-1] * 2
            self._masks[target.id] = cv2.dilate(
                mask, np.ones((2 * round(_CLEARANCE * side) + 1,) * 2, np.uint8)
            )

    def carriers(self, target_id: str) -> list[Solid]:
        """The solids that hold a part of its picture."""
        pose = self._scene.viewpoints[target_id]
        owners = self._scene.owners[self._scene.cast(pose.eye_mm, pose.rays(self._inked_px[target_id]))[1]]
        return [solid for n, solid in enumerate(self._scene.solids) if (owners == n).mean() >= _LEAST_SHARE]

    def covers(self, points_mm: Floats) -> Flags:
        """For points on the board, whether a picture is on or beside each."""
        covered = np.zeros(len(points_mm), bool)
        for target, mask in self._masks.items():
            pose = self._scene.viewpoints[target]
            columns, rows = (
                np.rint(pose.project(points_mm)).clip(0, np.subtract(UNIT_SIZE_PX, 1)).astype(int).T
            )
            if (in_line := mask[rows, columns] > 0).any():
                reach, _ = self._scene.cast(pose.eye_mm, points_mm - pose.eye_mm)
                covered |= in_line & (reach > 0.99)
        return covered
