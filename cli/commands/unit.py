import argparse
import logging
from pathlib import Path

from cli.arguments import Commands


def add(commands: Commands) -> None:
    parser = commands.add_parser("unit", help="run a camera unit, as systemd does on a Pi")
    parser.add_argument(
        "--settings",
        type=Path,
        required=True,
        metavar="FILE",
        help="the card's gaze.toml; if there is no such file, the unit waits to be paired",
    )
    parser.add_argument("--data", type=Path, required=True, metavar="DIR", help="for its pairing and packs")
    parser.set_defaults(run=_run)


def _run(arguments: argparse.Namespace) -> None:
    from device.runtime.service import UnitService

    logging.basicConfig(level=logging.INFO, format="%(levelname)s %(name)s: %(message)s")
    UnitService(arguments.settings, arguments.data).run()
