import threading
from unittest.mock import Mock

from hub.runtime import loop
from tests.support.servers import wait_for


def test_stopping_does_not_rely_on_the_wait_running_out(table, monkeypatch):
    monkeypatch.setattr(loop, "TICK_S", 3600)
    watchdog = Mock()
    running = loop.Loop(table.hub, Mock(), watchdog)
    thread = threading.Thread(target=running.run, daemon=True)
    thread.start()
    wait_for(lambda: watchdog.feed.called)
    thread.join(0.1)  # It is waiting by now.
    running.stop()
    thread.join(30)
    assert not thread.is_alive()
