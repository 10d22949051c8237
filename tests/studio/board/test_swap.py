"""`gaze board swap`, and the board that a person then has: the old card, with the named pages replaced."""

import re
import shutil

import cv2
import pytest
from msgspec.structs import astuple, replace
from PIL import Image

from cli.main import main
from device.infer import Matcher
from formats.languages import load_language
from formats.pack import Label, encode_pack, read_pack
from formats.phrase import PICTURE
from studio.board.folder import change_notes, mark_printed, open_folder, open_notes
from studio.board.notes import Remark, Reprint
from studio.board.saved import Saved, encode_design
from studio.pictures import DEFAULT_PICTURES
from studio.printing.sheet import board_called
from studio.scene import Scene
from tests.support import boards
from tests.support.boards import built_by_1_0_0
from tests.support.command import gaze
from tests.support.folding import Printout, folded


@pytest.fixture
def folder(quick_folder, tmp_path):
    return shutil.copytree(quick_folder, tmp_path / "board")


@pytest.fixture
def owl(tmp_path):
    (path := tmp_path / "Wise owl.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 100" stroke="#222" stroke-width="3">'
        '<path d="M20 8 36 22H64L80 8 86 60 70 94H30L14 60Z" fill="#a65"/>'
        '<path d="M44 52H56L50 66Z" fill="gold"/>'
        '<circle cx="36" cy="40" r="11" fill="#fff"/><circle cx="64" cy="40" r="11" fill="#fff"/>'
        '<circle cx="38" cy="41" r="3"/><circle cx="62" cy="41" r="3"/>'
        '<path d="M30 72 38 80 46 72 54 80 62 72 70 80" fill="none"/></svg>',
        "utf-8",
    )
    return path


def swap_and_check(folder, target, picture, most_card):
    """Returns the warnings."""
    mark_printed(folder)
    before = open_folder(folder)
    before.write_pages(folder / "board.pdf")
    say = load_language(before.language)
    old = Printout(folder / "board.pdf")
    run = gaze("board", "swap", folder, target, picture, encoding="utf-8")
    assert run.returncode == 0, run.stderr
    card, paper = (
        [int(n) for n in line.split(", ")] for line in re.findall(r"pages (\d[\d, ]*\d)", run.stdout)
    )
    pack, new = read_pack(folder / "board.gaze"), Printout(folder / "board.pdf")
    scene = Scene.from_pack(pack)

    kept = before.pack.targets.keys() & pack.targets.keys()
    (gone,), (added,) = before.pack.targets.keys() - kept, pack.targets.keys() - kept
    assert target.lower() in (gone, say.text(before.pack.targets[gone].name, context=PICTURE).lower())
    assert pack.targets[added].difficulty is before.pack.targets[gone].difficulty
    for other in kept:
        assert scene.viewpoints[other] == before.board.scene.viewpoints[other]
        now, then = pack.targets[other], before.pack.targets[other]
        assert (now.name, now.difficulty, now.labels) == (then.name, then.difficulty, then.labels)
        assert astuple(now.region) == pytest.approx(astuple(then.region), abs=0.5)

    assert 0 < len(card) <= most_card
    assert pack.hash[:8] in run.stdout
    assert f" {pack.hash[:8]}." in new.text(1)
    for number in range(1, len(old.document) + 1):
        assert f"{say(board_called(before.printed_id))}, page {number}" in new.text(number)
        differs = cv2.absdiff(old.pixels(number), new.pixels(number)).max() > 24
        assert number in card + paper or not differs, number
        if number in card:
            old.pixels(number)[:] = new.pixels(number)
    assert boards.accepted(Matcher(pack), folded(old, scene)) == set(pack.targets)
    for sight in boards.sights(pack):
        boards.assert_whole(sight)
    assert open_folder(folder).printed_id == before.printed_id
    return run.stderr


def test_the_game_plays_on_the_old_card_with_only_the_named_pages_replaced(folder, owl):
    """It is a French board with captions, and keeps both. The new file has the name of a picture there."""
    old = open_folder(folder)
    targets = [replace(one, labels=(Label(credit=f"By {one.id}"),)) for one in old.pack.targets.values()]
    saved = Saved(old.board, encode_pack("Zoo", targets, old.pack.members), old.paper, language="fr")
    saved = saved.marked()
    (folder / "board.gaze").write_bytes(saved.packed)
    (folder / "board.design").write_bytes(encode_design(saved))
    owl, table = owl.rename(owl.with_name("snail.svg")), owl.with_name("pictures.csv")
    table.write_text("picture,name,caption_fr\nsnail,Wise owl,Un hibou.")
    change_notes(folder, lambda notes: notes.plus([Remark.of("From the build.")], Reprint()))
    swap_and_check(folder, "Chat", owl, most_card=6)
    added, swapped = read_pack(folder / "board.gaze").targets["snail-2"], open_notes(folder)
    assert (added.name, added.labels) == ("Wise owl", (Label("fr", caption="Un hibou."),))

    table.write_text("picture,name,credit\nsnail,Wise owl,Ann\ncat,Cat,Bob")
    shutil.copy(DEFAULT_PICTURES / "cat.svg", owl.parent)
    assert main(["board", "captions", str(folder), str(owl.parent)]) == 0
    targets, notes = read_pack(folder / "board.gaze").targets, open_notes(folder)
    assert targets["snail-2"].labels == (Label(credit="Ann"), *added.labels)
    assert targets["snail"].labels == (Label(credit="By snail"),)
    assert astuple(notes.reprint)[1:] == astuple(swapped.reprint)[1:]
    assert notes.warnings == swapped.warnings == [Remark.of("From the build.")]


@pytest.mark.soak
@pytest.mark.timeout(1200)
def test_a_board_can_be_mended_again_and_again(folder, tmp_path):
    pictures = sorted(boards.draw_pictures(tmp_path / "new", 6).iterdir())
    for target, picture in zip(["whale", "snail", "castle"], pictures[::2], strict=True):
        swap_and_check(folder, target, picture, most_card=8)


@pytest.mark.soak
@pytest.mark.timeout(1200)
@pytest.mark.parametrize("own_pictures", [False, True])
def test_a_board_that_1_0_0_built_can_be_mended(tmp_path, owl, own_pictures):
    warnings = swap_and_check(built_by_1_0_0(tmp_path / "old", own_pictures), "whale", owl, most_card=8)
    assert ("less sharply" in warnings) == own_pictures


def test_a_swap_that_cannot_be_made_says_why_and_changes_nothing(folder, owl, tmp_path, capsys):
    before = {file.name: file.read_bytes() for file in folder.iterdir()}
    Image.new("RGB", (50, 50), "white").save(tmp_path / "blank.png")
    for arguments, words in [
        ((folder, "unicorn", owl), "unicorn"),
        ((folder, "cat", tmp_path / "nowhere.png"), "nowhere.png"),
        ((folder, "cat", tmp_path / "blank.png"), "blank.png is blank"),
        ((tmp_path, "cat", owl), "has no board.gaze"),
    ]:
        assert main(["board", "swap", *map(str, arguments)]) == 1
        assert words in capsys.readouterr().err
    assert {file.name: file.read_bytes() for file in folder.iterdir()} == before
