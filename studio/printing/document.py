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
from studio.printing.picture_masks import Pictured
from studio.printing.plan import Plan, plan_pages
from studio.printing.rule_sheet import draw_rule_sheet
from studio.printing.sheet import Sheet, board_called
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
) -> list[Phrase]:
    """Write the file whole or not at all, and return its warnings. `progress` is called once after each page.

    The pages carry the start of the pack's hash as their id, unless they must match others with `printed_id`.
    """
    printed_id = printed_id or pack.hash[:8]
    plan = plan_pages(scene.solids, scene.side_mm)
    file = io.BytesIO()
    sheet = Sheet(file, Paper(paper), pack.name, printed_id, plan.page_count, language)
    for _ in _draw_pages(sheet, plan, pack, scene, paint, printed_id):
        gc.collect()  # ReportLab leaves each decoded image in a reference cycle: 300 MB over a board.
        progress()
    sheet.save()
    with GazeError.if_unable(f"write {path}"):
        write_atomically(path, file.getvalue())
    return list(script_warnings(sheet.language, pack))


def _draw_pages(
    sheet: Sheet, plan: Plan, pack: Pack, scene: Scene, paint: Paint, printed_id: str
) -> Iterator[None]:
    draw_parts(sheet, scene, plan, pack.name if is_printable(pack.name) else "Gaze", pack.hash[:8])
    yield
    draw_steps(sheet, scene, plan)
    yield
    yield from draw_tiles(sheet, plan.tiles, scene, paint, board_called(printed_id))
    masks = Pictured(pack, scene)
    for pieces in plan.nets.values():
        draw_nets(sheet, pieces, scene.solids, paint, masks)
        yield
    draw_rule_sheet(sheet, pack, scene)
    yield
    draw_answer_key(sheet, pack, scene)
    yield
