"""`gaze-status.txt` on the boot partition: how a card with no screen tells a laptop what is wrong.

FAT survives a power cut badly, so the file has no times in it and is written only when it changes.
"""

import math
import time
from collections.abc import Callable, Iterator

from formats.errors import GazeError
from formats.files import write_atomically
from formats.settings import HubSettings, UnitSettings
from formats.version import VERSION
from images.card.network import PROFILE
from images.card.system import DATA_DAMAGED, STATUS_FILE, Card, Reading, call

Call = Callable[..., str]

_PATIENCE_S = 120.0
_LOOK_EVERY_S = 10.0
_LOG_LINES = 8


def publish(card: Card) -> None:
    """Returns once there is no more to say: all is well, or only a technician can put it right."""
    reading = card.read()
    problems = _lasting_problems(card, reading)
    if not problems and (passing := _wait_until_well(reading, _PATIENCE_S)):
        _write(card, report(reading, passing))
        _wait_until_well(reading, math.inf)
    _write(card, report(reading, problems))


def report(reading: Reading, problems: list[str]) -> str:
    match reading.settings:
        case UnitSettings(unit=unit):
            role = f"unit {unit.name}"
        case _ if reading.is_hub:
            role = "hub"
        case _:
            role = "unit" if reading.problem else "unit with no gaze.toml, to be paired over Bluetooth"
    lines = [f"Gaze {VERSION}, {role}", *(f"PROBLEM: {problem}" for problem in problems)]
    if not problems:
        lines.append("It started with no problem.")
    if reading.warning:
        lines.append(reading.warning)
    return "\n\n".join(lines).replace("\n", "\r\n") + "\r\n"


def running_problems(reading: Reading, call: Call) -> Iterator[str]:
    """A unit's Wi-Fi is left out: that depends on the hub, and the unit's screen shows it."""
    hub = reading.settings if isinstance(reading.settings, HubSettings) else None
    services = ["gaze-hub" if hub else "gaze-unit"]
    if hub and hub.network.broker_host is None:
        services.append("gaze-broker")
    try:
        for service in services:
            if call("systemctl", "show", "--value", "--property=ActiveState", service).strip() != "active":
                yield f"{service} is not running. It last said:\n{_log(call, service)}"
        if hub and hub.wifi and f"{PROFILE}:activated" not in _connections(call):
            cause = "Check its name and password in gaze.toml. " if hub.wifi.outside else ""
            yield f"Wi-Fi {hub.wifi.ssid} is not up. {cause}The system said:\n{_log(call, 'NetworkManager')}"
    except GazeError as error:
        yield str(error)


def _wait_until_well(reading: Reading, limit_s: float) -> list[str]:
    """The problems that are left when the time is up."""
    deadline_s = time.monotonic() + limit_s
    while (problems := list(running_problems(reading, call))) and time.monotonic() < deadline_s:
        time.sleep(_LOOK_EVERY_S)
    return problems


def _lasting_problems(card: Card, reading: Reading) -> list[str]:
    return [
        problem for problem in (reading.problem, DATA_DAMAGED if card.data_is_damaged else None) if problem
    ]


def _connections(call: Call) -> list[str]:
    return call("nmcli", "--terse", "--fields=NAME,STATE", "connection", "show", "--active").splitlines()


def _log(call: Call, service: str) -> str:
    return call("journalctl", f"--unit={service}", f"--lines={_LOG_LINES}", "--output=cat").strip()


def _write(card: Card, text: str) -> None:
    path, data = card.boot / STATUS_FILE, text.encode()
    if path.is_file() and path.read_bytes() == data:
        return
    call("mount", "-o", "remount,rw", card.boot)
    try:
        write_atomically(path, data)
    finally:
        call("mount", "-o", "remount,ro", card.boot)
