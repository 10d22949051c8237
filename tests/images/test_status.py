"""The status file and the log, on a card whose system says what a real one does."""

import json

import pytest

from formats.settings.file import encode_settings
from images.card import logs, radio, setup, status, system
from system.unit_settings import UnitStore
from system.watchdog import WELL
from system.wifi import WifiFault, WifiState, read_wifi
from tests.images.test_card import AT_A_VENUE, HUB, UNIT, flags, insert
from tests.images.update.cards import Update
from tests.images.update.test_slots import Offering, updated

WRONG_KEY = (
    'wlan0: CTRL-EVENT-SSID-TEMP-DISABLED id=0 ssid="Gaze" auth_failures=1 duration=10 reason=WRONG_KEY\n'
)
CONNECTED = "wlan0: CTRL-EVENT-CONNECTED - Connection to 02:00:00:00:01:00 completed [id=0 id_str=]\n"
REJECTED = "wlan0: CTRL-EVENT-ASSOC-REJECT bssid=02:00:00:00:01:00 status_code=17\n"
NO_LEASE = (
    "device (wlan0): state change: ip-config -> failed (reason 'ip-config-unavailable', sys-iface-state:\n"
)


class System:
    """Healthy, until a test says otherwise. `passes` lets gaze-status look at it for a while."""

    def __init__(self, card):
        self.card, self.now_s, self.writes = card, 0.0, 0
        self.down, self.unit_shows, self.stations = set(), WELL, 0
        self.addressed, self.in_range = True, []
        self.journal = {"wpa_supplicant": "", "NetworkManager": "", "gaze-*": ""}
        self.link = card.sys / "class/net/wlan0/operstate"
        self.link.parent.mkdir(parents=True)
        self.link.write_text("up\n")

    def __call__(self, program, *words):
        match program, words:
            case "systemctl", (_, _, *services):
                return "\n".join(map(self._shown, services))
            case "journalctl", (first, *_):
                return self.journal.get(first.removeprefix("--unit="), "".join(self.journal.values()))
            case "nmcli", _:
                return "".join(f"{name.encode().hex().upper()}\n" for name in self.in_range)
            case "ip", _:
                return json.dumps([{"ifname": "wlan0"}] * self.addressed)
            case "iw", _:
                return "Station 02:00:00:00:01:00 (on wlan0)\n\tsignal: -30 dBm\n" * self.stations
            case "mount", (_, mode, _):
                self.writes += mode == "remount,rw"
        return ""

    def _shown(self, service):
        state = "activating" if service in self.down else "active"
        return f"StatusText={self.unit_shows * (service == 'gaze-unit')}\nActiveState={state}\n"

    def boots(self, settings=None):
        if settings:
            insert(self.card, settings)
        (self.card.run / "log-begun").unlink(missing_ok=True)
        self.reporter = status.Reporter(self.card, self.now_s)
        return self.passes(0)

    def passes(self, seconds):
        for _ in range(3):
            self.now_s += seconds / 3
            self.reporter.look(self.now_s)
        return self.read("gaze-status.txt")

    def read(self, name):
        return (self.card.boot / name).read_text(encoding="utf-8") if (self.card.boot / name).exists() else ""


@pytest.fixture
def pi(card, monkeypatch):
    pi = System(card)
    for module in (logs, radio, status, system):
        monkeypatch.setattr(module, "call", pi)
    monkeypatch.setenv("GAZE_WIFI", str(card.run / "wifi.json"))
    return pi


@pytest.mark.parametrize("settings", [UNIT, AT_A_VENUE], ids=["unit", "hub"])
@pytest.mark.parametrize(
    ("link", "in_range", "supplicant", "manager", "trouble", "words"),
    [
        ("down", False, WRONG_KEY, "", WifiFault.NO_NETWORK, "No Wi-Fi network named"),
        ("down", True, CONNECTED, "", WifiFault.NO_NETWORK, "No Wi-Fi network named"),
        (
            "dormant",
            True,
            CONNECTED + WRONG_KEY,
            NO_LEASE,
            WifiFault.WRONG_PASSWORD,
            "refuses the password",
        ),
        ("down", True, WRONG_KEY + REJECTED, "", WifiFault.NOT_LET_IN, "may be full"),
        ("up", True, WRONG_KEY + CONNECTED, "", WifiFault.NO_ADDRESS, "gives no address"),
        ("down", True, CONNECTED, NO_LEASE, WifiFault.NO_ADDRESS, "gives no address"),
        (None, False, "", "", WifiFault.NO_RADIO, "no Wi-Fi radio"),
    ],
)
def test_each_way_not_to_join_is_told_apart(
    pi, settings, link, in_range, supplicant, manager, trouble, words
):
    pi.link.write_text(link) if link else pi.link.unlink()
    pi.addressed, pi.in_range = False, ["Café", *[settings.wifi.ssid] * in_range]
    pi.journal |= {"wpa_supplicant": supplicant, "NetworkManager": manager}
    pi.boots(settings)
    assert read_wifi() == WifiState(trouble)
    (problem,) = pi.passes(120).split("PROBLEM: ")[1:]
    assert words in problem
    assert settings.wifi.ssid in problem


