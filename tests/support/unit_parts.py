"""What goes in the case, as plain blocks. No figure is taken from the case's own code.

docs/case.md names the sources. The frame is that of studio/case/fit.py.
"""

from itertools import product

from manifold3d import Manifold

HOLES = list(product((3.5, 3.5 + 58), (3.5, 3.5 + 23)))


def block(x0, x1, y0, y1, z0, z1):
    return Manifold.cube((x1 - x0, y1 - y0, z1 - z0)).translate((x0, y0, z0))


def peg(x, y, z0, z1, diameter, top=None):
    return Manifold.cylinder(z1 - z0, diameter / 2, (top or diameter) / 2, 24).translate((x, y, z0))


def pi():
    """From PiSugar's model of the Zero W."""
    return {
        "Pi": block(0, 65, 0, 30, 0, 1.4),
        "HDMI socket": block(7, 18.25, -0.4, 7.2, 1.4, 4.7),
        "USB sockets": block(37.8, 57.85, -1.25, 4.5, 1.4, 4.0),
        "camera socket": block(61.8, 65.9, 6.5, 23.5, 1.4, 2.6),
    }


def pisugar(depth):
    """From PiSugar's model. The cell is not in it, and gets all the room behind the board."""
    return {
        "PiSugar": block(0, 65, 0, 30, -2.5, 0),
        "USB-C socket": block(48.5, 57.5, -0.4, 4.5, -5.5, -2.5),
        "power button": block(8.2, 12.9, -0.2, 3.1, -4.5, -2.5),
        "cell": block(0, 65, -0.5, 30.5, -depth, -4.5),
    }


def hat(z, display, keys):
    """From SeedSigner's cases for it. `z` is the top of its board."""
    return {
        "HAT": block(0, 65, -0.1, 30.1, z - 1.6, z),
        "display": block(17.1, 49.5, 1.25, 28.75, z, z + display),
        "stick's base": peg(7.2, 14.75, z, z + 2.2, 11),
        **{
            f"KEY{n}": block(53.9, 59.9, y - 1.8, y + 1.8, z, z + keys)
            for n, y in enumerate((20.7, 14.9, 9.1), 1)
        },
    }


def camera(z, lens_height):
    """Module 3's drawing, with the lens at (32.5, 15) and the front of the board at `z`."""
    top = 15 + 14.4
    bottom = top - 23.862
    return {
        "camera": block(20, 45, bottom, top, z, z + 1.12),
        "lens": block(32.5 - 5.4, 32.5 + 5.4, 15 - 5.4, 15 + 5.4, z - lens_height, z),
        "sensor's lead": block(26.7, 38.3, 15, top, z - 2.5, z),
        "ribbon socket": block(22, 43, bottom, bottom + 5.71, z + 1.12, z + 1.12 + 2.75),
    }
