"""A page sends a photo again until it hears the answer, and the table may have heard it the first time."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Generic, TypeVar

_T = TypeVar("_T")

REMEMBERED = 8  # A page has one photo under way at a time, and a phone may have several pages.


class Once(Generic[_T]):
    """One phone's latest answers. Work that fails has changed nothing, so it may be tried again."""

    def __init__(self) -> None:
        self._answers: dict[str, asyncio.Task[_T]] = {}

    async def do(self, name: str, work: Callable[[], Coroutine[None, None, _T]]) -> _T:
        """Work with no `name` is always new."""
        if not name:
            return await work()
        answer = self._answers.get(name)
        if answer is None or (answer.done() and (answer.cancelled() or answer.exception())):
            self._answers[name] = answer = asyncio.create_task(work())
            self._answers = dict(list(self._answers.items())[-REMEMBERED:])
        return await asyncio.shield(answer)
