from dataclasses import replace

import numpy as np
import pytest
from msgspec import structs

from formats.errors import GazeError
from studio.board.place.solids import pyramid
from studio.printing import plan_pages, write_board_pdf
from studio.scene import Face, Scene
from studio.scene.polygons import regular
from tests.support.folding import Printout


@pytest.fixture(scope="module")
def little(scene):
    """One pyramid on a small base, which prints quickly."""
    solid = replace(pyramid(regular(4, 30), 40), name="A")
    base = Face.base(120)
    textures = {face.id: white(face, 1) for face in (base, *solid.faces)}
    return Scene(base, (solid,), textures, scene.viewpoints)


def white(face, px_per_mm):
    return np.full((*face.size_px(px_per_mm)[::-1], 3), 255, np.uint8)


def test_the_same_board_gives_the_same_file_and_reports_each_page(pack, little, tmp_path):
    pages = []
    for name in ("first.pdf", "second.pdf"):
        write_board_pdf(tmp_path / name, pack, little, white, progress=lambda: pages.append(1))
    assert (tmp_path / "first.pdf").read_bytes() == (tmp_path / "second.pdf").read_bytes()
    assert len(pages) == 2 * plan_pages(little.solids, little.side_mm).page_count == 12


def test_names_are_printed_as_text_or_give_way_to_the_id(pack, little, tmp_path):
    first, second, third, *_ = pack.targets.values()
    names = {first: "Crème <b>(1)\\", second: "恐竜", third: "Long " * 16}
    targets = {t.id: structs.replace(t, name=names.get(t, t.name)) for t in pack.targets.values()}
    write_board_pdf(tmp_path / "board.pdf", replace(pack, targets=targets), little, white)
    key = Printout(tmp_path / "board.pdf").text(6)
    assert "Crème <b>(1)\\" in key
    assert f" {second.id} " in key
    assert "…" in key


def test_a_failure_leaves_no_file(pack, little, tmp_path):
    def interrupted(face, px_per_mm):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write_board_pdf(tmp_path / "board.pdf", pack, little, interrupted)
    with pytest.raises(GazeError, match=r"Cannot write .*board\.pdf"):
        write_board_pdf(tmp_path / "missing" / "board.pdf", pack, little, white)
    assert list(tmp_path.iterdir()) == []
