"""Safari's engine plays the camera-app way, through WebDriver: Playwright cannot drive Debian's WebKit."""

import asyncio
import contextlib
import os
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.common import StaleElementReferenceException
from selenium.webdriver.common.by import By
from selenium.webdriver.remote.file_detector import UselessFileDetector
from selenium.webdriver.support.wait import WebDriverWait

from bench.phones.visitor import visit
from formats.game import FINDS_TO_END
from tests.phones.table import BY_NAME, Host, camera_app_photo
from tests.support.command import running
from tests.support.page_clock import A_SECOND_ON
from tests.support.ports import reserved_port
from tests.support.servers import is_listening, program, wait_for
from web.background import in_background

pytestmark = pytest.mark.soak


@pytest.fixture
def webkit():
    port, options = reserved_port(), webdriver.WebKitGTKOptions()
    options.binary_location = str(next(Path("/usr/lib").glob("*/webkit2gtk-4.1/MiniBrowser")))
    options.add_argument("--automation")
    command = [program("xvfb-run"), "--auto-servernum", program("WebKitWebDriver"), f"--port={port}"]
    environment = {name: value for name, value in os.environ.items() if "proxy" not in name.lower()}
    with running(
        *command, env=environment | {"WEBKIT_DISABLE_COMPOSITING_MODE": "1"}, stdout=None, stderr=None
    ):
        wait_for(lambda: is_listening(port), what="WebKitWebDriver")
        with webdriver.Remote(
            f"http://127.0.0.1:{port}", options=options, file_detector=UselessFileDetector()
        ) as driver:
            driver.set_window_size(400, 740)
            yield driver


class Phone:
    def __init__(self, driver, photo):
        self._driver, self._photo = driver, photo
        self._wait = WebDriverWait(driver, 60, ignored_exceptions=[StaleElementReferenceException])

    def _a_moment_passes(self):
        self._driver.execute_script(f"({A_SECOND_ON})()")

    def sees(self, text):
        self._wait.until(lambda driver: text in driver.find_element(By.TAG_NAME, "main").text)

    def tap(self, label):
        path = f"//button[not(@aria-disabled) and contains(., '{label}')]"
        self._a_moment_passes()
        button = self._wait.until(lambda driver: driver.find_element(By.XPATH, path))
        text = button.text
        button.click()
        return text

    def upload(self, target, off_deg):
        """WebDriver cannot answer a file dialog, so the shutter opens none and the input is filled here."""
        self._photo.write_bytes(camera_app_photo(target, off_deg))
        self._a_moment_passes()
        shutter = self._wait.until(lambda d: d.find_element(By.CSS_SELECTOR, ".shutter:not([aria-disabled])"))
        field = self._driver.find_element(By.ID, "photo")
        self._driver.execute_script("arguments[0].onclick = (event) => event.preventDefault()", field)
        shutter.click()
        field.send_keys(str(self._photo))


def test_webkit_plays_a_whole_game_with_the_camera_app(webkit, tmp_path):
    phone = Phone(webkit, tmp_path / "IMG_0001.jpg")

    @contextlib.asynccontextmanager
    async def rival(url):
        async with visit(url, "Rival") as visitor:
            for tap in ("play", "ready"):
                await visitor.tap(tap)
            choosing = asyncio.create_task(visitor.tap("choose"))
            yield
            choosing.cancel()

    with Host(tmp_path) as host:
        webkit.get(host.url)
        phone.tap("Join the table")
        phone.tap("Camera app")  # At 127.0.0.1 the live viewfinder is on offer too.
        with in_background(rival(host.url)):
            for label in ("Play", "I’m ready", "Start!"):
                phone.tap(label)
            for find in range(FINDS_TO_END):
                target = BY_NAME[phone.tap("Medium").partition("★")[0].strip()]
                if not find:
                    phone.upload(target, 13)
                    phone.sees("Almost!")
                    webkit.save_screenshot(tmp_path / "miss.png")
                    webkit.refresh()
                phone.upload(target, 1)
                phone.sees("+4")
            phone.sees("You win!")
