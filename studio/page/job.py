"""A build or a swap on a thread of its own, which can be watched and cancelled."""

import logging
import threading
from collections.abc import Callable

from formats.errors import GazeError
from formats.phrase import Phrase, phrase
from studio.board.progress import BuildProgress, BuildStage, standing
from studio.page.causes import explained

log = logging.getLogger(__name__)


class _Cancelled(Exception):
    pass


class Job:
    def __init__(self, work: Callable[[BuildProgress], object]) -> None:
        self.words = phrase("Starting")
        self.percent = 0
        self.failure: Phrase | None = None
        self._cancelled = threading.Event()
        self._thread = threading.Thread(target=self._run, args=[work], name="job")
        self._thread.start()

    @property
    def is_running(self) -> bool:
        return self._thread.is_alive()

    def cancel(self) -> None:
        """It ends at its next step, with nothing written."""
        self.words = phrase("Cancelling")
        self._cancelled.set()

    def close(self) -> None:
        self.cancel()
        self._thread.join()

    def _run(self, work: Callable[[BuildProgress], object]) -> None:
        try:
            work(self._progress)
        except _Cancelled:
            pass
        except GazeError as error:
            self.failure = explained(error)
        except Exception:
            log.exception("The studio failed")
            self.failure = phrase("The studio has met a fault. See its terminal, or gaze.log.")

    def _progress(self, stage: BuildStage, done: float, board: int = 1, boards: int = 1) -> None:
        if self._cancelled.is_set():
            raise _Cancelled
        self.words, percent = standing(stage, done, board, boards)
        self.percent = max(self.percent, round(percent))
