"""A flashed card, and the emulated Cortex-A53 with 512 MB and no clock that boots it.

QEMU is handed the card's own kernel, initramfs and cmdline.txt, since it cannot run a Pi's firmware. The
guest's network is closed: the only ways in and out are the ports that are forwarded here.
"""

import hashlib
import http.cookiejar
import json
import re
import socket
import ssl
import subprocess
import urllib.request
from contextlib import suppress
from pathlib import Path

from formats.hub_key import hub_key
from formats.settings import NetworkSettings
from images import disk
from images.host import run
from tests.support import card_rig
from tests.support.ports import reserved_console_port, reserved_port
from tests.support.servers import program, wait_for

PROJECT = Path(__file__).resolve().parents[2]
PATIENCE_S = 1200
SSH, CONSOLE, SECURE_CONSOLE, BROKER, PHONES = 22, 80, 443, 1883, 8080

_RIG_FILES = ("tests/__init__.py", *(f"tests/support/{name}.py" for name in ("__init__", "card_rig", "hat")))
_RIG_DROP_IN = """[Service]
Environment=PYTHONPATH=/opt/rig
ExecStart=
ExecStart=/opt/gaze/bin/python -m tests.support.card_rig /run/gaze/gaze.toml /var/lib/gaze/unit
"""
_FOR_QEMU = (
    "console=ttyAMA0 net.ifnames=0 systemd.show_status=no "
    "systemd.journald.forward_to_console=1 systemd.journald.max_level_console=info "
    "systemd.clock_usec=86400000000 "  # 2 January 1970. systemd would start from the day it was built.
    # A busy host can hold the whole machine up for longer than any of these limits.
    "systemd.service_watchdogs=0 systemd.default_timeout_start_sec=900 "
    # These cost an emulated processor far more than a real one.
    "mitigations=off nokaslr init_on_alloc=0 cryptomgr.notests"
)
_QEMU = (
    *("-accel", "tcg", "-M", "virt", "-cpu", "cortex-a53", "-m", "512"),
    # Its clock follows its own work, so a busy host slows it down as a whole, time limits and all.
    *("-icount", "shift=1", "-rtc", "base=1970-01-02,clock=vm"),
    *("-display", "none", "-no-reboot", "-serial", "file:console.log"),
    *("-monitor", "unix:monitor,server=on,wait=off"),
    *("-kernel", "kernel8.img", "-initrd", "initramfs8", "-drive", "file=card.img,format=raw,if=virtio"),
    *("-device", "virtio-net-pci,netdev=wire,romfile="),
    *("-device", "i6300esb", "-watchdog-action", "none"),
)
_LET_GO_OF_THE_CARD = """
systemctl stop gaze-status gaze-update gaze-phones.path gaze-phones gaze-broker gaze-hub
cp -a /var/lib/gaze/ssh /run/kept-ssh
umount /boot/firmware /var/lib/gaze
test ! -e /sys/fs/ext4/vda3
mount -t tmpfs tmpfs /var/lib/gaze
cp -a /run/kept-ssh /var/lib/gaze/ssh
"""


def eventually(condition, what, limit_s=PATIENCE_S):
    """The first true value of `condition()`. It asks seldom, since every question costs the guest time."""
    return wait_for(condition, limit_s, what, every_s=1)


