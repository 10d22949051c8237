"""The scoreboard and the console in Chromium, used as an operator uses them."""

import re
import sqlite3
import threading
import time
from contextlib import closing
from pathlib import Path

import pytest
from playwright.sync_api import expect

from device.ble.events import Compare
from formats import messages as m
from formats.game import Strictness
from formats.settings.file import read_settings
from hub.console.backups import Backups
from hub.core import orders
from hub.pairing import PairingWindow
from tests.hub.console.thumb import (
    PHONE,
    PICTURES,
    TOO_SMALL,
    confirm,
    fits_across,
    go_to,
    looks_right,
    press,
    sign_in,
)
from tests.hub.table import EASY, HARD, MEDIUM
from tests.hub.venue import Venue
from tests.support.packs import small_pack
from tests.support.page_clock import a_moment_passes
from tests.support.radio import Air, Spare
from tests.support.servers import wait_for

TELEVISION = {"width": 1920, "height": 1080}
MARKUP = "<img src=x>&lt;"
NAMES_ARE_WHOLE = """() => [...document.querySelectorAll(".name")].every(
    (name) => name.firstChild.offsetWidth <= name.clientWidth)"""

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


def middle(locator):
    locator.scroll_into_view_if_needed()
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def double_tap(page, x, y):
    """A slow one: stamped 550 ms apart, however slow this machine is."""
    a_moment_passes(page)
    touches, now_s = page.context.new_cdp_session(page), time.time()
    for at_s in (now_s, now_s + 0.55):
        for kind, points in (("touchStart", [{"x": x, "y": y}]), ("touchEnd", [])):
            touches.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points, "timestamp": at_s})
        page.evaluate("new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)))")


def test_the_scoreboard_follows_a_game_with_no_password(page, venue):
    page.set_viewport_size(TELEVISION)
    page.goto(venue.url)
    expect(page.get_by_text("Pick up a camera")).to_be_visible()
    looks_right(page, "scoreboard-idle")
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
    looks_right(page, "scoreboard-won")
    venue.service.close()
    expect(page.get_by_role("status")).to_have_text("Waiting for the hub…")
    expect(page.locator(".doing").first).to_be_hidden()


@pytest.mark.parametrize("venue", [20], indirect=True)
def test_the_scoreboard_fits_a_television_and_a_phone_however_many_are_playing(page, venue):
    venue.service.admin.order(orders.RenameUnit("red", "W" * 16))
    venue.service.admin.order(orders.RenameUnit("blue", "Maximilian Groom"))
    venue.service.leasing.allow(True)
    page.goto(f"{venue.url}/?key={venue.service.leasing.state.key}")
    expect(page.get_by_text("Scan to play")).to_be_visible()
    for rooms in range(1, 5):
        venue.start(4)
        expect(page.locator(".room")).to_have_count(rooms)
        for screen in (TELEVISION, {"width": 1024, "height": 768}):
            page.set_viewport_size(screen)
            for box in (room.bounding_box() for room in page.locator(".room").all()):
                assert 0 < box["y"] < box["y"] + box["height"] < screen["height"]
            assert fits_across(page)
            page.wait_for_function(NAMES_ARE_WHOLE)
    looks_right(page, "scoreboard-full")
    page.set_viewport_size(PHONE)
    page.wait_for_function(NAMES_ARE_WHOLE)
    assert fits_across(page)
    venue.start(4)
    expect(page.locator(".room h2").first).to_contain_text("Room 5")
    venue.service.close()
    expect(page.get_by_text("Scan to play")).to_be_hidden()


def test_signing_in_and_out(page, venue):
    page.goto(f"{venue.url}/console")
    page.get_by_label("Password").fill("a guess")
    press(page, "Sign in")
    expect(page.get_by_text("not the operator's password")).to_be_visible()
    expect(page.get_by_role("navigation")).to_be_hidden()
    looks_right(page, "sign-in")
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
        double_tap(page, *middle(page.get_by_role("button", name="Download a new gaze.toml")))
    assert len(venue.service.admin.roster.units) == 5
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
    press(page, "Not allowed")
    press(page, "Silent")
    expect(page.get_by_role("button", pressed=True)).to_have_text(["Strict", "Not allowed", "Silent"])
    wait_for(
        lambda: (red.view.switches.strictness, red.view.switches.hints_allowed) == (Strictness.STRICT, False)
    )
    wait_for(lambda: not red.view.switches.sound_allowed)
    press(page, "Remove Blue")
    confirm(page, "Remove")
    wait_for(lambda: isinstance(blue.sees, m.Rooms))
    press(page, "End game")
    confirm(page, "End game")
    expect(page.get_by_text("Unfinished: ended by the operator")).to_be_visible()
    wait_for(lambda: isinstance(red.sees, m.Result))
    assert fits_across(page)


