"""`gaze studio`."""

import argparse
import contextlib
import sys
import time
from pathlib import Path

from cli.arguments import Commands, command, whole_number
from cli.stopping import tie_children

DEFAULT_PORT = 8643


def add(commands: Commands) -> None:
    option = command(commands, "studio", run).add_argument
    option("--data", type=Path, metavar="DIR", help="where your work is kept (default: ~/gaze-studio)")
    option(
        "--port", type=whole_number(0, 65_535), default=DEFAULT_PORT, metavar="N", help="0 takes a free one"
    )
    option("--no-browser", action="store_true", help="only print the page's address")


def run(arguments: argparse.Namespace) -> None:
    """Make a board from your own pictures, in a browser."""
    from studio.page.server import serve_studio
    from studio.page.workspace import Workspace, own_studio_folder
    from web.background import in_background
    from web.browser import open_in_browser
    from web.server import LOOPBACK, listen

    folder = (arguments.data or own_studio_folder()).absolute()
    tie_children()
    with (
        contextlib.closing(Workspace(folder, [sys.executable, "-m", "cli", "play"])) as workspace,
        listen(LOOPBACK, arguments.port) as listener,
        in_background(serve_studio(listener, workspace)) as address,
    ):
        print(f"The studio is at {address}  (Ctrl-C ends it)\nYour work is kept in {folder}", flush=True)
        if not arguments.no_browser:
            open_in_browser(address)
        while True:
            time.sleep(60)