def test_a_problem_is_written_once_it_has_lasted_and_taken_off_when_it_goes(pi):
    assert "no problem" in pi.boots(UNIT)
    pi.unit_shows = "E31 No hub. Restart the hub."
    assert "no problem" in pi.passes(60)
    assert pi.passes(60).endswith("PROBLEM: The unit shows E31 No hub. Restart the hub.\n")
    pi.passes(8 * 3600)
    pi.unit_shows = WELL
    assert "no problem" in pi.passes(10)
    assert pi.writes == 3


def test_a_unit_that_is_paired_is_judged_by_its_new_network(pi, card):
    pi.link.write_text("down")
    assert "no problem" in pi.boots()
    UnitStore(card.boot / "gaze.toml", card.data / "unit").pair(UNIT)
    assert UNIT.wifi.ssid in pi.passes(120)


def test_the_status_names_each_service_that_will_not_start(pi, card):
    pi.down = {"gaze-broker", "gaze-access-point", "gaze-phones"}
    pi.boots(HUB)
    assert [problem.split()[0] for problem in pi.passes(120).split("PROBLEM: ")[1:]] == [
        "gaze-broker",
        "gaze-access-point",
    ]
    (card.data / "hub/phones").mkdir(parents=True)
    (card.data / "hub/phones/access.json").touch()
    assert "gaze-phones is not running" in pi.passes(120)


def test_a_hub_with_a_mistake_stays_off_and_names_the_line_once(pi, card):
    text = encode_settings(HUB).replace(b"channel = 11", b"chanel = 11")
    (card.boot / "gaze.toml").write_bytes(text)
    setup.prepare(card)
    assert flags(card) == {"hub-card"}
    line = text.splitlines().index(b"chanel = 11") + 1
    assert pi.boots().endswith(f"hub\n\nPROBLEM: gaze.toml, line {line}: this should probably be channel.\n")
    pi.passes(3600)
    assert pi.writes == 1


def test_a_hub_that_could_save_nothing_stays_off_and_says_so(pi, card):
    (card.data / "damaged").touch()
    assert "damaged beyond repair" in pi.boots(HUB)
    setup.prepare(card)
    assert flags(card) == {"hub-card"}


@pytest.mark.parametrize("settings", [HUB, UNIT], ids=["hub", "unit"])
def test_the_log_has_no_secret(pi, settings):
    own = [settings.unit.password] if settings is UNIT else [HUB.password, HUB.operator_password]
    secrets = [*own, settings.wifi.password, settings.pin]
    pi.journal["gaze-*"] = "".join(f"[{settings.pin}.25] it said '{secret}'.\n" for secret in secrets)
    pi.boots(settings)
    assert pi.read("gaze-log.txt") == f"[{settings.pin}.25] it said '[secret]'.\n" * len(secrets)


def test_the_log_follows_warnings_and_outlives_one_restart(pi):
    pi.boots(UNIT)
    pi.journal["gaze-*"] = "INFO all is well\n"
    pi.passes(3600)
    assert pi.writes == 1
    pi.journal["gaze-*"] += "ERROR E13 Camera stopped\n"
    pi.passes(3600)
    assert pi.writes == 2

    pi.journal["gaze-*"] = "A new start\n"
    pi.boots()
    pi.reporter.save()
    assert pi.read("gaze-log.txt") == "A new start\n"
    assert pi.read("gaze-log-earlier.txt").endswith("E13 Camera stopped\n")


@pytest.mark.parametrize(("board", "capacity"), [("4-model-b", 19), ("model-zero-2-w", 7)])
def test_the_access_point_holds_what_its_boards_firmware_does(pi, card, board, capacity):
    (card.firmware / "brcm").mkdir(parents=True)
    link = card.firmware / "brcm/brcmfmac43455-sdio.raspberrypi,4-model-b.bin"
    link.symlink_to("../cypress/cyfmac43455-sdio-minimal.bin")
    (card.sys / "firmware/devicetree/base").mkdir(parents=True)
    (card.sys / "firmware/devicetree/base/compatible").write_text(f"raspberrypi,{board}\0brcm,bcm2711\0")
    pi.stations = 6
    pi.boots(HUB)
    assert read_wifi() == WifiState(None, 6, capacity)


def test_a_file_whose_code_page_was_guessed_is_named(pi):
    (pi.card.boot / "gaze.toml").write_bytes(b"# Caf\xe9\n" + encode_settings(UNIT).decode().encode("cp1252"))
    assert "WARNING: gaze.toml is not Unicode, and was read as Windows-1252." in pi.boots()


def test_the_status_names_the_good_version_and_one_that_was_dropped(pi):
    pi.boots(UNIT)
    card = updated(pi.card.data, Update("2.1.0"))
    assert pi.passes(10).startswith("Gaze 2.1.0, unit")
    card.line = Offering(Update("2.2.0", "crash"))
    card.passes()
    assert "Gaze 2.1.0" in (said := pi.passes(10))
    assert "WARNING: Version 2.2.0 crashed or hung, and was dropped" in said
