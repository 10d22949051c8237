"""The scoreboard and the console in Chromium, used as an operator uses them."""

import re
import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect

from device.ble.events import Compare
from formats import messages as m
from formats.game import Strictness
from formats.settings.file import read_settings
from hub.core import orders
from hub.pairing import PairingWindow
from tests.hub.table import EASY, HARD, MEDIUM
from tests.hub.venue import OPERATOR_PASSWORD, Venue
from tests.support.packs import small_pack
from tests.support.radio import Air, Spare
from tests.support.servers import wait_for

PHONE = {"width": 360, "height": 740}
TELEVISION = {"width": 1920, "height": 1080}
MARKUP = "<img src=x>&lt;"

expect.set_options(timeout=30_000)


@pytest.fixture
def air():
    return Air()


@pytest.fixture
def venue(tmp_path, air, request):
    def window(issue, withdraw):
        return PairingWindow(issue, withdraw, radio=air.hub())

    with Venue(tmp_path, units=getattr(request, "param", 4), window=window) as venue:
        yield venue


@pytest.fixture
def page(browser, venue):
    """Fails the test on a script's error, a breach of the security policy, or a request to anywhere else."""
    faults = []
    with closing(browser.new_context(viewport=PHONE)) as context:
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page.on("request", lambda request: "//127.0.0.1:" in request.url or faults.append(request.url))
        yield page
    assert faults == []


def sign_in(page, venue, section):
    page.goto(f"{venue.url}/console")
    page.get_by_label("Password").fill(OPERATOR_PASSWORD)
    press(page, "Sign in")
    go_to(page, section)


def go_to(page, section):
    page.get_by_role("link", name=section, exact=True).click()
    expect(page.locator("main > h2").first).to_contain_text(section)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def confirm(page, name):
    press(page.get_by_role("dialog"), name)


