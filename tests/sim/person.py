"""Somebody at the page, with a mouse or a finger, who knows nothing but what it shows."""

import contextlib
import math
import re

from playwright.sync_api import expect

from sim.window import Window
from studio.scene import Pose
from tests.support.command import GAZE, running
from tests.support.page_clock import a_moment_passes
from tests.support.servers import wait_for

DRAG_DEG = 80
PATIENCE_MS = 60_000
WAYS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}
GESTURE = """() => {
    const part = document.querySelector(".swipe, .ring, .beckons"), box = part?.getBoundingClientRect();
    return part && [[...part.classList], box.x + box.width / 2, box.y + box.height / 2, part.ariaLabel];
}"""


@contextlib.contextmanager
def table(*arguments):
    with running(*GAZE, "play", "--port", 0, *arguments) as process:
        stream = process.stderr if "--json" in arguments else process.stdout
        greeting = stream.readline()
        assert greeting.startswith("Play at"), greeting + process.stderr.read()
        yield process, re.search(r"http\S+", greeting)[0]


@contextlib.contextmanager
def visit(browser, address, size=(800, 600), **options):
    """Fails on any error in the page, and on any request that leaves the table."""
    with browser.new_context(viewport={"width": size[0], "height": size[1]}, **options) as context:
        page, troubles = context.new_page(), []
        context.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", lambda error: troubles.append(error))
        page.on("request", lambda sent: sent.url.startswith(address) or troubles.append(sent.url))
        page.goto(address)
        yield Person(page, options.get("has_touch", False))
        assert not troubles


class Person:
    def __init__(self, page, by_touch=False):
        self.page = page
        self.view = page.locator("#view")
        self.screen = page.context.new_cdp_session(page) if by_touch else None

    def sees(self, pattern, within="#screen"):
        expect(self.page.locator(within)).to_contain_text(re.compile(pattern), timeout=PATIENCE_MS)
        return self.page.locator(within).text_content()

    def reads(self, pattern):
        """On the Pi unit's panel."""
        return self.sees(pattern, ".followed .reading")

    def taps(self, button):
        """By its name, or a locator."""
        if isinstance(button, str):
            name = re.compile(button)
            button = self.page.get_by_role("button", name=name).or_(
                self.page.get_by_role("checkbox", name=name)
            )
        expect(button.first).to_be_enabled(timeout=PATIENCE_MS)
        a_moment_passes(self.page)
        button.first.tap() if self.screen else button.first.click()

    def taps_at(self, x, y):
        self.page.touchscreen.tap(x, y) if self.screen else self.page.mouse.click(x, y)

    def drags(self, right_px, down_px):
        box = self.view.bounding_box()
        x, y = box["width"] / 2, box["height"] / 2
        if self.screen:
            return self.swipes([(x, y)], [(x + right_px, y + down_px)])
        self.page.mouse.move(x, y)
        self.page.mouse.down()
        self.page.mouse.move(x + right_px, y + down_px)
        return self.page.mouse.up()

    def swipes(self, starts, ends):
        for kind, places in {"touchStart": starts, "touchMove": ends, "touchEnd": []}.items():
            points = [{"x": x, "y": y, "id": finger} for finger, (x, y) in enumerate(places)]
            self.screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    @property
    def pose(self):
        points = wait_for(lambda: self.view.evaluate("view => view.dataset.eye && {...view.dataset}"))
        return Pose(*(tuple(map(float, points[key].split(","))) for key in ("eye", "lookAt")))

    def moves(self, action, *arguments):
        before = self.pose
        action(*arguments)
        wait_for(lambda: self.pose != before, what=f"the view to move from {before}, at {arguments}")

    def joins(self):
        for name in ("^Play(?! as| alone)", "I’m ready"):
            self.taps(name)

    def stops(self, label="Stop playing"):
        self.taps(label)
        expect(self.page.locator(".notice")).to_be_visible(timeout=PATIENCE_MS)
        self.taps(label)

    def chooses_easy(self):
        """Returns the picture's name."""
        self.taps(self.page.locator(".choice"))
        return re.search(r"Find: (.+?),", self.sees("Find: "))[1]

    def shoots(self):
        """Once the unit's own camera has caught up with the page's."""
        hot = re.compile(r"--warmth: (0.875|1);")
        expect(self.page.locator(".warmth")).to_have_attribute("style", hot, timeout=PATIENCE_MS)
        self.taps("Take the photo")
        self.sees("Found it|Pick a picture|win")

    def follows_the_guide(self):
        """Copies each gesture that is shown, up to the photo. Returns their kinds."""
        shown, stride_px, last = [], 0, None
        for _ in range(60):
            classes, x, y, label = wait_for(lambda: self.page.evaluate(GESTURE), what="a gesture")
            shown.append(label or classes[0])
            if "shutter" in classes:
                return shown
            if way := next((WAYS[name] for name in classes if name in WAYS), None):
                overshot = last is not None and way == (-last[0], -last[1])
                box = self.view.bounding_box()
                longest_px = 0.3 * min(box["width"], box["height"])
                stride_px = max(10, stride_px / 2) if overshot else stride_px or longest_px
                self.moves(self.drags, way[0] * stride_px, way[1] * stride_px)
                last = way
            else:
                self.moves(self.taps_at, x, y)
        raise AssertionError(f"the guide leads nowhere: {shown}")

    def walks_to(self, viewpoint):
        """As one who knows the board, with a mouse."""
        box = self.view.bounding_box()
        window, px_per_deg = (
            Window((box["width"], box["height"])),
            min(box["width"], box["height"]) / DRAG_DEG,
        )
        for _ in range(40):
            pose = self.pose
            there = Pose(viewpoint.eye_mm, pose.look_at_mm)
            around_deg = (there.bearing_deg - pose.bearing_deg + 180) % 360 - 180
            rise_deg, away = there.down_deg - pose.down_deg, math.log(there.distance_mm / pose.distance_mm)
            if math.hypot(around_deg, rise_deg) > 1.2:
                if pose.distance_mm < 550 and abs(around_deg) > 10:  # So as not to bump into a solid.
                    self.wheels(0.5)
                else:
                    self.moves(
                        self.drags, *(max(-35, min(35, d)) * px_per_deg for d in (around_deg, -rise_deg))
                    )
            elif abs(away) > 0.03:
                self.wheels(away)
            elif Pose(viewpoint.look_at_mm, pose.eye_mm).angle_to(pose.look_at_mm) > 3:
                x, y = (min(0.8, max(0.2, at)) for at in window.place(pose, viewpoint.look_at_mm))
                self.moves(self.taps_at, x * box["width"], y * box["height"])
            else:
                return
        raise AssertionError(f"could not get from {self.pose} to {viewpoint}")

    def wheels(self, away):
        self.view.hover()
        self.moves(self.page.mouse.wheel, 0, 1000 * away)
