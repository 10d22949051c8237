"""The judge thread. It alone touches the matcher, so judging never holds up the screen.

Work is done in order. A hint has a place of its own, for the latest only, and is taken up when nothing else
waits: a shot is never behind more than the one hint that has already begun. What needs the whole board
is passed on to the lookout with its frame, and stands still while a shot is judged.
"""

import logging
import math
import statistics
import threading
import time
from collections import deque
from collections.abc import Callable

import cv2
import numpy as np

from device.core import events
from device.core.events import AskHint, Event, Job, Judge, MeasureFocus, MeasureSpeed, OpenPack, Prepare
from device.faults import Code, Fault
from device.hardware import Frame, reference_frame
from device.infer import Matcher, sharpest
from device.runtime.camera_feed import CameraFeed
from device.runtime.lookout_thread import LookoutThread
from device.runtime.pack_cache import PackCache
from formats.pack import Pack

log = logging.getLogger(__name__)

FRAME_WAIT_S = 5.0
STUCK_AFTER_S = 60.0
SPEED_RUNS = 5
FRAME_WIDTH_PX = 640


class JudgeThread:
    def __init__(self, feed: CameraFeed, pack_cache: PackCache, deliver: Callable[[Event], None]) -> None:
        self._feed = feed
        self._pack_cache = pack_cache
        self._deliver = deliver
        self._changed = threading.Condition()
        self._jobs: deque[tuple[Job, float]] = deque()
        self._spare: tuple[Job, float] | None = None
        self._closing = False
        self._stuck_at_s = math.inf
        self._opened: tuple[Pack, Matcher] | None = None
        self._hinted_on: Frame | None = None
        self._missed_on: Frame | None = None
        self._lookout = LookoutThread(pack_cache, deliver)
        self._hints_fail = False
        self._thread = threading.Thread(target=self._run, name="judge", daemon=True)

    def start(self) -> None:
        self._thread.start()
        self._lookout.start()

    def close(self) -> None:
        with self._changed:
            self._closing = True
            self._changed.notify()
        self._thread.join(FRAME_WAIT_S)
        self._lookout.close()

    @property
    def stuck(self) -> Fault | None:
        """Set if a call into the matcher has not returned, which only a new process cures."""
        return (
            Fault(Code.MATCHER_FAILED, "it does not answer") if time.monotonic() > self._stuck_at_s else None
        )

    def ask(self, job: Job) -> None:
        with self._changed:
            if isinstance(job, AskHint | MeasureFocus):
                self._spare = job, time.monotonic()
            else:
                self._spare = None
                self._jobs.append((job, time.monotonic()))
            self._changed.notify()

    def _run(self) -> None:
        while (taken := self._take()) is not None:
            job, asked_s = taken
            # A download has time limits of its own, and may rightly be long.
            self._stuck_at_s = math.inf if isinstance(job, OpenPack) else time.monotonic() + STUCK_AFTER_S
            if isinstance(job, Judge):
                self._lookout.free.clear()
            try:
                answer = self._do(job, asked_s)
            except Exception as error:
                answer = self._failed(job, error)
            self._stuck_at_s = math.inf
            self._lookout.free.set()
            if answer is not None:
                self._deliver(answer)

    def _take(self) -> tuple[Job, float] | None:
        with self._changed:
            self._changed.wait_for(lambda: self._closing or self._jobs or self._spare)
            if self._closing:
                return None
            if self._jobs:
                return self._jobs.popleft()
            spare, self._spare = self._spare, None
            return spare

    def _do(self, job: Job, asked_s: float) -> Event | None:
        if isinstance(job, OpenPack):
            return events.PackOpened(self._open(job.pack))
        if isinstance(job, MeasureFocus):
            frame = self._feed.latest()
            return None if frame is None else events.FocusMeasured(_focus(frame))
        if self._opened is None:
            raise Fault(Code.MATCHER_FAILED, "no board is open")
        pack, matcher = self._opened
        match job:
            case Prepare(target):
                matcher.prepare(target)
            case Judge(ticket, target, strictness):
                frame = self._photo(asked_s)
                verdict = matcher.judge(frame, target, strictness) if frame else None
                self._missed_on = None if verdict is None or verdict.accepted else frame
                return events.Judged(ticket, verdict)
            case events.Locate(ticket=None):
                self._lookout.ask(job, pack, self._hinted_on)
            case events.Locate():
                self._lookout.ask(job, pack, self._missed_on)
                self._missed_on = None
            case events.BeginWalk():
                self._lookout.ask(job, pack, None)
            case events.Inspect():
                self._lookout.ask(job, pack, self._photo(asked_s))
            case AskHint(target):
                if (frame := self._feed.latest()) is not None and frame is not self._hinted_on:
                    self._hinted_on = frame
                    return events.Hinted(target, matcher.hint(frame, target))
            case MeasureSpeed():
                return events.SpeedMeasured(_verdict_ms(pack, matcher))
        return None

    def _photo(self, pressed_s: float) -> Frame | None:
        frames = self._feed.around(pressed_s, FRAME_WAIT_S)
        return sharpest(frames) if frames else None

    def _open(self, pack_hash: str) -> Pack:
        def report(percent: int) -> None:
            if self._closing:
                raise Fault(Code.PACK_UNAVAILABLE, "the unit is stopping")
            self._deliver(events.PackProgress(pack_hash, percent))

        if self._opened is None or self._opened[0].hash != pack_hash:
            self._opened = None  # Two packs need not be in memory at once.
            pack = self._pack_cache.open(pack_hash, report)
            cache = self._pack_cache.features(pack_hash)
            self._opened = pack, Matcher(pack, cache=cache, describer=self._lookout.network)
        return self._opened[0]

    def _failed(self, job: Job, error: Exception) -> Event | None:
        if isinstance(job, AskHint | MeasureFocus):
            if self._hints_fail:
                return None  # They come four a second, and the fault could never be dismissed.
            self._hints_fail = True
        fault = error if isinstance(error, Fault) else Fault(Code.MATCHER_FAILED, str(error) or repr(error))
        log.error("%s", fault, exc_info=None if fault is error else error)
        if isinstance(job, OpenPack):
            return events.PackFailed(job.pack, fault.code, fault.detail)
        if isinstance(job, Judge):
            self._deliver(events.Judged(job.ticket, None))
        elif isinstance(job, events.Inspect):
            self._deliver(events.Inspected(job.ticket))
        return events.Faulted(fault.code, fault.detail)


