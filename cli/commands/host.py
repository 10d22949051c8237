"""`gaze host`."""

import argparse
import ipaddress
from pathlib import Path

from cli.arguments import Commands, board, command, language, whole_number
from formats.errors import GazeError

DEFAULT_PORT = 8650


def add(commands: Commands) -> None:
    parser = command(commands, "host", run)
    option = parser.add_argument
    option(
        "--board",
        type=board,
        action="append",
        default=[],
        metavar="PACK",
        help="a file, a folder of boards, quick or classic; again for each further table "
        "(default: the last, at first classic)",
    )
    option("--data", type=Path, metavar="DIR", help="for games and boards (default: your own data folder)")
    add_network(parser)
    option("--cert", type=Path, metavar="FILE", help="a certificate that phones trust, in PEM")
    option("--key", type=Path, metavar="FILE", help="its private key")
    option("--language", type=language, metavar="CODE", help="of the scoreboard (default: the browser's)")
    option("--no-browser", action="store_true", help="do not open the scoreboard")


def add_network(parser: argparse.ArgumentParser) -> None:
    option = parser.add_argument
    option("--address", type=_address, metavar="IP", help="this computer's, on the phones' network")
    option(
        "--port",
        type=whole_number(0, 65_533),
        default=DEFAULT_PORT,
        metavar="N",
        help=f"for phones; HTTPS and the console take the next two (default: {DEFAULT_PORT})",
    )


def run(arguments: argparse.Namespace) -> None:
    """Play on a printed board, with phones and this computer."""
    if bool(arguments.cert) != bool(arguments.key):
        raise GazeError("--cert and --key go together.")

    from device.infer.network import load_runtime
    from formats.boards import packs_in
    from phones.host.launch import run_host

    load_runtime()  # If it is broken, say so here and not at the first shot.
    certificate = arguments.cert and (arguments.cert, arguments.key)
    run_host(
        arguments.data,
        arguments.address,
        arguments.port,
        [pack for place in arguments.board for pack in packs_in(place)],
        certificate,
        browser=not arguments.no_browser,
        language=arguments.language,
    )


def _address(text: str) -> str:
    try:
        if not (address := ipaddress.IPv4Address(text.strip())).is_unspecified:
            return str(address)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not an address for phones to open, such as 192.168.1.20")
