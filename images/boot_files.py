"""The three files that say how a card boots."""

from images.disk import Layout

# Raspberry Pi OS's own first boot would grow the root over the data partition.
_DROPPED = ("init", "resize", "ro", "rw")
_KERNEL_WORDS = (
    "ro",
    "init=/usr/lib/gaze/init",
    "panic=10",
    "cgroup_enable=memory",  # The Pi's device tree turns it off, and MemoryMax with it.
    "spidev.bufsiz=131072",  # A whole frame of the panel in one transfer.
    "systemd.ssh_auto=no",
)
# Everything else that the system writes to is in /run.
_IN_MEMORY = {
    "/tmp": "size=32m,mode=1777",
    "/var/tmp": "size=32m,mode=1777",
    "/var/log": "size=4m,mode=755",
    "/var/lib/bluetooth": "size=2m,mode=700",
    "/var/lib/NetworkManager": "size=2m,mode=755",
    "/var/lib/systemd": "size=2m,mode=755",
}
MOUNT_POINTS = ("/boot/firmware", "/var/lib/gaze", *_IN_MEMORY)


def cmdline(original: str) -> str:
    kept = [word for word in original.split() if word.partition("=")[0] not in _DROPPED]
    return " ".join([*kept, *_KERNEL_WORDS]) + "\n"


def config(original: str) -> str:
    """`[all]` ends whichever model's section the original stops in."""
    ours = ["[all]", "# Gaze: the display, and the battery gauge.", "dtparam=spi=on", "dtparam=i2c_arm=on"]
    return "\n".join([original.rstrip(), "", *ours, ""])


def fstab(layout: Layout) -> str:
    lines = [
        "# /usr/lib/gaze/init has mounted the boot and data partitions before this file is read.",
        f"PARTUUID={layout.disk_id}-02 / ext4 ro,noatime 0 0",
        *(f"tmpfs {place} tmpfs nodev,nosuid,{options} 0 0" for place, options in _IN_MEMORY.items()),
    ]
    return "\n".join([*lines, ""])
