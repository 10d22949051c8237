"""A Debian amd64 machine under QEMU, for what needs a kernel of its own: virtual radios and cameras.

    with Guest(tmp_path) as guest:
        assert "hci_vhci" in guest.run("modprobe hci_vhci; lsmod")

It has no network, and forgets every change when it stops. It sees the given folder at /mnt/share, and has
the project (/mnt/gaze, read-only) and its libraries (/mnt/wheels) on its PYTHONPATH. To debug without booting
each time, leave `python -m tests.support.guest FOLDER` running and use `Guest(FOLDER).run(...)` on its own.
"""

import socket
import subprocess
import sys
import time
import uuid
from pathlib import Path

from tests.support import guest_build
from tests.support.servers import program

PROJECT = Path(__file__).resolve().parents[2]
BOOT_LIMIT_S = 900
ANSWER_LIMIT_S = 60

# Runs in the guest. Scripts and results pass through the share; the second serial port is only a doorbell.
_AGENT = r"""
set -e
mkdir -p /mnt/gaze /mnt/wheels
mount -t 9p -o trans=virtio,msize=512000,ro gaze /mnt/gaze
mount -t 9p -o trans=virtio,msize=512000,cache=loose wheels /mnt/wheels
export PYTHONPATH=/mnt/gaze:/mnt/wheels PYTHONUNBUFFERED=1 HOME=/root LANG=C.UTF-8
cd /mnt/share
exec 3</dev/ttyS1
stty raw -echo <&3
touch .jobs/ready
set +e
while read -r job limit_s <&3; do
    {
        timeout -k 5 "$limit_s" bash -e -o pipefail ".jobs/$job.sh" >".jobs/$job.out" 2>".jobs/$job.err"
        echo $? >".jobs/$job.part"
        mv ".jobs/$job.part" ".jobs/$job.status"
    } </dev/null 3<&- &
done
"""


class Guest:
    def __init__(self, share, memory_mb=1024):
        self.share = Path(share).resolve()
        self._memory_mb = memory_mb
        self._jobs = self.share / ".jobs"
        self._qemu = None

    def __enter__(self):
        root, wheels = guest_build.root(), guest_build.wheels()
        self._jobs.mkdir(parents=True, exist_ok=True)
        (self._jobs / "ready").unlink(missing_ok=True)
        (self._jobs / "agent.sh").write_text(_AGENT)
        folders = {"share": self.share, "gaze": f"{PROJECT},readonly=on", "wheels": wheels}
        command = [
            *(program("qemu-system-x86_64"), "-accel", "tcg", "-M", "q35", "-cpu", "Nehalem", "-no-reboot"),
            *("-m", str(self._memory_mb), "-nic", "none", "-display", "none", "-vga", "none"),
            *("-kernel", root / "vmlinuz", "-initrd", root / "initrd.img"),
            *("-append", "console=ttyS0 root=/dev/vda rw quiet mitigations=off net.ifnames=0"),
            *("-drive", f"file={root / 'root.img'},format=raw,if=virtio,snapshot=on"),
            *("-serial", "file:console.log", "-serial", "unix:bell,server=on,wait=off"),
        ]
        for tag, path in folders.items():
            command += ["-virtfs", f"local,mount_tag={tag},security_model=none,multidevs=remap,path={path}"]
        self._qemu = subprocess.Popen(command, cwd=self._jobs, stdin=subprocess.DEVNULL)
        try:
            self._wait_for("ready", BOOT_LIMIT_S)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self._qemu.kill()
        self._qemu.wait()

    def run(self, script, timeout_s=600):
        """What a `bash -e` script printed, run as root in /mnt/share. If it fails, so does the test."""
        result = self.attempt(script, timeout_s)
        assert result.returncode == 0, f"exit status {result.returncode}\n{result.stdout}\n{result.stderr}"
        return result.stdout

    def attempt(self, script, timeout_s=600):
        """Like `run`, but returns a `CompletedProcess`, whose status is 124 if the time ran out."""
        job = uuid.uuid4().hex
        (self._jobs / f"{job}.sh").write_text(script)
        with socket.socket(socket.AF_UNIX) as bell:
            bell.connect(str(self._jobs / "bell"))
            bell.sendall(f"{job} {timeout_s}\n".encode())
            # QEMU drops what it has not yet passed on when the socket closes.
            self._wait_for(f"{job}.out", ANSWER_LIMIT_S)
        self._wait_for(f"{job}.status", timeout_s + ANSWER_LIMIT_S)
        status, out, err = (self._read(f"{job}.{part}") for part in ("status", "out", "err"))
        return subprocess.CompletedProcess(script, int(status), out, err)

    def _read(self, name):
        return (self._jobs / name).read_text(errors="replace")

    def _wait_for(self, name, limit_s):
        deadline = time.monotonic() + limit_s
        while not (self._jobs / name).exists():
            assert self._qemu is None or self._qemu.poll() is None, "QEMU has stopped"
            assert time.monotonic() < deadline, f"the guest does not answer\n{self._read('console.log')}"
            time.sleep(0.2)


if __name__ == "__main__":
    with Guest(sys.argv[1]):
        print("The guest is up. Ctrl-C stops it.", flush=True)
        time.sleep(24 * 3600)
