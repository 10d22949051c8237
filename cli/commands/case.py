"""`gaze case`: a unit's case, for a 3D printer."""

import argparse
from importlib.util import find_spec
from pathlib import Path

from cli.arguments import Commands, command
from formats.errors import GazeError

_MEASUREMENTS = {
    "wall": "the thickness of the walls",
    "clearance": "the gap on each side of whatever slides",
    "shutter": "the diameter of the shutter button's thread",
    "stand_offs": "the gap between the Pi and the HAT",
    "display": "the height of the display above the HAT's board",
    "keys": "the height of the three keys above the HAT's board",
    "battery_depth": "from the Pi's underside to the back of the cell",
}


def add(commands: Commands) -> None:
    option = command(commands, "case", _run).add_argument
    option("--out", type=Path, required=True, metavar="DIR", help="where the files go")
    option("--power-bank", action="store_true", help="open the Pi's socket, and not a PiSugar's")
    for name, meaning in _MEASUREMENTS.items():
        option(f"--{name.replace('_', '-')}", type=float, metavar="MM", help=meaning)


def _run(arguments: argparse.Namespace) -> None:
    """Write a unit's case for a 3D printer.

    Write a unit's case as STL files. docs/case.md has the defaults, and the assembly.
    """
    from studio.case.fit import Fit

    given = {name: mm for name, mm in vars(arguments).items() if name in _MEASUREMENTS and mm is not None}
    fit = Fit(power_bank=arguments.power_bank, **given)
    if find_spec("manifold3d") is None:
        raise GazeError(
            'The case needs a CAD library. In Gaze\'s folder, run its pip with: install ".[case]"'
        )

    from studio.case.files import write_case

    print(*write_case(fit, arguments.out), sep="\n")
    print("This case has not been printed yet, so try one before you make more.")
