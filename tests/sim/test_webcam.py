"""`gaze play --camera`, with a rendered board in front of a stand-in for the webcam."""

import re
import sys

import cv2

from formats.pack import DEFAULT_PACK, read_pack
from studio.scene import Renderer, Scene
from tests.sim.person import Person
from tests.support.command import running

WITH_A_WEBCAM = """
import sys, time, cv2, cli.main

class Webcam:
    def __init__(self, number):
        assert number == 3
    def read(self):
        time.sleep(0.1)
        return True, cv2.imread(sys.argv[1])
    isOpened = set = release = lambda *_: True

cv2.VideoCapture = Webcam
sys.exit(cli.main.main(["play", "--camera", "3", "--port", "0"]))
"""


def test_a_printed_board_is_played_alone_through_a_webcam(browser, tmp_path):
    pack, in_front_of_the_lens = read_pack(DEFAULT_PACK), tmp_path / "view.bmp"
    scene = Scene.from_pack(pack)

    def hold_up(pose):
        cv2.imwrite(str(tmp_path / "next.bmp"), Renderer(scene).render(pose, hfov_deg=68))
        (tmp_path / "next.bmp").replace(in_front_of_the_lens)

    hold_up(next(iter(scene.viewpoints.values())).orbited(40))
    with (
        running(sys.executable, "-c", WITH_A_WEBCAM, in_front_of_the_lens) as process,
        browser.new_page() as page,
    ):
        page.goto(re.search(r"http\S+", process.stdout.readline())[0])
        person = Person(page)
        name = person.chooses_easy()
        hold_up(next(scene.viewpoints[target.id] for target in pack.targets.values() if target.name == name))
        person.sees("Hot!")
        assert not page.locator("#map").is_visible()
        assert not page.locator(".strides, dialog a").count()
        page.keyboard.press("Space")
        person.sees("Found it|Pick a picture")
