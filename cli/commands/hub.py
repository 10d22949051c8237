"""`gaze hub`."""

import argparse
from pathlib import Path

from cli.arguments import Commands, board, command, whole_number


def add(commands: Commands) -> None:
    option = command(commands, "hub", run).add_argument
    option("--settings", type=Path, required=True, metavar="FILE", help="the hub's gaze.toml")
    option(
        "--data",
        type=Path,
        required=True,
        metavar="DIR",
        help="for games, pairings, packs and the broker's files",
    )
    option("--board", type=board, metavar="PACK", help="a file, quick or classic (default: classic)")
    option(
        "--broker-wait",
        type=whole_number(0, 86_400),
        metavar="SECONDS",
        help="how long the broker may take to answer; 0 is for ever (default: 10, or 0 under systemd)",
    )


def run(arguments: argparse.Namespace) -> None:
    """Run the hub: rules, store, scoreboard and console."""
    from hub.runtime.launch import run_hub

    run_hub(arguments.settings, arguments.data, arguments.board, arguments.broker_wait)
