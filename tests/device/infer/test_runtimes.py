"""The same verdicts from a card's wheels on an emulated Cortex-A53, and from LiteRT on Python 3.13.

Each system is Debian's own Python and NumPy, merely unpacked. The emulator is Trixie's, since LiteRT crashes
under Bookworm's QEMU 7.2.
"""

import json
import platform
import subprocess
from pathlib import Path

import numpy as np
import pytest

from bench.renders.trials import BAD_KINDS, GOOD_KINDS, Trials
from device.infer.judgement import LINE_DEG
from formats.game import Strictness
from images.libraries import RUNTIME_WHEELS, WHEELS, pip_install
from images.standin import debian_mirror
from studio.scene import UNIT_HFOV_DEG
from tests.device.infer import judge_sample
from tests.support.servers import program

pytestmark = [pytest.mark.guest, pytest.mark.timeout(3600)]

PROJECT = Path(__file__).parents[3]
NEAR_THE_LINE_DEG = 0.5
PYTHONS = {"bookworm": "3.11", "trixie": "3.13"}
ARCHITECTURES = {"aarch64": "arm64", "x86_64": "amd64"}


def unpack(tree, release, machine, packages):
    options = (
        "--variant=extract",
        "--skip=check/qemu",
        f"--arch={ARCHITECTURES[machine]}",
        f"--include={packages}",
    )
    subprocess.run([program("mmdebstrap"), "--quiet", *options, release, tree, debian_mirror()], check=True)


def install_wheels(folder, release, machine):
    needed = [wheel for wheel in WHEELS if wheel.startswith(("msgspec", "opencv", "pillow"))]
    pip = pip_install(folder, PYTHONS[release], machine)
    subprocess.run([*pip, *needed, *RUNTIME_WHEELS[release]], check=True)


@pytest.fixture(scope="module")
def emulator(tmp_path_factory):
    tree = tmp_path_factory.mktemp("qemu")
    unpack(tree, "trixie", platform.machine(), "qemu-user")
    return tree / "usr/bin/qemu-aarch64"


@pytest.fixture(scope="module")
def sample(pack, tmp_path_factory):
    trials, path = Trials(pack, seed=3), tmp_path_factory.mktemp("sample") / "shots.npz"
    targets = {target.difficulty: target.id for target in pack.targets.values()}.values()
    shots = [trials.sample(target, kind) for target in targets for kind in GOOD_KINDS + BAD_KINDS]
    pixels = [shot.frame.pixels for shot in shots]
    np.savez(path, pixels=pixels, targets=[shot.target_id for shot in shots], hfov_deg=UNIT_HFOV_DEG)
    return path


@pytest.mark.parametrize(
    ("release", "machine", "runtime"),
    [
        ("bookworm", "aarch64", "tflite_runtime"),
        ("trixie", "aarch64", "ai_edge_litert"),
        ("trixie", "x86_64", "ai_edge_litert"),
    ],
)
def test_another_system_gives_the_same_verdicts(release, machine, runtime, sample, emulator, tmp_path):
    tree, wheels = tmp_path / "root", tmp_path / "wheels"
    unpack(tree, release, machine, "libstdc++6,python3,python3-numpy")
    install_wheels(wheels, release, machine)
    libraries = [
        tree / base / f"{machine}-linux-gnu" / part
        for base in ("lib", "usr/lib")
        for part in ("", "blas", "lapack")
    ]
    loader = next(path for folder in libraries for path in folder.glob("ld-linux-*"))
    python = [
        loader,
        "--library-path",
        ":".join(map(str, libraries)),
        tree / f"usr/bin/python{PYTHONS[release]}",
    ]
    if machine == "aarch64":
        python = [emulator, "-cpu", "cortex-a53", *python]
    environment = {
        "PYTHONHOME": f"{tree}/usr",
        "PYTHONPATH": f"{PROJECT}:{wheels}",
        "PYTHONDONTWRITEBYTECODE": "1",
    }
    run = subprocess.run(
        [*python, judge_sample.__file__, sample], env=environment, stdout=subprocess.PIPE, check=True
    )

    theirs, ours = json.loads(run.stdout), judge_sample.judge_sample(sample)
    assert theirs["system"].startswith(f"{machine} Python {PYTHONS[release]} {runtime}")
    line_deg, differences_deg = LINE_DEG[Strictness.NORMAL], []
    for (accepted, angle_deg), (also_accepted, their_angle_deg) in zip(
        ours["verdicts"], theirs["verdicts"], strict=True
    ):
        if angle_deg is None or abs(angle_deg - line_deg) > NEAR_THE_LINE_DEG:
            assert accepted == also_accepted
        if accepted:
            differences_deg.append(abs(angle_deg - their_angle_deg))
    print(f"{theirs['system']}: accepted angles within {max(differences_deg):.3f} deg")
    assert len(differences_deg) >= 20
    assert max(differences_deg) < NEAR_THE_LINE_DEG
