"""`gaze locate`."""

import argparse
import io
import sys
from pathlib import Path

from cli.arguments import Commands


def add(commands: Commands) -> None:
    parser = commands.add_parser(
        "locate",
        help="find where photos of a designed board were taken from",
        description="Print a CSV with the columns photo, x_mm, y_mm, z_mm and ms. The eye is measured from "
        "the centre of the base, with z up. Its cells are empty if that board is not seen.",
    )
    parser.add_argument("pack", type=Path, metavar="PACK", help="the board's pack")
    parser.add_argument("photos", type=Path, nargs="+", metavar="PHOTO", help="from anywhere round the board")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    from formats.pack import read_pack
    from studio.whole_board import locate_photos

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")  # Not a legacy code page.
    unreadable = locate_photos(read_pack(arguments.pack), arguments.photos, sys.stdout)
    for error in unreadable:
        print(f"gaze: {error}", file=sys.stderr)
    return 1 if unreadable else 0
