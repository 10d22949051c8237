"""Setting a fitted clock to the date that the hub has learnt. The system's own time is left alone."""

import time

from images.card.system import Card, call
from system.fitted_clock import WANTED_FILE


def set_fitted(card: Card) -> None:
    """Every one, since a Pi 5 has a clock of its own even when it is another that has the battery."""
    offset_s = float((card.run / "requests" / WANTED_FILE).read_bytes())
    for clock in sorted(card.sys.glob("class/rtc/*")):
        date = time.strftime("%Y-%m-%d %H:%M:%S", time.gmtime(offset_s + time.monotonic()))
        options = "--set", "--utc", "--noadjfile", f"--rtc=/dev/{clock.name}", f"--date={date}"
        call("env", "TZ=UTC", "hwclock", *options)
