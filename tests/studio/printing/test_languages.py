"""Every page in every language, read back from the PDF."""

import functools
import io
from dataclasses import replace

import pytest
from msgspec import structs

from formats.boards import BUILT_IN
from formats.languages import offered
from formats.pack import MAX_CREDIT_LENGTH, Label, read_pack
from studio.printing import Paper, Size, assembly, document, flat, paintwork, plan_pages, rule_sheet
from studio.printing.answer_key import draw_answer_key
from studio.printing.credits import script_warnings
from studio.printing.lesson import draw_lesson
from studio.printing.paper import HEIGHT_MM, WIDTH_MM
from studio.printing.sheet import BODY, INK, WHITE, Pen, Sheet
from studio.printing.turn_marks import place_marks
from studio.scene import Scene
from tests.support.folding import Printout
from tests.support.pdf_text import pdf_faults


@pytest.fixture(scope="module", params=Size)
def board(request):
    """Its pictures are made once, and coarsely: no word depends on them."""
    pack = read_pack(BUILT_IN[request.param])
    scene = Scene.from_pack(pack)
    views, portrait = rule_sheet.example_views(pack, scene), assembly._portrait(scene)[::8, ::8]
    masks = document.PictureMasks(pack, scene)
    masks.covers = functools.partial(_remembered, masks.covers, {})
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(paintwork, "PX_PER_MM", 1.0)
        patch.setattr(rule_sheet, "example_views", lambda *_: views)
        patch.setattr(assembly, "_portrait", lambda _: portrait)
        patch.setattr(document, "PictureMasks", lambda *_: masks)
        patch.setattr(document.gc, "collect", lambda: 0)
        yield pack, scene, place_marks(pack, scene)


def _remembered(covers, answers, points_mm):
    if (key := points_mm.tobytes()) not in answers:
        answers[key] = covers(points_mm)
    return answers[key]


def with_labels(pack, labels):
    pairs = zip(pack.targets.values(), labels, strict=False)
    return replace(
        pack, targets={**pack.targets, **{t.id: structs.replace(t, labels=its) for t, its in pairs}}
    )


def drawn(draw, language="en"):
    sheet = Sheet(file := io.BytesIO(), Paper.LETTER, "", "0b5e55ed", 1, language)
    draw(sheet)
    sheet.save()
    return file.getvalue()


@pytest.mark.parametrize("language", offered())
def test_every_word_of_every_page_can_be_read(board, language, tmp_path):
    """The papers share one layout, so they take turns."""
    pack, scene, marks = board
    plan = plan_pages(scene.solids, scene.side_mm)
    paper = list(Paper)[(offered().index(language) + (plan.size is Size.QUICK)) % 2]
    if language != "en":
        pack = with_labels(pack, [(Label(credit="© Zoë Ångström, Musée des Arts, CC BY 4.0"),)] * 9)
    path = tmp_path / "board.pdf"
    warnings = document.write_board_pdf(
        path, pack, scene, lambda face, _: scene.textures[face.id], paper, language=language, marks=marks
    )
    assert warnings == []
    assert pdf_faults(path, tiles=[tile.page for tile in plan.tiles]) == []
    printout = Printout(path)
    text = " ".join(printout.text(number) for number in range(1, plan.page_count + 1))
    for english in (" the ", "Gaze board", "Solid", "Whale", "Easy"):
        assert (english in text) == (language == "en"), english
    path.write_bytes(drawn(lambda sheet: draw_lesson(sheet, scene, plan, pack.name), language))
    assert pdf_faults(path) == []
    assert len((lesson := Printout(path)).document) == 1
    assert (f"Make {len(scene.solids) + 1} groups" in lesson.text(1)) == (language == "en")


@pytest.mark.parametrize(
    ("spoil", "fault"),
    [
        (lambda sheet: sheet.text(50j, "恐竜"), "a glyph is missing"),
        (lambda sheet: sheet.text(10 + 31j, "Zwei"), "'Eins, zwei, drei' overlaps 'Zwei'"),
        (lambda sheet: sheet.text(9 + 34j, "Quer", along=-1j), "'Eins, zwei, drei' overlaps 'Quer'"),
        (lambda sheet: sheet.line((9 + 20j, 9 + 40j), Pen(INK, 0.15)), "overlaps a figure"),
        (lambda sheet: sheet.box(15 + 20j, 30 + 30j, INK), "overlaps a figure"),
        (lambda sheet: sheet.box(-1 + 20j, 40 + 30j, WHITE), "is hidden"),
        (lambda sheet: sheet.text(WIDTH_MM - 3 + 50j, "Rechts"), "'Rechts' is off the page"),
        (lambda sheet: sheet.paragraph((HEIGHT_MM + 1) * 1j, 10, "Unten Ende"), "'Ende' is off the page"),
        (lambda sheet: sheet.text(50j, BODY.shortened("Schmetterling", 12)), "is shortened"),
        (lambda sheet: clipped(sheet, "Schmetterling"), "'Schmetterling' is cut"),
    ],
)
def test_the_check_bites(spoil, fault):
    def draw(sheet):
        with sheet.page("A page"):
            sheet.text(30j, "Eins, zwei, drei")
            spoil(sheet)

    (found,) = pdf_faults(drawn(draw))
    assert fault in found


def clipped(sheet, text):
    with sheet.clipped(flat.rectangle(45j, 12 + 10j)):
        sheet.text(1 + 50j, text)


@pytest.mark.parametrize("credit", ["W" * MAX_CREDIT_LENGTH, "Wm. Mummery, " * 9], ids=["one word", "words"])
def test_the_longest_credits_on_every_picture_are_printed_whole(pack, scene, credit, tmp_path):
    pack = with_labels(pack, [(Label(credit=credit),)] * len(pack.targets))
    (path := tmp_path / "key.pdf").write_bytes(drawn(lambda sheet: draw_answer_key(sheet, pack, scene), "de"))
    assert pdf_faults(path) == []
    assert Printout(path).text(1).replace(" ", "").count(credit.replace(" ", "")) == len(pack.targets)


def test_credits_stay_text_and_a_script_that_the_font_lacks_is_named(pack, scene, tmp_path):
    labels = [
        (Label(credit="Anyone"), Label("fr", credit="<b>Zoé</b> &amp; {0} (1)\\")),
        (Label(credit="Третьяковская галерея, Αθήνα"),),
        (Label(credit="葛飾北斎"),),
        (Label("fr", name="恐竜"),),
    ]
    pack, said = with_labels(pack, labels), []

    def draw(sheet):
        draw_answer_key(sheet, pack, scene)
        said.extend(map(str, script_warnings(sheet.language, pack)))

    (path := tmp_path / "key.pdf").write_bytes(drawn(draw, "fr"))
    assert pdf_faults(path) == []
    text = Printout(path).text(1)
    for printed in (
        "Montgolfière : <b>Zoé</b> &amp; {0} (1)\\",
        labels[1][0].credit,
        "Château : ___",
        " Cat ",
    ):
        assert printed in text
    assert said == [
        "The PDF lacks letters of the credit of Château. Write it on the last page by hand.",
        "The PDF lacks letters of the name 恐竜, so it prints Cat.",
    ]
