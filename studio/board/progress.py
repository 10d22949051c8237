"""How far a build has come."""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum
from typing import Protocol

from tqdm import tqdm

from formats.phrase import Phrase, english, phrase


class BuildStage(Enum):
    """Each with its words, and the stretch of the bar that its usual share of the time earns it."""

    READING = phrase("Reading the pictures"), 0, 8
    PLACING = phrase("Finding viewpoints"), 8, 40
    PROVING = phrase("Proving with the matcher"), 42, 75
    PRINTING = phrase("Laying out the pages"), 75, 100


class BuildProgress(Protocol):
    def __call__(self, stage: BuildStage, done: float, /, board: int = 1, boards: int = 1) -> None:
        """`done` is the share of that stage, on that board of so many."""


def unwatched(stage: BuildStage, done: float, board: int = 1, boards: int = 1) -> None:
    """Progress that nobody asked to see."""


def standing(stage: BuildStage, done: float, board: int, boards: int) -> tuple[Phrase, float]:
    """In words, and as a percentage of all the boards."""
    words, start, end = stage.value
    if boards > 1:
        words = phrase("Board {number} of {total}: {stage}", number=board, total=boards, stage=words)
    return words, (100 * (board - 1) + start + (end - start) * done) / boards


@contextmanager
def progress_bar() -> Iterator[BuildProgress]:
    """On the standard error stream. It starts late, so that a quick refusal stands alone."""
    shape = "{desc:<25} {percentage:3.0f}% |{bar:30}| {elapsed}"
    with tqdm(total=100, bar_format=shape, delay=1e-3, mininterval=0.5, miniters=0, leave=False) as bar:

        def report(stage: BuildStage, done: float, board: int = 1, boards: int = 1) -> None:
            words, percent = standing(stage, done, board, boards)
            bar.set_description_str(english(words), refresh=False)
            bar.update(max(0, percent - bar.n))

        yield report
