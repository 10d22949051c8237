"""The journal's last lines, fit to be left on the boot partition and sent to a stranger."""

import re

from formats.files import write_atomically
from formats.settings import HubSettings, Settings
from images.card.system import Card, call

LOG_FILE = "gaze-log.txt"
EARLIER_LOG_FILE = "gaze-log-earlier.txt"
LINES = 2000
MAX_CHARACTERS = 400_000


class Logs:
    def __init__(self, card: Card) -> None:
        self._card = card
        self._secrets: set[str] = set()

    def hide_secrets_of(self, settings: Settings | None) -> None:
        """Gaze logs none of these. This is for what other programs may quote."""
        if settings is None:
            return
        self._secrets.add(settings.pin)
        if settings.wifi:
            self._secrets.add(settings.wifi.password)
        if isinstance(settings, HubSettings):
            self._secrets |= {settings.password, settings.operator_password}
            self._secrets |= {unit.password for unit in settings.units}
        else:
            self._secrets.add(settings.unit.password)

    def without_secrets(self, text: str) -> str:
        for secret in sorted(self._secrets, key=len, reverse=True):
            # Blanking a PIN inside longer numbers, such as the times, would give it away.
            pattern = rf"(?<![\d.]){secret}(?!\.?\d)" if secret.isdigit() else re.escape(secret)
            text = re.sub(pattern, "[secret]", text)
        return text

    def recent(self) -> str:
        """Timed in seconds from power-on, since a Pi has no clock."""
        journal = call("journalctl", f"--lines={LINES}", "--output=short-monotonic", "--no-hostname")
        return self.without_secrets(journal)[-MAX_CHARACTERS:]

    def keep(self, log: str) -> None:
        """The first of each boot sets the last boot's aside: people restart before they look."""
        boot, begun = self._card.boot, self._card.run / "log-begun"
        if not begun.exists():
            for half_written in boot.glob(".gaze-*.part"):
                half_written.unlink()
            if (boot / LOG_FILE).exists():
                (boot / LOG_FILE).replace(boot / EARLIER_LOG_FILE)
            begun.touch()
        write_atomically(boot / LOG_FILE, for_any_computer(log))


def last_warning() -> str:
    """Gaze's services write their level into the line, where the journal does not look for it."""
    lines = call("journalctl", "--unit=gaze-*", f"--lines={LINES}", "--output=short-monotonic").splitlines()
    return next((line for line in reversed(lines) if re.search("WARNING|ERROR|Failed", line)), "")


def for_any_computer(text: str) -> bytes:
    return text.replace("\n", "\r\n").encode()
