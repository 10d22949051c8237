import threading

from device.core.events import Locate
from device.runtime.lookout_thread import LookoutThread
from device.runtime.pack_cache import PackCache
from formats.boards import BUILT_IN
from formats.pack import read_pack


def test_closing_ends_the_thread_in_the_midst_of_preparing_a_board(tmp_path, monkeypatch):
    """One that is still at work aborts the process as it exits."""

    def fetch_as_a_shot_begins(_):
        lookout.free.clear()
        preparing.set()
        return pack

    pack, cache, preparing, told = read_pack(BUILT_IN["quick"]), PackCache(tmp_path), threading.Event(), []
    monkeypatch.setattr(cache, "with_scene", fetch_as_a_shot_begins)
    others, lookout = set(threading.enumerate()), LookoutThread(cache, told.append)
    lookout.start()
    (thread,) = (one for one in set(threading.enumerate()) - others if one.name == "lookout")
    lookout.ask(Locate("cat"), pack, None)
    assert preparing.wait(60)
    lookout.close()
    assert (thread.is_alive(), told) == (False, [])
