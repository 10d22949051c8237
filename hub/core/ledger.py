"""The hub's durable state, with the changes to it that have not been saved yet.

Nothing in here may reach a unit before `save` has returned. If it raises, the hub throws the ledger away
and makes a new one from the store, so that no unsaved change is left to be seen.
"""

from collections.abc import Callable, Mapping, Sequence
from random import Random

from msgspec.structs import replace

from formats.game import Mode
from formats.messages import Answer, Checked, Command, Outcome, Shot
from hub.core import boards
from hub.core.history import Moment, hunts_ended, record_of
from hub.core.names import PlayerLabel, Renaming, TypedName
from hub.core.roster import Roster
from hub.core.store import Batch, CheckRecord, Logged, Options, Store
from hub.rules import transitions
from hub.rules.hall import Change, Hall
from hub.rules.state import Board, InPlay, Lobby, Over, Room, Series, Slate, World

# A unit has one command in flight, so only the network can bring back an older one, and not from this far.
REMEMBERED_ANSWERS = 64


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
        self.world = World(live.game_s, random, {}, own_board.pack, slates=live.slates, series=live.series)
        self._store, self._roster, self.own_pack, self._moment = store, roster, own_board.pack, moment
        self._answers = live.answers
        self._labels = roster.remembered = live.labels
        self._adopt(live.options)
        for board in built_in:
            if (options := boards.take_in(self.options, board)) != self.options:
                self.set_options(options)
        # A damaged database may have given back a room without its board, or without its clock.
        rooms = list(live.rooms.values())
        playable = [room for room in rooms if self.world.boards.keys() >= set(room.packs_held)]
        self.batch.rooms = {room.id: replace(room, players=()) for room in rooms if room not in playable}
        self.world.now_s = max([live.game_s, *(room.pressed_at_s for room in playable)])
        self.hall = Hall(self.world, playable)

    def answer_to(self, unit: str, command_id: str) -> Answer | None:
        return next((answer for answer in self._answers.get(unit, ()) if answer.command == command_id), None)

    def last_answer(self, unit: str) -> Answer | None:
        return next(iter(self._answers.get(unit, ())), None)

    def apply(self, unit: str, command: Command) -> Answer:
        """Carry out a command that has not been heard before."""
        before = self.hall.room_of(unit)
        if isinstance(command.action, Checked):
            outcome = self._note_check(unit, command.action)
        else:
            outcome = self.hall.act(unit, command.action)
        after, points = self.hall.room_of(unit), 0
        if before and after and isinstance(command.action, Shot):
            points = after.player(unit).score - before.player(unit).score
        answer = Answer(command.id, outcome, points)
        self._set_answers(unit, (answer, *self._answers.get(unit, ())[: REMEMBERED_ANSWERS - 1]))
        self.batch.log.append(Logged(self.world.now_s, unit, command.id, command.action, outcome))
        return answer

    def forget(self, units: Sequence[str], *, by_fate: bool) -> None:
        """No race is won because several are taken out at once, or one is through no act of its own."""
        for unit in units:
            room = self.hall.room_of(unit)
            is_racing = room and isinstance(room.phase, InPlay) and room.rules.mode is Mode.RACE
            if room and is_racing and (by_fate or len(units) > 1):
                self.hall.put(room := transitions.interrupt(room, self.world))
            if room:
                self.hall.put(transitions.unseat(room, unit, self.world, ousted=True))
            self.hall.put_slate(unit, Slate())
            self._set_answers(unit, ())

    def note_labels(self) -> None:
        """Keep those of the roster, and of whomever a room, a farewell or the totals still name."""
        named = {player.unit for room in self.hall.rooms.values() for player in room.everyone}
        farewells = (slate.farewell for slate in self.world.slates.values() if slate.farewell)
        named.update(self.world.series.totals, (score.unit for told in farewells for score in told.scores))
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
        """With the results that are still on show, the totals, and what each player has found lately."""
        for room in list(self.hall.rooms.values()):
            closed = isinstance(room.phase, Over)
            self.hall.put(replace(room, players=() if closed else room.players, gone=()))
        for unit in list(self.world.slates):
            self.hall.write(unit, farewell=None, recent=())
        self.hall.set_totals(Series())
        self.note_labels()
        self.batch.erases_games = self.batch.has_traces = self.batch.synced = True

    def restore_totals(self, series: Series, labels: Mapping[str, PlayerLabel]) -> None:
        """A typed name's day runs from the restored game that has it, and not from now."""
        listed = self.batch.typed_names.copy()
        self._set_labels({**labels, **self._labels})
        self.batch.typed_names = listed
        self.hall.set_totals(series)

    def set_options(self, options: Options) -> None:
        self._adopt(options)
        self.batch.options, self.batch.synced = options, True

    def packs_needed(self) -> set[str]:
        played = (pack for room in self.hall.rooms.values() for pack in room.packs_held)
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
                    self._note_history(before, after)
        if slates := self.hall.take_slates():
            self.batch.slates.update(slates)
            self.batch.synced = True
        if series := self.hall.take_series():
            self.batch.series, self.batch.synced = series, True
        return visible

    def touch_everything(self) -> None:
        """Make the next save a test of the disk that is no smaller than what play will ask of it."""
        self.batch.rooms.update(self.hall.rooms)
        self.batch.answers.update(self._answers)
        self.batch.slates.update(self.world.slates)
        self.set_options(self.options)

    def save(self) -> None:
        batch, self.batch = self.batch, Batch()
        batch.game_s = self.world.now_s
        self._store.save(batch)

    def _adopt(self, options: Options) -> None:
        self.options = options
        self.world.boards = options.boards
        self.world.active_pack = options.active_pack or self.own_pack
        self.world.also_out = tuple(pack for pack in options.also_out if pack in options.boards)
        self.world.switches = options.switches

    def _set_labels(self, labels: dict[str, PlayerLabel]) -> None:
        for unit in {**self._labels, **labels}:
            if (label := labels.get(unit)) != self._labels.get(unit):
                self.batch.labels[unit], self.batch.synced = label, True
                if label and label.typed:
                    self.batch.typed_names.append(TypedName(unit, label.name, *self._moment()))
        self._labels = self._roster.remembered = labels

    def _set_answers(self, unit: str, answers: tuple[Answer, ...]) -> None:
        self._answers[unit] = self.batch.answers[unit] = answers
        if not answers:
            del self._answers[unit]
        self.batch.synced = True

    def _note_check(self, unit: str, checked: Checked) -> Outcome:
        board = self.options.boards.get(checked.pack)
        if board is None:
            return Outcome.STALE
        failed = tuple(target.id for target in board.targets if target.id in checked.failed)
        check = CheckRecord(unit, failed, *self._moment(), checked.solids)
        self.set_options(replace(self.options, checks={**self.options.checks, board.pack: check}))
        return Outcome.DONE

    def _note_history(self, before: Room, after: Room) -> None:
        recorded = before.phase.ending if isinstance(before.phase, Over) else None
        if recorded is None:
            self.batch.tallies.extend(hunts_ended(before, after, self.world))
        if isinstance(over := after.phase, Over) and over.ending is not recorded:
            self.batch.games.append(record_of(after, over, self._roster, self.world, self._moment()))
