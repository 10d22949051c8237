"""Phones in Chromium, under a thumb, through `gaze host`. Only the real matcher decides a shot."""

import contextlib
import json
import os
import re
from dataclasses import replace
from functools import cache
from pathlib import Path

import cv2
import msgspec
import numpy as np
import pytest
from playwright.sync_api import expect, sync_playwright

from device.cues import NOTES, TICK, Cue
from device.screens import model
from formats.game import FINDS_TO_END
from formats.languages import load_language, offered
from formats.pack import Label
from formats.version import VERSION
from hub.rules.state import Board
from phones.phone import TOO_LATE
from phones.screens import PhoneScreen
from sim.gallery.examples import examples
from tests.phones.table import BY_NAME, PACK, Host, camera_app_photo, jpeg, view
from tests.support.accessibility import accessibility_faults
from tests.support.blocked_storage import NO_COOKIES, NO_STORAGE
from tests.support.page_clock import a_moment_passes
from tests.support.page_text import TEXT_FAULTS, text_faults
from tests.support.relay import relay
from tests.support.servers import program, wait_for
from tests.support.walks import from_bearing, renderer

MARKUP = "<b>Zoë&amp;"
NAME = "table.test"  # At 127.0.0.1 itself, a browser allows a camera without HTTPS.
PICTURES = os.environ.get("GAZE_PICTURES")  # A folder, in which to look at every screen.
PICTURES_OF = os.environ.get("GAZE_PICTURES_OF", "en-360|en-844")  # Languages and widths.
NEXT_FRAME = "new Promise(shown => document.querySelector('video').requestVideoFrameCallback(() => shown()))"

expect.set_options(timeout=30_000)


class FakeCamera:
    """Chromium reads its one frame from this file again and again, so writing over it moves the phone."""

    HEADER = b"YUV4MPEG2 W640 H480 F10:1 Ip A1:1 C420jpeg\nFRAME\n"

    def __init__(self, file):
        self.file = file
        file.touch()
        self.look(next(iter(PACK.targets)), 40)

    def look(self, target, off_deg):
        self.show(view(target, off_deg))

    def show(self, pixels):
        with self.file.open("r+b") as file:
            file.write(self.HEADER + cv2.cvtColor(pixels, cv2.COLOR_BGR2YUV_I420).tobytes())


@pytest.fixture(scope="module")
def camera(tmp_path_factory):
    return FakeCamera(tmp_path_factory.mktemp("camera") / "view.y4m")


@pytest.fixture(scope="module")
def browsers(camera):
    """The whole Chromium, which alone has a camera, and its shell, which costs half as much."""
    flags = [
        *("--disable-gpu", "--disable-quic", "--disable-background-networking", "--no-proxy-server"),
        *("--use-fake-device-for-media-stream", f"--use-file-for-fake-video-capture={camera.file}"),
        f"--host-resolver-rules=MAP {NAME} 127.0.0.1",
    ]
    with sync_playwright() as playwright:
        yield [
            playwright.chromium.launch(executable_path=program(name), args=flags)
            for name in ("chromium", "chromium-headless-shell")
        ]


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    with Host(tmp_path_factory.mktemp("host")) as host:
        yield host


class Phone:
    def __init__(self, page):
        self.page = page

    def tap(self, name, role="button"):
        a_moment_passes(self.page)
        self.page.get_by_role(role, name=name).first.tap()

    def sees(self, text):
        expect(self.page.get_by_text(text).first).to_be_visible()

    def join(self, name=None):
        if name:
            self.page.get_by_label("Your name").fill(name)
        self.tap("Join the table")
        self.sees("Hello")

    def go_live(self):
        self.tap("Live viewfinder")
        self.sees("Your browser will warn you once")
        self.tap("Go on")
        self.page.wait_for_url(re.compile("^https:"))
        self.sees("Hello")

    def choose(self, difficulty):
        offer = self.page.get_by_role("button", name=difficulty)
        target = BY_NAME[offer.locator("b").inner_text()]
        self.tap(difficulty)
        return target

    def hunts(self):
        title = self.page.locator(".search h1").text_content()
        return BY_NAME[re.match("Find: (.+?),", title)[1]]

    def upload(self, content):
        with self.page.expect_file_chooser() as chooser:
            self.tap("Take the photo")
        chooser.value.set_files({"name": "IMG_0001.jpg", "mimeType": "image/jpeg", "buffer": content})

    def snap(self, name):
        if PICTURES:
            self.page.screenshot(path=Path(PICTURES) / f"{name}.png", animations="disabled")


