"""What `test_guest` runs in the guest, as root, with controllers hci0 to hci3. Each step prints a word."""

import contextlib
import functools
import http.cookiejar
import json
import logging
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path

from device.ble.central import bluez_central
from device.ble.events import Compare, Confirmed, Searching
from device.ble.pairer import Pairer, self_test
from formats.hub_key import hub_key
from formats.pairing.wire import Setback
from formats.settings import HubSettings, NetworkSettings, Wifi
from formats.settings.file import encode_settings
from hub.pairing import PairingStage
from hub.pairing.peripheral import bluez_peripheral
from system.unit_settings import UnitStore
from tests.pairing.table import Desk
from tests.support.radio import Spare
from tests.support.servers import is_listening, wait_for

PATIENCE_S = 300  # The guest is emulated, on a machine that may be busy.
NOBODY = {"user": "nobody", "group": "nogroup", "extra_groups": []}
HUB = HubSettings(
    pin="2071",
    password="the-hubs-own-secret",
    operator_password="the-operators-secret",
    network=NetworkSettings(hub_host="127.0.0.1", console_port=8080),
    wifi=Wifi(country="FR", ssid="Gaze", password="the-wifi-secret", outside=True),
)


def until(condition, what):
    return wait_for(lambda: condition() or time.sleep(0.3), PATIENCE_S, what)


def shell(command):
    return subprocess.run(command, shell=True, check=True, capture_output=True, text=True).stdout


def bluez(adapter, interface, name):
    """None while BlueZ is starting."""
    with contextlib.suppress(subprocess.CalledProcessError):
        said = shell(f"busctl get-property org.bluez /org/bluez/{adapter} org.bluez.{interface} {name}")
        return said.split()[1]


def is_silent(adapter):
    return bluez(adapter, "Adapter1", "Powered") == "false" and not is_advertising(adapter)


def is_advertising(adapter):
    return bluez(adapter, "LEAdvertisingManager1", "ActiveInstances") not in ("0", None)


def rfkill(adapter):
    return next(Path("/sys/class/bluetooth", adapter).glob("rfkill*/soft"))


def block(adapter):
    rfkill(adapter).write_text("1")


def desk_on(adapter):
    return Desk(functools.partial(bluez_peripheral, adapter_name=adapter), PATIENCE_S)


def spare_on(adapter):
    return Spare(None, radio=functools.partial(bluez_central, adapter))


class Console:
    def __init__(self):
        cookies = urllib.request.HTTPCookieProcessor(http.cookiejar.CookieJar())
        self._opener, self._csrf = urllib.request.build_opener(cookies), ""
        self._csrf = self.ask("login", password=HUB.operator_password)["csrf"]

    def ask(self, route, **form):
        headers = {"Content-Type": "application/json", "X-Gaze-CSRF": self._csrf}
        body = None if route == "status" else json.dumps(form).encode()
        request = urllib.request.Request(f"http://127.0.0.1:8080/api/{route}", body, headers)
        with self._opener.open(request, timeout=PATIENCE_S) as response:
            return json.load(response)

    @property
    def pairing(self):
        return self.ask("status")["pairing"]


@contextlib.contextmanager
def running(*command, **options):
    with subprocess.Popen(command, stdout=sys.stderr, **options) as process:
        try:
            yield process
        finally:
            process.kill()


@contextlib.contextmanager
def appliance(folder):
    """`gaze hub` on the first adapter, and its Mosquitto, both unprivileged. Yields the broker's reload."""
    shutil.chown(folder, NOBODY["user"])
    (folder / "hub.toml").write_bytes(encode_settings(HUB))
    hub = [
        sys.executable,
        "-m",
        "cli",
        "hub",
        "--settings",
        "hub.toml",
        "--data",
        "hub",
        "--broker-wait",
        "0",
    ]
    config, request = folder / "hub/broker/mosquitto.conf", folder / "reload-broker"
    with running(*hub, cwd=folder, env=os.environ | {"GAZE_REQUESTS": str(folder)}, **NOBODY) as process:
        until(lambda: process.poll() is not None or (request.exists() and is_listening(8080)), "the hub")
        assert process.poll() is None, "the hub has stopped"
        request.unlink()
        with running("/usr/sbin/mosquitto", "-c", config, **NOBODY) as broker:

            def reload_when_asked():
                until(request.exists, "the hub to ask for a reload")
                request.unlink()
                broker.send_signal(signal.SIGHUP)

            yield reload_when_asked


