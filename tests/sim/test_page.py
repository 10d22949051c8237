"""The virtual table as a person meets it: `gaze play` in a process of its own, and Chromium."""

import asyncio
import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import aiohttp
import pytest
from playwright.sync_api import expect

from formats.languages import load_language, offered
from formats.pack import DEFAULT_PACK, read_pack
from formats.phrase import phrase, short
from studio.scene import Pose, Scene
from tests.sim.person import DRAG_DEG, GESTURE, PATIENCE_MS, table, visit
from tests.support.accessibility import accessibility_faults
from tests.support.page_text import text_faults
from tests.support.servers import wait_for

PACK = read_pack(DEFAULT_PACK)
SCENE = Scene.from_pack(PACK)
TARGETS = {target.name: target.id for target in PACK.targets.values()}
ASIDE_DEG = 21  # In sight, but off centre.
SIZES = [(1280, 800), (844, 390), (390, 720), (375, 553)]
UNDER_THE_RING = """() => {
    const box = document.querySelector(".ring").getBoundingClientRect();
    return document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2).id;
}"""
LAYOUT_FAULTS = Path(__file__).with_name("layout_faults.js").read_text()


@pytest.fixture(scope="module")
def address():
    with table("--people", 2, "--bots", 1) as (_, address):
        yield address


def assert_it_fits(person, sizes=SIZES):
    for width, height in sizes:
        person.page.set_viewport_size({"width": width, "height": height})
        assert person.page.evaluate(LAYOUT_FAULTS) + text_faults(person.page) == [], (width, height)


def test_a_person_plays_a_whole_game_against_a_bot(browser):
    with table("--bots", 1, "--seed", 3, "--json") as (process, address), visit(browser, address) as red:
        red.joins()
        red.taps("Start!")
        hunted = [TARGETS[red.chooses_easy()]]
        red.taps("Take the photo")
        red.sees("Not found|Almost|Too far")
        red.follows_the_guide()
        for _ in range(3):
            red.shoots()
            hunted.append(TARGETS[red.chooses_easy()])
            expect(red.page.locator(".swipe, .beckons")).to_have_count(0)
            red.walks_to(SCENE.viewpoints[hunted[-1]])
        while (
            Pose(SCENE.viewpoints[hunted[-1]].look_at_mm, red.pose.eye_mm).angle_to(red.pose.look_at_mm)
            < ASIDE_DEG
        ):
            red.moves(red.page.keyboard.press, "KeyL")
        for _ in ("a phone's screens", "the Pi unit"):
            expect(red.page.locator(".ring")).to_be_visible(timeout=PATIENCE_MS)
            assert red.page.evaluate(UNDER_THE_RING) == "view"
            red.taps("Pi unit")
        red.sees("Tap the ring to aim")
        expect(red.page.locator(".hint .arrow")).to_have_count(0)
        red.moves(red.taps_at, *red.page.evaluate(GESTURE)[1:3])
        red.shoots()
        red.sees("You win")
        game = json.loads(process.stdout.readline())
        assert process.wait() == 0
    me = next(player for player in game["players"] if player["name"] == "Red")
    assert me["finds"] == [{"target": target, "difficulty": "easy"} for target in hunted]
    assert me["score"] == 8
    assert me["shots"] > 4


def test_a_newcomer_with_one_finger_makes_a_find_leaves_and_plays_again(browser):
    with table("--seed", 3) as (_, address), visit(browser, address, SIZES[-1], has_touch=True) as red:
        start = red.pose
        expect(red.page.get_by_role("button", name="Gentle bots")).to_have_attribute("aria-pressed", "true")
        assert_it_fits(red)
        red.taps("How to play")
        for lesson in ("joins up", "Most points", "round button"):
            red.sees(lesson)
            red.taps("Next")
        red.joins()
        red.sees("Blue.*Yellow|Yellow.*Blue")
        assert_it_fits(red)
        red.taps("Start!")
        red.chooses_easy()
        assert_it_fits(red)
        assert accessibility_faults(red.page) == []
        shown = set(red.follows_the_guide())
        assert shown >= {"swipe", "ring"}
        assert shown & {"Go nearer", "Step back"}
        red.shoots()

        red.sees("Pick a picture")
        red.taps("Leave the room")
        red.sees(r"Leave\?")
        red.taps("Leave the room")
        red.joins()
        red.sees("Blue.*Yellow|Yellow.*Blue")
        assert red.pose.eye_mm == pytest.approx(start.eye_mm)


