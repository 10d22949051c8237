"""Running programs on the build machine, and arm64 programs inside a root tree.

Whatever needs a mount runs in mount and process namespaces of its own. The kernel takes the mounts away
with the last process, so none is left behind however a build ends, even by SIGKILL.
"""

import os
import platform
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

from formats.errors import GazeError

Argument = str | Path

_PATH = "/usr/sbin:/usr/bin:/sbin:/bin"
_BINFMT_RULE = Path("/usr/lib/binfmt.d/qemu-aarch64.conf")
_BINFMT = "/proc/sys/fs/binfmt_misc"
_DEVICES = ("dev/null", "dev/zero", "dev/random", "dev/urandom")
_LINES_OF_CAUSE = 8
_WIDTH_OF_CAUSE = 240

# Program, and the Debian package that has it.
_TOOLS = {
    "unshare": "util-linux",
    "setpriv": "util-linux",
    "sfdisk": "fdisk",
    "mke2fs": "e2fsprogs",
    "mkfs.vfat": "dosfstools",
    "mcopy": "mtools",
    "mksquashfs": "squashfs-tools",
    "xz": "xz-utils",
}


class BuildError(GazeError):
    """The image cannot be built."""


def check_host(*, stand_in: bool) -> None:
    """Refuse at once, naming all that is missing, rather than ten minutes into a build."""
    if sys.platform != "linux":
        raise BuildError("The image is built on Linux: use a Debian or Ubuntu machine, real or virtual.")
    if os.geteuid() != 0:
        raise BuildError("The image build needs root, to keep the owners of its files: run it with sudo.")
    tools = _TOOLS | ({"mmdebstrap": "mmdebstrap"} if stand_in else {})
    missing = {package for tool, package in tools.items() if not shutil.which(tool, path=_search_path())}
    if _emulating() and not _BINFMT_RULE.exists():
        missing.add("qemu-user-static")
    if missing:
        raise BuildError(f"The image build needs more programs: apt install {' '.join(sorted(missing))}")


def run(*command: Argument, feed: str = "", what: str | None = None) -> str:
    """The command's output. It dies with us, and a failure quotes the last of what it said."""
    result = subprocess.run(
        ["setpriv", "--pdeathsig", "KILL", *command],
        input=feed,
        capture_output=True,
        text=True,
        errors="replace",
        env=os.environ | {"PATH": _search_path(), "LC_ALL": "C.UTF-8", "MTOOLS_SKIP_CHECK": "1"},
        check=False,
    )
    if result.returncode != 0:
        said = (result.stderr.strip() or result.stdout.strip()).splitlines()[-_LINES_OF_CAUSE:]
        cause = " / ".join(line[:_WIDTH_OF_CAUSE] for line in said) or f"status {result.returncode}"
        raise BuildError(f"{what or command[0]} failed: {cause}")
    return result.stdout


def run_isolated(
    command: Sequence[Argument],
    *,
    mounts: Iterable[Sequence[Argument]] = (),
    arm64: bool = False,
    network: bool = False,
    what: str | None = None,
) -> str:
    """Run `command` after `mounts`, each the arguments of one `mount`, which nobody else sees."""
    script = ["set -e"]
    if arm64 and _emulating():
        script += [
            f"mount -t binfmt_misc binfmt_misc {_BINFMT}",
            f"[ -e {_BINFMT}/qemu-aarch64 ] || grep ^: {_BINFMT_RULE} > {_BINFMT}/register",
        ]
    script += [shlex.join(["mount", *map(str, mount)]) for mount in mounts]
    script.append('"$@"')
    spaces = ["--mount", "--pid", "--ipc", "--uts", "--mount-proc", *([] if network else ["--net"])]
    shell = ["sh", "-c", "\n".join(script), "sh"]
    return run("unshare", *spaces, "--kill-child", *shell, *command, what=what or str(command[0]))


def run_inside(root: Path, *command: Argument, network: bool = False, what: str | None = None) -> str:
    """Run one of the tree's own programs, as a Zero 2 W's processor would.

    It gets an empty /run and a /dev of its own, so it cannot reach this machine's services or disks.
    """
    mounts: list[Sequence[Argument]] = [
        ("-t", "proc", "-o", "ro", "proc", root / "proc"),
        *(("-t", "tmpfs", "tmpfs", root / folder) for folder in ("run", "tmp")),
    ]
    mounts += [("--bind", f"/{node}", _placeholder(root / node)) for node in _DEVICES]
    environment = [f"PATH={_PATH}", "LC_ALL=C.UTF-8", "DEBIAN_FRONTEND=noninteractive", "QEMU_CPU=cortex-a53"]
    if network:
        mounts.append(("--bind", "/etc/resolv.conf", _placeholder(root / "etc/resolv.conf")))
        environment += [f"{key}={os.environ[key]}" for key in os.environ if key.endswith("_proxy")]
    return run_isolated(
        ["env", "-i", *environment, "chroot", root, *command],
        mounts=mounts,
        arm64=True,
        network=network,
        what=what or str(command[0]),
    )


def _placeholder(path: Path) -> Path:
    """Something in the tree to mount a file over. A link could lead out of the tree."""
    if path.is_symlink():
        path.unlink()
    if not path.exists():
        path.touch()
    return path


def _emulating() -> bool:
    return platform.machine() != "aarch64"


def _search_path() -> str:
    return f"{os.environ.get('PATH', '')}:{_PATH}"
