"""A teacher runs rounds from the console in Chromium, on a small phone, with a class of 32."""

import io
import re
from contextlib import closing

import pytest
import segno
from playwright.sync_api import expect

from formats import messages as m
from formats.game import ROUND, Level
from formats.languages import offered
from hub.core import orders
from tests.hub.console.thumb import TOO_SMALL, confirm, go_to, looks_right, press, sign_in
from tests.hub.table import EASY, HARD
from tests.hub.venue import LONG_NAMES, Host, Venue
from tests.support.packs import small_pack
from tests.support.page_text import text_faults
from tests.support.servers import wait_for

SMALL_PHONE = {"width": 360, "height": 640}


def test_two_rounds_on_two_boards_with_a_thumb(page, venue):
    red, blue, yellow, green = venue.players.values()
    other = venue.service.jobs.boards.add(small_pack(name="Other"), "The file").pack
    card = page.locator(".round")
    green.drop_out()
    sign_in(page, venue, "Boards")
    press(page, "Set out Other")
    expect(page.locator(".board .tag")).to_have_text(["Active", "On a table"])
    go_to(page, "Games")
    press(page, "Seat everybody (3)")
    expect(card).to_contain_text("Round 1")
    green.come_back()
    press(page, "Seat them too")
    expect(page.locator(".players h4")).to_have_text(["Small board 2", "Other 2"])
    press(page, "More for Red")
    confirm(page, "Other")
    press(page, "More for Yellow")
    confirm(page, "Junior")
    expect(page.locator(".players h4")).to_have_text(["Small board 1", "Other 3"])
    press(page, "5")
    expect(card).to_contain_text("5:00")
    press(page, "Other")
    page.get_by_role("spinbutton").fill("12")
    confirm(page, "Set")
    expect(card).to_contain_text("12:00")
    press(page, "Start the round")
    wait_for(lambda: all(isinstance(player.sees, m.Offer) for player in venue.players.values()))
    assert (red.view.pack, yellow.seat.level) == (other, Level.JUNIOR)
    press(page, "More for Green")
    confirm(page, "Remove")
    confirm(page, "Remove")
    wait_for(lambda: isinstance(green.sees, m.Rooms))

    red.finds(HARD, HARD, HARD, HARD)
    press(page, "Pause")
    wait_for(lambda: isinstance(blue.sees, m.Paused))
    press(page, "One more minute")
    wait_for(lambda: blue.view.rules.time_limit_s == 13 * 60)
    press(page, "Resume")
    press(page, "Ring the bell")
    confirm(page, "Ring the bell")
    expect(page.locator(".players li").first).to_contain_text(re.compile("Red.*Winner28"))

    press(page, "Next round")
    expect(card).to_contain_text(re.compile("Round 2.*13:00"))
    press(page, "Start the round")
    press(page, "Ring the bell")
    confirm(page, "Ring the bell")
    page.locator(".totals summary").tap()
    press(page, "Finish")
    confirm(page, "Finish")
    expect(page.get_by_text("Nobody is playing.")).to_be_visible()
    expect(page.locator(".totals li:visible")).to_contain_text(["1Red28", f"2Yellow{2 * ROUND.head_start}"])
    press(page, "Reset the totals")
    confirm(page, "Reset")
    expect(page.locator(".totals")).to_be_hidden()
    go_to(page, "History")
    expect(page.locator(".result").first).to_contain_text(
        re.compile("Yellow.*Junior.*The bell has rung.*Round 2 · Other · Small board")
    )


def test_a_question_left_open_acts_on_nothing_that_has_moved_on(page, venue):
    host, dialog = Host(venue), page.get_by_role("dialog")
    venue.hunt(EASY, EASY)
    sign_in(page, venue, "Games")
    press(page, "Seat everybody (4)")
    expect(dialog).to_contain_text("1 game is being played")
    yellow, _ = venue.hunt(EASY, EASY)
    confirm(page, "Seat everybody")
    expect(dialog).to_contain_text("has begun meanwhile")
    assert isinstance(yellow.sees, m.Hunt)
    confirm(page, "Cancel")

    host.post("rounds/seat")
    press(page, "Call off")
    host.round("start")
    confirm(page, "Call off")
    expect(dialog).to_contain_text("has begun meanwhile")
    confirm(page, "Cancel")

    press(page, "Ring the bell")
    host.round("bell")
    host.post("rounds/seat")
    host.round("start")
    confirm(page, "Ring the bell")
    expect(dialog).to_contain_text("That round is over")
    confirm(page, "Cancel")

    assert host.room["phase"] == "search"
    press(page, "Reset the totals")
    host.round("bell")
    confirm(page, "Reset")
    expect(dialog).to_contain_text("have changed meanwhile")
    assert host.status["totals"]["rounds"] == 2


