"""Where a camera stood, from one photo of a designed board."""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from device.hardware import Frame
from device.infer.board.atlas import Atlas
from device.infer.board.model import Model
from device.infer.board.overlay import SMALLEST_PX, Agreement, settle
from device.infer.board.spots import WINDOW, find_spots
from device.infer.board.vantage import Vantage
from device.infer.cache import Cache
from device.infer.matcher import photo_of
from device.infer.network import MARGIN_PX, Describer, Network
from device.infer.optics import Photo, centred_lens, turn_towards
from formats.pack import Pack

_USUAL_FOCAL = 0.78  # Over the longer side: between a phone's and a unit's.
# The pixels to which the photo's longer side is shrunk, and its roll in degrees: the likeliest first.
_TRIES = (
    *((side_px, 0) for side_px in (260, 180, 375, 125, 520)),
    *((side_px, roll) for side_px in (215, 140, 345) for roll in (24, -24)),
    *((side_px, roll) for side_px in (260, 160) for roll in (90, -90)),
)
_MOST_CACHED = 32
_WIDEST_PX = 360
_SPOTS = 128
_FEWEST_PAIRS = 7
_BOARD_PX = 180
_MARKS = 56
_ROUNDS = 4
_FEWEST_FOUND = 18
_ENOUGH, _PLENTY = 0.45, 0.7  # Shares of the marks.
# Another board may have the same picture, which from its viewpoint agrees as well. What is round it does not.
_ENOUGH_OUTER = 0.3


class Locator:
    """Needs a designed board's pack, opened with its scene, and keeps no hold on it.

    Making one draws the board from all round, unless the folder `cache` has that from an earlier run.
    Threads may share one only if they can share its `describer`. `give_way` is as for a `Model`.
    """

    def __init__(
        self,
        pack: Pack,
        describer: Describer | None = None,
        cache: Path | None = None,
        give_way: Callable[[], object] = lambda: None,
    ) -> None:
        self._describer = describer or Network()
        self.model = Model(pack, give_way)
        stored = (
            Cache(cache, ".atlas", _MOST_CACHED, f"{pack.hash} {self._describer.name}") if cache else None
        )
        self._atlas = Atlas(self.model, self._describer, stored)

    def locate(self, frame: Frame, near: Vantage | None = None) -> Agreement | None:
        """None if this board is not seen. `near`, the vantage of the frame before, may save the search."""
        photo = grey_photo(frame)
        if min(photo.size) < SMALLEST_PX:
            return None
        if near and near.size == photo.size and (agreement := self._borne_out(photo, near)):
            return agreement
        return next(filter(None, (self._borne_out(photo, guess) for guess in self._guesses(photo))), None)

    def _borne_out(self, photo: Photo, guess: Vantage) -> Agreement | None:
        """A poor guess may agree with one corner of the board at first, and with more in each round."""
        best = Agreement(guess, _MARKS, _FEWEST_PAIRS)
        for _ in range(_ROUNDS):
            agreement = settle(self.model, photo, best.vantage, _BOARD_PX / self.model.side_mm, _MARKS)
            if agreement.found <= best.found:
                break
            best = agreement
            if min(best.share, best.outer_share) >= _PLENTY:
                break
        sure = best.found >= _FEWEST_FOUND and best.share >= _ENOUGH and best.outer_share >= _ENOUGH_OUTER
        return best if sure else None

    def _guesses(self, photo: Photo) -> Iterator[Vantage]:
        for side_px, roll_deg in _TRIES:
            self.model.give_way()
            turn, scale = turn_towards(0, 0, roll_deg), side_px / max(photo.size)
            upright = photo.size if abs(roll_deg) < 45 else photo.size[::-1]
            width, height = np.multiply(upright, scale).clip(WINDOW, _WIDEST_PX).astype(int).tolist()
            focal_px, size = scale * photo.focal_px, (width, height)
            pixels = photo.view(turn, focal_px, (width - 2 * MARGIN_PX, height - 2 * MARGIN_PX))
            spots = find_spots(self._describer, pixels, _SPOTS)
            guess = self._atlas.guess(spots, centred_lens(focal_px, size), size)
            if guess and guess.pairs >= _FEWEST_PAIRS:
                lens = centred_lens(guess.vantage.focal_px / scale, photo.size)
                yield Vantage(guess.vantage.eye_mm, turn @ guess.vantage.axes, lens, photo.size)


def grey_photo(frame: Frame) -> Photo:
    return photo_of(frame, _USUAL_FOCAL).grey
