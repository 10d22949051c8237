"""How far away each landmark is, and how it may have moved.

A designed board's pack holds its shape, and then a shot is measured against known depths. Of an enrolled
board there is only the photo, and each depth is a guess that the shot must correct.
"""

import logging
import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from device.infer.network import Floats
from device.infer.patches import WINDOW, cut_patches, patch_sums
from formats.geometry import Geometry, Hull, decode_geometry
from formats.pack import Pack, PackError

log = logging.getLogger(__name__)

OFF_BOARD, BASE = -2, -1

# Standard deviations. Inverse depths are in units of the picture's.
RELIEF_ON_PICTURE = 0.15
RELIEF_AROUND = 0.3
RELIEF_OF_CARD = 0.01  # It bulges.
GLUED_MM, GLUED_DEG = 1.5, 1.2
USUAL_SLOPE = 0.7  # A board is seen from above, so what is lower in the photo is nearer.

_ON_BOARD_SHARE = 0.8
_TORN_RELIEF = 0.04


class Depths(NamedTuple):
    """One row a landmark: its inverse depth, and that figure's standard deviation.

    A solid that is glued by hand may be slid two ways and turned. `slack` has a column for each such slip
    of each solid: how one standard deviation of it moves the landmark, over the landmark's depth.
    """

    inverse: Floats
    relief: Floats
    slack: Floats


@dataclass(frozen=True, slots=True)
class Survey:
    """What each fine cell of a view shows: its inverse depth, and the solid's number, BASE or OFF_BOARD.

    `axes` turns the board's directions into the rays'. There lie the solids' `middles`, in units in which
    the picture is `distance_mm`, or 1, away.
    """

    inverse_depths: Floats
    owners: NDArray[np.intp]
    axes: Floats
    middles: Floats
    distance_mm: float

    def merit(self, fine: Floats) -> Floats:
        """For each coarse cell: 1 if the edges in its patch lie on the board at one depth."""
        edges, depth = _edges(fine)[..., None], self.inverse_depths[..., None]
        on_board = self.owners[..., None] > OFF_BOARD
        total, on, first, second = patch_sums(edges + 1e-9, edges * on_board, edges * depth, edges * depth**2)
        variance = np.maximum(second / total - (first / total) ** 2, 0)
        return np.asarray((on > _ON_BOARD_SHARE * total) / (1 + variance / _TORN_RELIEF**2) ** 0.5)

    def depths(self, rays: Floats, cells: NDArray[np.intp], fine: Floats) -> Depths:
        """Of the landmarks at these coarse cells. A patch follows whatever its edges lie on."""
        weights = cut_patches(_edges(fine), cells) * WINDOW[..., 0] ** 2 + 1e-9
        weights /= weights.sum((1, 2), keepdims=True)
        under = cut_patches(self.inverse_depths, cells)
        inverse = (weights * under).sum((1, 2))
        spread = np.sqrt((weights * (under - inverse[:, None, None]) ** 2).sum((1, 2)))
        solids = np.unique(self.owners[self.owners > BASE])
        shares = (weights[..., None] * (cut_patches(self.owners, cells)[..., None] == solids)).sum((1, 2))
        arms = np.c_[rays, np.ones(len(rays))][:, None] - inverse[:, None, None] * self.middles[solids]
        turned = np.cross(self.axes[:, 2], arms) * math.radians(GLUED_DEG)
        slid = inverse[:, None, None, None] * self.axes.T[:2] * GLUED_MM / self.distance_mm
        slack = np.concatenate([slid.repeat(len(solids), 1), turned[:, :, None]], 2) * shares[..., None, None]
        met = slack[:, shares.sum(0) > 0.5]
        return Depths(
            inverse, np.hypot(RELIEF_OF_CARD, spread / 2), met.reshape(len(met), 3 * met.shape[1], 3)
        )