@pytest.fixture
def new_phone(browsers, host):
    """Fails the test on a script's error, a breach of the security policy, or a request to anywhere else."""
    faults, (whole, shell) = [], browsers
    with contextlib.ExitStack() as opened:

        def new_phone(url=None, script=None, **options):
            size, browser = {"width": 360, "height": 640}, whole if "permissions" in options else shell
            context = browser.new_context(viewport=size, has_touch=True, ignore_https_errors=True, **options)
            page = opened.enter_context(contextlib.closing(context)).new_page()
            page.on("pageerror", lambda error: faults.append(error))
            page.on(
                "console", lambda line: "Content Security Policy" in line.text and faults.append(line.text)
            )
            page.on("request", lambda request: f"//{NAME}:" in request.url or faults.append(request.url))
            if script:
                page.add_init_script(script)
            page.goto((url or host.url).replace("127.0.0.1", NAME))
            return Phone(page)

        yield new_phone
    assert faults == []


def get_ready(first, second):
    """In a room of their own, whoever else is still waiting at this host."""
    first.sees("Play alone")
    first.tap("Create a room" if first.page.locator("[data-tap=create]").count() else "Play")
    first.sees("Not ready yet")
    name = first.page.locator(".players b").inner_text().removesuffix(" (you)")
    second.tap(f"With {name}")
    for one in (first, second):
        one.tap("I’m ready", "checkbox")


def test_two_phones_play_a_whole_game_through_a_reload_lost_wifi_and_a_killed_host(new_phone, host, camera):
    live, app = new_phone(permissions=["camera"]), new_phone()
    live.join()
    app.snap("welcome")
    app.join(MARKUP)
    live.go_live()
    live.tap("Play")
    live.tap("How to play")
    for _ in model.Lesson:
        live.tap("Next")
    live.tap("Hints", "checkbox")
    live.tap("I’m ready", "checkbox")
    app.tap("Play")
    live.sees(MARKUP)
    app.sees("Ready · Hints")
    app.sees("With hints, a miss says which way to go")
    expect(app.page.get_by_role("checkbox", name="Hints")).not_to_be_checked()

    # The second half of a double tap lands on what has taken the box's place, and does nothing.
    a_moment_passes(app.page)
    app.page.get_by_role("checkbox", name="I’m ready").dblclick(delay=30)
    expect(app.page.get_by_role("checkbox", name="I’m ready")).to_be_checked()
    live.tap("Start!")
    seen, uploaded = live.choose("Easy"), app.choose("Hard")

    camera.look(seen, 13)
    expect(live.page.locator(".hint")).to_contain_text("Move")
    live.snap("live-hint")
    live.tap("Take the photo")
    live.sees("Almost!")
    live.snap("live-miss")
    app.upload(b"Not a photo")
    app.sees("not a photo")
    app.upload(camera_app_photo(uploaded, 13))
    app.sees("Almost!")
    app.snap("app-miss")
    app.upload(camera_app_photo(uploaded))
    app.sees("+7")

    app.choose("Hard")
    app.tap("Swap this picture")
    uploaded = app.choose("Medium")
    expect(app.page.get_by_role("button", name=re.compile(r"Swap this picture, in \d+ s"))).to_be_disabled()

    def still_hunts(page):
        expect(page.get_by_role("img", name=PACK.targets[uploaded].name)).to_be_visible()
        expect(page.locator(".scores .you b")).to_have_text("7")

    app.page.reload()
    still_hunts(app.page)
    with contextlib.closing(app.page.context.new_page()) as second_tab:
        second_tab.goto(app.page.url)
        still_hunts(second_tab)
    code = host.url
    host.kill()
    app.sees("No connection")
    host.start()
    assert host.url == code
    expect(app.page.get_by_text("No connection")).to_be_hidden()
    still_hunts(app.page)
    app.page.context.set_offline(True)
    app.upload(camera_app_photo(uploaded))
    app.sees("Sending your photo again")
    app.snap("resending")
    app.page.context.set_offline(False)
    app.sees("+4")

    for find in range(FINDS_TO_END):
        seen = live.choose("Easy") if find else seen
        camera.look(seen, 1)
        live.sees("Hot!")
        live.snap("live-hot")
        live.tap("Take the photo")
        live.sees("+2")
    live.sees(f"{MARKUP} wins!")
    app.sees("You win!")
    (game,) = host.operator().get("/api/games").json["games"]
    assert [player["score"] for player in game["players"]] == [11, 8]

    for phone in (live, app):
        phone.tap("Play again")
    wait_for(
        lambda: [len(room["players"]) for room in host.operator().get("/api/status").json["rooms"]] == [2]
    )


