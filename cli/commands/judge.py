import argparse
import io
import sys
from pathlib import Path

from cli.arguments import Commands, field_of_view, whole_number
from formats.game import Strictness


def add(commands: Commands) -> None:
    parser = commands.add_parser(
        "judge",
        help="judge photos with the unit's own matcher",
        description="Judge photos with the unit's own matcher, and print a CSV with the columns photo, "
        "target, verdict, reason, angle_deg and ms.",
    )
    add_argument = parser.add_argument
    add_argument("pack", type=Path, metavar="PACK", help="the board's pack")
    add_argument(
        "--shots",
        type=Path,
        required=True,
        metavar="CSV",
        help="a table with the columns photo (relative to the table) and target",
    )
    add_argument(
        "--hfov",
        type=field_of_view,
        metavar="DEG",
        help="the angle across each upright photo (default: from its EXIF, or else as its reference's)",
    )
    add_argument(
        "--threads", type=whole_number(1, 64), default=1, metavar="N", help="for each shot (default: 1)"
    )
    add_argument(
        "--strictness",
        choices=[level.value for level in Strictness],
        default=Strictness.NORMAL.value,
        help="how near the viewpoint a shot must be (default: %(default)s)",
    )
    add_argument("--explain", type=Path, metavar="DIR", help="draw there, for each shot, what was matched")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> int:
    from formats.pack import read_pack
    from studio.judge import judge_table

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(
            encoding="utf-8"
        )  # Windows would give a redirected table its legacy code page.
    unreadable = judge_table(
        read_pack(arguments.pack, scene=False),
        arguments.shots,
        sys.stdout,
        hfov_deg=arguments.hfov,
        threads=arguments.threads,
        strictness=Strictness(arguments.strictness),
        explain=arguments.explain,
    )
    for error in unreadable:
        print(f"gaze: {error}", file=sys.stderr)
    return 1 if unreadable else 0
