import socket

import pytest

from system.watchdog import Watchdog


def test_systemd_hears_ready_and_then_one_beat_a_second(tmp_path, monkeypatch):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        monkeypatch.chdir(tmp_path)  # A socket's path has room for about 100 bytes.
        systemd.bind("notify")
        systemd.setblocking(False)
        monkeypatch.setenv("NOTIFY_SOCKET", "notify")
        watchdog = Watchdog()
        watchdog.ready()
        for now_s in (10, 10.5, 10.99, 11):
            watchdog.feed(now_s)
        assert [systemd.recv(99) for _ in range(3)] == [b"READY=1", b"WATCHDOG=1", b"WATCHDOG=1"]
        with pytest.raises(BlockingIOError):
            systemd.recv(99)
