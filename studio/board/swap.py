"""The steps of `gaze board swap`: one new picture on a board that may already be on card."""

from dataclasses import astuple, dataclass, replace
from itertools import islice
from pathlib import Path

from formats.errors import GazeError
from formats.game import DIFFICULTY_WORDS
from formats.phrase import phrase, plural
from studio.board.board import Board
from studio.board.folder import Built, handing_over, open_folder, write_folder
from studio.board.paint.mending import mend_decor, mend_underlay
from studio.board.paint.painting import Underlay
from studio.board.place.placement import Placement, Subject
from studio.board.place.refit import refit
from studio.board.progress import Progress, Stage, unwatched
from studio.board.prove.proof import Proof, elsewhere, nearby
from studio.board.saved import Saved
from studio.intake import Picture, find_target
from studio.intake.choices import picture_file
from studio.intake.labels import label_warnings
from studio.intake.names import match_id
from studio.intake.pictures import read_picture
from studio.intake.review import are_twins
from studio.printing.changes import Changes, changes
from system.changes import all_or_nothing

_MAX_PROOFS = 6


@dataclass(frozen=True)
class Swapped:
    built: Built
    old_name: str
    new_name: str
    pack_id: str
    changes: Changes

    @property
    def advice(self) -> list[str]:
        card, paper, solids = (", ".join(map(str, items)) for items in astuple(self.changes))
        return [
            phrase(
                "{new} has replaced {old}. Every other picture is where it was.",
                new=self.new_name,
                old=self.old_name,
            ),
            plural(
                "Print again on card: page {numbers} of board.pdf.",
                "Print again on card: pages {numbers} of board.pdf.",
                len(self.changes.card),
                numbers=card,
            ),
            phrase("Print again on plain paper: pages {numbers}.", numbers=paper),
            phrase(
                "Solids with new paint: {letters}. Make them again, "
                "or cut out the new faces and glue them over the old.",
                letters=solids,
            ),
            handing_over(self.pack_id),
        ]


def swap_picture(folder: Path, target: str, picture_path: Path, progress: Progress = unwatched) -> Swapped:
    """Rewrite the folder, whole or not at all. `progress` may raise, to cancel."""
    progress(Stage.READING, 0)
    before = open_folder(folder)
    old, language = before.board.placements[_find(before, target)], before.language
    picture = read_picture(picture_file(picture_path))
    if picture.id.lower() in map(str.lower, before.pack.targets):
        picture = replace(picture, id=old.subject.id)
    with all_or_nothing(folder) as draft:
        board, proof = _proved(before.board, old, Subject(picture), progress, language)
        after = Saved(board, board.pack(before.pack.name), before.paper, before.printed_id, before.language)
        built = write_folder(draft, after, proof, _warnings(board, old, picture, language), progress)
        changed = changes(built.plan, before.pack, before.board.scene, after.pack, board.scene)
    names = old.subject.picture.name_in(language), picture.name_in(language)
    return Swapped(built, *names, after.pack.hash[:8], changed)


def _find(saved: Saved, target: str) -> str:
    """Also by the name that its answer key gives it."""
    try:
        return find_target(saved.pack, target)
    except GazeError:
        placed = saved.board.placements.items()
        return match_id({id_: one.subject.picture.name_in(saved.language) for id_, one in placed}, target)


def _proved(
    board: Board, old: Placement, subject: Subject, progress: Progress, language: str
) -> tuple[Board, Proof]:
    kept = [placed for placed in board.placements.values() if placed is not old]
    fault = None
    progress(Stage.PLACING, 0)
    for tried, new in enumerate(islice(refit(board.scene, kept, old, subject), _MAX_PROOFS)):
        progress(Stage.PROVING, tried / _MAX_PROOFS)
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


def _mended(board: Board, old: Placement, new: Placement) -> Board:
    placements = [new if placed is old else placed for placed in board.placements.values()]
    slides = [placed.slide for placed in placements if placed is not new], old.slide, new.slide
    decor = mend_decor(board.scene, board.decor, [subject.artwork for subject in board.subjects], *slides)
    if underlay := board.underlay:
        textures = mend_underlay(board.scene, underlay.textures, decor, *slides)
        underlay = Underlay(textures, underlay.targets - {old.subject.id})
    return Board(board.scene, placements, [*board.subjects, new.subject], board.seed, decor, underlay)


def _warnings(board: Board, old: Placement, new: Picture, language: str) -> list[str]:
    warnings = [*new.warnings, *label_warnings(new.path, new.labels)]
    for other in (placed.subject.picture for placed in board.placements.values()):
        if other is not new and are_twins(other.image, new.image):
            warnings.append(
                phrase(
                    "{file} is a near twin of {name}, and players will mix them up.",
                    file=new.path,
                    name=other.name_in(language),
                )
            )
    number = board.subjects.index(old.subject)
    if board.underlay or any(
        decoy.picture == number for face in board.decor.values() for decoy in face.decoys
    ):
        warnings.append(
            phrase(
                "Mirrored scraps of {name} stay among the decoys. Only a new board is free of them.",
                name=old.subject.picture.name_in(language),
            )
        )
    if board.underlay:
        warnings.append(
            "This board was built before Gaze kept its pictures at full size, so all but the new one will "
            "print less sharply than before. They play the same."
        )
    return warnings
