"""The Debian packages on a card: the base's own brought up to date, and those that Gaze adds."""

from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from images.base import System
from images.host import BuildError, run, run_inside

# Mostly there already. NumPy is the system's: picamera2's native parts are built against it.
PACKAGES = (
    *("avahi-daemon", "bluez", "dnsmasq-base", "dosfstools", "e2fsprogs", "hostapd", "iw", "libnss-mdns"),
    *("mosquitto", "network-manager", "nftables", "openssh-server", "python3-numpy", "python3-spidev"),
    *("rfkill", "systemd-timesyncd", "util-linux-extra"),
    # Debian's NumPy otherwise multiplies matrices with the plain loops of the reference BLAS.
    "libopenblas0-pthread",
)
# From Raspberry Pi's archive, so a stand-in goes without. Naming a package fails the build if apt would
# keep it back.
PI_PACKAGES = ("libcamera-ipa", "python3-lgpio", "python3-libcamera", "python3-picamera2", "rpicam-apps-lite")

# The boot partition is not in the tree, and keeps the kernel and firmware that it came with.
HELD = ("linux-headers-", "linux-image-", "linux-kbuild-", "raspi-firmware")
# BlueZ takes the fixes to the release that the tests ran on, and no later release.
BLUEZ = {"bookworm": "5.66", "trixie": "5.82"}
# The parts of each have no stable interface to one another, and their dependencies do not say so.
_CAMERA_SOURCES = ("libcamera", "rpicam-apps")
_WIFI_FIRMWARE = "cyfmac43455-sdio.bin"

_QUIET_APT = {
    "usr/sbin/policy-rc.d": "#!/bin/sh\n# Installing a package starts no service.\nexit 101\n",
    "etc/initramfs-tools/update-initramfs.conf": "update_initramfs=no\n",
}
_APT = (
    *("apt-get", "--quiet", "--yes", "--no-install-recommends"),
    "--option=DPkg::Options::=--force-unsafe-io,confold",
)


class Package(NamedTuple):
    name: str
    version: str
    source: str
    source_version: str


def install(tree: Path, system: System) -> None:
    pin = f"Package: src:bluez\nPin: version {BLUEZ[system.release]}*\nPin-Priority: 990\n"
    for name, text in (_QUIET_APT | {"etc/apt/preferences.d/gaze": pin}).items():
        (tree / name).write_text(text, encoding="utf-8")
    (tree / "usr/sbin/policy-rc.d").chmod(0o755)
    run_inside(
        tree, "apt-mark", "hold", *(each.name for each in installed(tree) if each.name.startswith(HELD))
    )

    wanted = PACKAGES if system.is_stand_in else PACKAGES + PI_PACKAGES
    run_inside(tree, *_APT, "--error-on=any", "update", network=True, what="apt-get update")
    upgrade = ("full-upgrade", "--auto-remove", "--purge", *wanted)
    run_inside(tree, *_APT, *upgrade, network=True, what="Upgrading and installing packages")
    run_inside(tree, *_APT, "clean")
    run("find", tree / "var/lib/apt/lists", "-type", "f", "-delete")
    require_one_camera_stack(installed(tree))


def installed(tree: Path) -> list[Package]:
    fields = "${db:Status-Status} ${Package} ${Version} ${source:Package} ${source:Version}\n"
    listed = run("dpkg-query", f"--admindir={tree / 'var/lib/dpkg'}", "--show", f"--showformat={fields}")
    return [Package(*row) for status, *row in map(str.split, listed.splitlines()) if status == "installed"]


def require_one_camera_stack(packages: list[Package]) -> None:
    """A mixed one imports, and then finds no camera.

    rpicam-apps has version numbers of its own. Built for another libcamera, it keeps that one installed.
    """
    by_source = defaultdict(list)
    for package in packages:
        by_source[package.source].append(package)
    for source in _CAMERA_SOURCES:
        if len({package.source_version for package in by_source[source]}) > 1:
            found = ", ".join(f"{package.name} {package.version}" for package in by_source[source])
            raise BuildError(f"The parts of {source} differ in version: {found}.")


def choose_wifi_firmware(tree: Path) -> None:
    """The build that holds 19 clients in place of 7, for the radio of a Pi 3B+, 4 or 5.

    It lacks only fast roaming, radar detection, automatic channel choice and antenna diversity.
    """
    what = "Choosing the Wi-Fi firmware"
    for build in run_inside(tree, "update-alternatives", "--list", _WIFI_FIRMWARE, what=what).split():
        if build.endswith("-minimal.bin"):
            run_inside(tree, "update-alternatives", "--set", _WIFI_FIRMWARE, build, what=what)
            return
    raise BuildError(f"The base has no minimal build of {_WIFI_FIRMWARE}.")
