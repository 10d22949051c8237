import argparse
import contextlib
import sys
from collections import Counter
from pathlib import Path

from cli.arguments import Commands, command, field_of_view, whole_number
from formats.game import Difficulty


def add(commands: Commands) -> None:
    option = command(commands, "enrol", run).add_argument
    option(
        "references",
        type=Path,
        metavar="REFERENCES",
        help="the folder of photos, which may have easy, medium and hard subfolders",
    )
    option("--out", type=Path, required=True, metavar="PACK", help="the pack to write")
    option(
        "--pictures",
        type=Path,
        metavar="DIR",
        help="what players choose from, named as the photos are (default: the middle of each photo)",
    )
    option(
        "--targets",
        "--csv",
        type=Path,
        metavar="CSV",
        help="a table with the columns target, name, difficulty, caption and credit "
        "(default: targets.csv among the photos)",
    )
    option("--name", help="the board's name (default: from the pack's file name)")
    option(
        "--hfov",
        type=field_of_view,
        metavar="DEG",
        help="the angle across each upright photo (default: from its EXIF, or else 62.2)",
    )
    option(
        "--span",
        type=whole_number(8, 60),
        default=16,
        metavar="DEG",
        help="about how wide a picture looks from its viewpoint (default: %(default)s)",
    )


def run(arguments: argparse.Namespace) -> None:
    """Make a pack from one photo per target, for a board that Gaze did not design.

    Make a pack from one photo per target, each taken from the target's viewpoint with the picture upright and
    in the middle. A photo's file name becomes the target's id.
    """
    from tqdm import tqdm

    from studio.enrol import enrol

    with contextlib.ExitStack() as bars:  # Wipes the bar before an error is printed.
        enrolment = enrol(
            arguments.references,
            arguments.out,
            pictures=arguments.pictures,
            table=arguments.targets,
            name=arguments.name,
            hfov_deg=arguments.hfov,
            span_deg=arguments.span,
            progress=lambda files: bars.enter_context(tqdm(files, unit=" photos", leave=False, disable=None)),
        )
    for kind, lines in (("warning", enrolment.warnings), ("note", enrolment.notes)):
        for line in lines:
            print(f"{kind}: {line}", file=sys.stderr)
    counts = Counter(target.difficulty for target in enrolment.pack.targets.values())
    spread = ", ".join(f"{counts[difficulty]} {difficulty}" for difficulty in Difficulty)
    print(f"Wrote {arguments.out}: {spread}.")