def test_two_people_share_a_page_keep_their_units_through_a_reload_and_have_a_rematch(browser):
    with table("--bots", 0) as (_, address), visit(browser, address, SIZES[-1]) as person:
        person.joins()
        assert_it_fits(person)
        person.taps(person.page.locator("#screen").get_by_role("button", name="Play as Blue"))
        person.sees("Hello, Blue")
        person.page.reload()
        person.sees("Hello, Blue")
        person.joins()
        person.taps("Start!")
        person.taps("Leave the room")
        person.sees(r"Leave\?")
        person.taps("Leave the room")
        person.sees("Hello, Blue")  # A new screen takes the focus.
        person.page.get_by_role("button", name="Play as Red").press("Enter")
        person.sees("You win")
        assert_it_fits(person)
        expect(person.page.get_by_role("button", name="Play again")).to_be_enabled()
        person.page.keyboard.press("Enter")
        person.sees("I’m ready")


@pytest.mark.parametrize("language", offered()[1:])
def test_the_table_and_its_units_follow_the_browsers_language_and_the_words_fit(browser, address, language):
    words = load_language(language)
    red = words.text("Red")
    with visit(browser, address, SIZES[-1], locale=language) as person:
        person.sees(words(phrase("Hello, {name}!", name=red)))
        assert_it_fits(person)
        person.taps(words(short("Play alone")))
        expect(person.page.locator(".hint")).to_be_visible()
        assert_it_fits(person)
        person.stops(words(phrase("Stop playing")))
        person.sees(words(phrase("Hello, {name}!", name=red)))
        person.page.locator("#top > button").last.press("Enter")
        assert text_faults(person.page) == []
        person.page.keyboard.press("Escape")
        person.page.locator("#top > button").first.press("Enter")
        person.reads(words(phrase("This is {name}", name=red)))
        assert_it_fits(person)


def test_a_second_window_gets_the_unit_that_nobody_holds(browser, address):
    with visit(browser, address) as first:
        first.sees("Hello, Red")
        with visit(browser, address) as second:
            second.sees("Hello, Blue")


def test_a_second_window_in_another_language_renames_only_its_own_player(browser):
    with table("--people", 2, "--bots", 1) as (_, address), visit(browser, address, locale="es") as first:
        first.taps("^Jugar(?! como| a solas)")
        first.sees("Rojo.*Amarillo")
        with visit(browser, address) as second:
            second.joins()
            first.sees("Rojo.*Amarillo.*Blue")
            first.page.reload()
            second.sees("Rojo.*Amarillo.*Blue")


def test_the_keyboard_walks_and_aims(browser, address):
    with visit(browser, address) as red:
        start = red.pose
        for key, measure, sign in [
            ("KeyD", "bearing_deg", 1),
            ("KeyS", "down_deg", -1),
            ("KeyE", "distance_mm", -1),
            ("KeyL", "bearing_deg", -1),
            ("KeyK", "down_deg", 1),
        ]:
            red.moves(red.page.keyboard.press, key)
            assert sign * (getattr(red.pose, measure) - getattr(start, measure)) > 0
            red.page.keyboard.press("Home")  # Requests keep their order, so no step is left to arrive.
            wait_for(lambda: red.pose == start)


