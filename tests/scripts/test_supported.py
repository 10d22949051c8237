"""A machine that Gaze cannot run on is told why, in words of its own."""

import os
import runpy
import subprocess
import sys
import tomllib
from pathlib import Path
from types import SimpleNamespace

import pytest
from packaging.specifiers import SpecifierSet

from cli.main import main
from device.infer import network

PROJECT = Path(__file__).parents[2]
obstacle = runpy.run_path(PROJECT / "scripts/supported.py")["obstacle"]

INTEL_MAC = """
import platform, sysconfig
platform.machine = lambda: "x86_64"
sysconfig.get_platform = lambda: "macosx-10.13-universal2"
"""


@pytest.mark.parametrize(
    ("version", "build", "machine", "cause"),
    [
        ((3, 15), "linux-x86_64", "x86_64", "needs Python 3.11 to 3.14, and this is 3.15"),
        ((3, 15), "win-amd64", "AMD64", "start again with: py -3.14 -m venv --clear .venv"),
        ((3, 15), "macosx-14.0-arm64", "arm64", "start again with: python3.14 -m venv --clear .venv"),
        ((3, 9), "macosx-10.9-universal2", "arm64", "this is 3.9"),
        ((3, 9), "macosx-10.9-universal2", "x86_64", "Intel Macs"),
        ((3, 13), "win32", "AMD64", "64-bit x86"),
        ((3, 13), "win-arm64", "ARM64", "64-bit x86"),
    ],
)
def test_each_obstacle_is_named(version, build, machine, cause):
    assert cause in obstacle(version, build, machine)


@pytest.mark.parametrize(
    ("build", "machine"),
    [("linux-aarch64", "aarch64"), ("win-amd64", "AMD64"), ("macosx-14.0-arm64", "arm64")],
)
def test_the_metadata_allows_the_same_pythons(build, machine):
    project = tomllib.loads((PROJECT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    for minor in range(8, 18):
        allowed = f"3.{minor}.1" in SpecifierSet(project["requires-python"])
        assert allowed == (not obstacle((3, minor), build, machine))


@pytest.mark.parametrize(
    "command",
    [
        ["bash", "-c", ". scripts/setup.sh; find_python"],
        [sys.executable, "-m", "hatchling", "metadata"],
    ],
    ids=["setup.sh", "pip's build backend"],
)
def test_an_intel_mac_is_stopped_before_anything_is_fetched(tmp_path, command):
    (tmp_path / "sitecustomize.py").write_text(INTEL_MAC, encoding="utf-8")
    environment = os.environ | {"PYTHON": sys.executable, "PYTHONPATH": str(tmp_path)}
    run = subprocess.run(command, cwd=PROJECT, env=environment, capture_output=True, text=True, check=False)
    assert (run.returncode, run.stdout) == (1, "")
    assert run.stderr.startswith("Gaze does not run on Intel Macs")


@pytest.mark.parametrize("command", ["play --headless", "host --address 127.0.0.1 --no-browser --data ."])
def test_windows_is_told_of_the_missing_runtime_at_once(monkeypatch, capsys, tmp_path, command):
    def fail(name):
        raise ImportError("DLL load failed")

    monkeypatch.setattr(network, "import_module", fail)
    monkeypatch.setattr(network, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.chdir(tmp_path)
    assert main(command.split()) == 1
    assert "Visual C++ Redistributable" in capsys.readouterr().err
