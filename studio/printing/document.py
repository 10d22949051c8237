"""The whole of board.pdf."""

import gc
import io
from collections.abc import Callable, Iterator
from pathlib import Path

from formats.errors import GazeError
from formats.files import write_atomically
from formats.languages import ENGLISH
from formats.pack import Pack
from formats.phrase import Phrase
from studio.printing.answer_key import draw_answer_key
from studio.printing.assembly import draw_parts, draw_steps
from studio.printing.base_pages import draw_tiles
from studio.printing.credits import script_warnings
from studio.printing.net_pages import draw_nets
from studio.printing.paintwork import Paint
from studio.printing.paper import Paper
from studio.printing.picture_masks import PictureMasks
from studio.printing.plan import Plan, plan_pages
from studio.printing.rule_sheet import draw_rule_sheet
from studio.printing.sheet import Sheet, board_called
from studio.printing.turn_marks import TurnMarks
from studio.scene import Scene
from studio.typeface import is_printable


def write_board_pdf(
    path: Path,
    pack: Pack,
    scene: Scene,
    paint: Paint,
    paper: Paper = Paper.A4,
    progress: Callable[[], object] = lambda: None,
    printed_id: str = "",
    language: str = ENGLISH,
    *,
    is_grey: bool = False,
    marks: TurnMarks | None = None,
) -> list[Phrase]:
    """Write the file whole or not at all, and return its warnings. `progress` is called once after each page.

    The pages carry the start of the pack's hash as their id, unless they must match others with `printed_id`.
    """
    printed_id = printed_id or pack.hash[:8]
    plan = plan_pages(scene.solids, scene.side_mm)
    file = io.BytesIO()
    sheet = Sheet(file, Paper(paper), pack.name, printed_id, plan.page_count, language, is_grey)
    for _ in _draw_pages(sheet, plan, pack, scene, paint, marks or {}, printed_id):
        gc.collect()  # ReportLab leaves each decoded image in a reference cycle: 300 MB over a board.
        progress()
    sheet.save()
    with GazeError.if_unable(f"write {path}"):
        write_atomically(path, file.getvalue())
    return list(script_warnings(sheet.language, pack))


def printed_name(pack: Pack) -> str:
    return pack.name if is_printable(pack.name) else "Gaze"


def _draw_pages(
    sheet: Sheet, plan: Plan, pack: Pack, scene: Scene, paint: Paint, marks: TurnMarks, printed_id: str
) -> Iterator[None]:
    draw_parts(sheet, scene, plan, printed_name(pack), pack.hash[:8])
    yield
    draw_steps(sheet, scene, plan, has_marks=bool(marks))
    yield
    yield from draw_tiles(sheet, plan.tiles, scene, paint, marks, board_called(printed_id))
    masks = PictureMasks(pack, scene)
    for pieces in plan.nets.values():
        draw_nets(sheet, pieces, scene, paint, masks, marks)
        yield
    draw_rule_sheet(sheet, pack, scene, printed_name(pack))
    yield
    draw_answer_key(sheet, pack, scene)
    yield
