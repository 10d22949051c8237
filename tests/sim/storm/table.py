"""One seed's table: the faults that strike it, and the promises that must hold once they stop."""

from collections import Counter
from functools import cache
from random import Random

from device.screens import model
from formats.errors import GazeError
from formats.game import Colour, Ending, Mode
from formats.pack import parse_pack
from formats.settings import Credential
from hub.core import orders
from hub.core.roster import Roster
from hub.rules.state import InPlay, Lobby, Over
from tests.sim.storm.host import Host
from tests.sim.storm.machines import HubMachine, UnitMachine
from tests.sim.storm.network import Air, Clock, Network
from tests.sim.storm.player import PhonePlayer, Player
from tests.sim.storm.witness import Witness
from tests.support.packs import small_pack

LONGEST_FAULT_S = 12.0
ANSWER_S = 2.0  # In the calm, no command may wait for longer.
PATIENCE_S = 170.0  # For the last game to end: less than it takes a room to fall idle.


class BrokenPromise(AssertionError):
    pass


def weather(seed, phones=0, *, every_way=False):
    """How often each fault struck, and how each game ended. The first few players may hold `phones`.

    They race on one board, unless they play `every_way`, under a host.
    """
    try:
        table = _Table(Random(seed), phones, every_way)
        table.storm()
        table.calm()
        table.check()
    except Exception as error:
        raise BrokenPromise(f"seed {seed}: {error!r}") from error
    return table.tally


@cache
def _packs():
    return parse_pack(small_pack()), parse_pack(small_pack(5, 6, 5, "Other board"))


