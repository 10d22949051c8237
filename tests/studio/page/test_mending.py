"""Mending a picture in Chromium, with a mouse, a finger and the keys."""

import contextlib

import pytest
from PIL import Image, ImageDraw
from playwright.sync_api import expect

from studio.intake.choices import list_pictures
from studio.intake.pictures import read_picture
from tests.support.accessibility import accessibility_faults
from tests.support.page_clock import a_moment_passes

BOTH, BAR, TURNED_BAR = (300, 200), (100, 200), (200, 100)


@pytest.fixture
def folder(tmp_path):
    """Holds a red bar and, at (0.81, 0.19) of the page, a blue square."""
    image = Image.new("RGB", (400, 400), "white")
    ImageDraw.Draw(image).rectangle((50, 50, 149, 249), "red")
    ImageDraw.Draw(image).rectangle((300, 50, 349, 99), "blue")
    (folder := tmp_path / "work" / "pictures").mkdir(parents=True)
    image.save(folder / "flags.png")
    return folder


class Editor:
    def __init__(self, page, folder):
        self.page, self.folder, self.easel = page, folder, page.get_by_role("application")

    def open(self):
        self.press("Mend…")
        expect(self.easel).to_have_attribute("aria-busy", "false")

    def press(self, name):
        a_moment_passes(self.page)
        self.page.get_by_role("button", name=name, exact=True).click()

    def at(self, x, y):
        box = self.easel.bounding_box()
        return {"x": box["x"] + x * box["width"], "y": box["y"] + y * box["height"]}

    def drag(self, start, end):
        self.page.mouse.move(**self.at(*start))
        self.page.mouse.down()
        self.page.mouse.move(**self.at(*end), steps=4)
        self.page.mouse.up()

    @contextlib.contextmanager
    def printing(self, size):
        """What is done inside leaves a picture of this size for the build."""
        with self.page.expect_response(lambda r: r.request.method == "POST" and r.url.endswith("/mends")):
            yield
        assert read_picture(list_pictures(self.folder).images[0]).image.size == pytest.approx(size, abs=4)


@pytest.fixture
def editor(browser, folder):
    @contextlib.contextmanager
    def opened(address, **device):
        with browser.new_context(**device) as context:
            page, errors = context.new_page(), []
            page.on("pageerror", lambda error: errors.append(error))
            page.goto(address)
            (editor := Editor(page, folder)).open()
            yield editor
            assert not errors

    return opened


def test_mends_by_mouse_are_undone_step_by_step_even_after_a_restart_and_a_rename(editor, studio, folder):
    original = (folder / "flags.png").read_bytes()
    with studio() as (_, address), editor(address) as mending:
        assert accessibility_faults(mending.page) == []
        with mending.printing((200, 300)):
            mending.press("Turn right")
        mending.press("Broad")
        with mending.printing((200, 300)):
            mending.drag((0.77, 0.7), (0.77, 0.9))
        with mending.printing(TURNED_BAR):
            mending.drag((0.86, 0.7), (0.86, 0.9))
        mending.press("Crop")
        mending.drag((0.5, 0.5), (0.51, 0.51))
        expect(mending.page.get_by_role("dialog").get_by_role("alert")).to_contain_text("Drag a box")
        with mending.printing((100, 100)):
            mending.drag((0.625, 0.02), (0.02, 0.98))
        with mending.printing(TURNED_BAR):
            mending.press("Undo")
    (folder / "flags.png").rename(folder / "bunting.png")
    with studio() as (_, address), editor(address) as mending:
        expect(mending.page.get_by_role("dialog").get_by_role("img")).to_have_js_property(
            "naturalHeight", 200
        )
        with mending.printing(BOTH):
            mending.press("Start again")
        for size in (TURNED_BAR, (200, 300), (200, 300), BOTH):
            with mending.printing(size):
                mending.page.keyboard.press("Control+z")
        expect(mending.page.get_by_role("button", name="Undo")).to_be_disabled()
    assert (folder / "bunting.png").read_bytes() == original


def test_a_finger_and_the_keys_mend_too(editor, studio):
    phone = {"viewport": {"width": 375, "height": 667}, "has_touch": True}
    with studio() as (_, address), editor(address, **phone) as mending:
        keys, screen = mending.page.keyboard, mending.page.context.new_cdp_session(mending.page)
        mending.press("Crop")
        with mending.printing(BAR):
            for kind, places in ("Start", [(0.02, 0.02)]), ("Move", [(0.5, 0.9)]), ("End", []):
                touches = [mending.at(*place) for place in places]
                screen.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": touches})
        with mending.printing(BOTH):
            mending.press("Undo")

        mending.press("Bring back")
        mending.easel.focus()
        with mending.printing((300, 340)):  # From where the finger left off, to 0.94 of the way down.
            for key in ("Space", "ArrowDown", "ArrowDown", "Space"):
                keys.press(key)
        for key in ("Space", "Escape"):
            keys.press(key)
        expect(mending.easel).to_be_visible()
        keys.press("Escape")
        expect(mending.easel).to_be_hidden()
