import argparse
from pathlib import Path

from cli.arguments import Commands, command, field_of_view, status_after, table_output, whole_number
from formats.game import Strictness


def add(commands: Commands) -> None:
    option = command(commands, "judge", run).add_argument
    option("pack", type=Path, metavar="PACK", help="the board's pack")
    option(
        "--shots",
        type=Path,
        required=True,
        metavar="CSV",
        help="a table with the columns photo (relative to the table) and target",
    )
    option(
        "--hfov",
        type=field_of_view,
        metavar="DEG",
        help="the angle across each upright photo (default: from its EXIF, or else as its reference's)",
    )
    option("--threads", type=whole_number(1, 64), default=1, metavar="N", help="for each shot (default: 1)")
    option(
        "--strictness",
        choices=[level.value for level in Strictness],
        default=Strictness.NORMAL.value,
        help="how near the viewpoint a shot must be (default: %(default)s)",
    )
    option("--explain", type=Path, metavar="DIR", help="draw there, for each shot, what was matched")


def run(arguments: argparse.Namespace) -> int:
    """Judge photos with the unit's own matcher.

    Judge photos with the unit's own matcher, and print a CSV with the columns photo, target, verdict, reason,
    angle_deg and ms.
    """
    from formats.pack import read_pack
    from studio.judge import judge_table

    unreadable = judge_table(
        read_pack(arguments.pack, scene=False),
        arguments.shots,
        table_output(),
        hfov_deg=arguments.hfov,
        threads=arguments.threads,
        strictness=Strictness(arguments.strictness),
        explain=arguments.explain,
    )
    return status_after(unreadable)
