import subprocess
import sys
from contextlib import closing

import pytest

from device.drivers.cpu_check import require_supported_cpu
from device.drivers.machine import PiMachine, PiSugar3, read_signal_dbm
from device.faults import Fault
from tests.support.servers import wait_for

HEADINGS = (
    "Inter-| sta-|   Quality        |   Discarded packets               | Missed | WE\n"
    " face | tus | link level noise |  nwid  crypt   frag  retry   misc | beacon | 22\n"
)
JOINED = " wlan0: 0000   53.  -57.  -256        0      0      0      3      0        0\n"


class Gauge:
    """A PiSugar 3, as `smbus2.SMBus` shows it."""

    def __init__(self, percent=80, plugged_in=False):
        self.percent, self.plugged_in, self.in_contact = percent, plugged_in, True
        self.written = []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        pass

    def read_byte_data(self, i2c_addr, register, force=None):
        if i2c_addr != 0x57 or not self.in_contact:
            raise OSError(121, "Remote I/O error")
        return {0x2A: self.percent, 0x02: 0x64 | self.plugged_in << 7}[register]

    def write_byte_data(self, i2c_addr, register, value, force=None):
        assert i2c_addr == 0x57
        self.written.append((register, value))


def levels_shown(readings):
    gauge = Gauge()
    battery = PiSugar3(lambda: gauge)
    for gauge.percent in readings:
        battery.sample()
        yield battery.percent()


def test_a_dip_under_load_is_not_an_empty_battery():
    assert list(levels_shown([0, 41, 40, 40, 2, 40])) == [None, None, 40, 40, 40, 40]


def test_the_level_follows_a_real_fall():
    assert list(levels_shown([9, 9, 9, 3, 3, 3]))[-1] == 3


def test_a_reading_of_all_ones_is_no_level():
    assert list(levels_shown([40, 40, 40, 255, 255]))[-1] == 40


def test_a_battery_that_stops_answering_is_a_fault_until_it_answers():
    gauge = Gauge(percent=70)
    battery = PiSugar3(lambda: gauge)

    def after(samples):
        for _ in range(samples):
            battery.sample()
        return battery.percent()

    assert after(3) == 70
    gauge.in_contact = False
    assert after(2) == 70
    with pytest.raises(Fault, match=r"E06 .*Remote I/O error"):
        after(1)
    gauge.in_contact = True
    assert after(1) == 70


@pytest.mark.parametrize(
    ("rows", "signal_dbm"),
    [
        (JOINED, -57),
        ("", None),
        (" wlan0: 0000    0     0     0        0      0      0      0      0        0\n", None),
        (" wlan0: 0000    0  -256  -256        0      0      0      0      0        0\n", None),
        (" wlan1: 0000    0     0     0\n" + JOINED, -57),
        (" wlan0: 0000\n", None),
    ],
)
def test_the_signal_is_read_from_the_kernels_table(tmp_path, rows, signal_dbm):
    (tmp_path / "wireless").write_text(HEADINGS + rows)
    assert read_signal_dbm(tmp_path / "wireless") == signal_dbm


def test_the_board_keeps_its_readings_fresh(tmp_path):
    gauge, wireless = Gauge(percent=55), tmp_path / "wireless"
    with closing(
        PiMachine("pisugar3", open_bus=lambda: gauge, wireless=wireless, sample_every_s=0.01)
    ) as board:
        assert wait_for(board.battery_percent) == 55
        assert (board.on_charger(), board.signal_dbm()) == (False, None)
        gauge.plugged_in = True
        wireless.write_text(HEADINGS + JOINED)
        assert wait_for(board.signal_dbm) == -57
        assert wait_for(board.on_charger)


def test_without_a_battery_the_bus_is_left_alone(tmp_path):
    opened = []
    (tmp_path / "wireless").write_text(HEADINGS + JOINED)
    with closing(
        PiMachine("none", open_bus=lambda: opened.append(1), wireless=tmp_path / "wireless")
    ) as board:
        wait_for(board.signal_dbm)
        assert (board.battery_percent(), board.on_charger(), opened) == (None, False, [])


@pytest.mark.parametrize(("battery", "requests"), [("none", []), ("pisugar3", ["battery-off"])])
def test_power_off_is_asked_of_the_system(tmp_path, monkeypatch, battery, requests):
    monkeypatch.setenv("GAZE_REQUESTS", str(tmp_path))
    gauge = Gauge()
    with closing(PiMachine(battery, open_bus=lambda: gauge)) as board:
        board.power_off()
    assert sorted(path.name for path in tmp_path.iterdir()) == [*requests, "power-off"]
    assert gauge.written == []  # The card is still mounted.


def test_the_output_is_cut_in_the_makers_order_and_no_other_bit_changes():
    gauge = Gauge(plugged_in=True)
    PiSugar3(lambda: gauge).cut_output()
    assert gauge.written == [(0x0B, 0x29), (0x09, 3), (0x02, 0xC4), (0x0B, 0x00)]


def test_a_battery_with_a_bad_contact_is_not_written_to():
    gauge = Gauge()
    gauge.read_byte_data = lambda *_: 0xFF
    with pytest.raises(Fault, match="E05"):
        PiSugar3(lambda: gauge).cut_output()
    assert gauge.written == []


@pytest.mark.parametrize("folder", [None, "missing"])
def test_a_power_off_that_nobody_hears_is_a_fault(tmp_path, monkeypatch, folder):
    monkeypatch.setenv("GAZE_REQUESTS", str(tmp_path / folder) if folder else "")
    with closing(PiMachine("none")) as board, pytest.raises(Fault, match="E05"):
        board.power_off()


def test_only_an_armv6_board_is_refused(monkeypatch):
    for machine in ("aarch64", "armv7l", "x86_64"):
        monkeypatch.setattr("platform.machine", lambda machine=machine: machine)
        require_supported_cpu()
    monkeypatch.setattr("platform.machine", lambda: "armv6l")
    with pytest.raises(Fault, match=r"E01 Wrong board\. Use a Pi Zero 2 W\."):
        require_supported_cpu()


def test_the_board_is_checked_without_a_native_library():
    code = "import sys, device.drivers.cpu_check; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], check=True, capture_output=True, text=True).stdout
    assert not {"numpy", "cv2", "msgspec", "PIL", "tflite_runtime", "ai_edge_litert"} & set(loaded.split())
