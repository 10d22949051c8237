"""The steps of `gaze board captions`: new captions and credits for a board that may already be on card."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from formats.errors import GazeError
from formats.pack import Label, Pack, encode_pack
from formats.phrase import phrase
from studio.board.folder import Built, handing_over, open_folder, write_folder
from studio.board.progress import Progress, Stage, unwatched
from studio.board.prove.proof import Proof
from studio.board.saved import Saved
from studio.intake.choices import list_pictures
from studio.intake.folders import ImageFile
from studio.intake.labels import label_warnings
from system.changes import all_or_nothing


@dataclass(frozen=True)
class Relabelled:
    built: Built
    advice: list[str]


def new_labels(pack: Pack, files: Iterable[ImageFile]) -> dict[str, tuple[Label, ...]]:
    """By target, those that differ from the pack's."""
    return {f.id: f.labels for f in files if f.id in pack.targets and f.labels != pack.targets[f.id].labels}


def relabel_board(folder: Path, pictures: Path, progress: Progress = unwatched) -> Relabelled:
    """Rewrite the folder, whole or not at all. `progress` may raise, to cancel."""
    progress(Stage.READING, 0)
    before, files = open_folder(folder), list_pictures(pictures, check=False).images
    pack = before.pack
    if not (labels := new_labels(pack, files)):
        raise GazeError(
            phrase("{folder} has no new caption or credit for a picture of this board.", folder=pictures)
        )
    targets = (replace(one, labels=labels.get(one.id, one.labels)) for one in pack.targets.values())
    packed = encode_pack(pack.name, targets, pack.members)
    after = Saved(before.board, packed, before.paper, before.printed_id, before.language)
    warnings = [
        line for file in files if file.id in labels for line in label_warnings(file.path, file.labels)
    ]
    with all_or_nothing(folder) as draft:
        progress(Stage.PROVING, 1)
        built = write_folder(draft, after, Proof(after.board), warnings, progress)
    paper = f"1, {built.plan.page_count}"  # One names the pack, and the other has the credits.
    advice: list[str] = [
        phrase("The captions and credits are up to date, and nothing on card has changed."),
        phrase("Print again on plain paper: pages {numbers}.", numbers=paper),
        handing_over(after.pack.hash[:8]),
    ]
    return Relabelled(built, advice)
