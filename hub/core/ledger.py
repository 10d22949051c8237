"""The hub's durable state, with the changes to it that have not been saved yet.

Nothing in here may reach a unit before `save` has returned. If it raises, the hub throws the ledger away
and makes a new one from the store, so that no unsaved change is left to be seen.
"""

from collections.abc import Callable, Sequence
from random import Random

from msgspec.structs import replace

from formats.messages import Answer, Checked, Command, Outcome
from hub.core import boards
from hub.core.history import GameRecord, hunts_ended, standings
from hub.core.names import PlayerLabel, Renaming, TypedName
from hub.core.roster import Roster
from hub.core.store import Batch, CheckRecord, Logged, Options, Store
from hub.rules import transitions
from hub.rules.hall import Change, Hall
from hub.rules.state import Board, InPlay, Lobby, Over, Room, World

# A unit has one command in flight, so only the network can bring back an older one, and not from this far.
REMEMBERED_ANSWERS = 64

Moment = tuple[str, float, float | None]  # The hub's epoch, its uptime, and the date if it is known.


class Ledger:
    def __init__(
        self,
        store: Store,
        roster: Roster,
        built_in: Sequence[Board],
        random: Random,
        moment: Callable[[], Moment],
    ) -> None:
        """The first of the boards that are built in is the hub's own."""
        live, own_board = store.load(), built_in[0]
        self.built_in = {board.pack for board in built_in}
        self.batch = Batch()
        self.world = World(live.game_s, random, {}, own_board.pack)
        self._store, self._roster, self.own_pack, self._moment = store, roster, own_board.pack, moment
        self._answers = live.answers
        self._labels = roster.remembered = live.labels
        self._adopt(live.options)
        for board in built_in:
            if board.pack not in self.options.boards:
                self.set_options(boards.with_board(self.options, board))
        # A damaged database may have given back a room without its board, or without its clock.
        rooms = list(live.rooms.values())
        playable = [r for r in rooms if isinstance(r.phase, Lobby) or r.phase.game.pack in self.world.boards]
        self.batch.rooms = {room.id: replace(room, players=()) for room in rooms if room not in playable}
        self.world.now_s = max([live.game_s, *(room.pressed_at_s for room in playable)])
        self.hall = Hall(playable)

    def answer_to(self, unit: str, command_id: str) -> Answer | None:
        return next((answer for answer in self._answers.get(unit, ()) if answer.command == command_id), None)

    def last_answer(self, unit: str) -> Answer | None:
        return next(iter(self._answers.get(unit, ())), None)

    def apply(self, unit: str, command: Command) -> Answer:
        """Carry out a command that has not been heard before."""
        score = self._score(unit)
        if isinstance(command.action, Checked):
            outcome = self._note_check(unit, command.action)
        else:
            outcome = self.hall.act(unit, command.action, self.world)
        answer = Answer(command.id, outcome, max(0, self._score(unit) - score))
        self._set_answers(unit, (answer, *self._answers.get(unit, ())[: REMEMBERED_ANSWERS - 1]))
        self.batch.log.append(Logged(self.world.now_s, unit, command.id, command.action, outcome))
        return answer

    def forget(self, units: Sequence[str], *, by_fate: bool) -> None:
        """Nobody wins because several are taken out at once, or because one is through no act of its own."""
        for unit in units:
            room = self.hall.room_of(unit)
            if room and isinstance(room.phase, InPlay) and (by_fate or len(units) > 1):
                self.hall.put(room := transitions.interrupt(room, self.world))
            if room:
                self.hall.put(transitions.unseat(room, unit, self.world, ousted=True))
            self._set_answers(unit, ())

    def note_labels(self) -> None:
        """Keep those of the roster, and of whomever a room still names."""
        named = {player.unit for room in self.hall.rooms.values() for player in room.everyone}
        self._set_labels(
            {u: label for u, label in self._labels.items() if u in named} | self._roster.labels()
        )

    def replace_names(self, renaming: Renaming, unit: str | None) -> None:
        """If that `unit` is given a typed name, its day starts afresh."""
        self._set_labels(renaming.applied(self._labels))
        if unit and renaming.typed:
            self.batch.typed_names.append(TypedName(unit, renaming.names[0], *self._moment()))
        self.batch.renaming, self.batch.has_traces, self.batch.synced = renaming, True, True

    def erase_history(self) -> None:
        """With the results that are still on show."""
        for room in list(self.hall.rooms.values()):
            closed = isinstance(room.phase, Over)
            self.hall.put(replace(room, players=() if closed else room.players, gone=()))
        self.note_labels()
        self.batch.erases_games = self.batch.has_traces = self.batch.synced = True

    def set_options(self, options: Options) -> None:
        self._adopt(options)
        self.batch.options, self.batch.synced = options, True

    def packs_needed(self) -> set[str]:
        phases = (room.phase for room in self.hall.rooms.values())
        played = {phase.game.pack for phase in phases if not isinstance(phase, Lobby)}
        return {*self.built_in, self.world.active_pack, *played}

    def take_visible_changes(self) -> list[Change]:
        """Put the rooms' changes in the batch. Those that a player can see make it one to sync."""
        visible = []
        for before, after in self.hall.take_changes():
            self.batch.rooms[after.id] = after
            if before is None or replace(before, pressed_at_s=after.pressed_at_s) != after:
                visible.append((before, after))
                self.batch.synced = True
                if before is not None and not isinstance(before.phase, Lobby):
                    self._note_history(before, after, self.world.boards[before.phase.game.pack])
        return visible

    def touch_everything(self) -> None:
        """Make the next save a test of the disk that is no smaller than what play will ask of it."""
        self.batch.rooms.update(self.hall.rooms)
        self.batch.answers.update(self._answers)
        self.set_options(self.options)

    def save(self) -> None:
        batch, self.batch = self.batch, Batch()
        batch.game_s = self.world.now_s
        self._store.save(batch)

    def _adopt(self, options: Options) -> None:
        self.options = options
        self.world.boards = options.boards
        self.world.active_pack = options.active_pack or self.own_pack
        self.world.hints_allowed = options.switches.hints_allowed

    def _set_labels(self, labels: dict[str, PlayerLabel]) -> None:
        for unit in {**self._labels, **labels}:
            if (label := labels.get(unit)) != self._labels.get(unit):
                self.batch.labels[unit], self.batch.synced = label, True
                if label and label.typed:
                    self.batch.typed_names.append(TypedName(unit, label.name, *self._moment()))
        self._labels = self._roster.remembered = labels

    def _set_answers(self, unit: str, answers: tuple[Answer, ...]) -> None:
        self._answers[unit] = self.batch.answers[unit] = answers
        self.batch.synced = True

    def _score(self, unit: str) -> int:
        room = self.hall.room_of(unit)
        return room.player(unit).score if room else 0

    def _note_check(self, unit: str, checked: Checked) -> Outcome:
        board = self.options.boards.get(checked.pack)
        if board is None:
            return Outcome.STALE
        failed = tuple(target.id for target in board.targets if target.id in checked.failed)
        check = CheckRecord(unit, failed, *self._moment())
        self.set_options(replace(self.options, checks={**self.options.checks, board.pack: check}))
        return Outcome.DONE

    def _note_history(self, before: Room, after: Room, board: Board) -> None:
        recorded = before.phase.ending if isinstance(before.phase, Over) else None
        if recorded is None:
            self.batch.tallies.extend(hunts_ended(before, after, board, self.world.now_s))
        if isinstance(over := after.phase, Over) and over.ending is not recorded:
            result = (over.ending, over.winner, over.sudden_death, standings(over, self._roster))
            duration_s = round(self.world.now_s - over.game.started_at_s, 3)
            record = GameRecord(over.game.id, board.pack, board.name, *result, duration_s, *self._moment())
            self.batch.games.append(record)