SHARING = """() => Object.assign(navigator, {
    canShare: ({ files }) => files[0].type === "image/jpeg",
    async share({ files }) {
        if (!navigator.userActivation.isActive) return;
        window.shared = [...new Uint8Array(await files[0].arrayBuffer())];
    },
}) && null"""


def test_a_lone_visitor_hunts_after_one_tap_and_keeps_a_card_that_never_leaves_the_phone(new_phone):
    def card():
        phone.tap("Your card")
        expect(phone.page.locator("img.keepsake")).to_have_attribute("alt", ", ".join(names))
        expect(phone.page.get_by_role("button", name="Share")).to_have_count(0)  # On plain HTTP.
        phone.snap("card")
        with phone.page.expect_download() as saved:
            phone.tap("Save", "link")
        phone.tap("Close")
        return cv2.imread(saved.value.path())

    phone, names, sent = new_phone(), [], []
    phone.tap("Play alone")
    phone.sees("Walk round the board")
    phone.snap("first-hunt")
    phone.upload(camera_app_photo(phone.hunts(), 13))
    phone.sees("Almost!")
    for find in range(FINDS_TO_END):
        target = phone.choose("Easy") if find else phone.hunts()
        names.append(PACK.targets[target].name)
        phone.upload(camera_app_photo(target))
        expect(phone.page.locator(".offer, .result")).to_be_visible()
        if find == 1:
            phone.page.reload()
    phone.sees("All found!")
    phone.page.on("request", lambda request: request.post_data_buffer and sent.append(request.url))
    first = card()
    assert sent == []
    # The last photo is at the bottom right, cut square.
    taken = cv2.resize(view(target, 1, (750, 1000))[125:875], (12, 12), interpolation=cv2.INTER_AREA)
    shown = cv2.resize(first[788:1270, 550:1032], (12, 12), interpolation=cv2.INTER_AREA)
    assert cv2.absdiff(taken, shown).mean() < 15

    phone.tap("Stop playing")
    phone.sees("Hello")
    phone.page.reload()
    assert (card() == first).all()
    phone.page.evaluate(SHARING)
    phone.tap("Your card")
    phone.tap("Share")
    shared = np.array(phone.page.wait_for_function("() => window.shared").json_value(), np.uint8)
    assert (cv2.imdecode(shared, cv2.IMREAD_COLOR) == first).all()
    phone.tap("Close")
    for way_out, warning, verb in (
        ("Live viewfinder", "stay behind", "Cancel"),
        ("Leave the table", "is erased", "Leave"),
    ):
        phone.tap(way_out)
        phone.sees(warning)
        phone.snap(f"card-{verb}")
        expect(phone.page.get_by_role("dialog").get_by_role("button", name="Your card")).to_be_visible()
        phone.tap(re.compile(f"^{verb}$"))
    phone.sees("Join the table")
    phone.page.reload()
    phone.join()
    expect(phone.page.get_by_role("button", name="Your card")).to_have_count(0)


def test_hints_can_be_had_after_going_live_in_mid_game(new_phone):
    phone, rival = new_phone(permissions=["camera"]), new_phone()
    for one in (phone, rival):
        one.join()
    phone.page.get_by_label("Level").select_option(label="Junior")
    phone.sees("Junior: an easier aim")
    phone.page.get_by_label("Level").select_option(label="Standard")
    get_ready(phone, rival)
    phone.tap("Start!")
    for one in (phone, rival):
        one.choose("Easy")
    phone.hunts()
    expect(phone.page.get_by_role("checkbox", name="Hints")).not_to_be_checked()
    phone.tap("Live viewfinder")
    phone.tap("Go on")
    phone.tap("Hints", "checkbox")
    expect(phone.page.locator(".hint")).to_be_visible()


