"""How far a build has come."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import Enum
from typing import TypeAlias

from tqdm import tqdm

from formats.phrase import english, phrase


class BuildStage(Enum):
    """Each with its words, and the stretch of the bar that its usual share of the time earns it."""

    READING = phrase("Reading the pictures"), 0, 8
    PLACING = phrase("Finding viewpoints"), 8, 40
    PROVING = phrase("Proving with the matcher"), 42, 75
    PRINTING = phrase("Laying out the pages"), 75, 100


Progress: TypeAlias = Callable[[BuildStage, float], None]  # With the share of that stage that is done.


def unwatched(stage: BuildStage, done: float) -> None:
    """Progress that nobody asked to see."""


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """On the standard error stream. It starts late, so that a quick refusal stands alone."""
    shape = "{desc:<26}{percentage:3.0f}% |{bar:30}| {elapsed}"
    with tqdm(total=100, bar_format=shape, delay=1e-3, mininterval=0.5, miniters=0, leave=False) as bar:

        def report(stage: BuildStage, done: float) -> None:
            words, start, end = stage.value
            bar.set_description_str(english(words), refresh=False)
            bar.update(max(0, start + (end - start) * done - bar.n))

        yield report
