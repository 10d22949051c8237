"""The download, built and used by a teacher who has no Python and no terminal."""

import re
import shutil
import subprocess
import sys
from dataclasses import replace

import cv2
import pillow_heif
import pypdfium2
import pytest
from PIL import Image, ImageDraw
from playwright.sync_api import expect

from formats.pack import read_pack
from studio.scene import Renderer, Scene
from tests.scripts.laptops import PROJECT, Linux, Windows
from tests.studio.page.test_page import KITE, choose_files, download, press
from tests.support.page_clock import a_moment_passes
from tests.support.servers import wait_for
from tests.support.walks import from_bearing

pytestmark = [pytest.mark.soak, pytest.mark.timeout(3600)]

FLAGS = ("--address", "127.0.0.2", "--port", 0)
PATIENCE_MS = 180_000


@pytest.fixture(scope="module", params=[Linux, Windows])
def laptop(request, tmp_path_factory):
    laptop = request.param(tmp_path_factory.mktemp("laptop"))
    try:
        laptop.install()
        yield laptop
    finally:
        laptop.switch_off()


@pytest.fixture
def new_page(browser):
    def new_page(url, **options):
        pages.append(page := browser.new_page(**options))
        page.set_default_timeout(PATIENCE_MS)
        page.goto(url)
        return page

    pages = []
    expect.set_options(timeout=PATIENCE_MS)
    yield new_page
    expect.set_options(timeout=30_000)
    for page in pages:
        page.close()


def sees(page, text):
    expect(page.get_by_text(text).first).to_be_visible()


def tap(page, name):
    a_moment_passes(page)
    page.get_by_role("button", name=name).first.click()


def photograph(phone, pixels):
    with phone.expect_file_chooser() as chooser:
        tap(phone, "Take the photo")
    jpeg = cv2.imencode(".jpg", pixels)[1].tobytes()
    chooser.value.set_files({"name": "IMG_0001.jpg", "mimeType": "image/jpeg", "buffer": jpeg})


def iphone_photo(file):
    image = Image.new("RGB", (600, 600), "white")
    pen = ImageDraw.Draw(image)
    pen.polygon([(60, 300), (300, 60), (540, 300)], "firebrick", "black", 12)
    pen.rectangle((130, 300, 470, 540), "khaki", "black", 12)
    pen.rectangle((260, 390, 350, 540), "navy")
    pillow_heif.from_pillow(image).save(file)
    return file


def make_a_board(page, folder):
    (kite := folder / "kite.svg").write_text(
        KITE.replace("</svg>", '<text y="9" font-size="6">é</text></svg>')
    )
    page.get_by_role("link", name="Make your own").click()
    choose_files(page, "Choose pictures", [kite, iphone_photo(folder / "Zoé.heic")])
    sees(page, "Zoé.heic")
    press(page, "Build the board")
    pack = read_pack(download(page, "Download the pack"))
    assert {"Kite", "Zoé"} <= {target.name for target in pack.targets.values()}
    press(page, "Play with phones")
    sees(page, f"Scan to play on {pack.name}.")
    return pack


def check_the_board(phone, scene):
    solids = tuple(solid.moved((0, 0), 90 if solid.name == "B" else 0) for solid in scene.solids)
    misglued = Renderer(replace(scene, solids=solids))
    tap(phone, "Check the board")
    for number in range(1, 17):
        sees(phone, f"Photo {number}")
        photograph(phone, from_bearing(misglued, 45 * number).pixels)
        expect(
            phone.locator(".findings, .passed").or_(phone.get_by_text(f"Photo {number + 1}"))
        ).to_be_visible()
        if not phone.locator(".walk").count():
            break
    sees(phone, "Sent to the console")
    tap(phone, "OK")


def play_alone(phone, pack, scene):
    renderer, ids = Renderer(scene), {target.name: target.id for target in pack.targets.values()}
    tap(phone, "Play alone")
    while True:
        name = re.match("Find: (.+?),", phone.locator(".search h1").text_content())[1]
        photograph(phone, renderer.render(scene.viewpoints[ids[name]].orbited(1, 20), (640, 480), 68))
        expect(phone.locator(".offer, .result").first).to_be_visible()
        if phone.locator(".result").count():
            return sees(phone, "All found!")
        a_moment_passes(phone)
        phone.locator(".offer").first.click()


def quit_gaze(page, laptop):
    tap(page, "Quit")
    page.get_by_role("dialog").get_by_role("button", name="Quit").press("Enter")
    sees(page, "Gaze has stopped")
    wait_for(lambda: not any("Gaze" in "".join(one.info["cmdline"] or ()) for one in laptop.processes()), 120)


