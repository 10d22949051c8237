"""Captions, credits and translated names in the table beside the pictures."""

import csv
import io
import shutil
from dataclasses import replace

import pytest

from cli.main import main
from formats.errors import GazeError
from formats.pack import Label
from studio.intake.choices import list_pictures, save_choices
from studio.pictures import DEFAULT_PICTURES


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "in").mkdir()
    for name in ("cat.svg", "whale.svg"):
        shutil.copy(DEFAULT_PICTURES / name, tmp_path / "in")
    return tmp_path / "in"


def labels(folder, table):
    (folder / "pictures.csv").write_text(table, encoding="utf-8", newline="")
    return [file.labels for file in list_pictures(folder).images]


@pytest.mark.parametrize(
    ("headings", "label"),
    [
        ("caption|Captions|Caption text|Caption (optional)|Légende|Bildunterschrift", Label(caption="x")),
        ("credit|Credits:|Photo credit|Credit line|Crédit photo|Attribution", Label(credit="x")),
        (
            "caption_fr|Caption (FR)|caption.fr|caption-fr|CaptionFR|FR caption|French caption"
            "|Caption in French|caption [français]|Légende (francais)|caption_fre|caption: fra"
            "|Bildtext Französisch",
            Label("fr", caption="x"),
        ),
        ("credit_de|Credit (German)|Credits Deutsch|credit_ger", Label("de", credit="x")),
        ("name_es|Spanish name|Title (ES)|Nombre en español", Label("es", name="x")),
        ("caption_pt-BR|caption pt_br", Label("pt-BR", caption="x")),
        ("caption_ja|Japanese caption", Label("ja", caption="x")),
    ],
)
def test_a_heading_is_read_as_people_type_it(folder, headings, label):
    for heading in headings.split("|"):
        assert labels(folder, f"picture,{heading}\ncat,x\nwhale,") == [(label,), ()], heading


def test_a_column_of_no_known_language_is_named_and_one_for_other_uses_is_left_alone(folder, caplog):
    assert labels(folder, "picture,caption_sp,Artist's name,name_old\ncat,x,y,z") == [(), ()]
    assert [message.split("'")[1] for message in caplog.messages] == ["caption sp", "name old"]


def test_line_breaks_markup_formulas_and_other_scripts_stay_text(folder):
    texts = ['=HYPERLINK("x")', "a; -b;=c", "<b>{0}</b> &amp;", "神奈川沖浪裏", '"Miaow", it said', "@cat"]
    for text in texts:
        files = [replace(f, labels=(Label("fr", text, text, text),)) for f in list_pictures(folder).images]
        save_choices(folder, files)
        assert list_pictures(folder).images == files
        saved = (folder / "pictures.csv").read_text("utf-8-sig")
        cells = [
            cell for sign in ",;" for row in csv.reader(io.StringIO(saved), delimiter=sign) for cell in row
        ]
        assert not [cell for cell in cells if cell.lstrip(' "').startswith(tuple("=+-@"))]
    table = 'picture,caption,credit\r\ncat,"A cat.\r\nSmall, and\n\norange.",Zoé\r\nwhale,Big'
    assert labels(folder, table) == [
        (Label(caption="A cat. Small, and orange.", credit="Zoé"),),
        (Label(caption="Big"),),
    ]


def test_the_order_of_the_columns_changes_nothing(folder):
    first = labels(folder, "picture,caption_fr,credit,name_fr,caption_de\ncat,a,b,c,d")
    assert first == labels(folder, "caption_de,name_fr,credit,picture,caption_fr\nd,c,b,cat,a")
    assert first[0] == (Label(credit="b"), Label("de", caption="d"), Label("fr", "c", "a"))


@pytest.mark.parametrize(("column", "most"), [("caption_fr", 300), ("credit", 120), ("name_de", 80)])
def test_a_text_may_reach_its_limit_and_no_further(folder, column, most):
    table = f"picture,{column}\ncat,x\nwhale,{'é' * most}"
    assert len(labels(folder, table)[1]) == 1
    cause = f"pictures.csv, line 3: '{column}' has {most + 1} characters, and the limit is {most}"
    with pytest.raises(GazeError, match=cause):
        labels(folder, table + "é")


THIRTEEN = ",".join(f"caption_{code}" for code in "en fr de es it nl pl cs sv da fi el ru".split())  # noqa: SIM905


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        (f"picture,{THIRTEEN}\ncat{',x' * 13}", "line 2: A picture may have texts in 12 languages at most"),
        ("picture,caption_fr,French caption\ncat,a,b", "'caption fr' and 'french caption' are the same"),
        ("picture,caption,Caption\ncat,a,b", "line 1: there are two columns called 'caption'"),
        ('picture,caption\ncat,"Small\nwhale,Big', "line 2: a quotation mark is opened and never closed"),
        (
            'picture,caption\ncat,"Small\nwhale,Nose of 5"',
            "line 2: a quotation mark is opened and never closed",
        ),
        ("picture,caption\ncat,Small, orange", "line 2: more cells than headings"),
    ],
)
def test_a_table_that_cannot_be_trusted_is_refused(folder, table, cause):
    with pytest.raises(GazeError, match=cause):
        labels(folder, table)


def test_a_caption_that_a_unit_cannot_draw_is_named(folder, tmp_path, capsys):
    labels(folder, "picture,caption_ja,caption_ru\ncat,猫,\nwhale,,Кит")
    assert main(["board", "pictures", str(folder), "--out", str(tmp_path / "out")]) == 0
    (warning,) = capsys.readouterr().err.splitlines()
    assert "cat.svg has text that a Pi unit cannot draw (猫)" in warning
