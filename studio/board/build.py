"""The steps of `gaze board build`."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from formats.errors import GazeError
from formats.pack import MAX_NAME_LENGTH, encode_pack
from formats.phrase import Text, phrase
from studio.board.brief import DEFAULT_SEED, Brief
from studio.board.folder import FILES, Built, board_folder, board_folders, place_in_share, write_folder
from studio.board.identity import Source
from studio.board.notes import FORMAT, Notes, Remark
from studio.board.paint.grounds import BoardLook
from studio.board.progress import BuildProgress, BuildStage, unwatched
from studio.board.prove.proof import Proof
from studio.board.saved import Saved, built_in
from studio.board.search import design
from studio.board.selection import Lot, Selection, draw_lot, select_pictures
from studio.board.sharing import share
from studio.intake.choices import list_pictures
from studio.intake.files import digest_of
from studio.intake.folders import ImageFile
from studio.intake.names import clean, name_for
from studio.printing import Size
from system.changes import all_or_nothing

Foresee = Callable[[list[Text]], object]  # Takes the warnings that need no build, before it starts.


def build_board(
    out: Path,
    brief: Brief,
    pictures: Path | None = None,
    progress: BuildProgress = unwatched,
    foresee: Foresee = list,
) -> Built:
    """Write a board's files into the folder `out`, all of them or none. `progress` may raise, to cancel."""
    brief = _named(brief, pictures)
    with all_or_nothing(out) as draft:
        files, skipped = _files(pictures, out)
        lot = draw_lot(files, brief)
        hint = "To give every picture a place, on as many boards as they need, add --share."
        foresee([*skipped, *lot.warnings, *[hint] * (len(lot.files) < len(files))])
        return _build(
            draft, replace(lot, warnings=[*skipped, *lot.warnings]), brief, pictures, progress, set()
        )


def build_shared(
    out: Path,
    brief: Brief,
    pictures: Path | None = None,
    progress: BuildProgress = unwatched,
    foresee: Foresee = list,
    *,
    after: int | None = None,
) -> dict[Path, Built]:
    """Every picture on a board, in board-1, board-2 and so on of `out`: all of them or none.

    They replace an earlier share there, unless they are to be numbered on from `after`, as in the studio.
    There, pictures.csv may also have rows for pictures that have gone.
    """
    brief, built, ours = _named(brief, pictures), {}, set[str]()
    with all_or_nothing(out, lambda: _earlier_share(out) if after is None else ()) as draft:
        files, skipped = _files(pictures, out, allow_strays=after is not None)
        lots = share(files, brief)
        foresee([*skipped, *(warning for lot in lots for warning in lot.warnings)])
        for number, lot in enumerate(lots, start=1):
            (folder := board_folder(draft, (after or 0) + number)).mkdir()
            built[out / folder.name] = _build(
                folder,
                replace(lot, warnings=[*skipped, *lot.warnings]),
                _one_of(brief, number, len(lots)),
                pictures,
                partial(progress, board=number, boards=len(lots)),
                ours,
            )
    for folder in board_folders(out).values():
        with suppress(OSError):
            folder.rmdir()  # If the earlier share was all that it held.
    return built


def _build(
    folder: Path, lot: Lot, brief: Brief, pictures: Path | None, progress: BuildProgress, ours: set[str]
) -> Built:
    """`ours` has the ids of the pictures on the other boards of a share, and gains this one's."""
    assert brief.name
    if shipped := _shipped(lot, brief):
        board, pack, packed = shipped.board, shipped.pack, shipped.packed
        if brief.name != pack.name:
            packed = encode_pack(brief.name, pack.targets.values(), pack.members)
        progress(BuildStage.PROVING, 1)
        proof, notes = Proof(board), Notes(FORMAT.version, "")
    else:
        selection = select_pictures(lot, brief, progress, ours)
        board, proof = design(selection.pictures, selection.quota, brief, progress)
        packed, notes = board.pack(brief.name), _notes(selection, pictures)
    ours.update(board.placements)
    saved = Saved(
        board,
        packed,
        brief.paper,
        language=brief.language,
        is_grey=brief.grey,
        highest_eye_mm=brief.highest_eye_mm,
    )
    return write_folder(folder, saved.marked(), proof, notes, progress)


def _shipped(lot: Lot, brief: Brief) -> Saved | None:
    """The built-in board, if it is all that is asked for."""
    if lot.files or (brief.seed, brief.decoys, brief.look) != (DEFAULT_SEED, True, BoardLook.PARTY):
        return None
    saved = built_in(brief.size)
    highest_mm = max(pose.eye_mm[2] for pose in saved.board.scene.viewpoints.values())
    return saved if highest_mm <= (brief.highest_eye_mm or highest_mm) else None


def _files(
    pictures: Path | None, out: Path, allow_strays: bool = False
) -> tuple[Sequence[ImageFile], list[Text]]:
    """With a warning for each that is no picture."""
    if pictures is None:
        return [], []
    if pictures.resolve() == out.resolve():
        raise GazeError(f"{out} holds the pictures, and the next build would take the board's for two more.")
    listing = list_pictures(pictures, allow_strays=allow_strays)
    skipped = phrase("{file} was skipped: it is not a picture that Gaze reads.")
    return listing.images, [skipped.given(file=path) for path in listing.skipped]


def _notes(selection: Selection, folder: Path | None) -> Notes:
    sources = {picture.id: Source(digest_of(picture.path), picture.id) for picture in selection.pictures}
    warnings = [Remark.of(line, selection.pictures) for line in selection.warnings]
    return Notes(FORMAT.version, "", sources, [one.without(folder) if folder else one for one in warnings])


def _named(brief: Brief, pictures: Path | None) -> Brief:
    if brief.name is None:
        ours = "Gaze quick" if brief.size is Size.QUICK else "Gaze"
        number = "" if brief.seed == DEFAULT_SEED else f" {brief.seed}"
        return replace(brief, name=_ending(name_for(pictures.resolve().name) if pictures else ours, number))
    if not 0 < len(name := clean(brief.name)) <= MAX_NAME_LENGTH:
        raise GazeError(phrase("A board's name has 1 to {most} characters.", most=MAX_NAME_LENGTH))
    return replace(brief, name=name)


def _one_of(brief: Brief, number: int, count: int) -> Brief:
    """With a name and a layout of its own."""
    name = _ending(brief.name or "", f" {number}/{count}" * (count > 1))
    return replace(brief, name=name, seed=(brief.seed + number - 1) % 2**32)


def _ending(name: str, end: str) -> str:
    return name[: MAX_NAME_LENGTH - len(end)] + end


def _earlier_share(out: Path) -> Iterator[str]:
    """Its files. Left there, its last boards would be put out with the new ones."""
    for number, folder in board_folders(out).items():
        if place_in_share(folder)[0] == number:
            yield from (f"{folder.name}/{file}" for file in FILES)
