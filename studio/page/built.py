"""A built board, as the page looks round it."""

import json
from pathlib import Path
from typing import Any

from PIL import Image

from formats.errors import GazeError
from formats.pack import read_pack
from formats.phrase import phrase
from studio.board.brief import height_mm, is_in_reach
from studio.board.folder import PACK, SUMMARY, share_of
from studio.board.identity import PictureFiles, Reader, Source
from studio.intake.files import digest_of
from studio.intake.folders import ImageFile
from studio.intake.images import encode_image
from studio.page.stored import Exhibit
from studio.scene import Pose, Renderer, Scene

_VIEW_PX = 880, 660
_ROUND_HFOV_DEG, _SPOT_HFOV_DEG = 52, 36
_LOWEST_DEG, _HIGHEST_DEG = 8, 85


class BuiltBoard:
    def __init__(self, folder: Path) -> None:
        self.folder, self._digest = folder, digest_of(folder / PACK)
        self.pack = read_pack(folder / PACK)
        try:
            self.summary: dict[str, Any] = json.loads((folder / SUMMARY).read_bytes())
        except (OSError, ValueError):
            raise GazeError(
                phrase("{file} is missing or damaged. Build the board again.", file=folder / SUMMARY)
            ) from None
        self._scene = Scene.from_pack(self.pack)
        self._renderer = Renderer(self._scene)
        self._paired: tuple[object, PictureFiles] | None = None

    def is_in(self, folder: Path) -> bool:
        """Not after a change, here or in a terminal."""
        return folder == self.folder and digest_of(folder / PACK) == self._digest

    def pairing(self, sources: dict[str, Source], files: list[ImageFile], read: Reader) -> PictureFiles:
        seen = sources, [(file, file.stated, digest_of(file.path)) for file in files]
        if self._paired is None or self._paired[0] != seen:
            self._paired = seen, PictureFiles(self.pack, sources, files, read)
        return self._paired[1]

    @property
    def share(self) -> list[Path]:
        return share_of(self.folder)

    def scale_for(self, exhibit: Exhibit) -> float:
        return exhibit.scale(self._scene.side_mm)

    def out_of_reach(self, exhibit: Exhibit) -> list[str]:
        """Their ids."""
        scale, poses = self.scale_for(exhibit), self._scene.viewpoints.items()
        return [id_ for id_, pose in poses if not is_in_reach(height_mm(pose, scale, exhibit.table_mm))]

    def view(self, target: str | None, turn_deg: float, tilt_deg: float) -> bytes:
        """A JPEG from a target's spot, or of the whole board, moved round it and upwards by so much."""
        side_mm = self._scene.side_mm
        pose = self._scene.viewpoints.get(target or "") or Pose((0, -1.35 * side_mm, side_mm), (0, 0, -10))
        down_deg = min(max(pose.down_deg + tilt_deg, _LOWEST_DEG), _HIGHEST_DEG)
        if turn_deg or tilt_deg:
            level = pose.orbited(-pose.down_deg, 90)
            pose = level.orbited(turn_deg).orbited(down_deg, 90)
        pixels = self._renderer.render(pose, _VIEW_PX, _SPOT_HFOV_DEG if target else _ROUND_HFOV_DEG)
        return encode_image(Image.fromarray(pixels[..., ::-1]), "JPEG", quality=88)