class _Table:
    def __init__(self, random, phones, every_way):
        self.random, self.clock, self.witness, self.tally = random, Clock(), Witness(), Counter()
        self.network = Network(self.clock, random)
        colours = list(Colour)[: random.choice([2, 2, 3, 3, 4, 4, 4, 6])]
        credentials = [Credential(id=str(c), name=str(c), colour=c, password="unchecked") for c in colours]
        self.roster = Roster(credentials[phones:])
        self.phones = tuple(credentials[:phones])
        self.roster.set_phones(self.phones)
        parts = self.clock, self.network, random, _packs()
        self.hub = HubMachine(*parts, self.roster, self.witness)
        self.units = [UnitMachine(*parts, str(colour), self.witness) for colour in colours]
        self.players = [PhonePlayer(unit, self.witness) for unit in self.units[:phones]]
        self.players += [Player(unit, self.witness) for unit in self.units[phones:]]
        self.host = Host(self.hub, _packs(), self.tally) if every_way else None
        for player in self.players:
            player.curious = every_way
        self.erased = set()  # Games that were over, and that a restore has taken out of the history.
        self.copy_the_card()

    def storm(self):
        faults = {
            self.change_the_air: 5,
            self.lose_a_connection: 4,
            self.reboot_a_unit: 4,
            self.reboot_the_hub: 4,
            self.restart_the_broker: 2,
            self.fill_the_disk: 1,
            self.copy_the_card: 2,
            self.restore_a_backup: 1,
            self.put_back_an_older_card: 1,
            self.empty_the_database: 0.5,
        }
        if self.phones:
            faults |= {self.stop_phones: 3, self.let_every_lease_lapse: 3, self.damage_the_list_of_phones: 3}
        self.change_the_air()
        for fault in self.random.choices(list(faults), list(faults.values()), k=self.random.randint(3, 12)):
            self.clock.run(self.random.expovariate(1 / (8 if self.host else 4)))
            self.tally[fault.__name__] += 1
            fault()
        self.clock.run(self.random.uniform(0, 4))

    def soon(self, action, *arguments):
        self.clock.after(
            self.random.choice([0.3, 2, LONGEST_FAULT_S]) * self.random.random(), action, *arguments
        )

    def change_the_air(self):
        chances = (self.random.choice([0, 0.05, 0.3]) for _ in range(3))
        self.network.air = Air(*chances, longest_delay_s=self.random.choice([0.5, 3, LONGEST_FAULT_S / 2]))

    def lose_a_connection(self):
        machine = self.random.choice([self.hub, *self.units])
        machine.out_of_range = True
        self.network.drop(machine)
        self.soon(setattr, machine, "out_of_range", False)

    def reboot_a_unit(self):
        unit = self.random.choice(self.units)
        unit.cut_power()
        self.soon(unit.boot)

    def reboot_the_hub(self):
        self.hub.cut_power()
        self.soon(self.hub.boot)

    def restart_the_broker(self):
        self.network.stop()
        self.soon(setattr, self.network, "running", True)

    def fill_the_disk(self):
        self.hub.store.full = True
        self.soon(setattr, self.hub.store, "full", False)

    def copy_the_card(self):
        self.older = self.hub.store.copy(), dict(self.witness.deeds)

    def restore_a_backup(self):
        """Through the console: history goes back, and games in progress go on."""
        store, _ = self.older
        games = [game for game in store.games.values() if self.hub.store.games.get(game.id) == game]
        backup = orders.Restore(self.roster.pairings, store.load().options, tuple(games), ())
        if self.hub.core is not None:
            self.erased |= self.hub.store.games.keys() - {game.id for game in games}
            try:
                self.hub.core.obey(backup, self.hub.now_s)
            except GazeError:
                assert self.hub.store.full

    def put_back_an_older_card(self):
        self.reboot_the_hub()
        store, deeds = self.older
        self.hub.store, self.witness.deeds = store.copy(), dict(deeds)

    def empty_the_database(self):
        self.reboot_the_hub()
        self.hub.store, self.witness.deeds = type(self.hub.store)(), {}

    def stop_phones(self):
        self.lose_the_phones(1, lambda hub: hub.obey(orders.SetPhones((), stopped=True), self.hub.now_s))

    def let_every_lease_lapse(self):
        def one_by_one(hub):
            for left in reversed(range(len(self.phones))):
                hub.obey(orders.SetPhones(self.phones[:left]), self.hub.now_s)

        self.lose_the_phones(2, one_by_one)

    def damage_the_list_of_phones(self):
        def restart_without_them(_):
            self.hub.cut_power()
            self.roster.set_phones(())
            self.hub.boot()

        self.lose_the_phones(1, restart_without_them)

    def lose_the_phones(self, least, how):
        """Each race with at `least` so many in it must be unfinished, and whole. Then they join again."""
        if self.hub.core is None or self.hub.store.full or self.hub.core.cannot_save:
            return
        rooms = [room for room in self.hub.store.load().rooms.values() if isinstance(room.phase, InPlay)]
        rooms = [room for room in rooms if room.rules.mode is Mode.RACE]
        struck = [room for room in rooms if sum(p.unit in self.roster.phones for p in room.players) >= least]
        how(self.hub.core)
        self.hub.tick()
        for room in struck:
            game = self.hub.store.games.get(room.phase.game.id)
            assert game is not None, f"a game that lost its phones goes on: {room}"
            assert game.winner is None, f"a game that lost its phones was won: {game}"
            assert {(s.unit, s.score) for s in game.standings} >= {(p.unit, p.score) for p in room.players}
            self.tally["games that lost their phones"] += 1
        self.hub.core.obey(orders.SetPhones(self.phones), self.hub.now_s)
        for phone in self.units[: len(self.phones)]:
            phone.cut_power()
            self.soon(phone.boot)

    def calm(self):
        self.network.air = Air()
        for player in self.players:
            player.restless = player.curious = False
        if self.host:
            self.host.busy = False
        self.held = self.games_in_play()
        self.clock.run(LONGEST_FAULT_S + ANSWER_S)
        if self.host and not (self.hub.store.games or self.is_playing()):
            self.host.leave_one_board_out()
        deadline_s = self.clock.now_s + PATIENCE_S
        while self.players[0].keen or self.is_playing():
            assert self.clock.now_s < deadline_s, f"a game does not end: {self.hub.store.load().rooms}"
            self.held |= self.games_in_play()
            for player in self.players:
                player.keen = not self.hub.store.games
            waiting = [(unit, unit.core.pending) for unit in self.units if unit.core.pending]
            self.clock.run(ANSWER_S)
            for unit, command in waiting:
                assert unit.core.pending != command, f"{unit.id} is never answered: {command}"
        self.clock.run(4)  # For the last "found" and "too late" to leave the screens.

    def is_playing(self):
        return (
            self.games_in_play()
            or self.hub.core.ledger.hall.open_round
            or any(u.core.pending for u in self.units)
        )

    def games_in_play(self):
        phases = (room.phase for room in self.hub.store.load().rooms.values())
        return {phase.game.id for phase in phases if isinstance(phase, InPlay)}

    def check(self):
        games = self.hub.store.games
        played = self.held | {deed.game for deed in self.witness.deeds.values()}
        assert played - self.erased <= games.keys(), "a game has vanished"
        for game in games.values():
            assert self.host or game.ending not in (Ending.STOPPED, Ending.DESERTED), game
            self.witness.check_record(game)
            self.tally.update(["games", game.ending, game.rules.mode, *{one.level for one in game.standings}])
            self.tally["whole boards"] += game.rules.whole_board
            self.tally["rounds on two boards"] += len({one.board for one in game.standings}) > 1
        hall = self.hub.core.ledger.hall
        for unit in self.units:
            assert unit.pack.hash == hall.pack_of(unit.id), f"{unit.id} has the wrong board open"
            self.check_screen(unit.id, unit.core.screen, hall.room_of(unit.id))

    def check_screen(self, unit, screen, room):
        if room is None:
            assert isinstance(screen, model.RoomsScreen), f"{unit} is in no room, and shows {screen}"
        elif isinstance(room.phase, Lobby):
            assert isinstance(screen, model.LobbyScreen), f"{unit} is in a lobby, and shows {screen}"
            seats = [(seat.unit, seat.ready, seat.online) for seat in screen.seats]
            assert seats == [(player.unit, player.ready, True) for player in room.players], screen
        else:
            assert isinstance(room.phase, Over), room
            assert isinstance(screen, model.ResultScreen), f"{unit}'s game is over, and it shows {screen}"
            game = (
                self.hub.store.games.get(room.phase.game.id) or room.phase
            )  # A restore may have removed it.
            scores = [(player.unit, player.score) for player in room.phase.ranking]
            assert [(seat.unit, seat.score) for seat in screen.seats] == scores, screen
            assert {seat.unit for seat in screen.winners} == set(game.winners), screen
