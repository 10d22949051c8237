"""Sees the whole of a designed board: where the camera is from anywhere, and whether the gluing is right.

1. `model` holds the board's shape and paint, and draws it from any `vantage`.
2. `atlas` guesses a photo's vantage, by the int8 network's features of drawings from all round.
3. `overlay` lays the photo over the drawing from there, which corrects the guess or refutes it.
4. `inspection` finds where each solid's paint is in that photo, and `check` weighs all the photos.

`locator` does the first three. docs/matcher.md has the method, and docs/verification.md the figures.
"""

from device.infer.board.check import BoardCheck
from device.infer.board.locator import Locator
from device.infer.board.targets import way_to

__all__ = ["BoardCheck", "Locator", "way_to"]
