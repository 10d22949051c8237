"""How the hub is: its status, and a support bundle for someone far away, with no secret or name in it."""

import logging
import platform
import shutil
import sqlite3
import time
from collections import deque
from typing import Any

import msgspec
from msgspec.structs import asdict

from formats.archive import zipped
from formats.languages import ENGLISH, load_language, unknown
from formats.phrase import Phrase, phrase
from formats.version import VERSION
from hub.console import reports
from hub.console.admin import Admin
from hub.console.boards import Boards
from hub.console.replies import HubStatus
from hub.core.contact import Dropped
from hub.storage.folder import DataFolder
from hub.storage.phones import PhonesFile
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


class Health:
    """Each method blocks: not for the hub's loop."""

    def __init__(self, admin: Admin, data: DataFolder, phones: PhonesFile, boards: Boards) -> None:
        self._admin, self._data, self._phones, self._boards = admin, data, phones, boards
        self.recent_log = RecentLog()

    def status(self) -> HubStatus:
        network, switches, notices = self._admin.settings.network, self._admin.switches(), self._notices()
        put_by, free_bytes = self._data.put_by.describe(), shutil.disk_usage(self._data.path).free
        return self._admin.ask(
            lambda hub: HubStatus(
                **asdict(switches),
                version=VERSION,
                broker_connected=hub.connected,
                outside_broker=network.broker_host and f"{network.broker_host}:{network.broker_port}",
                cannot_save=hub.cannot_save,
                free_bytes=free_bytes,
                paused=hub.paused,
                dropped={why: hub.dropped[why] for why in Dropped},
                notices=[*notices, *reports.wrong_boards(hub)],
                kept=put_by,
                units=[reports.unit(hub, one) for one in hub.roster.units if one not in hub.roster.phones],
                phones=[reports.unit(hub, one) for one in hub.roster.phones],
                rooms=reports.rooms(hub, ids=True),
                boards=[reports.board(hub, board) for board in hub.ledger.options.boards.values()],
                totals=reports.totals(hub, ids=True),
            )
        )

    def support_bundle(self) -> bytes:
        admin, wifi = self._admin, self._admin.settings.wifi
        # Named one by one, so that a secret added to the settings later does not slip in.
        machine: dict[str, Any] = {
            "platform": platform.platform(),
            "python": platform.python_version(),
            "sqlite": sqlite3.sqlite_version,
            "uptime_s": round(time.monotonic()),
            "network": admin.settings.network,
            "wifi": wifi and {"country": wifi.country, "channel": wifi.channel, "outside": wifi.outside},
            "files": {file.name: file.stat().st_size for file in self._data.path.iterdir() if file.is_file()},
        }
        commands = admin.ask(lambda _: self._data.database.commands(COMMANDS))
        rooms = admin.ask(lambda hub: list(hub.ledger.hall.rooms.values()))
        pages = {"machine.json": machine, "status.json": _nameless(self.status()), "rooms.json": rooms}
        members = {
            name: msgspec.json.format(msgspec.json.encode(page, enc_hook=load_language()))
            for name, page in pages.items()
        }
        members["commands.jsonl"] = msgspec.json.Encoder().encode_lines(commands[::-1])
        members["hub.log"] = "".join(f"{line}\n" for line in self.recent_log.lines.copy()).encode(
            errors="replace"
        )
        return zipped(members)

    def _notices(self) -> list[Phrase]:
        roster, data = self._admin.roster, self._data
        language = unknown(self._admin.settings.language or ENGLISH)
        stored = [
            notice for one in (data.database, roster, data.changes, self._phones) for notice in one.notices
        ]
        behind = [phrase("{why} The hub keeps trying.", why=why)] if (why := roster.unannounced) else []
        return [
            *filter(None, [language]),
            *stored,
            *self._boards.notices.copy().values(),
            *behind,
            *crowding(),
        ]


def crowding() -> list[Phrase]:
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


def _nameless(status: HubStatus) -> HubStatus:
    """Any name may be a person's, a unit's too. Ids serve as well to find a fault."""
    for unit in (*status.units, *status.phones):
        unit.name, unit.undrawable = unit.id, ""
    for room in status.rooms:
        for player in room.players:
            player.name = str(player.unit)
    for total in status.totals.players:
        total.name = str(total.unit)
    for board in status.boards:
        if board.check:
            board.check.by = ""
    return status
