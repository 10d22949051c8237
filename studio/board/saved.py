"""A board as stored data, which is printed again without a search. docs/board.md has the format.

The pack holds the solids and the viewpoints. The design file beside it holds the rest: the pictures at full
size, and every decoy and mark.
"""

import io
import zipfile
import zlib
from pathlib import Path
from typing import Annotated

import cv2
import msgspec
from msgspec import Meta, Struct

from formats.errors import GazeError
from formats.image import open_image
from formats.pack import DEFAULT_PACK, Pack, read_pack
from formats.versioned import NewerFormat, decode_versioned
from studio.board.board import Board
from studio.board.paint.painting import Decor
from studio.board.place.difficulty import Breakup
from studio.board.place.placement import Placement, Subject
from studio.intake import Picture
from studio.intake.images import encode_image
from studio.scene import Scene

FORMAT = 1
DEFAULT_DESIGN = Path(__file__).with_name("default.design")
_INDEX = "design.json"
_SAME_WITHIN = 1.0  # Mean grey levels. Image libraries round a little differently from machine to machine.


class _Target(Struct):
    picture: int
    span_deg: Annotated[float, Meta(ge=1, le=60)]
    breakup: Breakup
    scatter: float


class _Design(Struct):
    format: int
    pack: str
    seed: int
    pictures: list[tuple[str, str]]  # The id and the name of 0.png, 1.png and so on.
    targets: dict[str, _Target]
    decor: dict[str, Decor]


def encode_design(board: Board, pack: Pack) -> bytes:
    targets = {
        target: _Target(board.subjects.index(placed.subject), placed.span_deg, placed.breakup, placed.scatter)
        for target, placed in board.placements.items()
    }
    pictures = [subject.picture for subject in board.subjects]
    index = _Design(FORMAT, pack.hash, board.seed, [(p.id, p.name) for p in pictures], targets, board.decor)
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:  # A bare ZipInfo has no date, so a rebuild is the same.
        archive.writestr(zipfile.ZipInfo(_INDEX), msgspec.json.encode(index), zipfile.ZIP_DEFLATED)
        for number, picture in enumerate(pictures):
            archive.writestr(zipfile.ZipInfo(f"{number}.png"), encode_image(picture.image, "PNG"))
    return file.getvalue()


def read_board(pack_file: Path = DEFAULT_PACK, design_file: Path = DEFAULT_DESIGN) -> tuple[Board, Pack]:
    """The board painted afresh from its design, and checked against its pack."""
    pack = read_pack(pack_file)
    scene = Scene.from_pack(pack)
    try:
        with zipfile.ZipFile(design_file) as archive:
            design = decode_versioned(archive.read(_INDEX), _Design, FORMAT)
            images = [open_image(archive.read(f"{n}.png")) for n in range(len(design.pictures))]
        if design.pack != pack.hash:
            raise GazeError(f"{design_file} and {pack_file} are from two different builds.")
        subjects = [
            Subject(Picture(id_, name, None, image, design_file))
            for (id_, name), image in zip(design.pictures, images, strict=True)
        ]
        placements = [
            Placement(
                subjects[t.picture],
                pack.targets[id_].difficulty,
                scene.viewpoints[id_],
                t.span_deg,
                t.breakup,
                t.scatter,
            )
            for id_, t in design.targets.items()
        ]
        board = Board(scene, placements, subjects, design.seed, design.decor)
    except NewerFormat as error:
        raise GazeError(f"{design_file} {error}, so update Gaze.") from None
    except (OSError, zipfile.BadZipFile, zlib.error, LookupError, ValueError) as error:
        raise GazeError(f"Cannot read the design {design_file}: {error}") from error
    for face, fresh in board.scene.textures.items():
        if (
            fresh.shape != scene.textures[face].shape
            or cv2.absdiff(fresh, scene.textures[face]).mean() > _SAME_WITHIN
        ):
            raise GazeError(f"{pack_file} is not what this Gaze paints from {design_file}.")
    return board, pack
