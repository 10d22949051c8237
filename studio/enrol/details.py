"""Difficulties that nobody stated, shared out for a playable board."""

from collections import Counter
from collections.abc import Iterable, Sequence

from formats.game import PLAYABLE_MINIMUM, Difficulty


def share_out(stated: Sequence[Difficulty | None]) -> list[Difficulty]:
    """Fill each gap with the difficulty that a playable board most lacks, and after that with the rarest."""
    counts = Counter(stated)
    shared = []
    for difficulty in stated:
        if difficulty is None:
            difficulty = min(Difficulty, key=lambda d: (counts[d] >= PLAYABLE_MINIMUM[d], counts[d]))
            counts[difficulty] += 1
        shared.append(difficulty)
    return shared


def lacking(difficulties: Iterable[Difficulty]) -> Counter[Difficulty]:
    return Counter(PLAYABLE_MINIMUM) - Counter(difficulties)
