"""With races, teams and rounds side by side on two boards, these hold whatever anybody does."""

from collections import Counter
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test
from msgspec import json

from formats import messages as m
from formats.errors import GazeError
from formats.game import POINTS, RACE, Ending, Level, Mode
from hub.core import hosting, orders
from hub.rules.state import Over, Room
from tests.hub.table import Table, board

UNITS = 6
BOARDS = board(5, 5, 4), board(4, 6, 4, pack="b" * 64)
PACKS = tuple(one.pack for one in BOARDS)
WORTH = {target.id: POINTS[target.difficulty] for one in BOARDS for target in one.targets}
UNFINISHED = {Ending.IDLE, Ending.STOPPED, Ending.INTERRUPTED, Ending.DESERTED}
someone = st.integers(0, UNITS - 1)


class Venue(RuleBasedStateMachine):
    """The model is only what the units have been told: their acknowledged finds."""

    @initialize(seed=st.integers(0, 999), start=st.sampled_from(["lobby", "team", "round"]))
    def open(self, seed, start):
        self.table = Table(BOARDS[0], units=UNITS, seed=seed)
        self.players = list(self.table.players.values())
        self.finds = {}  # By room and unit.
        self.counted_from = 0
        self.table.order(orders.AddBoard(BOARDS[1]))
        self.table.order(orders.SetOut(PACKS[1], True))
        getattr(self.table, start)(3)

    @property
    def hall(self):
        return self.table.hub.ledger.hall

    def online(self, number):
        self.table.wait(0.5)
        if not self.players[number].online:
            self.players[number].come_back()
        return self.players[number]

    @rule(number=someone, turns=st.integers(1, 20), pick=st.integers(0, 2))
    def play_on(self, number, turns, pick):
        player = self.online(number)
        for _ in range(turns):
            match stage := player.sees:
                case m.Rooms():
                    assert (player.join() if pick else player.alone()) is m.Outcome.DONE
                case m.Lobby():
                    player.start() if stage.can_start else player.tick()
                case m.Offer():
                    assert player.choose_target(stage.choices[pick % len(stage.choices)].target) == "done"
                case m.Hunt():
                    assert (player.shoot(), player.view.answer.points) == ("done", stage.choice.points)
                    if not stage.sudden_death:
                        self.finds.setdefault((stage.room, player.id), []).append(stage.choice.target)
                case m.Result():
                    player.go_on() if stage.can_go_on and pick else player.rematch()

    @rule(number=someone, act=st.sampled_from(["abandon", "leave", "drop_out", "alone"]))
    def do_something_else(self, number, act):
        player = self.online(number)
        if isinstance(player.sees, {"abandon": m.Hunt, "leave": m.InRoom}.get(act, object)):
            getattr(player, act)()

    @rule(number=someone, ask=st.sampled_from([*map(m.SetLevel, Level), *map(m.SetBoard, (*PACKS, None))]))
    def ask_for(self, number, ask):
        self.online(number).send(ask)

    @rule(number=someone, mode=st.sampled_from(["race", "together"]))
    def set_the_mode(self, number, mode):
        if isinstance((player := self.online(number)).sees, m.Lobby):
            player.send(m.SetMode(player.sees.lobby, mode))

    @rule(
        order=st.sampled_from([hosting.StartRound, hosting.PauseRound, hosting.ResumeRound, hosting.RingBell])
    )
    def the_host_runs_the_clock(self, order):
        with suppress(GazeError):
            self.table.host(order) if self.hall.round else self.table.order(hosting.SeatRound(2))

    @rule(some=st.sets(someone), packs=st.sampled_from([(), PACKS[1:]]))
    def the_host_seats(self, some, packs):
        with suppress(GazeError):
            self.table.order(hosting.SeatRound(2, packs, tuple(self.players[n].id for n in some)))

    @rule()
    def the_host_resets(self):
        self.table.order(hosting.ResetTotals())
        self.counted_from = len(self.table.store.games)

    @rule(number=someone, whole_room=st.booleans())
    def the_operator_removes(self, number, whole_room):
        player = self.online(number)
        if isinstance(player.sees, m.InRoom):
            room = player.sees.room
            self.table.order(orders.EndGame(room) if whole_room else orders.RemovePlayer(room, player.id))
            assert isinstance(player.sees, m.Result) or player.view.farewell.room == room

    @rule(which=st.sampled_from([(PACKS[0], "easy1"), (PACKS[1], "medium2")]), on=st.booleans())
    def the_operator_switches(self, which, on):
        self.table.order(orders.SwitchTarget(*which, on))

    @rule(seconds=st.sampled_from([1, 30, 130, 250]))
    def wait(self, seconds):
        self.table.wait(seconds)

    @rule(number=someone)
    def a_power_cut_changes_nothing_that_was_acknowledged(self, number):
        self.online(number).send(m.Dismiss("none"))  # Any answer syncs the clock.
        world = self.table.hub.ledger.world
        before = dict(self.hall.rooms), dict(world.slates), world.series
        self.table.cut_power()
        world = self.table.hub.ledger.world
        assert (self.hall.rooms, world.slates, world.series) == before

    @invariant()
    def rooms_keep_their_rules_and_fit_their_snapshots(self):
        rooms = list(self.hall.rooms.values())
        assert max(Counter(p.unit for room in rooms for p in room.players).values(), default=1) == 1
        assert [room for room in rooms if room.rules.mode is Mode.ROUND] == [*filter(None, [self.hall.round])]
        for room in rooms:
            assert json.decode(json.encode(room), type=Room) == room
            assert len({p.unit for p in room.counted}) == len(room.counted) <= room.rules.max_players
            if room.rules.mode is Mode.TOGETHER:
                found = [find.id for player in room.counted for find in player.finds]
                held = {target.id for player in room.players for target in player.holds}
                assert len(set(found) - held) == len(found)
                assert len(found) < room.rules.finds_to_end or isinstance(room.phase, Over)

    @invariant()
    def each_score_is_the_acknowledged_finds_and_any_head_start(self):
        for player in self.players:
            if player.online and isinstance(stage := player.sees, m.InRoom):
                has_start = not isinstance(stage, m.Lobby) and player.view.rules.mode is not Mode.TOGETHER
                for seat in stage.seats:
                    finds = self.finds.get((stage.room, seat.unit), [])
                    start = RACE.head_start if has_start and seat.level is Level.JUNIOR else 0
                    assert (seat.score, seat.finds) == (start + sum(WORTH[one] for one in finds), len(finds))

    @invariant()
    def winners_follow_from_the_ending_and_totals_from_the_bells(self):
        games, totals = list(self.table.store.games.values()), Counter()
        for game in games:
            finders = [one for one in game.standings if one.finds]
            best = max((one.score for one in finders), default=0)
            if game.ending in UNFINISHED or not finders:
                assert game.winners == () or game.ending is Ending.LAST_ONE
            elif game.ending is Ending.ALL_FOUND:
                assert set(game.winners) == {one.unit for one in game.standings}
                assert sum(len(one.finds) for one in game.standings) == game.rules.finds_to_end
            elif game.ending in (Ending.BELL, Ending.POINTS):
                assert set(game.winners) == {one.unit for one in finders if one.score == best}
            assert game.duration_s <= (game.rules.time_limit_s or game.duration_s)
        for game in games[self.counted_from :]:
            totals.update({one.unit: one.score for one in game.standings if game.ending is Ending.BELL})
        assert self.table.hub.ledger.world.series.totals == dict(totals)


@pytest.mark.parametrize(
    "examples", [40, pytest.param(1500, marks=[pytest.mark.soak, pytest.mark.timeout(0)])]
)
def test_no_order_of_events_breaks_an_invariant(examples):
    limits = settings(
        max_examples=examples,
        stateful_step_count=40,
        deadline=None,
        suppress_health_check=[HealthCheck.too_slow],
    )
    run_state_machine_as_test(Venue, settings=limits)
