"""The case's parts, each where it is in an assembled unit. docs/case.md gives the source of each dimension.

The boards hang from the body's face, by the HAT's four holes. The back closes them in, and keeps the cell
apart from the camera, which is in a pod of its own.
"""

from itertools import product

from manifold3d import Manifold

from studio.case.fit import Fit
from studio.case.shapes import Point, Span, around, bevelled, box, grown, hull, rod, slab, through_wall, union

# The Pi Zero, and the HAT on it.
_BOARD_HOLES = tuple(product((3.5, 61.5), (3.5, 26.5)))
_CARD_Y, _CARD_Z = 16.9, 2.1
_PI_POWER_X, _PI_POWER_Z = 54.0, 2.7
_DISPLAY = (30.8, 14.8)
_STICK = (7.2, 14.8)
_KEYS = tuple((56.9, y) for y in (9.1, 14.9, 20.7))

# The PiSugar 3's lower edge.
_CHARGE_X, _CHARGE_Z = 53.0, -4.0
_POWER_X = 10.55
_LIGHTS_X, _LIGHTS_Z = (15.6, 23.0), (-4.0, -2.4)

# The camera, with its ribbon at the bottom.
_LENS = (32.5, 15.0)
_CAMERA_HOLES = tuple(product(around(_LENS[0], 21), (_LENS[1] - 0.1, _LENS[1] + 12.4)))
_CAMERA_POSTS = 6.5  # Module 3's lens is a little taller, and ends within the wall.

# Above the boards is a channel for wires, and on their right a bay for ribbon, shutter and piezo.
_INSIDE_X, _INSIDE_Y = (-1.0, 92.0), (-1.8, 33.0)
_GRIP = 8.0  # The thickness of the two ends, which take the back's screws.
_SHUTTER_X, _SHUTTER_Z = 79.5, -5.0
_PIEZO = (81.0, 9.0)
_POD_X, _POD_Y, _POD_DEPTH = around(_LENS[0], 28), (0.0, 30.6), 12.0

_BACK_SCREWS = tuple(product(grown(_INSIDE_X, 3.3), (2.5, 28.7)))
_POD_SCREWS = tuple(product(grown(_POD_X, 3), (5.0, 25.6)))
_M25_PILOT, _M2_PILOT = 2.1, 1.7  # The screws cut their own threads.

_CAP = (6.8, 4.0)
_POWER_KEY_Z = (-6.4, -2.8)
_POWER_TIP_Z = (-4.4, -2.8)  # Between the cell and the edge of the PiSugar's board.
_VENTS_X = (*range(18, 47, 4), 63)  # The last is beside the Pi's green light.
_BEYOND = 1.0  # A cut goes this far past the surface that it opens.


def body(fit: Fit) -> Manifold:
    shell = bevelled(*_outline(fit), (fit.floor_z, fit.face_z), 6, front=1.2) + _lanyard_loop(fit)
    shell -= slab(_INSIDE_X, _INSIDE_Y, (fit.floor_z - _BEYOND, fit.ceiling_z), 1.5)
    posts = union(rod(hole, (fit.hat_z, fit.ceiling_z + 0.5), 5.4) for hole in _BOARD_HOLES)
    screws = [_screw_hole(hole, fit.face_z, fit.hat_z) for hole in _BOARD_HOLES]
    screws += [rod(at, (fit.floor_z - _BEYOND, fit.floor_z + 10), _M25_PILOT) for at in _BACK_SCREWS]
    openings = [*_face_openings(fit), *_power_openings(fit), *_vents(fit), _card_scoop(), _shutter_hole(fit)]
    return shell + posts + _piezo_seat(fit) - union([*screws, *openings])


def back(fit: Fit) -> Manifold:
    plate = bevelled(*_outline(fit), (fit.back_z, fit.floor_z), 6, back=1.2)
    ribbon_slot = slab(around(_LENS[0], 19), (0.2, 3.7), grown((fit.back_z, fit.floor_z), _BEYOND), 1)
    screws = [_screw_hole(at, fit.back_z, fit.floor_z) for at in _BACK_SCREWS]
    screws += [_screw_hole(at, fit.floor_z, fit.back_z) for at in _POD_SCREWS]
    return plate - union([ribbon_slot, *screws])


def pod(fit: Fit) -> Manifold:
    inner_z = fit.back_z - _POD_DEPTH
    outer_z, camera_z = inner_z - fit.wall, inner_z + _CAMERA_POSTS
    shell = bevelled(grown(_POD_X, 6), grown(_POD_Y, fit.wall), (outer_z, fit.back_z), 4, back=1.2)
    shell -= slab(_POD_X, _POD_Y, (inner_z, fit.back_z + _BEYOND), 1)
    posts = union(rod(hole, (inner_z - 0.5, camera_z), 4.4) for hole in _CAMERA_HOLES)
    screws = [rod(hole, (inner_z, camera_z + _BEYOND), _M2_PILOT) for hole in _CAMERA_HOLES]
    screws += [rod(at, (fit.back_z - 10, fit.back_z + _BEYOND), _M25_PILOT) for at in _POD_SCREWS]
    return shell + posts - union([*screws, _window(_LENS, 12.6, inner_z, outer_z)])


def key_caps(fit: Fit) -> Manifold:
    """Each rests on its key, and a rim at either end keeps it under the face."""
    foot_z = fit.hat_z + fit.keys
    stems = [slab(around(x, _CAP[0]), around(y, _CAP[1]), (foot_z, fit.face_z + 1.2), 1) for x, y in _KEYS]
    rims = [box(around(x, _CAP[0] + 2.6), around(y, _CAP[1]), (foot_z, foot_z + 0.8)) for x, y in _KEYS]
    return union([*stems, *rims])


