"""A map of every face, a millimetre to the cell, that says which paint has claimed what."""

from collections.abc import Iterable

import cv2
import numpy as np

from formats.geometry import BLEED_MM
from studio.board.paint.projection import Fragment
from studio.scene import Face, polygons
from studio.scene.arrays import Flags, Floats, Indices, Pixels
from studio.scene.structure import Structure

FREE = 0
PAINTED = 254
RIM = 255
PX_PER_MM = 1.0
RIM_MM = 10.0  # Left unpainted, for the board's id and for fingers.


class Surface:
    """`claims` holds all the faces' cells end to end: FREE, RIM, or whatever number a caller puts there."""

    def __init__(self, structure: Structure) -> None:
        faces = structure.faces
        self._sizes = np.array([face.size_px(PX_PER_MM) for face in faces])
        self._starts = np.append(0, self._sizes.prod(axis=1).cumsum())
        self._index = {face.id: index for index, face in enumerate(faces)}
        self._origins = np.array([face.frame[:, 2] for face in faces])
        self._axes = np.array([f.frame[:, :2] * f.size_px(PX_PER_MM) / f.size_mm for f in faces])
        self.claims = np.full(self._starts[-1], FREE, np.uint8)
        rim = round((RIM_MM + BLEED_MM) * PX_PER_MM)
        self.sheet(structure.base)[:] = RIM
        self.sheet(structure.base)[rim:-rim, rim:-rim] = FREE
        self._on_face = np.concatenate([depth_inside_mm(face).ravel() > -1 for face in faces])

    def sheet(self, face: Face) -> Pixels:
        """One face's claims, as an image that can be written to."""
        index = self._index[face.id]
        width, height = self._sizes[index]
        return self.claims[self._starts[index] : self._starts[index + 1]].reshape(height, width)

    def cells_at(self, faces: Indices, points_mm: Floats) -> Indices:
        """The cells under points that lie on the faces with these indices."""
        flat = np.einsum("...i,...ij->...j", points_mm - self._origins[faces], self._axes[faces])
        sizes = self._sizes[faces]
        cell = np.clip(flat.astype(np.intp), 0, sizes - 1)
        cells: Indices = self._starts[faces] + cell[..., 1] * sizes[..., 0] + cell[..., 0]
        return cells

    def cells_under(self, fragments: Iterable[Fragment]) -> Indices:
        """The cells that fragments paint, bleed aside."""
        found = [np.empty(0, np.intp)]
        for fragment in fragments:
            index = self._index[fragment.face.id]
            (rows, columns), layer = fragment.draw(fragment.face.size_px(PX_PER_MM))
            y, x = np.nonzero(layer[..., 3])
            found.append(self._starts[index] + (y + rows.start) * self._sizes[index, 0] + x + columns.start)
        cells = np.concatenate(found)
        return np.compress(self._on_face[cells], cells)


def depth_inside_mm(face: Face) -> Floats:
    """How far each of a face's cells is inside its outline."""
    width, height = face.size_px(PX_PER_MM)
    x, y = (np.arange(width) + 0.5) / PX_PER_MM, (np.arange(height)[:, None] + 0.5) / PX_PER_MM
    depth: Floats = np.min([a * x + b * y + c for a, b, c in polygons.sides(face.outline_mm)], axis=0)
    return depth


def room_mm(free: Flags) -> Floats:
    """How far each cell is from the nearest that is not free."""
    room: Floats = cv2.distanceTransform(free.view(np.uint8), cv2.DIST_L2, 5).astype(float) / PX_PER_MM
    return room.round(2)  # OpenCV's last digits depend on the processor.
