"""The steps of `gaze board build`."""

import itertools
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from formats.errors import GazeError
from formats.game import Difficulty
from formats.pack import DEFAULT_PACK, MAX_NAME_LENGTH, encode_pack, parse_pack
from studio.board.export import board_json, model_files
from studio.board.output import all_or_nothing
from studio.board.progress import Progress, Stage, unwatched
from studio.board.prove.proof import Proof
from studio.board.prove.proof_sheet import proof_sheet
from studio.board.saved import encode_design, read_board
from studio.board.search import design
from studio.board.selection import select_pictures
from studio.intake.names import clean, name_for
from studio.pictures import DEFAULT_PICTURES
from studio.printing import MAX_PAGES, Paper, write_board_pdf

DEFAULT_SEED = 1


@dataclass(frozen=True)
class Built:
    name: str
    counts: Counter[Difficulty]
    warnings: list[str]


def build_board(
    out: Path,
    *,
    pictures: Path | None = None,
    seed: int = DEFAULT_SEED,
    paper: Paper = Paper.A4,
    name: str | None = None,
    progress: Progress = unwatched,
) -> Built:
    """Write a board's pages, pack, model and proof sheet into the folder `out`, all of them or none."""
    name = _default_name(pictures, seed) if name is None else clean(name)
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        raise GazeError(f"A board's name has 1 to {MAX_NAME_LENGTH} characters.")
    if pictures and pictures.resolve() == out.resolve():
        raise GazeError(f"{out} holds the pictures, and the next build would take the board's for two more.")
    with all_or_nothing(out) as draft:
        if pictures is None and seed == DEFAULT_SEED:
            (board, pack), warnings = read_board(), list[str]()
            progress(Stage.PROVING, 1)
            proof = Proof(board)
            packed = (
                DEFAULT_PACK.read_bytes()
                if name == pack.name
                else encode_pack(name, pack.targets.values(), pack.members)
            )
        else:
            selection = select_pictures(pictures or DEFAULT_PICTURES, seed, progress)
            board, proof = design(selection.pictures, selection.quota, seed, progress)
            packed, warnings = board.pack(name), selection.warnings

        progress(Stage.DRAWING, 0)
        pack = parse_pack(packed)
        files = {
            "board.gaze": packed,
            "board.design": encode_design(board, pack),
            "board.json": board_json(board, name, pack.hash),
            "proof.png": proof_sheet(board, proof, name),
            **model_files(board.scene),
        }
        for file, content in files.items():
            (draft / file).write_bytes(content)
        pages = itertools.count(1)
        write_board_pdf(
            draft / "board.pdf",
            pack,
            board.scene,
            board.paint,
            paper,
            lambda: progress(Stage.PRINTING, next(pages) / MAX_PAGES),
        )
    return Built(name, Counter(target.difficulty for target in pack.targets.values()), warnings)


def _default_name(pictures: Path | None, seed: int) -> str:
    words = name_for(pictures.resolve().name) if pictures else "Gaze"
    number = "" if seed == DEFAULT_SEED else f" {seed}"
    return words[: MAX_NAME_LENGTH - len(number)] + number
