"""The files of a built board."""

import itertools
import json
import re
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from formats.errors import GazeError
from formats.game import Difficulty
from formats.languages import ENGLISH, load_language
from formats.pack import read_pack
from formats.phrase import phrase
from studio.board.export import MODEL_FILES, board_json, model_files
from studio.board.notes import NOTES, Notes, Remark, Reprint, read_notes, write_notes
from studio.board.progress import BuildProgress, BuildStage
from studio.board.prove.proof import Proof
from studio.board.prove.proof_sheet import proof_sheet
from studio.board.recovery import recover
from studio.board.saved import Saved, encode_design, read_design
from studio.intake.labels import label_warnings
from studio.printing import Plan, plan_pages
from system import changes

PACK, DESIGN, PAGES, SUMMARY = "board.gaze", "board.design", "board.pdf", "board.json"
LESSON, PROOF = "lesson.pdf", "proof.png"
FILES = (PACK, DESIGN, PAGES, SUMMARY, LESSON, PROOF, NOTES, *MODEL_FILES)


@dataclass(frozen=True)
class Built:
    counts: Counter[Difficulty]
    plan: Plan
    notes: Notes

    @property
    def warnings(self) -> list[str]:
        return self.notes.warnings_in(load_language(ENGLISH))


def write_folder(folder: Path, saved: Saved, proof: Proof, notes: Notes, progress: BuildProgress) -> Built:
    board, pack = saved.board, saved.pack
    plan, pages = plan_pages(board.scene.solids, board.scene.side_mm), itertools.count(1)

    def others() -> dict[str, bytes]:
        return {
            PACK: saved.packed,
            DESIGN: encode_design(saved),
            SUMMARY: board_json(saved, plan),
            PROOF: proof_sheet(board, proof, pack.name),
            **model_files(board.scene),
        }

    def page_done() -> None:
        progress(BuildStage.PRINTING, next(pages) / plan.page_count)

    with ThreadPoolExecutor(1) as second_core:
        files = second_core.submit(others)
        unprinted = saved.write_pages(folder / PAGES, page_done)
    (folder / LESSON).write_bytes(saved.lesson())
    for file, content in files.result().items():
        (folder / file).write_bytes(content)
    undrawn = (line for one in pack.targets.values() for line in label_warnings(one.name, one.labels))
    notes = replace(notes, pack=pack.hash, text_warnings=list(map(Remark.of, [*undrawn, *unprinted])))
    write_notes(folder, notes)
    counts = Counter(target.difficulty for target in pack.targets.values())
    return Built(counts, plan, notes)


def board_folder(parent: Path, number: int) -> Path:
    return parent / f"board-{number}"


def board_folders(parent: Path) -> dict[int, Path]:
    """By number, in order."""
    names = (re.fullmatch(r"board-([1-9]\d{0,8})", folder.name) for folder in parent.glob("board-*"))
    return dict(sorted((int(name[1]), parent / name[0]) for name in names if name))


def board_name(folder: Path) -> str:
    """That of the folder, if the board cannot say."""
    try:
        return str(json.loads((folder / SUMMARY).read_bytes())["name"])
    except (OSError, ValueError, LookupError, TypeError):
        return folder.name


def place_in_share(folder: Path) -> tuple[int, int]:
    """Which of how many its name says that it is, as "Zoo 2/3" does."""
    found = re.search(r" ([1-9]\d*)/([1-9]\d{0,2})\Z", board_name(folder))
    return (int(found[1]), int(found[2])) if found else (1, 1)


def share_of(folder: Path) -> list[Path]:
    """It and the boards that were built with it, in order. Empty, unless all are still there."""
    place, count = place_in_share(folder)
    first = int(folder.name.removeprefix("board-")) - place
    folders = {n: board_folder(folder.parent, first + n) for n in range(1, count + 1)}
    is_whole = count > 1 and all(place_in_share(one) == (n, count) for n, one in folders.items())
    return list(folders.values()) if is_whole else []


def open_folder(folder: Path) -> Saved:
    pack_file = _pack_file(folder)
    if (folder / DESIGN).exists():
        return read_design(pack_file, folder / DESIGN)
    return recover(pack_file, folder / SUMMARY, folder / PAGES)


def open_notes(folder: Path) -> Notes:
    return read_notes(folder, read_pack(_pack_file(folder)))


def change_notes(folder: Path, change: Callable[[Notes], Notes]) -> None:
    with changes.all_or_nothing(folder) as draft:
        write_notes(draft, change(open_notes(folder)))


def mark_printed(folder: Path, pack_hash: str | None = None) -> None:
    """`pack_hash` is that of the board whose list the user saw."""

    def printed(notes: Notes) -> Notes:
        if pack_hash not in (None, notes.pack):
            raise GazeError(phrase("The board has changed again. Look at the new list of pages."))
        return replace(notes, reprint=Reprint())

    change_notes(folder, printed)


def _pack_file(folder: Path) -> Path:
    changes.recover(folder)
    if not (folder / PACK).is_file():
        raise GazeError(f"{folder} has no {PACK}. Give the folder that `gaze board build` wrote.")
    return folder / PACK
