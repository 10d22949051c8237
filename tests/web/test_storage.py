"""A laptop's pages in a browser that keeps nothing. A phone's are among its own tests."""

from contextlib import closing

import pytest
from playwright.sync_api import expect

from tests.home.test_app import app
from tests.hub.venue import Venue
from tests.support.blocked_storage import NO_COOKIES, NO_STORAGE

PATIENT = {"timeout": 180_000}


@pytest.mark.soak
def test_every_page_has_its_words(browser, tmp_path):
    faults = []
    with app(tmp_path) as started, closing(browser.new_context()) as context:
        context.add_init_script(NO_STORAGE)
        context.on("weberror", lambda raised: faults.append(raised.error))
        (page := context.new_page()).goto(started.url)
        home = page.url
        with page.expect_popup() as table:
            page.get_by_role("button", name="Try it on screen").click()
        page = context.new_page()  # The home page must stay, to send that tab on to the table.
        for name, words in {
            "studio": "1. Pictures",
            "console": "History",
            "scoreboard": "where you stand",
        }.items():
            page.goto(f"{home}go/{name}")
            expect(page.get_by_text(words).first).to_be_visible(**PATIENT)
        expect(table.value.get_by_role("button", name="Play alone")).to_be_visible(**PATIENT)
    assert faults == []


def test_a_console_that_cannot_stay_signed_in_says_why(browser, tmp_path):
    with Venue(tmp_path, units=2) as venue, closing(browser.new_page()) as page:
        page.add_init_script(NO_STORAGE + NO_COOKIES)
        page.goto(f"{venue.url}/console")
        page.get_by_label("Password").fill("any")
        page.keyboard.press("Enter")
        expect(page.get_by_text("This browser blocks cookies")).to_be_visible(**PATIENT)
