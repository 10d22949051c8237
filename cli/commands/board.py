"""`gaze board`."""

import argparse
import os
from pathlib import Path
from typing import TYPE_CHECKING

from cli.arguments import Commands, command, language, seed, status_after, warn, whole_number
from formats.errors import GazeError
from formats.game import Difficulty
from formats.phrase import Text, english

if TYPE_CHECKING:
    from studio.board.brief import Brief
    from studio.board.notes import Notes

_BUILT = "a folder that `gaze board build` wrote"


def add(commands: Commands) -> None:
    board = commands.add_parser("board", help="design a board to print, fold and play")
    verbs = board.add_subparsers(title="commands", metavar="COMMAND", required=True)

    option = command(verbs, "pictures", _pictures).add_argument
    option("folder", type=Path, metavar="DIR", help="the folder of pictures")
    option("--out", type=Path, required=True, metavar="DIR", help="the folder to write")

    option = command(verbs, "build", run).add_argument
    option("--out", type=Path, required=True, metavar="DIR", help="the folder to write")
    option(
        "--size",
        type=str.lower,
        choices=["quick", "classic"],
        default="classic",
        help="13 pictures and about an hour's work, or 18 and about five (default: %(default)s)",
    )
    option(
        "--pictures",
        type=Path,
        metavar="DIR",
        help="one or more pictures of your own, which may be in easy, medium and hard subfolders",
    )
    option(
        "--share",
        action="store_true",
        help="spread all the pictures over as many boards as they need: board-1, board-2 and so on in --out",
    )
    option("--seed", type=seed, metavar="N", help="another number gives another board")
    option("--paper", type=str.lower, choices=["a4", "letter"], default="a4", help="(default: %(default)s)")
    option(
        "--language",
        type=language,
        default="en",
        metavar="XX",
        help="of the PDF, such as fr (default: %(default)s)",
    )
    option("--name", help="the board's name (default: from the folder of pictures and the seed)")
    option(
        "--no-decoys",
        action="store_true",
        help="paint no mirrored scraps of the pictures: for logos and lettering",
    )
    option(
        "--look",
        type=str.lower,
        choices=["party", "plain"],
        default="party",
        help="pastels and confetti, or quiet greys (default: %(default)s)",
    )
    option("--grey", action="store_true", help="pages for a black-and-white printer; the pack is the same")
    option(
        "--highest-eye",
        type=whole_number(125, 100_000),
        metavar="MM",
        help="no viewpoint higher than this above the base of the board on card (default: 340)",
    )

    option = command(verbs, "swap", _swap).add_argument
    option("folder", type=Path, metavar="DIR", help=_BUILT)
    option("target", metavar="TARGET", help="the id or the name of the picture to take out")
    option("picture", type=Path, metavar="PICTURE", help="the file of the picture to put in")

    option = command(verbs, "captions", _captions).add_argument
    option("folder", type=Path, metavar="DIR", help=_BUILT)
    option("pictures", type=Path, metavar="PICTURES", help="the folder of its pictures")

    option = command(verbs, "reprint", _reprint).add_argument
    option("folder", type=Path, metavar="DIR", help=_BUILT)
    option("--done", action="store_true", help="you have printed them, so clear the list")

    option = command(verbs, "export", _export).add_argument
    option("folder", type=Path, metavar="DIR", help=_BUILT)
    option("--out", type=Path, required=True, metavar="DIR", help="the folder to write")
    option("--scale", type=float, default=1.0, metavar="F", help="2 is twice the size (default: 1)")
    option(
        "--table",
        type=whole_number(0, 2000),
        default=700,
        metavar="MM",
        help="the base's height above the floor, to say what is out of reach (default: %(default)s)",
    )

    option = command(verbs, "check", _check).add_argument
    option("pack", type=Path, metavar="PACK", help="the board's pack")
    option("photos", type=Path, metavar="PHOTOS_DIR", help="the folder of photos")
    option("--json", action="store_true", help="print one JSON object")


def _pictures(arguments: argparse.Namespace) -> int:
    """See each picture as it will be printed, with its warnings.

    Write each picture as it will be printed, and a contact sheet of them all. A table called pictures.csv
    among them keeps your choices, in the columns picture, name, difficulty, background, caption and credit. A
    background is whole, cut out or automatic. For one language, head a column such as caption_fr.
    """
    from studio.intake.previews import CONTACT_SHEET, write_previews

    previews = write_previews(arguments.folder, arguments.out)
    warn(previews.warnings)
    if previews.count:
        print(f"Wrote {previews.count} to {arguments.out}. Look at {CONTACT_SHEET} there.")
    return status_after(previews.refusals)


