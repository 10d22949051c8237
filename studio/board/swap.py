"""The steps of `gaze board swap`: one new picture on a board that may already be on card."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, count, islice
from pathlib import Path

from msgspec import structs

from formats.errors import GazeError
from formats.game import DIFFICULTY_WORDS
from formats.pack import Pack
from formats.phrase import phrase
from studio.board.board import PaintedBoard
from studio.board.folder import open_folder, write_folder
from studio.board.identity import PictureFiles, Source
from studio.board.notes import Notes, Remark, Reprint, read_notes
from studio.board.paint.mending import mend_decor, mend_underlay
from studio.board.paint.painting import Underlay
from studio.board.place.placement import Placement, Subject
from studio.board.place.refit import refit
from studio.board.progress import BuildProgress, BuildStage, unwatched
from studio.board.prove.proof import Proof, elsewhere, nearby
from studio.board.saved import Saved
from studio.intake import Picture, find_target
from studio.intake.folders import ImageFile
from studio.intake.names import id_for, match_id
from studio.intake.pictures import read_picture
from studio.intake.review import are_twins
from studio.printing import plan_pages
from studio.printing.changes import changes
from system.changes import all_or_nothing

_MAX_PROOFS = 6


def swap_picture(folder: Path, target: str, file: ImageFile, progress: BuildProgress = unwatched) -> Notes:
    """Rewrite the folder, whole or not at all. `progress` may raise, to cancel."""
    progress(BuildStage.READING, 0)
    with all_or_nothing(folder) as draft:
        before = open_folder(folder)
        notes, language = read_notes(folder, before.pack), before.language
        old = before.board.placements[_find(before, target)]
        picture = _incoming(file, before.pack, notes, old.subject.id)
        board, proof = _proved(before, old, Subject(picture), progress)
        after = before.revised(board, board.pack(before.pack.name))
        plan = plan_pages(board.scene.solids, board.scene.side_mm)
        pages = changes(plan, before.painting, after.painting)
        done = phrase(
            "{new} has replaced {old}. Every other picture is where it was.",
            new=picture.name_in(language),
            old=old.subject.picture.name_in(language),
        )
        notes = notes.without(old.subject.id).plus(
            _warnings(board, old, picture, language),
            Reprint([Remark.of(done)], pages.card, pages.paper, pages.solids),
        )
        notes = structs.replace(notes, sources=notes.sources | {picture.id: Source.of(file)})
        return write_folder(draft, after, proof, notes, progress).notes


def _incoming(file: ImageFile, pack: Pack, notes: Notes, old_id: str) -> Picture:
    """With an id that no other target has. One that takes its own place keeps what is told of it."""
    picture = read_picture(file)
    pairing = PictureFiles(pack, notes.sources, [file], lambda _: picture.image)
    if old_id in pairing.files:
        target = pairing.retold(old_id)
        return replace(picture, id=old_id, name=target.name, labels=target.labels)
    taken = {id_.lower() for id_ in pack.targets if id_ != old_id}
    ids = chain([file.id], (id_for(f"{file.id}-{number}") for number in count(2)))
    return replace(picture, id=next(id_ for id_ in ids if id_.lower() not in taken))


def _find(saved: Saved, target: str) -> str:
    """Also by the name that its answer key gives it."""
    try:
        return find_target(saved.pack, target)
    except GazeError:
        placed = saved.board.placements.items()
        return match_id({id_: one.subject.picture.name_in(saved.language) for id_, one in placed}, target)


def _proved(
    saved: Saved, old: Placement, subject: Subject, progress: BuildProgress
) -> tuple[PaintedBoard, Proof]:
    board, language = saved.board, saved.language
    kept = [placed for placed in board.placements.values() if placed is not old]
    fault = None
    progress(BuildStage.PLACING, 0)
    for tried, new in enumerate(
        islice(refit(board.scene, kept, old, subject, saved.highest_eye_mm), _MAX_PROOFS)
    ):
        progress(BuildStage.PROVING, tried / _MAX_PROOFS)
        proof = Proof(mended := _mended(board, old, new))
        fault = (
            proof.fault(subject.id, nearby)
            or proof.fault(subject.id, elsewhere)
            or proof.confusion(subject.id)
        )
        if not fault:
            return mended, proof
    if fault:
        cause = phrase("the matcher {fault}", fault=fault)
    else:
        cause = phrase(
            "no free place is right for a picture that is {level}", level=DIFFICULTY_WORDS[old.difficulty]
        )
    raise GazeError(
        phrase(
            "{file} cannot take the place of {name}: {cause}. "
            "Swap another target for it, or build a new board.",
            file=subject.picture.path,
            name=old.subject.picture.name_in(language),
            cause=cause,
        )
    )


def _mended(board: PaintedBoard, old: Placement, new: Placement) -> PaintedBoard:
    placements = [new if placed is old else placed for placed in board.placements.values()]
    slides = [placed.slide for placed in placements if placed is not new], old.slide, new.slide
    decor = mend_decor(board.scene, board.decor, [subject.artwork for subject in board.subjects], *slides)
    if underlay := board.underlay:
        textures = mend_underlay(board.scene, underlay.textures, decor, *slides)
        underlay = Underlay(textures, underlay.targets - {old.subject.id})
    return PaintedBoard(board.scene, placements, [*board.subjects, new.subject], board.seed, decor, underlay)


def _warnings(board: PaintedBoard, old: Placement, new: Picture, language: str) -> Iterator[Remark]:
    yield from (Remark.of(line, [new]).without(new.path.parent) for line in new.warnings)
    for other in (placed.subject.picture for placed in board.placements.values()):
        if other is not new and are_twins(other.image, new.image):
            line = phrase(
                "{file} is a near twin of {name}, and players will mix them up.",
                file=new.path.name,
                name=other.name_in(language),
            )
            yield Remark(Remark.of(line).words, (new.id, other.id))
    number = board.subjects.index(old.subject)
    if board.underlay or any(
        decoy.picture == number for face in board.decor.values() for decoy in face.decoys
    ):
        yield Remark.of(
            phrase(
                "Mirrored scraps of {name} stay among the decoys. Only a new board is free of them.",
                name=old.subject.picture.name_in(language),
            )
        )
    if board.underlay:
        yield Remark.of(
            "This board was built before Gaze kept its pictures at full size, so all but the new one will "
            "print less sharply than before. They play the same."
        )