def test_a_teacher_makes_prints_checks_and_plays_then_finds_it_all_again(laptop, new_page, tmp_path):
    def start():
        with laptop.double_click(*FLAGS) as clicked:
            assert re.fullmatch(r"http://127.0.0.1:\d+/\?pass=\w+\.\w+", clicked.url)
        assert clicked.returncode == 0
        return new_page(clicked.url)

    page = start()
    assert len(pypdfium2.PdfDocument(download(page, "Download the PDF"))) == 14
    pack = make_a_board(page, tmp_path)
    assert len(pypdfium2.PdfDocument(download(page, "Download the PDF"))) >= 10

    phone, scene = new_page(page.locator(".address").inner_text()), Scene.from_pack(pack)
    phone.get_by_label("Your name").fill("Zoë")
    tap(phone, "Join the table")
    tap(phone, "Camera app")  # On loopback, the page would try a live camera first.
    check_the_board(phone, scene)
    sees(page, "B is turned.")
    play_alone(phone, pack, scene)

    with page.expect_popup() as popup:
        tap(page, "Try it on screen")
    popup.value.wait_for_url(re.compile(r"http://127.0.0.1:\d+/\?language=en"), timeout=PATIENCE_MS)
    sees(popup.value, "Play alone")

    again = start()
    assert again.url == page.url
    quit_gaze(again, laptop)

    page = start()
    sees(page, f"Play on {pack.name}")
    sees(page, "B is turned.")
    page.get_by_role("link", name="History").click()
    sees(page, "Zoë")
    page.get_by_role("link", name="Home").click()
    quit_gaze(page, laptop)
    assert "Traceback" not in next(laptop.folder.rglob("gaze.log")).read_text()


def test_a_library_that_has_gone_is_named_in_the_browser(laptop, new_page, tmp_path):
    """As when a virus scanner has taken it."""
    (library,) = laptop.gaze.glob("_internal/cv2/cv2.*")
    shutil.move(library, tmp_path)
    try:
        with laptop.double_click(*FLAGS) as clicked:
            page = new_page(clicked.url)
    finally:
        shutil.move(tmp_path / library.name, library)
    sees(page, "Gaze could not start")
    expect(page.locator("pre")).to_contain_text("cv2")
    assert clicked.returncode == 1


def test_it_brings_its_runtime_and_notices_and_nothing_of_wine_or_under_the_gpl(laptop):
    files = [file for file in laptop.gaze.rglob("*") if file.is_file()]
    names = {file.name.lower() for file in files}
    runtime = {
        "linux": {"libstdc++.so.6"},
        "windows": {"msvcp140.dll", "vcruntime140_threads.dll", "_wmi.pyd"},
    }
    assert runtime[laptop.system] <= names
    assert not [name for name in names if re.search("bcryptprim|libreadline|darkgarden", name)]
    unwanted = re.compile(rb"Wine (builtin|placeholder) DLL|x26[45]_encoder_open|--enable-gpl")
    assert [file.name for file in files if unwanted.search(file.read_bytes())] == []
    notices = (laptop.gaze / "third-party-notices.txt").read_text()
    for part in ("package python 3", "package openssl", "library numpy", "library pyinstaller", "libde265"):
        assert part in notices
    assert "PYTHON SOFTWARE FOUNDATION LICENSE" in notices


def test_the_wheels_for_macos_lose_their_gpl_code_and_nothing_that_is_called(tmp_path):
    """They cannot be run here, so their links are followed instead."""
    from scripts.download import gpl

    def libraries():
        return gpl.libraries_among(tmp_path.rglob("*"))

    pip = [sys.executable, "-m", "pip", "install", "--no-deps", "--constraint", PROJECT / "constraints.txt"]
    mac = ["--platform", "macosx_14_0_arm64", "--python-version", "3.13", "--only-binary", ":all:"]
    subprocess.run([*pip, *mac, "--target", tmp_path, "opencv-python-headless", "pillow-heif"], check=True)
    before = [gpl.read_library(file) for file in libraries()]
    under_gpl = {file.name.partition(".")[0] for file in libraries() if gpl.is_gpl(file)}
    assert {"libx264", "libx265", "libavcodec"} <= under_gpl

    gpl.replace_gpl(libraries(), "darwin")
    after = [gpl.read_library(file) for file in libraries()]
    assert not any(map(gpl.is_gpl, libraries()))
    gone = {one.file.name for one in before} - {one.file.name for one in after}
    lost = {name for one in before for name in one.exports} - {name for one in after for name in one.exports}
    assert "libx264.164.dylib" in gone
    assert [(one.needs & gone, one.imports & lost) for one in after] == [(set(), set())] * len(after)