def test_a_guest_checks_the_board_with_the_camera_app_and_then_live(new_phone, host, camera):
    def walk(board, take):
        for number, bearing_deg in enumerate(range(0, 360, 45), 1):
            phone.sees(f"Photo {number}")
            phone.snap(f"check-{take.__name__}-{number}")
            take(from_bearing(board, bearing_deg).pixels)
            after = phone.page.locator(".findings, .passed").or_(
                phone.page.get_by_text(f"Photo {number + 1}")
            )
            expect(after).to_be_visible()
            if not phone.page.locator(".walk").count():
                return
            phone.sees("Take a step to the right")

    def app(pixels):
        phone.upload(cv2.imencode(".jpg", pixels)[1].tobytes())

    def live(pixels):
        camera.show(pixels)
        for _ in range(5):
            phone.page.evaluate(NEXT_FRAME)
        phone.tap("Take the photo")

    def reported():
        phone.sees("Sent to the console")
        return next(board for board in operator.get("/api/status").json["boards"] if board["active"])

    phone, operator = new_phone(permissions=["camera"]), host.operator()
    phone.join(MARKUP)
    phone.tap("Check the board")
    walk(renderer("classic", B=90), app)
    phone.sees("B is turned.")
    phone.sees("Lift it and turn it 90° clockwise.")
    expect(phone.page.locator(".plan-marked")).to_have_text("B")
    board = reported()
    phone.snap("check-turned")
    assert (board["check"]["by"], board["check"]["solids"]) == (MARKUP, {"B": "turned"})
    assert {target["on"] for target in board["targets"] if target["failed"]} == {True}
    phone.tap("OK")
    phone.go_live()
    phone.tap("Check the board")
    walk(renderer("classic"), live)
    phone.sees("The board is sound.")
    assert reported()["check"]["solids"] == {}


def test_a_miss_with_the_camera_app_says_which_way_round_or_that_the_board_is_another(new_phone, host):
    def shoot(board, bearing_deg):
        phone.upload(cv2.imencode(".jpg", from_bearing(renderer(board), bearing_deg).pixels)[1].tobytes())

    phone, operator = new_phone(), host.operator()
    phone.tap("Play alone")
    shoot("classic", Board.of(PACK).bearings_deg[phone.hunts()] - 100)
    phone.sees("Walk round right")
    phone.snap("miss-round")
    shoot("quick", 0)
    phone.sees("Wrong board set")
    phone.sees("Gaze quick")
    phone.snap("miss-wrong-board")
    wait_for(lambda: "Gaze quick" in " ".join(operator.get("/api/status").json["notices"]))
    phone.tap("Stop playing")


def test_a_page_that_is_closed_in_a_lobby_is_not_started_against(new_phone):
    stays, goes = new_phone(), new_phone()
    for one in (stays, goes):
        one.join()
    get_ready(stays, goes)
    expect(stays.page.get_by_role("button", name="Start!")).to_be_visible()
    goes.page.goto("about:blank")
    stays.sees("Not ready yet")  # Which only the page's own last word brings about.
    expect(stays.page.get_by_role("button", name="Start!")).to_have_count(0)
    stays.sees("Not connected")


def test_a_table_card_puts_a_phone_at_its_board_once(new_phone, host):
    operator = host.operator()
    (quick,) = {one["pack"] for one in operator.get("/api/status").json["boards"]} - {PACK.hash}
    operator.post("/api/boards/set-out", {"pack": quick, "out": True})
    phone = new_phone(f"{host.url}&board={quick[:12]}")
    phone.join()
    board = phone.page.get_by_label("Board")
    expect(board).to_have_value(f"board:{quick}")
    expect(board).to_be_enabled()
    board.select_option(f"board:{PACK.hash}")
    expect(board).to_have_value(f"board:{PACK.hash}")
    phone.page.reload()
    expect(board).to_have_value(f"board:{PACK.hash}")
    assert "board" not in phone.page.url
    operator.post("/api/boards/set-out", {"pack": quick, "out": False})


def test_a_refused_camera_falls_back_on_the_camera_app(new_phone):
    phone = new_phone(permissions=[])
    phone.join()
    phone.go_live()
    phone.tap("Play alone")
    phone.sees("your camera app is used instead")
    phone.upload(camera_app_photo(phone.hunts()))
    phone.sees("Found it!")


def test_a_wrong_code_can_be_typed_over_and_a_removed_phone_is_told(new_phone, host):
    phone = new_phone(host.url[:-1] + "0")
    phone.tap("Join the table")
    phone.sees("That code is wrong or old")
    code = host.url.partition("=")[2].lower()
    phone.page.get_by_label("The code").fill(f" {code[:4]} {code[4:]}")
    phone.join("Ana")
    phone.tap("Play alone")
    phone.hunts()

    operator = host.operator()
    (unit,) = (one["id"] for one in operator.get("/api/status").json["phones"] if one["name"] == "Ana")
    operator.post("/api/phones/remove", {"unit": unit})
    phone.sees("Your place at the table has ended")
    phone.sees("0 of 4 found")
    assert phone.page.context.cookies() == []
    phone.tap("Join the table")
    phone.sees("This phone was removed")
    operator.post("/api/phones/readmit")


