"""What the steps of drawing one SVG share."""

import time
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree.ElementTree import Element

from formats.errors import GazeError
from formats.phrase import Phrase, Text, phrase
from studio.intake.svg import worker

SVG = "http://www.w3.org/2000/svg"


@dataclass(frozen=True)
class Drawing:
    """`faults` gathers what cannot be drawn rightly, each as a clause of one warning."""

    path: Path
    faults: list[Text] = field(default_factory=list)
    _began_s: float = field(default_factory=time.monotonic)
    _began_cpu_s: float = field(default_factory=time.thread_time)

    def check_time(self, workers_cpu_s: float = 0) -> None:
        """A drawing is not blamed for a computer that is busy with other things."""
        cpu_s = time.thread_time() - self._began_cpu_s + workers_cpu_s
        if time.monotonic() - self._began_s > worker.LIMIT_S and cpu_s > worker.LIMIT_S / 4:
            raise self.too_complex(
                phrase(
                    "it was not drawn in {seconds} seconds, perhaps because of a filter",
                    seconds=worker.LIMIT_S,
                )
            )

    def too_complex(self, cause: Phrase) -> GazeError:
        return GazeError(
            phrase("{file} is too complex: {cause}. Export it as a PNG.", file=self.path, cause=cause)
        )


def named(root: Element, *tags: str) -> list[Element]:
    return [element for tag in tags for element in root.iter(f"{{{SVG}}}{tag}")]
