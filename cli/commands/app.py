"""`gaze app`."""

import argparse
from pathlib import Path

from cli.arguments import Commands, command
from cli.commands.host import add_network
from cli.stopping import tie_children


def add(commands: Commands) -> None:
    parser = command(commands, "app", run)
    parser.add_argument(
        "--data",
        type=Path,
        metavar="DIR",
        help="for pictures, boards and games (default: the folders of gaze studio and gaze host)",
    )
    add_network(parser)
    parser.add_argument("--no-browser", action="store_true", help="only print the page's address")


def run(arguments: argparse.Namespace) -> None:
    """Make, print, check and play a board, from one page in a browser."""
    from device.infer.network import load_runtime
    from home.launch import run_app

    load_runtime()  # If it is broken, say so here and not at the first shot.
    tie_children()
    run_app(arguments.data, arguments.address, arguments.port, browser=not arguments.no_browser)
