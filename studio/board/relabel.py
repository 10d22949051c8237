"""The steps of `gaze board captions`: new names, captions and credits for a board that may be on card."""

import contextlib
from dataclasses import replace
from pathlib import Path

from msgspec import structs
from PIL import Image

from formats.errors import GazeError
from formats.pack import Target, encode_pack
from formats.phrase import Text, joined, phrase
from studio.board.board import PaintedBoard
from studio.board.folder import open_folder, write_folder
from studio.board.identity import PictureFiles, Source
from studio.board.notes import Notes, Remark, Reprint, read_notes
from studio.board.place.placement import Subject
from studio.board.progress import BuildProgress, BuildStage, unwatched
from studio.board.prove.proof import Proof
from studio.intake.choices import CHOICES_FILE, list_pictures
from studio.intake.folders import ImageFile
from studio.intake.pictures import read_picture
from studio.printing import plan_pages
from system.changes import all_or_nothing


def relabel_board(
    folder: Path, pictures: Path, progress: BuildProgress = unwatched, *, allow_strays: bool = False
) -> Notes:
    """Rewrite the folder, whole or not at all. `progress` may raise, to cancel."""
    files = list_pictures(pictures, check=False, allow_strays=allow_strays).images

    def read(file: ImageFile) -> Image.Image | None:
        progress(BuildStage.READING, files.index(file) / len(files))
        with contextlib.suppress(GazeError):  # Then it is on no board.
            return read_picture(file).image
        return None

    with all_or_nothing(folder) as draft:
        before = open_folder(folder)
        notes = read_notes(folder, before.pack)
        pairing = PictureFiles(before.pack, notes.sources, files, read)
        if not pairing.changed():
            raise GazeError(joined(" ", [_nothing_new(pictures, files), *pairing.namesake_warnings()]))
        targets = {id_: pairing.retold(id_) for id_ in before.pack.targets}
        packed = encode_pack(before.pack.name, targets.values(), before.pack.members)
        board = _retold(before.board, targets)
        after = before.revised(board, packed)
        done = phrase("The names, captions and credits are up to date. That changes nothing on card.")
        # The first page names the pack, and the last has the names and credits.
        paper = [1, plan_pages(board.scene.solids, board.scene.side_mm).page_count]
        sources = notes.sources | {id_: Source.of(file) for id_, file in pairing.files.items()}
        notes = structs.replace(notes, sources=sources).plus([], Reprint([Remark.of(done)], paper=paper))
        progress(BuildStage.PROVING, 1)
        notes = write_folder(draft, after, Proof(board), notes, progress).notes
    return notes.plus(map(Remark.of, pairing.namesake_warnings()), Reprint())


def _nothing_new(pictures: Path, files: list[ImageFile]) -> Text:
    if not any(file.stated for file in files):
        return f"{pictures} has no {CHOICES_FILE} with a row for a picture, so the board is unchanged."
    return phrase("{folder} has no new name, caption or credit for a picture of this board.", folder=pictures)


def _retold(board: PaintedBoard, targets: dict[str, Target]) -> PaintedBoard:
    new = {
        placed.subject: Subject(
            replace(placed.subject.picture, name=targets[id_].name, labels=targets[id_].labels)
        )
        for id_, placed in board.placements.items()
    }
    placements = [replace(placed, subject=new[placed.subject]) for placed in board.placements.values()]
    subjects = [new.get(subject, subject) for subject in board.subjects]
    return PaintedBoard(board.scene, placements, subjects, board.seed, board.decor, board.underlay)
