"""The steps of `gaze board build`."""

from pathlib import Path

from formats.errors import GazeError
from formats.languages import ENGLISH
from formats.pack import MAX_NAME_LENGTH, encode_pack
from formats.phrase import phrase
from studio.board.folder import Built, write_folder
from studio.board.identity import Source
from studio.board.notes import FORMAT, Notes, Remark
from studio.board.progress import BuildStage, Progress, unwatched
from studio.board.prove.proof import Proof
from studio.board.saved import Saved, built_in
from studio.board.search import design
from studio.board.selection import Selection, select_pictures
from studio.intake.files import digest_of
from studio.intake.names import clean, name_for
from studio.printing import Paper, Size
from system.changes import all_or_nothing

DEFAULT_SEED = 1


def build_board(
    out: Path,
    *,
    pictures: Path | None = None,
    seed: int = DEFAULT_SEED,
    size: Size = Size.CLASSIC,
    paper: Paper = Paper.A4,
    name: str | None = None,
    decoys: bool = True,
    language: str = ENGLISH,
    progress: Progress = unwatched,
    allow_strays: bool = False,
) -> Built:
    """Write a board's files into the folder `out`, all of them or none. `progress` may raise, to cancel.

    With `allow_strays`, pictures.csv may have rows for pictures that are not there.
    """
    name = _default_name(pictures, seed, size) if name is None else clean(name)
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        raise GazeError(phrase("A board's name has 1 to {most} characters.", most=MAX_NAME_LENGTH))
    if pictures and pictures.resolve() == out.resolve():
        raise GazeError(f"{out} holds the pictures, and the next build would take the board's for two more.")
    with all_or_nothing(out) as draft:
        if pictures is None and seed == DEFAULT_SEED and decoys:
            shipped, notes = built_in(size), Notes(FORMAT.version, "")
            board, pack, packed = shipped.board, shipped.pack, shipped.packed
            if name != pack.name:
                packed = encode_pack(name, pack.targets.values(), pack.members)
            progress(BuildStage.PROVING, 1)
            proof = Proof(board)
        else:
            selection = select_pictures(pictures, seed, size, progress, language, allow_strays)
            board, proof = design(selection.pictures, selection.quota, seed, progress, size, decoys)
            packed, notes = board.pack(name), _notes(selection, pictures)
        return write_folder(draft, Saved(board, packed, paper, language=language), proof, notes, progress)


def _notes(selection: Selection, folder: Path | None) -> Notes:
    sources = {picture.id: Source(digest_of(picture.path), picture.id) for picture in selection.pictures}
    warnings = [Remark.of(line, selection.pictures) for line in selection.warnings]
    return Notes(FORMAT.version, "", sources, [one.without(folder) if folder else one for one in warnings])


def _default_name(pictures: Path | None, seed: int, size: Size) -> str:
    words = name_for(pictures.resolve().name) if pictures else "Gaze quick" if size is Size.QUICK else "Gaze"
    number = "" if seed == DEFAULT_SEED else f" {seed}"
    return words[: MAX_NAME_LENGTH - len(number)] + number
