"""What one camera sees of the whole board: the way to a target, the gluing, or another board altogether.

It is slow beside a verdict, and seldom urgent. So each job is a generator that does one board's worth of work
at a time, and whoever runs it lets other work in between.
"""

import logging
import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from device.core.events import BeginWalk, Event, Inspect, Inspected, Locate, Located, OtherBoardSeen
from device.core.whereabouts import NEAR_DEG, ROUND_DEG
from device.faults import Code, Fault
from device.gluing import Taken, Way
from device.hardware import Frame
from device.infer.board import BoardCheck, Locator, way_to
from device.infer.board.model import Model
from device.infer.board.vantage import Vantage
from device.infer.network import Describer
from formats.errors import GazeError
from formats.pack import SCENE, Pack, PackError

log = logging.getLogger(__name__)

Sighting = Locate | BeginWalk | Inspect
Fetch = Callable[[str], Pack]  # By its hash, with its scene.


class KnownBoard(NamedTuple):
    name: str
    locator: Locator


class Locators:
    """Those of the boards last used, for the cameras that one thread serves.

    They call `give_way` between steps, since two threads of Python only slow each other down.
    """

    def __init__(
        self, describer: Describer, cache: Path | None, keep: int, give_way: Callable[[], object]
    ) -> None:
        self._describer, self._cache, self._keep, self._give_way = describer, cache, keep, give_way
        self._kept: dict[str, KnownBoard | PackError] = {}

    def of(self, pack_hash: str, fetch: Fetch) -> KnownBoard:
        """Raises `GazeError`. A pack that could not be fetched is asked for again, but not a faulty one."""
        if (board := self._kept.pop(pack_hash, None)) is None:
            if len(self._kept) >= self._keep:
                del self._kept[next(iter(self._kept))]
            board = self._prepare(_scene_of(fetch(pack_hash)))
        self._kept[pack_hash] = board
        if isinstance(board, PackError):
            raise Fault(Code.PACK_DAMAGED, str(board))
        return board

    def _prepare(self, pack: Pack) -> KnownBoard | PackError:
        try:
            return KnownBoard(pack.name, Locator(pack, self._describer, self._cache, self._give_way))
        except PackError as error:
            log.error("%s", error)
            return PackError(str(error))  # Without the traceback, which holds the pack.


class Lookout:
    def __init__(self, locators: Locators, fetch: Fetch) -> None:
        self._locators, self._fetch = locators, fetch
        self._last_seen: tuple[str, Vantage] | None = None
        self._walk: BoardCheck | None = None

    def work(self, job: Sighting, pack: Pack, frame: Frame | None) -> Iterator[Event | None]:
        """The job's answer, and then a step for each other board that is tried. A check may raise `Fault`."""
        match job:
            case BeginWalk():
                self._walk = None
                with suppress(GazeError):  # Its first photo will say so.
                    self._check(pack)
                return
            case Locate():
                located = self._locate(job, pack, frame)
                is_elsewhere = located.way is None
                yield located
            case Inspect(ticket):
                check = self._check(pack)
                progress = check.add(frame) if frame else None
                is_elsewhere = progress is not None and progress.taken is Taken.NO_BOARD
                yield Inspected(ticket, progress, check.findings() if progress and progress.done else None)
        for other in job.others if is_elsewhere else ():
            if frame and job.ticket is not None and (name := self._name_if_seen(other, pack, frame)):
                yield OtherBoardSeen(job.ticket, other, name)
                return
            yield None

    def _check(self, pack: Pack) -> BoardCheck:
        self._walk = self._walk or BoardCheck(pack, self._locators.of(pack.hash, self._fetch).locator)
        return self._walk

    def _locate(self, job: Locate, pack: Pack, frame: Frame | None) -> Located:
        """A game can do without it, so no fault of the pack's interrupts one."""
        near = self._last_seen[1] if self._last_seen and self._last_seen[0] == pack.hash else None
        self._last_seen = None
        with suppress(GazeError):
            locator = self._locators.of(pack.hash, self._fetch).locator
            if frame and (seen := locator.locate(frame, near)):
                self._last_seen = pack.hash, seen.vantage
                return Located(job.target, job.ticket, *_way_on_foot(locator.model, seen.vantage, job.target))
        return Located(job.target, job.ticket)

    def _name_if_seen(self, other: str, own: Pack, frame: Frame) -> str | None:
        """Boards may differ by one picture, so our own has a second chance, from where the other was seen."""
        with suppress(GazeError):
            ours = self._locators.of(own.hash, self._fetch).locator  # First, so that it is not the one to go.
            name, locator = self._locators.of(other, self._fetch)
            if (seen := locator.locate(frame)) and not ours.locate(frame, seen.vantage):
                return name
        return None


def _scene_of(pack: Pack) -> Pack:
    """Preparing a board is when a unit needs most memory, and half of a pack is of no use to that."""
    return replace(
        pack, members={name: data for name, data in pack.members.items() if name.startswith(SCENE)}
    )


def _way_on_foot(model: Model, vantage: Vantage, target: str) -> tuple[Way, float]:
    """With the camera's distance over the viewpoint's.

    People walk round the table, not round a picture near its edge, and the shorter way round one may be the
    longer round the other. So with distance, angles at the picture give way to angles at the board's middle.
    """
    way, stance = way_to(model, vantage, target), model.viewpoints[target]
    x_mm, y_mm, _ = stance.eye_mm
    round_deg = math.remainder(math.degrees(math.atan2(y_mm, x_mm)) - vantage.bearing_deg, 360)
    far = min(max(way.off_deg / NEAR_DEG - 1, 0) / 2, 1)
    off_deg = (1 - far) * way.off_deg + far * max(vantage.angle_deg(stance.eye_mm), ROUND_DEG)
    here_mm, there_mm = (math.dist(eye, stance.look_at_mm) for eye in (vantage.eye_mm, stance.eye_mm))
    is_round = abs(round_deg) > ROUND_DEG and way.off_deg > NEAR_DEG
    return Way(round_deg if is_round else way.round_deg, way.up_deg, off_deg), here_mm / max(there_mm, 1)
