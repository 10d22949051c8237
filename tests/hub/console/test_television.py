"""Every state of the television can be read from across a room, with the longest names, in every language.

The states come from a real hub on a wound clock, and are handed to the page in place of its hub's answers.
"""

from contextlib import closing
from pathlib import Path

import msgspec
import pytest
from playwright.sync_api import expect

from formats import messages as m
from formats.game import Level
from formats.languages import offered
from hub.console import reports
from hub.core import hosting, orders
from hub.storage.database import Database
from tests.hub.console.thumb import PICTURES
from tests.hub.table import EASY, HARD, MEDIUM, Table, board
from tests.hub.venue import LONG_NAMES, Venue
from tests.support.accessibility import accessibility_faults
from tests.support.packs import png
from tests.support.page_text import text_faults

SCREENS = [(1280, 720), (1920, 1080)]
LEAST_SHARE = 0.02  # Of the screen's height, so 14.4 px at 720p.
TABLES = ["Zoo 1/3", "The animals of the Black Forest 2/3", "Zoo 3/3"]
THEIRS = "|".join([*LONG_NAMES, *TABLES, "http"])
INVITATION = {
    "address": "http://10.42.0.1:8650/",
    "code": "ABCD2345",
    "wifi": {"name": "Gaze-4F2A", "password": "otter-maple-river"},
}
FAULTS = """(leastPx) => {
    const faults = [], walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    for (let node; (node = walker.nextNode());) {
        const px = parseFloat(getComputedStyle(node.parentElement).fontSize);
        if (node.data.trim() && node.parentElement.checkVisibility() && px < leastPx)
            faults.push(`${node.data} is ${px} px`);
    }
    const spills = (inner, outer) => {
        const [a, b] = [inner, outer].map((one) => one.getBoundingClientRect());
        return Math.max(b.top - a.top, a.bottom - b.bottom, b.left - a.left, a.right - b.right) > 1;
    };
    const within = {".middle *": ".middle", ".player .name span": ".player", "body > *": "body"};
    for (const [inner, outer] of Object.entries(within))
        for (const one of document.querySelectorAll(inner))
            if (one.offsetWidth && spills(one, one.closest(outer))) faults.push(`${one.textContent} spills`);
    return faults.slice(0, 5);
}"""

expect.set_options(timeout=30_000)


def a_day(table):
    """Yields the name of each state as the table reaches it."""
    players = list(table.players.values())

    def clear():
        for room in list(table.hub.ledger.hall.rooms) * 2:
            if room in table.hub.ledger.hall.rooms:
                table.order(orders.EndGame(room))

    for player, name in zip(players, LONG_NAMES, strict=True):
        table.order(orders.RenameUnit(player.id, name))
    for at, player in enumerate(players[::3]):
        table.order(orders.GiveLevel(player.id, [Level.JUNIOR, Level.EXPERT][at % 2]))
    yield "idle"
    table.hunt(MEDIUM, HARD, EASY, EASY)[1].finds(HARD, MEDIUM)
    yield "one room"
    team = table.team(4)
    team[0].finds_any(3)
    yield "two rooms"
    table.lobby(4)[0].tick()
    table.hunt(MEDIUM, MEDIUM, MEDIUM, MEDIUM)[3].drop_out()
    yield "four rooms"
    table.wait(83)
    team[1].finds_any()
    players[1].finds(EASY, EASY)
    yield "four results"
    team[0].go_on()
    team[2].finds_any(7)
    yield "whole board"
    team[3].finds_any(7)
    players[15].come_back()
    clear()
    for seconds, player in enumerate(players[:5]):
        player.alone()
        player.choose(EASY)
        table.wait(30 + seconds)
        player.finds_any(3)
        if not seconds:
            yield "alone"
        player.finds_any()
        player.leave()
    yield "best times"
    table.team(4)[0].finds_any(2)
    yield "one team"
    clear()
    players[0].send(m.SetLevel(Level.STANDARD))
    table.tie(3)
    yield "sudden death"
    clear()
    table.hunt(EASY, EASY, EASY, EASY)
    for player in players[:3]:
        player.leave()
    clear()
    yield "interrupted"

    for count in (5, 10, 16, 24):
        table.order(hosting.SeatRound(units=tuple(player.id for player in players[:count])))
        if count == 10:
            yield "seating 10"
        table.host(hosting.StartRound)
        table.wait(2)
        players[0].finds(HARD, HARD, HARD, HARD)
        yield f"round of {count}"
        table.host(hosting.RingBell)
    for name, digit in zip(TABLES, "bcd", strict=True):
        table.order(orders.AddBoard(msgspec.structs.replace(board(pack=digit * 64), name=name)))
    table.order(hosting.SeatRound(60, tuple(digit * 64 for digit in "bcd")))
    yield "seating 32"
    table.host(hosting.StartRound)
    for player in players[:2]:
        player.finds_any(18)
    table.wait(2)
    for at, player in enumerate(players):
        player.finds(*[HARD] * (4 if at < 2 else at % 4))
    players[5].drop_out()
    yield "round of 32"
    table.host(hosting.PauseRound)
    yield "pause"
    table.host(hosting.RingBell)
    yield "bell"
    clear()
    yield "totals"


@pytest.fixture(scope="module")
def states(tmp_path_factory):
    def answers():
        best = reports.best_times(store.best_times(table.hub.moment(), 0))
        return msgspec.to_builtins((reports.scoreboard(table.hub, store.games(20)), {"lists": best}))

    with closing(Database(tmp_path_factory.mktemp("day") / "games.db")) as store:
        table = Table(store=store, units=32)
        return {name: answers() for name in a_day(table)}


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    with Venue(tmp_path_factory.mktemp("venue"), units=1) as venue:
        yield venue.url


