import argparse
import sys
from pathlib import Path

from cli.arguments import Commands, command
from formats.errors import GazeError


def add(commands: Commands) -> None:
    option = command(commands, "screens", _run).add_argument
    option("--out", type=Path, required=True, metavar="DIR", help="the folder for the gallery")
    option("--board", type=Path, metavar="PACK", help="whose pictures to show")
    option("--language", default="en", metavar="CODE", help="default: en")


def _run(arguments: argparse.Namespace) -> None:
    """Draw every screen of a unit, in colour and in grey."""
    from formats.pack import DEFAULT_PACK, read_pack
    from sim.gallery.sheets import write_gallery

    pack = read_pack(arguments.board or DEFAULT_PACK, scene=False)
    faults = write_gallery(arguments.out, pack, arguments.language)
    print(f"Drew the gallery in {arguments.out}")
    if faults:
        print(*faults, sep="\n", file=sys.stderr)
        raise GazeError(f"Faults in the words: {len(faults)}.")
