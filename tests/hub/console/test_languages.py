"""The scoreboard, the table card and the console in every language, in Chromium."""

import os
import re
from contextlib import closing
from pathlib import Path

import pytest
from playwright.sync_api import expect

from formats.languages import load_language, offered
from tests.hub.table import EASY, HARD, MEDIUM
from tests.hub.venue import OPERATOR_PASSWORD, Venue
from tests.support.packs import small_pack
from tests.support.page_text import text_faults

PHONE = {"width": 360, "height": 720}
TELEVISION = {"width": 1920, "height": 1080}
SECTIONS = {
    "games": ".room",
    "units": ".unit",
    "phones": ".qr",
    "boards": ".target",
    "history": ".chart",
    "hub": ".facts",
}
BAR_ROWS = "new Set([...document.querySelectorAll('nav a')].map((link) => link.offsetTop)).size"
THEIRS = r"http|\?key="
PICTURES = os.environ.get("GAZE_PICTURES")  # A folder, in which to look at every screen.

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def venue(tmp_path_factory):
    with Venue(tmp_path_factory.mktemp("venue"), units=6) as venue:
        venue.service.jobs.boards.add(small_pack(name="Another"), "The file")
        red, _ = venue.hunt(EASY, HARD)
        red.finds(EASY, EASY, EASY, EASY)
        venue.hunt(MEDIUM, EASY)
        venue.lobby(2)
        venue.service.leasing.allow(True)
        venue.service.leasing.lease(venue.service.leasing.state.code, "Otter")
        yield venue


def sign_in(page, venue):
    page.goto(f"{venue.url}/console")
    page.locator("#password").fill(OPERATOR_PASSWORD)
    faults = text_faults(page)
    page.keyboard.press("Enter")
    expect(page.locator("nav")).to_be_visible()
    return faults


@pytest.mark.parametrize("language", offered())
def test_no_words_are_cut_or_overlap(browser, venue, language):
    def look(name, part):
        expect(page.locator(part).first).to_be_visible()
        faults.extend(f"{name}: {fault}" for fault in text_faults(page, THEIRS))
        if PICTURES:
            page.screenshot(path=Path(PICTURES) / f"{language}-{name}.png", animations="disabled")

    with closing(browser.new_context(viewport=PHONE, locale=language)) as context:
        page = context.new_page()
        faults = sign_in(page, venue)
        for section, part in SECTIONS.items():
            page.locator(f"nav [href='#{section}']").click()
            look(section, part)
            for button in page.locator("main button.danger").all()[:3]:
                button.press("Enter")
                look(f"{section}-dialog", "dialog[open]")
                page.go_back()
        page.set_viewport_size(PHONE | {"width": 320})
        for section in SECTIONS:  # The one that is open is in bold.
            page.locator(f"nav [href='#{section}']").click()
            expect(page.locator("nav [aria-current]")).to_have_attribute("href", f"#{section}")
            assert page.evaluate(BAR_ROWS) == 1, section
        page.set_viewport_size(PHONE)
        page.goto(f"{venue.url}/card")
        look("card", ".qr")
        page.goto(venue.url)
        for name, size in (("phone", PHONE), ("television", TELEVISION)):
            page.set_viewport_size(size)
            look(f"scoreboard-{name}", ".qr")
        page.route(
            "**/api/scoreboard", lambda route: route.fulfill(json=route.fetch().json() | {"rooms": []})
        )
        look("scoreboard-idle", ".invitation")
        assert page.locator(".invitation h2").inner_text() == load_language(language).text(
            "It depends where you stand"
        )
        page.unroute_all(behavior="ignoreErrors")
    assert faults == []


def test_a_television_that_allows_no_storage_shows_the_scoreboard_and_can_switch(browser, venue):
    with closing(browser.new_page(viewport=TELEVISION)) as page:
        page.add_init_script("Object.defineProperty(window, 'localStorage', {get() { throw new Error(); }})")
        page.goto(venue.url)
        page.get_by_label("Language").select_option(label="Español")
        expect(page.get_by_text("Sala 2")).to_be_visible()


def test_the_check_notices_words_that_are_cut_broken_or_overlap(browser):
    with closing(browser.new_page(viewport=PHONE)) as page:
        page.set_content("""
            <p style="width: 4em; overflow: hidden; white-space: nowrap">Far too long for this</p>
            <p style="width: 4em; overflow-wrap: anywhere">Spielleitung</p>
            <p>Under</p><p style="margin-top: -2.1em">Over</p><p>Whole</p>""")
        assert text_faults(page) == [
            "Far too long for this is cut",
            "Spielleitung is broken in two",
            "Over overlaps Under",
        ]


def test_refusals_and_dates_follow_the_page_and_csv_does_not(browser, venue):
    with closing(browser.new_context(viewport=PHONE, locale="en-GB")) as context:
        page = context.new_page()
        sign_in(page, venue)
        english = page.request.get(f"{venue.url}/api/games.csv").text()
        page.get_by_label("Language").select_option(label="Français")
        page.get_by_role("link", name="Bilan").click()
        month = page.evaluate("new Date().toLocaleString('fr', {month: 'short'})")
        expect(page.locator(".result").first).to_contain_text(re.compile(rf"\d {month} 20\d\d"))
        page.get_by_role("link", name="Appareils").click()
        page.get_by_role("button", name="Renommer Red").click()
        page.get_by_label("Nom", exact=True).fill("Blue")
        page.keyboard.press("Enter")
        expect(page.get_by_role("dialog")).to_contain_text("Un autre appareil porte ce nom")
        assert (
            page.request.get(f"{venue.url}/api/games.csv", headers={"Accept-Language": "fr"}).text()
            == english
        )


@pytest.mark.parametrize(
    ("kit", "shown", "warned"), [("es", "es", False), ("ja", "en", True), (None, "de", False)]
)
def test_the_kit_sets_the_default_and_programs_still_get_english(tmp_path, kit, shown, warned):
    with Venue(tmp_path, units=2, hub_settings={"language": kit}) as venue:
        operator = venue.operator()
        assert operator.get("/words.json?browser=de-CH,fr").json["language"] == shown
        assert operator.get("/words.json?chosen=fr&browser=de").json["language"] == "fr"
        notices = operator.get("/api/status").json["notices"]
        assert (
            f"There is no language 'ja', so English is used. On offer: {', '.join(offered())}." in notices
        ) is warned
        assert (
            operator.post("/api/rooms/end", {"room": "gone"}).json["error"] == "That room has already closed."
        )
        assert venue.service.jobs.units.issue().language == (shown if kit else "en")
