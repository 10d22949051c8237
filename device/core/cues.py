"""The cues that news from the hub calls for. The viewfinder gives those of the shutter and a miss."""

from collections.abc import Iterator

from device.cues import Cue
from formats.game import FINDS_TO_END
from formats.messages import Hunt, InRoom, Lobby, Offer, Result, Stage, Waiting, Watching


def cues_between(before: Stage | None, stage: Stage, unit: str | None) -> Iterator[Cue]:
    """A unit that has just started, or come into the room, has no news."""
    if not (isinstance(before, InRoom) and isinstance(stage, InRoom) and before.room == stage.room):
        return
    if isinstance(stage, Result):
        if not isinstance(before, Result):
            yield Cue.RESULT
    elif _is_sudden_death(stage):
        if not _is_sudden_death(before):
            yield Cue.SUDDEN_DEATH
    elif isinstance(stage, Hunt) and _is_before_the_race(before):
        yield Cue.START
    elif _near_the_end(stage) - _near_the_end(before) - {unit}:
        yield Cue.RIVAL


def _is_before_the_race(stage: InRoom) -> bool:
    return isinstance(stage, Lobby | Waiting) or (
        isinstance(stage, Offer) and stage.auto_pick_in_s is not None
    )


def _is_sudden_death(stage: InRoom) -> bool:
    return isinstance(stage, Watching) or (isinstance(stage, Hunt) and stage.sudden_death)


def _near_the_end(stage: InRoom) -> set[str | None]:
    return {seat.unit for seat in stage.seats if seat.finds == FINDS_TO_END - 1}
