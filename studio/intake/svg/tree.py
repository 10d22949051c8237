"""What the steps of drawing one SVG share."""

import time
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree.ElementTree import Element

from formats.errors import GazeError
from studio.intake.svg import worker

SVG = "http://www.w3.org/2000/svg"


@dataclass(frozen=True)
class Drawing:
    """`faults` gathers what cannot be drawn rightly, each as a clause of one warning."""

    path: Path
    deadline_s: float
    faults: list[str] = field(default_factory=list)

    def time_left_s(self) -> float:
        if (left_s := self.deadline_s - time.monotonic()) <= 0:
            raise self.too_slow()
        return left_s

    def too_slow(self) -> GazeError:
        return self.too_complex(f"it was not drawn in {worker.LIMIT_S} seconds, perhaps because of a filter")

    def too_complex(self, cause: str) -> GazeError:
        return GazeError(f"{self.path} is too complex: {cause}. Export it as a PNG.")


def named(root: Element, *tags: str) -> list[Element]:
    return [element for tag in tags for element in root.iter(f"{{{SVG}}}{tag}")]
