"""Whatever players, operator, clock and power do, in whatever order, these hold."""

from contextlib import suppress

import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test
from msgspec import json
from msgspec.structs import replace

from formats import messages as m
from formats.errors import GazeError
from formats.game import POINTS, Ending
from hub.core import orders
from hub.rules.state import Room
from tests.hub.table import EASY, HARD, MEDIUM, Table, board

UNITS = 6
BOARD = board(5, 6, 4)
someone = st.integers(0, UNITS - 1)
difficulties = st.sampled_from([EASY, MEDIUM, HARD])


class Games(RuleBasedStateMachine):
    """The model is only what the units have been told: their acknowledged finds, and their crosses."""

    @initialize(
        seed=st.integers(0, 999), players=st.integers(2, 4), start=st.sampled_from(["lobby", "start", "tie"])
    )
    def sit_down(self, seed, players, start):
        self.table = Table(BOARD, units=UNITS, seed=seed)
        self.players = list(self.table.players.values())
        self.finds = {}  # By room and unit.
        self.replaced_at_s = {}
        self.replacing = set()
        self.commands = []
        self.results = {}
        getattr(self.table, start)(players)
        for room in self.rooms():
            for player in room.players:
                self.finds[room.id, player.unit] = [find.id for find in player.finds]

    def rooms(self):
        return list(self.table.hub.ledger.hall.rooms.values())

    def game_s(self):
        return self.table.hub.ledger.world.now_s

    def online(self, number):
        player = self.players[number]
        self.table.wait(0.1)
        if not player.online:
            player.come_back()
        return player

    @rule(number=someone, difficulty=difficulties, turns=st.integers(1, 9))
    def play_on(self, number, difficulty, turns):
        player = self.online(number)
        for _ in range(turns):
            self.take_turn(player, difficulty)
            self.commands.append((player, player.last_command))

    def take_turn(self, player, difficulty):
        match stage := player.sees:
            case m.Rooms():
                assert player.join() is m.Outcome.DONE
            case m.Lobby():
                player.start() if stage.can_start else player.tick()
            case m.Offer():
                assert player.choose(difficulty) is m.Outcome.DONE
                if (stage.room, player.id) in self.replacing:
                    self.replacing.remove((stage.room, player.id))
                    self.replaced_at_s[stage.room, player.id] = self.game_s()
            case m.Hunt():
                assert player.shoot() is m.Outcome.DONE
                assert player.view.answer.points == stage.choice.points
                if stage.sudden_death:
                    assert player.sees.winner == player.id
                else:
                    self.finds.setdefault((stage.room, player.id), []).append(stage.choice.target)
            case m.Result():
                assert player.rematch() is m.Outcome.DONE
            case _:
                player.send(m.Stay(stage.room))

    @rule(number=someone)
    def use_the_cross(self, number):
        player = self.online(number)
        if isinstance(player.sees, m.Hunt) and not player.sees.sudden_death:
            seat = player.sees.room, player.id
            allowed = round(self.game_s() - self.replaced_at_s.get(seat, -30), 3) >= 30
            assert player.abandon() is (m.Outcome.DONE if allowed else m.Outcome.TOO_SOON)
            self.commands.append((player, player.last_command))
            if allowed:
                self.replacing.add(seat)

    @rule(number=someone, act=st.sampled_from(["miss", "leave", "drop_out", "press", "create"]))
    def do_something_else(self, number, act):
        player = self.online(number)
        if isinstance(player.sees, {"miss": m.Hunt, "leave": m.InRoom}.get(act, object)):
            getattr(player, act)()

    @rule(which=st.integers(0, 40), with_a_new_id=st.booleans())
    def an_old_command_arrives_and_changes_nothing(self, which, with_a_new_id):
        if which < len(self.commands):
            player, command = self.commands[-1 - which]
            if with_a_new_id and isinstance(command.action, m.Shot | m.Choose | m.Rematch):
                command = replace(command, id=self.table.token())
            self.online(self.players.index(player))
            before = self.rooms()
            assert player.repeat(command) is not None
            assert self.rooms() == before

    @rule(seconds=st.sampled_from([1, 10, 29.8, 30, 60, 180]))
    def wait(self, seconds):
        self.table.wait(seconds)

    @rule()
    def the_hub_restarts(self):
        self.table.wait(1)  # Game time is saved once a second.
        self.table.restart()

    @rule(which=st.sampled_from(BOARD.targets), on=st.booleans())
    def the_operator_switches(self, which, on):
        with suppress(GazeError):
            self.table.order(orders.SwitchTarget(BOARD.pack, which.id, on))

    @invariant()
    def everyone_has_at_most_one_seat(self):
        seated = [player.unit for room in self.rooms() for player in room.players]
        assert len(seated) == len(set(seated))
        assert all(1 <= len(room.players) <= 4 for room in self.rooms())
        assert len({room.number for room in self.rooms()}) == len(self.rooms())

    @invariant()
    def a_snapshot_holds_the_whole_room(self):
        assert [json.decode(json.encode(room), type=Room) for room in self.rooms()] == self.rooms()

    @invariant()
    def screens_agree_and_keep_the_rules(self):
        shown = {}
        for player in self.players:
            if player.online and isinstance(stage := player.sees, m.InRoom):
                assert shown.setdefault(stage.room, stage.seats) == stage.seats
                self.check_scores(stage)
                self.check_targets(stage, self.finds.get((stage.room, player.id), []))

    def check_scores(self, stage):
        worth = {target.id: POINTS[target.difficulty] for target in BOARD.targets}
        for seat in stage.seats:
            finds = self.finds.get((stage.room, seat.unit), [])
            assert (seat.score, seat.finds) == (sum(worth[find] for find in finds), len(finds))
            assert len(set(finds)) == len(finds) <= 4
        contenders = [seat for seat in stage.seats if seat.contender]
        assert all(seat.score == max(other.score for other in stage.seats) for seat in contenders)
        if isinstance(stage, m.Watching) or (isinstance(stage, m.Hunt) and stage.sudden_death):
            assert len(contenders) >= 2
        elif not isinstance(stage, m.Lobby | m.Result):
            assert len(stage.seats) >= 2
            assert all(seat.finds < 4 for seat in stage.seats)

    def check_targets(self, stage, found):
        held = (
            stage.choices
            if isinstance(stage, m.Offer)
            else [stage.choice]
            if hasattr(stage, "choice")
            else []
        )
        off = self.table.hub.ledger.options.boards[BOARD.pack].off
        assert not {choice.target for choice in held} & {*found, *off}
        if isinstance(stage, m.Offer):
            assert [choice.difficulty for choice in held] == [EASY, MEDIUM, HARD]

    @invariant()
    def a_result_is_final_and_its_winner_has_the_top_score(self):
        """But for a last one in, who then turns out to have gone with the others."""
        for game in self.table.store.games.values():
            first = self.results.setdefault(game.id, game)
            assert first == game or (first.ending, game.ending) == (Ending.LAST_ONE, Ending.INTERRUPTED)
            assert (game.winner is None) == (game.ending in (Ending.IDLE, Ending.INTERRUPTED))
            scores = [standing.score for standing in game.standings]
            assert scores == sorted(scores, reverse=True)
            assert game.winner in (None, game.standings[0].unit)
            if game.ending is Ending.POINTS:
                assert scores[0] > scores[1]


@pytest.mark.parametrize(
    "examples", [60, pytest.param(2000, marks=[pytest.mark.soak, pytest.mark.timeout(0)])]
)
def test_no_order_of_events_breaks_an_invariant(examples):
    slow = [HealthCheck.too_slow]
    run_state_machine_as_test(
        Games,
        settings=settings(
            max_examples=examples, stateful_step_count=50, deadline=None, suppress_health_check=slow
        ),
    )