def power_key(fit: Fit) -> Manifold:
    """It slides through the wall to the PiSugar's button, and is nearly flush when pressed."""
    inner_y = _INSIDE_Y[0]
    stem = box(around(_POWER_X, 6), (inner_y - fit.wall - 1.0, inner_y + 0.5), _POWER_KEY_Z)
    return stem + box(around(_POWER_X, 9), (inner_y, inner_y + 1.0), _POWER_TIP_Z)


def _outline(fit: Fit) -> tuple[Span, Span]:
    return grown(_INSIDE_X, _GRIP), grown(_INSIDE_Y, fit.wall)


def _face_openings(fit: Fit) -> list[Manifold]:
    face = grown((fit.ceiling_z, fit.face_z), _BEYOND / 2)
    cap_x, cap_y = (side + 2 * fit.clearance for side in _CAP)
    return [
        _window(_DISPLAY, 25.4, fit.ceiling_z, fit.face_z),
        rod(_STICK, face, 11, 15.5),  # Dished, for a thumb.
        *(slab(around(x, cap_x), around(y, cap_y), face, 1) for x, y in _KEYS),
        *(rod((_PIEZO[0] + x, _PIEZO[1] + y), face, 1.8) for x, y in product((-2.8, 0, 2.8), repeat=2)),
    ]


def _power_openings(fit: Fit) -> list[Manifold]:
    """A socket's opening takes the whole plug, at the largest that USB allows."""
    wall = grown((_INSIDE_Y[0] - fit.wall, _INSIDE_Y[0]), _BEYOND)
    slack = 2 * fit.clearance
    if fit.power_bank:
        return [box(around(_PI_POWER_X, 10.8 + slack), wall, around(_PI_POWER_Z, 8.7 + slack))]
    return [
        box(around(_CHARGE_X, 12.6 + slack), wall, around(_CHARGE_Z, 6.7 + slack)),
        box(around(_POWER_X, 6 + slack), wall, grown(_POWER_KEY_Z, fit.clearance)),
        box(_LIGHTS_X, wall, _LIGHTS_Z),
    ]


def _vents(fit: Fit) -> list[Manifold]:
    """Slots in the top and the bottom, level with the gap over the processor."""
    height = grown(_INSIDE_Y, fit.wall + _BEYOND)
    return [box(around(x, 1.4), height, (2.0, fit.hat_z - 3)) for x in _VENTS_X]


def _card_scoop() -> Manifold:
    """The card stays below the surface, in a hollow that widens to take two fingernails."""
    inner_x, outer_x = _INSIDE_X[0], _INSIDE_X[0] - _GRIP
    throat = box((inner_x - 1, inner_x + _BEYOND), around(_CARD_Y, 13), around(_CARD_Z, 6))
    mouth = box((outer_x - _BEYOND, outer_x), around(_CARD_Y, 17), around(_CARD_Z, 22))
    return hull(throat, mouth)


def _shutter_hole(fit: Fit) -> Manifold:
    """The side that is printed last is a bridge between two slopes, which the button's rim hides."""
    wall = grown((_INSIDE_Y[1], _INSIDE_Y[1] + fit.wall), _BEYOND)
    diameter = fit.shutter + 2 * fit.clearance
    bridge = box(around(_SHUTTER_X, 0.42 * diameter), wall, (_SHUTTER_Z - diameter / 2, _SHUTTER_Z))
    return hull(through_wall(_SHUTTER_X, wall, _SHUTTER_Z, diameter), bridge)


def _piezo_seat(fit: Fit) -> Manifold:
    """A cup behind the sound holes, with a ledge that holds the piezo's own hole off the face."""
    bore, rim_z, ledge_z = 12.1 + 2 * fit.clearance, fit.ceiling_z - 5, fit.ceiling_z - 1
    cup = rod(_PIEZO, (rim_z, fit.ceiling_z + 0.5), bore + 2.4)
    return cup - rod(_PIEZO, (rim_z - _BEYOND, ledge_z), bore) - rod(_PIEZO, (rim_z, fit.face_z), 10.2)


def _lanyard_loop(fit: Fit) -> Manifold:
    """It lies on the printer's bed, so a pull runs along its layers."""
    end_x, z = _INSIDE_X[1] + _GRIP, (fit.face_z - 6, fit.face_z)
    eye = (end_x + 3.5, 9.0)
    lug = hull(rod(eye, z, 12), box((end_x - 3, end_x - 2), around(eye[1], 14), z))
    return lug - rod(eye, grown(z, _BEYOND), 5)


def _window(at: Point, side: float, inner_z: float, outer_z: float) -> Manifold:
    """A square opening that widens outwards, so that its edge hides nothing."""
    step = 0.01 if outer_z > inner_z else -0.01
    wider = side + abs(outer_z - inner_z) * 1.4
    inner = box(around(at[0], side), around(at[1], side), (inner_z - step, inner_z))
    return hull(inner, box(around(at[0], wider), around(at[1], wider), (outer_z, outer_z + step)))


def _screw_hole(at: Point, head_z: float, far_z: float) -> Manifold:
    """For a countersunk M2.5 screw, with its head a little below the surface."""
    depth = abs(far_z - head_z)
    hole = rod(at, (0, depth + _BEYOND), 2.9) + hull(rod(at, (-_BEYOND, 0.4), 5.2), rod(at, (1.5, 1.6), 2.8))
    return (hole if far_z > head_z else hole.mirror((0, 0, 1))).translate((0, 0, head_z))
