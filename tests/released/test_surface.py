"""Commands, flags, routes and Python names: what was promised is there, and the guard can tell."""

import argparse
import enum

import pytest

from cli.main import build_parser
from formats import game, pack
from tests.released import outputs
from tests.released.record import HERE, unrecorded
from tests.released.surface import broken, commands, python, surface

RELEASES = sorted(HERE.glob("*.txt"))
FIRST = (HERE / "1.0.0.txt").read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize("release", RELEASES, ids=lambda file: file.stem)
def test_all_that_a_release_promised_is_still_there(release):
    assert broken(release.read_text(encoding="utf-8").splitlines(), surface()) == []


def command(parser, name):
    return next(a for a in parser._actions if isinstance(a, argparse._SubParsersAction)).choices[name]


def flag(parser, name, option):
    return command(parser, name)._option_string_actions[option]


def broken_commands(parser):
    return broken([fact for fact in FIRST if fact.startswith("gaze ")], commands(parser, "gaze"))


@pytest.mark.parametrize(
    ("name", "option", "change", "lost"),
    [
        ("play", "--port", {"default": 9000}, "gaze play --port defaults to 8642"),
        ("play", "--bots", {"help": "default: 3, or 4"}, "gaze play --bots has 2 as default 1 in its help"),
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


def broken_python(name):
    return broken([fact for fact in FIRST if fact.startswith(name)], python([name]))


@pytest.mark.parametrize(
    ("function", "lost"),
    [
        (lambda path, *, scene=True, strict=False: None, []),
        (lambda path=None, scene=True: None, []),
        (lambda path, *, scene=False: None, ["defaults scene to True"]),
        (lambda path, strict, *, scene=True: None, ["needs (path)"]),
        (lambda strict=False, path=None, *, scene=True: None, ["takes path as argument 1"]),
    ],
)
def test_a_function_must_take_every_call_that_it_took(monkeypatch, function, lost):
    monkeypatch.setattr(pack, "read_pack", function)
    assert broken_python("formats.pack.read_pack") == [f"formats.pack.read_pack {fact}" for fact in lost]


def test_an_enumeration_may_grow_but_keeps_its_values(monkeypatch):
    values = {level.name: level.value for level in game.Strictness} | {"HARSH": "harsh", "STRICT": "severe"}
    monkeypatch.setattr(game, "Strictness", enum.StrEnum("Strictness", values))
    assert broken_python("formats.game.Strictness") == ["formats.game.Strictness.STRICT is 'strict'"]


def test_the_points_keep_their_values(monkeypatch):
    monkeypatch.setattr(game, "POINTS", {**game.POINTS, game.Difficulty.HARD: 8})
    assert broken_python("formats.game.POINTS") == ["formats.game.POINTS['hard'] is 7"]


def test_recording_names_each_route_and_output_that_it_would_miss():
    facts = [
        "GET /old",
        "GET /new",
        "POST /refused",
        "gaze play --json",
        "gaze new --json",
        "gaze new --out VALUE",
    ]
    steps = [
        {"route": "GET /old", "reply": {"status": 200}},
        {"route": "POST /refused", "reply": {"status": 400}},
    ]
    gaps = [" ".join(gap.split()[:2]) for gap in unrecorded(facts, steps, outputs.RUNS)]
    assert gaps == ["GET /new", "POST /refused", "gaze new"]
