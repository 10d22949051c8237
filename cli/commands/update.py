"""`gaze update`: one file that updates a kit's hub and units."""

import argparse
from pathlib import Path

from cli.arguments import Commands, command


def add(commands: Commands) -> None:
    update = commands.add_parser("update", help="make the file that updates a kit's hub and units")
    option = command(update.add_subparsers(metavar="ACTION", required=True), "build", _run).add_argument
    option("--kit", type=Path, required=True, metavar="DIR", help="the kit's folder, with its signing key")
    option("--out", type=Path, required=True, metavar="FILE", help="the update, to upload in the console")
    option(
        "--release",
        type=Path,
        metavar="FILE",
        help="a release's .unsigned file (default: this version's, here, in dist or in the kit's folder)",
    )


def _run(arguments: argparse.Namespace) -> None:
    """Sign a release for one kit.

    Sign a release for one kit, whose cards take no other kit's file. Needs neither Linux nor root.
    """
    from images.kit.folder import kit_hub
    from images.kit.signing import build_update, find_unsigned

    kit, hub = arguments.kit, kit_hub(arguments.kit)
    unsigned = arguments.release or find_unsigned(kit)
    release = build_update(kit, hub, unsigned, arguments.out)
    print(arguments.out)
    print(f"That is Gaze {release.version}, from {unsigned}. Upload it in the console, under Hub.")
