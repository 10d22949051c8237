"""The parts of `gaze image build` that need neither root nor an emulator."""

import functools
import hashlib
import http.server
import re
import subprocess
import sys
import threading
from pathlib import Path

import grimp
import pytest

from images import base, boot_files, cache, libraries, packages
from images.card import check
from images.host import BuildError

PROJECT = Path(__file__).parents[2]
PIS_OWN = "console=tty1 root=PARTUUID=0a0b0c0d-02 rootfstype=ext4 fsck.repair=yes rootwait"


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


@pytest.fixture
def served(tmp_path):
    (tmp_path / "os.img.xz").write_bytes(b"an image")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}/os.img.xz"
        server.shutdown()


def test_the_base_is_fetched_once_and_only_with_its_checksum(served, tmp_path):
    with pytest.raises(BuildError, match="pinned SHA-256"):
        base.fetch(base.Download(served, "0" * 64))
    assert list(cache.cache_folder().iterdir()) == []

    pinned = base.Download(served, hashlib.sha256(b"an image").hexdigest())
    assert base.fetch(pinned).read_bytes() == b"an image"
    (tmp_path / "os.img.xz").unlink()
    assert base.fetch(pinned).read_bytes() == b"an image"
    with pytest.raises(BuildError, match=r"404.*--base"):
        base.fetch(pinned._replace(sha256="1" * 64))


def test_two_builds_do_not_share_the_cache():
    with cache.sole_build(), pytest.raises(BuildError, match="Another build"), cache.sole_build():
        pass


@pytest.mark.parametrize(
    ("marks", "release", "answer"),
    [
        (["etc/rpi-issue", "usr/lib/aarch64-linux-gnu/libc.so.6"], "trixie", None),
        (["etc/rpi-issue", "usr/lib/aarch64-linux-gnu/libc.so.6"], "bullseye", "its release is bullseye"),
        (["etc/rpi-issue", "usr/lib/arm-linux-gnueabihf/libc.so.6"], "bookworm", "32-bit"),
        (["usr/lib/aarch64-linux-gnu/libc.so.6"], "bookworm", "not Raspberry Pi OS"),
    ],
)
def test_only_a_base_that_gaze_can_run_on_is_taken(tmp_path, marks, release, answer):
    for name in [*marks, "usr/lib/os-release"]:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"ID=debian\nVERSION_CODENAME={release}\n", encoding="utf-8")
    if answer:
        with pytest.raises(BuildError, match=answer):
            base.identify(tmp_path)
    else:
        system = base.identify(tmp_path)
        assert (system.python, system.is_stand_in) == ("3.13", False)
        assert {"ai_edge_litert.interpreter", "picamera2"} <= set(libraries.modules(system))


@pytest.mark.parametrize("first_boot", ["init=/usr/lib/raspberrypi-sys-mods/firstboot", "resize"])
def test_the_bases_own_first_boot_never_runs(first_boot):
    line = boot_files.cmdline(f"{PIS_OWN} {first_boot}\r\n")
    assert line.startswith(f"{PIS_OWN} ro init=/usr/lib/gaze/init ")
    assert line.count("\n") == 1
    # Raspberry Pi's initramfs looks for these anywhere in the line.
    assert not re.search("firstboot|resize", line)


def test_spi_is_switched_on_for_every_model():
    assert boot_files.config("[cm4]\notg_mode=1").partition("[all]")[2].count("\ndtparam=spi=on\n") == 1


@pytest.mark.parametrize(
    "stale",
    [
        packages.Package("libcamera-ipa", "0.5.0+rpt20250429-1", "libcamera", "0.5.0+rpt20250429-1"),
        packages.Package("libcamera0.4", "0.4.0+rpt20250213-1", "libcamera", "0.4.0+rpt20250213-1"),
        packages.Package("rpicam-apps-lite", "1.7.0-1", "rpicam-apps", "1.7.0-1"),
    ],
)
def test_a_camera_stack_of_mixed_versions_fails_the_build(stale):
    whole = [
        packages.Package("libcamera0.5", "0.5.2-1", "libcamera", "0.5.2-1"),
        packages.Package("python3-libcamera", "0.5.2-1+b1", "libcamera", "0.5.2-1"),
        packages.Package("librpicam-app1", "1.9.0-1", "rpicam-apps", "1.9.0-1"),
    ]
    packages.require_one_camera_stack(whole)
    with pytest.raises(BuildError, match=re.escape(f"{stale.name} {stale.version}")):
        packages.require_one_camera_stack([*whole, stale])


def test_a_card_gets_the_versions_that_the_tests_ran_on():
    def version_by_name(lines):
        pins = (
            line.partition(";")[0].lower().replace("_", "-").split("==") for line in lines if "==" in line
        )
        return dict(pins)

    tested = version_by_name((PROJECT / "constraints.txt").read_text(encoding="utf-8").splitlines())
    on_card = version_by_name([*libraries.WHEELS, *sum(libraries.RUNTIME_WHEELS.values(), ())])
    assert {name: tested.get(name) for name in on_card} == on_card
    assert not {"numpy", "pillow-heif", "reportlab"} & set(on_card)


def test_a_card_has_whatever_hub_and_unit_import_however_late():
    graph = grimp.build_graph(
        "bench",
        "device",
        "formats",
        "hub",
        "images",
        "phones",
        "system",
        "web",
        include_external_packages=True,
        cache_dir=None,
    )
    ours = {module for module in graph.modules if check.is_on_card(module)}
    imported = {name for module in ours for name in graph.find_modules_directly_imported_by(module)} - ours
    provided = (*libraries.MODULES, *libraries.PI_MODULES, *libraries.RUNTIME_MODULES.values())
    assert imported - sys.stdlib_module_names <= {name.partition(".")[0] for name in provided}


def test_the_command_line_starts_with_only_what_a_card_has():
    code = "import sys, cli.main; cli.main.build_parser(); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=PROJECT, text=True).split()
    ours = [name for name in loaded if (PROJECT / name.partition(".")[0] / "__init__.py").exists()]
    assert [name for name in ours if not check.is_on_card(name)] == []


def test_the_import_check_names_a_module_that_fails(tmp_path, monkeypatch):
    (tmp_path / "hub_sample").mkdir()
    for name, text in {"__init__": "", "good": "", "bad": "import a_missing_library"}.items():
        (tmp_path / f"hub_sample/{name}.py").write_text(text, encoding="utf-8")
    monkeypatch.syspath_prepend(tmp_path)
    assert list(check.import_faults(["hub_sample"])) == [
        "hub_sample.bad: ModuleNotFoundError: No module named 'a_missing_library'"
    ]
