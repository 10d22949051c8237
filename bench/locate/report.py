"""The time and accuracy of locating, beside SIFT's on the same photos, turn and turn about."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from bench.locate.baseline import SiftBaseline
from bench.meters import Laps
from bench.renders.walks import Stop, build, walk
from bench.unit.memory import Memory, measure_memory
from device.infer.board import BoardCheck, Locator
from device.infer.board.vantage import Vantage
from formats.errors import GazeError
from formats.pack import read_pack
from formats.phrase import english
from studio.intake import read_photo, read_table
from studio.scene import Scene

RATIO_LIMIT = 0.2
NEAR_DEG, WRONG_DEG = 3, 10
_WALKS = 7
_CHECKED_PHOTOS = 8


@dataclass(frozen=True, slots=True)
class Score:
    """Of one method. `worst_deg` is of the photos that it located, as seen from the centre of the base."""

    near: int
    wrong: int
    worst_deg: float
    median_ms: float
    mean_ms: float
    prepare_ms: float

    def __str__(self) -> str:
        return (
            f"{self.median_ms:7.1f} ms  mean {self.mean_ms:.1f}, after {self.prepare_ms:.0f} ms to prepare; "
            f"{self.near} within {NEAR_DEG} deg, {self.wrong} off by {WRONG_DEG}, "
            f"the worst by {self.worst_deg:.1f}"
        )


@dataclass(frozen=True, slots=True)
class LocateFigures:
    photos: int
    locate: Score
    sift: Score
    median_ratio: float
    mean_ratio: float
    check_ms: float
    memory: Memory

    def __str__(self) -> str:
        return (
            f"Locate, median    {self.locate}\n"
            f"SIFT with PnP     {self.sift}\n"
            f"Ratio             {self.median_ratio:7.3f} x   mean {self.mean_ratio:.3f}, "
            f"on the same {self.photos} photos (at most {RATIO_LIMIT})\n"
            f"Check, mean       {self.check_ms:7.1f} ms  for each photo\n"
            f"{self.memory}"
        )


def measure(pack_file: Path, poses: Path | None, seed: int) -> LocateFigures:
    cv2.setNumThreads(1)
    pack = read_pack(pack_file)
    scene, prepare_ms, ours_ms, sift_ms, check_ms = Scene.from_pack(pack), Laps(), Laps(), Laps(), Laps()
    stops = list(_read(poses) if poses else _render(scene, seed))
    locator, baseline = prepare_ms.time(Locator, pack), prepare_ms.time(SiftBaseline, scene)
    ours, theirs = [], []
    for stop in stops:
        located = ours_ms.time(locator.locate, stop.frame)
        ours.append(located.vantage if located else None)
        theirs.append(sift_ms.time(baseline.locate, stop.frame.pixels))
    for stop in stops[:: max(len(stops) // _CHECKED_PHOTOS, 1)]:
        check_ms.time(BoardCheck(pack, locator).add, stop.frame)
    return LocateFigures(
        *(
            len(stops),
            _score(stops, ours, ours_ms, prepare_ms[0]),
            _score(stops, theirs, sift_ms, prepare_ms[1]),
        ),
        *(ours_ms.median / sift_ms.median, ours_ms.mean / sift_ms.mean, check_ms.mean),
        measure_memory(pack_file),
    )


def _score(stops: list[Stop], vantages: list[Vantage | None], laps: Laps, prepare_ms: float) -> Score:
    off = [found.angle_deg(stop.eye_mm) for stop, found in zip(stops, vantages, strict=True) if found]
    near, wrong = sum(deg <= NEAR_DEG for deg in off), sum(deg >= WRONG_DEG for deg in off)
    return Score(near, wrong, max(off, default=0), laps.median, laps.mean, prepare_ms)


def _render(scene: Scene, seed: int) -> Iterator[Stop]:
    rng = np.random.default_rng(seed)
    for _ in range(_WALKS):
        yield from walk(rng, build(rng, scene, {}))


def _read(poses: Path) -> Iterator[Stop]:
    columns = "x_mm", "y_mm", "z_mm"
    for row in read_table(poses, ("photo", *columns)):
        try:
            x, y, z = (float(row[column].replace(",", ".")) for column in columns)
        except ValueError:
            raise GazeError(f"{english(row.where)}: x_mm, y_mm and z_mm must be numbers.") from None
        yield Stop(read_photo(row.file("photo")), (x, y, z))
