"""The roster's file. Kept twice, so that one bad block on the card does not bring revoked units back."""

import logging
from pathlib import Path

import msgspec

from formats.errors import GazeError
from formats.files import write_atomically
from formats.versioned import NewerFormat, decode_versioned
from hub.core.roster import FORMAT, Pairings
from hub.storage.files import set_aside

log = logging.getLogger(__name__)


class PairingsFile:
    def __init__(self, file: Path) -> None:
        self.notices: list[str] = []
        self._copies = (file, file.with_suffix(".spare"))

    def load(self) -> Pairings:
        for copy in filter(Path.exists, self._copies):
            try:
                return decode_versioned(copy.read_bytes(), Pairings, FORMAT)
            except NewerFormat as error:
                raise GazeError(f"{copy} {error}.") from None
            except PermissionError as error:
                raise GazeError(f"Cannot read {copy}: {error.strerror}.") from error
            except (OSError, ValueError):
                notice = f"{copy.name} was damaged and is kept as {set_aside(copy).name}. Check the units."
                log.error("%s", notice)
                self.notices.append(notice)
        return Pairings()

    def save(self, pairings: Pairings) -> None:
        data = msgspec.json.format(msgspec.json.encode(pairings))
        try:
            for copy in reversed(self._copies):
                write_atomically(copy, data, mode=0o600)
        except OSError as error:
            raise GazeError(f"The hub cannot save its pairings: {error.strerror}.") from error
