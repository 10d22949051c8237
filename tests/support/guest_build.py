"""What the amd64 guest boots from: a Debian root image and a folder of wheels, each built once and cached.

Both are named after a hash of their recipe, so editing a list here rebuilds only what it changes.
"""

import fcntl
import hashlib
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from images import libraries
from images.standin import debian_mirror
from tests.support.servers import program

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "gaze" / "guest"

# amd64, because Debian's arm64 kernels lack hci_vhci; trixie, for libcamera's virtual pipeline.
SUITE = "trixie"
PYTHON = "3.13"
PACKAGES = (
    *("linux-image-amd64", "systemd-sysv", "udev", "dbus", "kmod", "zstd", "procps", "polkitd", "python3"),
    *("bluez", "bluez-test-tools", "rfkill", "mosquitto", "mosquitto-clients"),
    *("network-manager", "wpasupplicant", "dnsmasq-base", "nftables", "iproute2", "iw", "wireless-regdb"),
    *("dhcpcd-base", "iputils-ping"),
    *("python3-libcamera", "libcamera-ipa", "libcamera-tools", "python3-prctl", "libarchive13t64"),
)
WHEELS = (
    *libraries.WHEELS,
    *libraries.RUNTIME_WHEELS[SUITE],
    "numpy",
    # What picamera2 imports.
    *("piexif", "simplejpeg", "videodev2", "av", "libarchive-c", "tqdm", "jsonschema", "OpenEXR"),
)
# Installed without their dependencies, some of which come only as source. Their Python is all that runs.
# This picamera2 is the one in Raspberry Pi's Bookworm archive.
BARE_WHEELS = ("picamera2==0.3.31", "pidng")

_MASKED = (
    *("apt-daily.timer", "apt-daily-upgrade.timer", "dpkg-db-backup.timer", "e2scrub_all.timer"),
    *("e2scrub_reap.service", "fstrim.timer", "getty.target", "NetworkManager-wait-online.service"),
)
_STARTED_BY_TESTS = ("NetworkManager.service", "wpa_supplicant.service", "mosquitto.service")
_FILES = {
    "etc/hostname": "guest\n",
    "etc/hosts": "127.0.0.1 localhost guest\n",
    "etc/initramfs-tools/conf.d/guest": "MODULES=list\nRESUME=none\nFSTYPE=ext4\n",
    "etc/initramfs-tools/modules": "virtio_pci\nvirtio_blk\next4\ncrc32c_generic\n",
    "etc/systemd/system/guest.service": """\
[Service]
ExecStartPre=mkdir -p /mnt/share
ExecStartPre=mount -t 9p -o trans=virtio,msize=512000 share /mnt/share
ExecStart=bash /mnt/share/.jobs/agent.sh
StandardOutput=journal+console

[Install]
WantedBy=multi-user.target
""",
}


def root():
    """A folder with `root.img`, `vmlinuz` and `initrd.img`. The first call takes minutes, and needs root."""
    return _cached("root", (SUITE, PACKAGES, _MASKED, _STARTED_BY_TESTS, _FILES), _build_root)


def wheels():
    """A folder for the guest's PYTHONPATH."""
    return _cached("wheels", (PYTHON, WHEELS, BARE_WHEELS), _install_wheels)


def cards_bluetoothd():
    """That of Bookworm, which a card has. It runs on the guest's newer libraries."""
    return _cached("bluez", "bookworm", _extract_bluetoothd) / "bluetoothd"


def _cached(kind, recipe, build):
    folder = CACHE / f"{kind}-{hashlib.sha256(repr(recipe).encode()).hexdigest()[:12]}"
    if not folder.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        with (CACHE / f"{kind}.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            if not folder.exists():
                draft = CACHE / f"{kind}.part"
                _remove(draft)
                draft.mkdir()
                build(draft)
                draft.rename(folder)
    return folder


def _remove(folder):
    # A build that was killed can leave the host's /dev mounted inside its tree.
    subprocess.run(["rm", "-rf", "--one-file-system", folder], check=True)


def _build_root(folder):
    assert os.geteuid() == 0, "building the guest needs root"
    tree, overlay = folder / "tree", folder / "overlay"
    for name, text in _FILES.items():
        (overlay / name).parent.mkdir(parents=True, exist_ok=True)
        (overlay / name).write_text(text)
    copy_overlay = f'cp -r {shlex.quote(str(overlay))}/. "$1"'
    systemctl = 'chroot "$1" systemctl'
    command = [
        *(program("mmdebstrap"), "--mode=root", "--variant=apt", "--arch=amd64"),
        f"--include={','.join(PACKAGES)}",
        *("--dpkgopt=force-confold", "--dpkgopt=force-unsafe-io"),
        *(f"--dpkgopt=path-exclude=/usr/share/{unread}/*" for unread in ("doc", "man", "locale")),
        f"--essential-hook={copy_overlay}",
        f"--customize-hook={systemctl} enable guest.service",
        f"--customize-hook={systemctl} disable {' '.join(_STARTED_BY_TESTS)}",
        f"--customize-hook={systemctl} mask {' '.join(_MASKED)}",
        *(SUITE, tree, debian_mirror()),
    ]
    subprocess.run(command, check=True)
    for name in ("vmlinuz", "initrd.img"):
        shutil.copy(next((tree / "boot").glob(f"{name}-*")), folder / name)
    subprocess.run([program("mke2fs"), "-q", "-t", "ext4", "-d", tree, folder / "root.img", "3G"], check=True)
    _remove(tree)
    _remove(overlay)


def _extract_bluetoothd(folder):
    options = ("--quiet", "--variant=extract", "--arch=amd64", "--skip=check/qemu", "--include=bluez")
    subprocess.run(
        [program("mmdebstrap"), *options, "bookworm", folder / "tree", debian_mirror()], check=True
    )
    shutil.copy(folder / "tree/usr/libexec/bluetooth/bluetoothd", folder)
    _remove(folder / "tree")


def _install_wheels(folder):
    pip = [
        sys.executable,
        "-m",
        "pip",
        "install",
        "--quiet",
        "--no-compile",
        "--no-warn-conflicts",
        "--target",
        folder,
    ]
    glibcs = ("2014", "_2_17", "_2_24", "_2_26", "_2_27", "_2_28", "_2_31", "_2_34")
    platforms = [f"--platform=manylinux{glibc}_x86_64" for glibc in glibcs]
    subprocess.run(
        [*pip, "--only-binary=:all:", f"--python-version={PYTHON}", *platforms, *WHEELS], check=True
    )
    subprocess.run([*pip, "--no-deps", *BARE_WHEELS], check=True)
