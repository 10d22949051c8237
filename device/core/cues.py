"""The cues that news from the hub calls for. The viewfinder gives those of the shutter and a miss."""

from collections.abc import Iterator

from device.cues import Cue
from device.screens.ways import near_the_end
from formats.game import Mode, Ruleset
from formats.messages import Hunt, InRoom, Lobby, Offer, Paused, Result, Stage, Waiting, Watching


def cues_between(before: Stage | None, stage: Stage, rules: Ruleset, unit: str | None) -> Iterator[Cue]:
    """A unit that has just started, or come into the room, has no news."""
    if not (isinstance(before, InRoom) and isinstance(stage, InRoom) and before.room == stage.room):
        return
    if isinstance(stage, Result):
        if not isinstance(before, Result):
            yield Cue.RESULT
    elif _is_sudden_death(stage):
        if not _is_sudden_death(before):
            yield Cue.SUDDEN_DEATH
    elif rules.mode is Mode.ROUND:
        if isinstance(before, Lobby | Paused) and isinstance(stage, Offer | Hunt):
            yield Cue.START
    elif isinstance(stage, Hunt) and _is_before_the_race(before):
        yield Cue.START
    elif _rivals(stage, rules) - _rivals(before, rules) - {unit}:
        yield Cue.RIVAL


def _is_before_the_race(stage: InRoom) -> bool:
    return isinstance(stage, Lobby | Waiting) or (
        isinstance(stage, Offer) and stage.auto_pick_in_s is not None
    )


def _rivals(stage: InRoom, rules: Ruleset) -> set[str | None]:
    return {seat.unit for seat in near_the_end(stage.seats, rules)}


def _is_sudden_death(stage: InRoom) -> bool:
    return isinstance(stage, Watching) or (isinstance(stage, Hunt) and stage.sudden_death)
