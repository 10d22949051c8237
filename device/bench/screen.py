"""`gaze bench screen`: what a viewfinder frame costs to draw and convert, beside the ORB baseline.

The viewfinder is at its busiest: four scores, the cross counting down, and a different hint four times a
second, each of which lays the screen out afresh. The mean is quoted, since it includes those frames.
"""

import statistics
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count

import cv2
import numpy as np

from device.bench.baseline import OrbBaseline
from device.bench.clock import now_ms
from device.bench.samples import turned_references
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
    draw_ms: list[float] = []
    convert_ms: list[float] = []
    orb_ms = []
    render(next(screens), pack)  # Loading the font and the picture is not a frame's work.
    for sample in turned_references(pack, seconds):
        orb = OrbBaseline(reference_frame(pack, sample.target_id).pixels)
        began_ms = now_ms()
        orb.match(sample.frame.pixels)
        orb_ms.append(now_ms() - began_ms)
        for _ in range(FRAMES_PER_S):
            screen, began_ms = next(screens), now_ms()
            image = render(screen, pack, sample.frame)
            drawn_ms = now_ms()
            to_rgb565(image)
            draw_ms.append(drawn_ms - began_ms)
            convert_ms.append(now_ms() - drawn_ms)
    frame_ms = np.add(draw_ms, convert_ms)
    mean_ms, baseline_ms = float(frame_ms.mean()), statistics.median(orb_ms)
    return ScreenTimes(
        frames=len(frame_ms),
        draw_ms=statistics.fmean(draw_ms),
        convert_ms=statistics.fmean(convert_ms),
        frame_ms=mean_ms,
        frame_p99_ms=float(np.percentile(frame_ms, 99)),
        orb_ms=baseline_ms,
        ratio=mean_ms / baseline_ms,
    )


def _screens(target: Target) -> Iterator[SearchScreen]:
    choice = Choice(target.id, target.difficulty, POINTS[target.difficulty])
    colours = list(Colour)[:MAX_PLAYERS]
    seats = tuple(Seat(colour, colour, colour, score=7 * n, finds=n) for n, colour in enumerate(colours))
    trends, steps = list(Trend), list(Step)
    for frame in count():
        hint = frame * HINTS_PER_S // FRAMES_PER_S
        warmth = Warmth(hint % (WARMTH_STEPS + 1), trends[hint % len(trends)], steps[hint % len(steps)])
        yield SearchScreen(choice, 30 - frame // FRAMES_PER_S % 30, warmth=warmth, seats=seats, me=seats[0])
