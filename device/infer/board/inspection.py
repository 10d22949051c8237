"""What one photo shows of each solid: where its paint is, or else whether one sees through its place."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from device.infer.board.model import BASE, NOTHING, Model, TexturedSolid
from device.infer.board.overlay import BoardCrop, detail, likeness
from device.infer.board.vantage import NEAREST_MM, Vantage
from device.infer.network import Floats

PX_PER_MM = 0.8
_EDGE_PX = 3
_PLAY_PX = 2
_REACH_MM = 36
_TURN_STEP_DEG = 15
_LEAST_PAINT = 120  # The sum of the squared detail: about three pieces of confetti.
_ALIKE = 0.5
_PLAINLY_ALIKE = 0.65
_THROUGH = 0.4
_BEYOND_CHANCE = 8  # A likeness times the root of the paint. With a solid in the way, that stays under 6.
_STEPS = 5
_MOST_POINTS = 1500


class Slip(NamedTuple):
    """From its place in the design, a solid is turned anticlockwise about its middle, and then slid."""

    x_mm: float = 0.0
    y_mm: float = 0.0
    turn_deg: float = 0.0

    def undo(self, solid: TexturedSolid, vantage: Vantage) -> Vantage:
        """The camera to which the solid as designed looks as the slipped one does to this."""
        eye_mm = (vantage.eye_mm - solid.middle_mm - (self.x_mm, self.y_mm, 0)) @ self.turn + solid.middle_mm
        return Vantage(eye_mm, vantage.axes @ self.turn, vantage.lens, vantage.size)

    @property
    def turn(self) -> Floats:
        cos, sin = math.cos(math.radians(self.turn_deg)), math.sin(math.radians(self.turn_deg))
        return np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])


class FoundPaint(NamedTuple):
    """A solid's paint, where a photo has it."""

    slip: Slip
    likeness: float
    firmness: Floats  # (3, 3): how sharply the likeness falls with each part of the slip.


class Glance(NamedTuple):
    """At one solid, from one bearing.

    `through` is whether what it should hide is in sight, and `lacking` whether plenty of its paint is not.
    """

    bearing_deg: float
    found: FoundPaint | None
    through: bool
    lacking: bool


class _Paint(NamedTuple):
    """What should be in sight of a solid, in the window of the view that begins at `corner_px`."""

    corner_px: tuple[int, int]
    detail: Floats  # (height, width), zero where it is hidden.
    points_mm: Floats  # (n, 3), on the solid as designed.
    values: Floats  # (n,): the detail at those points.


def inspect(model: Model, view: BoardCrop) -> Iterator[tuple[str, Glance]]:
    """Each solid's name, and the look at it."""
    whole = model.draw(view.vantage)
    hidden = np.zeros(whole.faces.shape, bool)
    for solid in reversed(model.back_to_front(view.vantage)):
        search = _Search(model, view, solid, hidden)
        found = search.best()
        shown = solid.shown_in(whole)
        through = (not found or found.likeness < _PLAINLY_ALIKE) and _seen_through(model, view, solid, shown)
        if not through:
            hidden |= shown
        yield solid.name, Glance(view.vantage.bearing_deg, found, through, lacking=not found and search.due)


def _seen_through(model: Model, view: BoardCrop, solid: TexturedSolid, shown: NDArray[np.bool_]) -> bool:
    """Whether the photo has what lies behind the solid. Each thing there may be glued a little off."""
    left, top, width, height = cv2.boundingRect(shown.view(np.uint8))
    if not width:
        return False
    others = [other for other in model.solids if other is not solid]
    without = model.draw(view.vantage.cropped((left, top), (width, height)), others)
    behind = (without.inland(2) > NOTHING) & shown[top : top + height, left : left + width]
    drawn, around = detail(without.pixels), _around(view, (left, top), behind.shape, np.array([_PLAY_PX] * 2))
    first, second = [np.zeros(0, np.float32)], [np.zeros(0, np.float32)]
    for part in (without.faces == BASE, *(other.shown_in(without) for other in others)):
        if (part := part & behind).sum() > _LEAST_PAINT / 2:
            x, y = cv2.minMaxLoc(cv2.matchTemplate(around, drawn * part, cv2.TM_CCORR))[3]
            first.append(drawn[part])
            second.append(around[y : y + height, x : x + width][part])
    expected, seen = np.concatenate(first), np.concatenate(second)
    return bool(likeness(expected, seen) > max(_THROUGH, _BEYOND_CHANCE / math.sqrt(expected @ expected + 1)))


def _around(
    view: BoardCrop, corner_px: tuple[int, int], shape: tuple[int, ...], reach_px: NDArray[np.intp]
) -> Floats:
    """A window of the view's detail with a margin of `reach_px` (2,), and zeros beyond the view."""
    shift, size = np.column_stack([np.eye(2), reach_px - corner_px]), shape[::-1] + 2 * reach_px
    return np.asarray(cv2.warpAffine(view.detail, shift, size.tolist(), flags=cv2.INTER_NEAREST))


