"""The measurements that a maker may change, and the planes of the case that follow from them.

Everything is in millimetres, as the player sees it: x runs right from the Pi's card end, y up from the edge
with its sockets, and z towards the player from its underside.
"""

from dataclasses import dataclass

from formats.errors import GazeError

PI_THICKNESS = 1.4
HAT_THICKNESS = 1.6
_FLANGE_ROOM = 1.0  # Over the HAT's keys, for the rims of their caps.
_RIBBON_ROOM = 2.5  # Behind the cell, for the folded ribbon.

LIMITS = {
    "wall": (1.6, 3.0),
    "clearance": (0.1, 0.5),
    "shutter": (6.0, 16.5),
    "stand_offs": (8.0, 16.0),
    "display": (2.0, 5.0),
    "keys": (1.5, 5.0),
    "battery_depth": (14.0, 30.0),
}


@dataclass(frozen=True, kw_only=True)
class Fit:
    wall: float = 2.0
    clearance: float = 0.3  # On each side of whatever slides.
    shutter: float = 12.0  # The diameter of the button's thread.
    stand_offs: float = 11.0
    display: float = 3.0  # Its height above the HAT's board, as for the keys.
    keys: float = 2.5
    battery_depth: float = 17.5  # From the Pi's underside to the back of the cell.
    power_bank: bool = False

    def __post_init__(self) -> None:
        for name, (low, high) in LIMITS.items():
            if not low <= getattr(self, name) <= high:
                raise GazeError(f"--{name.replace('_', '-')} must be from {low:g} to {high:g} mm.")

    @property
    def hat_z(self) -> float:
        return PI_THICKNESS + self.stand_offs + HAT_THICKNESS

    @property
    def ceiling_z(self) -> float:
        return self.hat_z + max(self.display + self.clearance, self.keys + _FLANGE_ROOM)

    @property
    def face_z(self) -> float:
        return self.ceiling_z + self.wall

    @property
    def floor_z(self) -> float:
        return -self.battery_depth - _RIBBON_ROOM

    @property
    def back_z(self) -> float:
        """The back is thicker than a wall, so that its screws' heads are sunk clear of the cell."""
        return self.floor_z - self.wall - 1
