"""Which photos have found a picture, so that neither the file nor a copy of it finds one again.

A photo leaves a fingerprint: the signs of 1,024 fixed random sums over its edges (Charikar's SimHash). The
share of them in which two photos differ is the angle between the two. Saving a photo again leaves its edges
where they were, while a hand that turns by a tenth of a degree moves them. No picture can be got back.

The file is a line of JSON with its format, and then the fingerprints, the oldest first.
"""

import hashlib
import logging
from pathlib import Path

import cv2
import msgspec
import numpy as np
from numpy.typing import NDArray

from device.hardware import Frame
from formats.errors import GazeError
from formats.files import sync_file, write_atomically
from formats.versioned import Format, WrongVersion

log = logging.getLogger(__name__)

MAX_PHOTOS = 100_000  # At which the oldest tenth is forgotten.
COPY_BITS = 40  # Between what saving again and what a hand's tremor changes.
_SIDE_PX = 128
_EDGE_BLURS_PX = (1.2, 1.9)  # Finer detail does not survive shrinking, and coarser does not show a tremor.
_SUMS = (32, 32)
_BYTES = _SUMS[0] * _SUMS[1] // 8
_RANDOM = np.frombuffer(hashlib.shake_128(b"Gaze").digest(_SIDE_PX**2), np.int8)  # NumPy's own may change.
_SIGNS = np.where(_RANDOM < 0, -1, 1).astype(np.float32).reshape(_SIDE_PX, _SIDE_PX)


class _Header(msgspec.Struct):
    format: int


FORMAT = Format(_Header)


def fingerprints(frame: Frame) -> NDArray[np.uint8]:
    """(4, 128): one for each quarter turn, since a copy may have lost the tag that says which way is up."""
    grey = cv2.cvtColor(frame.pixels, cv2.COLOR_BGR2GRAY).astype(np.float32)
    small = cv2.resize(grey, (_SIDE_PX, _SIDE_PX), interpolation=cv2.INTER_AREA)
    fine, coarse = (cv2.GaussianBlur(small, (0, 0), blur_px) for blur_px in _EDGE_BLURS_PX)
    sums = (cv2.dct(np.rot90(fine - coarse, turns) * _SIGNS) for turns in range(4))
    return np.array([np.packbits(one[: _SUMS[0], : _SUMS[1]] > 0) for one in sums])


class UsedPhotos:
    """For one thread at a time."""

    def __init__(self, file: Path) -> None:
        self._file = file
        self._used = bytearray()
        self._is_saved = False  # The file has all of them, and ends where the next belongs.
        try:
            header, _, stored = file.read_bytes().partition(b"\n")
            FORMAT.decode(header)
        except FileNotFoundError:
            pass
        except WrongVersion as error:
            raise GazeError(f"{file} {error}.") from None
        except (OSError, ValueError) as error:
            log.error("%s is damaged, so earlier photos are forgotten: %s", file, error)
        else:
            self._used += stored[: len(stored) - len(stored) % _BYTES]  # A power cut may have torn the last.
            self._is_saved = len(self._used) == len(stored)

    def use(self, frame: Frame) -> bool:
        """False if it has been used before."""
        new = fingerprints(frame)
        if self._used and self._nearest_bits(new) <= COPY_BITS:
            return False
        if len(self._used) >= MAX_PHOTOS * _BYTES:
            del self._used[: MAX_PHOTOS // 10 * _BYTES]
            self._is_saved = False
        self._used += new[0].tobytes()
        try:
            self._save()
        except OSError as error:  # The find still counts, and the next one tries again.
            log.error("Cannot write %s: %s.", self._file, error.strerror)
        return True

    def _nearest_bits(self, new: NDArray[np.uint8]) -> float:
        used = np.frombuffer(self._used, np.uint8).reshape(-1, _BYTES)
        return min(match.distance for match in cv2.BFMatcher(cv2.NORM_HAMMING).match(new, used))

    def _save(self) -> None:
        lacks_only_the_last, self._is_saved = self._is_saved and self._file.exists(), False
        if lacks_only_the_last:
            with self._file.open("ab") as file:
                file.write(self._used[-_BYTES:])
                sync_file(file)
        else:
            header = msgspec.json.encode(_Header(FORMAT.version))
            write_atomically(self._file, header + b"\n" + self._used, mode=0o600)
        self._is_saved = True
