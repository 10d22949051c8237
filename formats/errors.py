"""The one exception that Gaze raises on purpose."""

from collections.abc import Iterator
from contextlib import contextmanager

from formats.phrase import Phrase, Text


class GazeError(Exception):
    """Something that a person can put right. The message is one line: what happened, and what to do."""

    @property
    def said(self) -> Text:
        """The phrase that it was made of, if any. `str` gives only its English."""
        return self.args[0] if self.args and isinstance(self.args[0], Phrase) else str(self)

    @classmethod
    @contextmanager
    def if_disk_fails(cls, said: Phrase) -> Iterator[None]:
        """Raises this in place of an `OSError`, whose words fill the `{cause}` of what is `said`."""
        try:
            yield
        except OSError as error:
            raise cls(said.given(cause=error.strerror or error)) from error

    @classmethod
    @contextmanager
    def if_unable(cls, to: str, advice: str = "") -> Iterator[None]:
        """Raises this in place of an `OSError`: "Cannot write board.pdf: No space left on device"."""
        try:
            yield
        except OSError as error:
            raise cls(f"Cannot {to}: {error.strerror}. {advice}".rstrip()) from error