def test_a_name_typed_as_the_operator_stops_typing_gives_way_to_a_choice(new_phone, host):
    def allow_typing(allowed):
        operator.post("/api/switches", {"typing_allowed": allowed})
        greeting = "fetch('/api/hello').then((said) => said.json())"
        wait_for(lambda: phone.page.evaluate(greeting)["typing"] == allowed)

    phone, operator = new_phone(), host.operator()
    phone.sees("your name and scores are kept until the staff erase them")
    phone.page.get_by_label("Your name").fill("Mira")
    allow_typing(False)
    phone.tap("Join the table")
    phone.sees("choose one of the names on offer")
    phone.page.get_by_label("Your name").select_option(index=20)
    name = phone.page.get_by_label("Your name").input_value()
    phone.join()
    allow_typing(True)
    phone.sees(f"Hello, {name}!")


# Each POST meets the next of `fates`: "unsent", as on a dead connection, or "unanswered" once it has acted.
FAILING_POSTS = """window.fates = []; const sound = fetch;
    fetch = async (path, options) => {
        const fate = options.method && !options.body.includes?.("camera-app") && fates.shift();
        const answer = fate === "unsent" || await sound(path, options);
        if (fate) throw new TypeError("Load failed");
        return answer;
    };"""
A_MINUTE_ON = (
    "() => { const now = performance.now.bind(performance); performance.now = () => now() + 60000; }"
)


def test_no_photo_is_lost_in_silence_and_none_counts_twice(new_phone, host):
    def meet(*fates):
        phone.page.evaluate("(next) => { fates = next; }", fates)

    def tally():
        targets = operator.get("/api/targets").json["targets"]
        return np.array([sum(one[count] for one in targets) for count in ("finds", "misses")])

    phone, operator = new_phone(script=FAILING_POSTS), host.operator()
    meet("unsent")
    phone.join("Lotte")
    meet("unsent")
    phone.tap("Play alone")
    target, before = phone.hunts(), tally()

    with phone.page.expect_file_chooser():
        phone.tap("Take the photo")
    phone.page.reload()  # As a phone that is short of memory does behind its camera app.
    phone.sees("Photo lost The page reloaded")
    phone.snap("lost-by-reload")
    meet(*["unsent"] * 999)
    phone.upload(jpeg(target))
    phone.sees("Sending your photo again")
    phone.page.evaluate(A_MINUTE_ON)
    phone.sees("Photo lost Check the Wi-Fi")
    phone.snap("lost-for-good")

    meet("unanswered")
    phone.upload(jpeg(target, 13))
    expect(phone.page.locator(".shutter:not([aria-disabled])")).to_be_visible()
    phone.sees("Almost!")
    meet("unanswered", "unsent")
    phone.upload(jpeg(target))
    target = phone.choose("Easy")
    assert phone.page.locator("#message").inner_text() == ""
    assert list(tally() - before) == [1, 1]

    with phone.page.expect_file_chooser() as chooser:
        phone.tap("Take the photo")
    rooms = operator.get("/api/status").json["rooms"]
    (room,) = (one["id"] for one in rooms if one["players"][0]["name"] == "Lotte")
    operator.post("/api/rooms/end", {"room": room})
    expect(phone.page.locator(".farewell, .result")).to_be_visible()
    chooser.value.set_files({"name": "IMG_0002.jpg", "mimeType": "image/jpeg", "buffer": jpeg(target)})
    expect(phone.page.locator(".poster .late")).to_contain_text("Too late")
    phone.snap("too-late")
    assert phone.page.locator("#message").inner_text() == ""
    phone.tap("Your card")  # Which has the photo whose first answer was lost.
    expect(phone.page.locator("img.keepsake")).to_be_visible()


