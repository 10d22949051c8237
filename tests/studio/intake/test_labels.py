"""Captions, credits and translated names in the table beside the pictures."""

import csv
import io
import shutil

import pytest

from cli.main import main
from formats.errors import GazeError
from formats.pack import Label
from studio.intake.choices import list_pictures
from studio.page.album import Album, Choices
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
        (
            "caption|Captions|Caption text|Caption (optional)|Légende|Bildunterschrift|Description",
            Label(caption="x"),
        ),
        (
            "credit|Credits:|Photo credit|Credit line|Crédit photo|Attribution|Credit to|Credited to:",
            Label(credit="x"),
        ),
        (
            "caption_fr|Caption (FR)|caption.fr|caption-fr|CaptionFR|FR caption|French caption"
            "|Caption in French|caption [français]|Légende (francais)|caption_fre|caption: fra"
            "|Bildtext Französisch",
            Label("fr", caption="x"),
        ),
        ("credit_de|Credit (German)|Credits Deutsch|credit_ger", Label("de", credit="x")),
        ("name_es|Spanish name|Title (ES)|Nombre en español", Label("es", name="x")),
        ("caption_pt-BR|caption pt_br", Label("pt-BR", caption="x")),
        ("credit_to|Credit (TO)", Label("to", credit="x")),
        ("caption_ja|Japanese caption", Label("ja", caption="x")),
    ],
)
def test_a_heading_is_read_as_people_type_it(folder, headings, label):
    for heading in headings.split("|"):
        assert labels(folder, f"picture,{heading}\ncat,x\nwhale,") == [(label,), ()], heading


def test_every_column_that_is_not_read_is_named(folder, caplog):
    headings = ["caption_sp", "Artist's name", "name_old", "My caption", "Credit no.", "description"]
    table = f"picture,{','.join(headings)}\ncat,x,x,x,x,x,{'Too long for a caption. ' * 20}"
    assert labels(folder, table) == [(), ()]
    assert ", ".join(map(repr, headings)) in caplog.text


def test_a_description_gives_way_to_a_caption(folder, caplog):
    assert labels(folder, "picture,description,caption\ncat,a,b")[0] == (Label(caption="b"),)
    assert "'description'" in caplog.text


def test_line_breaks_markup_formulas_and_other_scripts_stay_text(folder):
    texts = ['=HYPERLINK("x")', "a; -b;=c", "<b>{0}</b> &amp;", "神奈川沖浪裏", '"Miaow", it said', "@cat"]
    texts += [
        "\U0001fa77\U0001fae9",
        "\U0001f3f4\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f",
    ]
    for text in texts:
        label = Label("fr", text, text, text)
        Album(folder, folder / "removed", {}).choose("cat", Choices(label=label))
        assert list_pictures(folder).images[0].labels == (label,)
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
        ("picture,caption_fr,French caption\ncat,a,b", "'caption_fr' and 'French caption' are the same"),
        ("picture,caption,Caption\ncat,a,b", "'caption' and 'Caption' are the same"),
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