class Card:
    def __init__(self, image, folder):
        self.folder = folder
        self.path = folder / "card.img"
        run("cp", "--sparse=always", image, self.path)
        self.layout = disk.read_table(self.path)

    def copy_to_boot(self, name, data):
        disk.write_boot_file(self.path, self.layout.boot, name, data)

    def read_from_boot(self, name):
        return disk.read_boot_file(self.path, self.layout.boot, name)

    def delete_from_boot(self, name):
        run("mdel", "-i", f"{self.path}@@{self.layout.boot.start}", f"::{name}")

    def boot_files(self):
        return run("mdir", "-b", "-i", f"{self.path}@@{self.layout.boot.start}")

    def overwrite(self, start, size):
        with self.path.open("r+b") as file:
            file.seek(start)
            for done in range(0, size, disk.MIB):
                file.write(bytes(min(disk.MIB, size - done)))

    def debugfs(self, partition, *commands, write=False):
        where = f"{self.path}?offset={partition.start}"
        return run("debugfs", *(["-w"] if write else []), "-f", "-", where, feed="\n".join(commands))

    def replay_journal(self):
        """Of the data partition. On a copy, since e2fsck forgets an offset when it opens the file again."""
        copy, start = self.folder / "data.img", self.layout.data.start // disk.MIB
        run("dd", f"if={self.path}", f"of={copy}", "bs=1M", f"skip={start}", "conv=sparse")
        run("e2fsck", "-y", "-E", "journal_only", copy)
        run("dd", f"if={copy}", f"of={self.path}", "bs=1M", f"seek={start}", "conv=notrunc")
        copy.unlink()

    def root_digest(self):
        digest = hashlib.sha256()
        with self.path.open("rb") as file:
            file.seek(self.layout.root.start)
            for _ in range(self.layout.root.size // disk.MIB):
                digest.update(file.read(disk.MIB))
        return digest.hexdigest()

    def fit_rig(self):
        (self.folder / "rig.conf").write_text(_RIG_DROP_IN, encoding="utf-8")
        drop_ins = "/etc/systemd/system/gaze-unit.service.d"
        self.debugfs(
            self.layout.root,
            *(f"mkdir {name}" for name in (drop_ins, "/opt/rig", "/opt/rig/tests", "/opt/rig/tests/support")),
            *(f'write "{PROJECT / name}" /opt/rig/{name}' for name in _RIG_FILES),
            f'write "{self.folder}/rig.conf" {drop_ins}/rig.conf',
            write=True,
        )


class Machine:
    """`ports` maps the guest's ports to ours. Given a `hub`, it finds that at the hub's usual address."""

    def __init__(self, card, ssh_key=None, *, hub=None, radios=0):
        self.card = card
        self.network = NetworkSettings(
            hub_host="127.0.0.1", console_port=reserved_console_port(), broker_port=reserved_port()
        )
        self.ports = {port: reserved_port() for port in (SSH, PHONES, card_rig.PORT)} | {
            CONSOLE: self.network.console_port,
            SECURE_CONSOLE: self.network.https_port,
            BROKER: self.network.broker_port,
        }
        self.rig = card_rig.RemoteRig(self.ports[card_rig.PORT])
        self._ssh_key, self._hub, self._radios = ssh_key, hub, radios
        self._qemu = None

    def __enter__(self):
        self.switch_on()
        return self

    def __exit__(self, *_):
        self.pull_plug()

    def switch_on(self, *options):
        for name in ("kernel8.img", "initramfs8"):
            (self.card.folder / name).write_bytes(self.card.read_from_boot(name))
        cards_own = re.sub(r"console=\S+ ", "", self.card.read_from_boot("cmdline.txt").decode().strip())
        words = [cards_own, _FOR_QEMU]
        if self._radios:
            words.append(f"modules_load=mac80211_hwsim mac80211_hwsim.radios={self._radios}")
        if self._log.exists():
            self._log.replace(self._log.with_suffix(".earlier"))
        self._log.touch()
        command = [program("qemu-system-aarch64"), *_QEMU, "-append", " ".join(words), *options]
        command += ["-netdev", self._network()]
        if self._hub:
            command += ["-object", "filter-dump,id=tap,netdev=wire,file=wire.pcap"]
        self._qemu = subprocess.Popen(command, cwd=self.card.folder, stdin=subprocess.DEVNULL)

    def save_for_quick_starts(self):
        """Keep a hub's memory as it is with Linux up, Gaze stopped, and only the read-only root mounted."""
        self.run(_LET_GO_OF_THE_CARD)
        with socket.socket(socket.AF_UNIX) as monitor:
            monitor.connect(str(self.card.folder / "monitor"))
            monitor.sendall(
                b'stop\nmigrate_set_parameter max-bandwidth 1G\nmigrate "exec:cat >memory"\nquit\n'
            )
            self._qemu.wait(PATIENCE_S)

    def wake(self):
        """From that memory, with the card as it now is. `start_hub` does the rest of what a boot would."""
        self.switch_on("-incoming", "exec:cat memory")
        eventually(lambda: (self.card.folder / "monitor").exists() and self._continues(), "QEMU to load")

    def start_hub(self, *, wait=True):
        """What checking the partitions printed."""
        first = "umount /var/lib/gaze; /usr/lib/gaze/mount-card 2>&1; systemctl start gaze-update"
        return self.run(f"{first}; systemctl start {'' if wait else '--no-block'} gaze-broker")

    def _continues(self):
        with suppress(ConnectionError), socket.socket(socket.AF_UNIX) as monitor:
            monitor.connect(str(self.card.folder / "monitor"))
            monitor.sendall(b"cont\ninfo status\n")
            return "running" in next(
                line for line in monitor.makefile(errors="replace") if "VM status" in line
            )
        return False

    def pull_plug(self):
        self._qemu.kill()
        self._qemu.wait()

    @property
    def is_off(self):
        return self._qemu.poll() is not None

    @property
    def log(self):
        return self._log.read_text(encoding="utf-8", errors="replace")

    @property
    def overheard(self):
        """Every packet to or from a unit since it was switched on."""
        return (self.card.folder / "wire.pcap").read_bytes()

    def sign_in(self, hub):
        """To a hub that must show the certificate which its settings lead to here."""
        knowing = ssl.create_default_context(cadata=hub_key(hub.password).certificate)
        return Operator(f"https://127.0.0.1:{self.ports[SECURE_CONSOLE]}", hub.operator_password, knowing)

    def await_log(self, text):
        eventually(lambda: text in self.log or self.is_off, f"{text!r} in {self._log}")
        assert text in self.log, self.log[-3000:]

    def await_boot(self):
        self.await_log("Startup finished in")

    def run(self, script):
        """What a `sh -e` script printed, run as root over SSH, as a technician with the kit's key would."""
        options = {
            "BatchMode": "yes",
            "IdentitiesOnly": "yes",
            "IdentityAgent": "none",
            "LogLevel": "error",
            # A handshake costs the guest seconds, so one connection serves for as long as it is up.
            "ControlMaster": "auto",
            "ControlPath": self.card.folder / "ssh",
            "ControlPersist": "yes",
            # A card's host key is taken on trust once, and must then stay the same.
            "StrictHostKeyChecking": "accept-new",
            "UserKnownHostsFile": self.card.folder / "known_hosts",
        }
        command = [program("ssh"), "-F", "none", "-i", self._ssh_key, "-p", str(self.ports[SSH])]
        command += [*(f"-o{name}={value}" for name, value in options.items()), "root@127.0.0.1", "sh -e"]
        done = subprocess.run(command, input=script, capture_output=True, text=True, timeout=PATIENCE_S)
        assert done.returncode == 0, f"{script}\nexit status {done.returncode}\n{done.stdout}\n{done.stderr}"
        return done.stdout.strip()

    def show(self, service, name):
        return self.run(f"systemctl show --value --property={name} {service}")

    def assert_healthy(self, *services):
        assert self.run("systemctl is-system-running --wait || systemctl --failed") == "running"
        for service in services:
            assert (self.show(service, "ActiveState"), self.show(service, "NRestarts")) == ("active", "0")

    def await_status(self, text):
        """The status file, once it has that text."""

        def written():
            status = self.run("cat /boot/firmware/gaze-status.txt")
            return text in status and status

        return wait_for(written, PATIENCE_S, f"{text!r} in the status file", every_s=5)

    def greets_on(self, port):
        """QEMU accepts any forwarded connection, and closes it if the guest does not."""
        with suppress(ConnectionError), socket.create_connection(("127.0.0.1", self.ports[port])) as line:
            line.settimeout(PATIENCE_S)
            return bool(line.recv(1))
        return False

    @property
    def _log(self):
        return self.card.folder / "console.log"

    def _network(self):
        options = ["user", "id=wire", "restrict=on", "ipv6=off"]
        options += [f"hostfwd=tcp:127.0.0.1:{ours}-:{theirs}" for theirs, ours in self.ports.items()]
        if self._hub:
            options += ["net=10.42.0.0/24", "host=10.42.0.2", "dns=10.42.0.3", "dhcpstart=10.42.0.15"]
            for port in (SECURE_CONSOLE, BROKER):
                options.append(
                    f"guestfwd=tcp:10.42.0.1:{port}-cmd:{program('nc')} 127.0.0.1 {self._hub.ports[port]}"
                )
        return ",".join(options)


class Operator:
    """Signed in to a hub's console."""

    def __init__(self, address, password, context=None):
        self._address = address
        self._browser = urllib.request.build_opener(
            urllib.request.ProxyHandler({}),
            urllib.request.HTTPCookieProcessor(http.cookiejar.CookieJar()),
            urllib.request.HTTPSHandler(context=context),
        )
        self._csrf = ""
        self._csrf = self.post("/api/login", password=password)["csrf"]

    def open(self, path, body=None):
        headers = {"Content-Type": "application/json", "X-Gaze-CSRF": self._csrf}
        request = urllib.request.Request(self._address + path, body, headers)
        return self._browser.open(request, timeout=PATIENCE_S)

    def ask(self, path, body=None):
        with self.open(path, body) as reply:
            return reply.read()

    def read(self, path):
        return json.loads(self.ask(path))

    def post(self, path, **form):
        return json.loads(self.ask(path, json.dumps(form).encode()))
