"""What the hub saves, and the `Store` that it is handed. `hub.storage.database` has the one on SQLite."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Protocol

from msgspec import Struct

from formats.errors import GazeError
from formats.messages import Action, Answer, Outcome, SolidFaults
from formats.switches import Switches
from hub.core.history import GameRecord, TargetTally, UnixTime
from hub.core.names import PlayerLabel, Renaming, TypedName
from hub.rules.state import Board, Room, Series, Slate


class CannotSave(GazeError):
    """A batch was not saved: the disk is full, read-only or failing."""


class CheckRecord(Struct, frozen=True):
    """The last `Checked` of a board. It is dated as a `GameRecord` is."""

    unit: str
    failed: tuple[str, ...]
    epoch: str
    uptime_s: float
    unix_s: UnixTime | None = None
    solids: SolidFaults | None = None


class Options(Struct, frozen=True):
    """What the operator has set. With no `active_pack`, games are played on the hub's own board.

    The boards that are `also_out` stand on other tables, where players can ask for them.
    """

    switches: Switches = Switches()
    active_pack: str | None = None
    boards: dict[str, Board] = {}
    checks: dict[str, CheckRecord] = {}
    also_out: tuple[str, ...] = ()


class Logged(Struct, frozen=True):
    """One line of the command log, which is for audit: recovery never reads it."""

    game_s: float
    unit: str
    command: str
    action: Action
    outcome: Outcome


@dataclass(slots=True)
class Batch:
    """Changes that are saved together or not at all. An empty room, answers, label or slate is removed.

    Only a `synced` batch must survive a power cut. The others carry game time and idle timers. `restored` are
    games that come before `games`, and are too many to hold at once. `change` names files that stand or fall
    with the batch.
    """

    game_s: float = 0.0
    synced: bool = False
    rooms: dict[str, Room] = field(default_factory=dict)
    answers: dict[str, tuple[Answer, ...]] = field(default_factory=dict)
    labels: dict[str, PlayerLabel | None] = field(default_factory=dict)
    options: Options | None = None
    games: list[GameRecord] = field(default_factory=list)
    tallies: list[TargetTally] = field(default_factory=list)
    log: list[Logged] = field(default_factory=list)
    replaces_history: bool = False
    restored: Iterable[GameRecord] = ()
    change: str | None = None
    typed_names: list[TypedName] = field(default_factory=list)
    renaming: Renaming | None = None  # In the history.
    erases_games: bool = False
    has_traces: bool | None = None
    slates: dict[str, Slate | None] = field(default_factory=dict)
    series: Series | None = None


@dataclass(slots=True)
class Live:
    """All that the hub needs in order to carry on. It does not grow with history.

    `labels` let a result name those whom the roster has lost. It `has_traces` from when something is erased
    until the store has cleared that from its files.
    """

    game_s: float = 0.0
    rooms: dict[str, Room] = field(default_factory=dict)
    answers: dict[str, tuple[Answer, ...]] = field(default_factory=dict)
    options: Options = field(default_factory=Options)
    change: str | None = None
    labels: dict[str, PlayerLabel] = field(default_factory=dict)
    has_traces: bool = False
    slates: dict[str, Slate] = field(default_factory=dict)
    series: Series = field(default_factory=Series)

    def apply(self, batch: Batch) -> None:
        self.game_s = batch.game_s
        self.options = batch.options or self.options
        self.change = batch.change or self.change
        for room in batch.rooms.values():
            self.rooms[room.id] = room
            if not room.players:
                del self.rooms[room.id]
        for unit, answers in batch.answers.items():
            self.answers[unit] = answers
            if not answers:
                del self.answers[unit]
        if batch.labels:
            self.labels = {unit: label for unit, label in {**self.labels, **batch.labels}.items() if label}
        if batch.slates:
            self.slates = {unit: slate for unit, slate in {**self.slates, **batch.slates}.items() if slate}
        self.series = batch.series or self.series
        if batch.has_traces is not None:
            self.has_traces = batch.has_traces

    def copy(self) -> "Live":
        rooms, answers = dict(self.rooms), dict(self.answers)
        return replace(self, rooms=rooms, answers=answers, labels=dict(self.labels), slates=dict(self.slates))

    def as_batch(self) -> Batch:
        batch = Batch(
            self.game_s, True, dict(self.rooms), dict(self.answers), dict(self.labels), self.options
        )
        return replace(batch, change=self.change, slates=dict(self.slates), series=self.series)


class Store(Protocol):
    def load(self) -> Live:
        """As of the last batch that was saved."""

    def save(self, batch: Batch) -> None:
        """Raises `CannotSave`."""
