import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from device.drivers.display import open_display, to_rgb565
from device.faults import Code, Fault
from tests.support.hat import RESET, Hat

FRAME_BYTES = 240 * 240 * 2
KEPT_BITS = np.array([0xF8, 0xFC, 0xF8], np.uint8)


def noise(seed=1):
    return Image.fromarray(np.random.default_rng(seed).integers(0, 256, (240, 240, 3), np.uint8))


@pytest.fixture
def hat():
    return Hat()


@pytest.fixture
def display(hat):
    display = open_display(hat.pins, open_spi=lambda: hat.panel)
    yield display
    display.close()


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_the_bytes_on_the_wire_make_the_picture_turned_clockwise(hat, rotation):
    display = open_display(hat.pins, rotation, open_spi=lambda: hat.panel)
    for picture in (noise(1), noise(2)):
        display.show(picture)
        assert np.array_equal(hat.panel.picture(), np.rot90(picture, -rotation // 90) & KEPT_BITS)
    display.close()


@pytest.mark.parametrize(
    ("colour", "word"), [("red", "f800"), ("lime", "07e0"), ("blue", "001f"), ("white", "ffff")]
)
def test_a_pixel_is_red_first_and_high_byte_first(colour, word):
    assert to_rgb565(Image.new("RGB", (1, 1), colour)).hex() == word


def test_the_panel_is_dark_until_it_holds_a_picture(hat, display):
    display.set_brightness(0.5)
    assert hat.panel.brightness == 0
    display.show(noise())
    assert hat.panel.brightness == 0.5
    assert not hat.panel.lit_noise


@pytest.mark.parametrize(("level", "duty"), [(0.15, 0.15), (0, 0), (1, 1), (1.2, 1), (-1, 0)])
def test_the_backlight_dims(hat, display, level, duty):
    display.show(noise())
    display.set_brightness(level)
    assert hat.panel.brightness == duty


def test_an_unchanged_picture_is_not_sent_again(hat, display):
    display.show(noise(1))
    before = hat.panel.bytes_received
    display.show(noise(1))
    assert hat.panel.bytes_received == before
    display.show(noise(2))
    assert FRAME_BYTES < hat.panel.bytes_received - before < FRAME_BYTES + 20


def test_after_a_failed_write_even_the_last_picture_is_sent_again(hat, display):
    display.show(noise(1))
    hat.panel.broken = True
    with pytest.raises(Fault, match=r"E20 .*Input/output error"):
        display.show(noise(2))
    hat.panel.broken = False
    before = hat.panel.bytes_received
    display.show(noise(1))
    assert hat.panel.bytes_received - before > FRAME_BYTES


@pytest.mark.parametrize("image", [Image.new("RGB", (320, 240)), Image.new("L", (240, 240))])
def test_a_picture_that_does_not_fit_is_refused(display, image):
    with pytest.raises(ValueError, match="takes RGB at 240"):
        display.show(image)


def test_closing_leaves_no_frozen_picture(hat, display):
    display.show(noise())
    display.close()
    assert not hat.panel.is_showing
    assert not hat.panel.is_open
    assert hat.pins.pin(RESET).function == "input"


def test_closing_lets_go_of_a_broken_bus(hat, display):
    hat.panel.broken = True
    display.close()
    assert not hat.panel.is_open


@pytest.mark.parametrize(
    ("error", "cure"),
    [(FileNotFoundError(2, "No such file"), "dtparam=spi=on"), (PermissionError(13, "Denied"), "group spi")],
)
def test_a_bus_that_does_not_open_names_the_cure(hat, error, cure):
    def open_spi():
        raise error

    with pytest.raises(Fault, match=cure) as caught:
        open_display(hat.pins, open_spi=open_spi)
    assert caught.value.code is Code.NO_DISPLAY


def test_a_failed_opening_gives_back_the_pins(hat):
    hat.panel.broken = True
    with pytest.raises(Fault, match="E20"):
        open_display(hat.pins, open_spi=lambda: hat.panel)
    assert not hat.panel.is_open
    hat.panel.broken, hat.panel.is_open = False, True
    open_display(hat.pins, open_spi=lambda: hat.panel).close()


def test_a_splash_need_not_wait_for_opencv():
    code = "import sys, device.drivers.display, device.drivers.pins; sys.exit('cv2' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