class Television:
    """Its clock stands still, unless the test winds it."""

    def __init__(self, page, url):
        self.page, self._faults = page, []
        self._answers = {"scoreboard": None, "best-times": {"lists": []}, "join": {}}
        page.on("pageerror", lambda error: self._faults.append(error))
        page.add_init_script(f"({ANSWERING})({msgspec.json.encode(self._answers).decode()})")
        page.route("**/pictures/**", lambda route: route.fulfill(body=png(), content_type="image/png"))
        page.route("**/api/join/*", lambda route: route.fulfill(body=png((9, 9)), content_type="image/png"))
        page.clock.install(time=0)
        page.clock.pause_at(1)
        page.goto(url)
        expect(page.locator("#note")).not_to_be_empty()

    def show(self, state, *, phones=True):
        answers = dict(zip(self._answers, (*state, INVITATION if phones else {}), strict=True))
        self.page.evaluate("(fresh) => Object.assign(answers, fresh)", answers)
        self.wait(2)
        self.wait(0.5)

    def wait(self, seconds):
        self.page.clock.fast_forward(int(seconds * 1000))
        assert self._faults == []


# The answers take no time, so that winding the page's clock is enough.
ANSWERING = """(first) => {
    const { fetch } = window;
    window.answers = first;
    window.fetch = async (path, options) => {
        const answer = answers[path.match(/^\\/api\\/([\\w-]+)/)?.[1]];
        if (answer === undefined) return fetch(path, options);
        const headers = new Headers({ "Content-Type": "application/json" });
        return { ok: answer !== null, headers, json: async () => answer };
    };
}"""


@pytest.fixture
def television(browser, url, request):
    language = getattr(request, "param", "en")
    with closing(browser.new_context(locale=language, reduced_motion="reduce")) as context:
        yield Television(context.new_page(), url)


@pytest.mark.parametrize("television", offered(), indirect=True)
def test_every_line_is_large_and_whole_in_every_state(television, states):
    page, faults = television.page, []
    language = page.locator("html").get_attribute("lang")
    setups = [(SCREENS[0], True)]
    if language == "de":  # Its words are the longest.
        setups += [(SCREENS[1], False), ((360, 720), True)]
    for (width, height), phones in setups:
        page.set_viewport_size({"width": width, "height": height})
        for name, state in states.items():
            television.show(state, phones=phones)
            expect(page.locator("body")).not_to_have_class("stale")
            found = text_faults(page, THEIRS)
            if width > height:
                found += page.evaluate(FAULTS, LEAST_SHARE * height)
            faults += [f"{name} at {width}: {fault}" for fault in found]
            if PICTURES:
                page.screenshot(path=Path(PICTURES) / f"tv-{language}-{width}-{name}.png", full_page=True)
    assert not faults, "\n".join(faults)


def test_the_check_notices_a_small_line_and_a_row_that_spills(television, states):
    television.show(states["round of 32"])
    television.page.evaluate("""() => {
        document.querySelector(".state").style.fontSize = "9px";
        document.querySelector(".player:last-child").style.transform = "translateY(20rem)";
    }""")
    small, spilt, *_ = television.page.evaluate(FAULTS, 14.4)
    assert (small, spilt.split()[-1]) == ("Hunting is 9 px", "spills")


def test_a_round_has_a_clock_that_runs_by_itself_standings_and_shared_wins(television, states):
    page = television.page
    television.show(states["seating 32"])
    expect(page.locator(".table h3")).to_have_text(TABLES)
    expect(page.locator(".table .player")).to_have_count(32)
    television.show(states["round of 32"])
    expect(page.locator(".rank")).to_contain_text(["1", "1", "3"])
    expect(page.locator(".player").first).to_contain_text("106(218)")
    expect(page.locator("footer")).to_contain_text("ABCD2345")
    page.evaluate("() => { fetch = () => new Promise(() => {}); }")  # A hub that is slow to answer.
    expect(page.locator(".clock")).to_have_text("59:58")
    television.wait(3)
    expect(page.locator(".clock")).to_have_text("59:55")


def test_results_are_the_hubs_and_totals_take_turns_with_them(television, states):
    page, headings = television.page, set()
    television.show(states["bell"])
    for _ in range(2):
        headings.add(heading := page.locator("h2").inner_text())
        assert page.locator(".winner").count() == {"Round 5": 2, "Totals": 1}[heading]
        television.wait(8)
    assert len(headings) == 2
    television.show(states["four results"])
    expect(page.locator(".room h2")).to_contain_text(["Won on points", "All found · 1:23"])
    expect(page.locator(".room").nth(1).locator(".winner")).to_have_count(4)
    expect(page.locator(".room").nth(1).locator(".shared img")).to_have_count(4)


def test_an_idle_table_invites_and_shows_the_best_times(television, states):
    page, shown = television.page, set()
    television.show(states["best times"])
    expect(page.locator(".lure img")).not_to_have_js_property("naturalWidth", 0)
    expect(page.locator("[src^='/pictures/']")).to_have_count(0)
    for _ in range(2):
        shown.add(tuple(page.locator(".times p.quiet, .times b").all_inner_texts()))
        television.wait(8)
    assert shown == {
        ("Test board", "0:30", "0:31", "0:32", "0:33", "0:34"),
        ("The whole board · Test board", "1:23"),
    }
    page.clock.resume()
    for name in ("best times", "seating 32", "bell"):
        television.show(states[name])
        assert accessibility_faults(page) == []