def guess_depths(rays: Floats, on_picture: NDArray[np.bool_]) -> Depths:
    relief = np.where(on_picture, RELIEF_ON_PICTURE, RELIEF_AROUND)
    return Depths(np.asarray(1 + USUAL_SLOPE * rays[:, 1], float), relief, np.zeros((len(rays), 0, 3)))


def survey(pack: Pack, target_id: str, turn: Floats, rays: Floats) -> Survey | None:
    """For a grid of rays (x, y) of the target's camera after `turn`, if the pack has the board's shape."""
    geometry = _geometry(pack)
    if geometry is None or (stance := geometry.viewpoints.get(target_id)) is None:
        return None
    eye, ahead = np.array(stance.eye_mm), np.subtract(stance.look_at_mm, stance.eye_mm)
    right, distance_mm = np.cross(ahead, (0, 0, 1)), math.hypot(*ahead)
    if not right.any() or eye[2] <= 0:
        return None
    level = np.array([right, np.cross(ahead, right), ahead])
    axes = turn.T @ (level / np.linalg.norm(level, axis=1, keepdims=True))
    directions = distance_mm * (rays.reshape(-1, 2) @ axes[:2] + axes[2])

    nearest = np.maximum(-directions[:, 2] / eye[2], 1e-3)
    ground = eye[:2] + directions[:, :2] / nearest[:, None]
    owners = np.where(np.abs(ground).max(1) <= geometry.side_mm / 2, BASE, OFF_BOARD)
    for number, solid in enumerate(geometry.solids):
        entry = _entry(solid, eye, directions)
        owners[entry > nearest], nearest = number, np.maximum(entry, nearest)
    middles = np.reshape([np.mean(solid.vertices_mm, 0) - eye for solid in geometry.solids], (-1, 3))
    grid = rays.shape[:2]
    inverse_depths, owners = _widen(nearest.reshape(grid).astype(np.float32), owners.reshape(grid))
    return Survey(inverse_depths, owners, axes, middles @ axes.T / distance_mm, distance_mm)


def _edges(fine: Floats) -> Floats:
    down, across = np.gradient(fine, axis=(0, 1))
    return np.asarray((down**2 + across**2).sum(2))


def _geometry(pack: Pack) -> Geometry | None:
    try:
        return decode_geometry(pack.geometry) if pack.geometry else None
    except PackError as error:
        log.warning("The board %r is judged by its photos alone: %s.", pack.name, error)
        return None


def _entry(solid: Hull, eye: Floats, directions: Floats) -> Floats:
    """The inverse depth at which each ray enters a convex solid, or 0."""
    corners = [np.array(solid.vertices_mm)[list(loop)] - eye for loop in solid.loops]
    normals = np.array([np.cross(face, np.roll(face, -1, 0)).sum(0) for face in corners])
    heights = np.einsum("fk,fk->f", normals, [face[0] for face in corners])
    nearness = (normals / np.where(heights, heights, 1)[:, None]) @ directions.T
    entry, leaving = nearness[heights < 0].min(0, initial=np.inf), nearness[heights > 0].max(0, initial=0)
    return np.where((leaving < entry) & (entry < np.inf), entry, 0)


def _widen(inverse_depths: Floats, owners: NDArray[np.intp]) -> tuple[Floats, NDArray[np.intp]]:
    """An outline moves with the nearer thing, so the cells just beside one become that thing's."""
    rows, columns = owners.shape
    around = [np.s_[down : down + rows, across : across + columns] for down, across in np.ndindex(3, 3)]
    depths, others = (
        np.array([np.pad(grid, 1, "edge")[at] for at in around]) for grid in (inverse_depths, owners)
    )
    nearest = np.where(others == owners, inverse_depths, depths).argmax(0)[None]
    beside = np.take_along_axis(others, nearest, 0)[0]
    return np.where(beside == owners, inverse_depths, np.take_along_axis(depths, nearest, 0)[0]), beside
