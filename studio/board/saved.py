"""A board as stored data, which is printed again without a search. docs/board.md has the format.

The pack holds the solids and the viewpoints. The design file beside it holds the rest: the pictures at full
size, and every decoy and mark.
"""

import copy
import io
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import cv2
import msgspec
from msgspec import Meta, Struct

from formats.boards import BUILT_IN
from formats.errors import GazeError
from formats.image import open_image
from formats.languages import ENGLISH
from formats.pack import Pack, encode_pack, parse_pack, read_pack
from formats.phrase import Phrase
from formats.versioned import Format, Migration, WrongVersion
from studio.board.board import PaintedBoard
from studio.board.paint.painting import Decor, Underlay
from studio.board.place.difficulty import Breakup
from studio.board.place.placement import Placement, Subject
from studio.intake import Picture
from studio.intake.images import encode_image
from studio.printing import Paper, Size, plan_pages, write_board_pdf
from studio.printing.changes import Painting
from studio.printing.document import printed_name
from studio.printing.lesson import draw_lesson
from studio.printing.sheet import Sheet
from studio.printing.turn_marks import TurnMark, TurnMarks, check_marks, place_marks
from studio.scene import Scene

MAX_DESIGN_BYTES = 256 << 20  # Unzipped.
Span = Annotated[float, Meta(ge=1, le=60)]
_DESIGNS = Path(__file__).with_name("designs")
_INDEX = "design.json"
_SAME_WITHIN = 1.0  # Mean grey levels. Image libraries round a little differently from machine to machine.


class Saved:
    """A board with its pack, and all else that its pages depend on.

    `printed_id` is on its card, and stays when a swap changes the pack's hash. A board that was printed
    without turn `marks` never gets any: a solid that is made again would have half a mark that meets nothing.
    """

    def __init__(
        self,
        board: PaintedBoard,
        packed: bytes,
        paper: Paper,
        printed_id: str = "",
        language: str = ENGLISH,
        *,
        is_grey: bool = False,
        marks: TurnMarks | None = None,
        highest_eye_mm: float | None = None,
    ) -> None:
        self.board, self.packed, self.paper, self.language = board, packed, paper, language
        self.is_grey, self.marks, self.highest_eye_mm = is_grey, dict(marks or {}), highest_eye_mm
        self.pack = parse_pack(packed)
        self.printed_id = printed_id or _card_id(self.pack)

    def revised(self, board: PaintedBoard, packed: bytes) -> "Saved":
        """For the same card, with other paint or other texts."""
        revised = copy.copy(self)
        revised.board, revised.packed, revised.pack = board, packed, parse_pack(packed)
        revised.marks = self.marks and place_marks(revised.pack, board.scene, self.marks)
        return revised

    def marked(self) -> "Saved":
        """For a board that is yet to be made."""
        marked = copy.copy(self)
        marked.marks = place_marks(self.pack, self.board.scene, self.marks)
        return marked

    @property
    def painting(self) -> Painting:
        return Painting(self.pack, self.board.scene, self.marks)

    def write_pages(self, path: Path, progress: Callable[[], object] = lambda: None) -> list[Phrase]:
        """Returns their warnings."""
        return write_board_pdf(
            path,
            self.pack,
            self.board.scene,
            self.board.paint_grey if self.is_grey else self.board.paint,
            self.paper,
            progress,
            self.printed_id,
            self.language,
            is_grey=self.is_grey,
            marks=self.marks,
        )

    def lesson(self) -> bytes:
        scene = self.board.scene
        plan = plan_pages(scene.solids, scene.side_mm)
        return self.one_page(lambda sheet: draw_lesson(sheet, scene, plan, printed_name(self.pack)))

    def one_page(self, draw: Callable[[Sheet], None]) -> bytes:
        """A PDF that goes with its pages."""
        file = io.BytesIO()
        draw(
            sheet := Sheet(file, self.paper, self.pack.name, self.printed_id, 1, self.language, self.is_grey)
        )
        sheet.save()
        return file.getvalue()


def _card_id(pack: Pack) -> str:
    """That of the pack without its labels, so that a mended caption changes nothing on card."""
    if any(target.labels for target in pack.targets.values()):
        bare = (msgspec.structs.replace(target, labels=()) for target in pack.targets.values())
        pack = parse_pack(encode_pack(pack.name, bare, pack.members), scene=False)
    return pack.hash[:8]