# A phone with the faults of both kinds. Android's first lens is not its best. iOS minds whether a tap asks.
FUSSY_PHONE = """window.opened = [], window.locks = 0;
    const lenses = [[2, "back"], [1, "front"], [0, "back"]].map(([id, side]) => ({
        kind: "videoinput", deviceId: `lens-${id}`, label: `camera2 ${id}, facing ${side}`,
        getCapabilities: () => ({ facingMode: [side === "back" ? "environment" : "user"] }),
    }));
    if (isSecureContext) {
        const devices = navigator.mediaDevices, open = devices.getUserMedia.bind(devices);
        devices.enumerateDevices = async () =>
            lenses.map((one) => opened.length ? one : { ...one, label: "" });
        devices.getUserMedia = async ({ video }) => {
            const deviceId = video.deviceId?.exact ?? "lens-2";
            opened.push([deviceId, window.event?.type === "click"]);
            const stream = await open({ video: true });
            stream.getVideoTracks()[0].getSettings = () => ({ deviceId });
            return stream;
        };
        navigator.wakeLock.request = async () => {
            if (window.event?.type !== "click") throw new DOMException("", "NotAllowedError");
            return locks++, { release: () => locks-- };
        };
    }"""
# What Chromium, Firefox and WebKit all ask of a video before they keep the screen on for it.
KEEPS_AWAKE = """() => [...document.querySelectorAll("video")].some((one) =>
    one.srcObject && one.videoWidth && !one.paused && !one.loop && one.offsetHeight === innerHeight)"""


def test_a_fussy_phone_stays_awake_and_mute_opens_its_main_lens_in_a_tap_and_goes_back_to_its_app(new_phone):
    phone = new_phone(script=NO_STORAGE + FUSSY_PHONE, permissions=["camera"])
    phone.join("Ida")
    phone.page.wait_for_function(KEEPS_AWAKE)
    phone.tap("Sound")
    phone.go_live()
    expect(phone.page.get_by_role("button", name="Sound")).to_have_attribute("aria-pressed", "false")
    phone.tap("Play alone")
    expect(phone.page.get_by_role("button", name="Switch lens")).to_be_visible()
    phone.page.wait_for_function("() => opened.length > 1")
    assert phone.page.evaluate("[opened, locks]") == [[["lens-2", True], ["lens-0", False]], 1]
    for size in SIZES[::3]:
        phone.page.set_viewport_size(size)
        phone.snap(f"two-lenses-{size['width']}")
        assert phone.page.evaluate(FAULTS, "") == []
    phone.tap("Switch lens")
    phone.page.wait_for_function("() => opened.length > 2")
    phone.tap("Camera app")
    phone.upload(jpeg(phone.hunts()))
    phone.sees("Found it!")
    assert [lens for lens, _ in phone.page.evaluate("opened")] == ["lens-2", "lens-0", "lens-2"]


def test_a_player_who_leaves_the_code_scanner_for_a_browser_carries_on(new_phone, host):
    with relay(host.port, source="127.0.0.7") as (port, _):
        url = host.url.replace(f":{host.port}", f":{port}")
        scanner = new_phone(url)
        scanner.page.get_by_label("Your name").fill("Noor")
        scanner.tap("Play alone")
        target = scanner.hunts()
        scanner.page.goto("about:blank")
        safari = new_phone(url)
        hello = "fetch(`/api/hello${location.search}`).then((said) => said.json())"
        wait_for(lambda: safari.page.evaluate(hello)["left_here"])
        safari.page.reload()
        safari.sees("Carry on as Noor")
        safari.snap("carry-on")
        safari.tap("Carry on as Noor")
        assert safari.hunts() == target
        safari.page.close()


def test_a_phone_that_blocks_cookies_is_told(new_phone):
    phone = new_phone(script=NO_STORAGE + NO_COOKIES)
    phone.tap("Join the table")
    phone.sees("This browser blocks cookies")
    phone.tap("Test this phone")
    expect(phone.page.locator(".self-test .bad")).to_contain_text("blocks cookies")


def test_a_phone_tests_itself_and_copies_a_report_that_tells_on_nobody(new_phone, host):
    def copied(good):
        expect(phone.page.locator(".self-test .good")).to_have_count(good)
        phone.tap("Copy the report")
        phone.sees("Copied.")
        phone.snap(f"self-test-{phone.page.url[:5]}")
        reader = phone.page.context.new_page()
        reader.set_content("<textarea></textarea>")
        reader.locator("textarea").press("Control+V")
        report = reader.locator("textarea").input_value()
        reader.close()
        phone.tap("Close")
        seats = [cookie["value"].partition(".")[2] for cookie in phone.page.context.cookies()]
        for private in ("Wilhelmina", NAME, host.url.partition("=")[2], "view.y4m", "IMG_", *seats):
            assert private not in report
        return report

    def take(content):
        with phone.page.expect_file_chooser() as chooser:
            phone.tap("Take a test photo")
        chooser.value.set_files({"name": "IMG_0001.heic", "mimeType": "image/heic", "buffer": content})

    phone = new_phone(permissions=["camera"])
    phone.join("Wilhelmina")
    phone.tap("Test this phone")
    take(b"No picture")
    expect(phone.page.locator(".self-test .bad")).to_contain_text("not a photo that this phone can open")
    take(camera_app_photo(next(iter(PACK.targets))))
    phone.sees("26 mm")
    assert accessibility_faults(phone.page) == text_faults(phone.page) == []
    report = copied(4)
    assert report.startswith(f"gaze: {VERSION}, http, en, 360x640\nMozilla/")
    assert '"equivalent_mm":26' in report

    phone.go_live()
    phone.page.route("**/icon.svg", lambda route: route.abort())
    phone.tap("Test this phone")
    phone.sees("The table does not answer")
    report = copied(3)
    assert 'connection: {"good":false' in report
    assert 'camera: {"good":true,"way":"live","width":640' in report


