"""`gaze locate`."""

import argparse
from pathlib import Path

from cli.arguments import Commands, command, status_after, table_output


def add(commands: Commands) -> None:
    option = command(commands, "locate", run).add_argument
    option("pack", type=Path, metavar="PACK", help="the board's pack")
    option("photos", type=Path, nargs="+", metavar="PHOTO", help="from anywhere round the board")


def run(arguments: argparse.Namespace) -> int:
    """Find where photos of a designed board were taken from.

    Print a CSV with the columns photo, x_mm, y_mm, z_mm and ms. The eye is measured from the centre of the
    base, with z up. Its cells are empty if that board is not seen.
    """
    from formats.pack import read_pack
    from studio.whole_board import locate_photos

    return status_after(locate_photos(read_pack(arguments.pack), arguments.photos, table_output()))
