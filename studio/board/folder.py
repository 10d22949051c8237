"""The files of a built board."""

import itertools
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from formats.errors import GazeError
from formats.game import Difficulty
from formats.phrase import phrase
from studio.board.export import board_json, model_files
from studio.board.progress import Progress, Stage
from studio.board.prove.proof import Proof
from studio.board.prove.proof_sheet import proof_sheet
from studio.board.recovery import recover
from studio.board.saved import Saved, encode_design, read_design
from studio.printing import Plan, plan_pages, write_board_pdf
from system import changes

PACK, DESIGN, PAGES, SUMMARY = "board.gaze", "board.design", "board.pdf", "board.json"


@dataclass(frozen=True)
class Built:
    name: str
    counts: Counter[Difficulty]
    plan: Plan
    warnings: list[str]


def write_folder(folder: Path, saved: Saved, proof: Proof, warnings: list[str], progress: Progress) -> Built:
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
        progress(Stage.PRINTING, next(pages) / plan.page_count)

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
    counts = Counter(target.difficulty for target in pack.targets.values())
    return Built(pack.name, counts, plan, warnings + unprinted)


def open_folder(folder: Path) -> Saved:
    changes.recover(folder)
    if not (folder / PACK).is_file():
        raise GazeError(f"{folder} has no {PACK}. Give the folder that `gaze board build` wrote.")
    if (folder / DESIGN).exists():
        return read_design(folder / PACK, folder / DESIGN)
    return recover(folder / PACK, folder / SUMMARY, folder / PAGES)


def handing_over(pack_id: str) -> str:
    """The last advice after any change to a built board."""
    return phrase(
        "Give the new board.gaze to gaze host --board, or upload it in the console and activate "
        "it: its id there is {id}.",
        id=pack_id,
    )
