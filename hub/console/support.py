"""The support bundle: what someone far away needs in order to find a fault, and no secret or name."""

import io
import logging
import platform
import shutil
import sqlite3
import time
import zipfile
from collections import deque
from collections.abc import Mapping
from typing import Any

import msgspec

from formats.languages import ENGLISH, load_language, unknown
from formats.phrase import phrase
from hub.console import reports
from hub.console.admin import Admin
from system.wifi import read_wifi

LOG_LINES = 2000
COMMANDS = 2000
NEARLY_FULL = 0.85


class RecentLog(logging.Handler):
    """The hub's last lines, which its sandbox does not let it read back from the journal."""

    def __init__(self) -> None:
        super().__init__()
        self.lines: deque[str] = deque(maxlen=LOG_LINES)

    def emit(self, record: logging.LogRecord) -> None:
        self.lines.append(
            f"[{time.monotonic():10.1f}] {record.levelname} {record.name}: {self.format(record)}"
        )


def full_status(admin: Admin) -> reports.Json:
    network = admin.settings.network
    behind = [phrase("{why} The hub keeps trying.", why=why)] if (why := admin.roster.unannounced) else []
    language = unknown(admin.settings.language or ENGLISH)
    stored = [
        *filter(None, [language]),
        *admin.database.notices,
        *admin.roster.notices,
        *admin.changes.notices,
    ]
    return admin.ask(reports.status) | {
        "notices": [*stored, *admin.notices, *admin.pack_notices.copy().values(), *behind, *crowding()],
        **msgspec.structs.asdict(admin.switches()),
        "kept": admin.kept.describe(),
        "free_bytes": shutil.disk_usage(admin.data).free,
        "outside_broker": network.broker_host and f"{network.broker_host}:{network.broker_port}",
    }


def crowding() -> list[str]:
    wifi = read_wifi()
    if wifi.capacity is None or wifi.clients < NEARLY_FULL * wifi.capacity:
        return []
    return [
        phrase(
            "The hub's Wi-Fi is nearly full, with {clients} of about {capacity} devices. More may be "
            "turned away, units included. Ask those who have finished to leave the network.",
            clients=wifi.clients,
            capacity=wifi.capacity,
        )
    ]


def support_bundle(admin: Admin, recent: RecentLog) -> bytes:
    wifi = admin.settings.wifi
    # Named one by one, so that a secret added to the settings later does not slip in.
    machine: dict[str, Any] = {
        "platform": platform.platform(),
        "python": platform.python_version(),
        "sqlite": sqlite3.sqlite_version,
        "uptime_s": round(time.monotonic()),
        "network": admin.settings.network,
        "wifi": wifi and {"country": wifi.country, "channel": wifi.channel, "outside": wifi.outside},
        "files": {file.name: file.stat().st_size for file in admin.data.iterdir() if file.is_file()},
    }
    commands = admin.ask(lambda _: admin.database.commands(COMMANDS))
    rooms = admin.ask(lambda hub: list(hub.ledger.hall.rooms.values()))
    pages = {"machine.json": machine, "status.json": _nameless(full_status(admin)), "rooms.json": rooms}
    members = {
        name: msgspec.json.format(msgspec.json.encode(page, enc_hook=load_language()))
        for name, page in pages.items()
    }
    members["commands.jsonl"] = msgspec.json.Encoder().encode_lines(commands[::-1])
    members["hub.log"] = "".join(f"{line}\n" for line in recent.lines.copy()).encode(errors="replace")
    return zipped(members)


def _nameless(status: reports.Json) -> reports.Json:
    """Any name may be a person's, a unit's too. Ids serve as well to find a fault."""
    for unit in (*status["units"], *status["phones"]):
        unit |= {"name": unit["id"], "undrawable": ""}
    for room in status["rooms"]:
        for player in room["players"]:
            player["name"] = player["unit"]
    for board in status["boards"]:
        if board["check"]:
            board["check"]["by"] = ""
    return status


def zipped(members: Mapping[str, bytes | str]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in members.items():
            entry = zipfile.ZipInfo(name)  # Undated: the hub has no clock.
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
