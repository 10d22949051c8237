"""Small scenes whose every pixel can be worked out by hand."""

from dataclasses import replace

import numpy as np

from studio.board.place.solids import stump
from studio.scene import Face, Pose, Scene
from studio.scene.polygons import oblong
from studio.scene.structure import Structure


def box(name, centre_mm, size_mm):
    """Its faces are, from 1: south, east, north, west, top."""
    length, width, height = size_mm
    return replace(stump(oblong(length, width), height, 1, 0).moved(centre_mm), name=name)


def two_boxes():
    """A low box south of a tall one."""
    return Structure(Face.base(400), (box("A", (0, 60), (120, 40, 150)), box("B", (0, -60), (60, 40, 50))))


def plainly_painted(structure, viewpoints=None):
    """Each face all one colour, whose hue survives shading and tells which face it is."""
    textures = {
        face.id: np.full((*face.size_px(0.5)[::-1], 3), face_colour(index), np.uint8)
        for index, face in enumerate(structure.faces)
    }
    return Scene(structure.base, structure.solids, textures, viewpoints or {})


def face_colour(index):
    return 255, 20 + 24 * (index % 10), 20 + 24 * (index // 10)


FROM_THE_SOUTH = Pose((0.0, -350.0, 150.0), (0.0, 0.0, 50.0))
