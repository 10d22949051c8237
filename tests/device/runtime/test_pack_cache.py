"""Fetching packs from a stand-in for the hub's console, which can misbehave."""

import base64
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from device.faults import Code, Fault
from device.runtime import pack_cache
from device.runtime.pack_cache import PackCache
from formats.pack import MAX_PACK_BYTES, parse_pack
from system.pack_store import default_pack_hash
from tests.support.packs import small_pack
from tests.support.ports import reserved_console_port
from tests.support.servers import connection, server_context

DATA = small_pack()
HASH = parse_pack(DATA).hash


class Console(HTTPServer):
    def __init__(self, context):
        super().__init__(("127.0.0.1", 0), Handler)
        self.socket = context.wrap_socket(self.socket, server_side=True)
        self.status, self.body, self.length, self.asked = 200, DATA, None, []


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        console = self.server
        console.asked.append((self.path, self.headers["Authorization"]))
        self.send_response(console.status)
        self.send_header("Content-Length", console.length or len(console.body))
        self.send_header("Location", "/elsewhere")
        self.end_headers()
        self.wfile.write(console.body)

    def log_message(self, *_):
        pass


@pytest.fixture
def console(tmp_path_factory):
    with Console(server_context(tmp_path_factory.mktemp("key"))) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


@pytest.fixture
def packs(tmp_path, console):
    return PackCache(tmp_path, connection("red", "pässword", console_port=console.server_port - 363))


def refusal(packs):
    with pytest.raises(Fault) as raised:
        packs.open(HASH, lambda _: None)
    return raised.value.code


def test_a_pack_is_fetched_once_by_hash_with_the_credential_and_progress(packs, console, monkeypatch):
    monkeypatch.setattr(pack_cache, "_CHUNK_BYTES", len(DATA) // 4 + 1)
    progress = []
    assert [packs.open(HASH, progress.append).hash for _ in range(2)] == [HASH, HASH]
    assert console.asked == [
        (f"/packs/{HASH}", f"Basic {base64.b64encode('red:pässword'.encode()).decode()}")
    ]
    assert progress == [0, 25, 50, 75, 100]


@pytest.mark.parametrize(
    ("answer", "code"),
    [
        ({"status": 404}, Code.PACK_UNAVAILABLE),
        ({"status": 302}, Code.PACK_UNAVAILABLE),
        ({"status": 401}, Code.REFUSED),
        ({"body": DATA[:100], "length": len(DATA)}, Code.PACK_UNAVAILABLE),
        ({"body": DATA[:100]}, Code.PACK_DAMAGED),
        ({"body": small_pack(name="Another")}, Code.PACK_DAMAGED),
        ({"length": MAX_PACK_BYTES + 1}, Code.PACK_DAMAGED),
    ],
)
def test_a_bad_answer_is_a_fault_and_leaves_nothing(packs, console, tmp_path, answer, code):
    vars(console).update(answer)
    assert refusal(packs) is code
    assert (len(console.asked), list(tmp_path.iterdir())) == (1, [])


def test_a_hub_that_does_not_answer_is_a_fault(tmp_path):
    assert (
        refusal(PackCache(tmp_path, connection("red", console_port=reserved_console_port())))
        is Code.PACK_UNAVAILABLE
    )


def test_a_card_that_cannot_be_written_is_told_from_a_damaged_pack(packs, tmp_path):
    (tmp_path / "packs").write_text("in the way")
    assert refusal(packs) is Code.CANNOT_STORE


def test_a_pack_damaged_on_the_card_is_fetched_again(packs, console):
    packs.open(HASH, lambda _: None)
    packs.pack_store.path(HASH).write_bytes(DATA[:100])
    assert packs.open(HASH, lambda _: None).hash == HASH
    assert packs.pack_store.path(HASH).read_bytes() == DATA


def test_the_last_few_packs_are_kept_and_the_latest_is_played_with_no_hub(packs, console, tmp_path):
    assert packs.last_used() == default_pack_hash()
    hashes = []
    for number in range(pack_cache.PACKS_KEPT + 1):
        console.body = small_pack(name=f"Board {number}")
        hashes.append(packs.open(parse_pack(console.body).hash, lambda _: None).hash)
        packs.features(hashes[-1]).mkdir(parents=True)
    assert PackCache(tmp_path).last_used() == hashes[-1]
    assert (
        {path.stem for path in tmp_path.glob("packs/*.gaze")}
        == {path.name for path in tmp_path.glob("features/*")}
        == set(hashes[1:])
    )


@pytest.mark.parametrize("text", [b"", b"\xff\x00", b"../../etc", b"0" * 64])
def test_a_damaged_list_of_packs_costs_nothing(tmp_path, text):
    (tmp_path / "packs").mkdir()
    (tmp_path / "packs/recent.txt").write_bytes(text)
    assert PackCache(tmp_path).last_used() == default_pack_hash()
