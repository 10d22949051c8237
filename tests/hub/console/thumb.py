"""Using the console in Chromium, as an operator with a phone does."""

import os
from pathlib import Path

from playwright.sync_api import expect

from tests.hub.venue import OPERATOR_PASSWORD
from tests.support.accessibility import accessibility_faults
from tests.support.page_clock import a_moment_passes

PHONE = {"width": 390, "height": 720}
TOO_SMALL = """() => [...document.querySelectorAll("a, button, .button, select")]
    .filter((one) => one.offsetWidth && Math.min(one.offsetWidth, one.offsetHeight) < 44)
    .map((one) => one.textContent)"""
PICTURES = os.environ.get("GAZE_PICTURES")  # A folder, in which to look at every screen.

expect.set_options(timeout=30_000)


def sign_in(page, venue, section):
    page.goto(f"{venue.url}/console")
    page.get_by_label("Password").fill(OPERATOR_PASSWORD)
    press(page, "Sign in")
    go_to(page, section)


def go_to(page, section):
    page.wait_for_function("() => !history.state?.dialog")  # A dialog that closes goes Back, a moment later.
    page.get_by_role("link", name=section, exact=True).tap()
    expect(page.locator("main > h2").first).to_contain_text(section)


def press(page, name, within=None):
    button = (within or page).get_by_role("button", name=name, exact=True)
    a_moment_passes(page)
    button.tap()


def confirm(page, name):
    press(page, name, within=page.get_by_role("dialog"))


def looks_right(page, name):
    if PICTURES:
        page.screenshot(path=Path(PICTURES) / f"{name}.png", animations="disabled")
    assert accessibility_faults(page) == []
    assert fits_across(page)


def fits_across(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")
