import argparse
import dataclasses
import json

from cli.arguments import Commands, whole_number


def add(benchmarks: Commands) -> None:
    parser = benchmarks.add_parser("screen", help="time a viewfinder frame beside ORB")
    parser.add_argument(
        "--seconds", type=whole_number(1, 3600), default=36, metavar="N", help="of viewfinder (default: 36)"
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.set_defaults(run=_run)


def _run(arguments: argparse.Namespace) -> None:
    from device.bench.screen import measure
    from formats.pack import DEFAULT_PACK, read_pack

    times = measure(read_pack(DEFAULT_PACK, scene=False), arguments.seconds)
    print(json.dumps(dataclasses.asdict(times)) if arguments.json else times)
