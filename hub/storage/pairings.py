"""The roster's file. Kept twice, so that one bad block on the card does not bring revoked units back."""

import logging
from contextlib import suppress
from pathlib import Path

import msgspec

from formats.errors import GazeError
from formats.files import write_atomically
from formats.phrase import Phrase, phrase
from formats.versioned import Format, WrongVersion
from hub.core.roster import Pairings
from hub.storage.changes import Changes
from hub.storage.files import set_aside

log = logging.getLogger(__name__)

_FORMAT = Format(Pairings)


class PairingsFile:
    """The first copy decides. A spare that has fallen behind is mended at the next start."""

    def __init__(self, file: Path, changes: Changes | None = None) -> None:
        self._changes = changes
        self.notices: list[Phrase] = []
        self._copies = (file, file.with_suffix(".spare"))

    def load(self) -> Pairings:
        for copy in filter(Path.exists, self._copies):
            try:
                pairings = _FORMAT.decode(data := copy.read_bytes())
            except WrongVersion as error:
                raise GazeError(f"{copy} {error}.") from None
            except PermissionError as error:
                raise GazeError(f"Cannot read {copy}: {error.strerror}.") from error
            except (OSError, ValueError):
                notice = phrase(
                    "{name} was damaged and is kept as {aside}. Check the units.",
                    name=copy.name,
                    aside=set_aside(copy).name,
                )
                log.error("%s", notice)
                self.notices.append(notice)
            else:
                self._mend(data)
                return pairings
        return Pairings()

    def save(self, pairings: Pairings) -> None:
        if self._changes:
            self._changes.settle()  # Or a restore's copies could later replace these.
        first, data = self._copies[0], _encode(pairings)
        try:
            write_atomically(first, data, mode=0o600)
        except OSError as error:
            if not _holds(first, data):  # It does if only the last sync has failed.
                raise GazeError(
                    phrase("The hub cannot save its pairings: {cause}.", cause=error.strerror)
                ) from error
        self._mend(data)

    def draft(self, pairings: Pairings) -> None:
        """As part of the change that is being drafted."""
        assert self._changes
        for copy in self._copies:
            with self._changes.write(copy) as file:
                file.write(_encode(pairings))

    def _mend(self, data: bytes) -> None:
        for copy in self._copies:
            try:
                if not _holds(copy, data):
                    write_atomically(copy, data, mode=0o600)
            except OSError as error:
                log.error("Cannot write %s: %s.", copy.name, error.strerror)


def _encode(pairings: Pairings) -> bytes:
    return msgspec.json.format(msgspec.json.encode(pairings))


def _holds(copy: Path, data: bytes) -> bool:
    with suppress(OSError):
        return copy.read_bytes() == data
    return False
