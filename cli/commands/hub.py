"""`gaze hub`."""

import argparse
from pathlib import Path

from cli.arguments import Commands, board, whole_number


def add(commands: Commands) -> None:
    parser = commands.add_parser("hub", help="run the hub: rules, store, scoreboard and console")
    parser.add_argument("--settings", type=Path, required=True, metavar="FILE", help="the hub's gaze.toml")
    parser.add_argument(
        "--data",
        type=Path,
        required=True,
        metavar="DIR",
        help="for games, pairings, packs and the broker's files",
    )
    parser.add_argument(
        "--board", type=board, metavar="PACK", help="a file, quick or classic (default: classic)"
    )
    parser.add_argument(
        "--broker-wait",
        type=whole_number(0, 86_400),
        metavar="SECONDS",
        help="how long the broker may take to answer; 0 is for ever (default: 10, or 0 under systemd)",
    )
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    from hub.runtime.launch import run_hub

    run_hub(arguments.settings, arguments.data, arguments.board, arguments.broker_wait)
