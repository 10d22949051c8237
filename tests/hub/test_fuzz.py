"""Whatever the bytes, each parser gives a value or a one-line `GazeError`, and the hub plays on.

Random bytes seldom get past the first check, so most inputs are good files with a few changes: to their
bytes, or to one value deep in their structure.
"""

import hashlib
import io
import json
from contextlib import contextmanager
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from formats import messages as m
from formats.archive import zipped
from formats.errors import GazeError
from formats.pack import parse_pack
from formats.settings import UnitSettings, Wifi
from formats.settings.file import encode_settings, parse_settings
from formats.topics import Channel, unit_topic
from hub.storage.backup import open_backup
from tests.hub import venue
from tests.hub.table import EASY, HARD, Table, kit
from tests.support.packs import small_pack


@pytest.fixture(params=[150, pytest.param(10_000, marks=[pytest.mark.soak, pytest.mark.timeout(0)])])
def fuzz(request):
    def run(check, *strategies):
        limits = settings(max_examples=request.param, deadline=None, suppress_health_check=list(HealthCheck))
        limits(given(st.tuples(*strategies))(lambda drawn: check(*drawn)))()

    return run


AWKWARD = [
    None,
    True,
    -1,
    0,
    2**63,
    10**30,
    1e308,
    -0.5,
    "",
    "../x",
    "#",
    "\x00",
    "\ud800",
    "a" * 300,
    [],
    {},
]
values = st.sampled_from(AWKWARD) | st.recursive(
    st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=4), inner, max_size=3),
    max_leaves=4,
)


@st.composite
def with_bytes_changed(draw, originals):
    data = bytearray(draw(st.sampled_from(originals)))
    for _ in range(draw(st.integers(1, 4))):
        at = draw(st.integers(0, len(data)))
        new = draw(st.binary(max_size=6))
        data[at : at + draw(st.sampled_from([len(new), len(new), 0, 9, 10**6]))] = new
    return bytes(data)


@st.composite
def with_a_value_changed(draw, originals):
    root = [json.loads(draw(st.sampled_from(originals)))]

    def places(parent):
        for key in parent if isinstance(parent, dict) else range(len(parent)):
            yield parent, key
            if isinstance(parent[key], dict | list):
                yield from places(parent[key])

    found = list(places(root))
    parent, key = found[draw(st.integers(0, len(found) - 1))]
    if parent is not root and draw(st.integers(0, 4)) == 0:
        del parent[key]
    else:
        parent[key] = draw(values)
    return json.dumps(root[0]).encode()


@contextmanager
def a_value_or_one_line():
    try:
        yield
    except GazeError as error:
        assert str(error).strip()  # noqa: PT017


def a_game_in_progress():
    table = Table(units=4)
    red, _ = table.hunt(HARD, EASY)
    yellow, _ = table.hunt(HARD, EASY)
    yellow.shoot()
    return table, red, yellow


def messages_of(red, yellow):
    hunt, room = red.sees.hunt, red.sees.room
    actions = [
        m.Shot(hunt, None, 1.5),
        m.Abandon(hunt),
        m.Leave(room),
        m.Join(room),
        m.Create(),
        m.Ready("a", True),
    ]
    actions += [m.Choose(yellow.sees.offer, yellow.offered[EASY]), m.Checked(red.view.pack, ("easy1",))]
    presence = m.UnitPresence(True, "a", red.view.stamp, 3, "1.0.0", battery_percent=50, signal_dbm=-50)
    others = [presence, red.view, yellow.view, m.HubPresence(True, (1,), "a")]
    return [m.encode(message) for message in (*(m.Command("a", action) for action in actions), *others)]


def test_the_message_parser(fuzz):
    good = messages_of(*a_game_in_progress()[1:])

    def check(payload):
        for kind in (m.Command, m.View, m.UnitPresence, m.HubPresence):
            with a_value_or_one_line():
                message = m.decode(payload, kind)
                assert m.decode(m.encode(message), kind) == message

    fuzz(check, st.binary() | with_bytes_changed(good) | with_a_value_changed(good))


def test_nothing_that_a_unit_sends_reaches_another_room(fuzz):
    good = messages_of(*a_game_in_progress()[1:])

    def check(payloads):
        table, _, yellow = a_game_in_progress()
        before = yellow.sees
        for payload in payloads:
            for channel in Channel:
                table.deliver(unit_topic("red", channel), payload)
        table.wait(1)
        assert yellow.sees == before

    fuzz(check, st.lists(with_bytes_changed(good) | with_a_value_changed(good), min_size=1, max_size=3))


def test_the_settings_parser(fuzz):
    hub = venue.settings(1883, units=2, console_port=80)
    hub = replace(hub, network=replace(hub.network, hub_host="10.42.0.1"))
    wifi = Wifi(country="FR", ssid="Gaze", password="wifi password")
    unit = UnitSettings(pin="1234", network=hub.network, wifi=wifi, unit=kit()[0])
    good = [encode_settings(replace(hub, wifi=wifi)), encode_settings(unit)]
    assert all(map(parse_settings, good))

    @st.composite
    def with_a_line_changed(draw):
        lines = draw(st.sampled_from(good)).decode().splitlines()
        at = draw(st.sampled_from([n for n, line in enumerate(lines) if line and not line.startswith("#")]))
        key = lines[at].partition("=")[0]
        typed = values.map(json.dumps) | st.sampled_from(
            ["1979-05-27", "inf", "[" * 3000, "{a = 1}", "9" * 5000]
        )
        lines[at] = draw(
            typed.map(lambda value: f"{key}= {value}") | st.sampled_from(lines) | st.text(max_size=9)
        )
        return "\n".join(lines).encode(errors="replace")

    def check(data):
        with a_value_or_one_line():
            card = parse_settings(data)
            assert parse_settings(encode_settings(card)) == card

    fuzz(check, st.binary() | with_bytes_changed(good) | with_a_line_changed())


def test_the_pack_parser(fuzz):
    good = small_pack(1, 1, 0)
    members, original = venue.unzipped(good), parse_pack(good)

    def with_manifest(manifest):
        return zipped(members | {"manifest.json": manifest})

    def with_picture(picture):
        """With its checksum put right, so that the image decoder is reached."""
        old, new = (hashlib.sha256(data).hexdigest().encode() for data in (members["picture.png"], picture))
        return zipped(
            members | {"picture.png": picture, "manifest.json": members["manifest.json"].replace(old, new)}
        )

    def check(data):
        with a_value_or_one_line():
            pack = parse_pack(data)
            assert pack.hash != original.hash or pack.members == original.members
            assert all(pack.picture(target) and pack.reference(target) for target in pack.targets)

    manifests = with_a_value_changed([members["manifest.json"]]).map(with_manifest)
    fuzz(
        check,
        with_bytes_changed([good])
        | manifests
        | with_bytes_changed([members["picture.png"]]).map(with_picture),
    )


def test_the_backup_parser(fuzz):
    good = (Path(__file__).with_name("samples") / "backup-1.zip").read_bytes()
    members = venue.unzipped(good)

    def check(data):
        with a_value_or_one_line(), open_backup(io.BytesIO(data)) as reader:
            assert len(list(reader.backup.games)) == reader.game_count
            for pack in filter(reader.has_pack, reader.backup.options.boards):
                list(reader.pack(pack))

    manifests = with_a_value_changed([members["backup.json"]]).map(
        lambda text: zipped(members | {"backup.json": text})
    )
    fuzz(check, with_bytes_changed([good]) | manifests)
