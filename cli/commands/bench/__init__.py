"""`gaze bench`. One module a benchmark, each with `add(benchmarks)`."""

from cli.arguments import Commands, add_commands_from


def add(commands: Commands) -> None:
    parser = commands.add_parser("bench", help="measure a part beside its baseline")
    add_commands_from(__name__, parser.add_subparsers(title="benchmarks", metavar="PART", required=True))
