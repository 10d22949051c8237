"""Which file is which of a board's pictures, and what the board then takes from it."""

import dataclasses
import shutil

import pytest
from msgspec.structs import replace
from PIL import Image, ImageEnhance

from formats.boards import BUILT_IN
from formats.pack import Label, encode_pack, parse_pack, read_pack
from studio.board.identity import PictureFiles, Source
from studio.intake.choices import list_pictures, picture_file
from studio.intake.pictures import on_white, read_picture
from studio.pictures import DEFAULT_PICTURES
from tests.support.boards import draw_pictures
from tests.support.drawings import close_up, draw

CAT = DEFAULT_PICTURES / "cat.svg"
TOLD = (Label(caption="Miaow", credit="Ann"), Label("fr", "Minou"))
AS_TOLD = "picture,caption,credit,name_fr\ncat,Miaow,Ann,Minou"


@pytest.fixture(scope="module")
def pack():
    """Its cat is called Tom, and has labels."""
    quick = read_pack(BUILT_IN["quick"], scene=False)
    targets = [replace(t, name="Tom", labels=TOLD) if t.id == "cat" else t for t in quick.targets.values()]
    return parse_pack(encode_pack("Zoo", targets, quick.members), scene=False)


@pytest.fixture(params=["recorded", "from 1.1.0"])
def sources(request):
    return {"cat": Source.of(picture_file(CAT))} if request.param == "recorded" else {}


def paired(pack, sources, folder, table=None):
    if table:
        (folder / "pictures.csv").write_text(table, "utf-8")
    return PictureFiles(pack, sources, list_pictures(folder).images, lambda file: read_picture(file).image)


def told(pairing):
    return {target.id: (target.name, target.labels) for target in pairing.changed()}


def test_texts_follow_the_picture_and_not_its_files_name(pack, sources, tmp_path):
    shutil.copy(CAT, tmp_path / "whale.svg")
    (draw_pictures(tmp_path, 1) / "photo 0.png").rename(tmp_path / "cat.png")
    pairing = paired(pack, sources, tmp_path, "picture,name,credit\ncat,Mine,Bob\nwhale,Tiger,Cy")
    assert told(pairing) == {"cat": ("Tiger", (Label(caption="Miaow", credit="Cy"), TOLD[1]))}


@pytest.mark.parametrize(
    ("name", "table", "new"),
    [
        ("cat.svg", None, None),
        ("cat.svg", "picture,caption,credit", None),
        ("cat.svg", "picture,background,blurb\ncat,,Purr", None),
        ("cat.svg", "picture,caption,name_fr\ncat,,", ("Tom", (Label(credit="Ann"),))),
        ("cat.svg", "picture,name\ncat,Tiger", ("Tiger", TOLD)),
        ("Tiger.svg", None, ("Tiger", TOLD)),
    ],
)
def test_only_what_is_said_changes(pack, sources, tmp_path, name, table, new):
    shutil.copy(CAT, tmp_path / name)
    assert told(paired(pack, sources, tmp_path, table)).get("cat") == new


def test_a_picture_saved_again_is_itself_and_one_in_other_colours_is_not(pack, sources, tmp_path):
    cat = read_picture(picture_file(CAT)).image
    page = Image.new("RGBA", (1400, 1400))
    page.paste(cat, (150, 150))
    on_white(page).resize((800, 800)).save(tmp_path / "small.jpg", quality=80)
    red, green, blue, alpha = cat.split()
    Image.merge("RGBA", (green, red, blue, alpha)).save(tmp_path / "cat.png")
    assert {id_: file.id for id_, file in paired(pack, sources, tmp_path).files.items()} == {"cat": "small"}


def test_between_two_copies_the_name_decides(pack, sources, tmp_path):
    for name in ("a copy.svg", "cat.svg"):
        shutil.copy(CAT, tmp_path / name)
    assert paired(pack, sources, tmp_path).files["cat"].id == "cat"


def test_a_namesakes_texts_never_land_on_our_picture_and_those_that_1_1_0_put_there_go(
    pack, sources, tmp_path
):
    (draw_pictures(tmp_path, 1) / "photo 0.png").rename(tmp_path / "cat.png")
    pairing = paired(pack, sources, tmp_path, "picture,caption\ncat,Mine")
    (warning,) = map(str, pairing.namesake_warnings())
    assert warning.startswith("cat.png is not the picture that this board calls Tom")
    assert not told(pairing)
    assert told(paired(pack, sources, tmp_path, AS_TOLD)) == ({} if sources else {"cat": ("Tom", ())})


def test_a_namesake_that_1_1_0_swapped_in_under_another_id_gets_its_texts_back(pack, tmp_path):
    shutil.copy(DEFAULT_PICTURES / "snail.svg", tmp_path / "cat.svg")
    pairing = paired(pack, {}, tmp_path, AS_TOLD)
    assert told(pairing) == {"snail": ("Cat", TOLD), "cat": ("Tom", ())}
    assert not pairing.namesake_warnings()


@pytest.mark.parametrize("printed", ["with its paper", "paler"])
def test_a_drawing_is_still_the_one_that_1_1_0_printed_otherwise(pack, tmp_path, printed):
    photo = Image.fromarray(close_up(draw("felt")))
    photo.save(tmp_path / "cat.jpg")
    picture = read_picture(picture_file(tmp_path / "cat.jpg"))
    old = (
        photo.convert("RGBA")
        if printed == "with its paper"
        else ImageEnhance.Brightness(picture.image).enhance(0.7)
    )
    icon = {
        name: dataclasses.replace(picture, image=old).icon_png()
        for name, content in pack.members.items()
        if content == pack.picture("cat")
    }
    board = parse_pack(encode_pack("Zoo", pack.targets.values(), {**pack.members, **icon}), scene=False)
    assert list(paired(board, {}, tmp_path).files) == ["cat"]
    assert not paired(pack, {}, tmp_path).files
