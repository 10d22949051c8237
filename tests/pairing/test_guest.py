"""Real bleak, dbus-fast and BlueZ on virtual controllers. Each test runs one of `stories` in the guest."""

import shutil

import pytest

from images.packages import BLUEZ
from tests.support import guest_build
from tests.support.guest import Guest

pytestmark = [pytest.mark.guest, pytest.mark.timeout(2400)]

# Four controllers that hear each other, with the image's BlueZ and its settings.
CONTROLLERS = r"""
cp /mnt/gaze/images/overlay/etc/bluetooth/main.conf /etc/bluetooth/
systemctl stop bluetooth
install bluetoothd /usr/libexec/bluetooth/
modprobe hci_vhci
# A virtual link has no delay, and bluetoothd misses the connection unless it runs before the emulator does.
mkdir -p /etc/systemd/system/bluetooth.service.d
printf '[Service]\nCPUSchedulingPolicy=fifo\nCPUSchedulingPriority=10\nRestrictRealtime=no\n' \
    >/etc/systemd/system/bluetooth.service.d/first.conf
systemctl daemon-reload
systemctl restart bluetooth
# On a busy machine the emulator can answer a new controller too late for the kernel.
until [ "$(busctl tree org.bluez --list | grep -c 'hci[0-3]$')" = 4 ]; do
    systemctl stop controllers || true
    systemd-run --collect --unit controllers btvirt -L -l4
    sleep 8
done
"""


@pytest.fixture(scope="module")
def guest(tmp_path_factory):
    with Guest(tmp_path_factory.mktemp("guest")) as guest:
        shutil.copy(guest_build.cards_bluetoothd(), guest.share)
        guest.run(CONTROLLERS)
        yield guest


def tell(guest, story):
    return guest.run(f"rfkill unblock bluetooth; python3 -m tests.pairing.stories {story}", timeout_s=1200)


def test_the_cards_bluez_advertises_every_100_to_150_ms(guest):
    assert (
        guest.run("/proc/$(systemctl show -P MainPID bluetooth)/exe --version").strip() == BLUEZ["bookworm"]
    )
    # The kernel's figures for an advertisement that names none, in steps of 0.625 ms.
    steps = guest.run("cat /sys/kernel/debug/bluetooth/hci0/adv_{min,max}_interval").split()
    assert [int(step) * 0.625 for step in steps] == [100, 150]


def test_pairing_in_the_console_lets_a_unit_into_mosquitto_and_revoking_locks_it_out(guest):
    assert tell(guest, "spare_joins_and_is_revoked").split() == ["paired", "online", "locked-out"]


def test_pairing_starts_again_when_the_link_drops(guest):
    assert tell(guest, "link_drops").split() == ["dropped", "paired"]


def test_pairing_with_two_hubs_and_two_units_in_range(guest):
    assert tell(guest, "crowd").split() == ["moved-on", "paired", "paired"]
    # The kernel's complaint about enhanced ATT, with which a first connection to each hub stalled.
    assert "Wrong link type" not in guest.run("dmesg")


def test_pairing_with_a_blocked_or_failing_adapter(guest):
    assert tell(guest, "adapter_trouble").split() == ["unblocked", "recovered", "named", "cannot-advertise"]
