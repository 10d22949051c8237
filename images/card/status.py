"""`gaze-status.txt` and `gaze-log.txt`: how a card with no screen tells a laptop what is wrong.

FAT survives a power cut badly, so they are written seldom: when the start has settled, when a problem has
lasted or gone, after an update, after new warnings, and at a shutdown.
"""

import signal
import threading
import time
from collections.abc import Iterator

import msgspec

from formats.errors import GazeError
from formats.files import write_atomically
from formats.phrase import english
from formats.settings import HubSettings, Settings, UnitSettings
from formats.version import VERSION
from images.card import logs, network, radio
from images.card.system import DATA_DAMAGED, RESET_UNCONFIRMED, STATUS_FILE, Card, Reading, call
from images.card.update.slots import read_state
from system.watchdog import WELL
from system.wifi import WifiFault, WifiState

LOOK_EVERY_S = 10.0
PATIENCE_S = 90.0  # A start takes this long to settle, and a hub may be switched on after its units.
WARNINGS_EVERY_S = 600.0

_WIFI_TROUBLES = {
    WifiFault.NO_RADIO: "There is no Wi-Fi radio, so {} cannot be used.",
    WifiFault.NO_NETWORK: "No Wi-Fi network named {} is in range. Check its name, and that it is on.",
    WifiFault.WRONG_PASSWORD: "Wi-Fi {} refuses the password. Check it in gaze.toml.",
    WifiFault.NOT_LET_IN: "Wi-Fi {} is in range, and does not let this card in. It may be full, or too weak.",
    WifiFault.NO_ADDRESS: "Wi-Fi {} took the password, and gives no address. Restart the hub or the router.",
}


def watch(card: Card) -> None:
    """Until SIGTERM."""
    stopping = threading.Event()
    signal.signal(signal.SIGTERM, lambda *_: stopping.set())
    reporter = Reporter(card, time.monotonic())
    reporter.look(time.monotonic())
    while not stopping.wait(LOOK_EVERY_S):
        reporter.look(time.monotonic())
    reporter.save()


class Reporter:
    def __init__(self, card: Card, now_s: float) -> None:
        self._card = card
        self._reading = card.read()
        self._paired, self._settings = 0, self._reading.settings
        self._logs = logs.Logs(card)
        self._logs.hide_secrets_of(self._settings)
        self._saved: list[str] | None = None
        self._saved_s = now_s
        self._agreed_s = now_s  # When the file last said what was so.
        self._warnings_seen = ""
        self._version, self._dropped = _updated_to(card)

    def look(self, now_s: float) -> None:
        if (paired := self._card.pairing_stamp) != self._paired:
            self._paired, self._settings = paired, self._card.settings_in_force()
            self._logs.hide_secrets_of(self._settings)
        if (updated := _updated_to(self._card)) != (self._version, self._dropped):
            self._version, self._dropped = updated
            self.save()
        lasting = self._lasting_problems()
        problems = lasting + self._running_problems(self._settings)
        if problems == self._saved:
            self._agreed_s = now_s
            if now_s - self._saved_s < WARNINGS_EVERY_S:
                return
            self._saved_s = now_s
            if logs.last_warning() == self._warnings_seen:
                return
        elif problems != lasting and now_s - self._agreed_s < PATIENCE_S:
            return
        self._saved, self._saved_s, self._agreed_s = problems, now_s, now_s
        self.save()

    def save(self) -> None:
        self._warnings_seen = logs.last_warning()
        log = self._logs.recent()
        with self._card.writable_boot():
            if self._saved is not None:
                status = self._logs.without_secrets(
                    report(self._reading, self._saved, self._version, self._dropped)
                )
                write_atomically(self._card.boot / STATUS_FILE, logs.for_any_computer(status))
            self._logs.keep(log)
        print(f"Wrote {STATUS_FILE}. Problems: {len(self._saved or [])}", flush=True)

    def _lasting_problems(self) -> list[str]:
        """Those that only a technician can put right."""
        card = self._card
        found = (
            self._reading.problem,
            card.data_is_damaged and DATA_DAMAGED,
            card.asks_for_reset and RESET_UNCONFIRMED,
        )
        return [problem for problem in found if problem]

    def _running_problems(self, settings: Settings | None) -> list[str]:
        try:
            state = wifi_state(self._card, settings)
            write_atomically(self._card.run / "wifi.json", msgspec.json.encode(state))
            if self._reading.is_hub and (settings is None or self._card.data_is_damaged):
                return []  # It has stayed off, for a lasting problem.
            return list(running_problems(self._card, settings, state))
        except GazeError as error:
            return [str(error)]


def wifi_state(card: Card, settings: Settings | None) -> WifiState:
    if settings is None or settings.wifi is None:
        return WifiState()
    if network.is_access_point(settings):
        return radio.as_access_point(card)
    return radio.as_client(card, settings.wifi)


def running_problems(card: Card, settings: Settings | None, wifi: WifiState) -> Iterator[str]:
    if wifi.trouble and settings and settings.wifi:
        yield _WIFI_TROUBLES[wifi.trouble].format(f'"{settings.wifi.ssid}"')
    services = _services(card, settings)
    shown = call("systemctl", "show", "--property=ActiveState,StatusText", *services).strip().split("\n\n")
    for service, lines in zip(services, shown, strict=True):
        facts = dict(line.split("=", 1) for line in lines.splitlines())
        if facts["ActiveState"] not in ("active", "reloading"):
            yield f"{service} is not running. See its lines in {logs.LOG_FILE}."
        elif service == "gaze-unit" and (said := facts["StatusText"]) != WELL:
            yield f"The unit shows {said}" if said else "The unit is still starting."


def report(reading: Reading, problems: list[str], version: str, dropped: str | None) -> str:
    match reading.settings:
        case UnitSettings(unit=unit):
            role = f"unit {unit.name}"
        case _ if reading.is_hub:
            role = "hub"
        case _:
            role = "unit" if reading.problem else "unit with no gaze.toml, to be paired over Bluetooth"
    lines = [f"Gaze {version}, {role}", *(f"PROBLEM: {problem}" for problem in problems)]
    if not problems:
        lines.append("It is running with no problem.")
    lines += [f"WARNING: {warning}" for warning in (reading.warning, dropped) if warning]
    return "\n\n".join(lines) + "\n"


def _updated_to(card: Card) -> tuple[str, str | None]:
    """The card's good version, and what became of the last one that it dropped."""
    if (state := read_state(card.data)) is None:
        return VERSION, None
    return state.good.release.version, english(state.dropped.said) if state.dropped else None


def _services(card: Card, settings: Settings | None) -> list[str]:
    if not isinstance(settings, HubSettings):
        return ["gaze-unit"]
    wanted = {
        "gaze-hub": True,
        "gaze-broker": settings.network.broker_host is None,
        "gaze-access-point": network.is_access_point(settings),
        "gaze-phones": (card.data / "hub/phones/access.json").exists(),
    }
    return [service for service, is_wanted in wanted.items() if is_wanted]