def fits_across(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_the_scoreboard_follows_a_game_with_no_password(page, venue):
    page.set_viewport_size(TELEVISION)
    page.goto(venue.url)
    expect(page.get_by_text("Pick up a camera")).to_be_visible()
    venue.service.admin.order(orders.RenameUnit("blue", MARKUP))
    red, blue = venue.hunt(EASY, MEDIUM)
    blue.finds(MEDIUM, MEDIUM)
    expect(page.locator(".name")).to_have_text([MARKUP, "Red"])
    expect(page.locator(".score")).to_have_text(["8", "0"])
    expect(page.locator(".finds img").first).to_have_js_property("naturalWidth", 48)
    red.finds(EASY, EASY, EASY, EASY)
    expect(page.locator(".room h2")).to_contain_text("Sudden death")
    red.shoot()
    expect(page.locator(".winner .name")).to_have_text("Red")
    expect(page.locator("footer li")).to_contain_text("Red")
    venue.service.close()
    expect(page.get_by_role("status")).to_have_text("Waiting for the hub…")


@pytest.mark.parametrize("venue", [20], indirect=True)
def test_the_scoreboard_fits_a_television_and_a_phone_however_many_are_playing(page, venue):
    venue.service.admin.order(orders.RenameUnit("red", "W" * 16))
    page.goto(venue.url)
    for rooms in range(1, 5):
        venue.start(4)
        expect(page.locator(".room")).to_have_count(rooms)
        for screen in (TELEVISION, {"width": 1024, "height": 768}):
            page.set_viewport_size(screen)
            for box in (room.bounding_box() for room in page.locator(".room").all()):
                assert 0 < box["y"] < box["y"] + box["height"] < screen["height"]
            assert fits_across(page)
    page.set_viewport_size(PHONE)
    assert fits_across(page)
    venue.start(4)
    expect(page.locator(".room h2").first).to_contain_text("Room 5")


def test_signing_in_and_out(page, venue):
    page.goto(f"{venue.url}/console")
    page.get_by_label("Password").fill("a guess")
    press(page, "Sign in")
    expect(page.get_by_text("not the operator's password")).to_be_visible()
    expect(page.get_by_role("navigation")).to_be_hidden()
    sign_in(page, venue, "Hub")
    page.reload()
    press(page, "Sign out")
    expect(page.get_by_label("Password")).to_be_visible()
    expect(page.locator("main")).to_be_empty()


def test_units_are_watched_identified_renamed_and_revoked(page, venue):
    red, blue, *_ = venue.players.values()
    venue.presence["red"] = {"battery_percent": 12, "signal_dbm": -58, "version": "0.9", "camera": "fault"}
    blue.drop_out()
    sign_in(page, venue, "Units")
    cards = page.locator(".unit")
    expect(cards.first.locator("dd")).to_have_text(["12% low", "-58 dBm", "Fault", "0.9 ≠ hub"])
    expect(cards.locator(".tag")).to_have_text(["Online", "Offline", "Online", "Online"])

    press(page, "Identify Red")
    wait_for(lambda: red.view.identify_s)
    press(page, "Rename Red")
    page.get_by_label("Name", exact=True).fill(MARKUP)
    page.keyboard.press("Enter")
    expect(cards.first.locator("h3")).to_have_text(MARKUP)
    wait_for(lambda: red.view.name == MARKUP)
    assert fits_across(page)

    press(page, "Revoke Yellow")
    confirm(page, "Cancel")
    press(page, "Revoke Blue")
    confirm(page, "Revoke")
    expect(cards.locator("h3")).to_have_text([MARKUP, "Yellow", "Green"])


def test_a_spare_is_paired_by_comparing_the_code(page, venue, air):
    sign_in(page, venue, "Units")
    with Spare(air) as spare:
        press(page, "Pair a unit")
        code = spare.shows(Compare).code
        expect(page.locator(".code")).to_have_text(f"{code[:3]} {code[3:]}")
        press(page, "Same code")
        expect(page.get_by_text("Now confirm it on the unit")).to_be_visible()
        spare.say(same=True)
        expect(page.get_by_text("Orange is paired")).to_be_visible()
    expect(page.locator(".unit")).to_have_count(5)


def test_a_hub_that_cannot_advertise_says_so_and_offers_the_file(page, venue, air):
    air.broken["hub"] = "its kernel refuses to advertise"
    sign_in(page, venue, "Units")
    press(page, "Pair a unit")
    expect(page.get_by_text("its kernel refuses to advertise")).to_be_visible()
    with page.expect_download() as download:
        press(page, "Download a new gaze.toml")
    spare = read_settings(download.value.path()).unit
    assert download.value.suggested_filename == "gaze.toml"
    assert venue.service.admin.roster.admits(spare.id, spare.password)


def test_a_unit_can_be_added_by_file_without_trying_bluetooth(page, venue):
    sign_in(page, venue, "Units")
    press(page, "By file")
    with page.expect_download() as download:
        confirm(page, "Add and download")
    expect(page.locator(".unit h3").last).to_have_text(read_settings(download.value.path()).unit.name)


def test_games_are_ended_players_removed_and_house_rules_set(page, venue):
    red, blue, _ = venue.hunt(EASY, EASY, EASY)
    sign_in(page, venue, "Games")
    press(page, "Strict")
    press(page, "Off")
    expect(page.get_by_role("button", pressed=True)).to_have_text(["Strict", "Off"])
    wait_for(lambda: (red.view.strictness, red.view.hints_allowed) == (Strictness.STRICT, False))
    press(page, "Remove Blue")
    confirm(page, "Remove")
    wait_for(lambda: isinstance(blue.sees, m.Rooms))
    press(page, "End game")
    confirm(page, "End game")
    expect(page.get_by_text("Unfinished: ended by the operator")).to_be_visible()
    wait_for(lambda: isinstance(red.sees, m.Result))
    assert fits_across(page)


def test_a_board_is_uploaded_activated_checked_and_mended(page, venue):
    def upload(data):
        file = {"name": "my board.gaze", "mimeType": "application/octet-stream", "buffer": data}
        page.get_by_label("Upload a pack").set_input_files(file)

    red = venue.players["red"]
    own = red.view.pack
    sign_in(page, venue, "Boards")
    upload(b"Not a pack")
    expect(page.get_by_role("status")).to_contain_text("'my board.gaze' is not a usable pack")
    upload(small_pack(hard=5, name=MARKUP))
    press(page, f"Activate {MARKUP}")
    expect(page.locator(".board h3")).to_have_text([MARKUP, "Small board"])
    wait_for(lambda: red.view.pack != own)

    red.send(m.Checked(red.view.pack, ("hard2",)))
    expect(page.get_by_text("Board check: 1 failed: Hard2.")).to_be_visible()
    page.get_by_role("switch", name="Hard2").click()
    expect(page.get_by_role("switch", checked=False)).to_contain_text("Off, failed")
    page.get_by_role("switch", name="Hard3").click()
    expect(page.get_by_role("status")).to_contain_text("Hard3 must stay on")
    assert fits_across(page)


def test_history_has_results_dates_a_bar_chart_and_csv(page, venue):
    red, blue = venue.hunt(HARD, EASY)
    abandoned = red.target.title()
    red.miss()
    red.abandon()
    blue.finds(EASY, EASY, EASY, EASY)
    venue.restart()
    for _ in range(8):
        venue.begin(*venue.lobby(2))[0].leave()
        venue.players["green"].leave()
    sign_in(page, venue, "History")
    expect(page.locator(".result")).to_have_count(8)
    expect(page.locator(".result").first).to_contain_text(str(page.evaluate("new Date().getFullYear()")))
    press(page, "Older")
    expect(page.locator(".result")).to_contain_text([re.compile("Blue: 8 ★.*Date unknown · Won on points")])

    expect(page.locator(".chart b")).to_have_text(["0%"] + ["100%"] * 4)
    press(page, "Abandons")
    expect(page.locator(".chart li").first).to_contain_text(abandoned)
    shares = page.locator(".bar").evaluate_all(
        "bars => bars.map(bar => bar.style.getPropertyValue('--share'))"
    )
    assert shares == ["100%"] + ["0%"] * 4
    with page.expect_download() as download:
        page.get_by_role("link", name="Targets as CSV").click()
    assert abandoned in download.value.path().read_text(encoding="utf-8-sig")
    assert fits_across(page)


def test_backup_restore_support_and_shut_down(page, venue, tmp_path, monkeypatch):
    monkeypatch.setenv("GAZE_REQUESTS", str(tmp_path))
    red = venue.players["red"]
    sign_in(page, venue, "Hub")
    for link, name in [
        ("Download a support bundle", "gaze-support.zip"),
        ("Download a backup", "gaze-backup.zip"),
    ]:
        with page.expect_download() as download:
            page.get_by_role("link", name=link).click()
        assert download.value.suggested_filename == name
    venue.service.admin.order(orders.SetStrictness(Strictness.STRICT))
    venue.settle()
    page.get_by_label("Restore a backup").set_input_files(download.value.path())
    confirm(page, "Restore")
    expect(page.get_by_role("status")).to_have_text("The backup is restored.")
    wait_for(lambda: red.view.strictness is Strictness.NORMAL)
    assert fits_across(page)
    press(page, "Shut down")
    confirm(page, "Shut down")
    wait_for((tmp_path / "power-off").exists)


def test_the_console_tells_of_a_hub_that_cannot_save_a_lost_broker_and_a_lost_hub(page, venue):
    alerts = page.locator("#alerts")
    venue.hunt(EASY, EASY)
    sign_in(page, venue, "Games")
    with closing(sqlite3.connect(venue.data / "games.db", timeout=30)) as intruder:
        intruder.execute("BEGIN IMMEDIATE")
        expect(alerts).to_contain_text("The hub cannot save")
    expect(alerts).not_to_contain_text("cannot save")
    venue.broker.kill()
    expect(alerts).to_contain_text("cannot reach its broker")
    venue.service.close()
    expect(alerts).to_contain_text("The hub does not answer")