def run(arguments: argparse.Namespace) -> None:
    """Design a board, prove it with the matcher, and write its pages and its pack.

    Design a board of card solids and prove it with the matcher. Writes board.pdf to print, board.gaze for the
    hub, proof.png to look at, lesson.pdf for a class, and board.obj and board.json for other programs.
    Unless an option asks for another design, it is the board of that size that comes with Gaze.
    """
    from studio.board.build import build_board, build_shared
    from studio.board.progress import progress_bar
    from studio.board.search import NoLayout

    out, pictures, brief = arguments.out, arguments.pictures, _brief(arguments)
    foreseen = set[str]()

    def foresee(warnings: list[Text]) -> None:
        warn(warnings)
        foreseen.update(english(line).replace(f"{pictures}{os.sep}", "") for line in warnings)

    try:
        with progress_bar() as progress:
            if arguments.share:
                boards = build_shared(out, brief, pictures, progress, foresee)
            else:
                boards = {out: build_board(out, brief, pictures, progress, foresee)}
    except NoLayout as error:
        raise GazeError(f"{error} Another --seed gives them.") from None
    for folder, built in boards.items():
        warn(line for line in built.warnings if line not in foreseen)
        spread = ", ".join(f"{built.counts[difficulty]} {difficulty}" for difficulty in Difficulty)
        print(f"Wrote the board to {folder}: {spread}, each proved with the matcher.")
        print(f"It takes {english(built.plan.effort)}.")
    if arguments.share:
        print(f'Look at each proof.png, print each board.pdf at 100%, and run: gaze host --board "{out}"')
    else:
        print("Look at proof.png, print board.pdf at 100%, and give board.gaze to gaze host or a hub.")


def _brief(arguments: argparse.Namespace) -> "Brief":
    from studio.board.brief import DEFAULT_SEED, Brief
    from studio.board.paint.grounds import BoardLook
    from studio.printing import Paper, Size

    return Brief(
        size=Size(arguments.size),
        seed=DEFAULT_SEED if arguments.seed is None else arguments.seed,
        decoys=not arguments.no_decoys,
        look=BoardLook(arguments.look),
        highest_eye_mm=arguments.highest_eye,
        name=arguments.name,
        paper=Paper(arguments.paper),
        grey=arguments.grey,
        language=arguments.language,
    )


def _swap(arguments: argparse.Namespace) -> None:
    """Replace one picture of a built board, and name the pages to print again.

    Replace one picture, leaving every other where it is. The folder's files are rewritten.
    """
    from studio.board.progress import progress_bar
    from studio.board.swap import swap_picture
    from studio.intake.choices import picture_file

    with progress_bar() as progress:
        notes = swap_picture(arguments.folder, arguments.target, picture_file(arguments.picture), progress)
    _advise(arguments.folder, notes)


def _captions(arguments: argparse.Namespace) -> None:
    """Give a built board the names, captions and credits that are now in pictures.csv.

    Bring its names, captions and credits up to date. Nothing on card changes.
    """
    from studio.board.progress import progress_bar
    from studio.board.relabel import relabel_board

    with progress_bar() as progress:
        notes = relabel_board(arguments.folder, arguments.pictures, progress)
    _advise(arguments.folder, notes)


def _reprint(arguments: argparse.Namespace) -> None:
    """Name the pages that have changed since a board was printed.

    Name the pages to print again after swaps and new captions, and the board's warnings.
    """
    from studio.board.folder import mark_printed, open_notes

    if arguments.done:
        mark_printed(arguments.folder)
    _advise(arguments.folder, open_notes(arguments.folder))


def _advise(folder: Path, notes: "Notes") -> None:
    from formats.languages import ENGLISH, load_language

    english = load_language(ENGLISH)
    warn(notes.warnings_in(english))
    if advice := notes.advice_in(english):
        print(*advice, "Print from board.pdf. With a laptop, give board.gaze to gaze host --board.", sep="\n")
        print(f'Once they are printed, run: gaze board reprint "{folder}" --done')
    else:
        print("There is nothing to print again.")


def _export(arguments: argparse.Namespace) -> None:
    """Write a built board as SVG and STL, for a workshop.

    Write the base and each solid as SVG in millimetres, with cut, score, artwork and labels layers, and each
    solid as STL, with an answer key at that scale. The board's own pack serves at every scale.
    """
    from studio.board.workshop import export_board

    warn(export_board(arguments.folder, arguments.out, arguments.scale, arguments.table))
    print(f"Wrote base.svg, each solid's SVG and STL, answer-key.pdf and workshop.json to {arguments.out}.")
    print(f"Play it with {arguments.folder / 'board.gaze'}, which serves at every scale.")


def _check(arguments: argparse.Namespace) -> int:
    """Check the gluing of a board, from photos taken all round it.

    Name each solid that is turned, slid or missing, and say how to put it right. Take about eight photos,
    walking round the board. The exit status is 0 only if every solid is sound.
    """
    import msgspec

    from formats.pack import read_pack
    from studio.whole_board import check_folder, describe

    pack = read_pack(arguments.pack)
    findings, warnings = check_folder(pack, arguments.photos)
    warn(warnings)
    print(msgspec.json.encode(findings).decode() if arguments.json else describe(pack, findings))
    return 0 if findings.sound else 1
