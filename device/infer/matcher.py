"""The matcher as a unit uses it: one pack, and a question about one frame and one target at a time."""

from dataclasses import dataclass, replace
from functools import lru_cache, partial
from pathlib import Path

import numpy as np

from device import pinhole
from device.hardware import Frame
from device.infer.evidence import Evidence, ShotPhoto
from device.infer.judgement import HINT_CAUTION, advise, decide
from device.infer.network import Describer, Network, Pixels
from device.infer.optics import Photo, centred_lens
from device.infer.quality import photo_fault
from device.infer.reference import Reference, ReferenceCache, derive_reference
from device.infer.tracking import Blank, Tracker, Trail
from device.verdict import Hint, Verdict
from formats.errors import GazeError
from formats.game import Miss, Strictness
from formats.pack import Pack

KEPT_REFERENCES = 24  # About 1.2 MB each. With a cache to read them back from, one is enough.
SMALLEST_SIDE_PX = 32
LEARNT_FOCAL_DOUBT = 0.08
_HIDDEN = (Miss.COVERED, Miss.TOO_DARK, Miss.TOO_BRIGHT, Miss.BLURRED)


@dataclass(frozen=True, slots=True)
class Examination:
    verdict: Verdict
    evidence: Evidence | None


class Matcher:
    """Judges shots of one pack's targets. Threads may share one only if they can share its `describer`.

    `cache` is a folder that keeps what `prepare` derives, between runs, and `keep` is for how many targets
    that stays in memory. One matcher can serve many cameras, if each brings a `Tracker` of its own.
    """

    def __init__(
        self,
        pack: Pack,
        *,
        cache: Path | None = None,
        describer: Describer | None = None,
        keep: int = KEPT_REFERENCES,
    ) -> None:
        self._pack, self._describer, self._tracker = pack, describer or Network(), Tracker()
        stored = ReferenceCache(cache, pack.hash, self._describer.name) if cache else None
        self._reference = lru_cache(1 if cache else keep)(partial(_fetch, pack, self._describer, stored))

    def prepare(self, target_id: str) -> Reference:
        """Get ready for a target, so that its first shot is as quick as the rest."""
        return self._reference(target_id)

    def judge(
        self,
        frame: Frame,
        target_id: str,
        strictness: Strictness = Strictness.NORMAL,
        *,
        tracker: Tracker | None = None,
    ) -> Verdict:
        """A shot is always measured afresh. A `tracker` only lends it the lens, and learns that from it."""
        return self.examine(frame, target_id, strictness, tracker).verdict

    def examine(
        self,
        frame: Frame,
        target_id: str,
        strictness: Strictness = Strictness.NORMAL,
        tracker: Tracker | None = None,
        caution: float = 1.0,
    ) -> Examination:
        """The verdict, with its workings on show."""
        reference, tracker, known = self.prepare(target_id), tracker or Tracker(), frame.hfov_deg is not None
        photo = photo_of(frame, tracker.focal or reference.usual_focal)
        if min(photo.size) < SMALLEST_SIDE_PX:
            return Examination(Verdict(Miss.NOT_FOUND), None)
        evidence = ShotPhoto(self._describer, photo, reference, focal_known=known).gather()
        verdict, orbit = decide(evidence, strictness, caution), evidence.orbit
        if orbit is None or _too_little_seen(verdict):
            verdict = replace(verdict, miss=photo_fault(evidence.photo.pixels) or verdict.miss)
        elif not known and not evidence.zoomed and orbit.focal_doubt < LEARNT_FOCAL_DOUBT:
            tracker.focal = orbit.focal * photo.focal_px / max(photo.size)
        return Examination(verdict, evidence)

    def hint(self, frame: Frame, target_id: str, *, tracker: Tracker | None = None) -> Hint:
        """How warm a viewfinder frame is. It shows the way until the strictest hub would accept.

        It goes by the trail while that holds. Any change of verdict is measured afresh.
        """
        tracker = tracker or self._tracker
        subject = self._pack.hash, target_id, frame.pixels.shape, frame.hfov_deg
        trail, pixels = tracker.trail if tracker.subject == subject else None, _pixels(frame)
        if isinstance(trail, Blank) and trail.holds(pixels):
            return Hint(0.0)
        if isinstance(trail, Trail) and (evidence := trail.follow(pixels)):
            verdict = decide(evidence, Strictness.STRICT, HINT_CAUTION)
            if verdict.miss is tracker.miss:
                return advise(verdict, evidence.orbit)
        examination = self.examine(frame, target_id, Strictness.STRICT, tracker, HINT_CAUTION)
        verdict, evidence = examination.verdict, examination.evidence
        tracker.trail, tracker.subject, tracker.miss = None, subject, verdict.miss
        if evidence is None:
            return Hint(0.0)
        if evidence.orbit and not _too_little_seen(verdict):
            tracker.trail = Trail(evidence, evidence.orbit)
        elif verdict == Verdict(Miss.NOT_FOUND):
            tracker.trail = Blank(pixels)
        return advise(verdict, evidence.orbit)


def _fetch(pack: Pack, describer: Describer, cache: ReferenceCache | None, target_id: str) -> Reference:
    if target_id not in pack.targets:
        raise GazeError(f"The board {pack.name!r} has no target {target_id!r}.")
    if cache and (reference := cache.load(target_id)):
        return reference
    reference = derive_reference(describer, pack, target_id)
    if cache:
        cache.save(target_id, reference)
    return reference


def _too_little_seen(verdict: Verdict) -> bool:
    return verdict.angle_deg is None or verdict.miss in _HIDDEN


def _pixels(frame: Frame) -> Pixels:
    pixels = frame.pixels
    if pixels.dtype != np.uint8 or pixels.ndim != 3 or pixels.shape[2] != 3:
        raise GazeError(f"A frame must be 8-bit BGR, not {pixels.dtype} of shape {pixels.shape}.")
    return pixels


def photo_of(frame: Frame, usual_focal: float) -> Photo:
    """`usual_focal`, over the longer side, is for a frame that does not give its field of view."""
    height, width, _ = _pixels(frame).shape
    if frame.hfov_deg is None:
        focal_px = usual_focal * max(width, height)
    elif 1 <= frame.hfov_deg <= 170:
        focal_px = pinhole.focal_px(width, frame.hfov_deg)
    else:
        raise GazeError(f"A frame's field of view must be from 1 to 170 degrees, not {frame.hfov_deg}.")
    return Photo(frame.pixels, centred_lens(focal_px, (width, height)))
