"""The shape of a designed board and its viewpoints, as a pack stores them.

Lengths are millimetres, the origin is the centre of the base, and z is up.
"""

from typing import Annotated

from msgspec import Meta, Struct

from formats.pack import GEOMETRY, PackError
from formats.versioned import Format, WrongVersion

MAX_SOLIDS = 64
MAX_FACES = 255  # A drawing numbers them in a byte.
MAX_TEXTURE_SIDE_PX = 4096
BLEED_MM = 2.0  # Paint runs this far past a face, so that a cut beside the line shows no white.

SolidName = Annotated[str, Meta(pattern=r"\A[A-Z]{1,2}\Z")]
_Length = Annotated[float, Meta(ge=-5000, le=5000)]
_Point = tuple[_Length, _Length, _Length]
_Loop = Annotated[tuple[Annotated[int, Meta(ge=0)], ...], Meta(min_length=3, max_length=32)]


class Hull(Struct):
    """A convex solid, open underneath. Each loop is a face's vertices, anticlockwise from outside."""

    name: SolidName
    vertices_mm: Annotated[list[_Point], Meta(min_length=4, max_length=64)]
    loops: Annotated[tuple[_Loop, ...], Meta(min_length=3, max_length=32)]


class StoredViewpoint(Struct):
    """The level camera that took a target's reference."""

    eye_mm: _Point
    look_at_mm: _Point


class Geometry(Struct):
    format: int
    side_mm: Annotated[float, Meta(ge=50, le=2000)]
    solids: Annotated[list[Hull], Meta(max_length=MAX_SOLIDS)]
    viewpoints: dict[str, StoredViewpoint]


FORMAT = Format(Geometry)


def decode_geometry(text: bytes) -> Geometry:
    try:
        geometry = FORMAT.decode(text)
    except WrongVersion as error:
        raise PackError(f"it {error}") from None
    except ValueError as error:
        raise PackError(f"{GEOMETRY} is wrong: {error}") from error
    for solid in geometry.solids:
        if max(map(max, solid.loops)) >= len(solid.vertices_mm):
            raise PackError(f"the solid {solid.name} uses a vertex that it does not have")
    return geometry
