import argparse
import logging
from pathlib import Path

from cli.arguments import Commands, command


def add(commands: Commands) -> None:
    option = command(commands, "unit", _run).add_argument
    option(
        "--settings",
        type=Path,
        required=True,
        metavar="FILE",
        help="the card's gaze.toml; if there is no such file, the unit waits to be paired",
    )
    option("--data", type=Path, required=True, metavar="DIR", help="for its pairing and packs")


def _run(arguments: argparse.Namespace) -> None:
    """Run a camera unit, as systemd does on a Pi."""
    from device.runtime.service import UnitService

    logging.basicConfig(level=logging.INFO, format="%(levelname)s %(name)s: %(message)s")
    UnitService(arguments.settings, arguments.data).run()
