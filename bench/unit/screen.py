"""`gaze bench screen`: what a viewfinder frame costs to draw and convert, beside the ORB baseline.

The viewfinder is at its busiest: four scores, the cross counting down, and a different hint four times a
second, each of which lays the screen out afresh. The mean is quoted, since it includes those frames.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

import cv2
import numpy as np

from bench.meters import Laps
from bench.unit.baseline import OrbBaseline
from bench.unit.samples import turned_references
from device.drivers.display import to_rgb565
from device.hardware import reference_frame
from device.infer import Step
from device.screens.lcd.render import render
from device.screens.model import WARMTH_STEPS, SearchScreen, Trend, Warmth
from formats.game import MAX_PLAYERS, POINTS, Colour
from formats.messages import Choice, Seat
from formats.pack import Pack, Target

FRAMES_PER_S = 15
HINTS_PER_S = 4
TARGET_RATIO = 0.1


@dataclass(frozen=True, slots=True)
class ScreenTimes:
    """Processor time on one thread."""

    frames: int
    draw_ms: float
    convert_ms: float
    frame_ms: float
    frame_p99_ms: float
    orb_ms: float
    ratio: float

    def __str__(self) -> str:
        return (
            f"Viewfinder frame  {self.frame_ms:6.2f} ms  (mean of {self.frames}: drawing {self.draw_ms:.2f}, "
            f"RGB565 {self.convert_ms:.2f}; p99 {self.frame_p99_ms:.2f})\n"
            f"ORB baseline      {self.orb_ms:6.2f} ms  (median)\n"
            f"Ratio             {self.ratio:6.3f}     (the aim is at most {TARGET_RATIO})"
        )


def measure(pack: Pack, seconds: int) -> ScreenTimes:
    """That many seconds of viewfinder. The baseline runs once in each, so that both meet the same load."""
    cv2.setNumThreads(1)
    screens = _screens(next(iter(pack.targets.values())))
    draw_ms, convert_ms, orb_ms = Laps(), Laps(), Laps()
    render(next(screens), pack)  # Loading the font and the picture is not a frame's work.
    for sample in turned_references(pack, seconds):
        orb_ms.time(OrbBaseline(reference_frame(pack, sample.target_id).pixels).match, sample.frame.pixels)
        for _ in range(FRAMES_PER_S):
            convert_ms.time(to_rgb565, draw_ms.time(render, next(screens), pack, sample.frame))
    frame_ms = Laps(np.add(draw_ms, convert_ms))
    times_ms = draw_ms.mean, convert_ms.mean, frame_ms.mean, frame_ms.percentile(99), orb_ms.median
    return ScreenTimes(len(frame_ms), *times_ms, frame_ms.mean / orb_ms.median)


def _screens(target: Target) -> Iterator[SearchScreen]:
    choice = Choice(target.id, target.difficulty, POINTS[target.difficulty])
    colours = list(Colour)[:MAX_PLAYERS]
    seats = tuple(Seat(colour, colour, colour, score=7 * n, finds=n) for n, colour in enumerate(colours))
    trends, steps = list(Trend), list(Step)
    for frame in count():
        hint = frame * HINTS_PER_S // FRAMES_PER_S
        warmth = Warmth(hint % (WARMTH_STEPS + 1), trends[hint % len(trends)], steps[hint % len(steps)])
        yield SearchScreen(choice, 30 - frame // FRAMES_PER_S % 30, warmth=warmth, seats=seats, me=seats[0])
