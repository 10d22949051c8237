"""A kit with an SSH key, as `gaze kit` makes it in this checkout or another."""

import os
import subprocess
import sys

from cli.main import main
from formats.settings.file import read_settings
from images.host import run
from tests.support.card import PROJECT


def inside(checkout):
    return {"cwd": checkout, "env": os.environ | {"PYTHONPATH": str(checkout)}}


def _gaze_kit(checkout, *options):
    subprocess.run([sys.executable, "-m", "cli", "kit", *options], check=True, **inside(checkout))


class Kit:
    def __init__(self, folder, checkout=PROJECT):
        self.key = folder / "key"
        self._folder = folder / "kit"
        run("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", self.key)
        options = ["--country", "FR", "--out", self._folder, "--ssh-key", f"{self.key}.pub"]
        _gaze_kit(checkout, *options)
        self.as_first_written = {
            file.parent.name: file.read_bytes() for file in self._folder.glob("*/*.toml")
        }

    def refresh(self):
        _gaze_kit(PROJECT, "--out", self._folder, "--refresh")

    def sign(self, unsigned):
        """The bytes of an update for this kit."""
        out = self._folder.with_name("update")
        assert (
            main(["update", "build", f"--kit={self._folder}", f"--release={unsigned}", f"--out={out}"]) == 0
        )
        return out.read_bytes()

    def __getitem__(self, card):
        return read_settings(self._folder / card / "gaze.toml")

    def text(self, card):
        return (self._folder / card / "gaze.toml").read_text(encoding="utf-8")

    @property
    def secrets(self):
        hub = self["hub"]
        return [
            hub.password,
            hub.operator_password,
            hub.wifi.password,
            *(unit.password for unit in hub.units),
        ]
