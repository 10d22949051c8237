"""The check of a board's gluing, one photo at a time.

No solid is passed or blamed on one photo's word: looks from different sides must agree.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from device.gluing import Findings, Flaw, Mistake, Progress, Taken
from device.hardware import Frame
from device.infer.board.inspection import PX_PER_MM, FoundPaint, Glance, Slip, inspect
from device.infer.board.locator import Locator, grey_photo
from device.infer.board.model import TexturedSolid
from device.infer.board.overlay import settle, view_of
from device.infer.board.targets import spoilt_by
from device.infer.board.vantage import Vantage
from formats.pack import Pack

# A careful hand is within 1.5 mm and 1.5 degrees, and the matcher is at ease with twice that.
SLID_MM = 4.5
TURNED_DEG = 6.0
MOST_PHOTOS = 16
STRIDE_DEG = 45
_SAME_PLACE_DEG = 10
_APART_DEG = 20
_AGREED_MM, _AGREED_DEG = 5.0, 8.0
_ENOUGH_LOOKS, _PLENTY_OF_LOOKS = 2, 4
_BOARD_PX = 240
_MARKS = 160


class Judgement(NamedTuple):
    """Where a solid stands, or None if nowhere, and from how many sides that was seen."""

    slip: Slip | None
    sides_seen: int


class BoardCheck:
    """One walk round the board. It keeps a few numbers of each photo, and no pixels."""

    def __init__(self, pack: Pack, locator: Locator) -> None:
        self._pack, self._locator, self._model = pack, locator, locator.model
        self._looks: dict[str, list[Glance]] = {solid.name: [] for solid in self._model.solids}
        self._vantages: list[Vantage] = []
        self._here_deg: float | None = None

    def add(self, frame: Frame) -> Progress:
        """A frame from a place that has been used costs only the locating, so a viewfinder's may be given."""
        taken, here_deg = self._take(frame), self._here_deg
        bearings_deg = tuple(vantage.bearing_deg for vantage in self._vantages)
        seen = {name: judge(looks).sides_seen for name, looks in self._looks.items()}
        unseen = tuple(name for name, count in seen.items() if count < _ENOUGH_LOOKS)
        if here_deg is None or not bearings_deg:
            return Progress(taken, bearings_deg, None, None, unseen, done=False)
        all_round = _widest_gap(bearings_deg)[0] < 2 * STRIDE_DEG
        wanted = _ENOUGH_LOOKS if all_round else _PLENTY_OF_LOOKS
        done = all(count >= wanted for count in seen.values()) or len(bearings_deg) >= MOST_PHOTOS
        return Progress(
            taken, bearings_deg, here_deg, _between(here_deg, _next_deg(bearings_deg)), unseen, done
        )

    def findings(self) -> Findings:
        faults, unseen = [], []
        for solid in self._model.solids:
            judgement = judge(self._looks[solid.name])
            if judgement.sides_seen < _ENOUGH_LOOKS:
                unseen.append(solid.name)
            elif flaw := self._flaw(solid, judgement.slip):
                faults.append(flaw)
        return Findings(tuple(faults), tuple(unseen))

    def _take(self, frame: Frame) -> Taken:
        if (agreement := self._locator.locate(frame)) is None:
            return Taken.NO_BOARD
        vantage, self._here_deg = agreement.vantage, agreement.vantage.bearing_deg
        if any(vantage.angle_deg(used.eye_mm) < _SAME_PLACE_DEG for used in self._vantages):
            return Taken.SAME_PLACE
        photo = grey_photo(frame)
        vantage = settle(self._model, photo, vantage, _BOARD_PX / self._model.side_mm, _MARKS).vantage
        if (view := view_of(self._model, photo, vantage, PX_PER_MM)) is None:
            return Taken.NO_BOARD
        self._vantages.append(vantage)
        for name, look in inspect(self._model, view):
            self._looks[name].append(look)
        return Taken.USED

    def _flaw(self, solid: TexturedSolid, slip: Slip | None) -> Flaw | None:
        if slip is None:
            return Flaw(solid.name, Mistake.MISSING, spoils=spoilt_by(self._pack, self._model, solid, None))
        turn_deg = _between(slip.turn_deg, 0)
        turned, slid = abs(turn_deg) > TURNED_DEG, math.hypot(slip.x_mm, slip.y_mm) > SLID_MM
        if not turned and not slid:
            return None
        sides = round(turn_deg * solid.sides / 360)
        whole = abs(turn_deg - sides * 360 / solid.sides) < 2 * TURNED_DEG
        return Flaw(
            solid.name,
            Mistake.TURNED if turned else Mistake.SLID,
            round(turn_deg) if turned else 0,
            sides if whole else 0,
            (-round(slip.x_mm), -round(slip.y_mm)) if slid else (0, 0),
            spoilt_by(self._pack, self._model, solid, slip),
        )