def test_fingers_walk_the_way_they_drag_pinch_aim_and_are_told_what_stops_them(browser, address):
    with visit(browser, address, (390, 720), has_touch=True) as red:
        red.sees("Hello")
        red.page.keyboard.press("ArrowDown")
        expect(red.page.locator(".by-keys .selected")).to_contain_text("Play alone")
        red.page.keyboard.press("Enter")
        red.taps("Hints")
        expect(red.page.locator(".hint")).to_have_count(0)
        start = red.pose
        red.moves(red.drags, 39, -39)
        turned = red.pose.bearing_deg - start.bearing_deg, red.pose.down_deg - start.down_deg
        assert turned == pytest.approx((DRAG_DEG / 10, DRAG_DEG / 10), abs=0.5)
        red.moves(red.swipes, [(170, 300), (230, 300)], [(170, 300), (240, 300)])
        assert red.pose.distance_mm == pytest.approx(start.distance_mm * 60 / 70)
        pinched = red.pose
        red.moves(red.taps_at, 250, 400)
        assert red.pose.eye_mm == pinched.eye_mm
        red.taps("Menu")
        red.taps("Back to the start")
        wait_for(lambda: red.pose == start)

        red.taps_at(100, 125)
        red.sees("Aim at something on the board", "#message")
        red.drags(0, 300)
        red.sees("below the table", "#message")
        assert red.pose == start
        red.page.keyboard.press("Digit3")
        red.taps("Back to the camera")
        red.stops()
        red.sees("Hello")


def test_the_pi_unit_has_its_panel_and_keys_and_comes_on_again(browser, address):
    colours = """canvas => new Set(
        new Uint32Array(canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.buffer)
    ).size"""
    with visit(browser, address) as person:
        person.taps("Play as Blue")
        person.taps("Pi unit")
        person.reads("This is Blue")
        expect(person.page.locator(".name")).to_have_text(["Red", "Blue", "Yellow (bot)"])
        canvases = person.page.locator("#view, .unit canvas").all()
        wait_for(lambda: all(canvas.evaluate(colours) > 20 for canvas in canvases))
        assert accessibility_faults(person.page) == []
        assert_it_fits(person)
        person.taps("Stick down")
        person.reads("Play alone, selected")
        person.page.keyboard.down("Digit3")
        person.reads("Restart")
        person.page.keyboard.up("Digit3")
        person.page.keyboard.press("Digit1")
        person.reads("This is Blue.*Play, selected")


def test_the_menu_sets_the_bots_watches_one_and_opens_the_console(browser, address):
    with visit(browser, address) as person:
        menu = person.page.locator("dialog")
        person.taps("Menu")
        person.taps(menu.get_by_role("button", name="Sharp bots"))
        expect(menu.get_by_role("button", name="Sharp bots")).to_have_attribute("aria-pressed", "true")
        assert accessibility_faults(person.page) == []
        person.taps("Watch Yellow")
        person.sees("Hello, Yellow")
        yellow = person.pose
        person.page.keyboard.press("KeyD")
        person.page.keyboard.press("Enter")

        person.taps("Menu")
        password = menu.locator("code").text_content()
        with person.page.context.expect_page() as opened:
            person.taps(menu.get_by_role("link", name="Hub console"))
        opened.value.locator("input[type=password]").fill(password)
        opened.value.keyboard.press("Enter")
        expect(opened.value.locator("input[type=password]")).to_be_hidden(timeout=30_000)
        person.sees("Hello, Yellow")
        assert person.pose == yellow


def over_websocket(address, talk, **options):
    async def connect():
        async with (
            aiohttp.ClientSession() as session,
            session.ws_connect(address + "live", **options) as live,
        ):
            return await talk(live)

    with ThreadPoolExecutor() as aside:  # Playwright has this thread's event loop.
        return aside.submit(asyncio.run, connect()).result()


@pytest.mark.parametrize("headers", [{"Origin": "http://example.invalid"}, {"Host": "example.invalid"}])
def test_another_site_cannot_reach_the_table(address, headers):
    with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
        over_websocket(address, None, headers=headers)


@pytest.mark.parametrize(
    "request_",
    [
        "{",
        '{"type": "walk", "away": 1e300}',
        '{"type": "key", "key": "é"}',
        '{"type": "show", "width_px": 0, "height_px": 99}',
    ],
)
def test_a_bad_request_ends_its_own_visit_with_the_reason(address, request_):
    async def talk(live):
        await live.send_str(request_)
        while (message := await live.receive()).type is not aiohttp.WSMsgType.CLOSE:
            pass
        return message

    farewell = over_websocket(address, talk)
    assert farewell.data == aiohttp.WSCloseCode.UNSUPPORTED_DATA
    assert "Error" in farewell.extra
