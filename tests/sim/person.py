"""Somebody at the page, with a mouse and a keyboard, who knows where the viewpoints are."""

import math
import re

from playwright.sync_api import expect

from studio.scene import UNIT_SIZE_PX, Pose
from tests.support.servers import wait_for

DRAG_DEG = 110
PATIENCE_MS = 90_000


class Person:
    def __init__(self, page):
        self.page = page
        self.reading = page.locator(".followed .reading")
        self.view = page.locator("#view")

    def sees(self, pattern):
        expect(self.reading).to_contain_text(re.compile(pattern), timeout=PATIENCE_MS)
        return self.reading.text_content()

    def presses(self, key, until):
        """Again if need be, as anyone would: a screen that has only just come up ignores its keys."""
        for _ in range(30):
            self.page.keyboard.press(key)
            try:
                expect(self.reading).to_contain_text(re.compile(until), timeout=3000)
                return self.reading.text_content()
            except AssertionError:
                continue
        raise AssertionError(f"{key} does not lead to {until!r}: {self.reading.text_content()}")

    def chooses_easy(self):
        self.sees("Choose")
        self.presses("Enter", until="^(?!.*Choose)")
        return self.sees("Find: .*Photo")

    @property
    def pose(self):
        points = wait_for(lambda: self.view.evaluate("view => view.dataset.eye && {...view.dataset}"))
        return Pose(*(tuple(map(float, points[key].split(","))) for key in ("eye", "lookAt")))

    def moves(self, action):
        before = self.pose
        action()
        wait_for(lambda: self.pose != before, what="the view to move")

    def walks_to(self, viewpoint):
        for _ in range(40):
            pose = self.pose
            there = Pose(viewpoint.eye_mm, pose.look_at_mm)
            around_deg = (there.bearing_deg - pose.bearing_deg + 180) % 360 - 180
            rise_deg, away = there.down_deg - pose.down_deg, math.log(there.distance_mm / pose.distance_mm)
            aim_off_deg = Pose(viewpoint.look_at_mm, pose.eye_mm).angle_to(pose.look_at_mm)
            if math.hypot(around_deg, rise_deg) > 1.2:
                # Round the table at a distance, so as not to bump into a solid.
                far = pose.distance_mm > 550 or abs(around_deg) < 10
                self.drags(around_deg, rise_deg) if far else self.wheels(0.5)
            elif abs(away) > 0.03:
                self.wheels(away)
            elif aim_off_deg > 3:
                self.clicks_towards(viewpoint.look_at_mm)
            else:
                return
        raise AssertionError(f"could not get from {self.pose} to {viewpoint}")

    def drags(self, around_deg, rise_deg):
        box, mouse = self.view.bounding_box(), self.page.mouse
        x, y, px_per_deg = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, box["width"] / DRAG_DEG
        right, down = (max(-35, min(35, degrees)) * px_per_deg for degrees in (-around_deg, rise_deg))
        mouse.move(x - right / 2, y - down / 2)
        mouse.down()
        self.moves(lambda: mouse.move(x + right / 2, y + down / 2))
        mouse.up()

    def wheels(self, away):
        self.view.hover()
        self.moves(lambda: self.page.mouse.wheel(0, 1000 * away))

    def clicks_towards(self, spot_mm):
        box, pixel = self.view.bounding_box(), self.pose.project(spot_mm)
        across, down = (min(0.95, max(0.05, at / size)) for at, size in zip(pixel, UNIT_SIZE_PX, strict=True))
        self.moves(
            lambda: self.page.mouse.click(box["x"] + across * box["width"], box["y"] + down * box["height"])
        )
