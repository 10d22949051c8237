"""The hub's store without a disk."""

from hub.core.store import CannotSave, Live


class MemoryStore:
    """A store for a virtual clock. Its disk can be `full`, and `cut_power` loses what was not synced."""

    def __init__(self):
        self.full = False
        self.games = {}
        self._live = Live()
        self._synced = None  # Set while there are batches to lose.

    def load(self):
        return self._live.copy()

    def save(self, batch):
        if self.full:
            raise CannotSave("The disk is full.")
        self._synced = None if batch.synced else self._synced or self._live.copy()
        self._live.apply(batch)
        if batch.replaces_history:
            self.games.clear()
        for game in (*batch.restored, *batch.games):
            self.games[game.id] = game

    def cut_power(self):
        self._live, self._synced = self._synced or self._live, None

    def copy(self):
        """The card as it is now, to be put back later."""
        other = type(self)()
        other._live, other.games = self._live.copy(), dict(self.games)
        return other
