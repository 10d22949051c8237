"""Small valid packs, for tests that need a board but never judge a photo."""

import io

from msgspec.structs import replace
from PIL import Image

from formats.game import Difficulty
from formats.pack import Intrinsics, Region, Target, encode_pack


def png(size=(64, 48), colour="teal"):
    buffer = io.BytesIO()
    Image.new("RGB", size, colour).save(buffer, "PNG")
    return buffer.getvalue()


def small_target(target_id, difficulty=Difficulty.EASY):
    camera, region = Intrinsics(53, 53, 31.5, 23.5), Region(22, 14, 20, 20)
    return Target(target_id, target_id.title(), difficulty, "picture.png", "reference.png", camera, region)


def small_pack(easy=6, medium=6, hard=6, name="Small board", labels=()):
    """The bytes of a pack whose targets are called easy1, easy2, ... medium1, ... hard1, ..."""
    counts = {Difficulty.EASY: easy, Difficulty.MEDIUM: medium, Difficulty.HARD: hard}
    targets = [small_target(f"{kind}{n + 1}", kind) for kind, count in counts.items() for n in range(count)]
    targets = [replace(target, labels=labels) for target in targets]
    return encode_pack(name, targets, {"picture.png": png((48, 48), "orange"), "reference.png": png()})