def test_each_board_that_is_out_has_a_card_of_its_own(page, venue):
    def qr_code(url):
        segno.make_qr(url, encoding="utf-8").save(svg := io.BytesIO(), "svg", light="white", omitsize=True)
        return svg.getvalue()

    def codes():
        sources = page.locator(".qr").evaluate_all("all => all.map(one => one.src)")
        return [page.request.get(source).body() for source in sources]

    def sheets():
        return len(re.findall(rb"/Type /Page\b", page.pdf()))

    venue.service.leasing.allow(True)
    host, url, own = Host(venue), venue.service.console.phones.join_url, venue.players["red"].view.pack
    sign_in(page, venue, "Boards")
    page.goto(f"{venue.url}/card")
    expect(page.locator(".qr")).to_have_count(1)
    assert codes() == [qr_code(url)]
    other = host.sets_out("Other")
    expect(page.locator(".board")).to_have_text(["Small board", "Other"])
    assert (codes(), sheets()) == ([qr_code(f"{url}&board={pack[:12]}") for pack in (own, other)], 2)
    looks_right(page, "cards")
    page.get_by_role("link", name="Only this card").last.tap()
    expect(page.locator(".board")).to_have_text(["Other"])
    assert (codes(), sheets()) == ([qr_code(f"{url}&board={other[:12]}")], 1)
    host.post("boards/set-out", pack=other, out=False)
    expect(page.get_by_text("Set it out first")).to_be_visible()


@pytest.mark.parametrize("language", offered())
def test_every_step_of_a_round_fits_a_small_phone(browser, classroom, language):
    def look(name, part):
        expect(page.locator(part).first).to_be_visible()
        faults.extend(f"{name}: {fault}" for fault in text_faults(page, "|".join(LONG_NAMES)))
        faults.extend(f"{name}: {label} is small" for label in page.evaluate(TOO_SMALL))
        if language == "de":
            looks_right(page, f"host-{name}")

    host, faults = Host(classroom), []
    with closing(browser.new_context(viewport=SMALL_PHONE, locale=language)) as context:
        context.add_cookies(
            [{"name": c.name, "value": c.value, "url": classroom.url} for c in host.browser.cookies]
        )
        page = context.new_page()
        page.goto(f"{classroom.url}/console")
        look("offer", "main .primary")
        host.post("rounds/seat")
        look("seated", ".round .choice")
        page.locator(".players li > button").first.press("Enter")
        look("player", "dialog .choice")
        page.go_back()
        page.locator(".players li").nth(4).scroll_into_view_if_needed()
        look("players", ".players li")
        page.evaluate("scrollTo(0, 0)")
        host.round("start")
        expect(page.locator(".round .choice")).to_be_hidden()
        look("playing", ".players .score")
        host.round("bell")
        expect(page.locator(".clock")).to_be_hidden()
        look("over", ".totals")
        host.post("rooms/end", room=host.room["id"])
        for section, part in (("history", ".result summary"), ("boards", ".board")):
            page.goto(f"{classroom.url}/console#{section}")
            look(section, part)
    assert not faults, "\n".join(faults)


@pytest.fixture(scope="module")
def classroom(tmp_path_factory):
    with Venue(tmp_path_factory.mktemp("classroom"), units=32) as venue:
        for at, (unit, name) in enumerate(zip(venue.players, LONG_NAMES, strict=True)):
            venue.service.admin.order(orders.RenameUnit(unit, name))
            if at % 3 == 0:
                venue.service.admin.order(orders.GiveLevel(unit, Level.JUNIOR))
        Host(venue).sets_out("The animals of the Black Forest 2/3")
        venue.service.leasing.allow(True)
        yield venue
