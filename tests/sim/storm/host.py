"""Somebody at the console, who gives an order every few seconds whatever the weather."""

from contextlib import suppress

from formats.errors import GazeError
from formats.game import Level
from hub.core import hosting, orders
from hub.rules.state import Lobby, Pause, Search

MINUTES = (0.2, 0.5)


class Host:
    """One who is not `busy` only sees the last round to its end."""

    def __init__(self, hub, packs, tally):
        self.busy = True
        self._hub, self._packs, self._tally, self._random = hub, packs, tally, hub.random
        self._look()

    def leave_one_board_out(self):
        """Players who have each asked for another board would never meet."""
        for pack in self._packs:
            self._give(orders.SetOut(pack.hash, out=False))

    def _look(self):
        hub = self._hub
        hub.clock.after(self._random.uniform(0.5, 4), self._look)
        if hub.core is not None and (
            order := self._choose(hub.core.ledger.hall, list(hub.core.roster.units))
        ):
            self._give(order)

    def _give(self, order):
        with suppress(GazeError):
            self._hub.core.obey(order, self._hub.now_s)
            self._tally[type(order).__name__] += 1
        self._hub.tick()

    def _choose(self, hall, units):
        choose, now = self._random.choice, hall.round
        onward = {Lobby: hosting.StartRound, Pause: hosting.ResumeRound}.get(now and type(now.phase))
        if onward and (not self.busy or self._random.random() < 0.5):
            return onward(now.id)
        if not (self.busy and units):
            return None
        pack, unit = choose(self._packs), choose(units)
        wishes = [
            hosting.SeatRound(choose(MINUTES), units=choose([(), tuple(units[1:])])),
            hosting.ResetTotals(),
            orders.GiveLevel(unit, choose(list(Level))),
            orders.ActivateBoard(pack.hash),
            orders.SetOut(pack.hash, choose([True, True, False])),
            orders.SwitchTarget(pack.hash, choose(list(pack.targets)), choose([True, False])),
        ]
        if room := hall.room_of(unit):
            wishes.append(choose([orders.EndGame(room.id), orders.RemovePlayer(room.id, unit)]))
        if now and isinstance(now.phase, Lobby):
            wishes += 3 * [hosting.MoveToBoard(now.id, unit, pack.hash)]
        if now and isinstance(now.phase, Search):
            wishes += [hosting.PauseRound(now.id), hosting.RingBell(now.id)]
            wishes.append(hosting.SetMinutes(now.id, choose(MINUTES)))
        return choose(wishes)
