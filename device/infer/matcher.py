"""The matcher as a unit uses it: one pack, and a question about one frame and one target at a time."""

from collections import OrderedDict
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from device.hardware import Frame
from device.infer.evidence import Evidence, Shot
from device.infer.judgement import advise, decide
from device.infer.network import Describer, Network
from device.infer.quality import photo_fault
from device.infer.reference import Reference, ReferenceCache, derive_reference, read_viewpoint
from device.verdict import Hint, Verdict
from formats.errors import GazeError
from formats.game import Miss, Strictness
from formats.pack import MAX_TARGETS, Pack

KEPT_REFERENCES = 24  # About 1 MB each. With a cache to read them back from, one is enough.
SMALLEST_SIDE_PX = 32
_TOO_LITTLE_SEEN = (Miss.NOT_FOUND, Miss.COVERED, Miss.FLAT_COPY)


@dataclass(frozen=True, slots=True)
class Examination:
    verdict: Verdict
    evidence: Evidence | None


class Matcher:
    """Judges shots of one pack's targets. It belongs to one thread.

    `threads` is the network's. `cache` is a folder that keeps what `prepare` derives, between runs.
    """

    def __init__(self, pack: Pack, *, threads: int = 1, cache: Path | None = None) -> None:
        self._examiner = Examiner(pack, Network(threads), cache, keep=1 if cache else KEPT_REFERENCES)

    def prepare(self, target_id: str) -> None:
        """Get ready for a target, so that its first shot is as quick as the rest."""
        self._examiner.reference(target_id)

    def judge(self, frame: Frame, target_id: str, strictness: Strictness = Strictness.NORMAL) -> Verdict:
        return self._examiner.examine(frame, target_id, strictness).verdict

    def hint(self, frame: Frame, target_id: str) -> Hint:
        """How warm a viewfinder frame is. It shows the way until the strictest hub would accept."""
        examination = self._examiner.examine(frame, target_id, Strictness.STRICT)
        return advise(examination.verdict)


class Examiner:
    """The matcher with its workings on show and its features handed in, for `--explain` and the benchmark."""

    def __init__(
        self, pack: Pack, describer: Describer, cache: Path | None = None, keep: int = MAX_TARGETS
    ) -> None:
        self._pack, self._describer, self._keep = pack, describer, keep
        self._cache = ReferenceCache(cache, pack.hash, describer.name) if cache else None
        self._references: OrderedDict[str, Reference] = OrderedDict()

    def reference(self, target_id: str) -> Reference:
        if target_id not in self._references:
            self._references[target_id] = self._fetch(target_id)
            if len(self._references) > self._keep:
                self._references.popitem(last=False)
        self._references.move_to_end(target_id)
        return self._references[target_id]

    def examine(
        self, frame: Frame, target_id: str, strictness: Strictness = Strictness.NORMAL
    ) -> Examination:
        shot = self._shot(frame, target_id)
        if shot is None:
            return Examination(Verdict(Miss.NOT_FOUND), None)
        evidence = shot.measure(shot.sight())
        verdict = decide(evidence, strictness)
        if verdict.miss in _TOO_LITTLE_SEEN and (fault := photo_fault(evidence.photo.pixels)):
            verdict = replace(verdict, miss=fault)
        return Examination(verdict, evidence)

    def _shot(self, frame: Frame, target_id: str) -> Shot | None:
        pixels = frame.pixels
        if pixels.dtype != np.uint8 or pixels.ndim != 3 or pixels.shape[2] != 3:
            raise GazeError(f"A frame must be 8-bit BGR, not {pixels.dtype} of shape {pixels.shape}.")
        if frame.hfov_deg is not None and not 1 <= frame.hfov_deg <= 170:
            raise GazeError(f"A frame's field of view must be from 1 to 170 degrees, not {frame.hfov_deg}.")
        reference = self.reference(target_id)
        return Shot(self._describer, frame, reference) if min(pixels.shape[:2]) >= SMALLEST_SIDE_PX else None

    def _fetch(self, target_id: str) -> Reference:
        if target_id not in self._pack.targets:
            raise GazeError(f"The board {self._pack.name!r} has no target {target_id!r}.")
        if self._cache and (reference := self._cache.load(target_id)):
            return reference
        reference = derive_reference(self._describer, read_viewpoint(self._pack, target_id))
        if self._cache:
            self._cache.save(target_id, reference)
        return reference
