"""What the build makes, and what it leaves behind when it cannot."""

import hashlib
import json
import lzma
import os
import re
import shutil
import subprocess
from pathlib import Path

import pypdfium2
import pytest

from cli.main import main
from images import appliance, base, disk, libraries, standin
from images.host import BuildError, run, run_inside, run_isolated
from system.pack_store import default_pack_hash
from tests.support.card import Card

pytestmark = [pytest.mark.guest, pytest.mark.timeout(3600)]


def test_the_image_comes_with_all_that_a_technician_needs(release, image):
    (packed,) = release.glob("*.img.xz")
    assert "DO-NOT-FLASH" in packed.name
    subprocess.run(["sha256sum", "--check", "--quiet", f"{packed.name}.sha256"], cwd=release, check=True)

    (entry,) = json.loads(next(release.glob("*.rpi-imager-manifest")).read_bytes())["os_list"]
    with image.open("rb") as file:
        assert entry["extract_sha256"] == hashlib.file_digest(file, "sha256").hexdigest()
    assert (entry["extract_size"], entry["image_download_size"]) == (
        image.stat().st_size,
        packed.stat().st_size,
    )
    assert entry["url"] == packed.as_uri()

    packages = next(release.glob("*.packages.txt")).read_text(encoding="utf-8")
    for line in ("deb mosquitto 2.0.", "deb python3-numpy 1:1.24.", "wheel tflite_runtime 2.14.0"):
        assert f"\n{line}" in packages
    assert "wheel numpy" not in packages
    assert "\ndeb bluez 5.66-" in packages

    for paper in ("a4", "letter"):
        page = pypdfium2.PdfDocument(release / f"board-{paper}.pdf")[0]
        assert default_pack_hash()[:8] in page.get_textpage().get_text_range()


def test_the_image_has_every_update_but_the_kernels(image, tmp_path):
    tree = tmp_path / "root"
    disk.copy_root(image, disk.read_table(image).root, tree)
    run_inside(tree, "apt-get", "update", network=True)
    # A newer kernel would bring AppArmor, which it recommends.
    options = ("--simulate", "--ignore-hold", "--no-install-recommends")
    waiting = run_inside(tree, "apt-get", *options, "full-upgrade")
    assert [name for name in re.findall(r"^Inst (\S+)", waiting, re.MULTILINE) if "linux-" not in name] == []
    (kernel,) = (tree / "boot").glob("vmlinuz-*")
    assert kernel.read_bytes() == Card(image, tmp_path).read_from_boot("kernel8.img")


def test_the_image_holds_nothing_that_two_cards_must_not_share(image, tmp_path):
    card = Card(image, tmp_path)
    root, data = card.layout.root, card.layout.data
    assert re.search(r"Group: .* Size: 0\n", card.debugfs(root, "stat /etc/machine-id"))
    ssh_files = card.debugfs(root, "ls /etc/ssh")
    assert "gaze_sshd_config" in ssh_files
    assert "ssh_host" not in ssh_files
    accounts = card.debugfs(root, "cat /etc/shadow").splitlines()[1:]
    assert {account.split(":")[1].strip("!*") for account in accounts} == {""}
    assert [line.split("/")[5] for line in card.debugfs(data, "ls -p").split()[3:]] == [
        ".",
        "..",
        "lost+found",
    ]


def test_an_image_build_that_fails_says_why_and_leaves_nothing(tmp_path, monkeypatch, capsys):
    """The base is mounted and copied before it turns out to be some other system."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    other, tree = tmp_path / "other.img", tmp_path / "tree"
    tree.mkdir()
    layout = disk.Layout("01020304", disk.Extent(disk.MIB, disk.MIB), disk.Extent(2 * disk.MIB, 8 * disk.MIB))
    disk.write_table(other, layout)
    disk.make_root(other, layout.root, tree)
    whole = other.read_bytes()
    bases = {
        "it is not Raspberry Pi OS": lzma.compress(whole),
        "ended before the end": lzma.compress(whole)[:-99],
        "it is cut short": whole[: 4 * disk.MIB],
        "it has no partition table": b"<html>Not found</html>" * 99,
    }
    for cause, content in bases.items():
        other.write_bytes(content)
        assert main(["image", "build", "--base", str(other), "--out", str(tmp_path / "out")]) == 1
        assert cause in capsys.readouterr().err
        assert_nothing_is_mounted_under(tmp_path)
        assert [path.name for path in (tmp_path / "cache/gaze/image").iterdir()] == ["lock"]
        assert list((tmp_path / "out").iterdir()) == []


def test_a_trixie_image_gets_litert_and_imports_everything(tmp_path):
    """On Trixie's Python and NumPy, merely unpacked, which takes seconds. It is not booted."""
    tree, system = tmp_path / "root", base.System("trixie", is_stand_in=True)
    packages = "--include=coreutils,libstdc++6,python3,python3-numpy,python3-spidev"
    unpack = ["mmdebstrap", "--variant=extract", "--arch=arm64", "--skip=check/qemu", packages, "trixie"]
    run_isolated([*unpack, tree, standin.debian_mirror()], network=True)
    for folder in ("proc", "run", "tmp", "dev"):
        (tree / folder).mkdir(exist_ok=True)
    # What the packages' own scripts would have linked.
    (tree / "lib").symlink_to("usr/lib")
    for name in ("blas", "lapack"):
        (tree / f"usr/lib/aarch64-linux-gnu/lib{name}.so.3").symlink_to(f"{name}/lib{name}.so.3")

    libraries.install_wheels(tree, system)
    appliance.install_gaze(tree, system)
    appliance.check_imports(tree, system)
    versions = "import sys, numpy, ai_edge_litert; print(sys.version_info.minor, numpy.__version__[0])"
    assert run_inside(tree, "/opt/gaze/bin/python", "-c", versions).split() == ["13", "2"]

    shutil.rmtree(tree / libraries.site_packages(system) / "bleak")
    with pytest.raises(BuildError, match=r"Importing in the image failed: .*No module named 'bleak'"):
        appliance.check_imports(tree, system)
    assert_nothing_is_mounted_under(tmp_path)


def assert_nothing_is_mounted_under(folder):
    assert os.fspath(folder) not in Path("/proc/self/mounts").read_text(encoding="utf-8")
    assert os.fspath(folder) not in run("losetup", "--list")
