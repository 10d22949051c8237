"""The matcher: judges from one photo whether the camera stood at a target's viewpoint.

1. `locate` finds the picture, by the features that the int8 `network` gives.
2. `optics` turns the camera virtually onto it, which leaves only what a change of place does.
3. `patches` follows the `reference`'s landmarks, on the picture and around it, into that view.
4. `orbit` works out where the camera stood, from them and the depths that the `survey` gives.
5. `judgement` accepts on that angle, given enough `evidence`.

From one viewfinder frame to the next, `tracking` stands in for the first three.

docs/matcher.md has the method, and docs/verification.md the figures.
"""

from device.infer.matcher import Matcher
from device.infer.quality import sharpest
from device.infer.tracking import Tracker
from device.verdict import Hint, Step, Verdict

__all__ = ["Hint", "Matcher", "Step", "Tracker", "Verdict", "sharpest"]
