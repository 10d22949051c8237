"""The protocol on the wire. A message that no longer says what the sample does needs a new version."""

import json
from pathlib import Path
from typing import get_args

import pytest

from formats import messages
from formats.game import Colour, Difficulty, Miss, Strictness
from formats.messages import MAX_MESSAGE_BYTES, BadMessage, Command, decode, encode
from formats.switches import Switches

LINES = (Path(__file__).parent / "samples/protocol-2.txt").read_text(encoding="utf-8").splitlines()
SAMPLE = [(getattr(messages, kind), text.encode()) for kind, text in (line.split(" ", 1) for line in LINES)]


def holds(new, old):
    if isinstance(old, dict):
        return all(key in new and holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


def test_every_released_message_is_read_and_written_with_all_that_it_said():
    for kind, payload in SAMPLE:
        said = json.loads(payload)
        if kind is messages.View:
            said["switches"] = {key: said.pop(key) for key in Switches.__struct_fields__ if key in said}
        assert holds(json.loads(encode(decode(json.dumps(said).encode(), kind))), said), payload


def test_the_sample_has_every_action_and_every_stage():
    decoded = [decode(payload, kind) for kind, payload in SAMPLE]
    parts = {type(getattr(message, "action", None) or getattr(message, "stage", None)) for message in decoded}
    assert parts >= {*get_args(messages.Action), *get_args(messages.Stage)}


@pytest.mark.parametrize(
    ("kind", "codes"),
    [
        (Difficulty, "easy medium hard"),
        (Strictness, "relaxed normal strict"),
        (Colour, "red blue yellow green orange purple pink white"),
        (
            Miss,
            "not_found almost too_dark too_bright blurred covered "
            "too_near too_far not_level off_centre flat_copy zoomed",
        ),
        (messages.Outcome, "done stale too_soon too_late not_ready room_full hub_full forbidden paused"),
        (messages.CameraState, "ok starting fault"),
        (messages.Trouble, "cannot_save"),
    ],
)
def test_the_codes_that_the_manual_shows_are_kept(kind, codes):
    assert set(kind) >= set(codes.split())


def test_a_key_from_a_later_release_is_ignored():
    later = b'{"id": "c1", "mood": "keen", "action": {"type": "create", "theme": 3}}'
    assert decode(later, Command) == Command("c1", messages.Create())


@pytest.mark.parametrize(
    ("payload", "cause"),
    [
        (b'{"id": "c1", "action": {"type": "cheat"}}', "cheat"),
        (b'{"id": "a/b", "action": {"type": "create"}}', r"\$\.id"),
        (b'{"id": "c1", "action": {"type": "shot", "hunt": "h1"}}', "miss"),
        (b" " * (MAX_MESSAGE_BYTES + 1), "over the limit"),
    ],
    ids=["unknown action", "bad token", "no verdict", "oversized"],
)
def test_a_bad_message_is_refused_with_its_cause(payload, cause):
    with pytest.raises(BadMessage, match=cause):
        decode(payload, Command)