class _Target(Struct):
    picture: int
    span_deg: Span
    breakup: Breakup
    scatter: float


class _Design1(Struct):
    format: int
    pack: str
    seed: int
    pictures: list[tuple[str, str]]  # The id and the name of 0.png, 1.png and so on.
    targets: dict[str, _Target]
    decor: dict[str, Decor]
    paper: Paper = Paper.A4
    printed_id: str = ""
    in_underlay: list[str] | None = None
    language: str = ENGLISH


class _Design(_Design1):
    grey: bool = False
    marks: dict[str, TurnMark] = {}
    highest_eye_mm: float | None = None


FORMAT = Format(_Design, Migration(_Design1, lambda old: _Design(*msgspec.structs.astuple(old))))


def encode_design(saved: Saved) -> bytes:
    board = saved.board
    pictures = [subject.picture for subject in board.subjects]
    targets = {
        target: _Target(board.subjects.index(placed.subject), placed.span_deg, placed.breakup, placed.scatter)
        for target, placed in board.placements.items()
    }
    index = _Design(
        FORMAT.version,
        saved.pack.hash,
        board.seed,
        [(picture.id, picture.name) for picture in pictures],
        targets,
        board.decor,
        saved.paper,
        saved.printed_id,
        sorted(board.underlay.targets) if board.underlay else None,
        saved.language,
        saved.is_grey,
        saved.marks,
        saved.highest_eye_mm,
    )
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:  # A bare ZipInfo has no date, so a rebuild is the same.
        archive.writestr(zipfile.ZipInfo(_INDEX), msgspec.json.encode(index), zipfile.ZIP_DEFLATED)
        for number, picture in enumerate(pictures):
            archive.writestr(zipfile.ZipInfo(f"{number}.png"), encode_image(picture.image, "PNG"))
    return file.getvalue()


def built_in(size: Size) -> Saved:
    return read_design(BUILT_IN[size], _DESIGNS / f"{size}.design")


def read_design(pack_file: Path, design_file: Path) -> Saved:
    """The board painted afresh from its design, and checked against its pack."""
    pack = read_pack(pack_file)
    scene = Scene.from_pack(pack)
    try:
        with zipfile.ZipFile(design_file) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > MAX_DESIGN_BYTES:
                raise ValueError(f"it unpacks to more than {MAX_DESIGN_BYTES >> 20} MB")
            design = FORMAT.decode(archive.read(_INDEX))
            if design.pack != pack.hash:
                raise GazeError(f"{design_file} and {pack_file} are from two different builds.")
            labels = {design.targets[id_].picture: target.labels for id_, target in pack.targets.items()}
            subjects = []
            for number, (id_, name) in enumerate(design.pictures):
                image = open_image(archive.read(f"{number}.png"))
                subjects.append(
                    Subject(Picture(id_, name, None, image, design_file, labels=labels.get(number, ())))
                )
        board = _board(design, subjects, pack, scene)
        check_marks(scene, design.marks)
    except WrongVersion as error:
        raise GazeError(f"{design_file} {error}.") from None
    except (OSError, zipfile.BadZipFile, zlib.error, LookupError, ValueError) as error:
        raise GazeError(f"Cannot read the design {design_file}: {error}") from error
    if not same_paint(board.scene, scene):
        raise GazeError(f"{pack_file} is not what this Gaze paints from {design_file}.")
    return Saved(
        board,
        pack_file.read_bytes(),
        design.paper,
        design.printed_id,
        design.language,
        is_grey=design.grey,
        marks=design.marks,
        highest_eye_mm=design.highest_eye_mm,
    )


def same_paint(first: Scene, second: Scene) -> bool:
    pairs = ((first.textures[face.id], second.textures[face.id]) for face in first.faces)
    return all(a.shape == b.shape and cv2.absdiff(a, b).mean() <= _SAME_WITHIN for a, b in pairs)


def _board(design: _Design, subjects: list[Subject], pack: Pack, scene: Scene) -> PaintedBoard:
    placements = []
    for id_, target in pack.targets.items():
        stored = design.targets[id_]
        measures = stored.span_deg, stored.breakup, stored.scatter
        placements.append(
            Placement(subjects[stored.picture], target.difficulty, scene.viewpoints[id_], *measures)
        )
    underlay = None if design.in_underlay is None else Underlay(scene.textures, frozenset(design.in_underlay))
    return PaintedBoard(scene, placements, subjects, design.seed, design.decor, underlay)
