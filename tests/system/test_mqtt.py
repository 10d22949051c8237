import contextlib
import queue
import socket

import pytest

from formats.link import Down, LinkRefusal, Publish, Received, Up
from system.mqtt import BrokerUnreachable, MqttLink
from tests.support.ports import reserved_port
from tests.support.servers import Mosquitto, connection

TLS_HANDSHAKE = b"\x16"


@pytest.fixture
def connect():
    with contextlib.ExitStack() as links:

        def start(port, name, topics=("news/#",)):
            events = queue.SimpleQueue()
            link = MqttLink(connection(name, broker_port=port), topics, Publish(f"news/{name}", b"gone"))
            links.enter_context(link).start(events.put)
            return link, lambda: events.get(timeout=30)

        yield start


def test_a_retained_message_is_marked_as_such(mosquitto, connect):
    early, early_event = connect(mosquitto.port, "early")
    assert early_event() == Up()
    early.publish(Publish("news/today", b"hello", retain=True))
    assert early_event() == Received("news/today", b"hello", retained=False)
    _, late_event = connect(mosquitto.port, "late")
    assert [late_event(), late_event()] == [Up(), Received("news/today", b"hello", retained=True)]


def test_what_is_sent_while_down_never_arrives(mosquitto, connect):
    link, event = connect(mosquitto.port, "red")
    assert event() == Up()
    mosquitto.kill()
    assert event() == Down()
    link.publish(Publish("news/today", b"stale"))
    mosquitto.start()
    assert event() == Up()
    link.publish(Publish("news/today", b"fresh"))
    assert event() == Received("news/today", b"fresh")


def test_closing_sends_the_will(mosquitto, connect):
    _, event = connect(mosquitto.port, "watcher")
    red, red_event = connect(mosquitto.port, "red")
    assert [event(), red_event()] == [Up(), Up()]
    red.close()
    assert event() == Received("news/red", b"gone")


def test_a_refused_credential_is_told_apart_from_no_broker(tmp_path, connect):
    with Mosquitto(tmp_path, "allow_anonymous false\n") as broker:
        link, event = connect(broker.port, "stranger")
        assert event() == Down(LinkRefusal.PASSWORD)
        with pytest.raises(BrokerUnreachable, match="refused the connection"):
            link.wait_until_up(0)
    assert event() == Down()
    link, _ = connect(reserved_port(), "alone")
    with pytest.raises(BrokerUnreachable, match=r"127\.0\.0\.1:\d+ does not answer"):
        link.wait_until_up(0.1)


def test_a_broker_that_never_answers_is_tried_afresh(connect):
    with socket.create_server(("127.0.0.1", 0)) as mute:
        mute.settimeout(30)
        connect(mute.getsockname()[1], "red")
        with mute.accept()[0] as first, mute.accept()[0] as second:
            assert first.recv(1) == second.recv(1) == TLS_HANDSHAKE