def _focus(frame: Frame) -> int:
    """The strength of fine detail in the middle of the frame. Only its rise and fall mean anything."""
    rows, columns = frame.pixels.shape[:2]
    middle = cv2.cvtColor(
        frame.pixels[rows // 3 : -rows // 3, columns // 3 : -columns // 3], cv2.COLOR_BGR2GRAY
    )
    return min(999, round(float(cv2.meanStdDev(cv2.Laplacian(middle, cv2.CV_16S))[1][0, 0]) * 4))


def _verdict_ms(pack: Pack, matcher: Matcher) -> float:
    """The median time to judge a target's own reference photo, which a sound matcher accepts."""
    target = next(iter(pack.targets.values()))
    photo = reference_frame(pack, target.id)
    scale = FRAME_WIDTH_PX / photo.pixels.shape[1]
    pixels = cv2.resize(photo.pixels, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    frame = Frame(np.asarray(pixels, np.uint8), photo.hfov_deg)
    matcher.prepare(target.id)
    times_ms = []
    for _ in range(SPEED_RUNS):
        began_s = time.perf_counter()
        verdict = matcher.judge(frame, target.id)
        times_ms.append(1000 * (time.perf_counter() - began_s))
        if not verdict.accepted:
            raise Fault(Code.MATCHER_FAILED, f"the reference of {target.id} is refused: {verdict.miss}")
    return statistics.median(times_ms)
