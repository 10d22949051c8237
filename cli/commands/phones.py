"""`gaze phones`."""

import argparse
from pathlib import Path

from cli.arguments import Commands, command, whole_number
from formats.phones import PHONES_PORT


def add(commands: Commands) -> None:
    option = command(commands, "phones", run).add_argument
    option("--access", type=Path, required=True, metavar="FILE", help="phones/access.json in the hub's data")
    option("--data", type=Path, required=True, metavar="DIR", help="for its certificate and packs")
    option("--address", metavar="IP", help="to listen on (default: every interface)")
    option(
        "--port", type=whole_number(1, 65_534), default=PHONES_PORT, metavar="N", help="HTTPS takes the next"
    )


def run(arguments: argparse.Namespace) -> None:
    """Serve phones beside `gaze hub`, as systemd does on a Pi."""
    from phones.service import run_phones

    run_phones(arguments.access, arguments.data, arguments.address, arguments.port)