def test_a_page_whose_first_request_fails_starts_and_keeps_the_code_over_https(new_phone):
    fail_once = "const real = fetch; fetch = () => ((fetch = real), Promise.reject(new TypeError()))"
    phone = new_phone(script=fail_once)
    phone.join()
    scanned = phone.page.url
    phone.go_live()
    phone.page.goto(scanned)  # Which leads back to the seat.
    phone.tap("Leave the table")
    phone.join()


LONGEST = Label(
    "fr",
    caption=f"{MARKUP} 猫 مرحبا Peint de mémoire le dernier jour de classe. ".ljust(150, "W").ljust(300, "."),
    credit="Musée ".ljust(120, "x"),
)
THEIRS = "WWW|The zoo|Musée x|Grand-mère|Бабушка"


@cache
def phone_screens(language="en"):
    """The gallery's, less those for hardware that a phone has not got, and those that are alike on one."""
    *_, last = PACK.targets.values()
    pack = replace(PACK, targets={**PACK.targets, last.id: msgspec.structs.replace(last, labels=(LONGEST,))})
    screens = {name: screen for group in examples(pack).values() for name, screen in group.items()}
    pages = {
        msgspec.json.encode(PhoneScreen(screen, pack, load_language(language)).page).decode(): name
        for name, screen in reversed(screens.items())
        if isinstance(screen, model.PlayerScreen)
    }
    late = load_language(language)(TOO_LATE)
    return [(name, page) for page, name in pages.items()] + [
        (f"{name}-late", json.dumps(json.loads(page) | {"too_late": late}))
        for page, name in pages.items()
        if name == "round-result"
    ]


# Hands the test the page's stream, so that it can be shown screens that would take a whole game to reach.
OWN_STREAM = (
    "EventSource = class { constructor() { window.stream = this; } addEventListener() {} close() {} }"
)
SPY = """window.pitches = [], window.shakes = [];
    const { start } = OscillatorNode.prototype;
    OscillatorNode.prototype.start = function (at) {
        pitches.push(this.frequency.value), start.call(this, at);
    };
    navigator.vibrate = (pattern) => shakes.push(pattern);"""
CARRIED = "fetch('/api/carry', {method: 'POST', headers: {'X-Gaze': 1}}).then(answer => answer.json())"
SIZES = [{"width": x, "height": y} for x, y in ((320, 568), (360, 640), (844, 390), (568, 320))]
FAULTS = Path(__file__).with_name("layout_faults.js").read_text().removesuffix(";\n")


# All in one call, since a call takes longer than a screen does.
EVERY_FAULT = f"""([screens, theirs]) => screens.flatMap(([name, page]) =>
    [...({FAULTS}\n)(page), ...({TEXT_FAULTS}\n)(theirs)].map((fault) => `${{name}}: ${{fault}}`))"""


def with_own_stream(new_phone, **options):
    phone = new_phone(script=OWN_STREAM, reduced_motion="reduce", **options)
    phone.page.locator(".welcome .main").tap()
    phone.page.wait_for_function("() => window.stream")
    return phone


