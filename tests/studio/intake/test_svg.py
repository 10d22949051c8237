import base64
import contextlib
import signal
import sys

import numpy as np
import psutil
import pytest
from PIL import Image

from formats.errors import GazeError
from studio.intake.decoding import decode_image
from studio.intake.images import encode_image
from studio.intake.svg import worker
from tests.support.command import GAZE, running
from tests.support.pictures import png_claiming
from tests.support.servers import wait_for

RED, TEAL = (255, 0, 0, 255), (0, 128, 128, 255)
SLOW = '<filter id="f"><feMorphology radius="20"/></filter><circle cx="50" cy="50" r="50" filter="url(#f)"/>'


def write(tmp_path, body):
    head = (
        'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" viewBox="0 0 100 100"'
    )
    (tmp_path / "a.svg").write_text(f"<svg {head}>{body}</svg>", encoding="utf-8")
    return tmp_path / "a.svg"


def drawn(tmp_path, body, side_px=100):
    return decode_image(write(tmp_path, body), side_px)


def square(attributes):
    return f'<rect width="100" height="100" {attributes}/>'


def linked(link):
    return f'<image xlink:href="{link}" width="100" height="100"/>'


def embedded(content, kind="png"):
    return linked(f"data:image/{kind};base64,{base64.b64encode(content).decode()}")


PAINTED_RED = {
    "oklch": square('fill="oklch(62.8% 0.2577 29.23)"'),
    "lab": square('style="fill: lab(54.29 80.8 69.89)"'),
    "p3": square('fill="color(display-p3 0.9175 0.2003 0.1386)"'),
    "spaces": square('fill="rgb(255 0 0 / 100%)"'),
    "icc": square('fill="#f00 icc-color(Press, 0, 1, 1, 0)"'),
    "light-dark": square('fill="light-dark(rgb(255, 0, 0), blue)"'),
    "fallback": square('fill="var(--none, var(--nor, hwb(0 0% 0%)))"'),
    "nearest variable": '<style>:root{--a:blue}.g{--a:red}</style><g class="g">'
    + square('fill="var(--a)"')
    + "</g>",
    "variable in a colour": '<g style="--h:0">' + square('fill="hsl(var(--h) 100% 50%)"') + "</g>",
    "light page": "<style>rect{fill:red}@media (prefers-color-scheme:dark){rect{fill:blue}}</style>"
    + square(""),
    "important": "<style>rect{fill:red!important}</style>" + square('style="fill:blue"'),
    "current": '<g color="oklab(0.628 0.2249 0.1258)">' + square('fill="currentColor"') + "</g>",
    "stop": '<linearGradient id="g"><stop stop-color="color(srgb 1 0 0)"/></linearGradient>'
    + square('fill="url(#g)"'),
}


@pytest.mark.parametrize("way", PAINTED_RED)
def test_a_colour_is_drawn_however_css_says_it(tmp_path, way):
    decoded = drawn(tmp_path, PAINTED_RED[way])
    assert decoded.image.getpixel((50, 50)) == pytest.approx(RED, abs=2)
    assert not decoded.warnings


@pytest.mark.parametrize(
    ("name", "link"),
    [
        ("my café.png", "my%20caf%C3%A9.png"),
        ("scan.tif", "./scan.tif"),
        ("scan.bmp", "file://{folder}/scan.bmp"),
        ("Scan.JPG", "C:\\Users\\Ann\\scan.jpg"),
        ("100%41.webp", "100%41.webp"),
    ],
)
def test_a_linked_image_is_found_and_drawn(tmp_path, name, link):
    Image.new("RGB", (8, 8), TEAL[:3]).save(tmp_path / name)
    decoded = drawn(tmp_path, linked(link.format(folder=tmp_path)))
    assert decoded.image.getpixel((50, 50)) == pytest.approx(TEAL, abs=4)
    assert not decoded.warnings


def test_an_embedded_bitmap_or_drawing_is_drawn(tmp_path):
    inner = write(tmp_path, PAINTED_RED["p3"]).read_bytes()
    for body in (
        embedded(encode_image(Image.new("RGB", (8, 8), "red"), "BMP"), "bmp"),
        embedded(inner, "svg+xml"),
    ):
        assert drawn(tmp_path, body).image.getpixel((50, 50)) == pytest.approx(RED, abs=2)


BOX = '<rect id="box" x="10" y="10" width="80" height="80" fill="none"/>'
FONT = "font-size:20px;font-weight:bold;line-height:1.5"
FLOW = f'<flowRoot style="{FONT}"><flowRegion>{BOX}</flowRegion>'


