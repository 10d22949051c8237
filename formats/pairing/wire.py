"""The bytes of pairing: a preface, then frames, cut into pieces that fit the smallest Bluetooth packet.

The unit writes its pieces to one characteristic and reads the hub's from it. Notifications would save
the polling, but BlueZ sends each one to every subscriber, and two units may be connected.
"""

import struct
from enum import IntEnum, StrEnum

from formats.errors import GazeError

SERVICE_UUID = "6a1e0001-52c7-4b1d-9e35-8f0d7c4a2b96"
CHARACTERISTIC_UUID = "6a1e0002-52c7-4b1d-9e35-8f0d7c4a2b96"

# A unit's first write is PREFACE and one byte, its version. The preface and the END frame are the same
# in every version, so that any two releases can at least tell each other that they do not fit.
PREFACE = b"gaze-pair"
VERSION = 2

PIECE_BYTES = 20
MAX_BODY_BYTES = 8 << 10

_HEADER = struct.Struct(">BH")  # Kind, and the length of the body.


class Kind(IntEnum):
    END = 0
    KEY = 1
    COMMITMENT = 2
    NONCE = 3
    CONFIRMATION = 4
    GRANT = 5
    RECEIPT = 6


class Setback(StrEnum):
    """Why an exchange ended without pairing. The value is what travels."""

    DROPPED = "dropped"  # The link was lost, or the other end fell silent.
    BUSY = "busy"  # The hub is pairing another unit.
    REJECTED = "rejected"  # Someone said that the codes differ.
    CLOSED = "closed"  # The window is closed.
    GARBLED = "garbled"  # Altered, replayed or out of turn.
    VERSION = "version"
    CANNOT_STORE = "cannot_store"

    @classmethod
    def read(cls, body: bytes) -> "Setback":
        return next((setback for setback in cls if setback.encode() == body), cls.GARBLED)


class Garbled(GazeError):
    """Bytes that the other end of this exchange would not have sent."""


class NoBluetooth(GazeError):
    """The radio cannot be used. The text is the cause, as a clause."""


def frame(kind: Kind, body: bytes) -> bytes:
    return _HEADER.pack(kind, len(body)) + body


def farewell(setback: Setback) -> bytes:
    """An END frame. It always fits one piece."""
    return frame(Kind.END, setback.encode())


def pieces(data: bytes) -> list[bytes]:
    return [data[start : start + PIECE_BYTES] for start in range(0, len(data), PIECE_BYTES)]


class FrameReader:
    """Puts frames together again, wherever they were cut."""

    def __init__(self) -> None:
        self._buffer = bytearray()

    @property
    def mid_frame(self) -> bool:
        return bool(self._buffer)

    def feed(self, data: bytes) -> None:
        self._buffer += data

    def next_frame(self) -> tuple[int, bytes] | None:
        """The kind and body of the next frame, once it is whole."""
        if len(self._buffer) < _HEADER.size:
            return None
        kind, length = _HEADER.unpack_from(self._buffer)
        if length > MAX_BODY_BYTES:
            raise Garbled(f"A frame of {length} bytes is over the limit of {MAX_BODY_BYTES}.")
        end = _HEADER.size + length
        if len(self._buffer) < end:
            return None
        body = bytes(self._buffer[_HEADER.size : end])
        del self._buffer[:end]
        return kind, body
