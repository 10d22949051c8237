"""A design file: samples of each format, and files that cannot be trusted."""

import json
import shutil
import zipfile
from pathlib import Path

import pytest

from formats.errors import GazeError
from formats.pack import DEFAULT_PACK
from studio.board.saved import encode_design, read_design

SAMPLE = Path(__file__).with_name("samples") / "design-1"


@pytest.fixture
def files(tmp_path):
    return [Path(shutil.copy(SAMPLE / name, tmp_path)) for name in ("board.gaze", "board.design")]


def index_of(design):
    with zipfile.ZipFile(design) as archive:
        return json.loads(archive.read("design.json"))


def edit(design, change):
    with zipfile.ZipFile(design) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    change(index := index_of(design))
    with zipfile.ZipFile(design, "w") as archive:
        for name, content in {**members, "design.json": json.dumps(index)}.items():
            archive.writestr(name, content)


def test_a_design_of_format_1_opens_whole_and_is_saved_again_without_loss(files):
    saved = read_design(*files)
    board = saved.board
    assert {target: placed.span_deg for target, placed in board.placements.items()} == {"cat": 15}
    assert any(decor.decoys for decor in board.decor.values())
    files[1].write_bytes(encode_design(saved))
    assert index_of(files[1]).items() >= (index_of(SAMPLE / "board.design") | {"format": 2}).items()
    assert saved.marks == {}  # Its card has none.


def test_a_design_of_format_2_keeps_its_marks_its_printer_and_its_limit(files):
    files[1].write_bytes((SAMPLE.with_name("design-2") / "board.design").read_bytes())
    saved = read_design(*files)
    assert (saved.is_grey, saved.highest_eye_mm) == (True, 300)
    assert saved.marks.keys() == {solid.name for solid in saved.board.scene.solids}
    stored = index_of(files[1])
    files[1].write_bytes(encode_design(saved.revised(saved.board, saved.packed)))
    assert index_of(files[1]) == stored
    edit(files[1], lambda index: index["marks"]["A"].update(edge=[0, 99]))
    with pytest.raises(GazeError, match="solid A has no turn mark on its foot"):
        read_design(*files)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda index: index["decor"]["base"].update(decoys=[]), "not what this Gaze paints"),
        (lambda index: index.update(format=3), "has format 3.*update Gaze"),
        (lambda index: index["decor"].pop("A1"), "Cannot read the design"),
        (lambda index: index["targets"]["cat"].update(span_deg=0), "span_deg"),
    ],
)
def test_pages_are_not_printed_from_a_design_that_differs_from_the_pack(files, change, words):
    edit(files[1], change)
    with pytest.raises(GazeError, match=words):
        read_design(*files)


def test_a_design_beside_another_boards_pack_is_refused(files):
    with pytest.raises(GazeError, match="two different builds"):
        read_design(DEFAULT_PACK, files[1])


def test_a_design_that_was_cut_short_is_named(files):
    files[1].write_bytes(files[1].read_bytes()[:-500])
    with pytest.raises(GazeError, match=r"Cannot read the design .*board\.design"):
        read_design(*files)
