"""`gaze bench phones`."""

import argparse
import dataclasses
import json

from cli.arguments import Commands, whole_number
from formats.game import MIN_PLAYERS
from formats.phones import MAX_PHONES


def add(benchmarks: Commands) -> None:
    parser = benchmarks.add_parser("phones", help="load `gaze host` with phones, beside the bare matcher")
    option = parser.add_argument
    option(
        "--phones", type=whole_number(MIN_PLAYERS, MAX_PHONES), default=16, metavar="N", help="default: 16"
    )
    option("--seconds", type=whole_number(3, 150), default=40, metavar="N", help="default: 40")
    option("--json", action="store_true", help="print one JSON object")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    from sim.phones_bench.report import measure

    figures = measure(arguments.phones, arguments.seconds)
    print(json.dumps(dataclasses.asdict(figures)) if arguments.json else figures)
