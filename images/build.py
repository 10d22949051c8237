"""`gaze image build`, from the base to the files that a technician is given."""

import contextlib
import os
import shutil
from collections.abc import Callable, Iterator
from importlib.util import find_spec
from pathlib import Path

from images import appliance, base, boot_files, disk, libraries, packages, release
from images.cache import cached, scratch, sole_build
from images.card.system import STATUS_FILE
from images.host import BuildError, check_host, run
from images.notices import third_party_notices

Say = Callable[[str], None]

_NEVER_STARTED = b"This card has not been started yet. Copy its gaze.toml next to this file.\r\n"


def build_image(
    out: Path, *, base_file: Path | None, stand_in: bool, url: str | None, say: Say
) -> list[Path]:
    """Nothing appears in `out` until all of it is ready."""
    if stand_in and not find_spec("images.standin"):
        raise BuildError("--stand-in is for Gaze's own tests. Run it from a checkout of the source.")
    check_host(stand_in=stand_in)
    try:
        out.mkdir(parents=True, exist_ok=True)
        with _usual_permissions(), sole_build(), scratch("build") as work:
            if stand_in:
                from images.standin import stand_in_base

                say("Making the Debian stand-in (about 10 minutes, the first time)")
                base_file = stand_in_base()
            elif base_file is None:
                say(f"Fetching {base.OFFICIAL.url}")
                base_file = base.fetch(base.OFFICIAL)
            card = assemble(base_file, work, say)
            say("Compressing the image and drawing the board")
            return release.publish(card, out, url or out.resolve().as_uri())
    except OSError as error:
        raise BuildError(f"The build stopped at {error.filename or out}: {error.strerror}.") from error


def assemble(base_file: Path, work: Path, say: Say) -> release.CardImage:
    say("Installing the libraries (some minutes, the first time)")
    prepared = _with_libraries(base_file)
    tree, image = work / "root", work / "card.img"
    run("cp", "-a", "--reflink=auto", prepared / "root", tree)
    run("cp", "--sparse=always", prepared / "head.img", image)
    system, layout = base.identify(tree), disk.read_table(image)

    say("Installing Gaze, and importing all of it there")
    appliance.install_gaze(tree, system)
    appliance.check_imports(tree, system)
    contents = libraries.package_list(tree, system)
    notices = third_party_notices(tree, libraries.site_packages(system))
    packages.choose_wifi_firmware(tree)
    appliance.configure(tree, layout)

    say("Writing the partitions")
    _write_partitions(image, layout, tree)
    disk.make_squashfs(slot := work / "slot.raw", tree / libraries.ENVIRONMENT)
    shutil.rmtree(tree)
    return release.CardImage(image, system, contents, notices, slot)


def _with_libraries(base_file: Path) -> Path:
    """The slow half of the work, which Gaze's own code has no part in."""

    def add_packages(folder: Path) -> None:
        base.unpack(base_file, head=folder / "head.img", tree=folder / "root")
        packages.install(folder / "root", base.identify(folder / "root"))

    def add_wheels(folder: Path) -> None:
        run("cp", "-a", "--reflink=auto", f"{cached('packages', debs, add_packages)}/.", folder)
        libraries.install_wheels(folder / "root", base.identify(folder / "root"))

    debs = (base.digest(base_file), packages.PACKAGES, packages.PI_PACKAGES, packages.HELD, packages.BLUEZ)
    return cached("libraries", (debs, libraries.WHEELS, libraries.RUNTIME_WHEELS), add_wheels)


def _write_partitions(image: Path, layout: disk.Layout, tree: Path) -> None:
    root = disk.Extent(layout.root.start, disk.room_for(tree))
    data = disk.Extent(root.end, disk.DATA_BYTES)
    disk.write_table(image, layout._replace(root=root, data=data))
    disk.make_root(image, root, tree)
    disk.make_data(image, data)
    for name, edit in (("cmdline.txt", boot_files.cmdline), ("config.txt", boot_files.config)):
        original = disk.read_boot_file(image, layout.boot, name).decode()
        disk.write_boot_file(image, layout.boot, name, edit(original).encode())
    disk.write_boot_file(image, layout.boot, STATUS_FILE, _NEVER_STARTED)


@contextlib.contextmanager
def _usual_permissions() -> Iterator[None]:
    """Under a stricter umask, the services' users could not read what the build installs."""
    before = os.umask(0o022)
    try:
        yield
    finally:
        os.umask(before)
