"""Photos of a built-in board from all round, as somebody who stands at the table takes them."""

import cmath
import math
from dataclasses import replace
from functools import cache

from device.hardware import Frame
from formats.boards import BUILT_IN
from formats.pack import read_pack
from studio.scene import Pose, Renderer, Scene


@cache
def built_in(name):
    return read_pack(BUILT_IN[name])


@cache
def scene(name):
    return Scene.from_pack(built_in(name))


@cache
def renderer(name, **turns_deg):
    """With those solids turned."""
    solids = (solid.moved((0, 0), turns_deg.get(solid.name, 0)) for solid in scene(name).solids)
    return Renderer(replace(scene(name), solids=tuple(solids)))


def from_bearing(renderer, bearing_deg):
    ground = cmath.rect(360, math.radians(bearing_deg))
    return Frame(renderer.render(Pose((ground.real, ground.imag, 300), (0, 0, 30))), None)