@pytest.mark.parametrize("language", offered())
def test_every_screen_fits_upright_and_sideways_with_buttons_for_a_thumb(new_phone, language):
    phone = new_phone(script=OWN_STREAM, reduced_motion="reduce", permissions=["camera"], locale=language)
    faults, screens = [], phone_screens(language)
    assert len(screens) > 50
    expect(phone.page.locator(".welcome")).to_be_visible()
    for size in SIZES:
        phone.page.set_viewport_size(size)
        faults += text_faults(phone.page)
    phone.page.locator(".welcome .main").tap()
    for way in ("app", "live"):
        phone.page.wait_for_function("() => window.stream")
        if way == "live":
            phone.page.goto(phone.page.evaluate(CARRIED)["url"])
            phone.page.wait_for_function("() => window.stream")
            screens = [
                (name, page) for name, page in screens if json.loads(page)["kind"] in ("search", "walk")
            ]
        for size in SIZES:
            phone.page.set_viewport_size(size)
            where = f"{language}-{size['width']}-{way}"
            faults += [f"{where}-{fault}" for fault in phone.page.evaluate(EVERY_FAULT, [screens, THEIRS])]
            for name, page in screens if PICTURES and re.search(PICTURES_OF, where) else ():
                phone.page.evaluate(FAULTS, page)
                phone.snap(f"{where}-{name}")
    assert not faults, "\n".join(faults)


def test_a_phone_follows_its_browser_until_its_player_chooses(new_phone, host):
    french, japanese = new_phone(host.url[:-1] + "0", locale="fr-CA"), new_phone(locale="ja-JP")
    french.tap("Rejoindre la table")
    french.sees("Ce code est faux")
    french.page.get_by_label("Le code").fill(host.url.partition("=")[2])
    french.tap("Rejoindre la table")
    french.tap("Jouer")
    japanese.join("Ugo")
    japanese.page.get_by_label("Language").select_option(label="Deutsch")
    japanese.tap("Spielen")
    japanese.tap("So geht’s")
    japanese.page.reload()
    japanese.tap("Überspringen")
    japanese.sees("Ugo (du)")
    french.sees("Pas encore prêt")
    assert [one.page.locator("html").get_attribute("lang") for one in (french, japanese)] == ["fr", "de"]
    for phone, leave in ((french, "Quitter le salon"), (japanese, "Raum verlassen")):
        phone.tap(leave)
        expect(phone.page.locator(".notice")).to_be_visible()
        phone.tap(leave)


def test_a_caption_stays_text_and_the_result_shows_each_find_with_its_finder(new_phone):
    phone, screens = with_own_stream(new_phone), dict(phone_screens())
    for name in ("found-captioned", "offer-after-caption", "reading", "result-with-finds"):
        phone.page.evaluate(FAULTS, screens[name])
        expect(phone.page.locator(".told[lang=fr]").first).to_have_text(LONGEST.caption)
    expect(phone.page.locator(".find .by")).to_contain_text(
        ["Red"] * 2 + ["Bleu"] * 2 + ["Yellow"] + ["Green"] * 3
    )
    assert accessibility_faults(phone.page) == []


def test_a_phone_plays_each_cue_once_ticks_vibrates_and_can_be_muted(new_phone, host, camera):
    def made(what):
        return phone.page.evaluate(f"{what}.splice(0)")

    def tune(*cues):
        return [hz for cue in cues for hz, _ in NOTES[cue] if hz]

    def misses():
        made("shakes")
        phone.tap("Take the photo")
        phone.page.wait_for_function("() => shakes.length == 2")
        expect(phone.page.get_by_role("button", name="Take the photo")).to_be_enabled()
        return made("pitches")

    phone = new_phone(script=SPY, permissions=["camera"])
    phone.join()
    phone.go_live()
    phone.tap("Play alone")
    camera.look(phone.hunts(), 13)
    phone.page.wait_for_function(f"() => pitches.filter((hz) => hz == {TICK[0][0]}).length > 1")
    assert [hz for hz in misses() if hz != TICK[0][0]] == tune(Cue.START, Cue.SHUTTER, Cue.MISS)

    phone.tap("Sound")
    made("pitches")
    assert misses() == []
    phone.tap("Sound")
    host.operator().post("/api/sound", {"allowed": False})
    misses()
    assert misses() == []
    host.operator().post("/api/sound", {"allowed": True})


def test_each_kind_of_screen_passes_axe(new_phone):
    phone = new_phone(script=OWN_STREAM, reduced_motion="reduce")
    phone.sees("Join the table")
    faults = {"welcome": accessibility_faults(phone.page)}
    phone.tap("Join the table")
    phone.page.wait_for_function("() => window.stream")
    for kind, page in {json.loads(page)["kind"]: page for _, page in phone_screens()}.items():
        phone.page.evaluate(FAULTS, page)
        faults[kind] = accessibility_faults(phone.page)
    assert {kind: found for kind, found in faults.items() if found} == {}
