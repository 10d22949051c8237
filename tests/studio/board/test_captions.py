"""A board's language and its captions, neither of which touches its paint."""

import shutil

import pytest
from msgspec.structs import replace

from cli.main import main
from formats.boards import BUILT_IN
from formats.pack import Label, encode_pack, read_pack
from studio.board.folder import open_folder
from studio.board.saved import Saved
from studio.pictures import DEFAULT_PICTURES
from tests.support.folding import Printout

TABLE = "picture,name,name_fr,caption,credit\ncat,Tom,Minou,{caption},© Zoé"


@pytest.fixture
def pictures(tmp_path):
    (folder := tmp_path / "pictures").mkdir()
    shutil.copy(DEFAULT_PICTURES / "cat.svg", folder)
    (folder / "pictures.csv").write_text(TABLE.format(caption="A cat."), "utf-8")
    return folder


def board(*arguments):
    return main(["board", *map(str, arguments)])


def relabelled(pack, labels):
    return encode_pack(pack.name, [replace(t, labels=labels) for t in pack.targets.values()], pack.members)


def test_a_french_board_has_the_same_pack_and_takes_captions_with_no_new_card(pictures, tmp_path, capsys):
    out = tmp_path / "board"
    assert board("build", "--out", out, "--size", "quick", "--language", "fr") == 0
    assert "It takes 10 sheets of card" in capsys.readouterr().out
    assert (out / "board.gaze").read_bytes() == BUILT_IN["quick"].read_bytes()
    before, old = read_pack(out / "board.gaze"), Printout(out / "board.pdf")
    assert "Chat Difficile" in old.text(14)

    assert board("captions", out, pictures) == 0
    assert "pages 1, 14." in capsys.readouterr().out
    saved, new = open_folder(out), Printout(out / "board.pdf")
    labels = (Label(caption="A cat.", credit="© Zoé"), Label("fr", "Minou"))
    assert saved.pack.targets["cat"].labels == saved.board.placements["cat"].subject.picture.labels == labels
    assert saved.pack.targets["cat"].name == saved.board.placements["cat"].subject.picture.name == "Tom"
    assert saved.pack.members == before.members
    assert [number for number in range(1, 15) if old.text(number) != new.text(number)] == [1, 14]
    assert "Minou : © Zoé" in new.text(14)
    assert saved.printed_id == before.hash[:8]
    assert Saved(saved.board, relabelled(before, labels), saved.paper).printed_id == before.hash[:8]

    (pictures / "pictures.csv").rename(pictures / "captions.csv")
    assert board("captions", out, pictures) == 1
    assert "has no pictures.csv" in capsys.readouterr().err
    assert (out / "board.gaze").read_bytes() == saved.packed


@pytest.mark.soak
@pytest.mark.timeout(900)
def test_another_caption_and_language_give_the_same_design(pictures, tmp_path):
    def build(out, *options):
        assert (
            board("build", "--out", tmp_path / out, "--size", "quick", "--pictures", pictures, *options) == 0
        )
        return open_folder(tmp_path / out)

    first = build("first")
    (pictures / "pictures.csv").write_text(TABLE.format(caption="Another cat."), "utf-8")
    second = build("second", "--language", "de")
    assert [one.pack.targets["cat"].labels[0].caption for one in (first, second)] == [
        "A cat.",
        "Another cat.",
    ]
    assert (first.pack.members, first.printed_id) == (second.pack.members, second.printed_id)