def test_a_question_left_open_does_not_close_a_room_whose_game_has_ended(page, venue):
    red, _ = venue.hunt(EASY, EASY)
    sign_in(page, venue, "Games")
    press(page, "End game")
    red.finds(EASY, EASY, EASY, EASY)
    expect(page.get_by_text("Won on points")).to_be_visible()
    confirm(page, "End game")
    expect(page.get_by_role("dialog")).to_contain_text("That game has ended meanwhile")
    assert red.sees.winner == "red"


def test_players_are_renamed_and_erased_and_stopping_phones_leaves_them_all_on_show(page, venue):
    rude, mira, _ = venue.begin(*venue.seat(*venue.phones(MARKUP, "Mira", "Otter")))
    for phone in venue.players.values():
        if isinstance(phone.sees, m.Offer):
            phone.choose(HARD)
    rude.finds(HARD, EASY)
    sign_in(page, venue, "Games")
    looks_right(page, "names-in-play")
    press(page, f"Change the name {MARKUP}")
    looks_right(page, "names-menu")
    confirm(page, "Rename")
    page.get_by_role("textbox", name="Name").fill("Ben")
    confirm(page, "Rename")
    wait_for(lambda: mira.sees.seats[0].name == "Ben")

    venue.service.leasing.allow(False)
    go_to(page, "History")
    expect(page.locator(".result")).to_contain_text(re.compile("Ben: 9.*Mira: 0.*Otter: 0.*Unfinished"))
    looks_right(page, "names-history")
    press(page, "Change the name Mira")
    confirm(page, "Erase everywhere")
    confirm(page, "Erase")
    expect(page.get_by_role("status")).to_contain_text("The name is erased.")
    expect(page.locator(".result")).not_to_contain_text("Mira")

    television = page.context.new_page()
    television.set_viewport_size(TELEVISION)
    television.goto(venue.url)
    expect(television.locator("footer")).to_contain_text(re.compile("Unfinished.*Ben9.*Otter0"))
    looks_right(television, "names-television")
    press(page, "Erase all history")
    confirm(page, "Erase")
    expect(page.get_by_text("No game has ended yet.")).to_be_visible()
    expect(television.locator("footer")).to_be_empty()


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
    press(page, f"Targets of {MARKUP}")
    expect(page.locator(".board").last.get_by_role("switch")).to_have_count(17)
    double_tap(page, *middle(page.get_by_role("button", name=f"Activate {MARKUP}")))
    expect(page.locator(".board").last.locator(".tag")).to_have_text("Active")
    expect(page.locator(".board h3")).to_have_text(["Small board", MARKUP])
    expect(page.get_by_role("switch", checked=False)).to_have_count(0)
    wait_for(lambda: red.view.pack != own)

    red.send(m.Checked(red.view.pack, ("hard2", "easy1"), {"D": "turned", "F": "unseen"}))
    expect(page.get_by_text("D is turned. F could not be judged. Spoilt: Easy1, Hard2.")).to_be_visible()
    red.send(m.Checked(red.view.pack, (), {}))
    expect(page.get_by_text("Board check: The board is sound.")).to_be_visible()
    red.send(m.Checked(red.view.pack, ("hard2",)))
    expect(page.get_by_text("Board check: 1 failed: Hard2.")).to_be_visible()
    page.get_by_role("switch", name="Hard2").dblclick()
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
    expect(page.get_by_text("Page 2")).to_be_in_viewport()
    go_to(page, "Games")
    go_to(page, "History")
    expect(page.get_by_text("Page 1")).to_be_visible()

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
        ("Download a support bundle", "gaze-support"),
        ("Download a backup", "gaze-backup"),
    ]:
        with page.expect_download() as download:
            page.get_by_role("link", name=link).click()
        assert re.fullmatch(rf"{name}-20\d\d-\d\d-\d\d-\d{{6}}\.zip", download.value.suggested_filename)
    venue.service.admin.switch(strictness=Strictness.STRICT)
    venue.settle()
    page.get_by_label("Restore a backup").set_input_files(download.value.path())
    confirm(page, "Restore")
    expect(page.get_by_role("status")).to_have_text("The backup is restored.")
    wait_for(lambda: red.view.switches.strictness is Strictness.NORMAL)
    expect(page.locator(".kept")).to_have_text(
        re.compile(r"before-restore-1.zip.* 20\d\d.* · [1-9][\d.]* (kB|byte)")
    )
    page.get_by_role("status").tap()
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
    go_to(page, "Units")
    page.locator(".unit").last.scroll_into_view_if_needed()
    venue.service.close()
    expect(alerts.get_by_text("The hub does not answer")).to_be_in_viewport(ratio=1)
    expect(page.locator(".unit .tag")).to_have_text(["Unknown"] * 4)
    looks_right(page, "hub-dead")


