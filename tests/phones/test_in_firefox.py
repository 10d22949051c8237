"""Debian's Firefox plays both ways, by WebDriver BiDi: it has no driver, and Playwright needs its own."""

import base64
import json
from contextlib import closing
from pathlib import Path

import pytest
import websocket

from formats.game import FINDS_TO_END
from tests.phones.table import BY_NAME, Host, camera_app_photo
from tests.phones.test_in_chromium import KEEPS_AWAKE, NAME, PICTURES
from tests.support.command import running
from tests.support.page_clock import A_SECOND_ON
from tests.support.ports import reserved_port
from tests.support.servers import is_listening, program, wait_for

pytestmark = pytest.mark.soak

PREFERENCES = {
    "network.dns.disabled": True,  # So that Firefox calls nobody.
    "network.dns.localDomains": NAME,
    "network.proxy.type": 0,
    "media.navigator.streams.fake": True,  # A plain colour, which can only miss.
    "media.navigator.permission.disabled": True,
}
BUTTON = """(label) => [...document.querySelectorAll("button:not([aria-disabled])")].findLast((one) =>
    one.checkVisibility() && (one.ariaLabel ?? one.innerText).includes(label))"""


@pytest.fixture
def firefox(tmp_path):
    """Yields a function that gives it a command."""

    def order(method, **params):
        line.send(json.dumps({"id": 1, "method": method, "params": params}))
        answer = json.loads(line.recv())
        assert answer["type"] == "success", answer
        return answer["result"]

    port, profile = reserved_port(), tmp_path / "profile"
    profile.mkdir()
    lines = (f'user_pref("{name}", {json.dumps(value)});\n' for name, value in PREFERENCES.items())
    (profile / "user.js").write_text("".join(lines))
    flags = ["--headless", "--profile", profile, "--remote-debugging-port", port]
    with running(program("firefox-esr"), *flags, stdout=None, stderr=None):
        wait_for(lambda: is_listening(port), what="Firefox")
        url = f"ws://127.0.0.1:{port}/session"
        with closing(websocket.create_connection(url, timeout=120, suppress_origin=True)) as line:
            order("session.new", capabilities={"alwaysMatch": {"acceptInsecureCerts": True}})
            yield order


class Phone:
    """A window with cookies of its own."""

    def __init__(self, firefox, url, photo):
        self._firefox, self._photo = firefox, photo
        window = firefox("browsingContext.create", type="window", **firefox("browser.createUserContext"))
        self._window = {"context": window["context"]}
        self.order("browsingContext.setViewport", viewport={"width": 360, "height": 640})
        self.order("browsingContext.navigate", url=url, wait="complete")

    def order(self, method, **params):
        return self._firefox(method, **self._window, **params)

    def until(self, function, *arguments):
        """What that function returns in the page, once it is anything."""

        def call():
            expression = f"({function})(...{json.dumps(arguments)}) || null"
            done = self._firefox(
                "script.evaluate", expression=expression, target=self._window, awaitPromise=False
            )
            return done.get("result", {}).get("value") and done["result"]

        return wait_for(call, what=f"{function} of {arguments}")

    def sees(self, text):
        self.until("(text) => document.body.innerText.includes(text)", text)

    def tap(self, label):
        self.until(A_SECOND_ON)
        self.until(f"(label) => ({BUTTON})(label).scrollIntoView({{block: 'nearest'}}) || true", label)
        button = {"type": "element", "element": {"sharedId": self.until(BUTTON, label)["sharedId"]}}
        press = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        moves = [{"type": "pointerMove", "x": 0, "y": 0, "origin": button}, *press]
        self.order("input.performActions", actions=[{"type": "pointer", "id": "thumb", "actions": moves}])

    def hunts(self):
        return BY_NAME[self.until("() => document.querySelector('.wanted b').innerText")["value"]]

    def upload(self, off_deg):
        """The shutter opens no dialog, and the input is filled here."""
        self._photo.write_bytes(camera_app_photo(self.hunts(), off_deg))
        field = self.until("() => Object.assign(photo, {onclick: (event) => event.preventDefault()})")
        self.tap("Take the photo")
        self.order("input.setFiles", element={"sharedId": field["sharedId"]}, files=[str(self._photo)])

    def snap(self, name):
        if PICTURES:
            picture = base64.b64decode(self.order("browsingContext.captureScreenshot")["data"])
            (Path(PICTURES) / f"firefox-{name}.png").write_bytes(picture)


def test_firefox_plays_a_whole_race_with_the_camera_app_against_a_live_viewfinder(firefox, tmp_path):
    with Host(tmp_path / "host") as host:
        app, live = (Phone(firefox, host.url.replace("127.0.0.1", NAME), tmp_path / "IMG.jpg") for _ in "ab")
        for phone in (app, live):
            phone.tap("Join the table")
        app.until(KEEPS_AWAKE)
        app.tap("Test this phone")
        app.sees("The table answers")
        app.tap("Copy the report")
        app.sees("Copied.")
        app.snap("self-test")
        app.tap("Close")
        live.tap("Live viewfinder")
        live.tap("Go on")
        live.sees("You see the board and your picture together")
        for label in ("friends", "I’m ready"):
            app.tap(label)
        for label in ("With ", "I’m ready", "Start!", "Easy"):
            live.tap(label)

        for find in range(FINDS_TO_END):
            app.tap("Medium")
            if not find:
                live.until("() => document.querySelector('video').videoWidth")
                live.tap("Take the photo")
                live.until("() => document.querySelector('.miss')")
                live.snap("live")
                app.upload(13)
                app.sees("Almost!")
                app.snap("miss")
                app.order("browsingContext.reload", wait="complete")
            app.upload(1)
            app.sees("+4")
        app.sees("You win!")
        live.sees("wins!")
        app.snap("result")
        app.tap("Your card")
        app.until("() => document.querySelector('img.keepsake').naturalWidth === 1080")
