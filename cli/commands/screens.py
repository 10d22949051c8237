import argparse
import sys
from pathlib import Path

from cli.arguments import Commands
from formats.errors import GazeError


def add(commands: Commands) -> None:
    parser = commands.add_parser("screens", help="draw every screen of a unit, in colour and in grey")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="the folder for the gallery")
    parser.add_argument("--board", type=Path, metavar="PACK", help="whose pictures to show")
    parser.add_argument("--language", default="en", metavar="CODE", help="default: en")
    parser.set_defaults(run=_run)


def _run(arguments: argparse.Namespace) -> None:
    from formats.pack import DEFAULT_PACK, read_pack
    from sim.gallery.sheets import write_gallery

    pack = read_pack(arguments.board or DEFAULT_PACK, scene=False)
    faults = write_gallery(arguments.out, pack, arguments.language)
    print(f"Drew the gallery in {arguments.out}")
    if faults:
        print(*faults, sep="\n", file=sys.stderr)
        raise GazeError(f"Faults in the words: {len(faults)}.")