def judge(looks: Sequence[Glance]) -> Judgement:
    """By the largest party of looks that agree on a place, or else by those that see through the solid."""
    finds = [(look.bearing_deg, look.found) for look in looks if look.found]
    parties = [[each for each in finds if _agree(found, each[1])] for _, found in finds]
    party = max(parties, key=lambda party: sum(found.likeness for _, found in party), default=[])
    there = _sides([bearing_deg for bearing_deg, _ in party])
    gone = _sides([look.bearing_deg for look in looks if look.through])
    if gone and there < _ENOUGH_LOOKS:
        # Behind a solid at the edge there is mostly table, of which the pack knows nothing.
        lacking = _sides([look.bearing_deg for look in looks if look.through or look.lacking])
        return Judgement(None, lacking - there)
    if gone >= there:
        return Judgement(None, gone - there)
    return Judgement(_mean([found for _, found in party]), there - (gone if gone >= _ENOUGH_LOOKS else 0))


def _agree(first: FoundPaint, second: FoundPaint) -> bool:
    near = math.dist(first.slip[:2], second.slip[:2]) < _AGREED_MM
    return near and abs(_between(first.slip.turn_deg, second.slip.turn_deg)) < _AGREED_DEG


def _mean(finds: Sequence[FoundPaint]) -> Slip:
    """Each photo counts about the same, since its own vantage errs too, and most where it is firmest."""
    first_deg = finds[0].slip.turn_deg
    weights = [found.firmness / np.trace(found.firmness) * found.likeness**2 for found in finds]
    slips = [(x, y, first_deg + _between(first_deg, turn)) for (x, y, turn), _, _ in finds]
    return Slip(*np.linalg.solve(np.sum(weights, 0), np.einsum("nij,nj->i", weights, slips)).tolist())


def _sides(bearings_deg: Sequence[float]) -> int:
    """How many of these bearings are well apart."""
    apart: list[float] = []
    for bearing_deg in sorted(bearings_deg):
        if all(abs(_between(bearing_deg, other)) > _APART_DEG for other in apart):
            apart.append(bearing_deg)
    return len(apart)


def _next_deg(bearings_deg: Sequence[float]) -> float:
    """Stride on to the right until the round is complete, and then fill the gaps."""
    for stride in range(1, 360 // STRIDE_DEG):
        ahead_deg = bearings_deg[-1] + stride * STRIDE_DEG
        if all(abs(_between(ahead_deg, used)) > STRIDE_DEG / 2 for used in bearings_deg):
            return ahead_deg
    width_deg, start_deg = _widest_gap(bearings_deg)
    return start_deg + width_deg / 2


def _widest_gap(bearings_deg: Sequence[float]) -> tuple[float, float]:
    """Its width, and the bearing at which it starts."""
    starts = sorted(bearings_deg)
    return max(
        (end - start, start) for start, end in zip(starts, [*starts[1:], starts[0] + 360], strict=True)
    )


def _between(from_deg: float, to_deg: float) -> float:
    return math.remainder(to_deg - from_deg, 360)
