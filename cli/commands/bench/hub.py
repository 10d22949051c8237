"""`gaze bench hub`."""

import argparse
import json
import sys
from pathlib import Path

from cli.arguments import Commands, whole_number


def add(benchmarks: Commands) -> None:
    parser = benchmarks.add_parser("hub", help="load a hub through Mosquitto, beside an echo and a commit")
    parser.add_argument("--rooms", type=whole_number(1, 100), default=64, metavar="N", help="default: 64")
    parser.add_argument("--seconds", type=whole_number(3, 600), default=30, metavar="N", help="default: 30")
    parser.add_argument(
        "--dir", type=Path, help="a folder on the disk to measure (default: the temporary one)"
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    from sim.hub_bench.report import describe, measure

    if sys.stderr.isatty():
        print(f"Measuring for about {3 * arguments.seconds} s...", file=sys.stderr)
    figures = measure(arguments.rooms, arguments.seconds, arguments.dir)
    print(json.dumps(figures) if arguments.json else describe(figures))
