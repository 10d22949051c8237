"""A Debian arm64 stand-in for Raspberry Pi OS Lite: the same partitions, and no way to boot a Pi.

It lets the whole build, and then the image, run where Raspberry Pi's own downloads are out of reach.
It is for the tests, so the wheel leaves it out.
"""

import shutil
from pathlib import Path

from images import disk
from images.base import STAND_IN_MARK
from images.cache import cached
from images.host import BuildError, run, run_inside, run_isolated

SUITE = "bookworm"

# What Raspberry Pi OS Lite has and Gaze relies on. Mosquitto is left for the build to install.
_PACKAGES = (
    "avahi-daemon bluez dbus dnsmasq-base dosfstools e2fsprogs initramfs-tools iproute2 iw kmod libnss-mdns "
    "linux-image-arm64 network-manager nftables openssh-server procps python3 python3-numpy python3-spidev "
    "rfkill systemd-sysv udev wireless-regdb wpasupplicant zstd"
)
_UNUSED_DRIVERS = ("gpu", "iio", "infiniband", "media", "net/ethernet", "scsi", "staging")
_LEFT_OUT = (
    "/usr/share/doc/*",
    "/usr/share/locale/*",
    "/usr/share/man/*",
    "/lib/modules/*/kernel/sound/*",
    *(f"/lib/modules/*/kernel/drivers/{kind}/*" for kind in _UNUSED_DRIVERS),
)
# Enough to find the root on QEMU's `virt` and `raspi3ap` machines.
_EARLY_MODULES = "ext4 crc32c_generic virtio_pci virtio_blk bcm2835 bcm2835_dma mmc_block sdhci-iproc"
_SMALL_INITRAMFS = (
    'mkdir -p "$1/etc/initramfs-tools/conf.d" "$1/usr/share/initramfs-tools/modules.d"'
    ' && echo MODULES=list > "$1/etc/initramfs-tools/conf.d/stand-in"'
    f' && printf "%s\\n" {_EARLY_MODULES} > "$1/usr/share/initramfs-tools/modules.d/stand-in"'
)
_OPTIONS = (
    "--mode=root",
    "--variant=apt",
    "--arch=arm64",
    "--skip=check/qemu",
    "--dpkgopt=force-unsafe-io",
    f"--include={_PACKAGES}",
    f"--essential-hook={_SMALL_INITRAMFS}",
    *(f"--dpkgopt=path-exclude={pattern}" for pattern in _LEFT_OUT),
)


# As pi-gen lays them out and writes them, so that the build has the same things to undo.
_DISK_ID = "6a5e0001"
_BOOT = disk.Extent(8 * disk.MIB, 512 * disk.MIB)
_BOOT_FILES = {
    "cmdline.txt": f"console=serial0,115200 console=tty1 root=PARTUUID={_DISK_ID}-02 rootfstype=ext4 "
    "fsck.repair=yes rootwait quiet init=/usr/lib/raspberrypi-sys-mods/firstboot\n",
    "config.txt": "# There is no firmware here to read this.\narm_64bit=1\n\n[cm4]\notg_mode=1\n",
}
# Empty files, which Raspberry Pi's firmware-brcm80211 would register with these priorities.
_FIRMWARE = "/lib/firmware/cypress/cyfmac43455-sdio"
_FIRMWARE_BUILDS = {"standard": "50", "minimal": "10"}


def stand_in_base() -> Path:
    """A raw image, to be treated like Raspberry Pi's."""
    recipe = (SUITE, _OPTIONS, _DISK_ID, _BOOT, _BOOT_FILES, _FIRMWARE_BUILDS)
    return cached("stand-in", recipe, _make_image) / "base.img"


def _make_image(folder: Path) -> None:
    tree, image = folder / "root", folder / "base.img"
    run("cp", "-a", cached("debian", (SUITE, _OPTIONS), _bootstrap), tree)
    (tree / STAND_IN_MARK).write_text(
        "Debian, standing in for Raspberry Pi OS. It cannot boot a Pi.\n", encoding="utf-8"
    )
    (tree / "boot/firmware").mkdir()
    _add_security_updates(tree)
    _add_wifi_firmware(tree)
    layout = disk.Layout(_DISK_ID, _BOOT, disk.Extent(_BOOT.end, disk.room_for(tree)))
    disk.write_table(image, layout)
    disk.make_fat(image, _BOOT)
    for name, text in _BOOT_FILES.items():
        disk.write_boot_file(image, _BOOT, name, text.encode())
    for name, pattern in (("kernel8.img", "vmlinuz-*"), ("initramfs8", "initrd.img-*")):
        disk.write_boot_file(image, _BOOT, name, next((tree / "boot").glob(pattern)).read_bytes())
    disk.make_root(image, layout.root, tree)
    shutil.rmtree(tree)


def _add_security_updates(tree: Path) -> None:
    """Only their source: installing them is the build's work."""
    source = f"deb {debian_mirror('Debian-Security')} {SUITE}-security main\n"
    (tree / "etc/apt/sources.list.d/security.list").write_text(source, encoding="utf-8")


def _add_wifi_firmware(tree: Path) -> None:
    link = Path(f"{_FIRMWARE}.bin")
    run_inside(tree, "mkdir", "-p", link.parent)
    for build, priority in _FIRMWARE_BUILDS.items():
        run_inside(tree, "touch", file := f"{_FIRMWARE}-{build}.bin")
        run_inside(tree, "update-alternatives", "--install", link, link.name, file, priority)


def _bootstrap(tree: Path) -> None:
    command: list[str | Path] = ["env", "QEMU_CPU=cortex-a53", "mmdebstrap", *_OPTIONS, SUITE, tree]
    run_isolated([*command, debian_mirror()], arm64=True, network=True, what="Bootstrapping Debian")


def debian_mirror(label: str = "Debian") -> str:
    """The one that this machine's apt uses."""
    listed = run("apt-get", "indextargets", "--format", "$(REPO_URI)", "Origin: Debian", f"Label: {label}")
    if not listed.split():
        raise BuildError(f"This machine's apt knows no {label} mirror: add one and run apt-get update.")
    return listed.split()[0]
