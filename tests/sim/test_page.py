"""The virtual table as a person meets it: `gaze play` in a process of its own, and Chromium."""

import asyncio
import contextlib
import json
import re
from concurrent.futures import ThreadPoolExecutor

import aiohttp
import pytest
from playwright.sync_api import expect

from formats.pack import DEFAULT_PACK, read_pack
from studio.scene import Scene
from tests.sim.person import Person
from tests.support.command import GAZE, running

PACK = read_pack(DEFAULT_PACK)
SCENE = Scene.from_pack(PACK)


@contextlib.contextmanager
def table(*arguments):
    with running(*GAZE, "play", "--port", 0, "--json", *arguments) as process:
        greeting = process.stderr.readline()
        assert greeting.startswith("Play at"), greeting + process.stderr.read()
        yield process, re.search(r"http\S+", greeting)[0]


@contextlib.contextmanager
def visit(browser, address, **options):
    """Fails on any error in the page, and on any request that leaves the table."""
    with browser.new_context(**{"viewport": {"width": 1280, "height": 800}} | options) as context:
        page, troubles = context.new_page(), []
        page.on("pageerror", troubles.append)
        page.on("request", lambda sent: sent.url.startswith(address) or troubles.append(sent.url))
        page.goto(address)
        yield Person(page)
        assert not troubles


@pytest.fixture(scope="module")
def address():
    with table("--people", 2, "--bots", 1) as (_, address):
        yield address


def test_a_person_plays_a_whole_game_against_a_bot(browser):
    with table("--bots", 1, "--seed", 3) as (process, address), visit(browser, address) as red:
        red.sees("This is Red")
        red.page.get_by_label("Press the stick").first.click()
        red.sees("Move until it joins up")
        red.presses("Digit3", until="Room 1")
        red.presses("Enter", until=r"Red \(you\) is ready")
        red.sees("Start!")
        red.presses("Enter", until="Pick a picture")
        hunted = []
        for _ in range(4):
            name = re.search(r"Find: (.+?),", red.chooses_easy())[1]
            hunted.append(next(target.id for target in PACK.targets.values() if target.name == name))
            if len(hunted) == 1:
                red.page.get_by_role("button", name="Shutter").first.click()
                red.sees("Not detected|Not found|Almost|Too far")
            red.walks_to(SCENE.viewpoints[hunted[-1]])
            red.presses("Space", until="Found it|Pick a picture|win")
        red.sees("win")
        game = json.loads(process.stdout.readline())
        assert process.wait() == 0
    me = next(player for player in game["players"] if player["name"] == "Red")
    assert me["finds"] == [{"target": target, "difficulty": "easy"} for target in hunted]
    assert me["score"] == 8
    assert me["shots"] > 4


def test_the_page_paints_the_table_and_every_units_panel(browser, address):
    colours = """canvas => new Set(
        new Uint32Array(canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.buffer)
    ).size"""
    with visit(browser, address) as red:
        red.sees("This is Red")
        expect(red.page.locator(".name")).to_have_text(["Red", "Blue", "Yellow (bot)"])
        assert all(canvas.evaluate(colours) > 20 for canvas in red.page.locator("canvas").all())


@pytest.mark.parametrize(
    ("key", "measure", "sign"),
    [
        ("KeyD", "bearing_deg", 1),
        ("KeyS", "down_deg", -1),
        ("KeyE", "distance_mm", -1),
        ("KeyL", "bearing_deg", -1),
        ("KeyK", "down_deg", 1),
    ],
)
def test_the_keyboard_walks_and_aims(browser, address, key, measure, sign):
    with visit(browser, address) as red:
        before = red.pose
        red.moves(lambda: red.page.keyboard.press(key))
        assert sign * (getattr(red.pose, measure) - getattr(before, measure)) > 0
        assert (red.pose.eye_mm == before.eye_mm) is (key in ("KeyL", "KeyK"))


def test_fingers_walk_pinch_and_aim_on_a_phone(browser, address):
    with visit(browser, address, viewport={"width": 390, "height": 844}, has_touch=True) as red:
        start, screen = red.pose, red.page.context.new_cdp_session(red.page)

        def swipe(*positions):
            for kind, xs in zip(("touchStart", "touchMove", "touchEnd"), (*positions, []), strict=True):
                points = [{"x": x, "y": 200, "id": finger} for finger, x in enumerate(xs)]
                screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

        red.moves(lambda: swipe([200], [150]))
        assert red.pose.bearing_deg - start.bearing_deg == pytest.approx(15, abs=1)
        red.moves(lambda: swipe([170, 230], [170, 250]))
        assert red.pose.distance_mm == pytest.approx(start.distance_mm * 60 / 80)
        pinched = red.pose
        red.moves(lambda: red.page.touchscreen.tap(250, 250))
        assert red.pose.eye_mm == pinched.eye_mm
        assert red.page.evaluate("document.documentElement.scrollWidth") == 390


def test_people_swap_units_and_can_only_watch_a_bot(browser, address):
    with visit(browser, address) as person:
        person.page.get_by_role("button", name="Yellow (bot)").click()
        person.sees("This is Yellow")
        yellow = person.pose
        person.page.keyboard.press("KeyD")
        person.page.keyboard.press("ArrowDown")
        person.page.get_by_role("button", name="Blue").click()
        person.sees("This is Blue")
        person.presses("ArrowDown", until="Practice, selected")
        person.page.get_by_role("button", name="Yellow (bot)").click()
        assert "Play, selected" in person.sees("This is Yellow")
        assert person.pose == yellow


def test_a_unit_taken_by_keyboard_gets_enter_and_space(browser):
    with table("--bots", 0) as (_, address), visit(browser, address) as person:
        person.page.get_by_role("button", name="Blue").press("Enter")
        person.sees("This is Blue")
        person.presses("Enter", until="Move until it joins up")


def test_a_unit_that_is_switched_off_comes_on_again(browser, address):
    with visit(browser, address) as red:
        red.sees("This is Red")
        red.page.keyboard.down("Digit3")
        red.sees("Switch off")
        red.page.keyboard.up("Digit3")
        red.page.keyboard.press("Digit1")
        red.sees("This is Red")


def test_the_console_opens_with_the_password_on_the_page(browser, address):
    with visit(browser, address) as red:
        red.sees("This is Red")
        password = red.page.locator("#console code").text_content()
        with red.page.context.expect_page() as opened:
            red.page.get_by_role("link", name="Hub console").click()
        opened.value.locator("input[type=password]").fill(password)
        opened.value.keyboard.press("Enter")
        expect(opened.value.locator("input[type=password]")).to_be_hidden(timeout=30_000)
        expect(red.page.get_by_role("link", name="Hub console")).not_to_be_focused()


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


@pytest.mark.parametrize("request_", ["{", '{"type": "walk", "away": 1e300}', '{"type": "key", "key": "é"}'])
def test_a_bad_request_ends_its_own_visit_with_the_reason(address, request_):
    async def talk(live):
        await live.send_str(request_)
        while (message := await live.receive()).type is not aiohttp.WSMsgType.CLOSE:
            pass
        return message

    farewell = over_websocket(address, talk)
    assert farewell.data == aiohttp.WSCloseCode.UNSUPPORTED_DATA
    assert "Error" in farewell.extra