def spare_joins_and_is_revoked():
    """The whole of `gaze unit`, with a blank card and a blocked adapter, against the whole of `gaze hub`."""
    from device.faults import Code
    from device.hardware import Key
    from device.runtime import assembly
    from device.runtime.service import UnitService
    from device.screens import model
    from tests.device.runtime.rig import Rig

    def screen(kind):
        return (now := rig.loop and rig.loop.screen) and isinstance(now, kind) and now

    def confirm_when_the_codes_agree():
        shown, pairing = screen(model.PairCodeScreen), console.pairing
        if shown and shown.code == pairing["code"] and not shown.busy:
            if shown.confirmed:
                console.ask("pairing/confirm", code=shown.code)
            else:
                assert (store.load(), console.ask("status")["units"]) == (None, [])
                rig.press(Key.PRESS)
        return pairing["stage"] == PairingStage.PAIRED

    assembly.Pairer = functools.partial(Pairer, radio=functools.partial(bluez_central, "hci1"))
    block("hci1")
    folder, rig = Path(tempfile.mkdtemp()), Rig()
    card, data = folder / "gaze.toml", folder / "unit"
    store = UnitStore(card, data)
    with appliance(folder) as reload_when_asked, rig.running(UnitService(card, data, rig.hardware)):
        console = Console()
        until(lambda: screen(model.PairMeScreen), "Pair me")
        assert is_silent("hci0")
        console.ask("pairing/open")
        until(confirm_when_the_codes_agree, "the pairing")
        reload_when_asked()
        settings = store.load()
        assert (settings.wifi, settings.pin) == (HUB.wifi, HUB.pin)
        assert settings.hub_fingerprint == hub_key(HUB.password).fingerprint
        until(lambda: is_silent("hci0") and is_silent("hci1"), "both radios to be off")
        print("paired")

        until(lambda: log_in(settings.unit, folder).returncode == 0, "the broker to take the credential")
        until(lambda: screen(model.RoomsScreen), "the unit's first view")
        until(lambda: [unit["online"] for unit in console.ask("status")["units"]] == [True], "its heartbeat")
        print("online")

        console.ask("units/revoke", unit=settings.unit.id)
        reload_when_asked()
        until(lambda: getattr(rig.loop.screen, "code", None) is Code.REFUSED, "the unit to show the refusal")
        assert "not authorised" in log_in(settings.unit, folder).stderr
        print("locked-out")


def log_in(unit, folder):
    broker = ["-h", "127.0.0.1", "-p", "1883", "--cafile", folder / "hub/broker/certificate.pem"]
    command = ["mosquitto_sub", *broker, "-u", unit.id, "-P", unit.password, "-t", "gaze/hub", "-E"]
    return subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE_S)


def link_drops():
    with desk_on("hci0") as desk, spare_on("hci1") as spare:
        desk.window.open()
        first = spare.shows(Compare, PATIENCE_S).code
        spare.say(same=True)
        spare.shows(Confirmed, PATIENCE_S)
        handle = shell("hcitool -i hci0 con").split("handle ")[1].split()[0]
        shell(f"hcitool -i hci0 ledc {handle}")
        until(lambda: Searching(Setback.DROPPED) in spare.events, "the unit to notice")
        assert (spare.kept, desk.units) == ([], {})
        print("dropped")
        desk.pair(spare)
        assert spare.kept == list(desk.units.values())
        assert spare.events[-2].code != first
        print("paired")


def crowd():
    with desk_on("hci0") as one, desk_on("hci2") as other, spare_on("hci1") as first:
        for desk in (one, other):
            desk.window.open()
        until(lambda: is_advertising("hci0") and is_advertising("hci2"), "two hubs")
        code = first.shows(Compare, PATIENCE_S).code
        wrong, right = (one, other) if one.window.status().code == code else (other, one)
        first.say(same=False)
        until(lambda: first.events[-1] == Compare(right.window.status().code), "the other hub")
        wrong.window.close()
        print("moved-on")
        right.pair(first)
        print("paired")
        # Not sooner, since btvirt 5.82 gives a hub's two links one handle, and so breaks both.
        with spare_on("hci3") as second:
            right.window.open()
            right.pair(second)
            print("paired")
            assert (wrong.units, list(right.units.values())) == ({}, first.kept + second.kept)


def adapter_trouble():
    block("hci1")
    with desk_on("hci0") as desk:
        desk.window.open()
        until(lambda: is_advertising("hci0"), "the hub")
        # The emulator reports an advertisement once a scan, sometimes before BlueZ knows that the scan is on.
        radio = functools.partial(bluez_central, "hci1")
        until(lambda: self_test(radio=radio) == "hci1, 1 heard", "the self-test to hear the hub")
        assert is_silent("hci1")
        print("unblocked")

        block("hci0")
        until(lambda: rfkill("hci0").read_text() == "0\n" and is_advertising("hci0"), "the hub to unblock it")
        shell("systemctl kill --signal KILL bluetooth; systemctl restart bluetooth")
        until(lambda: is_advertising("hci0"), "the hub to advertise again")
        print("recovered")

    block("hci0")
    script = "from device.ble.pairer import self_test; self_test()"
    said = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, cwd="/", **NOBODY)
    assert re.search("E50 .*rfkill unblock bluetooth", said.stderr), said.stderr
    print("named")

    # With every slot taken, BlueZ turns the advertisement down as it does when the kernel refuses it.
    shell("busctl set-property org.bluez /org/bluez/hci2 org.bluez.Adapter1 Powered b true")
    slots = int(bluez("hci2", "LEAdvertisingManager1", "SupportedInstances"))
    with contextlib.ExitStack() as stack:
        *others, desk = (stack.enter_context(desk_on("hci2")) for _ in range(slots + 1))
        for other in others:
            other.window.open()
        until(lambda: bluez("hci2", "LEAdvertisingManager1", "SupportedInstances") == "0", "a full adapter")
        desk.window.open()
        note = str(desk.shows(PairingStage.UNAVAILABLE).note)
        assert re.search("cannot advertise.*gaze.toml", note), note
        print("cannot-advertise")


if __name__ == "__main__":
    logging.basicConfig(level=logging.INFO, format="%(relativeCreated)7d %(name)s: %(message)s")
    globals()[sys.argv[1]]()
