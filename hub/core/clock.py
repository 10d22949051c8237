"""Game time, on which every timer of the rules runs. It stands still while the hub is down or cut off."""

from formats.messages import SILENCE_S


class GameClock:
    """Wound by a monotonic clock whose zero is anywhere. The wall clock is never read."""

    def __init__(self, game_s: float) -> None:
        self.game_s = game_s
        self._exact_s = game_s
        self._wound_at_s: float | None = None

    def wind(self, now_s: float, *, running: bool) -> bool:
        """False if the hub has been away: not yet started, suspended, or stalled until it was lost."""
        last_s, self._wound_at_s = self._wound_at_s, now_s
        if last_s is None or not 0 <= now_s - last_s <= SILENCE_S:
            return False
        if running:
            self._exact_s += now_s - last_s
            self.game_s = round(self._exact_s, 3)
        return True
