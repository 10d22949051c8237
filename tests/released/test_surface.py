"""What the manual shows is still there, and the guard can tell when it is not."""

import argparse
import io
import math
import pkgutil
import shutil

import numpy as np
import pytest
from PIL import Image

from cli.main import build_parser
from device.hardware import Frame
from formats.pack import DEFAULT_PACK, read_pack
from tests.released.surface import CHECKOUT, PROMISED, broken, commands, samples, surface


def test_all_that_was_promised_is_still_there():
    assert broken(PROMISED, surface()) == []


def command(parser, name):
    return next(a for a in parser._actions if isinstance(a, argparse._SubParsersAction)).choices[name]


def flag(parser, name, option):
    return command(parser, name)._option_string_actions[option]


def broken_commands(parser):
    return broken([fact for fact in PROMISED if fact.startswith("gaze ")], commands(parser, "gaze"))


@pytest.mark.parametrize(
    ("name", "option", "change", "lost"),
    [
        ("play", "--port", {"default": 9000}, "gaze play --port defaults to 8642"),
        ("play", "--seed", {"option_strings": ["--luck"]}, "gaze play --seed VALUE"),
        ("play", "--seed", {"required": True}, "gaze play needs ()"),
        ("judge", "--strictness", {"choices": ["normal", "strict"]}, "gaze judge --strictness relaxed"),
    ],
)
def test_a_changed_flag_is_a_break(name, option, change, lost):
    parser = build_parser()
    vars(flag(parser, name, option)).update(change)
    assert lost in broken_commands(parser)


def test_a_new_flag_choice_or_optional_argument_is_no_break():
    parser = build_parser()
    command(parser, "play").add_argument("--confetti", default=3)
    command(parser, "judge").add_argument("more", nargs="?")
    flag(parser, "judge", "--strictness").choices.append("harsh")
    flag(parser, "hub", "--data").required = False
    assert broken_commands(parser) == []


def test_a_lost_or_edited_sample_is_a_break(tmp_path):
    folder = "tests/hub/samples"
    shutil.copytree(CHECKOUT / folder, tmp_path / folder)
    (tmp_path / folder / "games-1.db").unlink()
    (tmp_path / folder / "pairings-1.json").write_text("{}")
    lost = broken([fact for fact in PROMISED if fact.startswith(folder)], samples(tmp_path))
    assert [fact.split()[0] for fact in lost] == [f"{folder}/games-1.db", f"{folder}/pairings-1.json"]


def test_the_program_that_the_manual_shows_runs(tmp_path):
    """This is the manual's program as it was released. Add to it, but change none of it."""
    from device.infer import Matcher, Tracker, sharpest

    pack = read_pack(DEFAULT_PACK)
    target = pack.targets["cat"]
    pixels = np.asarray(Image.open(io.BytesIO(pack.reference("cat"))).convert("RGB"))
    frames = [Frame(pixels, hfov_deg=math.degrees(2 * math.atan(pixels.shape[1] / 2 / target.camera.fx)))]

    matcher = Matcher(pack, cache=tmp_path)
    matcher.prepare("cat")
    assert matcher.judge(sharpest(frames), "cat").accepted
    for hint in (matcher.hint(frames[-1], "cat"), matcher.hint(frames[0], "cat", tracker=Tracker())):
        assert hint.warmth > 0.8
        assert hint.miss is None


@pytest.mark.parametrize("name", ["device.runtime.service.UnitService", "studio.scene.Renderer"])
def test_a_class_that_the_manual_names_is_there(name):
    assert callable(pkgutil.resolve_name(name))
