"""Mosquitto's configuration, key, passwords and access rules, which the hub writes from its roster."""

from pathlib import Path

from formats.errors import GazeError
from formats.files import write_atomically
from formats.hub_key import hub_key
from formats.messages import MAX_MESSAGE_BYTES
from formats.phones import MAX_PHONES
from formats.topics import HUB_USERNAME, readable, writable
from hub.core.passwords import hash_password
from hub.core.roster import MAX_UNITS, Roster

CONFIG = "mosquitto.conf"


def _rules(kind: str, user: str) -> str:
    reads, writes = (f"read {t}" for t in readable(user)), (f"write {t}" for t in writable(user))
    return "".join(f"{kind} {rule}\n" for rule in (*reads, *writes))


ACL = f"""\
# The hub may do what a hub does, and no more.
user {HUB_USERNAME}
{_rules("topic", HUB_USERNAME)}
# A unit's user name is its id. It writes its own topics, and reads its own view and the hub's presence.
{_rules("pattern", "%u")}"""


def broker_files(
    folder: str, host: str | None, port: int, hub_password: str, roster: Roster
) -> dict[str, str]:
    """By name, for a broker that finds them in `folder`. With no `host` it listens on every interface."""
    hashes = {HUB_USERNAME: hash_password(HUB_USERNAME, hub_password)}
    hashes |= {
        unit.id: unit.password_hash for unit in roster.units.values() if unit.id not in roster.shut_out
    }
    config = f"""\
# Written by the Gaze hub at every start.
listener {port}{f" {host}" if host else ""}
certfile {folder}/certificate.pem
keyfile {folder}/key.pem
allow_anonymous false
password_file {folder}/passwords
acl_file {folder}/acl

# Otherwise any unit could throw the hub off the broker by connecting with the hub's client id.
use_username_as_clientid true

# A QoS 1 exchange otherwise waits 44 ms for a delayed ACK.
set_tcp_nodelay true

# The hub keeps the games. After a power cut, a saved copy here would only bring back old views.
persistence false
persistent_client_expiration 1h

# Somewhat oversized messages still reach the hub, which counts them against their sender.
max_packet_size {4 * MAX_MESSAGE_BYTES}
max_connections {MAX_UNITS + MAX_PHONES + 16}
max_inflight_messages 200
max_queued_messages 5000
max_queued_bytes {8 << 20}

sys_interval 0
log_dest stderr
log_timestamp false
"""
    passwords = "".join(f"{user}:{hashed}\n" for user, hashed in hashes.items())
    key = hub_key(hub_password)
    pem = {"certificate.pem": key.certificate, "key.pem": key.private_key}
    return {"passwords": passwords, "acl": ACL, **pem, CONFIG: config}


def write_broker_files(folder: Path, files: dict[str, str]) -> bool:
    """Whether any has changed. Those that have not are left alone, so a hub with a full disk still starts."""
    changed = False
    with GazeError.if_unable(f"write the broker's files in {folder}"):
        folder.mkdir(mode=0o750, exist_ok=True)
        folder.chmod(0o750)
        for name, text in files.items():
            file, data = folder / name, text.encode()
            if not file.is_file() or file.read_bytes() != data:
                write_atomically(file, data, mode=0o640)
                changed = True
    return changed
