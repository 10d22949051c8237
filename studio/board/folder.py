"""The files of a built board."""

import itertools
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
from studio.board.export import board_json, model_files
from studio.board.notes import Notes, Remark, Reprint, read_notes, write_notes
from studio.board.progress import BuildStage, Progress
from studio.board.prove.proof import Proof
from studio.board.prove.proof_sheet import proof_sheet
from studio.board.recovery import recover
from studio.board.saved import Saved, encode_design, read_design
from studio.intake.labels import label_warnings
from studio.printing import Plan, plan_pages, write_board_pdf
from system import changes

PACK, DESIGN, PAGES, SUMMARY = "board.gaze", "board.design", "board.pdf", "board.json"


@dataclass(frozen=True)
class Built:
    counts: Counter[Difficulty]
    plan: Plan
    notes: Notes

    @property
    def warnings(self) -> list[str]:
        return self.notes.warnings_in(load_language(ENGLISH))


def write_folder(folder: Path, saved: Saved, proof: Proof, notes: Notes, progress: Progress) -> Built:
    board, pack = saved.board, saved.pack
    plan, pages = plan_pages(board.scene.solids, board.scene.side_mm), itertools.count(1)

    def others() -> dict[str, bytes]:
        return {
            PACK: saved.packed,
            DESIGN: encode_design(saved),
            SUMMARY: board_json(saved, plan),
            "proof.png": proof_sheet(board, proof, pack.name),
            **model_files(board.scene),
        }

    def page_done() -> None:
        progress(BuildStage.PRINTING, next(pages) / plan.page_count)

    with ThreadPoolExecutor(1) as second_core:
        files = second_core.submit(others)
        unprinted = write_board_pdf(
            folder / PAGES,
            pack,
            board.scene,
            board.paint,
            saved.paper,
            page_done,
            saved.printed_id,
            saved.language,
        )
    for file, content in files.result().items():
        (folder / file).write_bytes(content)
    undrawn = (line for one in pack.targets.values() for line in label_warnings(one.name, one.labels))
    notes = replace(notes, pack=pack.hash, text_warnings=list(map(Remark.of, [*undrawn, *unprinted])))
    write_notes(folder, notes)
    counts = Counter(target.difficulty for target in pack.targets.values())
    return Built(counts, plan, notes)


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
