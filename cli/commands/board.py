import argparse
import sys
from pathlib import Path

from cli.arguments import Commands, seed
from formats.game import Difficulty


def add(commands: Commands) -> None:
    board = commands.add_parser("board", help="design a board to print, fold and play")
    parser = board.add_subparsers(title="commands", metavar="COMMAND", required=True).add_parser(
        "build",
        help="design a board, prove it with the matcher, and write its pages and its pack",
        description="Design a board of card solids and prove it with the matcher. Writes board.pdf to print, "
        "board.gaze for the hub, proof.png to look at, and board.obj and board.json for other programs. "
        "With no other option, it is the board whose pack comes with Gaze.",
    )
    add_argument = parser.add_argument
    add_argument("--out", type=Path, required=True, metavar="DIR", help="the folder to write")
    add_argument(
        "--pictures",
        type=Path,
        metavar="DIR",
        help="18 or more pictures of your own, which may be in easy, medium and hard subfolders",
    )
    add_argument("--seed", type=seed, metavar="N", help="another number gives another board")
    add_argument(
        "--paper", type=str.lower, choices=["a4", "letter"], default="a4", help="(default: %(default)s)"
    )
    add_argument("--name", help="the board's name (default: from the folder of pictures and the seed)")
    parser.set_defaults(run=run)


def run(arguments: argparse.Namespace) -> None:
    from studio.board.build import DEFAULT_SEED, build_board
    from studio.board.progress import progress_bar
    from studio.printing import Paper

    with progress_bar() as progress:
        built = build_board(
            arguments.out,
            pictures=arguments.pictures,
            seed=DEFAULT_SEED if arguments.seed is None else arguments.seed,
            paper=Paper(arguments.paper),
            name=arguments.name,
            progress=progress,
        )
    for warning in built.warnings:
        print(f"warning: {warning}", file=sys.stderr)
    spread = ", ".join(f"{built.counts[difficulty]} {difficulty}" for difficulty in Difficulty)
    print(f"Wrote the board to {arguments.out}: {spread}, each proved with the matcher.")
    print("Look at proof.png, print board.pdf at 100%, and give board.gaze to the hub.")
