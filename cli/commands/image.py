"""`gaze image`: the SD-card image."""

import argparse
import sys
from pathlib import Path

from cli.arguments import Commands, command


def add(commands: Commands) -> None:
    image = commands.add_parser("image", help="build the SD-card image, or move a card to a new one")
    actions = image.add_subparsers(metavar="ACTION", required=True)
    parser = command(actions, "build", _run)
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="where the image goes")
    bases = parser.add_mutually_exclusive_group()
    bases.add_argument(
        "--base",
        type=Path,
        metavar="FILE",
        help="Raspberry Pi OS Lite 64-bit, as .img or .img.xz (default: fetch the pinned Bookworm)",
    )
    bases.add_argument("--stand-in", action="store_true", help="build on Debian, for QEMU; it boots no Pi")
    parser.add_argument("--url", help="the folder's address once published, for the Imager manifest")

    option = command(actions, "carry", _carry).add_argument
    option("old", type=Path, help="the old card's device, such as /dev/sdb; it is only read")
    option("new", type=Path, help="the new card's device, or an unpacked copy of the image")


def _carry(arguments: argparse.Namespace) -> None:
    """Copy an old card's settings and data to a newly flashed one.

    Copy an old card's settings and data to a newly flashed one. Needs Linux.
    """
    from images.carry import carry

    carry(arguments.old, arguments.new)
    print(f"{arguments.new} now has the settings and data of {arguments.old}.")


def _run(arguments: argparse.Namespace) -> None:
    """Build the one image that every card is flashed with.

    Build the one image that every card is flashed with. Needs Linux and root.
    """
    from images.build import build_image

    written = build_image(
        arguments.out,
        base_file=arguments.base,
        stand_in=arguments.stand_in,
        url=arguments.url,
        say=lambda step: print(step, file=sys.stderr),
    )
    print(*written, sep="\n")