@pytest.mark.parametrize(
    "body",
    [
        f"{FLOW}<flowPara>HELP</flowPara><flowPara>HERE</flowPara></flowRoot>",
        f"{FLOW}<flowPara>HELP <flowSpan>HERE</flowSpan></flowPara></flowRoot>",
        f'{BOX}<g style="{FONT}"><text style="shape-inside:url(#box)">\n HELP\n HERE </text></g>',
        f'<text x="10" y="31" style="{FONT};inline-size:80px">HELP HERE</text>',
    ],
    ids=["paragraphs", "wrapped", "shape-inside", "inline-size"],
)
def test_flowed_text_is_drawn_as_placed_lines_are(tmp_path, body):
    placed = drawn(
        tmp_path, f'<g style="{FONT}"><text x="10" y="31">HELP</text><text x="10" y="61">HERE</text></g>'
    )
    flowed = drawn(tmp_path, body)
    assert np.count_nonzero(placed.image) > 500
    assert np.array_equal(flowed.image, placed.image)
    assert not flowed.warnings


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (linked("gone%20away.png"), "its linked image gone away.png is missing"),
        (linked("https://example.invalid/a.png"), "is on the web"),
        (linked("a.svg"), "a drawing within a drawing"),
        (embedded(b"not a picture"), "an image inside it is damaged"),
        (square('fill="var(--unset)"'), "names a variable that the file does not set"),
        (square('style="--a:var(--a) var(--a);fill:var(--a)"'), "never ends"),
        (square('fill="color-mix(in srgb, red, blue)"'), "color-mix"),
        (square('fill="url(#gone)"'), "is not in the file"),
        ("<foreignObject/>", "it holds HTML"),
        ('<use href="parts.svg#owl"/>', "parts.svg#owl"),
        (f'{BOX}<text style="{FONT};shape-inside:url(#box)">{"HELP " * 9}</text>', "does not fit its box"),
    ],
    ids=lambda value: "" if "<" in value else value,
)
def test_what_cannot_be_drawn_is_named(tmp_path, body, cause):
    (warning,) = map(str, drawn(tmp_path, body).warnings)
    assert warning.startswith(f"{tmp_path / 'a.svg'} may not look as it should")
    assert cause in warning


HUNGRY = '<filter id="f" x="-2" y="-2" width="5" height="5">' + "".join(
    f'<feFlood result="r{n}"/>' for n in range(400)
)
TOO_MUCH = {
    "nested more than 200 deep": "<g>" * 400 + square("") + "</g>" * 400,
    "the limit is 65 megapixels": embedded(png_claiming(20_000, 20_000)),
    "not drawn in 0.5 seconds": SLOW,
    "seconds": "<style>a g g g g g g g g{fill:red}</style>" + "<g>" * 150 + "</g>" * 150,
    **(
        {"800 MB of memory": HUNGRY + "</filter>" + square('filter="url(#f)"')}
        if sys.platform == "linux"
        else {}
    ),
}


@pytest.mark.parametrize("cause", TOO_MUCH)
def test_a_drawing_that_asks_too_much_is_refused(tmp_path, monkeypatch, cause):
    monkeypatch.setattr(worker, "LIMIT_S", 0.5 if "seconds" in cause else 60)
    with pytest.raises(GazeError, match=f"a.svg .*{cause}"):
        drawn(tmp_path, TOO_MUCH[cause], 1024)


@pytest.mark.parametrize(
    ("work", "cause"),
    [
        ("while True: pass", "not drawn in 0.5 seconds"),
        ("import time; held = b'x' * (80 << 20); time.sleep(60)", "in 60 MB of memory"),
        ("raise ImportError('DLL load failed')", r"failed on .*a.svg \(ImportError: DLL load failed\)"),
    ],
    ids=["slow", "hungry", "broken"],
)
def test_a_worker_behind_a_launcher_as_on_windows_is_watched_and_ended(tmp_path, monkeypatch, work, cause):
    (pid := tmp_path / "pid").touch()
    (script := tmp_path / "work.py").write_text(
        f"import os; open('{pid}', 'w').write(str(os.getpid()))\n{work}"
    )
    (launcher := tmp_path / "python").write_text(f"#!/bin/sh\n{sys.executable} {script}\nexit $?\n")
    launcher.chmod(0o700)
    monkeypatch.setattr(sys, "executable", str(launcher))
    monkeypatch.setattr(worker, "LIMIT_S", 0.5 if "seconds" in cause else 60)
    monkeypatch.setattr(worker, "LIMIT_MB", 60)
    with pytest.raises(GazeError, match=cause):
        drawn(tmp_path, square(""), 64)
    with contextlib.suppress(psutil.NoSuchProcess):
        left = psutil.Process(int(pid.read_text()))
        wait_for(lambda: left.status() == psutil.STATUS_ZOMBIE, what="the worker to end")


def worker_of(command):
    with contextlib.suppress(psutil.NoSuchProcess):
        return next((child for child in command.children() if worker.__file__ in child.cmdline()), None)


def test_ctrl_c_stops_a_slow_drawing(tmp_path):
    write(tmp_path, SLOW)
    with running(*GAZE, "board", "pictures", tmp_path, "--out", tmp_path / "out") as process:
        command = psutil.Process(process.pid)
        resvg = wait_for(lambda: worker_of(command), 120, "the drawing to begin")
        resvg.suspend()  # Now it never ends by itself, however fast this machine is.
        wait_for(lambda: command.status() == psutil.STATUS_SLEEPING, what="the command to wait for it")
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130
        assert not psutil.wait_procs([resvg], 60)[1]