class _Search:
    def __init__(
        self, model: Model, view: BoardCrop, solid: TexturedSolid, hidden: NDArray[np.bool_]
    ) -> None:
        self._model, self._view, self._solid, self._hidden = model, view, solid, hidden

    @property
    def due(self) -> bool:
        """Whether plenty of its paint should be in sight."""
        paint = self._paint(Slip())
        return paint is not None and bool((paint.detail**2).sum() > 3 * _LEAST_PAINT)

    def best(self) -> FoundPaint | None:
        """As designed or any whole number of sides round, and only failing those at any angle."""
        sides, tried = self._solid.sides, []
        for turn_deg in np.arange(sides) * 360 / sides:
            if rough := self._slid(turn_deg):
                tried.append(self._refined(rough[1]))
                if tried[-1] and tried[-1].likeness > _PLAINLY_ALIKE:
                    return tried[-1]
        if tried and (others := [*filter(None, map(self._slid, range(0, 360, _TURN_STEP_DEG)))]):
            tried.append(self._refined(max(others)[1]))
        return max(filter(None, tried), key=lambda found: found.likeness, default=None)

    def _slid(self, turn_deg: float) -> tuple[float, Slip] | None:
        """The best slide after this turn, and its score. To a camera, a slide is all but a shift."""
        slip, vantage = Slip(turn_deg=turn_deg), self._view.vantage
        if (paint := self._paint(slip)) is None:
            return None
        middle_mm = np.average(paint.points_mm, 0, paint.values**2)[None]
        px_per_mm = self._slopes(slip, middle_mm)[1][0, :, :2]
        reach = np.minimum(_REACH_MM * np.hypot(*px_per_mm.T) + 1, vantage.size).astype(int)
        around = _around(self._view, paint.corner_px, paint.detail.shape, reach)
        _, score, _, peak = cv2.minMaxLoc(cv2.matchTemplate(around, paint.detail, cv2.TM_CCORR))
        x_mm, y_mm = np.linalg.lstsq(px_per_mm, peak - reach, rcond=None)[0].tolist()
        if math.hypot(x_mm, y_mm) > 2 * _REACH_MM:
            return None
        return score / math.sqrt(paint.values @ paint.values), Slip(x_mm, y_mm, turn_deg)

    def _refined(self, slip: Slip) -> FoundPaint | None:
        """Gauss-Newton on every pixel of the paint."""
        if (paint := self._paint(slip)) is None:
            return None
        for _ in range(_STEPS):
            places, px_per_slip = self._slopes(slip, paint.points_mm)
            seen, gradients = _sampled(self._view.detail, places)
            slopes = np.einsum("nk,nkj->nj", gradients, px_per_slip)
            firmness, alike = slopes.T @ slopes + np.eye(3), float(likeness(seen, paint.values))
            gain = math.sqrt((seen @ seen) / (paint.values @ paint.values))
            # The photo's noise stiffens the slopes, so a plain step falls short.
            step = 1.5 * np.linalg.solve(firmness, slopes.T @ (gain * paint.values - seen))
            slip = Slip(*(slip + step).tolist())
        return FoundPaint(slip, alike, firmness) if alike > _ALIKE else None

    def _slopes(self, slip: Slip, points_mm: Floats) -> tuple[Floats, Floats]:
        """The points' pixels (n, 2), and how those move with each part of the slip (n, 2, 3)."""
        nudged = (Slip(*(slip + nudge)) for nudge in np.eye(4, 3, -1))
        places, *moved = (each.undo(self._solid, self._view.vantage).project(points_mm) for each in nudged)
        return places, np.stack(moved, 2) - places[..., None]

    def _paint(self, slip: Slip) -> _Paint | None:
        vantage = slip.undo(self._solid, self._view.vantage)
        if ((self._solid.vertices_mm - vantage.eye_mm) @ vantage.axes[2]).min() < NEAREST_MM:
            return None
        outline = vantage.project(self._solid.vertices_mm)
        left, top = np.maximum(outline.min(0), 0).astype(int).tolist()
        right, bottom = np.minimum(outline.max(0), vantage.size).astype(int).tolist()
        if min(right - left, bottom - top) < 4 * _EDGE_PX:
            return None
        vantage = vantage.cropped((left, top), (right - left, bottom - top))
        drawing = self._model.draw(vantage, [self._solid], base=False)
        drawing.faces[self._hidden[top:bottom, left:right]] = 0
        shown = drawing.inland(_EDGE_PX) > 0
        marks = detail(drawing.pixels) * shown
        if (marks * marks).sum() < _LEAST_PAINT:
            return None
        some = np.s_[:: 1 + shown.sum() // _MOST_POINTS]
        places = np.argwhere(shown)[some, ::-1]
        points_mm = self._model.points_mm(vantage, drawing.faces, places.astype(float))
        return _Paint((left, top), marks, points_mm, marks[shown][some])


def _sampled(field: Floats, places: Floats) -> tuple[Floats, Floats]:
    """A field's values (n,) and gradients (n, 2) at these pixels."""
    around = places + np.array([(0, 0), (0.5, 0), (0, 0.5), (-0.5, 0), (0, -0.5)])[:, None]
    values = cv2.remap(field, around.astype(np.float32), None, cv2.INTER_LINEAR)  # type: ignore[call-overload]
    return values[0], (values[1:3] - values[3:]).T
