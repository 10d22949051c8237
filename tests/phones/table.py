"""`gaze host` as a process, and photos of the default board."""

import contextlib
import io
import re
from collections import defaultdict
from functools import cache
from itertools import count
from pathlib import Path

import cv2
from PIL import ExifTags, Image

from formats.pack import DEFAULT_PACK, read_pack
from studio.scene import Renderer, Scene
from tests.hub.venue import Browser
from tests.support.command import GAZE, running
from tests.support.ports import TO_HTTPS, reserved_port

SAMPLES = Path(__file__).with_name("samples")
PACK = read_pack(DEFAULT_PACK)
BY_NAME = {target.name: target.id for target in PACK.targets.values()}
_shots = defaultdict(count)


@cache
def scene_and_renderer():
    scene = Scene.from_pack(PACK)
    return scene, Renderer(scene)


def view(target, off_deg=1, size=(640, 480)):
    """Through a phone's lens, which is not a unit's: 68 degrees along the longer side.

    No hand aims twice alike, so each view of a target is a little further along a spiral.
    """
    scene, renderer = scene_and_renderer()
    hfov_deg = 68 if size[0] > size[1] else 53.7
    shot = next(_shots[target]) % 50
    pose = scene.viewpoints[target].orbited(off_deg, 20).turned(0.2 * shot**0.5, 137.5 * shot)
    return renderer.render(pose, size, hfov_deg)


def jpeg(target, off_deg=1):
    return cv2.imencode(".jpg", view(target, off_deg))[1].tobytes()


def camera_app_photo(target, off_deg=1):
    """12 megapixels of an upright phone: stored on its side, with a tag that says so."""
    upright = cv2.resize(view(target, off_deg, (750, 1000)), (3000, 4000))
    exif, file = Image.Exif(), io.BytesIO()
    exif[ExifTags.Base.Orientation] = 6
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.FocalLengthIn35mmFilm] = 26
    stored = cv2.cvtColor(cv2.rotate(upright, cv2.ROTATE_90_COUNTERCLOCKWISE), cv2.COLOR_BGR2RGB)
    Image.fromarray(stored).save(file, "JPEG", exif=exif, quality=90)
    return file.getvalue()


class Host:
    def __init__(self, data, *flags):
        self.port = reserved_port(1, 2, 2 + TO_HTTPS)
        self._command = [*GAZE, "host", "--address", "127.0.0.1", "--port", self.port, "--data", data, *flags]
        self._running = contextlib.ExitStack()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()

    def start(self):
        self.process = self._running.enter_context(running(*self._command, "--no-browser", stderr=None))
        self.said = ""
        while "Join: " not in self.said:
            line = self.process.stdout.readline()
            assert line, f"gaze host has ended: {self.said}"
            self.said += line
        self.url, self.scoreboard, self._password = (
            re.search(rf"{label}: (\S+)", self.said)[1] for label in ("Join", "Scoreboard", "Password")
        )

    def kill(self):
        self._running.close()

    def operator(self):
        browser = Browser(self.port + 2)
        assert browser.sign_in(self._password).status == 200
        return browser
