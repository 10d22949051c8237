"""Turning a root tree into the appliance: Gaze goes in, and whatever else would start is switched off."""

from pathlib import Path

from formats.languages.catalogue import compile_into
from hub.console import probes
from images import boot_files, libraries
from images.base import System
from images.card import check
from images.card.network import BRIDGE
from images.card.system import Card
from images.disk import Layout
from images.host import run, run_inside

_HERE = Path(__file__).parent
# A wheel carries systemd/ inside this package.
SYSTEMD = _HERE / "systemd" if (_HERE / "systemd").is_dir() else _HERE.parent / "systemd"
OVERLAY = _HERE / "overlay"

_UNITS = "etc/systemd/system"
_SYSTEMD_PLACES = {
    ".": _UNITS,
    "bluetooth.service.d": f"{_UNITS}/bluetooth.service.d",
    "journald.conf.d": "etc/systemd/journald.conf.d",
    "system.conf.d": "etc/systemd/system.conf.d",
    "sysusers.d": "etc/sysusers.d",
    "tmpfiles.d": "etc/tmpfiles.d",
}
# Of all that the base has enabled, only these stay. A list of what goes would miss what a later base adds:
# today that is resizing, swap, user set-up, SSH switches and updaters, none of which suits a read-only root.
_KEPT = (
    *("NetworkManager.service", "wpa_supplicant.service", "avahi-daemon.service"),
    *("bluetooth.service", "hciuart.service"),
)
# Logins, the service that would block the radios again, and one that udev starts to power Bluetooth on.
_MASKED = (
    *("getty.target", "getty@.service", "autovt@.service", "serial-getty@.service"),
    *("systemd-rfkill.service", "systemd-rfkill.socket", "bthelper@.service"),
)
_OF_ONE_MACHINE = ("etc/hostname", "etc/ssh/ssh_host_*", "var/lib/systemd/random-seed")
_LAUNCHER = f"""#!/{libraries.ENVIRONMENT}/bin/python
import sys

from cli.main import main

sys.exit(main())
"""


def install_gaze(tree: Path, system: System) -> None:
    """The very code that is running this build, less the workstation's parts. It brings the default pack."""
    site = libraries.site_packages(system)
    folders = [Path(*package.split(".")) for package in check.PACKAGES]
    for folder in folders:
        for source in _files(_HERE.parent / folder):
            name = source.relative_to(_HERE.parent)
            if check.is_on_card(".".join(name.parts)):
                _install(source.read_bytes(), tree / site / name)
    for compiled in compile_into(tree / site / "formats/languages"):
        compiled.chmod(0o644)
    _install((_HERE / "__init__.py").read_bytes(), tree / site / "images/__init__.py")
    _install(_LAUNCHER.encode(), tree / libraries.ENVIRONMENT / "bin/gaze")
    _link(tree / "usr/local/bin/gaze", to=f"/{libraries.ENVIRONMENT}/bin/gaze")
    _install(f"{system.base}\n".encode(), tree / Card.base.relative_to("/"))
    libraries.compile_bytecode(tree, *(site / folder.parts[0] for folder in folders))


def check_imports(tree: Path, system: System) -> None:
    # Importing lgpio makes a pipe in the working directory.
    python = ("env", "--chdir=/tmp", f"/{libraries.ENVIRONMENT}/bin/python", "-B")
    run_inside(tree, *python, "-m", check.__name__, *libraries.modules(system), what="Importing in the image")


def configure(tree: Path, layout: Layout) -> None:
    for source in _files(OVERLAY):
        _install(source.read_bytes(), tree / source.relative_to(OVERLAY))
    _install(boot_files.fstab(layout).encode(), tree / "etc/fstab")
    _install(probe_names().encode(), tree / "etc/NetworkManager/dnsmasq-shared.d/gaze.conf")
    for place in boot_files.MOUNT_POINTS:
        (tree / place.lstrip("/")).mkdir(parents=True, exist_ok=True)
    _link(tree / "etc/resolv.conf", to="/run/NetworkManager/resolv.conf")
    install_services(tree)
    run_inside(tree, "systemd-sysusers", what="Adding the services' users")
    forget_identity(tree)


def probe_names() -> str:
    """For the access point's DNS. A phone that finds no internet would leave the hub for mobile data.

    `local` keeps a cable's DNS from giving their IPv6 addresses.
    """
    return "".join(f"interface-name={host},{BRIDGE}/4\nlocal=/{host}/\n" for host in probes.HOSTS)


def install_services(tree: Path) -> None:
    for link in [*tree.glob(f"{_UNITS}/*.wants/*"), *tree.glob("etc/rc?.d/S*")]:
        if link.name not in _KEPT:
            link.unlink()
    for name in _MASKED:
        _link(tree / _UNITS / name, to="/dev/null")
    for source in _files(SYSTEMD):
        place = _SYSTEMD_PLACES[str(source.parent.relative_to(SYSTEMD))]
        _install(source.read_bytes(), tree / place / source.name)
        for line in source.read_text(encoding="utf-8").splitlines():
            if line.startswith("WantedBy="):
                wants = tree / _UNITS / f"{line.partition('=')[2]}.wants"
                _link(wants / source.name, to=f"/{_UNITS}/{source.name}")


def forget_identity(tree: Path) -> None:
    """No two cards may share any of this, so each makes its own as it first boots."""
    for pattern in _OF_ONE_MACHINE:
        for path in tree.glob(pattern):
            path.unlink()
    _install(b"", tree / "etc/machine-id")
    _link(tree / "var/lib/dbus/machine-id", to="/etc/machine-id")
    run("find", tree / "var/log", "-type", "f", "-delete")


def _files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts)


def _install(data: bytes, path: Path) -> None:
    """A wheel or a checkout may have lost the execute bit, so a script is known by its first line."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)  # Were it a link, it would lead to the build machine's own file.
    path.write_bytes(data)
    path.chmod(0o755 if data.startswith(b"#!") else 0o644)


def _link(path: Path, *, to: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.unlink(missing_ok=True)
    path.symlink_to(to)
