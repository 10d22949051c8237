"""The design of a board that was built before designs were saved, worked out from its other files."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct
from numpy.random import RandomState

from formats.errors import GazeError
from formats.image import open_image
from formats.pack import Pack, read_pack
from formats.versioned import Format
from studio.board.board import PaintedBoard
from studio.board.paint.grounds import palettes
from studio.board.paint.painting import Decor, Underlay, decorate
from studio.board.place.difficulty import Breakup
from studio.board.place.placement import Placement, Subject
from studio.board.saved import Saved, Span, built_in, same_paint
from studio.intake import Picture
from studio.printing import Paper, Size
from studio.scene import Scene

_LETTER_PAGE = b"/MediaBox [ 0 0 612 792 ]"


class _Target(Struct):
    id: str
    span_deg: Span
    scatter: float
    faces: int
    face_share: float
    bodies: int
    body_share: float
    gap_mm: float


class _Summary(Struct):
    format: int
    pack: str
    seed: Annotated[int, Meta(ge=0, lt=2**32)]
    targets: list[_Target]


def recover(pack_file: Path, summary_file: Path, pdf_file: Path) -> Saved:
    """Whole if the pictures were ours. If not, the pack's coarser textures are all the paint there is."""
    pack = read_pack(pack_file)
    scene = Scene.from_pack(pack)
    try:
        summary = Format(_Summary).read(summary_file)
    except (OSError, ValueError) as error:
        raise GazeError(
            f"With no design beside it, Gaze needs {summary_file}, but cannot read it: {error}"
        ) from error
    if summary.pack != pack.hash or [target.id for target in summary.targets] != list(pack.targets):
        raise GazeError(f"{summary_file} and {pack_file} are from two different builds.")

    def placed(subjects: list[Subject]) -> list[Placement]:
        return [
            Placement(
                subject,
                pack.targets[t.id].difficulty,
                scene.viewpoints[t.id],
                t.span_deg,
                Breakup(t.faces, t.face_share, t.bodies, t.body_share, t.gap_mm),
                t.scatter,
            )
            for subject, t in zip(subjects, summary.targets, strict=True)
        ]

    board, seed, ours = None, summary.seed, list(built_in(Size.CLASSIC).board.subjects)
    if [subject.id for subject in ours] == list(pack.targets):
        ours = [Subject(replace(one.picture, labels=pack.targets[one.id].labels)) for one in ours]
        decor = decorate(scene, [placement.slide for placement in placed(ours)], seed)
        board = PaintedBoard(scene, placed(ours), ours, seed, decor)
    if board is None or not same_paint(board.scene, scene):
        icons = [_icon(pack, target, pack_file) for target in pack.targets]
        bare = {face: Decor(palette, [], []) for face, palette in palettes(scene, RandomState(seed)).items()}
        board = PaintedBoard(
            scene, placed(icons), icons, seed, bare, Underlay(scene.textures, frozenset(pack.targets))
        )
    is_letter = pdf_file.is_file() and _LETTER_PAGE in pdf_file.read_bytes()
    return Saved(board, pack_file.read_bytes(), Paper.LETTER if is_letter else Paper.A4)


def _icon(pack: Pack, target_id: str, pack_file: Path) -> Subject:
    """The picture that players are offered, without the clear margins that make it square."""
    target, icon = pack.targets[target_id], open_image(pack.picture(target_id))
    scale = icon.width / max(target.region.width, target.region.height)
    size = max(1, round(target.region.width * scale)), max(1, round(target.region.height * scale))
    left, top = round((icon.width - size[0]) / 2), round((icon.height - size[1]) / 2)
    return Subject(
        Picture(
            target_id,
            target.name,
            None,
            icon.crop((left, top, left + size[0], top + size[1])),
            pack_file,
            labels=target.labels,
        )
    )
