import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from cli.main import build_parser
from formats.phones import PHONES_PORT
from formats.update import SLOTS
from images import appliance
from images.card.system import Card
from system.requests import Request
from tests.support.servers import program

UNITS = sorted(path.name for path in appliance.SYSTEMD.glob("gaze-*"))
# `verify` looks only for an executable of each name. The guest tests repeat it in the image itself.
ON_A_CARD = (
    *("opt/gaze/bin/gaze", "opt/gaze/bin/python", "usr/lib/gaze/make-host-key", "usr/lib/gaze/rejoin"),
    *("usr/lib/gaze/ask-for-reset", "usr/sbin/hostapd", "usr/sbin/iw", "usr/bin/test"),
    *("usr/sbin/mosquitto", "usr/sbin/nft", "usr/sbin/rfkill", "usr/sbin/sshd"),
    *("usr/bin/kill", "usr/bin/rm", "usr/bin/systemctl", "usr/bin/udevadm"),
)


@pytest.fixture
def root(tmp_path):
    shutil.copytree("/lib/systemd/system", tmp_path / "lib/systemd/system", symlinks=True)
    for name in ON_A_CARD:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch(0o755)
    appliance.install_services(tmp_path)
    return tmp_path


def analyze(*arguments):
    done = subprocess.run(
        [program("systemd-analyze"), *arguments], capture_output=True, text=True, check=False
    )
    return done.returncode, done.stdout + done.stderr


def settings_of(unit):
    return dict(
        re.findall(r"^(\w+)=(.*)", (appliance.SYSTEMD / unit).read_text(encoding="utf-8"), re.MULTILINE)
    )


def test_systemd_finds_nothing_wrong_with_the_units(root):
    verify = ("verify", "--recursive-errors=no", f"--root={root}", *UNITS)
    assert analyze(*verify) == (0, "")

    hub = root / "etc/systemd/system/gaze-hub.service"
    hub.write_text(hub.read_text(encoding="utf-8").replace("WatchdogSec", "WatchdogSecs"), encoding="utf-8")
    assert analyze(*verify)[0] == 1


@pytest.mark.parametrize("service", [f"gaze-{name}.service" for name in ("hub", "unit", "broker", "phones")])
def test_the_services_exposure_is_at_most_4(service):
    status, report = analyze("security", "--offline=true", "--threshold=40", appliance.SYSTEMD / service)
    assert status == 0, report
    assert "Overall exposure level" in report


@pytest.mark.parametrize("role", ["hub", "unit"])
def test_hub_and_unit_are_watched_and_restarted_for_ever(role):
    service = settings_of(f"gaze-{role}.service")
    assert (service["Type"], service["User"]) == ("notify", f"gaze-{role}")
    assert (service["Restart"], service["StartLimitIntervalSec"]) == ("always", "0")
    assert {"WatchdogSec", "MemoryMax"} <= set(service)
    assert service["After"] == "gaze-setup.service"
    arguments = build_parser().parse_args(shlex.split(service["ExecStart"])[1:])
    assert arguments.data == Path("/var/lib", service["StateDirectory"])


def test_every_request_is_waited_for_and_taken_away():
    answered = set()
    for path in set(appliance.SYSTEMD.glob("*.path")) - {appliance.SYSTEMD / "gaze-phones.path"}:
        request = settings_of(path.name)["PathExists"]
        assert settings_of(f"{path.stem}.service")["ExecStartPre"] == f"rm -f {request}"
        answered.add(request)
    assert answered == {f"/run/gaze/requests/{request}" for request in set(Request) - {Request.BATTERY_OFF}}
    last_step = appliance.OVERLAY / "usr/lib/systemd/system-shutdown/gaze-battery-off"
    assert f"/run/gaze/requests/{Request.BATTERY_OFF} " in last_step.read_text(encoding="utf-8")


def test_phones_may_come_and_go_at_any_rate():
    for name in ("gaze-phones", "gaze-reload-broker"):
        assert settings_of(f"{name}.path")["TriggerLimitIntervalSec"] == "0"
        assert settings_of(f"{name}.service")["StartLimitIntervalSec"] == "0"


def test_the_phones_service_runs_for_as_long_as_the_hub_keeps_its_file():
    service = settings_of("gaze-phones.service")
    arguments = build_parser().parse_args(shlex.split(service["ExecStart"])[1:])
    assert str(arguments.access) == settings_of("gaze-phones.path")["PathExists"]
    assert str(arguments.access.parent) == service["BindReadOnlyPaths"]
    assert arguments.data == Path("/var/lib", service["StateDirectory"])
    assert (arguments.port, service["Restart"]) == (PHONES_PORT, "on-failure")


def test_what_the_base_had_enabled_is_switched_off(tmp_path):
    wants = tmp_path / "etc/systemd/system/multi-user.target.wants"
    scripts = tmp_path / "etc/rc3.d"
    for link in (
        wants / "userconfig.service",
        wants / "NetworkManager.service",
        scripts / "S01resize2fs_once",
    ):
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to("/nowhere")
    appliance.install_services(tmp_path)
    assert [link.name for link in wants.iterdir() if "gaze" not in link.name] == ["NetworkManager.service"]
    assert (wants / "gaze-unit.service").is_symlink()
    assert list(scripts.iterdir()) == []


def test_the_games_services_run_the_chosen_update_if_any_and_the_updater_never_does(tmp_path):
    def mounts():
        script = (appliance.OVERLAY / "usr/lib/systemd/system-generators/gaze-update").read_text()
        script = script.replace(str(Card.data / SLOTS), str(tmp_path))
        subprocess.run(["sh", "-ec", script, "generator", tmp_path], check=True)
        return {file.parent.stem: file.read_text() for file in tmp_path.glob("*.d/*.conf")}

    assert [name for name in UNITS if "MountImages" in settings_of(name)] == []
    assert mounts() == {}
    (tmp_path / "current").symlink_to("image.raw")
    games = [f"gaze-{name}.service" for name in ("hub", "phones", "unit")]
    assert mounts() == dict.fromkeys(games, f"[Service]\nMountImages={tmp_path}/current:/opt/gaze\n")
    assert sorted(settings_of("gaze-update.service")["Before"].split()) == games
    for name in ("gaze-hub", "gaze-unit"):
        text = (appliance.SYSTEMD / f"{name}.service").read_text(encoding="utf-8")
        assert f"\nRuntimeDirectory={name}\n" in text
        assert f" GAZE_PULSE=/run/{name}/pulse.json" in text
