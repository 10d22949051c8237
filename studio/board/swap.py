"""The steps of `gaze board swap`: one new picture on a board that may already be on card."""

from dataclasses import astuple, dataclass, replace
from itertools import islice
from pathlib import Path

from formats.errors import GazeError
from studio.board.board import Board
from studio.board.folder import Built, open_folder, write_folder
from studio.board.output import all_or_nothing
from studio.board.paint.mending import mend_decor, mend_underlay
from studio.board.paint.painting import Underlay
from studio.board.place.placement import Placement, Subject
from studio.board.place.refit import refit
from studio.board.progress import Progress, Stage, unwatched
from studio.board.prove.proof import Proof, elsewhere, nearby
from studio.board.saved import Saved
from studio.intake import Picture, find_target
from studio.intake.choices import picture_file
from studio.intake.pictures import read_picture
from studio.intake.review import are_twins
from studio.printing.changes import Changes, changes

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
            f"{self.new_name} has replaced {self.old_name}. Every other picture is where it was.",
            f"Print again on card: pages {card} of board.pdf.",
            f"Print again on plain paper: pages {paper}.",
            f"Solids with new paint: {solids}. Make them again, "
            "or cut out the new faces and glue them over the old.",
            f"Upload the new board.gaze in the console, and activate it: its id there is {self.pack_id}.",
        ]


def swap_picture(folder: Path, target: str, picture_path: Path, progress: Progress = unwatched) -> Swapped:
    """Rewrite the folder, whole or not at all. `progress` may raise, to cancel."""
    progress(Stage.READING, 0)
    before = open_folder(folder)
    old = before.board.placements[find_target(before.pack, target)]
    picture = read_picture(picture_file(picture_path))
    if picture.id.lower() in map(str.lower, before.pack.targets):
        picture = replace(picture, id=old.subject.id)
    with all_or_nothing(folder) as draft:
        board, proof = _proved(before.board, old, Subject(picture), progress)
        after = Saved(board, board.pack(before.pack.name), before.paper, before.printed_id)
        built = write_folder(draft, after, proof, _warnings(board, old, picture), progress)
        changed = changes(built.plan, before.pack, before.board.scene, after.pack, board.scene)
    return Swapped(built, old.subject.picture.name, picture.name, after.pack.hash[:8], changed)


def _proved(board: Board, old: Placement, subject: Subject, progress: Progress) -> tuple[Board, Proof]:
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
    cause = (
        f"the matcher {fault}" if fault else f"no free place is right for a picture that is {old.difficulty}"
    )
    raise GazeError(
        f"{subject.picture.path} cannot take the place of {old.subject.picture.name}: {cause}. "
        "Swap another target for it, or build a new board."
    )


def _mended(board: Board, old: Placement, new: Placement) -> Board:
    placements = [new if placed is old else placed for placed in board.placements.values()]
    slides = [placed.slide for placed in placements if placed is not new], old.slide, new.slide
    decor = mend_decor(board.scene, board.decor, [subject.artwork for subject in board.subjects], *slides)
    if underlay := board.underlay:
        textures = mend_underlay(board.scene, underlay.textures, decor, *slides)
        underlay = Underlay(textures, underlay.targets - {old.subject.id})
    return Board(board.scene, placements, [*board.subjects, new.subject], board.seed, decor, underlay)


def _warnings(board: Board, old: Placement, new: Picture) -> list[str]:
    warnings = list(new.warnings)
    for other in (placed.subject.picture for placed in board.placements.values()):
        if other is not new and are_twins(other.image, new.image):
            warnings.append(f"{new.path} is a near twin of {other.name}, and players will mix them up.")
    number = board.subjects.index(old.subject)
    if board.underlay or any(
        decoy.picture == number for face in board.decor.values() for decoy in face.decoys
    ):
        warnings.append(
            f"Mirrored scraps of {old.subject.picture.name} stay among the decoys. "
            "Only a new board is free of them."
        )
    if board.underlay:
        warnings.append(
            "This board was built before Gaze kept its pictures at full size, so all but the new one will "
            "print less sharply than before. They play the same."
        )
    return warnings