def test_a_double_tap_does_not_confirm_the_dialog_that_it_opens(page, venue):
    sign_in(page, venue, "Units")
    press(page, "Revoke Blue")
    x, y = middle(page.get_by_role("dialog").get_by_role("button", name="Revoke"))
    confirm(page, "Cancel")
    revoke = page.get_by_role("button", name="Revoke Blue")
    page.mouse.wheel(0, middle(revoke)[1] - y)
    wait_for(lambda: abs(middle(revoke)[1] - y) < 5)
    double_tap(page, x, y)
    expect(page.get_by_role("dialog")).to_contain_text("Revoke Blue?")
    assert "blue" in venue.service.admin.roster.units
    a_moment_passes(page)
    page.touchscreen.tap(x, y)
    expect(page.locator(".unit")).to_have_count(3)


def test_a_dialog_outlasts_a_refusal_and_ends_with_back(page, venue):
    dialog, field = page.get_by_role("dialog"), page.get_by_label("Name", exact=True)
    sign_in(page, venue, "Units")
    press(page, "Rename Red")
    field.fill("BLUE")
    confirm(page, "Rename")
    expect(dialog).to_contain_text("Another unit has that name")
    expect(field).to_have_value("BLUE")
    looks_right(page, "dialog")
    field.fill("Zoë さくら🌸")
    confirm(page, "Rename")
    for warning in (page.get_by_role("status"), page.locator(".unit").first):
        expect(warning).to_contain_text("shows a box for each: さくら🌸")

    press(page, "Revoke Blue")
    page.go_back()
    expect(dialog).to_be_hidden()
    assert page.url.endswith("#units")
    page.go_back()
    expect(page.locator("main > h2").first).to_have_text("Games")


def test_a_slow_restore_is_shown_for_as_long_as_it_takes(page, venue, monkeypatch):
    go_on, restore = threading.Event(), Backups.restore
    monkeypatch.setattr(Backups, "restore", lambda *arguments: go_on.wait(60) and restore(*arguments))
    page.clock.install()
    sign_in(page, venue, "Hub")
    page.get_by_label("Restore a backup").set_input_files(Path(__file__).parents[1] / "samples/backup-1.zip")
    confirm(page, "Restore")
    go_to(page, "Games")
    page.clock.fast_forward(60_000)
    expect(page.get_by_role("status")).to_have_text("Working on backup-1.zip…")
    go_on.set()
    expect(page.get_by_role("status")).to_contain_text(
        "The backup is restored. It is from an earlier release"
    )


def test_every_section_passes_axe_has_targets_for_a_thumb_and_fits_with_large_text(page, venue):
    venue.service.admin.order(orders.RenameUnit("red", "W" * 16))
    venue.service.jobs.boards.add(small_pack(name="A board with rather a long name"), "The file")
    red, _ = venue.hunt(EASY, HARD)
    red.finds(EASY, EASY, EASY, EASY)
    venue.hunt(MEDIUM, EASY)
    venue.service.leasing.allow(True)
    venue.operator().post("/api/switches", {"typing_allowed": True})
    venue.service.leasing.lease(venue.service.leasing.state.code, "さくら")
    sign_in(page, venue, "Games")
    for section, last in [
        *(("Games", ".room"), ("Units", ".unit"), ("Phones", ".qr")),
        *(("Boards", ".target"), ("History", ".chart"), ("Hub", ".facts")),
    ]:
        go_to(page, section)
        expect(page.locator(last).first).to_be_visible()
        looks_right(page, section)
        assert page.evaluate(TOO_SMALL) == []
        page.evaluate("document.documentElement.style.fontSize = '200%'")
        if PICTURES:
            page.screenshot(path=Path(PICTURES) / f"{section}-large.png")
        assert fits_across(page), section
        page.evaluate("document.documentElement.style.fontSize = ''")
    page.goto(f"{venue.url}/card")
    expect(page.get_by_text("Scan to play")).to_be_visible()
    for advice in ("Nearby devices", "turn off mobile data"):
        expect(page.get_by_text(advice)).to_be_visible()
    looks_right(page, "card")
