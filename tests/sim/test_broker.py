"""The broker inside `gaze play`, as units and strangers on the same computer meet it."""

import queue
from contextlib import ExitStack

import pytest
from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion

from formats.game import Colour
from formats.settings import Credential
from formats.topics import HUB_PRESENCE, HUB_USERNAME, Channel, readable, topic_pattern, unit_topic
from hub.core.roster import Roster
from sim.broker import embedded_broker
from tests.support.servers import is_listening
from web.background import in_background

CLASS = [f"phone{number}" for number in range(32)]
IN, REFUSED, SUBSCRIBED, GONE = "Success", "Not authorized", "subscribed", "gone"


def password_of(user):
    return f"secret-of-{user}"


def view(unit):
    return unit_topic(unit, Channel.VIEW)


def command(unit):
    return unit_topic(unit, Channel.COMMAND)


class Visitor:
    """Plain paho, which unlike our own link will try anything and hides nothing that it is sent."""

    def __init__(self, port, user, *, password=None, client_id=None, will=None, topics=None):
        self._heard = heard = queue.Queue()
        self.client = client = Client(
            CallbackAPIVersion.VERSION2, client_id or user, reconnect_on_failure=False
        )
        client.username_pw_set(user, password or (user and password_of(user)))
        if will:
            client.will_set(will, b"will", retain=True)

        def on_connect(_client, _userdata, _flags, code, _):
            heard.put(str(code))
            if not code.is_failure:
                client.subscribe([(topic, 1) for topic in topics or readable(user)])

        client.on_connect = on_connect
        client.on_subscribe = lambda *_: heard.put(SUBSCRIBED)
        client.on_message = lambda _client, _userdata, got: heard.put((got.topic, got.payload, got.retain))
        client.on_disconnect = lambda *_: heard.put(GONE)
        client.connect("127.0.0.1", port)
        client.loop_start()

    def hears(self, *expected):
        assert [self._heard.get(timeout=30) for _ in expected] == list(expected)
        return self

    def says(self, topic, payload, *, retain=False):
        self.client.publish(topic, payload, qos=1, retain=retain)

    def leave(self):
        self.client.disconnect()
        self.client.loop_stop()


@pytest.fixture
def roster():
    units = ("red", "blue", *CLASS)
    return Roster(Credential(id=u, name=u, colour=Colour.RED, password=password_of(u)) for u in units)


@pytest.fixture
def visit(roster, caplog):
    def visit(user, **options):
        opened.callback((visitor := Visitor(broker.port, user, **options)).leave)
        return visitor

    with in_background(embedded_broker()) as broker, ExitStack() as opened:
        broker.follow(password_of(HUB_USERNAME), roster)
        yield visit
    assert not is_listening(broker.port)
    assert [record.message for record in caplog.get_records("call") if record.levelname == "ERROR"] == []


@pytest.fixture
def hub(visit):
    return visit(HUB_USERNAME).hears(IN, SUBSCRIBED)


@pytest.mark.parametrize(
    ("user", "options"),
    [
        (None, {"client_id": HUB_USERNAME}),
        ("stranger", {}),
        ("blue", {"password": password_of("red")}),
        (HUB_USERNAME, {"password": password_of("red")}),
        ("red", {"client_id": HUB_USERNAME}),
        ("red", {"will": command("blue")}),
    ],
)
def test_a_client_gets_in_only_as_itself_and_one_that_is_refused_disturbs_nobody(visit, hub, user, options):
    blue = visit("blue").hears(IN, SUBSCRIBED)
    visit(user, **options).hears(REFUSED, GONE)
    blue.says(command("blue"), b"ready")
    hub.hears((command("blue"), b"ready", False))
    hub.says(view("blue"), b"lobby")
    blue.hears((view("blue"), b"lobby", False))


@pytest.mark.parametrize("topic", [view("blue"), command("blue"), topic_pattern(Channel.VIEW), "#"])
def test_a_unit_cannot_read_anothers_topics(visit, topic):
    visit("red", topics=[HUB_PRESENCE, topic]).hears(IN, GONE)


@pytest.mark.parametrize("topic", [command("blue"), view("blue"), view("red"), HUB_PRESENCE])
def test_a_unit_cannot_write_as_another_or_as_the_hub(visit, hub, topic):
    red = visit("red").hears(IN, SUBSCRIBED)
    red.says(topic, b"forged", retain=True)
    red.hears(GONE)
    blue = visit("blue").hears(IN, SUBSCRIBED)
    blue.says(command("blue"), b"ready")
    hub.hears((command("blue"), b"ready", False))
    hub.says(view("blue"), b"lobby")
    blue.hears((view("blue"), b"lobby", False))


def test_a_revoked_unit_is_put_out_and_its_will_is_read(visit, hub, roster):
    presence = unit_topic("red", Channel.PRESENCE)
    red = visit("red", will=presence).hears(IN, SUBSCRIBED)
    roster.revoke("red")
    red.says(command("red"), b"ready")
    hub.hears((presence, b"will", False))
    visit("red").hears(REFUSED)


def test_a_class_that_arrives_together_is_let_in_and_each_gets_only_its_own_messages(visit, hub):
    red = visit("red").hears(IN, SUBSCRIBED)
    for phone in CLASS:
        hub.says(view(phone), b"kept", retain=True)
    hub.says(view("red"), b"done")
    red.hears((view("red"), b"done", False))

    phones = {}
    for phone in CLASS:
        phones[phone] = visit(phone)
        hub.says(view("red"), phone.encode())
    red.hears(*((view("red"), phone.encode(), False) for phone in CLASS))
    for phone, visitor in phones.items():
        visitor.hears(IN, SUBSCRIBED, (view(phone), b"kept", True))
        hub.says(view(phone), b"next")
        visitor.hears((view(phone), b"next", False))
